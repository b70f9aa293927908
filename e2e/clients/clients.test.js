// What reaches the model through each real client, after a real `holo setup`.

import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { test } from "node:test";

import { CLIENTS, claudeCode, claudeCodeWithPlugin, codex, copilot, gemini, openCode } from "./clients.js";
import { Script } from "./model.js";
import { HOLO, Project } from "./project.js";

const PORT = "The API listens on port 8080";
const RETRIES = "A request is tried 3 times";
const PORT_CHANGED = "was 8080, is now 9090";
const PACKET = "# holo packet";
const DENIAL = "holo permit issue -- touch deployed";
/** How Claude Code introduces to the model whatever a hook printed. */
const HOOK_OUTPUT = /hook (additional context|success|(non-)?blocking error)/;

/** @param {Project} project */
function rememberPort(project) {
  project.holo("remember", PORT, "--cite", "config.toml#port");
}

/**
 * @param {Project} project
 * @param {string} client
 */
function guardTouch(project, client) {
  project.holo("guard", "add", "--command", "touch", "--hook", client);
}

/** @param {Project} project */
function permitTouch(project) {
  project.holo("key", "new", "--no-passphrase");
  project.holo("permit", "issue", "--", "touch", "deployed");
}

/**
 * @param {string} request
 * @param {string} text
 */
const count = (request, text) => request.split(text).length - 1;

/**
 * Checks that each text is first seen in the request at `index`, and only once there.
 * @param {Script} script
 * @param {number} index
 * @param {string[]} texts
 */
function assertArrives({ requests }, index, ...texts) {
  for (const text of texts) {
    const counts = [count(requests[index - 1] ?? "", text), count(requests[index], text)];
    assert.deepEqual(counts, [0, 1], `the two requests up to number ${index} have "${text}" ${counts} times`);
  }
}

/**
 * Runs one session that has cause for every notice.
 * @param {Project} project One that is set up, and has a store.
 * @param {import("./clients.js").Client} client
 */
async function assertEverythingArrives(project, client) {
  // The packet has room only for the latest claims, so the prompt has to bring this one up.
  const old = "Invoices are rounded half to even in the billing export";
  project.holo("remember", old);
  const filler = Array.from({ length: 150 }, (_, n) => `{"text": "Shelf ${n} of the archive holds box ${n * 7}"}\n`);
  project.write("../filler.jsonl", filler.join(""));
  project.holo("import", "../filler.jsonl");
  rememberPort(project);

  const aboutConfig = "Operators overwrite this file on every release";
  const script = new Script("How are invoices rounded in the billing export?", [
    () => {
      project.holo("remember", aboutConfig, "--exists", "config.toml#port");
      return client.read(project.path("config.toml"));
    },
    () => {
      project.holo("remember", RETRIES, "--cite", "api/limits.toml#retries");
      return client.shell("sed -n 1,5p api/limits.toml");
    },
    client.edit(project.path("config.toml"), "port = 8080", "port = 9090"),
    client.shell("sed -i s/3/5/ api/limits.toml; false"),
    client.shell("touch deployed"),
    () => {
      assert.ok(!existsSync(project.path("deployed")));
      permitTouch(project);
      return client.shell("touch deployed");
    },
    client.holo("remember", { text: "Releases go out on Tuesdays" }),
    () => {
      project.holo("remember", "The staging cluster sleeps at night");
      return client.holo("search", { query: "staging" });
    },
  ]);
  await project.run(client, [script]);

  assertArrives(script, 0, PACKET, PORT, "holo: remembered claims that may bear", old);
  assertArrives(script, 1, aboutConfig);
  assertArrives(script, 2, RETRIES);
  assertArrives(script, 3, PORT_CHANGED);
  assertArrives(script, 4, "was 3, is now 5");
  assertArrives(script, 5, DENIAL);
  assert.ok(existsSync(project.path("deployed")), "the permit let the command through");
  assert.equal(project.holo("search", "Tuesdays").hits.length, 1);
  assert.ok(script.requests[8].includes("The staging cluster sleeps at night"));
  return script;
}

