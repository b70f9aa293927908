// Changes made on a page that cannot write: they leave as a file, which `holo apply` takes.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { becomes, download, press, reword, shows, standing, visit, withPort } from "./browser.js";
import { Project } from "../project.js";

test("a draft writes nothing until it is applied, and applies once", async (t) => {
  const { project, id } = withPort(t);
  project.write("config.toml", "port = 9090");
  const before = project.log();
  const page = await visit(t, project, `#id=${id}`);
  await reword(page, "The port is 9090");
  const draft = await download(page, project);
  assert.deepEqual(project.log(), before);

  project.holo("remember", "Something unrelated");
  const [{ text, status, claim }] = project.holo("apply", draft).claims;
  assert.deepEqual([text, status, claim], ["The port is 9090", "holds", id]);
  const again = project.attempt("apply", draft);
  assert.deepEqual([again.exit, again.reply.error.code], [1, "target_changed"]);
});

test("a draft is bound to the claim as it was shown, not as it is at download", async (t) => {
  const { project, id } = withPort(t);
  const page = await visit(t, project, `#id=${id}`);
  await reword(page, "It is 8080");
  const draft = await download(page, project);
  await reword(page, "Port 8080 it is");
  project.holo("correct", id, "Our port is 8080", "--reason", "someone was quicker");
  const before = project.log();

  await press(page, "Download draft");
  assert.match(await page.getByRole("alert").textContent(), /has changed since/);
  const { exit, reply } = project.attempt("apply", draft);
  assert.deepEqual([exit, reply.error.code], [1, "target_changed"]);
  assert.deepEqual(project.log(), before);
});

test("a note applies to its own ledger, from any folder and however it was saved", async (t) => {
  const { project } = withPort(t);
  const page = await visit(t, project);
  await page.getByRole("button", { name: "New note" }).click();
  await page.getByLabel("Note", { exact: true }).fill("Ports live in one file");
  await page.getByLabel("Scope").fill("api / net/");
  await page.getByLabel("Evidence").fill("config.toml\n");
  const draft = await download(page, project);
  assert.equal(new Project(t).attempt("apply", draft).reply.error.code, "unknown_head");

  const resaved = `\ufeff${fs.readFileSync(draft, "utf8").replaceAll("\n", "\r\n")}`;
  project.write("sub/draft.json", Buffer.from(resaved, "utf16le"));
  const { status, scope } = project.holo("-C", "sub", "apply", "draft.json");
  assert.deepEqual([status, scope], ["holds", "api/net"]);
  const other = project.attempt("apply", "config.toml");
  assert.deepEqual([other.exit, other.reply.error.code], [2, "not_a_draft"]);
});

test("a draft applies for a claim that expired, is still true, or whose file is gone", async (t) => {
  const project = new Project(t);
  for (const name of ["a.txt", "b.txt"]) project.write(name, "one");
  const [expired, edited, orphaned, plain] = [
    ["The freeze is on", "--expires", "2s"],
    ["It is a list", "--cite", "a.txt"],
    ["It is short", "--cite", "b.txt"],
    ["Releases are weekly"],
  ].map((args) => project.holo("remember", ...args).id);
  project.write("a.txt", "two");
  fs.rmSync(project.path("b.txt"));
  await becomes(() => project.holo("show", expired).status, "stale");

  for (const [id, text, expected] of [
    [expired, undefined, ["The freeze is on", "unchecked"]],
    [edited, undefined, ["It is a list", "holds"]],
    [orphaned, "It was short", ["It was short", "unchecked"]],
    [plain, undefined, ["Releases are weekly", "unchecked"]],
  ]) {
    const page = await visit(t, project, `#id=${id}`);
    await reword(page, text);
    project.holo("apply", await download(page, project));
    assert.deepEqual(standing(project, id), expected);
  }
});

test("a typed citation joins the others, and one that is dropped is named first", async (t) => {
  const project = new Project(t);
  for (const name of ["a.txt", "b.txt", "c.txt"]) project.write(name, name);
  const cites = ["a.txt", "b.txt", "c.txt"].flatMap((name) => ["--cite", name]);
  const { id } = project.holo("remember", "They agree", ...cites);
  project.write("a.txt", "edited");
  fs.rmSync(project.path("c.txt"));

  const page = await visit(t, project, `#id=${id}`);
  await reword(page, "They differ");
  await page.getByLabel("More evidence").fill("a.txt");
  const draft = await download(page, project);
  assert.match(await page.locator("#outcome .warn").textContent(), /no longer cited.*c\.txt/);
  project.holo("apply", draft);
  assert.deepEqual(
    project
      .holo("show", id)
      .citations.map(({ cite }) => cite)
      .sort(),
    ["a.txt", "b.txt"],
  );
});

