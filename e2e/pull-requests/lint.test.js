import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import YAML from "yaml";

import { ACTION } from "./github.js";
import { ROOT, Repository, TARGET, copyIntegrations, exits, run, scratch } from "./repository.js";

// `.ci/run` installs what the machine lacks there.
process.env.PATH += path.delimiter + path.join(TARGET, "tools/bin");

function actionlint(t, workflow) {
  const repository = new Repository(scratch(t), "work");
  copyIntegrations(repository.root);
  repository.write({ ".github/workflows/sample.yml": workflow });
  return repository.run("actionlint");
}

test("shellcheck passes the scripts", async () => {
  const cwd = path.join(ROOT, "scripts");
  exits(0, await run("shellcheck", fs.readdirSync(cwd).filter((name) => name.endsWith(".sh")), { cwd }));
});

test("actionlint passes the manual's workflow, and knows the Action's inputs", async (t) => {
  const page = fs.readFileSync(path.join(ROOT, "docs/guide/pull-requests.md"), "utf8");
  const workflow = page.match(/```yaml\n(.*?)```/s)[1].replace("OWNER/holo@REV", "./");
  exits(0, await actionlint(t, workflow));
  assert.match(exits(1, await actionlint(t, `${workflow}        with: {sinse: main}\n`)), /input "sinse" is not defined/);
});

// It reads only workflows, so the steps are put into one.
test("actionlint passes the Action's steps, which expand nothing in a script", async (t) => {
  const inputs = Object.fromEntries(Object.keys(ACTION.inputs).map((name) => [name, { type: "string" }]));
  const jobs = { check: { "runs-on": "ubuntu-latest", steps: ACTION.runs.steps } };
  exits(0, await actionlint(t, YAML.stringify({ on: { workflow_call: { inputs } }, jobs })));
  for (const step of ACTION.runs.steps) assert.doesNotMatch(step.run, /\$\{\{/);
});
