// One browser for a file of tests, and the steps that they share.

import assert from "node:assert/strict";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { Project } from "../project.js";
import { launch } from "./chromium.js";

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

/** The same, under `holo serve --edit`. */
export const edit = (t, project, fragment, options) =>
  visit(t, project, fragment, { flags: ["--edit"], ...options });

/** Waits until `read` gives `expected`. */
export async function becomes(read, expected) {
  const deadline = Date.now() + 20_000;
  while (!isDeepStrictEqual(await read(), expected) && Date.now() < deadline) await sleep(25);
  assert.deepEqual(await read(), expected);
}

/** Waits for the elements at `selector` to have exactly these texts. */
export const shows = (page, selector, expected) =>
  becomes(() => page.locator(selector).allTextContents(), expected);

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const openTab = (page, name) => page.locator("#views").getByRole("link", { name }).click();

/** Presses the button that downloads, in the form if one is open, and returns the file's path. */
export async function download(page, project) {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download draft" }).last().click();
  const file = await started;
  await shows(page, "#outcome .command", [`holo apply ${file.suggestedFilename()}`]);
  await file.saveAs(project.path(file.suggestedFilename()));
  return project.path(file.suggestedFilename());
}

/** Opens the form that corrects the open claim, and fills it in. */
export async function reword(page, text) {
  await press(page, "Correct");
  if (text) await page.getByLabel("What is true now").fill(text);
  await page.getByLabel("Reason").fill("it moved");
}

/** The text and the status of the claim that `id` is a version of. */
export function standing(project, id) {
  const { text, status } = project.holo("show", id);
  return [text, status];
}

/** A project whose one cited claim is about a port. */
export function withPort(t, options) {
  const project = new Project(t, options);
  project.write("config.toml", "port = 8080");
  const { id } = project.holo("remember", "The port is 8080", "--cite", "config.toml#port");
  return { project, id };
}
