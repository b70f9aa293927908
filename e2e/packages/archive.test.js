import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ARCHIVE, Machine, NPM_BINARY, NPM_LAUNCHER, WHEEL, assertLicensed } from "./machine.js";

test("the archive, unpacked", async (t) => {
  const machine = new Machine(t);
  await machine.tryHolo(t, async () => [path.join(await machine.unpackArchive(), "holo")]);
});

test("the archive has completions, man pages and licences", async (t) => {
  const folder = await new Machine(t).unpackArchive();
  const read = (/** @type {string} */ name) => fs.readFileSync(path.join(folder, name), "utf8");
  assert.match(read("completions/_holo"), /^#compdef holo/);
  assert.match(read("completions/holo.fish"), /complete -c holo/);
  assert.match(read("man/man1/holo-check.1"), /^\.TH holo-check/m);
  assertLicensed(folder);
});

test("the archive is named and laid out as cargo-binstall is told", async (t) => {
  const machine = new Machine(t);
  const version = await machine.run(path.join(await machine.unpackArchive(), "holo"), "--version");
  /** @type {Record<string, string | undefined>} */
  const variables = {
    name: "holo-invariant",
    version: version.trim().split(" ")[1],
    target: `${process.arch === "x64" ? "x86_64" : "aarch64"}-unknown-linux-gnu`,
    bin: "holo",
    "binary-ext": "",
  };
  const manifest = fs.readFileSync(new URL("../../crates/cli/Cargo.toml", import.meta.url), "utf8");
  const setting = (/** @type {string} */ key) => {
    const template = manifest.match(`\n${key} = "(.*)"`)?.[1] ?? assert.fail(`no ${key}`);
    return template.replaceAll(/\{ (\S+) \}/g, (whole, name) => variables[name] ?? whole);
  };
  assert.equal(path.basename(setting("pkg-url")), path.basename(ARCHIVE));
  await machine.assertIsTheBinary(machine.path(setting("bin-dir")));
});

test("each checksum accepts its package, and refuses it once changed", async (t) => {
  const machine = new Machine(t);
  for (const file of [ARCHIVE, NPM_BINARY, NPM_LAUNCHER, WHEEL]) {
    const copy = path.join(machine.project, path.basename(file));
    const check = ["sha256sum", "--check", "--strict", `${file}.sha256`];
    fs.copyFileSync(file, copy);
    await machine.run(...check);
    fs.appendFileSync(copy, "\0");
    assert.equal((await machine.attempt(check)).status, 1);
  }
});
