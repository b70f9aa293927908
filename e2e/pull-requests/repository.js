// Scratch repositories, cut off from the machine's own settings.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const TARGET = process.env.CARGO_TARGET_DIR ?? path.join(ROOT, "target");
export const HOLO = process.env.HOLO ?? assert.fail("set HOLO to the binary under test");

export const NOTES = `# Notes

- It listens on port 8080.
- Retries are in \`src/retry.py\`.
- The launcher is \`src/launch.py\`.
`;

/** A folder that is removed after the test, and an environment whose home it is. */
export function scratch(t) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "holo-")));
  t.after(() => fs.rmSync(home, { recursive: true }));
  fs.writeFileSync(path.join(home, ".gitconfig"), "[user]\nname = Tester\nemail = tester@example.com\n");
  fs.mkdirSync(path.join(home, "bin"));
  fs.symlinkSync(HOLO, path.join(home, "bin/holo"));
  const PATH = [path.join(home, "bin"), process.env.PATH].join(path.delimiter);
  return { home, env: { PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" } };
}

/** Runs a program to its end. `output` has both of its streams. */
export function run(program, args, options) {
  return new Promise((resolve) => {
    execFile(program, args, options, (error, stdout, stderr) => {
      resolve({ status: error?.code ?? 0, output: stdout + stderr });
    });
  });
}

/** Asserts how a program ended, and returns its output. */
export function exits(expected, { status, output }) {
  assert.equal(status, expected, output);
  return output;
}

/** Copies the Action and the hook to `folder`, as GitHub and pre-commit do. */
export function copyIntegrations(folder) {
  for (const name of ["action.yml", ".pre-commit-hooks.yaml", "scripts"]) {
    fs.cpSync(path.join(ROOT, name), path.join(folder, name), { recursive: true });
  }
  return folder;
}

export class Repository {
  constructor({ home, env }, name) {
    Object.assign(this, { home, env, root: path.join(home, name) });
    fs.mkdirSync(this.root, { recursive: true });
    this.git("init", "--quiet", "--initial-branch=main");
  }

  /** One whose notes have one line, on the launcher, that is already outdated. */
  static project(t, name) {
    const repository = new Repository(scratch(t), name);
    repository.commit("Start", {
      "AGENTS.md": NOTES,
      "config/app.toml": "port = 8080\n",
      "src/retry.py": "ATTEMPTS = [1, 2, 4]\n",
      "src/launch.py": "print('go')\n",
    });
    repository.commit("Drop the launcher", { "src/launch.py": null });
    return repository;
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.root, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  run(program, ...args) {
    return run(program, args, { cwd: this.root, env: this.env });
  }

  /** Writes each file, or deletes it if its text is null. */
  write(files) {
    for (const [name, text] of Object.entries(files)) {
      const file = path.join(this.root, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (text === null) fs.rmSync(file);
      else fs.writeFileSync(file, text);
    }
  }

  stage(files) {
    this.write(files);
    this.git("add", "--all");
  }

  /** Commits everything without running hooks, and returns the id. */
  commit(subject, files = {}) {
    this.stage(files);
    this.git("commit", "--quiet", "--no-verify", "--allow-empty", "--message", subject);
    return this.git("rev-parse", "HEAD");
  }
}
