// The page as a person uses it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { download, shows, visit, withPort } from "./browser.js";
import { Project } from "./harness.js";

async function draftCorrection(page, project, text) {
  await page.getByRole("button", { name: "Draft a correction" }).click();
  await page.getByLabel("What is true now").fill(text);
  await page.getByLabel("Reason").fill("it moved");
  return download(page, project);
}

const lanes = (page, within) =>
  page.locator(`${within} circle`).evaluateAll((dots) => {
    const xs = dots.map((dot) => dot.cx.baseVal.value);
    const distinct = [...new Set(xs)].sort((a, b) => a - b);
    return xs.map((x) => distinct.indexOf(x));
  });

test("a claim goes stale on refresh, with what it was and is now", async (t) => {
  const { project } = withPort(t);
  project.holo("remember", "Releases go out on Tuesdays");
  const page = await visit(t, project);
  await shows(page, ".row .badge", ["unchecked", "holds"]);

  project.write("config.toml", "port = 9090");
  await page.getByRole("button", { name: "Refresh" }).click();
  await page.locator(".chip", { hasText: "stale" }).click();
  await shows(page, ".row .text", ["The port is 8080"]);
  await shows(page, ".row dd", ["8080", "9090"]);
});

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

test("a lineage draws versions, revalidations and dependents", async (t) => {
  const { project, id } = withPort(t);
  project.holo("remember", "The probe calls 8080", "--depends", id);
  project.write("config.toml", "port = 9090");
  project.holo("confirm", project.holo("correct", id, "The port is 9090", "--reason", "moved").id);
  const page = await visit(t, project, `#id=${id}`);
  await shows(page, ".lineage b", ["original", "dependent", "correction", "revalidation"]);
  await shows(page, ".lineage .badge", ["stale", "holds"]);
  await page.locator(".lineage circle").first().waitFor();
  assert.deepEqual(await lanes(page, ".lineage"), [0, 1, 0, 1]);
  assert.equal(await page.locator(".lineage path").count(), 3);

  await page.locator(".lineage .row").click();
  await shows(page, "h2", ["The probe calls 8080"]);
});

test("two strands fork the timeline and the lineage, and one draft settles both sides", async (t) => {
  const { project, id } = withPort(t);
  project.fork(id, "The port is 81", "The port is 82");
  const page = await visit(t, project, "#view=timeline");
  await shows(page, "#seal", ["3 entries verified"]);
  await shows(page, "td:last-child", ["in the head", "in the head"]);
  await page.locator(".timeline .row").last().click();
  await shows(page, ".lineage .badge", ["conflicted", "conflicted"]);
  await page.locator(".lineage circle").first().waitFor();
  assert.deepEqual(await lanes(page, ".lineage"), [0, 0, 1]);
  assert.equal(new Set(await lanes(page, ".timeline")).size, 2);

  for (const text of ["The port is 81", "The port is 82"]) {
    await page.locator(".timeline .row", { hasText: text }).click();
    await shows(page, "h2", [text]);
  }
  project.holo("apply", await draftCorrection(page, project, "The port is 83"));
  assert.deepEqual(
    project.holo("list").claims.map(({ text }) => text),
    ["The port is 83"],
  );
});

test("an altered log is shown as damaged", async (t) => {
  const { project } = withPort(t);
  const page = await visit(t, project);
  await shows(page, "#seal", ["1 entry verified"]);
  const [[name, content]] = project.log();
  project.write(name, content.replace("port is 8080", "port is 8081"));
  await page.keyboard.press("r");
  await shows(page, "#seal", ["Damaged"]);
  await shows(page, "h2", ["The ledger is damaged"]);
  assert.match(await page.locator("#detail .bullets").textContent(), /line 1/);
});

