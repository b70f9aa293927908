import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { Project } from "../project.js";
import { Terminal, until } from "./terminal.js";

/** Two groups: first a value with two certain drafts, then some edited lines with no advice. */
function twoCauses(t) {
  const project = new Project(t);
  project.write("app.toml", "port = 8080\n");
  project.write("rules.txt", "only admins may deploy\n");
  project.holo("remember", "Deploys are restricted", "--cite", "rules.txt:1");
  for (const text of ["The API listens on 8080", "Clients dial 8080"]) {
    project.holo("remember", text, "--cite", "app.toml#port");
  }
  project.write("app.toml", "port = 9090\n");
  project.write("rules.txt", "anyone at all can ship it\n");
  return project;
}

const standing = (project) => project.holo("list").claims.map(({ status, text }) => `${status}: ${text}`).sort();

const ADOPTED = ["holds: Clients dial 9090", "holds: The API listens on 9090", "stale: Deploys are restricted"];

/** An editor that runs `script` on the file, which is `$1`. */
function editor(project, script) {
  project.write("my editor", `#!/bin/sh\nshift\n${script}\n`);
  fs.chmodSync(project.path("my editor"), 0o755);
  return { EDITOR: `'${project.path("my editor")}' --wait` };
}

test("y takes a draft but never confirms, and undo takes back any answer", async (t) => {
  const project = twoCauses(t);
  const log = project.log();
  const terminal = new Terminal(t, project, ["review"]);
  assert.match(await terminal.topic(), /- 8080\n +\+ 9090\n.*Clients dial 8080\n +→ Clients dial 9090/);
  await terminal.press("r");
  await terminal.press("y");
  assert.match(await terminal.topic(), /^\(2\/2\).*rules\.txt/);
  await terminal.press("t");
  assert.match(await terminal.topic(), /^2 answers to write/);
  for (const key of "uuyn") await terminal.press(key);
  assert.deepEqual(project.log(), log);
  await terminal.press("y");
  await terminal.shows(/exit 0$/);
  assert.deepEqual(standing(project), ADOPTED);
});

for (const [how, stop] of Object.entries({
  q: (terminal) => terminal.press("q"),
  "Ctrl-C": (terminal) => terminal.press("C-c"),
  "closing the terminal": (terminal) => terminal.close(),
})) {
  test(`${how} keeps the answers so far`, async (t) => {
    const project = twoCauses(t);
    const terminal = new Terminal(t, project, ["review"]);
    await terminal.press("y");
    await stop(terminal);
    await until(() => project.holo("review").groups.length === 1, () => "nothing was written");
    assert.deepEqual(standing(project), ADOPTED);
  });
}

test("Ctrl-C gives up on a line that is being typed, and on no answer before it", async (t) => {
  const project = twoCauses(t);
  project.holo("ask", "Who is on call?");
  const terminal = new Terminal(t, project, ["review"]);
  for (const key of "yn") await terminal.press(key);
  for (const attempt of [1, 2]) {
    terminal.send("e");
    await terminal.shows(/answer:$/);
    terminal.send("C-c");
    await terminal.shows(new RegExp(`(no answer was given[^]*){${attempt}}help:$`));
  }
  terminal.send("C-c");
  await terminal.shows(/exit 0$/);
  assert.deepEqual(standing(project), ADOPTED);
});

test("a group can be split, and answered claim by claim", async (t) => {
  const project = twoCauses(t);
  const terminal = new Terminal(t, project, ["review"]);
  for (const key of "sryq") await terminal.press(key);
  assert.deepEqual(standing(project), ["holds: The API listens on 9090", "stale: Deploys are restricted"]);
});

test("the editor rewords a group in one file, whatever line ends it saves", async (t) => {
  const project = twoCauses(t);
  const script = String.raw`sed -i 's/^Clients dial 9090$/# Clients\ndial 9090/; s/$/\r/' "$1"`;
  const terminal = new Terminal(t, project, ["review"], editor(project, script));
  for (const key of "eq") await terminal.press(key);
  assert.deepEqual(standing(project), ["holds: # Clients\ndial 9090", ...ADOPTED.slice(1)]);
});

