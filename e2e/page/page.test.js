// What the page shows.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { becomes, download, openTab, press, reword, shows, visit, withPort } from "./browser.js";
import { Project } from "../project.js";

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
  await reword(page, "The port is 83");
  project.holo("apply", await download(page, project));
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
  await openTab(page, "Handoffs");
  await page.getByRole("link", { name: "Ship it" }).click();
  await shows(page, "#detail .badge", ["current"]);
  project.write("config.toml", "port = 9090");
  await page.keyboard.press("r");
  await shows(page, "#detail .badge", ["stale", "holds", "stale"]);
  await shows(page, "#detail dd", ["8080", "9090"]);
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
  const edited = markup.replace("src=x", "src=y");
  project.write("page.html", edited);

  const page = await visit(t, project);
  const base = page.url();
  const query = encodeURIComponent(markup);
  const fragments = [
    `id=${id}`,
    `q=${query}&id=${question.id}`,
    `view=handoffs&id=${handoff.id}`,
    `view=questions&id=${question.id}`,
    `view=review&id=${id}`,
    `view=timeline&id=${id}`,
  ];
  for (const fragment of fragments) {
    await page.goto(`${base}#${fragment}`);
    await page.reload();
    await shows(page, "h2", [markup]);
    await shows(page, "[aria-busy]", []);
    assert.equal(await page.locator("main :is(img, script, i)").count(), 0);
    assert.match(await page.title(), /^\w+ · holo$/);
  }
  await press(page, "Correct");
  assert.equal(await page.getByLabel("What is true now").inputValue(), edited);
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

test("a handoff and a superseded row show the text as it was, and then today's", async (t) => {
  const { project, id } = withPort(t);
  const handoff = project.holo("handoff", "--objective", "Ship it");
  const correct = (id, port) => {
    project.write("config.toml", `port = ${port}`);
    return project.holo("correct", id, `The port is ${port}`, "--reason", "moved").id;
  };
  correct(correct(id, 81), 82);
  const page = await visit(t, project, `#id=${handoff.id}`);
  await shows(page, "#detail .row .text", ["The port is 8080", "The port is 82"]);
  await shows(page, "#detail .row .badge", ["superseded", "holds"]);

  await page.locator(".chip", { hasText: "superseded" }).click();
  await page.locator("#list .row", { has: page.locator(".text", { hasText: "is 81" }) }).click();
  await shows(page, "h2", ["The port is 81"]);
  await shows(page, "article > .meta .badge", ["superseded"]);
  await shows(page, ".today .text", ["The port is 82"]);
  await shows(page, "#detail button", []);
});

test("a contradiction and a corrected dependency link to the other claim by its text", async (t) => {
  const { project, id } = withPort(t);
  const [blue, red] = ["blue", "red"].map((color) => project.holo("remember", `It is ${color}`).id);
  project.holo("contradict", blue, red, "--reason", "one color");
  const probe = project.holo("remember", "The probe calls it", "--depends", id).id;
  project.write("config.toml", "port = 81");
  project.holo("correct", id, "The port is 81", "--reason", "moved");

  const page = await visit(t, project, `#id=${blue}`);
  await shows(page, "article > .why", ["contradicts It is red: one color"]);
  await page.locator("article > .why").getByRole("link", { name: "It is red" }).click();
  await shows(page, "h2", ["It is red"]);

  await page.locator(`#list [data-id="${probe}"]`).click();
  await shows(page, "article > .why a", ["The port is 8080", "The port is 81"]);
  await shows(page, "#list [aria-current] q", ["The port is 8080", "The port is 81"]);
});

test("a stale row gives each change in plain words, and an expiry in local time", async (t) => {
  const project = new Project(t);
  project.write("docs/notes.md", "Notes");
  project.write("config.toml", "port = 80\npool = 16");
  project.holo("remember", "There are notes", "--exists", "docs/notes.md");
  project.holo(
    "remember",
    "Both are set",
    "--cite",
    "config.toml#port",
    "--cite",
    "config.toml#pool",
  );
  const { id, expires } = project.holo("remember", "The freeze is on", "--expires", "2s");
  project.write("config.toml", "port = 81\npool = 64");
  fs.rmSync(project.path("docs/notes.md"));
  await becomes(() => project.holo("show", id).status, "stale");

  const timeZone = "Asia/Tokyo";
  const page = await visit(t, project, "", { timezoneId: timeZone });
  await shows(page, ".row dd", ["80", "81", "16", "64"]);
  const local = await page.evaluate(
    ([time, timeZone]) =>
      new Date(time).toLocaleString("en-US", { dateStyle: "medium", timeStyle: "short", timeZone }),
    [expires, timeZone],
  );
  await shows(page, ".row .why", [
    `expired at ${local}`,
    "config.toml#port changed",
    "config.toml#pool changed",
    "docs/notes.md: the path no longer exists",
  ]);
});

