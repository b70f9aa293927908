import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { HOLO } from "../harness.js";
import { ok, project, refusal } from "../support.js";

const TOOLS = "remember correct confirm retract search show resume handoff review settle ask answer idx_check".split(" ");

const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
const initialize = (protocolVersion) =>
  request(0, "initialize", { protocolVersion, capabilities: {}, clientInfo: { name: "raw", version: "1" } });

// Sends the lines, hangs up, and returns all of standard output as messages.
function exchange(here, lines, status = 0) {
  const input = lines.map((line) => `${line}\n`).join("");
  const run = spawnSync(HOLO, ["--json", "mcp"], { cwd: here.dir, env: here.env, input, encoding: "utf8" });
  assert.equal(run.status, status, run.stderr);
  const messages = run.stdout.split("\n").slice(0, -1).map((line) => JSON.parse(line));
  for (const message of messages.flat()) assert.equal(message.jsonrpc, "2.0");
  return messages;
}

test("the tools are these eleven, in this order, and only four are read-only", async (t) => {
  const client = await project(t).connect();
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map(({ name }) => name), TOOLS);
  const readers = tools.filter(({ annotations }) => annotations.readOnlyHint);
  assert.deepEqual(readers.map(({ name }) => name), ["search", "show", "resume", "review", "idx_check"]);
  assert.deepEqual(tools[1].inputSchema.required, ["id", "text", "reason"]);
  assert.doesNotMatch(JSON.stringify(tools), /\$ref|\$defs|oneOf|anyOf|allOf|"type":\[/);
  assert.ok(client.getInstructions().length < 2000);
  await assert.rejects(client.callTool({ name: "erase" }), /no such tool/);
});

test("the schemas are resources, with or without a store", async (t) => {
  const client = await project(t, { init: false }).connect();
  const { resources } = await client.listResources();
  assert.ok(resources.some(({ uri }) => uri === "holo://schemas/entry"));
  for (const { uri, name } of resources) {
    const { contents } = await client.readResource({ uri });
    assert.match(JSON.parse(contents[0].text).title, new RegExp(`^holo ${name}`));
  }
  await assert.rejects(client.readResource({ uri: "holo://schemas/nothing" }), /no such schema/);
});

test("a client that discovers, with no handshake, is served and named", async (t) => {
  const versionNegotiation = { mode: { pin: "2026-07-28" } };
  const client = new Client({ name: "modern", version: "1" }, { versionNegotiation });
  t.after(() => client.close());
  await client.connect(new StdioClientTransport(project(t).launch()));
  assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
  assert.deepEqual((await client.listTools()).tools.map(({ name }) => name), TOOLS);
  assert.equal((await client.readResource({ uri: "holo://schemas/claim" })).contents.length, 1);
  assert.equal((await ok(client, "remember", { text: "No handshake" })).client, "modern");
  assert.equal((await refusal(client, "remember", { text: "\ud83d" })).code, "invalid_json");
});

test("each older revision is spoken, and an unknown one is refused", (t) => {
  const here = project(t);
  for (const version of ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]) {
    assert.equal(exchange(here, [initialize(version)])[0].result.protocolVersion, version);
  }
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2999-01-01",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const [{ error }] = exchange(here, [request(1, "server/discover", { _meta })]);
  assert.equal(error.code, -32022);
  assert.ok(error.data.supported.includes("2026-07-28"));
});

test("standard output is JSON-RPC alone, whatever is sent and whatever the store", (t) => {
  const here = project(t, { init: false });
  const resume = () => {
    const lines = [initialize("2025-11-25"), "not JSON", "", request(1, "tools/call", { name: "resume" })];
    return exchange(here, lines).find(({ id }) => id === 1).result.structuredContent.error?.code;
  };
  assert.equal(resume(), "no_store");
  const { store } = here.holo("init");
  here.holo("remember", "Something to lose");
  assert.equal(resume(), undefined);
  rmSync(join(store, "log"), { recursive: true });
  assert.equal(resume(), "damaged");

  const [, unread] = exchange(here, [initialize("2025-11-25"), request(1, "resources/read", { uri: "\ud83d" })]);
  assert.deepEqual([unread.id, unread.error.code], [1, -32600]);
  assert.deepEqual(exchange(here, []), []);
  assert.deepEqual(exchange(here, ['{"jsonrpc":"2.0","id":1,"result":{}}'], 3), []);
});

test("a batch is answered with one array, and what is not a request with an error", (t) => {
  const here = project(t);
  const answers = (...lines) => exchange(here, [initialize("2025-03-26"), ...lines]).slice(1);
  const notice = '{"jsonrpc":"2.0","method":"notifications/initialized"}';
  const remember = request(2, "tools/call", { name: "remember", arguments: { text: "Sent in a batch" } });

  const [batch, ...others] = answers(`[${notice}]`, `[${request(1, "ping")},${notice},${remember},7]`);
  const outcomes = Object.fromEntries(batch.map(({ id, error }) => [id, error?.code ?? "ok"]));
  assert.deepEqual([outcomes, others], [{ 1: "ok", 2: "ok", null: -32600 }, []]);
  assert.equal(here.holo("list").claims.length, 1);

  const errors = answers("not JSON", "", '{"id": 1, "method"', "[]", "{}").map(({ id, error }) => [id, error.code]);
  assert.deepEqual(errors, [[null, -32700], [null, -32700], [null, -32600], [null, -32600]]);
});
