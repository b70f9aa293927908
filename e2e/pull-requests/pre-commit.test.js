import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";

import YAML from "yaml";

import { NOTES, Repository, copyIntegrations, exits, scratch } from "./repository.js";

const NEW_PORT = { "config/app.toml": "port = 9090\n" };
const MENDED = { "AGENTS.md": NOTES.replace("8080", "9090") };
const PRE_COMMIT = path.join(process.env.VENV_BIN, "pre-commit");

/** A repository with holo's hook, beside `project`. */
function hookRepository(project) {
  const hooks = new Repository(project, "hooks");
  copyIntegrations(hooks.root);
  return { repo: hooks.root, rev: hooks.commit("Start") };
}

async function installHook(project, settings = {}) {
  const repos = [{ ...hookRepository(project), hooks: [{ id: "holo-check", ...settings }] }];
  project.stage({ ".pre-commit-config.yaml": YAML.stringify({ repos }) });
  exits(0, await project.run(PRE_COMMIT, "install", "--hook-type=pre-commit", "--hook-type=pre-merge-commit"));
}

async function guarded(t, settings) {
  const project = Repository.project(t, "work");
  await installHook(project, settings);
  project.commit("Check notes");
  return project;
}

const commit = (project, ...args) => project.run("git", "commit", "--message=Work", ...args);

/** The places that a failed run points at. */
const refused = (run) => [...exits(1, run).matchAll(/--> (\S+:\d+):/g)].map(([, place]) => place);

const passed = (run) => assert.match(exits(0, run), /holo check\.+Passed/);

describe("pre-commit", { concurrency: 2 }, () => {
  test("judges the staged part of a file, and takes no fix that is not staged", async (t) => {
    const project = await guarded(t);
    project.stage({ "config/app.toml": "port = 8080\nworkers = 2\n" });
    project.write(NEW_PORT);
    passed(await commit(project));

    project.stage(NEW_PORT);
    project.write(MENDED);
    assert.deepEqual(refused(await commit(project)), ["AGENTS.md:3"]);
    project.stage(MENDED);
    passed(await commit(project));
  });

  test("stops a bare rename, and a deletion whose file is still there untracked", async (t) => {
    const project = await guarded(t);
    project.git("mv", "src/retry.py", "src/backoff.py");
    assert.match(exits(1, await commit(project)), /write `src\/backoff.py`/);
    project.git("reset", "--hard");
    project.git("rm", "--cached", "src/retry.py");
    assert.deepEqual(refused(await commit(project)), ["AGENTS.md:4"]);
  });

  test("judges `commit --all` and `commit PATH`, in a linked work tree", async (t) => {
    const project = await guarded(t);
    project.git("worktree", "add", "../linked");
    project.root = path.join(project.home, "linked");
    project.write(NEW_PORT);
    assert.deepEqual(refused(await commit(project, "--all")), ["AGENTS.md:3"]);
    project.write(MENDED);
    project.git("add", "AGENTS.md");
    assert.deepEqual(refused(await commit(project, "config")), ["AGENTS.md:3"]);
    passed(await commit(project, "--all"));
  });

  test("judges a repository's first commit", async (t) => {
    const project = new Repository(scratch(t), "work");
    await installHook(project);
    project.stage({ "package.json": '{"scripts": {"test": "vitest"}}', "AGENTS.md": "Run `npm run deploy`.\n" });
    assert.deepEqual(refused(await commit(project)), ["AGENTS.md:1"]);
    project.stage({ "AGENTS.md": "Run `npm run test`.\n" });
    passed(await commit(project));
  });

  test("stops a merge only for what neither side had", async (t) => {
    const project = await guarded(t);
    project.git("switch", "--create", "feature");
    project.commit("Move", NEW_PORT);
    project.git("switch", "main");
    project.commit("Say more", { "CLAUDE.md": "Clients use port 8080.\n" });
    assert.deepEqual(refused(await project.run("git", "merge", "--no-edit", "feature")), ["CLAUDE.md:1"]);
    assert.deepEqual(refused(await project.run(PRE_COMMIT, "run")), ["CLAUDE.md:1"]);
    project.stage({ "CLAUDE.md": "Clients use port 9090.\n" });
    passed(await commit(project));
  });

  test("checks every line for --all-files, and a range for --from-ref", async (t) => {
    const project = await guarded(t);
    const run = (...args) => project.run(PRE_COMMIT, "run", ...args);
    project.commit("Move", NEW_PORT);
    passed(await run());
    project.stage({ "README.md": "Hello\n" });
    passed(await run());
    assert.deepEqual(refused(await run("--all-files")), ["AGENTS.md:3", "AGENTS.md:5"]);
    assert.deepEqual(refused(await run("--from-ref=HEAD^", "--to-ref=HEAD")), ["AGENTS.md:3"]);
    assert.match((await run("--from-ref=HEAD^^", "--to-ref=HEAD^")).output, /--to-ref must be HEAD/);
    project.stage({ "AGENTS.md": "# Notes\n" });
    passed(await run("--all-files"));
  });

  test("checks the files and folders in its args", async (t) => {
    const project = await guarded(t, { args: ["--path=README.md", "docs"] });
    project.commit("Say more", { "README.md": "Clients use port 8080.\n", "docs/a.md": "Clients use port 8080.\n" });
    project.stage(NEW_PORT);
    assert.deepEqual(refused(await commit(project)).sort(), ["README.md:1", "docs/a.md:1"]);
  });

  test("takes a bare file in its args for one to check, staged or not", async (t) => {
    const project = await guarded(t, { args: ["README.md"] });
    project.commit("Say more", { "README.md": "Clients use port 8080.\n" });
    project.stage(NEW_PORT);
    assert.deepEqual(refused(await commit(project)), ["README.md:1"]);
    project.stage({ "README.md": "Clients use port 8080.\n\nHello.\n" });
    assert.deepEqual(refused(await commit(project)), ["README.md:1"]);
  });

  test("can be tried with no configuration", async (t) => {
    const project = Repository.project(t, "work");
    const { repo } = hookRepository(project);
    passed(await project.run(PRE_COMMIT, "try-repo", repo));
    assert.deepEqual(refused(await project.run(PRE_COMMIT, "try-repo", repo, "--all-files")), ["AGENTS.md:5"]);
  });
});
