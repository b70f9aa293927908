import assert from "node:assert/strict";
import { test } from "node:test";

import { fiftyStale } from "../fifty.js";
import { Terminal } from "./terminal.js";

test("at most 15 keys settle 50 stale claims of 300, all rightly", async (t) => {
  const { project, assertSettled } = fiftyStale(t);
  const terminal = new Terminal(t, project, ["review"]);
  const keys = [];
  for (let topic = await terminal.topic(); !/exit \d+$/.test(topic); topic = await terminal.topic()) {
    // Where holo has no advice, a person reads the change: one more line of logging changes no
    // claim, and nothing is left to say about a deleted script.
    const key = [
      ["y", /\[y\]/],
      ["t", /\+ +log\.info/],
      ["r", /seed\.sh is gone/],
    ].find(([, shown]) => shown.test(topic));
    assert(key, topic);
    keys.push(key[0]);
    assert(keys.length <= 15, terminal.screen());
    await terminal.press(keys.at(-1));
  }
  t.diagnostic(`keys: ${keys.join(" ")}`);
  assert.match(terminal.screen(), /nothing is left to answer\nexit 0$/);
  assertSettled();
});
