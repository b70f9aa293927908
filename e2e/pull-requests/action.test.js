import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";

import { Job, annotations, serve } from "./github.js";
import { HOLO, NOTES, Repository, copyIntegrations, exits } from "./repository.js";

const NEW_PORT = { "config/app.toml": "port = 9090\n" };
const NO_RETRIES = { "src/retry.py": null };
const ZEROS = "0".repeat(40);

const error = (line, commit) => `error AGENTS.md:${line} ${commit.slice(0, 8)}`;

/** A served project with a long past, and a way to start a job for the commit that it has checked out. */
async function hosted(t) {
  const origin = Repository.project(t, "origin");
  const commit = "commit refs/heads/main\ncommitter T <t@example.com> now\ndata 4\nWork\n";
  origin.write({ "../past": `${commit}from refs/heads/main^0\n${commit.repeat(59)}` });
  exits(0, await origin.run("sh", "-c", "git fast-import --quiet --date-format=now <../past"));
  const server_url = await serve(t, origin);
  const job = (event_name, ref, event) =>
    new Job(origin, { server_url, event_name, ref, event, sha: origin.git("rev-parse", "HEAD") });
  return { origin, job };
}

/** Opens a pull request that makes `changes`. Afterwards `main` adds lines, and outdates one itself. */
async function pullRequest(t, changes) {
  const { origin, job } = await hosted(t);
  const base = origin.git("rev-parse", "HEAD");
  origin.git("switch", "--create", "feature");
  const atFault = origin.commit("Rework it\n::warning::$(touch injected)", changes);
  origin.commit("Tidy");
  const head = origin.commit("Tidy more");
  origin.git("switch", "main");
  origin.commit("Drop retries", { ...NO_RETRIES, "AGENTS.md": `Be brief.\n\n${NOTES}` });
  origin.git("switch", "--detach");
  origin.git("merge", "--no-edit", "feature");
  origin.git("update-ref", "refs/pull/7/merge", "HEAD");
  const event = { pull_request: { base: { sha: base }, head: { sha: head } } };
  return { origin, atFault, head, event, job, start: () => job("pull_request", "refs/pull/7/merge", event) };
}

const commitCount = ({ clone }) => Number(clone.git("rev-list", "--count", "HEAD"));

describe("a pull request", { concurrency: 2 }, () => {
  for (const checkout of [
    {},
    { persist: false },
    { depth: 0 },
    { filter: "blob:none", persist: false },
    { filter: "blob:none", depth: 0 },
    { filter: "tree:0" },
    { sparse: "src", persist: false },
  ]) {
    test(`gets its own line and commit named, checked out with ${JSON.stringify(checkout)}`, async (t) => {
      const { atFault, start } = await pullRequest(t, NEW_PORT);
      const job = await start().checkout(checkout);
      const state = () => ["for-each-ref", "status --short", "worktree list", "ls-files -t"].map((command) => job.clone.git(...command.split(" ")));
      const before = state();
      assert.deepEqual(annotations(exits(1, await job.action())), [error(3, atFault)]);
      assert.deepEqual(state(), before);
      if (checkout.depth !== 0) assert.ok(commitCount(job) < 40, "the distant past was fetched");
      if (checkout.persist === false) assert.doesNotMatch(job.clone.git("config", "--list"), /extraheader/);
    });
  }

  test("that outdates nothing passes, and costs two commits", async (t) => {
    const job = await (await pullRequest(t, { "src/new.py": "" })).start().checkout();
    assert.deepEqual(annotations(exits(0, await job.action())), []);
    assert.equal(commitCount(job), 3);
  });

  test("that writes a line about what went long ago gets the history to prove it", async (t) => {
    const { origin, start } = await pullRequest(t, { "CLAUDE.md": "Run `src/launch.py`.\n" });
    const removal = origin.git("log", "--format=%H", "--grep=launcher").slice(0, 8);
    const job = await start().checkout();
    assert.deepEqual(annotations(exits(1, await job.action())), [`error CLAUDE.md:1 ${removal}`]);
  });

  test("may be checked out at its own last commit", async (t) => {
    const { atFault, head, start } = await pullRequest(t, NEW_PORT);
    const job = await start().checkout({ ref: head });
    assert.deepEqual(annotations(exits(1, await job.action())), [error(3, atFault)]);
  });

  test("is annotated from the repository's root, wherever the Action runs", async (t) => {
    const notes = "It listens on port 8080.\n";
    const { start } = await pullRequest(t, { ...NEW_PORT, "my docs/ports.md": notes, "my docs/other.md": notes });
    const job = await start().checkout({ folder: "code" });
    assert.match(exits(2, await job.action()), /::error::There is no git checkout/);
    const log = exits(1, await job.action({ "working-directory": "code/my docs", paths: "ports.md\n../AGENTS.md\n" }));
    assert.deepEqual(annotations(log).map((text) => text.slice(0, -9)), ["error my docs/ports.md:1", "error AGENTS.md:3"]);
  });

  test("is checked in a container, where another user owns the checkout", async (t) => {
    const { atFault, start } = await pullRequest(t, NEW_PORT);
    const job = await start().checkout();
    const log = exits(1, await job.action({}, { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }));
    assert.deepEqual(annotations(log), [error(3, atFault)]);
  });

  test("does not pass if its changes are out of reach", async (t) => {
    const { origin, event, job, start } = await pullRequest(t, NEW_PORT);
    const anonymous = await start().checkout({ persist: false });
    assert.match(exits(2, await anonymous.action({ token: "" })), /::error::The base \w+ could not be fetched/);
    origin.git("switch", "main");
    const target = await job("pull_request_target", "refs/heads/main", event).checkout();
    assert.match(exits(2, await target.action()), /::error::pull_request_target checks out none/);
  });
});

