// The tables in docs/research/benchmark.md are what the systems score today.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

if (!process.env.HOLO) throw new Error("set HOLO to the path of a holo binary");
const HOLO = resolve(process.env.INIT_CWD ?? ".", process.env.HOLO);
const ADAPTER = fileURLToPath(new URL("adapter.js", import.meta.url));
const PAGE = readFileSync(new URL("../../docs/research/benchmark.md", import.meta.url), "utf8");

const benchmark = (...args) => JSON.parse(execFileSync(HOLO, ["--json", "benchmark", ...args]));

function play(scenario) {
  const adapters = ["edited", "versioned"].map((usage) => ["--", process.execPath, ADAPTER, usage]);
  return [[], ...adapters].flatMap((it) => benchmark("run", "--scenario", scenario, ...it).systems);
}

function assertPublished(rows) {
  const table = rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  assert.ok(PAGE.replaceAll("\r", "").includes(table), `docs/research/benchmark.md should have:\n${table}`);
}

const situations = (systems) =>
  systems[0].situations.map(({ name }, at) => [name, ...systems.map((it) => it.situations[at].right)]);

test("the standard scenario", () => {
  const systems = play("standard");
  const row = (name, cell) => [name, ...systems.map(cell)];
  assertPublished([
    ...situations(systems),
    row(`replacements recalled, of ${systems[0].lineage.of}`, (it) => it.lineage.right),
    row("superseded claims offered as current", (it) => it.metrics.superseded_resurrection_count),
    row("stale handoff", (it) => it.stale_handoff),
    row("fresh handoff", (it) => it.fresh_handoff),
  ]);
});

test("the careless scenario", () => assertPublished(situations(play("careless"))));

test("the kept replies of a real model", () => {
  const { rows } = benchmark("rescore", fileURLToPath(new URL("reference/handoff.jsonl", import.meta.url)));
  const shares = (right) => Object.values(right).map((it) => it.join("/"));
  assertPublished(rows.map((it) => [it.format, ...shares(it.right), it.revived, it.failed]));
});
