// A scripted stand-in for a model, on loopback. It speaks just enough of three vendors' protocols
// to call the tools that its script names, and keeps every request that it is sent.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/**
 * @typedef {object} ToolCall
 * @property {string} name
 * @property {Record<string, unknown>} input
 * @property {string} [namespace]
 * @property {number} [tokens] How full the reply says that the context is.
 */

/** @typedef {ToolCall | ((request: string) => ToolCall)} Step A function runs when its turn comes. */

/** One agent's part: the steps that it takes, and the requests that its client made for them. */
export class Script {
  /** @type {string[]} The body of each request. The one at `n` shows what came of step `n - 1`. */
  requests = [];

  /**
   * @param {string} task Words that tell this agent's requests from any other's.
   * @param {Step[]} steps
   */
  constructor(task, steps) {
    this.task = task;
    this.steps = steps;
  }

  /**
   * @param {string} request
   * @returns {ToolCall | undefined} Nothing once the steps have run out.
   */
  answer(request) {
    const step = this.steps[this.requests.push(request) - 1];
    return typeof step === "function" ? step(request) : step;
  }
}

/**
 * @param {Script[]} scripts A parent comes before its subagents, since its requests quote their tasks.
 * @returns {Promise<{url: string, close: () => void}>}
 */
export async function serveModel(scripts) {
  let replies = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const protocol = PROTOCOLS.find(({ path }) => path.test(request.url ?? ""));
    if (!protocol) return void response.writeHead(404).end();
    // Clients also ask for titles and summaries, and offer no tools when they do.
    const hasTools = JSON.parse(body).tools?.length > 0;
    const script = hasTools ? scripts.find(({ task }) => body.includes(task)) : undefined;
    // The words repeat the task, because a summary is all that is left of it after compaction.
    const reply = script?.answer(body) ?? `Done: ${scripts.find(({ task }) => body.includes(task))?.task}`;
    const events = protocol.events(reply, `reply_${++replies}`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      const name = "type" in event ? `event: ${event.type}\n` : "";
      response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}

/** @typedef {ToolCall | string} Reply A call of a tool, or the words that end a turn. */

/** @type {{path: RegExp, events: (reply: Reply, id: string) => object[]}[]} */
const PROTOCOLS = [
  { path: /\/messages(\?|$)/, events: anthropicEvents },
  { path: /\/responses$/, events: openAiEvents },
  { path: /:streamGenerateContent/, events: geminiEvents },
];

/** @param {Reply} reply */
const tokensOf = (reply) => (typeof reply === "string" ? 1 : (reply.tokens ?? 1));

/**
 * @param {Reply} reply
 * @param {string} id
 */
function anthropicEvents(reply, id) {
  const usage = { input_tokens: tokensOf(reply), output_tokens: 1 };
  const message = { id, type: "message", role: "assistant", model: "scripted", content: [], usage };
  const [block, delta, stop_reason] =
    typeof reply === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: reply }, "end_turn"]
      : [
          { type: "tool_use", id, name: reply.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
          "tool_use",
        ];
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
}

/**
 * @param {Reply} reply
 * @param {string} id
 */
function openAiEvents(reply, id) {
  const usage = { input_tokens: tokensOf(reply), output_tokens: 1, total_tokens: tokensOf(reply) + 1 };
  const item =
    typeof reply === "string"
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: reply }] }
      : {
          type: "function_call",
          call_id: id,
          name: reply.name,
          namespace: reply.namespace,
          arguments: JSON.stringify(reply.input),
        };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage } },
  ];
}

/** @param {Reply} reply */
function geminiEvents(reply) {
  const part = typeof reply === "string" ? { text: reply } : { functionCall: { name: reply.name, args: reply.input } };
  const candidate = { content: { role: "model", parts: [part] }, finishReason: "STOP" };
  return [{ candidates: [candidate], usageMetadata: { promptTokenCount: tokensOf(reply) } }];
}
