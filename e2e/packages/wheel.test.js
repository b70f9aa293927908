import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { Machine, WHEEL, assertLicensed } from "./machine.js";

test("the wheel, with pip in a new virtual environment", async (t) => {
  const machine = new Machine(t);
  const [python, holo, alias] = ["python", "holo", "holo-invariant"].map((name) =>
    machine.path(`venv/bin/${name}`),
  );
  await machine.tryHolo(t, async () => {
    await machine.run("python3", "-m", "venv", machine.path("venv"));
    await machine.run(python, "-m", "pip", "install", WHEEL);
    return [holo];
  });

  await t.test("the command is the bare binary", () => machine.assertIsTheBinary(holo));

  await t.test("the command reads what the module writes", async () => {
    const script = "from holo_invariant import Ledger; Ledger.create('.').remember('Tea is hot')";
    await machine.run(python, "-c", script);
    assert.match(await machine.run(holo, "list"), /Tea is hot/);
  });

  await t.test("it has types and licences, and is tagged for an old glibc", async () => {
    const script = "import sysconfig; print(sysconfig.get_path('platlib'), end='')";
    const site = await machine.run(python, "-c", script);
    const distInfo = path.basename(WHEEL).split("-", 2).join("-") + ".dist-info";
    assert(fs.existsSync(path.join(site, "holo_invariant/py.typed")));
    assertLicensed(path.join(site, distInfo, "licenses"));
    const metadata = fs.readFileSync(path.join(site, distInfo, "METADATA"), "utf8");
    assert.match(metadata, /^License-File: THIRD-PARTY-NOTICES$/m);
    assert.match(WHEEL, /-cp311-abi3-.*manylinux_2_17_/);
  });

  await t.test("the alias says when the binary is gone", async () => {
    fs.rmSync(holo);
    const { status, stderr } = await machine.attempt([alias, "check"]);
    assert.match(stderr, /^error: cannot start .*holo: No such file.*\nhint: /);
    assert.equal(status, 3);
  });
});

for (const command of ["holo", "holo-invariant"]) {
  test(`the wheel, with uvx ${command}`, async (t) => {
    await new Machine(t).tryHolo(t, async () => ["uvx", "--from", WHEEL, command]);
  });
}