test("a pending row names its branch, and does not read as stale", async (t) => {
  const { project, id } = withPort(t, { git: true });
  project.commit("Start");
  project.git("switch", "--quiet", "--create", "new-port");
  project.write("config.toml", "port = 81");
  project.commit("Move the port");
  project.holo("correct", id, "The port is 81", "--reason", "moved");
  project.git("switch", "--quiet", "main");

  const page = await visit(t, project, "#status=pending");
  await shows(page, ".row .meta :is(.badge, bdi)", ["pending", "on new-port"]);
  await shows(page, ".row q", ["The port is 8080"]);
  await shows(page, ".row dd", []);
  await page.locator(".row").click();
  await shows(page, "#detail dt", ["on new-port", "here"]);
  await shows(page, "#detail .badge.warn", []);
});

test("at 360 px a changed function is shown was above now, cut around the difference", async (t) => {
  const project = new Project(t);
  const source = (limit) =>
    `def plan(orders):\n    return schedule(sorted(orders, key=priority), region="eu-central", carrier=default_carrier, attempts=${limit}, notify=owner_of(orders), dry_run=False)\n`;
  project.write("plan.py", source("three"));
  project.holo("remember", "Planning retries", "--cite", "plan.py::plan");
  project.write("plan.py", source("five"));

  const page = await visit(t, project, "", { viewport: { width: 360, height: 700 } });
  await shows(page, ".row :is(del, ins)", ["three", "five"]);
  const box = (selector) => page.locator(`.row ${selector}`).boundingBox();
  const [was, now, marked] = [await box(".was dd"), await box(".now dd"), await box("ins")];
  assert(now.y >= was.y + was.height && now.width > 240, JSON.stringify([was, now]));
  assert(marked.y + marked.height <= now.y + now.height);
  assert.match(await page.locator(".row .now dd").textContent(), /^….{16}five.{16}…$/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("handoffs are listed with their statuses, and the tab's title names the view", async (t) => {
  const { project } = withPort(t);
  project.holo("handoff", "--close", project.holo("handoff", "--objective", "Finished").id);
  project.holo("handoff", "--objective", "Overtaken");
  project.write("config.toml", "port = 81");
  project.holo("handoff", "--objective", "Fresh");
  const page = await visit(t, project);
  await becomes(() => page.title(), "Claims · holo");
  await openTab(page, "Handoffs");
  await shows(page, ".row .badge", ["open", "current", "replaced", "closed"]);
  project.write("config.toml", "port = 8080");
  await page.keyboard.press("r");
  await shows(page, ".row .badge", ["open", "stale", "replaced", "closed"]);
  assert.equal(await page.title(), "Handoffs · holo");
});

test("an excerpt ends between whole characters", async (t) => {
  const project = new Project(t);
  const [start, family] = ["x".repeat(270), "👨‍👩‍👧"];
  project.holo("remember", start + family.repeat(9));
  await shows(await visit(t, project), ".row .text", [`${start}${family}…`]);
});

test("the tree of scopes counts what is in and below each, and leads to those claims", async (t) => {
  const project = new Project(t);
  project.write("config.toml", "port = 80");
  project.import([
    { text: "The port is 80", scope: "api/net", cite: ["config.toml#port"] },
    { text: "Replies are JSON", scope: "api" },
    { text: "Backups are nightly", scope: "db" },
    "Releases are weekly",
  ]);
  project.write("config.toml", "port = 81");
  const page = await visit(t, project, "#view=scopes");
  await shows(page, ".tree .meta", ["api2 claims1 stale", "net1 claim1 stale", "db1 claim"]);
  await shows(page, ".tree > .why", ["1 claim with no scope"]);
  await page.getByRole("link", { name: "api", exact: true }).click();
  await shows(page, ".row .text", ["Replies are JSON", "The port is 80"]);
  await page.locator(".chip", { hasText: "stale" }).click();
  await shows(page, ".row .text", ["The port is 80"]);
});

test("private notes and questions have lists of their own", async (t) => {
  const { project } = withPort(t);
  project.holo("remember", "My key is in the drawer", "--private");
  project.holo("ask", "Who is on call?");
  project.holo("answer", project.holo("ask", "Which region?").id, "Frankfurt");
  const page = await visit(t, project);
  await page.getByRole("link", { name: "private notes" }).click();
  await shows(page, ".row .text", ["My key is in the drawer"]);
  await openTab(page, "Questions");
  await shows(page, ".row .text", ["Who is on call?", "Which region?"]);
  await shows(page, ".row .badge", ["open", "answered"]);
});

test("an outdated line of an instruction file is shown with what it should say", async (t) => {
  const project = new Project(t, { git: true });
  project.write("src/old.py", "def main():\n    return 0\n");
  project.write("CLAUDE.md", "# Notes\n\n🙂 Start at `src/old.py`, always.\n");
  project.commit("Start");
  const page = await visit(t, project, "#view=instructions");
  await shows(page, "#list h2", ["Nothing is outdated"]);

  project.git("mv", "src/old.py", "src/new.py");
  project.commit("Rename the entry point");
  await page.keyboard.press("r");
  await shows(page, ".findings .cite", ["CLAUDE.md:3"]);
  await shows(
    page,
    ".findings dd",
    ["old", "new"].map((name) => `🙂 Start at \`src/${name}.py\`, always.`),
  );
  assert.match(await page.locator(".findings .card").textContent(), /Rename the entry point/);
});
