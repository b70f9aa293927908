#!/usr/bin/env node
// Runs the holo binary that npm installed for this platform, as if it had been started directly.

"use strict";

const fs = require("node:fs");

/** holo's exit status when the environment failed. */
const ENVIRONMENT_FAILED = 3;
const WINDOWS = process.platform === "win32";

const holo = findBinary();
const args = process.argv.slice(2);
// From Node 22.15, holo can take this process's place, and then nothing stands between.
if (process.execve && !WINDOWS) process.execve(holo, [holo, ...args], process.env);
else supervise();

function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@holo-invariant/${platform}`;
  let path;
  try {
    path = require.resolve(`${name}/${WINDOWS ? "holo.exe" : "holo"}`);
  } catch {
    const manifest = JSON.parse(fs.readFileSync(`${__dirname}/package.json`, "utf8"));
    if (name in manifest.optionalDependencies) {
      fail(
        `the package ${name}, which holds holo's binary, is not installed`,
        "install holo-invariant again without --omit=optional; on Linux it needs glibc, not musl",
      );
    }
    fail(`holo has no binary for ${platform}`, "build it from source, with `cargo install`");
  }
  try {
    // Some versions of Node abort when execve fails.
    fs.accessSync(path, fs.constants.X_OK);
  } catch (error) {
    cannotStart(path, /** @type {Error} */ (error));
  }
  return path;
}

/** Runs holo as a child on the same streams, and ends as it does. */
function supervise() {
  // A terminal signals holo too, and holo takes a second Ctrl-C as an order to stop at once.
  const terminal = [0, 1, 2].some(require("node:tty").isatty);
  /** @type {NodeJS.Signals[]} */
  const signals = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"];
  for (const signal of signals) {
    const delivered = WINDOWS || (terminal && (signal === "SIGINT" || signal === "SIGQUIT"));
    process.on(signal, () => delivered || child.kill(signal));
  }
  const child = require("node:child_process").spawn(holo, args, { stdio: "inherit" });
  child.on("error", (error) => cannotStart(holo, error));
  child.on("exit", (status, signal) => {
    if (signal === null) process.exit(status);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
    // Node ignores some signals, so say it as a shell would.
    process.exit(128 + require("node:os").constants.signals[signal]);
  });
}

/**
 * @param {string} path
 * @param {Error} error
 * @returns {never}
 */
function cannotStart(path, error) {
  fail(`cannot start ${path}: ${error.message}`, "install holo-invariant again");
}

/**
 * @param {string} error
 * @param {string} hint
 * @returns {never}
 */
function fail(error, hint) {
  fs.writeSync(2, `error: ${error}\nhint: ${hint}\n`);
  process.exit(ENVIRONMENT_FAILED);
}
