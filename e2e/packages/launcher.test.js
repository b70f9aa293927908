// The npm launcher, with scripts in the binary's place.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { describe, test } from "node:test";

import { Machine, NPM_LAUNCHER, PLATFORM_PACKAGE } from "./machine.js";

/** @import { TestContext } from "node:test" */

/** Says `ready`. A moment after the first signal, it lists all that came, and exits with 7. */
const LISTENER = `#!/usr/bin/env python3
import signal, sys
watched = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGUSR1}
signal.pthread_sigmask(signal.SIG_BLOCK, watched)
print("ready", flush=True)
caught = signal.sigtimedwait(watched, 60)
while caught:
    print(signal.Signals(caught.si_signo).name)
    caught = signal.sigtimedwait(watched, 0.5)
sys.exit(7)
`;

/** Runs its arguments on a terminal, presses Ctrl-C, and prints the last of what is shown. */
const TERMINAL = `
import contextlib, os, pty, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execvp(sys.argv[1], sys.argv[1:])
shown = b""
while b"ready" not in shown:
    shown += os.read(terminal, 1024)
os.write(terminal, b"\\x03")
with contextlib.suppress(OSError):
    while more := os.read(terminal, 1024):
        sys.stdout.buffer.write(more)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
`;

/**
 * Lays out the launcher as npm does, and returns the command that starts it.
 * @param {TestContext} t
 * @param {{ binary?: string, mode?: number, preload?: string }} options
 */
async function install(t, { binary, mode = 0o755, preload = "" }) {
  const machine = new Machine(t);
  const launcher = machine.path("node_modules/holo-invariant");
  fs.mkdirSync(launcher, { recursive: true });
  await machine.run("tar", "--strip-components=1", "-xzf", NPM_LAUNCHER, "-C", launcher);
  if (binary) {
    const folder = machine.path(`node_modules/${PLATFORM_PACKAGE}`);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(`${folder}/holo`, binary, { mode });
  }
  fs.writeFileSync(machine.path("preload.js"), preload);
  const holo = ["node", "--require", machine.path("preload.js"), `${launcher}/holo.js`];
  return { machine, holo };
}

for (const [way, preload, skip] of /** @type {const} */ ([
  ["as a child", "delete process.execve", false],
  ["in the launcher's place", "", !process.execve && "this Node has no execve"],
])) {
  describe(`holo runs ${way}`, { skip }, () => {
    test("with its arguments, streams and exit status", async (t) => {
      const binary = `#!/bin/sh\ncat; printf '[%s]' "$@" >&2; exit 42`;
      const { machine, holo } = await install(t, { binary, preload });
      const stdout = "é\0\r\n".repeat(100_000);
      const ended = await machine.attempt([...holo, "--version", "", "a b", "$HOME"], stdout);
      const stderr = "[--version][][a b][$HOME]";
      assert.deepEqual(ended, { status: 42, signal: null, stdout, stderr });
    });

    for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM", "SIGUSR1"])) {
      test(`${signal} reaches it once, and it chooses how to end`, async (t) => {
        const { machine, holo } = await install(t, { binary: LISTENER, preload });
        const launcher = machine.start(...holo);
        await once(launcher.stdout, "readable");
        launcher.kill(signal);
        const [stdout] = await Promise.all([text(launcher.stdout), once(launcher, "exit")]);
        assert.deepEqual([stdout, launcher.exitCode], [`ready\n${signal}\n`, 7]);
      });
    }

    test("Ctrl-C on a terminal reaches it once", async (t) => {
      const { machine, holo } = await install(t, { binary: LISTENER, preload });
      const { status, stdout } = await machine.attempt(["python3", "-c", TERMINAL, ...holo]);
      assert.deepEqual([stdout.match(/SIG\w+/g), status], [["SIGINT"], 7]);
    });

    for (const signal of ["INT", "KILL", "TERM"]) {
      test(`its death by SIG${signal} shows`, async (t) => {
        const binary = `#!/bin/sh\nkill -${signal} $$`;
        const { machine, holo } = await install(t, { binary, preload });
        assert.equal((await machine.attempt(holo)).signal, `SIG${signal}`);
      });
    }
  });
}

for (const [cause, options, error] of /** @type {const} */ ([
  ["a missing platform package", {}, `the package ${PLATFORM_PACKAGE}, .* is not installed`],
  [
    "an unsupported platform",
    { preload: "Object.defineProperty(process, 'arch', { value: 'mips' })" },
    `holo has no binary for ${process.platform}-mips`,
  ],
  ["a binary that may not be run", { binary: "#!/bin/sh", mode: 0o644 }, "cannot start .*EACCES.*"],
])) {
  test(`${cause} is named`, async (t) => {
    const { machine, holo } = await install(t, options);
    const { status, stdout, stderr } = await machine.attempt(holo);
    assert.match(stderr, new RegExp(`^error: ${error}\nhint: .*\n$`));
    assert.deepEqual([status, stdout], [3, ""]);
  });
}
