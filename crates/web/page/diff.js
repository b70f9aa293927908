// Two texts, with the words that differ marked.

import { h } from "./dom.js";
import { characters } from "./parts.js";

/** @typedef {{same: string} | {was: string, now: string}} Run */

const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });
/** Comparing is quadratic. Beyond this, all between the first difference and the last is one. */
const MOST_PAIRS = 250_000;

/**
 * One above the other, with long stretches of what they share cut.
 * @param {string} was
 * @param {string} now
 * @param {{context?: number, labels?: [string, string]}} [look]  `context` is
 *   how many characters are kept on each side of a difference.
 */
export function diff(was, now, { context = 60, labels = ["was", "now"] } = {}) {
  const runs = compare(words(was), words(now));
  /** @type {(side: "was" | "now", label: string) => HTMLElement} */
  const line = (side, label) => {
    const pieces = runs.map((run, at) =>
      "same" in run
        ? shortened(
            run.same,
            at === 0 && runs.length > 1 ? 0 : context,
            at < runs.length - 1 ? context : 0,
          )
        : run[side] && h(side === "was" ? "del" : "ins", "", run[side]),
    );
    return h("div", side, h("dt", "", label), h("dd", "", pieces));
  };
  return h("dl", "change", line("was", labels[0]), line("now", labels[1]));
}

/** As one text, the way a proofreader marks it. @type {(was: string, now: string) => HTMLElement} */
export function redline(was, now) {
  /** @type {(run: Run) => import("./dom.js").Child[]} */
  const marked = (run) =>
    "same" in run
      ? [run.same]
      : [run.was && h("del", "", run.was), run.now && h("ins", "", run.now)];
  const pieces = compare(words(was), words(now)).flatMap(marked);
  return h("span", { class: "text redline", dir: "auto" }, pieces);
}

/** @param {string} text */
const words = (text) => Array.from(WORDS.segment(text), ({ segment }) => segment);

/** @type {(text: string, head: number, tail: number) => string} */
function shortened(text, head, tail) {
  const all = characters(text);
  if (all.length <= head + tail + 1) return text;
  return [...all.slice(0, head), "…", ...all.slice(all.length - tail)].join("");
}

/** @type {(was: string[], now: string[]) => Run[]} */
function compare(was, now) {
  const shortest = Math.min(was.length, now.length);
  let [start, end] = [0, 0];
  while (start < shortest && was[start] === now[start]) start += 1;
  while (start + end < shortest && was.at(-1 - end) === now.at(-1 - end)) end += 1;
  const [old, fresh] = [was, now].map((side) => side.slice(start, side.length - end));
  const middle =
    old.length * fresh.length > MOST_PAIRS
      ? [{ was: old.join(""), now: fresh.join("") }]
      : align(old, fresh);
  const [before, after] = [was.slice(0, start), was.slice(was.length - end)];
  return joined([{ same: before.join("") }, ...middle, { same: after.join("") }]);
}

/** One run for each word, by the longest common subsequence. @type {(was: string[], now: string[]) => Run[]} */
function align(was, now) {
  const common = Array.from({ length: was.length + 1 }, () => new Uint32Array(now.length + 1));
  for (let i = was.length - 1; i >= 0; i -= 1) {
    for (let j = now.length - 1; j >= 0; j -= 1) {
      common[i][j] =
        was[i] === now[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  /** @type {Run[]} */
  const runs = [];
  for (let [i, j] = [0, 0]; i < was.length || j < now.length;) {
    if (was[i] === now[j]) {
      runs.push({ same: was[i] });
      [i, j] = [i + 1, j + 1];
    } else if (j === now.length || (i < was.length && common[i + 1][j] >= common[i][j + 1])) {
      runs.push({ was: was[i++], now: "" });
    } else {
      runs.push({ was: "", now: now[j++] });
    }
  }
  return runs;
}

/** Joins neighbours of one sort, and drops what is empty. @param {Run[]} runs */
function joined(runs) {
  /** @type {Run[]} */
  const whole = [];
  for (const run of runs.filter((run) => Object.values(run).some(Boolean))) {
    const last = whole.at(-1);
    if (last && "same" in last && "same" in run) last.same += run.same;
    else if (last && "was" in last && "was" in run) {
      last.was += run.was;
      last.now += run.now;
    } else whole.push(run);
  }
  return whole;
}
