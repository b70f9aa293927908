// What the tests share. Every call that goes through here is held to the rules of all replies.

import assert from "node:assert/strict";

import { Project } from "./harness.js";

/** @typedef {import("@modelcontextprotocol/sdk/client/index.js").Client} Client */

const MAX_REPLY_CHARS = 24_000;

/**
 * @param {import("node:test").TestContext} t
 * @param {{init?: boolean}} [options]
 * @returns {Project} A project that is removed when the test ends.
 */
export function project(t, { init = true } = {}) {
  const made = new Project();
  t.after(() => made.remove());
  if (init) made.holo("init");
  return made;
}

/**
 * @param {Client} client
 * @param {string} name
 * @param {Record<string, unknown>} [args]
 * @returns {Promise<{data: any, text: string, refused: boolean}>}
 */
export async function call(client, name, args) {
  /** @type {any} */
  const result = await client.callTool({ name, arguments: args });
  const [data, text] = [result.structuredContent, result.content[0].text];
  assert.ok(Math.max(text.length, JSON.stringify(data).length) < MAX_REPLY_CHARS);
  for (const warning of data.warnings) assert.ok(text.includes(`warning: ${warning}\n`));
  if (data.workspace) assert.ok(text.endsWith(`workspace: ${data.workspace}\n`));
  return { data, text, refused: result.isError };
}

/**
 * @param {Parameters<typeof call>} request
 * @returns {Promise<any>} The structured result of a call that must succeed.
 */
export async function ok(...request) {
  const { data, text, refused } = await call(...request);
  assert.equal(refused, false, text);
  assert.ok(data.workspace);
  return data;
}

/**
 * @param {Parameters<typeof call>} request
 * @returns {Promise<any>} The error of a call that must be refused, with a next step.
 */
export async function refusal(...request) {
  const { data, text, refused } = await call(...request);
  assert.equal(refused, true, text);
  assert.ok(data.error.hint && text.includes(`\nhint: ${data.error.hint}\n`));
  return data.error;
}
