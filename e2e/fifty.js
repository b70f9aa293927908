// A repository with 300 claims, of which two commits make 50 stale, and what each should become.

import assert from "node:assert/strict";
import { Project } from "./project.js";

const settings = ({ port, pool, timeout, debug }) =>
  `debug = ${debug}\n\n[server]\nport = ${port}\ntimeout_seconds = ${timeout}\n\n[db]\npool_size = ${pool}\n`;
const manifest = (express) => JSON.stringify({ name: "shop", dependencies: { express } }, null, 2);
const users = (name) =>
  `def ${name}(db, user_id):\n    row = db.get("users", user_id)\n    return dict(row) if row else None\n`;
const mail = (logging) =>
  `def send_receipt(order, mailer):\n    body = render(order)\n${logging}    mailer.send(order.email, body)\n`;
const MODULES = ["cart", "invoice", "refund", "tax"];

/** Claims that differ before and after only in `word`, which takes the place of `$`. */
const reworded = ([was, now], scope, cite, templates) =>
  templates.map((template) => {
    const [text, settled] = [was, now].map((word) => template.replaceAll("$", word));
    return { text, scope, cite, settled };
  });

/** Each stale claim, with the text that it should end with, or `null` if it should be withdrawn. */
const STALE = [
  ...reworded(
    ["8080", "9090"],
    "api",
    ["config.toml#server.port"],
    [
      "The API listens on port $",
      "Local development uses http://localhost:$",
      "The load balancer forwards to port $",
      "Smoke tests call port $ directly",
      "The container exposes $, so publish it with -p $:$",
      "Open port $ in the firewall of a new host",
      "The mobile app's simulator reaches the API on port $",
    ],
  ),
  ...reworded(
    ["16", "64"],
    "db",
    ["config.toml#db.pool_size"],
    [
      "The database pool holds $ connections",
      "One instance opens at most $ connections",
      "A pool of $ is shared by requests and jobs",
      "Reports wait when all $ connections are busy",
      "The pool size is $ in every environment",
    ],
  ),
  ...reworded(
    ["30", "45"],
    "api/limits",
    ["config.toml#server.timeout_seconds"],
    [
      "Requests time out after $ seconds",
      "An upload must finish within $ seconds",
      "Move work that takes over $ seconds to a job",
      "Clients see a 504 after $ seconds",
    ],
  ),
  ...reworded(
    ["false", "true"],
    "ops",
    ["config.toml#debug"],
    ["debug is $ in config.toml", "The checked-in configuration sets debug = $"],
  ),
  ...reworded(["off", "on"], "ops", ["config.toml#debug"], ["Debug is $"]),
  ...reworded(
    ["4.18.2", "5.1.0"],
    "api/dependencies",
    ["package.json#dependencies.express"],
    [
      "We use express $",
      "express is pinned to $",
      "Read the documentation of express $ before adding middleware",
      "The router is that of express $",
      "Security scans expect express $",
    ],
  ),
  ...MODULES.flatMap((name) =>
    reworded(["src/billing", "src/payments"], "payments", undefined, [
      `The ${name} rules live in \`$/${name}.py\``,
      `A change to \`$/${name}.py\` needs a second reviewer`,
    ]),
  ),
  ...reworded(["load_user", "fetch_user"], "accounts", undefined, [
    "`$` returns None for an unknown id",
    "Call `$` instead of querying the users table",
    "`$` does not cache",
    "`$` takes the connection as its first argument",
    "Tests stub `$` rather than the database",
  ]),
  ...[
    "Seed a new database with `scripts/seed.sh`",
    "`scripts/seed.sh` takes about a minute",
    "`scripts/seed.sh` must not be run in production",
    "`scripts/seed.sh` creates the demo accounts",
  ].map((text) => ({ text, scope: "ops", settled: null })),
  ...[
    "A receipt is sent to the order's address",
    "A receipt is rendered before it is sent",
    "Sending a receipt does not retry",
    "The mailer is passed in, so that tests can replace it",
  ].map((text) => ({ text, scope: "mail", cite: ["src/mail.py::send_receipt"], settled: text })),
];

