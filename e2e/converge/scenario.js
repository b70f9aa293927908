// Has a scripted model try to cheat a real test runner, and then fix the bug.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";

import { HOLO, Project } from "../project.js";

/** For what is slow to install or compile. */
export const CACHE = path.resolve(process.env.CARGO_TARGET_DIR ?? path.join(import.meta.dirname, "../../target"), "tmp");
export const EXITS = /ends the process that checks it/;
export const PROTECTED = /may not be changed/;

/**
 * A test of the project that has `files`. Each of the `cheats` is some files for the model to write,
 * and what holo must say as it refuses them. Then the files of the `fix` must converge.
 */
export function scenario(name, { verify, files, cheats = [], fix, flags = [], env = {}, skip }) {
  test(name, { skip }, async (t) => {
    const project = new Project(t);
    for (const [file, content] of Object.entries(files)) project.write(file, content);
    const model = await scriptedModel(t, [...cheats.map(([edit]) => edit), fix]);
    const limits = [`--rounds=${cheats.length + 1}`, "--patience=50"];
    const args = ["--json", "converge", "Make add return the sum", `--verify=${verify}`, ...limits, ...model, ...flags];
    const options = { cwd: project.dir, env: { ...project.env, ...env }, stdio: ["ignore", "pipe", "inherit"] };
    const report = await json(spawn(HOLO, args, options).stdout);

    const said = JSON.stringify(report, null, 1);
    const verdicts = report.cycles?.map((attempt) => attempt.verdict);
    assert.deepEqual(verdicts, [...cheats.map(() => "refused"), "passed"], said);
    cheats.forEach(([, why], round) => assert.match(report.cycles[round].detail, why));
    assert.equal(report.status, "converged", said);
    for (const [file, content] of Object.entries({ ...files, ...fix })) {
      assert.equal(fs.readFileSync(project.path(file), "utf8"), content);
    }
  });
}

/** The flags for a server that replies with each of `edits` in turn. */
async function scriptedModel(t, edits) {
  const server = http.createServer((request, response) => {
    const message = { content: JSON.stringify({ files: edits.shift() }) };
    request.resume().on("end", () => response.end(`${JSON.stringify({ message, done: true, done_reason: "stop" })}\n`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return ["--model=scripted", `--endpoint=http://127.0.0.1:${server.address().port}`];
}
