// A stranger's machine: a home outside the checkout, a few programs, and no Rust.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";

/** @import { TestContext } from "node:test" */

assert(process.env.HOLO_PACKAGES, "set HOLO_PACKAGES to the --out of `cargo xtask dist`");
const PACKAGES = path.resolve(process.env.HOLO_PACKAGES);
export const ARCHIVE = packageFile(/\.tar\.gz$/);
export const WHEEL = packageFile(/\.whl$/);
export const NPM_LAUNCHER = packageFile(/^holo-invariant-\d.*\.tgz$/);
export const NPM_BINARY = packageFile(/^holo-invariant-\D.*\.tgz$/);
export const PLATFORM_PACKAGE = `@holo-invariant/${process.platform}-${process.arch}`;

const UTILITIES = ["cat", "dirname", "gzip", "realpath", "sh", "sha256sum", "tar"];
const TOOLS = [...UTILITIES, "git", "npm", "npx", "uv", "uvx"];
/** All that is on the machine's PATH. */
const PROGRAMS = {
  ...Object.fromEntries(TOOLS.map((name) => [name, locate(name)])),
  node: process.execPath,
  // `python3` may be a version manager's script, which needs the rest of the PATH.
  python3: printed("python3", "-c", "import sys; print(sys.executable)"),
};

export class Machine {
  home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "holo-packages-")));
  /** The working directory of every command: an empty repository. */
  project = path.join(this.home, "project");
  /** @type {Record<string, string>} */
  env = {
    PATH: path.join(this.home, "bin"),
    HOME: this.home,
    GIT_CONFIG_NOSYSTEM: "1",
    PIP_NO_INDEX: "1",
    UV_OFFLINE: "1",
    npm_config_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };

  /** @param {TestContext} t The machine is removed when this test ends. */
  constructor(t) {
    t.after(() => fs.rmSync(this.home, { recursive: true, force: true }));
    fs.mkdirSync(this.env.PATH);
    for (const [name, program] of Object.entries(PROGRAMS)) {
      fs.symlinkSync(program, path.join(this.env.PATH, name));
    }
    fs.mkdirSync(this.project);
    this.#git("init", "--quiet");
  }

  /** @param {string} name */
  path(name) {
    return path.join(this.home, name);
  }

  /** @param {string[]} command */
  start(...[program, ...args]) {
    return spawn(program, args, { cwd: this.project, env: this.env });
  }

  /**
   * @param {string[]} command
   * @param {string} [input]
   */
  async attempt(command, input) {
    const child = this.start(...command);
    child.stdin.end(input);
    const ended = [text(child.stdout), text(child.stderr), once(child, "close")];
    const [stdout, stderr] = /** @type {string[]} */ (await Promise.all(ended));
    return { status: child.exitCode, signal: child.signalCode, stdout, stderr };
  }

  /** @param {string[]} command It must succeed. */
  async run(...command) {
    const { status, stdout, stderr } = await this.attempt(command);
    assert.equal(status, 0, `${command.join(" ")}\n${stdout}${stderr}`);
    return stdout;
  }

  /**
   * Goes from nothing to a finding, says how long that took, and runs the demo.
   * @param {TestContext} t
   * @param {() => Promise<string[]>} install Returns the command that stands for `holo`.
   */
  async tryHolo(t, install) {
    this.#commit({ "CLAUDE.md": "Run `make lint` first.\n", Makefile: "lint:\n\truff check\n" });
    this.#commit({ Makefile: "check:\n\truff check\n" });

    const start = performance.now();
    const holo = await install();
    const check = await this.attempt([...holo, "check"]);
    const seconds = (performance.now() - start) / 1000;
    assert.match(check.stdout, /`lint` in Makefile was renamed to `check`/, check.stderr);
    assert.equal(check.status, 1);
    t.diagnostic(`${seconds.toFixed(1)} s from nothing to a finding`);

    assert.match(await this.run(...holo, "demo"), /stale/);
  }

  /** Unpacks the archive into the home, and returns the folder that it makes. */
  async unpackArchive() {
    await this.run("tar", "-xzf", ARCHIVE, "-C", this.home);
    return this.path(path.basename(ARCHIVE, ".tar.gz"));
  }

  /** @param {string} file It must be the archive's binary, byte for byte. */
  async assertIsTheBinary(file) {
    const bare = fs.readFileSync(path.join(await this.unpackArchive(), "holo"));
    assert(fs.readFileSync(file).equals(bare), `${file} is not the bare binary`);
  }

  /** @param {Record<string, string>} files */
  #commit(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.writeFileSync(path.join(this.project, name), content);
    }
    this.#git("add", "--all");
    this.#git("commit", "--quiet", "--message", "Change the project");
  }

  /** @param {string[]} args */
  #git(...args) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    execFileSync("git", [...identity, ...args], { cwd: this.project, env: this.env });
  }
}

/** @param {string} folder It must hold holo's licences, and the notices of others. */
export function assertLicensed(folder) {
  const read = (/** @type {string} */ name) => fs.readFileSync(path.join(folder, name), "utf8");
  assert.match(read("LICENSE-MIT"), /Permission is hereby granted/);
  assert.match(read("LICENSE-APACHE"), /Apache License/);
  const notices = read("THIRD-PARTY-NOTICES");
  const credited = (/** @type {string} */ crate) => notices.includes(`\n${crate} `);
  const owed = ["pyo3", "ring", "secrets_scanner", "tree-sitter-java"];
  assert.deepEqual([...owed, "holo-ledger", "proptest"].filter(credited), owed);
}

/** @param {RegExp} pattern */
function packageFile(pattern) {
  const names = fs.readdirSync(PACKAGES).filter((name) => pattern.test(name));
  assert.equal(names.length, 1, `${PACKAGES} must hold one file that matches ${pattern}`);
  return path.join(PACKAGES, names[0]);
}

/** @param {string} name */
function locate(name) {
  const dirs = (process.env.PATH ?? "").split(path.delimiter);
  const program = dirs.map((dir) => path.resolve(dir, name)).find(fs.existsSync);
  assert(program, `this suite needs ${name} on the PATH`);
  return program;
}

/** @param {string[]} command */
function printed(...[program, ...args]) {
  return execFileSync(program, args, { encoding: "utf8" }).trim();
}
