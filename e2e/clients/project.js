// A throwaway repository and home directory, in which a real client can be run.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { serveModel } from "./model.js";

if (!process.env.HOLO) throw new Error("set HOLO to the path of a holo binary");
export const HOLO = resolve(process.env.INIT_CWD ?? ".", process.env.HOLO);

const PROGRAMS = fileURLToPath(new URL("programs/node_modules", import.meta.url));
const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const RUN_TIMEOUT_MS = 240_000;

// The clients report home and look for updates, so they are only ever started with no network.
assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "run this with `cargo xtask e2e --clients`");

export class Project {
  /** @param {import("node:test").TestContext} t The test, whose end removes the project. */
  constructor(t) {
    this.base = realpathSync(mkdtempSync(join(tmpdir(), "holo-clients-")));
    t.after(() => rmSync(this.base, { recursive: true, force: true, maxRetries: 5 }));
    this.dir = join(this.base, "project");
    /** The only place on the PATH where holo is. */
    this.installed = join(this.base, "bin/holo");
    const others = (process.env.PATH ?? "").split(":").filter((dir) => !existsSync(join(dir, "holo")));
    /** @type {Record<string, string>} */
    this.env = {
      PATH: [dirname(this.installed), ...others].join(":"),
      HOME: join(this.base, "home"),
      SHELL: "/bin/bash",
      GIT_CONFIG_NOSYSTEM: "1",
      // Copilot unpacks itself here, which takes seconds.
      XDG_CACHE_HOME: join(PROGRAMS, ".cache"),
    };
    mkdirSync(dirname(this.installed));
    symlinkSync(HOLO, this.installed);
    this.write("../home/.gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
    this.write("config.toml", "port = 8080\n");
    this.write("api/limits.toml", "retries = 3\n");
    this.git("init", "--quiet", "--initial-branch=main");
    this.commit();
  }

  /** @param {string} path */
  path(path) {
    return resolve(this.dir, path);
  }

  /**
   * @param {string} path
   * @param {string | object} content An object is written as JSON.
   * @param {number} [mode]
   */
  write(path, content, mode) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), typeof content === "string" ? content : JSON.stringify(content), { mode });
  }

  /** @param {string[]} args */
  git(...args) {
    execFileSync("git", args, { cwd: this.dir, env: this.env });
  }

  commit() {
    this.git("add", ".");
    this.git("commit", "--quiet", "--message=Work");
  }

  /**
   * @param {string[]} args
   * @returns {any} What the command prints with `--json`.
   */
  holo(...args) {
    const printed = execFileSync(HOLO, ["--json", ...args], { cwd: this.dir, env: this.env, stdio: "pipe" });
    return JSON.parse(printed.toString());
  }

  /** Installs the plugin of this checkout for the user, in the way that the manual gives. */
  installPlugin() {
    const options = { cwd: this.dir, env: this.env };
    /** @param {string[]} args */
    const plugin = (...args) => execFileSync(join(PROGRAMS, ".bin/claude"), ["plugin", ...args], options);
    plugin("validate", "--strict", CHECKOUT);
    plugin("validate", "--strict", join(CHECKOUT, "plugins/claude-code"));
    plugin("marketplace", "add", CHECKOUT);
    plugin("install", "holo@holo");
  }

  /**
   * Gives `client` the first script's task, and checks that the model got through every script.
   * @param {import("./clients.js").Client} client
   * @param {import("./model.js").Script[]} scripts
   * @param {string} [dir] Where the client starts.
   * @returns {Promise<string>} What the client printed.
   */
  async run(client, scripts, dir = ".") {
    const model = await serveModel(scripts);
    const { program, args, env } = client.launch(this, model.url, scripts[0].task);
    const cwd = this.path(dir);
    const child = spawn(join(PROGRAMS, ".bin", program), args, {
      cwd,
      env: { ...this.env, ...env, PWD: cwd },
      stdio: ["ignore", "pipe", "pipe"],
      timeout: RUN_TIMEOUT_MS,
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    const [status] = await once(child, "exit").finally(model.close);
    assert.equal(status, 0, output);
    for (const { requests, steps } of scripts) assert.ok(requests.length > steps.length, output);
    return output;
  }
}
