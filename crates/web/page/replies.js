// The shapes that the server answers in. Only the type checker reads this file.

/**
 * @template T
 * @typedef {{items: T[], more: boolean}} Page
 */

/**
 * @typedef {{time: string, author?: string, client?: string, branch?: string}} Provenance
 * @typedef {{cite: string, kind: string, path: ?string, status: ?string, was?: string,
 *   now?: string, moved_to?: string, why?: string}} Citation
 * @typedef {Provenance & {id: string, claim: string, text: ?string, status: string,
 *   reasons: string[], citations: Citation[], scope: ?string, depends?: string[], expires?: string,
 *   pinned: boolean, private?: boolean, offered?: Claim}} Claim
 * @typedef {Provenance & {id: string, kind: string, text: ?string, reason: ?string,
 *   citations?: string[], replaces?: string[], about?: string[], cause?: string, verdict?: string,
 *   strand?: string, seq?: number, links?: string[], act?: string}} Entry
 * @typedef {Provenance & {id: string, status: string, why?: string, change: ?string, text: ?string,
 *   reason: ?string, targets: Entry[], also?: Entry[], citations: string[], private?: boolean,
 *   needs_verification: boolean, guarded?: boolean}} Proposal
 * @typedef {Provenance & {id: string, objective: string, next: ?string, done: string[],
 *   constraints: string[], questions: string[], parent: ?string, status: string,
 *   closing?: Entry}} Handoff
 * @typedef {Provenance & {id: string, text: ?string, status: string, answer: ?string,
 *   other_answers?: string[], scope: ?string}} Question
 * @typedef {{state: string, version: string}} Target
 * @typedef {{claim: Claim & {history: Entry[], rivals: Claim[], erasure_waits?: boolean},
 *   version: ?Claim, target: Target, dependents: Page<Claim>}} Lineage
 * @typedef {({type: "claim"} & Lineage) | ({type: "question"} & Question)
 *   | ({type: "handoff"} & Handoff) | ({type: "proposal"} & Proposal)
 *   | {type: "other", entry: Entry & {episode?: Episode}}} Subject
 * @typedef {Page<Claim> & {named?: Subject, partial?: boolean, warnings?: string[]}} Found
 * @typedef {{claim: string, was_version: string, was: string, reasons: string[]}} Carried
 * @typedef {{status: string, reasons: string[], later_entries: number, changes: Carried[]}} Gate
 * @typedef {{entries: number, head: string[], claims: Record<string, number>, corrections: number,
 *   open_questions: number, strands: {name: string, entries: number, last: string}[]}} Health
 * @typedef {{status: "ok" | "broken", entries: number, head: string[], warnings: string[],
 *   problems: {file: string, line: number, message: string}[]}} Verified
 * @typedef {{path: string, claims: Record<string, number>, children: ScopeTree[]}} ScopeTree
 * @typedef {{file: string, line: number, column: number, text: string, term: string,
 *   message: string, change?: string, suggestion?: string, fixable: boolean}} Finding
 * @typedef {{files: string[], outdated: Finding[], doubts: Finding[], warnings: string[]}} Findings
 */

/**
 * The review queue.
 * @typedef {{id: string, date: string, subject: string}} Commit
 * @typedef {{kind: "value" | "renamed" | "removed" | "edited", place: string, was: string,
 *   now: ?string, commit: ?Commit}} EvidenceChange
 * @typedef {{action: "correct", text: string, certain: boolean, proposal?: string}
 *   | {action: "follow" | "retract" | "keep"}} Advice
 * @typedef {Claim & {key: string, changes: EvidenceChange[], advice: ?Advice,
 *   withdraws?: boolean}} Item
 * @typedef {{name: string, label: string, choice: string, version?: string}} Option
 * @typedef {{key: string, title: string, cause: string | object, claims: Item[], dependents: Item[],
 *   why: string[], options: Option[], recommended: ?string, because: ?string}} Group
 * @typedef {{claim: string, erased_by: ?string, reason: ?string}} Erasure
 * @typedef {{id: string, name: ?string, status: string, disturbed: string[]}} Episode
 * @typedef {{groups: Group[], proposals: Proposal[], questions: Question[], erasures: Erasure[],
 *   episodes?: Episode[], unreviewed?: {id: string, kind: string}[]}} Queue
 */

/**
 * Drafts, in the format of holo-agent's `Draft`, and what applying one comes to.
 * @typedef {{kind: "note", text: string, scope: ?string, cite: string[], private: boolean}
 *   | {kind: "correction", target: Target, text: string, reason: string, cite: string[]}
 *   | {kind: "confirmation", target: Target}
 *   | {kind: "retraction", target: Target, reason: string}
 *   | {kind: "settlement", key: string, option: string, text?: string, reason?: string,
 *      cite?: string[]}
 *   | {kind: "answer", question: string, text: string}
 *   | {kind: "approval", proposal: string}
 *   | {kind: "rejection", proposal: string, reason: string}
 *   | {kind: "closing", handoff: string}} Change
 * @typedef {{format: string, head: string[], changes: Change[]}} Draft
 * @typedef {{id?: string, claims?: Claim[], duplicate?: boolean, warnings?: string[],
 *   applied?: Applied[], refused?: (string | {message: string})[]}} Applied
 */

/**
 * The chat.
 * @typedef {{tool: string, about: string, error: ?string}} Step
 * @typedef {Claim & {cited: boolean, changed: boolean}} Source
 * @typedef {Extract<Change, {kind: "note" | "correction"}>} Suggestion
 * @typedef {{question: string, answer: string, time: string, steps: Step[], sources: Source[],
 *   drafts: {draft: {change: Suggestion}}[], unknown_ids: string[], ledger_changed: boolean,
 *   refused_calls: number}} Turn
 * @typedef {{text?: string, step?: Step, waiting?: boolean}} Progress
 * @typedef {{model: ?string, conversations: string[], turns: Turn[],
 *   unreadable?: {message: string}}} History
 */

export {};
