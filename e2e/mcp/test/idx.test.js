import assert from "node:assert/strict";
import { test } from "node:test";

import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

import { project, refusal } from "../support.js";

// A project without a store, and an IDX of two of its files with their packet.
async function frozen(t) {
  const here = project(t, { init: false });
  here.write("rules.md", "Be brief\n");
  here.write("notes.md", "café\n");
  const { frozen_idx } = here.holo("idx", "freeze", "rules.md", "notes.md", "--out", "frozen.idx");
  return { client: await here.connect(), frozen_idx, packet: here.holo("idx", "packet", "--idx", "frozen.idx") };
}

async function validator(client, name) {
  const { contents } = await client.readResource({ uri: `holo://schemas/${name}` });
  const { $schema, ...schema } = JSON.parse(contents[0].text);
  const validate = new AjvJsonSchemaValidator().getValidator(schema);
  return (document) => validate(document).valid;
}

test("idx_check answers with a receipt that fits the published schema", async (t) => {
  const { client, frozen_idx, packet } = await frozen(t);
  const fits = await validator(client, "idx-check-receipt");
  const check = async (args) => {
    const result = await client.callTool({ name: "idx_check", arguments: { frozen_idx, packet, ...args } });
    const receipt = result.structuredContent;
    assert.equal(result.isError, false);
    assert.deepEqual(JSON.parse(result.content[0].text), receipt);
    assert.ok(fits(receipt) && !fits({ ...receipt, fused: true }), result.content[0].text);
    return [receipt.status, receipt.code, receipt.slot];
  };
  const edited = { ...packet, slots: [packet.slots[0], { name: "notes.md", payload: "cafe\n" }] };
  const error = ["ERROR", "IDX_PACKET_INVALID", undefined];

  assert.deepEqual(await check({}), ["PASS", "IDX_MATCH", null]);
  assert.deepEqual(await check({ packet: JSON.stringify(packet) }), ["PASS", "IDX_MATCH", null]);
  assert.deepEqual(await check({ packet: edited }), ["ABORT", "SLOT_HASH_MISMATCH", "notes.md"]);
  assert.deepEqual(await check({ packet: { ...packet, note: "extra" } }), error);
  assert.deepEqual(await check({ frozen_idx: "frozen.idx" }), error);
  assert.match((await refusal(client, "idx_check", { frozen_idx })).message, /packet/);
  assert.match((await refusal(client, "idx_check", { frozen_idx, packet: [] })).message, /an object/);
});

test("the packet's schema takes what `holo idx packet` builds, and no more", async (t) => {
  const { client, packet } = await frozen(t);
  const fits = await validator(client, "idx-spine-packet");
  assert.ok(fits(packet));
  for (const change of [{ version: 0 }, { slots: [] }, { active_hash: "" }, { note: "extra" }]) {
    assert.ok(!fits({ ...packet, ...change }), JSON.stringify(change));
  }
});
