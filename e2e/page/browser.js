// One browser for a file of tests, and the steps that they share.

import assert from "node:assert/strict";
import { after } from "node:test";
import { launch, Project } from "./harness.js";

const browser = await launch();
after(() => browser.close());

/** Opens the page. The test fails if a script throws, or asks anything of another address. */
export async function visit(t, project, fragment = "", { flags = [], ...options } = {}) {
  const { url, server } = await project.serve(...flags);
  const page = await browser.newPage({ locale: "en-US", ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url + fragment);
  return Object.assign(page, { server });
}

/** Waits for the elements at `selector` to have exactly these texts. */
export async function shows(page, selector, expected) {
  const matches = ([selector, expected]) =>
    JSON.stringify([...document.querySelectorAll(selector)].map((it) => it.textContent)) ===
    expected;
  const deadline = Date.now() + 20_000;
  while (!(await page.evaluate(matches, [selector, JSON.stringify(expected)]))) {
    if (Date.now() > deadline)
      assert.deepEqual(await page.locator(selector).allTextContents(), expected);
    await page.waitForTimeout(25);
  }
}

export async function download(page, project) {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download draft" }).click();
  const file = await started;
  await shows(page, ".command", [`holo apply ${file.suggestedFilename()}`]);
  await file.saveAs(project.path(file.suggestedFilename()));
  return project.path(file.suggestedFilename());
}

/** A project whose one cited claim is about a port. */
export function withPort(t) {
  const project = new Project(t);
  project.write("config.toml", "port = 8080");
  const { id } = project.holo("remember", "The port is 8080", "--cite", "config.toml#port");
  return { project, id };
}