test("an editor that fails changes nothing, and a refused edit is not lost", async (t) => {
  const project = twoCauses(t);
  const script = `
    if [ ! -e failed ]; then touch failed; exit 1; fi
    if grep -q 'Use mysql' "$1"; then sed -i 's/ -pk8Xq2LmZp7Tw//' "$1"; exit; fi
    sed -i 's/^Clients dial 9090$/Use mysql -pk8Xq2LmZp7Tw on 9090/' "$1"`;
  const terminal = new Terminal(t, project, ["review"], editor(project, script));
  await terminal.press("e");
  assert.match(await terminal.topic(), /the editor .* failed/);
  await terminal.press("e");
  assert.match(await terminal.topic(), /^\(1\/2\)[^]*looks like/);
  for (const key of "eq") await terminal.press(key);
  assert(standing(project).includes("holds: Use mysql on 9090"), terminal.screen());
});

test("an answer is not written over a change that came after it was shown", async (t) => {
  const project = twoCauses(t);
  const terminal = new Terminal(t, project, ["review"]);
  for (const key of "nt") await terminal.press(key);
  project.write("rules.txt", "nobody ships a thing\n");
  await terminal.press("y");
  assert.match(await terminal.shows(/exit 1$/), /has changed since it was shown/);
  assert(standing(project).includes("stale: Deploys are restricted"));
});

test("what an answer makes stale is asked about next", async (t) => {
  const project = new Project(t);
  project.write("app.toml", "port = 8080\n");
  const { id } = project.holo("remember", "The port is 8080", "--cite", "app.toml#port");
  project.holo("remember", "It needs no root", "--depends", id);
  project.write("app.toml", "port = 9090\n");
  const terminal = new Terminal(t, project, ["review"]);
  for (const key of "yy") await terminal.press(key);
  assert.match(await terminal.topic(), /was corrected\n +- The port is 8080\n +\+ The port is 9090\n.*It needs no root/);
  for (const key of "ty") await terminal.press(key);
  assert.deepEqual(standing(project), ["holds: It needs no root", "holds: The port is 9090"]);
});

test("conflicts, proposals and questions are settled in the same walk", async (t) => {
  const project = new Project(t);
  const [tabs, spaces, lint] = ["Use tabs", "Use spaces", "Lint"].map((text) => project.holo("remember", text).id);
  project.holo("contradict", tabs, spaces);
  const question = project.holo("ask", "Which proxy?").id;
  project.holo("key", "new", "--no-passphrase");
  project.holo("guard", "add", "correct");
  assert.equal(project.attempt("correct", lint, "Lint first", "--reason", "order").reply.error.code, "proposed");

  const terminal = new Terminal(t, project, ["review"]);
  const [, side] = (await terminal.topic()).match(/ (\d) Use tabs/);
  for (const key of [side, "y", "e"]) await terminal.press(key);
  terminal.type("nginx");
  await terminal.shows(/3 answers to write/);
  terminal.send("y");
  await terminal.shows(/Sign it\?/);
  terminal.type("y");
  // Under a guard the answer itself waits for review, and is shown for that.
  assert.match(await terminal.topic(), /nginx[^]*until it is approved/);
  await terminal.press("n");
  assert.deepEqual(standing(project), ["unchecked: Lint first", "unchecked: Use tabs"]);
  assert.equal(project.holo("show", question).answer, "nginx");
});

test("the inbox takes the same keys, and d dismisses", async (t) => {
  const project = twoCauses(t);
  project.holo("key", "new", "--no-passphrase");
  project.holo("policy", "set");
  project.holo("wake");
  const terminal = new Terminal(t, project, ["inbox"]);
  for (const key of "ydy") await terminal.press(key);
  assert.deepEqual([standing(project), project.holo("inbox").questions], [ADOPTED, []]);
  assert.deepEqual(project.holo("review").proposals, []);
});