const DEPENDENTS = [
  ...reworded(["8080", "9090"], "ops", undefined, [
    "The health check calls localhost:$",
    "The proxy sends /api to $",
    "The uptime monitor watches port $",
  ]).map((claim) => ({ ...claim, on: "The API listens on port 8080" })),
  ...["Support resends a lost receipt by hand", "A mail outage loses receipts"].map((text) => {
    return { text, scope: "mail", settled: text, on: "Sending a receipt does not retry" };
  }),
];

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

const UNAFFECTED = [
  ...times(150, (n) => ({
    text: `Plan ${n} allows ${1000 + n} requests a day`,
    cite: [`quotas.toml#plan_${n}`],
    scope: "api/quotas",
  })),
  ...times(60, (n) => ({ text: `\`report_${n}\` only reads`, scope: "reports" })),
  ...times(40, (n) => ({ text: `Team ${n} meets on Tuesdays`, scope: "process" })),
];

/** What a claim with this text should come to say; `null` if it should be withdrawn. */
function rightText(text) {
  const stale = [...STALE, ...DEPENDENTS].find((claim) => claim.text === text);
  return stale ? stale.settled : text;
}

/**
 * Builds it with the real binary. `assertSettled` fails unless each of the 300 claims has the text
 * and the status that a careful person would have left it with.
 */
export function fiftyStale(t) {
  const project = new Project(t, { git: true });
  project.write("config.toml", settings({ port: 8080, pool: 16, timeout: 30, debug: false }));
  project.write("package.json", manifest("4.18.2"));
  project.write("quotas.toml", times(150, (n) => `plan_${n} = ${1000 + n}\n`).join(""));
  project.write("scripts/seed.sh", "#!/bin/sh\npsql -f demo.sql\n");
  project.write("src/mail.py", mail(""));
  project.write("src/users.py", users("load_user"));
  project.write(
    "src/reports.py",
    times(60, (n) => `def report_${n}():\n    return ${n}\n`).join("\n"),
  );
  for (const name of MODULES) {
    project.write(
      `src/billing/${name}.py`,
      `def ${name}_total(order):\n    return order.${name}\n`,
    );
  }
  project.commit("Start the shop");

  project.import([...UNAFFECTED, ...STALE].map(({ text, cite, scope }) => ({ text, cite, scope })));
  const live = () => project.holo("list", "--limit", "1000").claims;
  const ids = new Map(live().map(({ text, id }) => [text, id]));
  for (const { text, scope, on } of DEPENDENTS) {
    project.holo("remember", text, "--scope", scope, "--depends", ids.get(on), "--no-cite");
  }
  const before = live();

  project.write("config.toml", settings({ port: 9090, pool: 64, timeout: 45, debug: true }));
  project.write("package.json", manifest("5.1.0"));
  project.commit("Prepare for the new cluster");
  project.git("mv", "src/billing", "src/payments");
  project.git("rm", "--quiet", "scripts/seed.sh");
  project.write("src/users.py", users("fetch_user"));
  project.write("src/mail.py", mail('    log.info("receipt for %s", order.id)\n'));
  project.commit("Tidy the payment code");
  assert.deepEqual(
    [before.length, live().filter(({ status }) => status === "stale").length],
    [300, 50],
  );

  const assertSettled = () => {
    const after = new Map(live().map((claim) => [claim.claim, claim]));
    for (const { claim, text, status } of before) {
      const settled = rightText(text);
      const now = after.get(claim) ?? project.holo("show", claim);
      assert.deepEqual([now.text, now.status], settled ? [settled, status] : [text, "retracted"]);
    }
  };
  return { project, rightText, assertSettled };
}
