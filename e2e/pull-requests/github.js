// Stands in for GitHub: a private repository over HTTP, actions/checkout, and the runner.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";

import YAML from "yaml";

import { ROOT, Repository, exits, run } from "./repository.js";

export const ACTION = YAML.parse(fs.readFileSync(path.join(ROOT, "action.yml"), "utf8"));
export const TOKEN = "the-job's-token";

const AUTHORIZATION = `basic ${btoa(`x-access-token:${TOKEN}`)}`;

/** Serves `origin` with git's own server, and returns the server's URL. */
export async function serve(t, origin) {
  origin.git("config", "uploadpack.allowFilter", "true");
  const server = http.createServer(async (request, response) => {
    if (request.headersDistinct.authorization?.join() !== AUTHORIZATION) {
      return response.writeHead(401).end();
    }
    const url = new URL(request.url, "http://localhost");
    const env = {
      ...origin.env,
      GIT_PROJECT_ROOT: origin.home,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: request.headers["git-protocol"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      CONTENT_TYPE: request.headers["content-type"],
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
    };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    request.pipe(backend.stdin).on("error", () => {});
    const reply = Buffer.concat(await backend.stdout.toArray());
    const end = reply.indexOf("\r\n\r\n");
    const headers = reply.subarray(0, end).toString().split("\r\n");
    response.writeHead(200, headers.flatMap((line) => line.split(": "))).end(reply.subarray(end + 4));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** One run of a workflow. `github` is its context: `server_url`, `event_name`, `event`, `ref` and `sha`. */
export class Job {
  constructor(origin, github) {
    const workspace = fs.mkdtempSync(path.join(origin.home, "workspace-"));
    const event = { repository: { default_branch: "main" }, ...github.event };
    this.origin = origin;
    this.github = { token: TOKEN, action_path: ROOT, workspace, ...github, event };
  }

  /** The git commands of actions/checkout, with its inputs. */
  async checkout({ ref = this.github.sha, depth = 1, filter, sparse, persist = true, folder = "." } = {}) {
    const { server_url, workspace } = this.github;
    const clone = new Repository(this.origin, path.join(path.basename(workspace), folder));
    const header = `http.${server_url}/.extraheader`;
    clone.git("remote", "add", "origin", `${server_url}/${path.basename(this.origin.root)}`);
    clone.git("config", header, `AUTHORIZATION: ${AUTHORIZATION}`);
    filter ??= sparse && "blob:none";
    const limits = [depth && `--depth=${depth}`, filter && `--filter=${filter}`].filter(Boolean);
    const refs = [`+${ref}:refs/remotes/pull/7/merge`, ...(depth ? [] : ["+refs/heads/*:refs/remotes/origin/*"])];
    exits(0, await clone.run("git", "fetch", "--no-tags", ...limits, "origin", ...refs));
    if (sparse) exits(0, await clone.run("git", "sparse-checkout", "set", sparse));
    exits(0, await clone.run("git", "checkout", "--force", ref));
    if (!persist) clone.git("config", "--unset", header);
    this.clone = clone;
    return this;
  }

  /** Runs the Action as action.yml describes it. */
  action(given = {}, variables = {}) {
    const contexts = { github: this.github, inputs: {} };
    const lookUp = (_, name) => name.split(".").reduce((value, key) => value?.[key], contexts) ?? "";
    const expand = (text = "") => text.replace(/\$\{\{ (\S+) \}\}/g, lookUp);
    for (const [name, input] of Object.entries(ACTION.inputs)) {
      contexts.inputs[name] = given[name] ?? expand(input.default);
    }
    const [step] = ACTION.runs.steps;
    const env = { ...this.origin.env, GITHUB_ACTIONS: "true", RUNNER_TEMP: this.origin.home, ...variables };
    for (const name of ["action_path", "event_name", "ref", "server_url", "sha", "workspace"]) {
      env[`GITHUB_${name.toUpperCase()}`] = this.github[name];
    }
    for (const [name, value] of Object.entries(step.env)) env[name] = expand(value);
    const shell = ["--noprofile", "--norc", "-eo", "pipefail", "-c", expand(step.run)];
    return run("bash", shell, { cwd: this.github.workspace, env });
  }
}

/** Each annotation in a job's log, as `LEVEL FILE:LINE COMMIT`, less the parts that it lacks. */
export function annotations(log) {
  return [...log.matchAll(/^::(error|warning|notice)(?: file=(.*?),line=(\d+))?.*$/gm)].map(([text, level, file, line]) =>
    [level, file && `${file}:${line}`, text.match(/Changed by ([0-9a-f]{8})/)?.[1]].filter(Boolean).join(" "),
  );
}
