// What the server can be asked. The other end is `src/api.rs`, `src/chat.rs` and `src/drafts.rs`.

/** @import { Applied, Claim, Draft, Entry, Findings, Found, Gate, Group } from "./replies.js" */
/** @import { Handoff, Health, History, Page, Progress, Proposal, Question } from "./replies.js" */
/** @import { Queue, ScopeTree, Subject, Turn, Verified } from "./replies.js" */

/** @typedef {Record<string, string | number | undefined>} Query */

/** Under the page's own referrer policy, a browser may send `Origin: null`. @type {RequestInit} */
const WITH_ORIGIN = { referrerPolicy: "same-origin" };

/** The server's refusal. */
export class Refusal extends Error {
  /** @param {{code: string, message: string, near?: string[], proposals?: Proposal[]}} error */
  constructor({ code, message, near, proposals = [] }) {
    super(near ? `${message}. Did you mean ${near.join(" or ")}?` : message);
    this.code = code;
    /** What a guarded write became. */
    this.proposals = proposals;
  }
}

/** @type {(filter: Query) => Promise<Page<Claim>>} */
export const claims = (filter) => get("claims", filter);

/** @type {(ids: string[]) => Promise<(?Claim)[]>} */
export const versions = (ids) => get("versions", { ids: ids.join(",") });

/** @type {(q: string, page: number) => Promise<Found>} */
export const search = (q, page) => get("search", { q, page });

/** @type {(id: string) => Promise<Subject>} */
export const show = (id) => get("show", { id });

/** @type {() => Promise<Queue>} */
export const review = () => get("review");

/** @type {(id: string) => Promise<?Group>} */
export const group = (id) => get("group", { id });

/** @type {() => Promise<ScopeTree>} */
export const scopes = () => get("scopes");

/** @type {() => Promise<Findings>} */
export const findings = () => get("findings");

/** @type {(page: number) => Promise<Page<Question>>} */
export const questions = (page) => get("questions", { page });

/** @type {(page: number) => Promise<Page<Proposal>>} */
export const proposals = (page) => get("proposals", { page });

/** @type {(before?: string) => Promise<Page<Entry>>} */
export const timeline = (before) => get("timeline", { before });

/** @type {(page: number) => Promise<Page<Handoff>>} */
export const handoffs = (page) => get("handoffs", { page });

/** @type {(id: string) => Promise<{gate: Gate, changed: Page<Claim>}>} */
export const gate = (id) => get("gate", { id });

/** @type {() => Promise<Health>} */
export const health = () => get("health");

/** @type {() => Promise<Verified>} */
export const verify = () => get("verify");

/** @type {() => Promise<string[]>} */
export const head = () => get("head");

/** @type {(draft: Draft) => Promise<Applied>} */
export const apply = async (draft) => (await post("apply", draft)).json();

/** @type {(draft: Draft) => Promise<{warnings: string[]}>} */
export const rehearse = async (draft) => (await post("rehearse", draft)).json();

/** @type {(conversation: string) => Promise<History>} */
export const history = (conversation) => get("chat", { conversation });

/** @param {string} conversation */
export const forget = (conversation) =>
  send(`chat?${encode({ conversation })}`, { method: "DELETE", ...WITH_ORIGIN });

/**
 * Takes a turn. The reply is one JSON object to a line, and the last has `turn` or `error`.
 * @param {{conversation: string, question: string}} asked
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Turn>}
 */
export async function ask(asked, signal, onProgress) {
  const response = await post("chat", asked, signal);
  const reader = (response.body ?? stopped()).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value = stopped() } = await reader.read().catch(stopped);
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const { turn, error, ...progress } of lines.map((line) => JSON.parse(line))) {
      if (error) throw new Error(error.message);
      if (turn) return turn;
      onProgress(progress);
    }
  }
}

/** @param {Query} query  Empty values are left out. */
export function encode(query) {
  const given = Object.entries(query).filter(([, value]) => value);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/** @type {(route: string, query?: Query) => Promise<any>} */
const get = async (route, query = {}) => (await send(`${route}?${encode(query)}`)).json();

/** @type {(route: string, content: object, signal?: AbortSignal) => Promise<Response>} */
function post(route, content, signal) {
  const [headers, body] = [{ "content-type": "application/json" }, JSON.stringify(content)];
  return send(route, { method: "POST", headers, body, signal, ...WITH_ORIGIN });
}

/** @type {(route: string, request?: RequestInit) => Promise<Response>} */
async function send(route, request) {
  const response = await fetch(`api/${route}`, request).catch(stopped);
  if (response.ok) return response;
  const isJson = response.headers.get("content-type") === "application/json";
  throw isJson ? new Refusal((await response.json()).error) : new Error(await response.text());
}

/** @returns {never} */
function stopped() {
  throw new Error("The server has stopped. Run holo serve again, and open its new address.");
}