test("a handoff is current until a claim it carried changes", async (t) => {
  const { project } = withPort(t);
  project.holo("handoff", "--objective", "Ship it", "--next", "Tag the release");
  const page = await visit(t, project);
  await page.getByRole("link", { name: "Handoffs" }).click();
  await page.getByRole("link", { name: "Ship it" }).click();
  await shows(page, "#detail .badge", ["current"]);
  project.write("config.toml", "port = 9090");
  await page.keyboard.press("r");
  await shows(page, "#detail .badge", ["stale", "stale", "holds"]);
  await shows(page, "#detail dd", ["8080", "9090"]);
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

test("markup stays text wherever it is stored", async (t) => {
  const markup = `<img src=x onerror="document.title='run'"></span><script>document.title='run'</script>`;
  const project = new Project(t);
  project.write("page.html", markup);
  const first = project.holo(
    "remember",
    `${markup} old`,
    "--cite",
    "page.html:1-1",
    "--scope",
    "<i>x",
  );
  const { id } = project.holo("correct", first.id, markup, "--reason", markup);
  const handoff = project.holo("handoff", "--objective", markup, "--next", markup);
  const question = project.holo("ask", markup);
  project.write("page.html", markup.replace("src=x", "src=y"));

  const page = await visit(t, project);
  const base = page.url();
  const query = encodeURIComponent(markup);
  const fragments = [
    `id=${id}`,
    `q=${query}&id=${question.id}`,
    `view=handoffs&id=${handoff.id}`,
    `view=timeline&id=${id}`,
  ];
  for (const fragment of fragments) {
    await page.goto(`${base}#${fragment}`);
    await page.reload();
    await shows(page, "h2", [markup]);
    await shows(page, "[aria-busy]", []);
    assert.equal(await page.locator("main :is(img, script, i)").count(), 0);
    assert.equal(await page.title(), "holo");
  }
  await page.getByRole("button", { name: "Draft a correction" }).click();
  assert.equal(await page.getByLabel("What is true now").inputValue(), markup);
  await assert.rejects(
    page.evaluate(() => (document.body.innerHTML = "<p>")),
    /TrustedHTML/,
  );
});

test("characters that hide or reverse text are spelled out", async (t) => {
  const project = new Project(t);
  project.holo("remember", "שלום \u202eevil\u{e0041}");
  await shows(await visit(t, project), ".row .text", ["שלום \\u{202e}evil\\u{e0041}"]);
});

test("a draft writes nothing until it is applied, and applies once", async (t) => {
  const { project, id } = withPort(t);
  project.write("config.toml", "port = 9090");
  const before = project.log();
  const page = await visit(t, project, `#id=${id}`);
  const draft = await draftCorrection(page, project, "The port is 9090");
  assert.deepEqual(project.log(), before);

  project.holo("remember", "Something unrelated");
  const { text, status, claim } = project.holo("apply", draft);
  assert.deepEqual([text, status, claim], ["The port is 9090", "holds", id]);
  const again = project.attempt("apply", draft);
  assert.deepEqual([again.exit, again.reply.error.code], [1, "target_changed"]);
});

test("a draft is bound to the claim as it was shown, not as it is at download", async (t) => {
  const { project, id } = withPort(t);
  const page = await visit(t, project, `#id=${id}`);
  await shows(page, "h2", ["The port is 8080"]);
  project.holo("correct", id, "The port is 81", "--reason", "someone was quicker");
  const before = project.log();
  const { exit, reply } = project.attempt(
    "apply",
    await draftCorrection(page, project, "It is 82"),
  );
  assert.deepEqual([exit, reply.error.code], [1, "target_changed"]);
  assert.deepEqual(project.log(), before);
});

test("a note applies to its own ledger, from any folder and however it was saved", async (t) => {
  const { project } = withPort(t);
  const page = await visit(t, project);
  await page.getByRole("button", { name: "Draft a note" }).click();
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

test("an empty ledger, an unknown id and a stopped server each say so", async (t) => {
  const page = await visit(t, new Project(t), "#id=abcd");
  await shows(page, ".empty", ["Nothing is remembered yet. Try holo remember."]);
  assert.match(await page.getByRole("alert").textContent(), /no entry has an id/);
  await new Promise((resolve) => page.server.once("exit", resolve).kill());
  await page.keyboard.press("r");
  await page.locator("#list").getByText("The server has stopped").waitFor();
});

test("a narrow, dark window shows one pane at a time", async (t) => {
  const { project } = withPort(t);
  project.holo("remember", "x".repeat(2000));
  const page = await visit(t, project, "", {
    viewport: { width: 380, height: 700 },
    colorScheme: "dark",
  });
  await page.locator(".row").first().click();
  await page.getByRole("link", { name: "Back to the list" }).waitFor();
  assert.equal(await page.locator("#list").isVisible(), false);
  const look = await page.locator("#detail").evaluate((pane) => {
    return [pane.scrollWidth <= innerWidth, getComputedStyle(pane).backgroundColor];
  });
  assert.deepEqual(look, [true, "rgb(29, 32, 36)"]);
});