test("each side of a conflict drafts from its own text", async (t) => {
  const project = new Project(t);
  const { id } = project.holo("remember", "It is green");
  project.fork(id, "It is blue", "It is red");
  const page = await visit(t, project);
  for (const text of ["It is blue", "It is red"]) {
    await page.locator("#list .row", { has: page.locator(".text", { hasText: text }) }).click();
    await shows(page, "h2", [text]);
    await press(page, "Correct");
    assert.equal(await page.getByLabel("What is true now").inputValue(), text);
    await page.keyboard.press("Escape");
  }
});

test("a form keeps its text after Esc, refuses what apply would, and downloads once", async (t) => {
  const { project } = withPort(t);
  const page = await visit(t, project);
  const files = [];
  page.on("download", (file) => files.push(file));
  const note = page.getByLabel("Note", { exact: true });
  await page.keyboard.press("n");
  await note.fill(" \n ");
  await press(page, "Download draft");
  assert.equal(await note.evaluate((box) => box.validity.valueMissing), true);

  await note.fill("Half a thought");
  await page.getByLabel("Evidence").fill("config.toml#prot");
  await page.keyboard.press("Escape");
  await shows(page, "dialog", []);
  await page.keyboard.press("n");
  assert.equal(await note.inputValue(), "Half a thought");
  await press(page, "Download draft");
  assert.match(await page.getByRole("alert").textContent(), /Did you mean config\.toml#port\?/);

  await page.getByLabel("Evidence").fill("config.toml#port");
  await page.getByRole("button", { name: "Download draft" }).dblclick();
  await page.locator("#outcome .command").waitFor();
  await page.keyboard.press("n");
  assert.equal(await note.inputValue(), "");
  await page.waitForLoadState("networkidle");
  assert.equal(files.length, 1);
});

test("answers gather in one draft, which outlasts a reload and can be taken back", async (t) => {
  const project = new Project(t);
  project.write("a.txt", "one");
  const [kept, wrong] = ["It is a list", "It has one word"].map(
    (text) => project.holo("remember", text, "--cite", "a.txt").id,
  );
  const question = project.holo("ask", "Who reads it?").id;
  project.write("a.txt", "one, two");
  const before = project.log();

  const page = await visit(t, project, "#view=review");
  await page.keyboard.press("j");
  await page.locator(".items li", { hasText: "one word" }).getByRole("link").click();
  await shows(page, "h2", ["It has one word"]);
  await press(page, "Retract");
  await press(page, "Retract all");
  await shows(page, "#list .drafted", ["drafted: retract"]);
  await page.keyboard.press("u");
  await shows(page, "#list .drafted", []);
  await page.reload();
  await page.keyboard.press("k");
  await press(page, "All still true");
  await press(page, "Answer it");
  await page.getByLabel("Your answer").fill("Everyone");
  await press(page, "Add to the draft");
  await shows(page, "#draft b", ["3 changes"]);
  const draft = await download(page, project);
  assert.deepEqual(project.log(), before);

  assert.deepEqual(project.holo("apply", draft).refused, []);
  assert.deepEqual(
    [kept, wrong].map((id) => standing(project, id)[1]),
    ["holds", "retracted"],
  );
  assert.equal(project.holo("show", question).answer, "Everyone");
  const again = project.attempt("apply", draft);
  assert.deepEqual([again.exit, again.reply.refused[0].code], [1, "target_changed"]);
});

test("drafted words are shown, and come back when the answer that replaced them is undone", async (t) => {
  const { project, id } = withPort(t);
  project.write("config.toml", "port = 9090\n");
  const page = await visit(t, project, `#view=review&id=${id}`);
  await press(page, "Correct");
  await page.getByLabel("What is true now").fill("We moved to 9090");
  await press(page, "Add to the draft");
  await shows(page, "#draft li", ["correct: We moved to 9090"]);
  await page.goto(page.url().replace(/#.*/, `#view=review&id=${id}`));
  await press(page, "Retract");
  await shows(page, "#draft li", ["retract"]);
  await page.keyboard.press("u");
  await page.goto(page.url().replace(/#.*/, `#view=review&id=${id}`));
  await press(page, "Correct");
  assert.equal(await page.getByLabel("What is true now").inputValue(), "We moved to 9090");
});