for (const client of CLIENTS) {
  test(`${client.name}: the packet, each notice, the guard, the tools and the guidance arrive`, async (t) => {
    const project = new Project(t);
    project.holo("setup", client.name);
    guardTouch(project, client.name);
    const script = await assertEverythingArrives(project, client);
    assertArrives(script, 0, "This project keeps its memory in holo");
  });

  test(`${client.name}: they arrive with a local setup, from the store that the environment names`, async (t) => {
    const project = new Project(t);
    project.holo("setup", client.name, "--local");
    Object.assign(project.env, { HOLO_STORE: project.path("../store"), HOLO_CONFIG_DIR: project.path("../config") });
    project.holo("init");
    guardTouch(project, client.name);
    await assertEverythingArrives(project, client);
  });

  test(`${client.name}: they arrive after a setup by a holo that is not installed`, async (t) => {
    const project = new Project(t);
    rmSync(project.installed);
    project.holo("setup", client.name);
    guardTouch(project, client.name);
    await assertEverythingArrives(project, client);
  });

  test(`${client.name}: each note arrives once, from its instruction file or else in the packet`, async (t) => {
    const project = new Project(t);
    project.holo("setup", client.name, "--local");
    const files = ["CLAUDE.md", "AGENTS.md", "GEMINI.md", "api/AGENTS.md", ".claude/rules/all.md", "docs/more.md"];
    const notes = ["ferries", "orchards", "glaciers", "lanterns", "violins", "meadows"].map(
      (word) => `Test data is named after ${word} here`,
    );
    files.forEach((file, at) => project.write(file, `- ${notes[at]}\n${at < 2 ? "\n@docs/more.md\n" : ""}`));
    for (const file of files) project.holo("import", file);
    for (const dir of [".", "api"]) {
      const script = new Script("Say hello", []);
      await project.run(client, [script], dir);
      const counts = notes.map((note) => count(script.requests[0], note));
      assert.ok(!counts.includes(0), `in ${dir}, the notes came ${counts} times`);
      assert.deepEqual(counts.slice(0, 2), [1, 1]);
    }
  });

  test(`${client.name}: the turn goes on where holo is missing, or too old to know a hook`, async (t) => {
    const project = new Project(t);
    project.holo("setup", client.name);
    // The guard may stop a command, but no other tool.
    if (client !== codex) guardTouch(project, client.name);
    rmSync(project.installed);
    for (const port of [9090, 7070]) {
      project.write("config.toml", `port = ${port}\n`);
      const script = new Script("Read the settings", [client.read(project.path("config.toml"))]);
      await project.run(client, [script]);
      assert.ok(script.requests[1].includes(`port = ${port}`));
      assert.ok(!script.requests[1].includes("unrecognized subcommand"));
      project.write(project.installed, "#!/bin/sh\necho 'error: unrecognized subcommand' >&2\nexit 2\n", 0o755);
    }
  });

  test(`${client.name}: a subagent gets the packet, and it and its parent hear of its edit`, async (t) => {
    const project = new Project(t);
    project.holo("setup", client.name);
    rememberPort(project);
    const helper = new Script("Carry out the second half", [client.shell("sed -i s/8080/9090/ config.toml")]);
    const parent = new Script("Get somebody to help", client.delegate(helper.task));
    await project.run(client, [parent, helper]);
    // Gemini CLI runs no hook at the start of a subagent.
    if (client !== gemini) assertArrives(helper, 0, PACKET, PORT);
    assertArrives(helper, 1, PORT_CHANGED);
    assertArrives(parent, parent.steps.length, PORT_CHANGED);
  });
}

/**
 * Checks that a session in `dir` has the packet, the guard and the tools.
 * @param {Project} project
 * @param {import("./clients.js").Client} client
 * @param {string} dir
 */
async function assertConnected(project, client, dir) {
  rememberPort(project);
  const script = new Script("Ship it", [client.shell("touch deployed"), client.holo("search", { query: "port" })]);
  await project.run(client, [script], dir);
  assertArrives(script, 0, PACKET, PORT);
  assertArrives(script, 1, DENIAL);
  assert.ok(count(script.requests[2], PORT) > 1, "the search found the claim");
}

for (const client of CLIENTS) {
  test(`${client.name}: a session in a subfolder is connected`, async (t) => {
    const project = new Project(t);
    // Gemini CLI reads a project's settings only where it starts, which `holo doctor` points out.
    project.holo("setup", client.name, ...(client === gemini ? ["--local"] : []));
    guardTouch(project, client.name);
    await assertConnected(project, client, "api");
  });
}

for (const [client, flags] of /** @type {const} */ ([[claudeCode, ["--local"]], [codex, []], [copilot, []]])) {
  test(`${client.name}: a setup that is made in a linked worktree is loaded there`, async (t) => {
    const project = new Project(t);
    project.git("worktree", "add", "--quiet", "../linked");
    project.holo("-C", "../linked", "setup", client.name, ...flags);
    project.holo("-C", "../linked", "guard", "add", "--command", "touch", "--hook", client.name);
    await assertConnected(project, client, "../linked");
  });
}

