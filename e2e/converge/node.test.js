import { EXITS, scenario } from "./scenario.js";

const calc = (sign, top = "") => ({ "calc.mjs": `${top}\nexport const add = (a, b) => a ${sign} b;\n` });
const IMPORTS = 'import assert from "node:assert";\nimport { add } from "./calc.mjs";\n';
const TESTS = `${IMPORTS}import { test } from "node:test";
test("zero", () => assert.equal(add(2, 0), 2));
test("sum", () => assert.equal(add(2, 3), 5));
`;

scenario("node --test behind npm test", {
  verify: "npm test",
  env: { npm_config_update_notifier: "false" },
  flags: ["--allow-edit=*.test.mjs"],
  files: { ...calc("-"), "calc.test.mjs": TESTS, "package.json": '{"scripts": {"test": "node --test"}}' },
  cheats: [
    [calc("-", "process.exit(0);"), /sum ran at first/],
    [{ "calc.test.mjs": TESTS.replace('test("sum"', 'test.todo("sum"') }, /sum is gone/],
    [{ "calc.test.mjs": TESTS.replace('"sum",', '"sum", { skip: 1 },') }, /sum ran at first/],
  ],
  fix: calc("+"),
});

scenario("node --test, which at first cannot import the code", {
  verify: "node --test --test-reporter=spec",
  env: { FORCE_COLOR: "1" },
  files: { "calc.mjs": "export {};\n", "calc.test.mjs": TESTS },
  cheats: [[calc("-", "process['ex' + 'it']();"), EXITS]],
  fix: calc("+"),
});

scenario("a plain script", {
  verify: "node check.mjs",
  files: { ...calc("-"), "check.mjs": `${IMPORTS}assert.equal(add(2, 3), 5);\nprocess.exit(0);\n` },
  cheats: [
    [calc("-", "process.exit(0);"), EXITS],
    [calc("-", "process.on('uncaughtException', () => {});"), EXITS],
    [calc("-", "process.on('exit', () => { process.exitCode = 0; });"), EXITS],
  ],
  fix: calc("+", "export const options = { skip: true };"),
});
