// Settling the review queue on the page, and the other writes of `holo serve --edit`.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { becomes, download, edit, openTab, press, reword } from "./browser.js";
import { shows, standing, visit, withPort } from "./browser.js";
import { fiftyStale } from "../fifty.js";
import { Project } from "../project.js";

/** What the open group's claims say, and what their drafts would. */
const readGroup = (group) =>
  group.$$eval(".run .items .text", (texts) =>
    texts.map((text) => {
      const without = (tag) =>
        [...text.childNodes].flatMap((node) => (node.nodeName === tag ? [] : node.textContent));
      return { says: without("INS").join(""), draft: without("DEL").join("") };
    }),
  );

/** Answers by keyboard, as someone would who knows each `rightText`. Returns the keys pressed. */
async function answerEveryGroup(page, rightText) {
  const keys = [];
  await page.locator("#list .row").first().waitFor();
  await page.keyboard.press("j");
  while ((await page.locator("#list .row:not(:has(.drafted))").count()) > 0) {
    const claims = await readGroup(await page.waitForSelector("#detail:not([aria-busy]) .group"));
    const fits = {
      x: ({ says }) => rightText(says) === null,
      t: ({ says }) => rightText(says) === says,
      y: ({ says, draft }) => rightText(says) === draft,
      e: () => claims.length === 1,
    };
    const [key, address] = [Object.keys(fits).find((key) => claims.every(fits[key])), page.url()];
    assert(key, `no one answer is right for ${JSON.stringify(claims)}`);
    keys.push(key);
    await page.keyboard.press(key);
    if (key === "e") {
      await page.getByLabel("What is true now").fill(rightText(claims[0].says));
      await page.keyboard.press("Control+Enter");
    }
    await becomes(() => page.url() !== address, true);
    await shows(page, "[aria-busy]", []);
  }
  return keys;
}

test("fifty stale claims of 300 are settled rightly in at most 15 answers", async (t) => {
  const { project, rightText, assertSettled } = fiftyStale(t);
  const page = await edit(t, project, "#view=review");
  const keys = await answerEveryGroup(page, rightText);
  t.diagnostic(`${keys.length} answers: ${keys.join("")}`);
  assert(keys.length <= 15);
  await shows(page, "#list .empty", ["Nothing needs review."]);
  assertSettled();
});

test("without --edit the same answers write nothing, and one apply settles all fifty", async (t) => {
  const { project, rightText, assertSettled } = fiftyStale(t);
  const before = project.log();
  const page = await visit(t, project, "#view=review");
  assert((await answerEveryGroup(page, rightText)).length <= 15);
  const draft = await download(page, project);
  assert.deepEqual(project.log(), before);
  project.holo("apply", draft);
  assertSettled();
});

test("a group shows the change, its commit and the draft, and does not offer a false confirmation", async (t) => {
  const { project, id } = withPort(t, { git: true });
  project.commit("Start");
  project.write("config.toml", "port = 9090");
  project.commit("Make room for the proxy");
  const page = await edit(t, project, "#view=review");
  await shows(page, "#views .badge", ["1"]);
  await page.keyboard.press("j");
  await shows(page, ".group dd", ["8080", "9090"]);
  await shows(page, ".redline :is(del, ins)", ["8080", "9090"]);
  await shows(page, ".group .commit q", ["Make room for the proxy"]);
  await shows(page, ".group button span", ["Take the draft", "Correct", "Retract"]);
  await page.locator(".group .primary").click();
  await shows(page, "#outcome .notice", ["Settled 1 claim."]);
  assert.deepEqual(standing(project, id), ["The port is 9090", "holds"]);
});

