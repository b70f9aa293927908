// Two ways to keep claims in the reference server's graph, and to read them back with care.

/** @typedef {import("./memory.js").Memory} Memory */
/** @typedef {import("./memory.js").Graph} Graph */
/** @typedef {{topic: string, text: string}} Statement */
/** @typedef {{current: string[], uncertain: string[], replaced: string[][]}} Recall */

/**
 * @typedef {{op: "open", state: string, workspace: string}
 *   | {op: "remember", claim: Statement, cite: string | null, depends: Statement | null}
 *   | {op: "correct", old: string[], claim: Statement}
 *   | {op: "race", old: string, claims: Statement[]}
 *   | {op: "retract", claim: Statement}
 *   | {op: "contradict", claims: Statement[]}
 *   | {op: "ask", question: Statement}
 *   | {op: "answer", question: Statement, answer: string}
 *   | {op: "handoff" | "resume", name: string}
 *   | {op: "recall"}} Request
 */

/**
 * @typedef {object} Usage
 * @property {(statement: Statement) => string} entity The name of the entity that holds it.
 * @property {(memory: Memory, statement: Statement, type: string) => Promise<void>} add
 * @property {(memory: Memory, old: string[], claim: Statement) => Promise<void>} correct
 * @property {(graph: Graph) => Recall} recall
 */

const SUPERSEDED = "superseded";

/**
 * As the server's README has it: an entity for each topic, and an observation for each fact.
 * @type {Usage}
 */
export const edited = {
  entity: ({ topic }) => topic,
  async add(memory, { topic, text }, type) {
    await memory.create(topic, type);
    await memory.observe(topic, text);
  },
  async correct(memory, old, { topic, text }) {
    await memory.forget(topic, old);
    await memory.observe(topic, text);
  },
  recall(graph) {
    const live = new Map(graph.entities.map((it) => [it.name, it.observations]));
    const rivals = graph.entities.filter((it) => it.observations.length > 1).map((it) => it.name);
    return read(graph, live, rivals);
  },
};

/**
 * Made to suit this benchmark: an entity for each version, and a relation for each correction.
 * @type {Usage}
 */
export const versioned = {
  entity: ({ text }) => text,
  async add(memory, { topic, text }, type) {
    await memory.create(text, type === "fact" ? topic : type);
  },
  async correct(memory, old, { topic, text }) {
    await memory.create(text, topic);
    await memory.forget(text, [SUPERSEDED]);
    for (const replaced of old) {
      await memory.observe(replaced, SUPERSEDED);
      await memory.relate(text, "replaces", replaced);
    }
  },
  recall(graph) {
    const live = graph.entities.filter((it) => !it.observations.includes(SUPERSEDED));
    const rivals = live.filter((it) => live.some((o) => o !== it && o.entityType === it.entityType));
    const texts = new Map(live.map((it) => [it.name, [it.name]]));
    return read(graph, texts, rivals.map((it) => it.name));
  },
};

/**
 * Doubts what is asked, contested, or rests on anything that is contested or gone.
 * @param {Graph} graph
 * @param {Map<string, string[]>} live The texts of each entity that still stands.
 * @param {string[]} rivals The entities on whose topic there is more than one claim.
 * @returns {Recall}
 */
function read({ entities, relations }, live, rivals) {
  /** @param {string} type */
  const related = (type) => relations.filter((it) => it.relationType === type);
  const doubted = new Set([
    ...rivals,
    ...entities.filter((it) => it.entityType === "question").map((it) => it.name),
    ...related("contradicts").flatMap((it) => [it.from, it.to]),
  ]);
  /** @type {(name: string) => boolean} */
  const stands = (name) =>
    live.has(name) &&
    !doubted.has(name) &&
    related("depends_on").every((it) => it.from !== name || stands(it.to));
  return {
    current: [...live].flatMap(([name, texts]) => (stands(name) ? texts : [])),
    uncertain: [...live].flatMap(([name, texts]) => (stands(name) ? [] : texts)),
    replaced: related("replaces").map((it) => [it.to, it.from]),
  };
}
