// What the server can be asked, and the shapes it answers in. The other end is `src/api.rs`
// and `src/chat.rs`.

/**
 * @typedef {{time: string, author?: string, client?: string, branch?: string}} Provenance
 * @typedef {{cite: string, status: ?string, was?: string, now?: string, moved_to?: string,
 *   why?: string}} Citation
 * @typedef {Provenance & {id: string, claim: string, text: ?string, status: string,
 *   reasons: string[], citations: Citation[], scope: ?string, depends?: string[], expires?: string,
 *   pinned: boolean, private?: boolean, offered?: Claim}} Claim
 * @typedef {Provenance & {id: string, kind: string, text: ?string, reason: ?string,
 *   citations?: string[], replaces?: string[], about?: string[], cause?: string, verdict?: string,
 *   strand?: string, seq?: number, links?: string[], act?: string}} Entry
 * @typedef {Provenance & {id: string, status: string, why?: string, change: ?string, text: ?string,
 *   reason: ?string, targets: Entry[], citations: string[], private?: boolean}} Proposal
 * @typedef {Provenance & {id: string, objective: string, next: ?string, done: string[],
 *   constraints: string[], questions: string[], parent: ?string}} Handoff
 * @typedef {Provenance & {id: string, text: ?string, status: string, answer: ?string}} Question
 * @typedef {{claim: Claim & {history: Entry[], rivals: Claim[]}, target: object,
 *   dependencies: Page<Claim>, dependents: Page<Claim>}} Lineage
 * @typedef {({type: "claim"} & Lineage) | ({type: "question"} & Question)
 *   | ({type: "handoff"} & Handoff) | ({type: "proposal"} & Proposal)
 *   | {type: "other", entry: Entry}} Subject
 * @typedef {{status: string, reasons: string[], later_entries: number,
 *   changes: {claim: string, was: string, now: string, reasons: string[]}[]}} Gate
 * @typedef {{entries: number, head: string[], claims: Record<string, number>, corrections: number,
 *   open_questions: number, strands: {name: string, entries: number, last: string}[]}} Health
 * @typedef {{status: "ok" | "broken", entries: number, head: string[], warnings: string[],
 *   problems: {file: string, line: number, message: string}[]}} Verified
 * @typedef {{tool: string, about: string, error: ?string}} Step
 * @typedef {Claim & {cited: boolean, changed: boolean}} Source
 * @typedef {{change: {text: string, cite: string[], reason?: string, target?: {version: string}}}} Draft
 * @typedef {{question: string, answer: string, time: string, steps: Step[], sources: Source[],
 *   drafts: {draft: Draft}[], unknown_ids: string[], ledger_changed: boolean,
 *   refused_calls: number}} Turn
 * @typedef {{text?: string, step?: Step, waiting?: boolean}} Progress
 */

/**
 * @template T
 * @typedef {{items: T[], more: boolean, partial?: boolean, warnings?: string[]}} Page
 */

/** @typedef {Record<string, string | number | undefined>} Query */

/** Under the page's own referrer policy, a browser may send `Origin: null`. @type {RequestInit} */
const WITH_ORIGIN = { referrerPolicy: "same-origin" };

/** @type {(status: string | undefined, page: number) => Promise<Page<Claim>>} */
export const claims = (status, page) => get("claims", { status, page });

/** @type {(q: string, page: number) => Promise<Page<Claim>>} */
export const search = (q, page) => get("search", { q, page });

/** @type {(id: string) => Promise<Subject>} */
export const show = (id) => get("show", { id });

/** @type {(before?: string) => Promise<Page<Entry>>} */
export const timeline = (before) => get("timeline", { before });

/** @type {(page: number) => Promise<Page<Handoff>>} */
export const handoffs = (page) => get("handoffs", { page });

/** @type {(id: string) => Promise<{gate: Gate, changed: Page<Claim>}>} */
export const gate = (id) => get("gate", { id });

/** @type {() => Promise<Health>} */
export const health = () => get("health");

/** @type {(conversation: string) => Promise<{model: ?string, conversations: string[], turns: Turn[]}>} */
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
  const [headers, body] = [{ "content-type": "application/json" }, JSON.stringify(asked)];
  const response = await send("chat", { method: "POST", headers, body, signal, ...WITH_ORIGIN });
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

/** The two answers that cost a pass over the whole ledger, asked for once per refresh. */
export const survey = () => ({
  health: health(),
  verified: /** @type {Promise<Verified>} */ (get("verify")),
});

/** @typedef {ReturnType<typeof survey>} Survey */

/** @param {Query} query  Empty values are left out. */
export function encode(query) {
  const given = Object.entries(query).filter(([, value]) => value);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/** @type {(route: string, query?: Query) => Promise<any>} */
const get = async (route, query = {}) => (await send(`${route}?${encode(query)}`)).json();

/** @type {(route: string, request?: RequestInit) => Promise<Response>} */
async function send(route, request) {
  const response = await fetch(`api/${route}`, request).catch(stopped);
  if (response.ok) return response;
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Error(isJson ? (await response.json()).error.message : await response.text());
}

/** @returns {never} */
function stopped() {
  throw new Error("The server has stopped. Run holo serve again, and open its new address.");
}
