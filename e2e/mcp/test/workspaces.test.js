import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ok, project, refusal } from "../support.js";

test("the workspace is -C, else the client's project, else the working directory", async (t) => {
  const [given, named, current] = [project(t), project(t), project(t)];
  const workspace = async (launch) => (await ok(await current.connect(launch), "resume")).workspace;
  const env = { CLAUDE_PROJECT_DIR: named.dir };
  assert.equal(await workspace({ env, args: ["-C", given.dir, "mcp"] }), given.dir);
  assert.equal(await workspace({ env }), named.dir);
  assert.equal(await workspace({}), current.dir);
});

test("a call may name another worktree, of the same repository only", async (t) => {
  const [here, other] = [project(t), project(t)];
  const worktree = join(here.base, "feature");
  here.git("worktree", "add", "--quiet", worktree);
  here.write("../feature/config.toml", "[server]\nport = 9090\n");
  const client = await here.connect();
  const claim = { text: "The port is 9090", cite: ["config.toml#server.port"], worktree };
  const { id, branch } = await ok(client, "remember", claim);
  assert.equal(branch, "feature");

  const seen = async (worktree) => {
    const { status, workspace } = await ok(client, "show", { id, worktree });
    return [status, workspace];
  };
  assert.deepEqual(await seen("../feature"), ["holds", worktree]);
  assert.deepEqual(await seen(undefined), ["pending", here.dir]);
  assert.deepEqual(await seen(here.dir), ["pending", here.dir]);

  here.git("worktree", "remove", "--force", worktree);
  for (const path of [other.dir, here.base, worktree]) {
    assert.equal((await refusal(client, "resume", { worktree: path })).code, "not_a_worktree");
  }
});

test("a store may be created, and deleted, while the server runs", async (t) => {
  const here = project(t, { init: false });
  const client = await here.connect();
  assert.match((await refusal(client, "remember", { text: "Early" })).hint, /holo init/);
  assert.equal(existsSync(join(here.dir, ".git/holo")), false);
  const { store } = here.holo("init");
  await ok(client, "remember", { text: "In time" });
  rmSync(store, { recursive: true });
  assert.equal((await refusal(client, "remember", { text: "Late" })).code, "no_store");
});

test("a damaged store is refused until it is mended", async (t) => {
  const here = project(t);
  const client = await here.connect();
  await ok(client, "remember", { text: "The cache is warm" });
  const log = join(here.dir, ".git/holo/log");
  const segment = join(log, readdirSync(log, { recursive: true }).find((it) => it.endsWith(".jsonl")));
  const sound = readFileSync(segment, "utf8");

  here.write(segment, sound.replace("warm", "frozen"));
  for (const server of [client, await here.connect()]) {
    assert.match((await refusal(server, "resume")).hint, /holo verify/);
  }
  here.write(segment, sound);
  assert.match((await ok(client, "resume")).text, /The cache is warm/);
});

test("pipelined calls run in order, and two servers lose nothing", async (t) => {
  const here = project(t);
  const clients = [await here.connect(), await here.connect()];
  const pipeline = async (client, side) => {
    const texts = Array.from({ length: 20 }, (_, n) => `shared side${side} item${n}`);
    const writes = texts.map((text) => ok(client, "remember", { text }));
    const own = await ok(client, "search", { query: `side${side}`, limit: 100 });
    assert.equal(own.hits.length, 20);
    return (await Promise.all(writes)).map(({ id }) => id);
  };
  const ids = (await Promise.all(clients.map(pipeline))).flat().sort();
  for (const client of clients) {
    const { hits } = await ok(client, "search", { query: "shared", limit: 100 });
    assert.deepEqual(hits.map(({ id }) => id).sort(), ids);
  }
  const { status, entries } = here.holo("verify");
  assert.deepEqual([status, entries], ["ok", 40]);
});