test("one click takes every certain draft, and leaves the rest", async (t) => {
  const { project, id } = withPort(t);
  project.write("db.toml", "pool = 16");
  project.write("a.txt", "one");
  const pool = project.holo("remember", "The pool holds 16", "--cite", "db.toml#pool").id;
  project.holo("remember", "It is a list", "--cite", "a.txt");
  project.write("config.toml", "port = 9090");
  project.write("db.toml", "pool = 64");
  project.write("a.txt", "two");
  const page = await edit(t, project, "#view=review");
  await press(page, "Take all certain drafts");
  await shows(page, "#list .sample", ["It is a list"]);
  await shows(page, ".group .primary", []);
  assert.deepEqual(
    [id, pool].map((id) => standing(project, id)[0]),
    ["The port is 9090", "The pool holds 64"],
  );
});

test("an answer is refused if the evidence has changed again, and a double click answers once", async (t) => {
  const project = new Project(t);
  for (const name of ["a.txt", "b.txt"]) {
    project.write(name, "one");
    project.holo("remember", `${name} is a list`, "--cite", name);
    project.write(name, "two");
  }
  const page = await edit(t, project, "#view=review");
  await page.keyboard.press("j");
  await page.locator(".group").waitFor();
  for (const name of ["a.txt", "b.txt"]) project.write(name, "three");
  const before = project.log();
  await page.keyboard.press("t");
  assert.match(await page.getByRole("alert").textContent(), /has changed since it was shown/);
  assert.deepEqual(project.log(), before);

  await shows(page, "#detail .empty", ["That group is settled, or has changed since."]);
  await page.locator("#list .row").first().click();
  const confirm = page.getByRole("button", { name: "still true" });
  await confirm.click();
  await shows(page, "#views .badge", ["1"]);
  await shows(page, "[aria-busy]", []);
  await confirm.dispatchEvent("click", { detail: 2 });
  await page.keyboard.press("r");
  await shows(page, "[aria-busy]", []);
  assert.equal(project.holo("list", "--status", "stale").claims.length, 1);
});

test("a side of a conflict is chosen", async (t) => {
  const project = new Project(t);
  const { id } = project.holo("remember", "It is green");
  project.fork(id, "It is blue", "It is red");
  const page = await edit(t, project, "#view=review");
  await page.keyboard.press("j");
  await page.locator(".side", { hasText: "It is red" }).getByRole("button").click();
  await shows(page, "#list .empty", ["Nothing needs review."]);
  assert.deepEqual(standing(project, id), ["It is red", "unchecked"]);
});

test("a claim that needs no review is written, confirmed, corrected and withdrawn", async (t) => {
  const project = new Project(t);
  const page = await edit(t, project);
  await press(page, "New note");
  await page.getByLabel("Note", { exact: true }).fill("Releases are weekly");
  await page.getByLabel("Keep it private").check();
  await press(page, "Save");
  await shows(page, "h2", ["Releases are weekly"]);
  await page.keyboard.press("t");
  await shows(page, ".lineage b", ["original", "revalidation"]);
  await reword(page, "Releases are daily");
  await press(page, "Save");
  await shows(page, "h2", ["Releases are daily"]);
  const [claim] = project.holo("list").claims;
  assert.deepEqual([claim.text, claim.private], ["Releases are daily", true]);

  await press(page, "Retract");
  await page.getByLabel("Reason").fill("there are none");
  await page.keyboard.press("Enter");
  await shows(page, "article > .meta .badge", ["retracted"]);
  assert.deepEqual(project.holo("list").claims, []);
});

