// What the server can be asked, and the shapes it answers in. `src/api.rs` is the other end.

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
 */

/**
 * @template T
 * @typedef {{items: T[], more: boolean, partial?: boolean, capped?: boolean}} Page
 */

/** @typedef {Record<string, string | number | undefined>} Query */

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
async function get(route, query = {}) {
  const response = await fetch(`api/${route}?${encode(query)}`).catch(() => {
    throw new Error("The server has stopped. Run holo serve again, and open its new address.");
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Error(isJson ? (await response.json()).error.message : await response.text());
}
