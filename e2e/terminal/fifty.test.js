import assert from "node:assert/strict";
import { test } from "node:test";

import { fiftyStale } from "../fifty.js";
import { Terminal } from "./terminal.js";

test("at most 15 keys settle 50 stale claims of 300, all rightly", async (t) => {
  const { project, assertSettled } = fiftyStale(t);
  const terminal = new Terminal(t, project, ["review"]);
  const keys = [];
  for (let topic = await terminal.topic(); !/exit \d+$/.test(topic); topic = await terminal.topic()) {
    // Where holo has no advice, a person reads the diff: one more line of logging changes no claim.
    const isHarmless = /\+ +log\.info/.test(topic);
    assert(isHarmless || topic.includes("[y]"), topic);
    keys.push(isHarmless ? "t" : "y");
    assert(keys.length <= 15, terminal.screen());
    await terminal.press(keys.at(-1));
  }
  t.diagnostic(`keys: ${keys.join(" ")}`);
  assert.match(terminal.screen(), /nothing is left to answer\nexit 0$/);
  assertSettled();
});
