// Finding things, moving about, and coming back to the same place.

import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, openTab, shows, visit, withPort } from "./browser.js";
import { Project } from "../project.js";

/** A project whose list reads "fact 0", "fact 1" and so on. */
function withFacts(t, count) {
  const project = new Project(t);
  project.import(Array.from({ length: count }, (_, n) => `fact ${count - 1 - n}`));
  return project;
}

const focused = (page) =>
  page.evaluate(() => document.activeElement.id || document.activeElement.textContent);

test("the keyboard searches, opens and closes", async (t) => {
  const { project, id } = withPort(t);
  project.holo("correct", id, "The API moved to 9090", "--reason", "moved");
  project.holo("remember", "Releases go out on Tuesdays");
  const page = await visit(t, project);
  await shows(page, ".row .text", ["Releases go out on Tuesdays", "The API moved to 9090"]);
  await page.keyboard.type("jj");
  await shows(page, "h2", ["The API moved to 9090"]);
  await page.keyboard.press("Escape");
  await shows(page, "h2", ["The ledger verifies"]);

  await page.keyboard.type("/8080 junk");
  await shows(page, "#list .notice", ["No claim has all of those words. These come closest."]);
  await page.keyboard.press("Enter");
  await shows(page, "h2", ["The API moved to 9090"]);
  await page.reload();
  await shows(page, "#list [aria-current] .text", ["The API moved to 9090"]);
});

test("paging reaches every claim, hit and entry once", async (t) => {
  const project = new Project(t);
  const texts = Array.from({ length: 65 }, (_, n) => `fact ${n}`);
  project.write("facts.jsonl", texts.map((text) => JSON.stringify({ text })).join("\n"));
  project.holo("import", "facts.jsonl");
  for (const [fragment, onward] of [
    ["", "Next"],
    ["#q=fact", "Next"],
    ["#view=timeline", "Earlier"],
  ]) {
    const page = await visit(t, project, fragment);
    const seen = [];
    for (const size of [30, 30, 5]) {
      const first = await page.waitForSelector(".row");
      const listed = await page.locator(".row .text").allTextContents();
      assert.equal(listed.length, size);
      seen.push(...listed);
      const link = page.getByRole("link", { name: onward });
      if (size < 30) assert.equal(await link.count(), 0);
      else await link.click().then(() => first.waitForElementState("hidden"));
    }
    assert.deepEqual(seen.sort(), texts.toSorted());
  }
});

test("Enter straight after typing opens the best hit for all that was typed", async (t) => {
  const { project } = withPort(t);
  project.holo("remember", "Releases go out on Tuesdays");
  const page = await visit(t, project);
  await page.locator(".row").first().waitFor();
  await page.keyboard.type("/port\n");
  await shows(page, "h2", ["The port is 8080"]);
  assert.equal(await page.getByRole("searchbox").inputValue(), "port");
});

test("a search finds an id, a cited path, and a question's id", async (t) => {
  const project = new Project(t);
  project.write("deploy/values.yaml", "replicas: 3");
  const { id } = project.holo(
    "remember",
    "There are three",
    "--cite",
    "deploy/values.yaml#replicas",
  );
  const question = project.holo("ask", "Is that enough?");
  project.holo("remember", "Releases go out on Tuesdays");
  const page = await visit(t, project);
  for (const [query, text] of [
    [id.slice(0, 8), "There are three"],
    [question.id, "Is that enough?"],
    ["deploy/values.yaml", "There are three"],
    ["Tuesdays", "Releases go out on Tuesdays"],
    ["deploy/", "There are three"],
  ]) {
    await page.keyboard.type(`/${query}\n`);
    await shows(page, "h2", [text]);
  }
});

for (const width of [1200, 360]) {
  test(`at ${width} px, refresh, reload and Back return to the same place in the list`, async (t) => {
    const page = await visit(t, withFacts(t, 40), "", { viewport: { width, height: 600 } });
    const row = page.locator("#list .row").nth(25);
    const top = async () => (await row.boundingBox())?.y;
    await page.locator(".chip", { hasText: "unchecked" }).waitFor();
    await row.evaluate((row) => row.scrollIntoView({ block: "center" }));
    const place = await top();
    const isInPlace = async () => {
      await shows(page, "[aria-busy]", []);
      if (width === 360) await page.getByRole("link", { name: "Back to the list" }).click();
      await becomes(top, place);
      await row.click();
      await shows(page, "h2", ["fact 25"]);
    };
    await row.click();
    await shows(page, "h2", ["fact 25"]);

    await page.keyboard.press("r");
    await isInPlace();
    await page.reload();
    await isInPlace();
    await openTab(page, "Timeline");
    await page.locator(".timeline").waitFor();
    await page.goBack();
    await shows(page, "h2", ["fact 25"]);
    await isInPlace();
  });
}

test("Back while searching empties the box along with the search", async (t) => {
  const { project } = withPort(t);
  project.holo("remember", "Releases are weekly");
  const page = await visit(t, project);
  await page.keyboard.type("/port");
  await shows(page, ".row .text", ["The port is 8080"]);
  await page.goBack();
  await shows(page, ".row .text", ["Releases are weekly", "The port is 8080"]);
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
  await page.goForward();
  await becomes(() => page.getByRole("searchbox").inputValue(), "port");
});

test("j and k go on across pages, and after Esc", async (t) => {
  const project = withFacts(t, 35);
  for (const fragment of ["", "#view=timeline"]) {
    const page = await visit(t, project, fragment);
    await page.keyboard.type("j".repeat(32));
    await shows(page, "h2", ["fact 31"]);
    await page.keyboard.type("kk");
    await shows(page, "h2", ["fact 29"]);
    await page.keyboard.press("Escape");
    await shows(page, "h2", ["The ledger verifies"]);
    await page.keyboard.type("k");
    await shows(page, "h2", ["fact 28"]);
  }
});

test("the open claim is one key away from its row, and two from the top of the page", async (t) => {
  const page = await visit(t, withFacts(t, 30));
  await page.keyboard.type("jj");
  await shows(page, "h2", ["fact 1"]);
  await page.keyboard.press("Tab");
  assert.match(await focused(page), /^(detail|Still true)/);
  await page.keyboard.press("Escape");
  await becomes(async () => (await focused(page)).slice(0, 6), "fact 1");
  await page.keyboard.press("Enter");
  await shows(page, "h2", ["fact 1"]);
  assert.equal(await focused(page), "detail");

  await page.reload();
  await shows(page, "h2", ["fact 1"]);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await focused(page), "detail");
});
