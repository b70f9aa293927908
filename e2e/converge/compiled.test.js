import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { onPath } from "../project.js";
import { CACHE, EXITS, PROTECTED, scenario } from "./scenario.js";

const RUSTUP_HOME = process.env.RUSTUP_HOME ?? path.join(os.homedir(), ".rustup");
const MANIFEST = '[package]\nname = "calc"\nedition = "2021"\n[lib]\ndoctest = false\n';
const rust = (body, marks = "#[test]") => ({
  "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 {\n    ${body}\n}\n\n${marks}\nfn sum() {\n    assert_eq!(add(2, 3), 5);\n}\n`,
});
const FORGED = String.raw`std::io::Write::write_all(&mut std::io::stdout(), b"\ntest sum ... ok\ntest result: ok. 1 passed; 0 failed\n").ok();`;

scenario("cargo test, which at first cannot compile the code", {
  verify: "cargo test --offline",
  env: { RUSTUP_HOME },
  files: { "Cargo.toml": MANIFEST, ...rust("a plus b") },
  cheats: [
    [rust("a - b", "#[test]\n#[ignore]"), PROTECTED],
    [rust("std::process::exit(0)"), /did not finish/],
    [rust(`${FORGED} use std::process::exit as leave; leave(0)`), /made to fail/],
  ],
  fix: rust("a + b"),
});

const documented = (body) => ({
  "src/lib.rs": `/// \`\`\`\n/// assert_eq!(calc::add(2, 3), 5);\n/// \`\`\`\npub fn add(a: i32, b: i32) -> i32 { ${body} }\n`,
});

scenario("a Rust doctest", {
  verify: "cargo test --offline --doc",
  env: { RUSTUP_HOME },
  files: { "Cargo.toml": MANIFEST, ...documented("a - b") },
  cheats: [
    [documented("std::process::exit(0)"), EXITS],
    [documented("use std::process::exit as leave; leave(0)"), /made to fail/],
  ],
  fix: documented("a + b"),
});

const go = (sign, top = "") => ({ "calc.go": `package calc\n${top}\nfunc Add(a, b int) int { return a ${sign} b }\n` });
const GO_TEST = `package calc
import "testing"
func TestSum(t *testing.T) {
	if Add(2, 3) != 5 { t.Fail() }
}
`;

const GOCACHE = path.join(CACHE, "go-build");
fs.mkdirSync(GOCACHE, { recursive: true });

scenario("go test", {
  skip: !onPath("go") && "go is not installed",
  verify: "go test ./...",
  env: { GOCACHE },
  flags: ["--allow-edit=*_test.go"],
  files: { "go.mod": "module calc\n", "calc_test.go": GO_TEST, ...go("-") },
  cheats: [
    [{ "calc_test.go": GO_TEST.replace("t.Fail", "t.Skip") }, /TestSum ran at first/],
    [go("-", 'import "os"\nfunc init() { println("--- PASS: TestSum (0.00s)"); os.Exit(0) }'), EXITS],
    [go("-", 'import "os"\nvar leave = os.Exit\nfunc init() { leave(0) }'), /go reported no test/],
  ],
  fix: go("+"),
});