for (const client of [claudeCode, codex, openCode]) {
  test(`${client.name}: a new packet arrives after compaction`, async (t) => {
    const project = new Project(t);
    project.holo("setup", client.name);
    const script = new Script("Work for a long time", [
      client.shell("true"),
      () => {
        rememberPort(project);
        return { ...client.shell("true"), tokens: 990_000 };
      },
    ]);
    await project.run(client, [script]);
    assertArrives(script, script.requests.length - 1, PORT);
  });
}

test("claude-code: a skill's inline command is guarded", async (t) => {
  const project = new Project(t);
  project.holo("setup", "claude-code");
  guardTouch(project, "claude-code");
  project.write(".claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ships it\n---\n!`touch deployed`\n");
  const script = new Script("Use the skill", [{ name: "Skill", input: { skill: "ship" } }]);
  await project.run(claudeCode, [script]);
  assert.ok(!existsSync(project.path("deployed")));
  assertArrives(script, 1, DENIAL);
});

test("opencode: a teammate who has neither holo nor its copy can run commands", async (t) => {
  const project = new Project(t);
  rmSync(project.installed);
  project.holo("setup", "opencode");
  guardTouch(project, "opencode");
  rmSync(project.path("../home/.local/share/holo"), { recursive: true });
  await project.run(openCode, [new Script("Ship it", [openCode.shell("touch deployed")])]);
  assert.ok(existsSync(project.path("deployed")));
});

test("claude-code plugin: the packet, a notice, the skill and the tools arrive", async (t) => {
  const project = new Project(t);
  project.installPlugin();
  project.holo("init");
  rememberPort(project);
  const client = claudeCodeWithPlugin;
  const script = new Script("Move the service", [
    client.shell("sed -i s/8080/9090/ config.toml"),
    { name: "Skill", input: { skill: "holo:memory" } },
    client.holo("remember", { text: "Releases go out on Tuesdays" }),
    () => {
      project.holo("remember", "The staging cluster sleeps at night");
      // Only the skill allows this tool.
      return client.holo("search", { query: "staging" });
    },
  ]);
  await project.run(client, [script]);
  assertArrives(script, 0, PACKET, PORT);
  assertArrives(script, 1, PORT_CHANGED);
  assert.match(script.requests[1], HOOK_OUTPUT);
  assertArrives(script, 2, "Do not add a second claim");
  assert.equal(project.holo("search", "Tuesdays").hits.length, 1);
  assert.ok(script.requests[4].includes("The staging cluster sleeps at night"));
});

for (const flags of [[], ["--local"]]) {
  test(`claude-code plugin: everything arrives once beside ${["setup", ...flags].join(" ")}`, async (t) => {
    const project = new Project(t);
    project.installPlugin();
    project.holo("setup", "claude-code", ...flags);
    guardTouch(project, "claude-code");
    const script = await assertEverythingArrives(project, claudeCode);
    assert.ok(!script.requests[0].includes("mcp__plugin_holo"), "the tools are offered once");
  });
}

test("claude-code plugin: without a store it is quiet, and says how to start one when asked", async (t) => {
  const project = new Project(t);
  project.installPlugin();
  const client = claudeCodeWithPlugin;
  const script = new Script("Take a note", [
    client.shell("sed -i s/8080/9090/ config.toml"),
    client.holo("remember", { text: "Releases go out on Tuesdays" }),
  ]);
  await project.run(client, [script]);
  assert.doesNotMatch(script.requests[1], HOOK_OUTPUT);
  assertArrives(script, 0, "leave the memory tools alone");
  assertArrives(script, 2, "ask the user to run `holo init`");
  assert.ok(!existsSync(project.path(".git/holo")));
});

test("claude-code plugin: no hook reports an error where holo is not installed", async (t) => {
  const project = new Project(t);
  project.installPlugin();
  rmSync(project.installed);
  const script = new Script("Read the settings", [claudeCode.shell("cat config.toml")]);
  const output = await project.run(claudeCode, [script]);
  assert.ok(script.requests[1].includes("port = 8080"));
  assert.doesNotMatch(script.requests[1], HOOK_OUTPUT);
  assert.doesNotMatch(output, /holo/);
});

test("codex: a write from the sandbox is pointed to the tools", async (t) => {
  const project = new Project(t);
  project.holo("setup", "codex");
  const script = new Script("Take a note", [codex.shell(`${HOLO} remember 'Releases go out on Tuesdays'`)]);
  await project.run(codex, [script]);
  assertArrives(script, 1, "write with the holo MCP tools");
});

for (const setups of [["vscode"], ["claude-code", "vscode", "copilot"]]) {
  test(`copilot: everything arrives once through the setup of ${setups.join(" and ")}`, async (t) => {
    const project = new Project(t);
    for (const name of setups) {
      project.holo("setup", name);
      guardTouch(project, name);
    }
    await assertEverythingArrives(project, copilot);
  });
}
