// Throwaway projects, and clients connected to the servers that run in them.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

/** @typedef {import("@modelcontextprotocol/sdk/client/stdio.js").StdioServerParameters} Launch */

if (!process.env.HOLO) throw new Error("set HOLO to the path of a holo binary");
export const HOLO = resolve(process.env.INIT_CWD ?? ".", process.env.HOLO);

/** A git repository with one commit, cut off from the user's own configuration. */
export class Project {
  /** @type {Client[]} */
  #clients = [];

  constructor() {
    this.base = realpathSync(mkdtempSync(join(tmpdir(), "holo-mcp-")));
    this.dir = join(this.base, "project");
    this.env = {
      PATH: process.env.PATH ?? "",
      HOME: this.base,
      HOLO_CONFIG_DIR: join(this.base, "config"),
      GIT_CONFIG_NOSYSTEM: "1",
    };
    mkdirSync(this.dir);
    this.write("config.toml", "[server]\nport = 8080\n");
    this.git("init", "--quiet", "--initial-branch=main");
    this.git("config", "user.name", "test");
    this.git("config", "user.email", "test@example.invalid");
    this.git("add", ".");
    this.git("commit", "--quiet", "--message=Start");
  }

  /**
   * @param {string} path
   * @param {string} text
   */
  write(path, text) {
    writeFileSync(resolve(this.dir, path), text);
  }

  /** @param {string[]} args */
  git(...args) {
    execFileSync("git", args, { cwd: this.dir, env: this.env });
  }

  /**
   * @param {string[]} args
   * @returns {any} What the command prints with `--json`.
   */
  holo(...args) {
    const options = { cwd: this.dir, env: this.env, maxBuffer: 1 << 28 };
    return JSON.parse(execFileSync(HOLO, ["--json", ...args], options).toString());
  }

  /**
   * @param {Partial<Launch>} [overrides]
   * @returns {Launch} How to start `holo mcp` here.
   */
  launch(overrides = {}) {
    const env = { ...this.env, ...overrides.env };
    return { command: HOLO, args: ["mcp"], cwd: this.dir, ...overrides, env };
  }

  /**
   * @param {Partial<Launch>} [overrides]
   * @returns {Promise<Client>} A client that lasts until `remove`.
   */
  async connect(overrides) {
    const client = new Client({ name: "test-client", version: "1" });
    this.#clients.push(client);
    await client.connect(new StdioClientTransport(this.launch(overrides)));
    return client;
  }

  /** @returns {Promise<void>} */
  async remove() {
    await Promise.all(this.#clients.map((client) => client.close()));
    rmSync(this.base, { recursive: true, force: true });
  }
}
