// A disposable project and the real binary, for the suites that drive the page and the terminal.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

assert(process.env.HOLO, "set HOLO to the path of the holo binary");
export const HOLO = path.resolve(process.env.HOLO);

export class Project {
  #home = fs.mkdtempSync(path.join(os.tmpdir(), "holo-e2e-"));
  #servers = [];
  dir = path.join(this.#home, "project");
  /** Nothing of the user's: no git identity, no holo configuration, no agent's name. */
  env = { PATH: process.env.PATH, HOME: this.#home, TMPDIR: this.#home, GIT_CONFIG_NOSYSTEM: "1" };

  /** With a test `t`, it is removed when that ends. */
  constructor(t, { git = false } = {}) {
    t?.after(() => this.remove());
    fs.mkdirSync(this.dir);
    if (git) this.git("init", "--quiet", "--initial-branch=main");
    this.store = this.holo("init").store;
  }

  path(name) {
    return path.join(this.dir, name);
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  /** The exit status and the reply of a command that may be refused. */
  attempt(...args) {
    const run = spawnSync(HOLO, ["--json", ...args], { cwd: this.dir, env: this.env });
    return { exit: run.status, reply: JSON.parse(run.stdout) };
  }

  holo(...args) {
    const { exit, reply } = this.attempt(...args);
    assert.equal(exit, 0, JSON.stringify(reply));
    return reply;
  }

  git(...args) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    const run = spawnSync("git", [...identity, ...args], { cwd: this.dir, env: this.env });
    assert.equal(run.status, 0, String(run.stderr));
  }

  commit(subject) {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--message", subject);
  }

  /** Remembers many claims in one write. Each is `{text, cite, scope}`, or only its text. */
  import(claims) {
    const lines = claims.map((claim) => JSON.stringify(claim.text ? claim : { text: claim }));
    const file = path.join(this.#home, "claims.jsonl");
    fs.writeFileSync(file, lines.join("\n"));
    this.holo("import", file);
  }

  /** The log's files and what they hold. */
  log() {
    const log = path.relative(this.dir, path.join(this.store, "log"));
    const names = fs.readdirSync(this.path(log)).map((name) => `${log}/${name}`);
    return names.map((name) => [name, fs.readFileSync(this.path(name), "utf8")]);
  }

  /** Corrects `id` here and in a copy of the store, and brings the copy's strand back. */
  fork(id, ours, theirs) {
    fs.cpSync(this.path(".holo"), this.path("copy"), { recursive: true });
    this.holo("--store", "copy", "correct", id, theirs, "--reason", "seen elsewhere");
    this.holo("correct", id, ours, "--reason", "seen here");
    fs.cpSync(this.path("copy/log"), this.path(".holo/log"), { recursive: true, force: false });
  }

  async serve(...flags) {
    const options = { cwd: this.dir, env: this.env, stdio: ["ignore", "pipe", "inherit"] };
    const server = spawn(HOLO, ["--json", "serve", ...flags], options);
    this.#servers.push(server);
    const [line] = await once(createInterface(server.stdout), "line");
    const { url } = JSON.parse(line);
    assert(url, line);
    return { url, server };
  }

  remove() {
    for (const server of this.#servers) server.kill("SIGKILL");
    fs.rmSync(this.#home, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function onPath(...names) {
  const dirs = process.env.PATH.split(path.delimiter);
  return names.flatMap((name) => dirs.map((dir) => path.join(dir, name))).find(fs.existsSync);
}
