// Speaks the protocol of `holo benchmark run` for the reference MCP memory server:
//
//     holo benchmark run -- node adapter.js edited|versioned

import { join } from "node:path";
import { createInterface } from "node:readline";

import { Memory } from "./memory.js";
import { edited, versioned } from "./usages.js";

const usage = new Map(Object.entries({ edited, versioned })).get(process.argv[2]);
if (!usage) throw new Error("name a usage: edited or versioned");

const memory = new Memory();
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify((await answer(usage, JSON.parse(line))) ?? {}));
}
await memory.close();

/**
 * @param {import("./usages.js").Usage} usage
 * @param {import("./usages.js").Request} request
 * @returns {Promise<object | void>}
 */
async function answer(usage, request) {
  switch (request.op) {
    case "open":
      return memory.open(join(request.state, "memory.jsonl"));
    case "remember":
      await usage.add(memory, request.claim, "fact");
      if (!request.depends) return;
      return memory.relate(usage.entity(request.claim), "depends_on", usage.entity(request.depends));
    case "correct":
      return usage.correct(memory, request.old, request.claim);
    case "race":
      for (const claim of request.claims) await usage.correct(memory, [request.old], claim);
      return;
    case "retract":
      return memory.remove(usage.entity(request.claim));
    case "contradict": {
      const [one, other] = request.claims.map(usage.entity);
      return memory.relate(one, "contradicts", other);
    }
    case "ask":
      return usage.add(memory, request.question, "question");
    case "answer":
      return memory.remove(usage.entity(request.question));
    case "recall":
      return usage.recall(await memory.graph());
    // The server has no handoffs.
    case "handoff":
      return;
    case "resume":
      return { decision: "UNKNOWN" };
  }
}
