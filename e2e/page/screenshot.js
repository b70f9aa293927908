// Retakes page.png, chat.png and review.png in docs/guide. The model in the chat is scripted.

import { fileURLToPath } from "node:url";
import { fiftyStale } from "../fifty.js";
import { Project } from "../project.js";
import { launch } from "./chromium.js";
import { scriptedModel } from "./model.js";

const project = new Project();
const configure = (port, pool) =>
  project.write("config.toml", `[server]\nport = ${port}\n[db]\npool = ${pool}\n`);
const remember = (...args) => project.holo("remember", ...args).id;

project.env.HOLO_CLIENT = "claude-code";
configure(8080, 16);
project.write("src/retry.rs", "fn backoff(n: u32) -> u32 { 1 << n }\n");
remember("Releases go out on Tuesdays", "--scope", "process");
remember("Retries back off exponentially", "--cite", "src/retry.rs::backoff", "--scope", "api");
const port = remember(
  "The API listens on port 8080",
  "--cite",
  "config.toml#server.port",
  "--scope",
  "api",
);
remember("The health check calls localhost:8080", "--depends", port, "--scope", "deploy");

project.env.HOLO_CLIENT = "codex";
configure(9090, 16);
const moved = project.holo(
  "correct",
  port,
  "The API listens on port 9090",
  "--reason",
  "8080 clashed with the proxy",
).id;
project.holo("confirm", moved);
remember("The proxy forwards /api to port 9090", "--depends", moved, "--scope", "deploy");
const pool = remember(
  "The database pool holds 16 connections",
  "--cite",
  "config.toml#db.pool",
  "--scope",
  "db",
).slice(0, 8);
configure(9090, 64);

const shop = fiftyStale().project;
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1180, height: 720 }, locale: "en-GB" });
  const model = await scriptedModel();
  const { url } = await project.serve(...model.flags);
  const shoot = (name) =>
    page.screenshot({ path: fileURLToPath(new URL(`../../docs/guide/${name}`, import.meta.url)) });
  await page.goto(`${url}#id=${moved}`, { waitUntil: "networkidle" });
  await shoot("page.png");

  await page.getByRole("link", { name: "Chat" }).click();
  await page.getByLabel("Question").fill("How big is the database pool?");
  await page.keyboard.press("Enter");
  (await model.asked()).call("read", { id: pool });
  const text = "The database pool holds 64 connections";
  (await model.asked()).call("draft", { corrects: pool, text, reason: "config.toml now says 64" });
  (await model.asked()).end(
    `The memory says 16 [${pool}], but the configuration now says 64. I drafted a correction.`,
  );
  await page.locator(".mention").click();
  await page.locator("#detail h2", { hasText: "pool" }).waitFor();
  await page.locator("#detail .primary").waitFor();
  await shoot("chat.png");

  await page.goto(`${(await shop.serve("--edit")).url}#view=review`, { waitUntil: "networkidle" });
  await page.locator(".row").first().click();
  await page.locator(".group").waitFor();
  await shoot("review.png");
} finally {
  await browser.close();
  project.remove();
  shop.remove();
}
