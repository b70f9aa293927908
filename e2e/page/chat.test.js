// The page's chat, with a scripted model.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { download, openTab, press, shows, visit, withPort } from "./browser.js";
import { scriptedModel } from "./model.js";

async function chatting(t) {
  const [{ project, id }, model] = [withPort(t), await scriptedModel(t)];
  const open = () => visit(t, project, "#view=chat", { flags: model.flags });
  return { project, id, model, open, page: await open() };
}

async function ask(page, model, question) {
  await page.getByLabel("Question").pressSequentially(question);
  await page.keyboard.press("Enter");
  return model.asked();
}

test("an answer streams, links its claim, and is there after a restart", async (t) => {
  const { project, id, model, open, page } = await chatting(t);
  const log = project.log();
  (await ask(page, model, "Our port / jk?")).call("search", { query: "port" });
  const reply = await model.asked();
  reply.say("It is ");
  await shows(page, "[aria-busy] .answer", ["It is"]);
  await shows(page, ".steps li", ["search port"]);

  await page.getByRole("link", { name: "Timeline" }).click();
  await shows(page, ".answer", []);
  await page.getByRole("link", { name: "Chat" }).click();
  await shows(page, "[aria-busy] .answer", ["It is"]);
  reply.end(`8080 [${id.slice(0, 8)}].`);
  await shows(page, ".mention .badge", ["holds"]);
  await page.locator(".mention").click();
  await shows(page, "#detail h2", ["The port is 8080"]);
  await shows(page, ".turn .notice", []);

  page.server.kill("SIGKILL");
  project.write("config.toml", "port = 9090");
  const later = await open();
  await shows(later, ".question", ["Our port / jk?"]);
  await shows(later, ".mention .badge", ["stale"]);
  await shows(later, ".turn .notice", ["This has changed since the model saw it."]);
  assert.deepEqual(project.log(), log);

  project.holo("erase", id, "--reason", "secret", "--yes");
  await later.getByRole("button", { name: "Refresh" }).click();
  await shows(later, ".turn", []);
});

test("a model's markup stays text, and its broken call and false id are not passed off", async (t) => {
  const { project, model, page } = await chatting(t);
  const markup = "<img src=x onerror=alert(1)> [link](javascript:alert(1)) [0badc0de]";
  (await ask(page, model, "<b> Which port? </b>")).end('<tool_call>{"name": "sea');
  const reply = await model.asked();
  assert.match(reply.prompt, /unparseable/);
  reply.say(`${markup}\u202e`);
  await shows(page, "[aria-busy] .answer", [`${markup}\\u{202e}`]);
  project.holo("remember", "Something new");
  reply.end();
  await shows(page, ".turn > .notice", [
    "It cites 0badc0de, which is no claim.",
    "The ledger changed during this turn, so the answer may be behind.",
  ]);
  await shows(page, ".answer", [`${markup}\\u{202e}`]);
  await shows(page, ".steps li", ["1 call refused"]);
  await shows(page, ".answer *, .question b", []);
});

test("a model's draft is a download for holo apply", async (t) => {
  const { project, id, model, page } = await chatting(t);
  const change = { corrects: id, text: "The port is 80", reason: "a typo" };
  (await ask(page, model, "Fix it")).call("draft", change);
  (await model.asked()).end("Drafted.");
  const file = await download(page, project);
  assert.equal(project.holo("show", id).text, "The port is 8080");
  project.holo("apply", file);
  assert.equal(project.holo("show", id).text, "The port is 80");
});

test("a turn that is stopped or fails gives the question back, and keeps nothing", async (t) => {
  const { project, model, page } = await chatting(t);
  const stopped = await ask(page, model, "Port?");
  stopped.say("Half");
  await shows(page, ".answer", ["Half"]);
  await page.getByRole("button", { name: "Stop" }).click();
  await stopped.rambleUntilCutOff();
  await shows(page, ".turns .notice", ["Stopped."]);

  const dropped = await ask(page, model, "");
  dropped.say("Half");
  dropped.hangUp();
  await page.getByRole("alert").waitFor();
  await shows(page, ".answer", []);
  assert.equal(await page.getByLabel("Question").inputValue(), "Port?");

  await ask(page, model, "");
  page.server.kill("SIGINT");
  assert.deepEqual(await once(page.server, "exit"), [0, null]);
  assert.deepEqual(project.holo("chat", "--history").turns, []);
});