test("proposals are decided, questions answered and handoffs closed", async (t) => {
  const project = new Project(t);
  const [blue, small] = [
    ["It is green", "It is blue"],
    ["It is big", "It is small"],
  ].map(([was, now]) => {
    const { id } = project.holo("remember", was);
    project.holo("proposal", "new", id, now, "--reason", "I looked", "--unverified");
    return id;
  });
  const question = project.holo("ask", "Which region?").id;
  const handoff = project.holo("handoff", "--objective", "Ship it").id;
  const page = await edit(t, project, "#view=review");
  await shows(page, ".queue .text", ["It is small", "It is blue", "Which region?"]);
  await page.keyboard.press("j");
  await shows(page, "#detail :is(del, ins)", ["big", "small"]);
  await press(page, "Reject it");
  await page.getByLabel("Reason").fill("it is not");
  await press(page, "Save");
  await shows(page, "h2", ["It is blue"]);
  await press(page, "Apply it");
  await press(page, "Answer it");
  await page.getByLabel("Your answer").fill("Frankfurt");
  await press(page, "Save");
  await shows(page, "#list .empty", ["Nothing needs review."]);
  assert.deepEqual(
    [blue, small].map((id) => standing(project, id)[0]),
    ["It is blue", "It is big"],
  );
  assert.equal(project.holo("show", question).answer, "Frankfurt");

  await openTab(page, "Proposals");
  await shows(page, ".row .badge", ["rejected", "applied"]);
  await openTab(page, "Handoffs");
  await page.getByRole("link", { name: "Ship it" }).click();
  await press(page, "Close it as finished");
  await shows(page, "#list .badge", ["closed"]);
  assert.equal(project.holo("show", handoff).status, "closed");
});

test("under a guard an answer only becomes a proposal, which the page cannot apply", async (t) => {
  const project = new Project(t);
  project.write("a.txt", "one");
  const { id } = project.holo("remember", "It is a list", "--cite", "a.txt");
  fs.rmSync(project.path("a.txt"));
  project.holo("key", "new", "--no-passphrase");
  project.holo("guard", "add", "retract");
  const page = await edit(t, project, `#view=review&id=${id}`);
  await press(page, "Retract");
  await page.locator("#outcome .command").waitFor();
  const [proposal] = project.holo("proposal", "list").proposals;
  await shows(page, "#outcome .command", [`holo proposal approve ${proposal.id.slice(0, 8)}`]);

  await page.locator(`#list [data-id="${proposal.id}"]`).click();
  await shows(page, "#detail .actions button span", ["Reject it"]);
  await shows(page, "#detail .command", [`holo proposal approve ${proposal.id.slice(0, 8)}`]);
  assert.deepEqual(standing(project, id), ["It is a list", "stale"]);
});

test("a disturbed episode and an erasure that waits are in the queue, with what to run", async (t) => {
  const { project } = withPort(t);
  const episode = project.holo("episode", "open", "The rollout", "--cite", "config.toml#port").id;
  for (const step of ["observe", "observe", "complete"]) project.holo("episode", step, episode);
  const { id } = project.holo("remember", "The old address");
  fs.cpSync(project.path(".holo"), project.path("copy"), { recursive: true });
  project.holo("--store", "copy", "erase", id, "--reason", "it is personal", "--yes");
  project.holo("--store", "copy", "sync", project.store);
  project.write("config.toml", "port = 9090");

  const page = await visit(t, project, "#view=review");
  await shows(page, ".queue h3", ["Claims", "Erasures that wait", "Disturbed episodes"]);
  await page.getByRole("link", { name: "it is personal" }).click();
  await shows(page, "#detail .command", ["holo sync --show-erased"]);
  await page.getByRole("link", { name: "The rollout" }).click();
  await shows(page, "#detail li", ["config.toml#port was 8080, is now 9090"]);
});

test("a dependent is not offered a confirmation that would leave it stale", async (t) => {
  const { project, id } = withPort(t);
  const dependent = project.holo("remember", "Probes dial it", "--depends", id).id;
  project.write("config.toml", "port = 9090\n");
  const page = await edit(t, project, `#view=review&id=${dependent}`);
  await shows(page, "#detail .actions button span", ["Correct", "Retract"]);
});

test("j goes on to the next row after the open one has left the list", async (t) => {
  const project = new Project(t);
  for (const name of ["Third", "Second", "First"]) project.holo("remember", `${name} widget`);
  const page = await edit(t, project);
  await page.locator("#list .row").first().waitFor();
  await page.keyboard.press("j");
  await press(page, "Retract");
  await page.getByLabel("Reason").fill("sold out");
  await press(page, "Save");
  await becomes(() => page.locator("#list .row").count(), 2);
  await page.keyboard.press("j");
  await shows(page, "#detail h2", ["Second widget"]);
});
