import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";

import { Machine, NPM_BINARY, NPM_LAUNCHER, PLATFORM_PACKAGE, assertLicensed } from "./machine.js";

/** @import { AddressInfo } from "node:net" */

test("the npm packages, installed into an empty folder", async (t) => {
  const machine = new Machine(t);
  const modules = machine.path("empty/node_modules");
  await machine.tryHolo(t, async () => {
    const install = ["install", "--ignore-scripts", "--prefix", machine.path("empty")];
    await machine.run("npm", ...install, NPM_LAUNCHER, NPM_BINARY);
    return [`${modules}/.bin/holo`];
  });
  await machine.assertIsTheBinary(`${modules}/${PLATFORM_PACKAGE}/holo`);
  assertLicensed(`${modules}/${PLATFORM_PACKAGE}`);
});

test("npx holo-invariant, from a registry, brings the binary by itself", async (t) => {
  const machine = new Machine(t);
  const registry = createServer().listen(0, "127.0.0.1");
  t.after(() => registry.close());
  await once(registry, "listening");
  const url = `http://127.0.0.1:${/** @type {AddressInfo} */ (registry.address()).port}`;

  /** @type {Map<string, string | Buffer>} */
  const replies = new Map();
  for (const file of [NPM_LAUNCHER, NPM_BINARY]) {
    const manifest = JSON.parse(await machine.run("tar", "-xzOf", file, "package/package.json"));
    const { name, version } = manifest;
    const versions = { [version]: { ...manifest, dist: { tarball: `${url}/${name}.tgz` } } };
    replies.set(`/${name}`, JSON.stringify({ name, versions, "dist-tags": { latest: version } }));
    replies.set(`/${name}.tgz`, fs.readFileSync(file));
  }
  registry.on("request", (request, response) => {
    const reply = replies.get(decodeURIComponent(request.url ?? ""));
    response.writeHead(reply ? 200 : 404).end(reply);
  });

  Object.assign(machine.env, { npm_config_offline: "false", npm_config_registry: url });
  await machine.tryHolo(t, async () => ["npx", "--yes", "holo-invariant"]);
});