test("conversations are apart, shared with holo chat, and can be forgotten", async (t) => {
  const { project, model, page } = await chatting(t);
  await page.getByLabel("New conversation").fill("ports");
  await page.keyboard.press("Enter");
  await shows(page, ".chat .chip[aria-current]", ["ports"]);
  (await ask(page, model, "Port?")).end("8080.");
  await shows(page, "details[open] .row .text", ["The port is 8080"]);
  assert.equal(project.holo("chat", "-c", "ports", "--history").turns[0].answer, "8080.");
  assert.deepEqual(project.holo("chat", "--history").turns, []);

  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Forget" }).click();
  await shows(page, ".turn", []);
  assert.deepEqual(project.holo("chat", "--list").conversations, []);
});

test("with no model the chat says how to name one, and search works", async (t) => {
  const page = await visit(t, withPort(t).project, "#view=chat");
  await shows(page, ".chat .command", ["holo serve --model NAME"]);
  await page.keyboard.type("/port");
  await shows(page, "#list .row .text", ["The port is 8080"]);
});

test("each id in an answer has the status of the version that it names", async (t) => {
  const { project, id, model, page } = await chatting(t);
  const correct = (id, text) => project.holo("correct", id, text, "--reason", "clearer").id;
  const middle = correct(id, "Our port is 8080");
  (await ask(page, model, "Port?")).end(`It is 8080 [${middle.slice(0, 8)}].`);
  await shows(page, ".mention .badge", ["holds"]);

  correct(middle, "The API's port is 8080");
  await press(page, "Refresh");
  await shows(page, ".mention .badge", ["superseded"]);
  await page.locator(".mention").click();
  await shows(page, "#detail h2", ["Our port is 8080"]);
  await shows(page, ".today .text", ["The API's port is 8080"]);
});

test("the tab leads back to the conversation that was left", async (t) => {
  const { model, page } = await chatting(t);
  await page.getByLabel("New conversation").fill("ports");
  await page.keyboard.press("Enter");
  await shows(page, ".chat .chip[aria-current]", ["ports"]);
  (await ask(page, model, "Port?")).end("8080.");
  await openTab(page, "Timeline");
  await page.reload();
  await openTab(page, "Chat");
  await shows(page, ".chat .chip[aria-current]", ["ports"]);
  await shows(page, ".answer", ["8080."]);
});

test("an unreadable conversation hides no other, and can be forgotten", async (t) => {
  const { project, model, page } = await chatting(t);
  (await ask(page, model, "Port?")).end("8080.");
  await shows(page, ".turn:not([aria-busy]) .answer", ["8080."]);
  const folder = ".holo/conversations";
  fs.renameSync(
    project.path(`${folder}/chat-main.jsonl`),
    project.path(`${folder}/chat-ports.jsonl`),
  );
  project.write(`${folder}/chat-main.jsonl`, "{ not a conversation");
  await press(page, "Refresh");
  await page.getByRole("alert").waitFor();
  await shows(page, ".chat .chip", ["main", "ports"]);

  page.on("dialog", (dialog) => dialog.accept());
  await press(page, "Forget");
  await shows(page, "[role=alert]", []);
  await page.getByRole("link", { name: "ports" }).click();
  await shows(page, ".answer", ["8080."]);
});

test("under --edit a model's draft is written only once it is approved", async (t) => {
  const [{ project, id }, model] = [withPort(t), await scriptedModel(t)];
  const page = await visit(t, project, "#view=chat", { flags: ["--edit", ...model.flags] });
  const change = { corrects: id, text: "Our port is 8080", reason: "clearer" };
  (await ask(page, model, "Reword it")).call("draft", change);
  (await model.asked()).end("Drafted.");
  await page.getByRole("button", { name: "Apply draft" }).waitFor();
  assert.equal(project.holo("show", id).text, "The port is 8080");
  await press(page, "Apply draft");
  await shows(page, "#detail h2", ["Our port is 8080"]);
});