describe("other events", { concurrency: 2 }, () => {
  const found = async (job, inputs) => annotations(exits(1, await (await job.checkout()).action(inputs)));

  test("a push and a merge group are blamed for their own commits", async (t) => {
    const { origin, job } = await hosted(t);
    const before = origin.commit("Drop retries", NO_RETRIES);
    const atFault = origin.commit("Move", NEW_PORT);
    origin.commit("Tidy");
    assert.deepEqual(await found(job("push", "refs/heads/main", { before })), [error(3, atFault)]);
    const queued = job("merge_group", "refs/heads/gh-readonly-queue/main/pr-7", { merge_group: { base_sha: before } });
    assert.deepEqual(await found(queued), [error(3, atFault)]);
  });

  test("a branch is not blamed for the default one, when it is new, rebased or merged with it", async (t) => {
    const { origin, job } = await hosted(t);
    const push = (event) => job("push", "refs/heads/feature", event);
    origin.git("switch", "--create", "feature");
    const first = origin.commit("Move", NEW_PORT);
    origin.git("switch", "main");
    origin.commit("Drop retries", NO_RETRIES);
    origin.git("switch", "feature");
    assert.deepEqual(await found(push({ before: ZEROS })), [error(3, first)]);

    origin.git("merge", "--no-edit", "main");
    exits(0, await (await push({ before: first }).checkout()).action());

    origin.git("rebase", "main");
    const forced = push({ before: "1".repeat(40), forced: true });
    assert.deepEqual(await found(forced), ["notice", error(3, forced.github.sha)]);
  });

  test("a force push to the default branch is counted from where it forks", async (t) => {
    const { origin, job } = await hosted(t);
    const before = origin.commit("A mistake");
    origin.git("branch", "kept");
    origin.git("reset", "--hard", "HEAD^");
    const atFault = origin.commit("Move", NEW_PORT);
    assert.deepEqual(await found(job("push", "refs/heads/main", { before, forced: true })), [error(3, atFault)]);
  });

  test("a manual run checks every line, or those since a name that it is given", async (t) => {
    const { origin, job } = await hosted(t);
    const removal = origin.git("log", "--format=%H", "--grep=launcher");
    origin.git("tag", "--message=Release", "v1");
    origin.git("branch", "stable");
    const atFault = origin.commit("Move", NEW_PORT);
    const manual = () => job("workflow_dispatch", "refs/heads/main");
    assert.deepEqual(await found(manual()), [error(3, atFault), error(5, removal)]);
    for (const since of ["v1", "origin/stable", "HEAD~2"]) {
      assert.deepEqual(await found(manual(), { since }), [error(3, atFault)], since);
    }

    const odd = await manual().checkout();
    assert.deepEqual(annotations(exits(2, await odd.action({ since: '"$(touch injected)"\n::warning::' }))), ["error"]);
    assert.equal(odd.clone.git("status", "--short"), "");
  });
});

describe("holo comes", { concurrency: 2 }, () => {
  const script = (file, text) => fs.writeFileSync(file, `#!/bin/sh\n${text}\n`, { mode: 0o755 });

  test("from the wheel or the version that is given, whatever the PATH has", async (t) => {
    const { origin, start } = await pullRequest(t, { ...NEW_PORT, "pip.py": "exit('not pip')\n" });
    const wheel = path.join(origin.home, "holo_invariant-0.1.0-py3-none-any.whl");
    origin.write({
      "holo_invariant-0.1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: holo-invariant\nVersion: 0.1.0\n",
      "holo_invariant-0.1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
      "holo_invariant-0.1.0.dist-info/RECORD": "",
    });
    const program = path.join(origin.root, "holo_invariant-0.1.0.data/scripts/holo");
    fs.mkdirSync(path.dirname(program), { recursive: true });
    script(program, `echo "from the wheel" >&2; exec '${HOLO}' "$@"`);
    exits(0, await origin.run("sh", "-c", 'python3 -m zipfile --create "$0" holo_invariant-*', wheel));

    const job = await start().checkout();
    const index = { PIP_NO_INDEX: "1", PIP_FIND_LINKS: origin.home };
    assert.match(exits(1, await job.action({ wheel })), /from the wheel/);
    assert.match(exits(1, await job.action({ version: "0.1.0" }, index)), /from the wheel/);
    assert.match(exits(2, await job.action({ version: "9" }, index)), /::error::pip could not install/);
    assert.match(exits(2, await job.action({ wheel: "no.whl" })), /::error::There is no wheel at 'no.whl'/);
    assert.match(exits(2, await job.action({ wheel, version: "0.1.0" })), /not both/);
  });

  test("from the Action's own source, once, if the PATH has none", async (t) => {
    const { origin, start } = await pullRequest(t, NEW_PORT);
    const job = await start().checkout();
    job.github.action_path = copyIntegrations(path.join(origin.home, "action"));
    fs.rmSync(path.join(origin.home, "bin/holo"));
    const has = (folder) => ["holo", "cargo"].some((name) => fs.existsSync(path.join(folder, name)));
    const PATH = origin.env.PATH.split(path.delimiter).filter((folder) => !has(folder)).join(path.delimiter);
    assert.match(exits(3, await job.action({}, { PATH })), /no holo on the PATH, and no cargo/);

    // A real build takes minutes.
    script(path.join(origin.home, "bin/cargo"), `echo "$PWD: $*"; mkdir -p "$7/bin"; ln -s '${HOLO}' "$7/bin/holo"`);
    assert.match(exits(1, await job.action({}, { PATH })), /action: install --quiet --locked --path crates\/cli/);
    assert.doesNotMatch(exits(1, await job.action({}, { PATH })), /install/);
  });
});
