// The real binary in a real terminal: a tmux server of the test's own.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { HOLO } from "../project.js";

const PATIENCE_MS = 60_000;

export class Terminal {
  #project;
  #socket;
  #server;

  /** Runs `holo ARGS` in `project`. The terminal is closed when the test `t` ends. */
  constructor(t, project, args, env = {}) {
    this.#project = project;
    this.#socket = path.join(project.env.HOME, "tmux");
    const settings = Object.entries({ LANG: "C.UTF-8", ...env }).map(([name, value]) => `${name}=${value}`);
    const script = '"$@"; echo "exit $?"; exec sleep 600';
    const command = ["env", ...settings, "sh", "-c", script, "sh", HOLO, ...args];
    const started = this.#tmux("-u", "-f", "/dev/null", "new-session", "-d", "-x", "200", "-y", "1000", ...command);
    assert.equal(started.status, 0, `install tmux: ${started.error ?? started.stderr}`);
    this.#server = Number(this.#tmux("display-message", "-p", "#{pid}").stdout);
    t.after(() => this.close());
  }

  /** Waits until what was printed matches `pattern`, and returns it. */
  async shows(pattern) {
    await until(() => pattern.test(this.screen()), () => `no ${pattern} in:\n${this.screen()}`);
    return this.screen();
  }

  /** Waits for a prompt or the exit, and returns the topic that is being asked. */
  async topic() {
    const screen = await this.shows(/(\] help:|\] undo:|exit \d+)$/);
    return screen.slice(screen.lastIndexOf("\n\n") + 2);
  }

  /** Presses `key` at the prompt, and waits for whatever asks or ends next. */
  async press(key) {
    const before = await this.shows(/\] (help|undo):$/);
    this.send(key);
    const hasMovedOn = () => this.screen() !== before && /(:|^exit \d+)$/.test(this.screen().split("\n").at(-1));
    await until(hasMovedOn, () => `${key} led nowhere:\n${this.screen()}`);
  }

  send(key) {
    this.#tmux("send-keys", key);
  }

  type(line) {
    this.#tmux("send-keys", "-l", line);
    this.send("Enter");
  }

  screen() {
    return this.#tmux("capture-pane", "-p", "-J", "-S", "-").stdout.replace(/ +$/gm, "").trimEnd();
  }

  /** As when its window is closed. */
  close() {
    if (this.#server) process.kill(this.#server);
    this.#server = undefined;
  }

  #tmux(...args) {
    const { dir, env } = this.#project;
    return spawnSync("tmux", ["-S", this.#socket, ...args], { cwd: dir, env, encoding: "utf8" });
  }
}

export async function until(isTrue, complaint) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!isTrue()) {
    if (Date.now() > deadline) assert.fail(complaint());
    await sleep(20);
  }
}
