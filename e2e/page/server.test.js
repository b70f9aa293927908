// The server's guards and lifetime, without a browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { HOLO, onPath, Project } from "../project.js";

/** Unlike `fetch`, this sends the path and the Host header as given. */
async function ask(url, options = {}, body = undefined) {
  const request = http.request(url, { agent: false, ...options }).end(body);
  const [response] = await once(request, "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("only a read, by a loopback name, with the token, is answered", async (t) => {
  const project = new Project(t);
  project.holo("remember", "A private matter");
  const [{ url }, other] = [await project.serve(), await project.serve()];
  const { hostname, port, pathname } = new URL(url);
  const before = project.log();
  assert.equal(hostname, "127.0.0.1");

  const cases = [
    [200, {}],
    [200, { headers: { host: `localhost:${port}` } }],
    [403, { headers: { host: `rebound.example:${port}` } }],
    [403, { headers: { origin: "https://site.example" } }],
    [403, { path: "/" }],
    [403, { path: "/api/claims" }],
    [403, { path: `${new URL(other.url).pathname}api/claims` }],
    [404, { path: `${pathname}../.holo/head.json` }],
    [405, { method: "POST" }],
    [405, { method: "DELETE" }],
  ];
  for (const [expected, options] of cases) {
    const { status, headers, body } = await ask(`${url}api/claims`, options);
    assert.equal(status, expected, JSON.stringify(options));
    assert.equal(body.includes("A private matter"), expected === 200);
    assert.match(headers["content-security-policy"], /^default-src 'none'/);
    assert.equal(headers["cache-control"], "no-store");
  }
  assert.equal((await ask(url.slice(0, -1))).headers.location, pathname);
  assert.deepEqual(project.log(), before);
});

test("only the page itself may ask, and only in the closed form", async (t) => {
  const { url } = await new Project(t).serve();
  const page = { origin: new URL(url).origin, "content-type": "application/json" };
  const post = (headers, asked) =>
    fetch(`${url}api/chat`, { method: "POST", headers, body: JSON.stringify(asked) });
  const asked = { conversation: "main", question: "Hello" };
  assert.equal((await (await post(page, asked)).json()).error.code, "no_model");
  for (const [status, headers, body] of [
    [403, { "content-type": "application/json" }, asked],
    [403, { ...page, origin: "https://site.example" }, asked],
    [415, { ...page, "content-type": "text/plain" }, asked],
    [422, page, { ...asked, model: "another" }],
  ]) {
    assert.equal((await post(headers, body)).status, status);
  }
});

test("only the page itself may write, and only under --edit", async (t) => {
  const project = new Project(t);
  const [reader, editor] = [(await project.serve()).url, (await project.serve("--edit")).url];
  const changes = [{ kind: "note", text: "From the page" }];
  const body = JSON.stringify({ format: "holo-draft/2", head: [], changes });
  const own = (url) => ({ origin: new URL(url).origin });
  const { origin, port } = new URL(editor);
  const before = project.log();
  for (const [expected, url, headers, content = body] of [
    [405, `${reader}api/apply`, own(reader)],
    [200, `${reader}api/rehearse`, own(reader)],
    [403, `${reader}api/rehearse`, {}],
    [403, `${editor}api/apply`, {}],
    [403, `${editor}api/apply`, { origin: "null" }],
    [403, `${editor}api/apply`, { origin: "https://site.example" }],
    [403, `${editor}api/apply`, own(reader)],
    [
      403,
      `${editor}api/apply`,
      { host: `rebound.example:${port}`, origin: `http://rebound.example:${port}` },
    ],
    [403, `${origin}/api/apply`, own(editor)],
    [403, `${origin}${new URL(reader).pathname}api/apply`, own(editor)],
    [400, `${editor}api/apply`, own(editor), body.replace("note", "erasure")],
  ]) {
    const { status } = await ask(url, { method: "POST", headers }, content);
    assert.equal(status, expected, `${url} ${JSON.stringify(headers)}`);
  }
  assert.equal((await ask(`${editor}api/apply`)).status, 405);
  assert.deepEqual(project.log(), before);

  await ask(`${editor}api/apply`, { method: "POST", headers: own(editor) }, body);
  assert.equal(project.holo("list").claims[0].text, "From the page");
});

test("a malformed query is refused, and the server carries on", async (t) => {
  const { url } = await new Project(t).serve();
  const queries = [
    "claims?page=-1",
    "claims?page=99999999999",
    "claims?status=fine",
    "claims?limit=9",
  ];
  for (const query of [...queries, "show", "show?id=%00", "timeline?before=zz", "gate?id=%FF"]) {
    const { status, body } = await ask(`${url}api/${query}`);
    assert.equal(status, 400, query);
    assert(JSON.parse(body).error.message);
  }
  assert.equal((await ask(`${url}api/search?q=%22*+NEAR(&page=65535`)).status, 200);
});

test("a taken port is an error, and Ctrl-C is none", async (t) => {
  const project = new Project(t);
  const { url, server } = await project.serve();
  await ask(url);
  assert.equal(project.attempt("serve", "--port", new URL(url).port).exit, 3);
  server.kill("SIGINT");
  assert.deepEqual(await once(server, "exit"), [0, null]);
});

test("off a terminal, the demo exits by itself", (t) => {
  assert.equal(new Project(t).holo("demo").status, "ok");
});

const needsTerminal = { skip: process.platform !== "linux" || !onPath("script"), timeout: 60_000 };

/** Runs the demo on a terminal, with a browser that only notes the address it is given. */
function demoOnTerminal(t, flags) {
  const project = new Project(t);
  project.write(
    "bin/xdg-open",
    '#!/bin/sh\nprintf %s "$1" > "$0.part" && mv "$0.part" "$OPENED"\n',
  );
  fs.chmodSync(project.path("bin/xdg-open"), 0o755);
  const opened = project.path("opened");
  const PATH = `${project.path("bin")}:${project.env.PATH}`;
  const env = { ...project.env, PATH, HOLO, OPENED: opened };
  const demo = spawn("script", ["-qec", `exec "$HOLO" demo ${flags}`, "/dev/null"], { env });
  t.after(() => demo.kill());
  demo.stdout.resume();
  return { demo, opened };
}

test(
  "on a terminal, the demo opens its page, and tidies up on Ctrl-C",
  needsTerminal,
  async (t) => {
    const { demo, opened } = demoOnTerminal(t, "");
    while (!fs.existsSync(opened)) await sleep(50, null, { signal: t.signal });
    const ticket = fs.readFileSync(opened, "utf8");
    const { url } = await fetch(ticket);
    assert.equal((await ask(ticket)).status, 403);
    const { store, claims } = JSON.parse((await ask(`${url}api/health`)).body);
    assert.deepEqual([claims.holds, claims.stale, fs.existsSync(store)], [2, 1, true]);
    demo.stdin.write("\x03");
    assert.deepEqual(await once(demo, "exit"), [0, null]);
    assert(!fs.existsSync(store));
  },
);

test("with --no-browser it opens nothing", needsTerminal, async (t) => {
  const { demo, opened } = demoOnTerminal(t, "--no-browser");
  assert.deepEqual(await once(demo, "exit"), [0, null]);
  assert(!fs.existsSync(opened));
});
