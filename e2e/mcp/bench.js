// holo beside @modelcontextprotocol/server-memory: one client, one run, the same facts.
// It prints rows of the table of `cargo xtask bench mcp`, which runs it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { Project } from "./harness.js";

/**
 * @typedef {import("@modelcontextprotocol/sdk/client/index.js").Client} Client
 * @typedef {(n: number) => Promise<void>} Operation
 * @typedef {{name: string, target: number, holo: Operation, reference: Operation}} Contest
 */

const REFERENCE = import.meta.resolve("@modelcontextprotocol/server-memory/dist/index.js");
/** The size that the targets are set for. */
const TARGET_FACTS = 100_000;
const WARM_UP_ROUNDS = 2;
const VERBS = ["retries", "caches", "validates", "signs", "batches", "drops", "logs"];
const NOUNS = ["requests", "invoices", "uploads", "sessions", "events"];

const { facts, rounds, grouped } = options();
const project = new Project();
try {
  const memoryFile = load();
  const holo = await project.connect();
  const reference = await project.connect({
    command: process.execPath,
    args: [fileURLToPath(REFERENCE)],
    env: { MEMORY_FILE_PATH: memoryFile },
    stderr: "ignore",
  });
  for (const contest of contests(holo, reference)) await run(contest, holo);
} finally {
  await project.remove();
}

/** @returns {{facts: number, rounds: number, grouped: number}} */
function options() {
  const { values } = parseArgs({
    options: {
      facts: { type: "string", default: "100000" },
      rounds: { type: "string", default: "21" },
      // The reference files observations under entities. Fuller entities are the faster for it.
      grouped: { type: "string", default: "10" },
    },
  });
  const counts = {
    facts: Number(values.facts),
    rounds: Number(values.rounds),
    grouped: Number(values.grouped),
  };
  for (const [name, count] of Object.entries(counts)) {
    assert.ok(Number.isInteger(count) && count > 0, `--${name} takes a positive whole number`);
  }
  return counts;
}

/**
 * @param {number} n
 * @returns {string} A word that is in fact `n` alone, even as a substring.
 */
function key(n) {
  return `job${n}x`;
}

/**
 * @param {number} n
 * @returns {string}
 */
function fact(n) {
  const [verb, noun] = [VERBS[n % VERBS.length], NOUNS[n % NOUNS.length]];
  return `The worker for ${key(n)} ${verb} ${noun} after ${n % 97} seconds`;
}

/** @returns {string} The reference's file, once both servers' stores hold the facts. */
function load() {
  const texts = Array.from({ length: facts }, (_, n) => fact(n));
  const [notes, memory] = [join(project.base, "notes.jsonl"), join(project.base, "memory.jsonl")];
  project.write(notes, texts.map((text) => JSON.stringify({ text })).join("\n"));
  project.holo("init");
  assert.equal(project.holo("import", notes).imported, facts);

  const entities = Array.from({ length: Math.ceil(facts / grouped) }, (_, n) => {
    const observations = texts.slice(n * grouped, (n + 1) * grouped);
    return JSON.stringify({ type: "entity", name: `group${n}`, entityType: "group", observations });
  });
  project.write(memory, entities.join("\n"));
  return memory;
}

/**
 * Each operation checks its reply, so that a quick failure cannot pass for speed.
 * @param {Client} holo
 * @param {Client} reference
 * @returns {Contest[]}
 */
function contests(holo, reference) {
  /** @type {(n: number) => number} */
  const scattered = (n) => (n * 7919) % facts;
  return [
    {
      name: "durable remember",
      target: 50,
      async holo(n) {
        assert.equal((await call(holo, "remember", { text: fact(facts + n) })).duplicate, false);
      },
      async reference(n) {
        const observations = [{ entityName: "group0", contents: [fact(facts + n)] }];
        const { results } = await call(reference, "add_observations", { observations });
        assert.equal(results[0].addedObservations.length, 1);
      },
    },
    {
      name: "selective search",
      target: 30,
      async holo(n) {
        const { hits } = await call(holo, "search", { query: key(scattered(n)) });
        assert.equal(hits[0].text, fact(scattered(n)));
      },
      async reference(n) {
        const { entities } = await call(reference, "search_nodes", { query: key(scattered(n)) });
        assert.ok(entities[0].observations.includes(fact(scattered(n))));
      },
    },
  ];
}

/**
 * @param {Client} client
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<any>}
 */
async function call(client, name, args) {
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result.content)}`);
  return result.structuredContent;
}

/**
 * @param {Contest} contest
 * @param {Client} client holo's
 * @returns {Promise<void>}
 */
async function run(contest, client) {
  /** @type {Record<"holo" | "reference", number[]>} */
  const times = { holo: [], reference: [] };
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    for (const side of /** @type {const} */ (["holo", "reference"])) {
      // The reference syncs nothing, so holo's own sync would otherwise write its file out too.
      execFileSync("sync");
      const start = performance.now();
      await contest[side](round);
      if (round >= WARM_UP_ROUNDS) times[side].push(performance.now() - start);
    }
  }
  const [holo, reference] = [median(times.holo), median(times.reference)];
  const verdict = reference / holo >= contest.target ? "met" : "MISSED";
  const cells = [
    `MCP ${contest.name} at ${facts}`,
    `${holo.toFixed(1)}ms`,
    peak(client),
    `server-memory, ${grouped} to an entity`,
    `${reference.toFixed(1)}ms`,
    `${(reference / holo).toFixed(0)}x faster`,
    facts >= TARGET_FACTS ? `at least ${contest.target}x: ${verdict}` : "none",
  ];
  console.log(`| ${cells.join(" | ")} |`);
}

/**
 * @param {Client} client
 * @returns {string} The most memory that its server has held, where the system tells.
 */
function peak(client) {
  if (process.platform !== "linux") return "";
  const { pid } = /** @type {{pid?: number}} */ (client.transport);
  const kib = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return `${Number(kib) >> 10} MiB`;
}

/**
 * @param {number[]} values
 * @returns {number}
 */
function median(values) {
  const [sorted, middle] = [values.toSorted((a, b) => a - b), (values.length - 1) / 2];
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}
