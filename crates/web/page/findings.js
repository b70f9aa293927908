// What `holo check` finds in the instruction files: CLAUDE.md, AGENTS.md and their kin.

/** @import { Finding } from "./replies.js" */

import * as api from "./api.js";
import { diff } from "./diff.js";
import { h } from "./dom.js";
import { counted, empty, meta, toRun } from "./parts.js";

/** How much of a line is shown on each side of the term. */
const CONTEXT = 80;

export async function findingList() {
  const { files, outdated, doubts, warnings } = await api.findings();
  if (files.length === 0)
    return empty("There is no CLAUDE.md, AGENTS.md or other instruction file here.");
  const fixable = outdated.filter((finding) => finding.fixable).length;
  const verdict =
    outdated.length > 0 ? counted(outdated.length, "outdated mention") : "Nothing is outdated";
  const doubtful = `${counted(doubts.length, "name")} that the repository never had`;
  return h(
    "article",
    "findings",
    h("h2", "", verdict),
    meta("Checked", ...files.map((file) => h("code", "", file))),
    warnings.map((warning) => h("p", "notice warn", warning)),
    fixable > 0 &&
      toRun(`holo can mend ${fixable.toLocaleString()} by itself:`, "holo check --fix", "accent"),
    h("ul", "cards", outdated.map(card)),
    doubts.length > 0 &&
      h("details", "", h("summary", "", doubtful), h("ul", "cards", doubts.map(card))),
  );
}

/** @param {Finding} finding */
const card = (finding) =>
  h(
    "li",
    "card",
    meta(h("code", "cite", `${finding.file}:${finding.line}`), finding.change),
    h("p", "text", finding.message),
    line(finding),
  );

/** The line, with the suggestion in the term's place if there is one. @param {Finding} finding */
function line({ text, column, term, suggestion }) {
  const points = [...text];
  const [before, rest] = [points.slice(0, column - 1).join(""), points.slice(column - 1).join("")];
  if (!rest.startsWith(term)) return h("code", "source", text);
  const after = rest.slice(term.length);
  if (!suggestion) return h("code", "source", before, h("mark", "", term), after);
  return diff(text, before + suggestion + after, {
    context: CONTEXT,
    labels: ["says", "should say"],
  });
}
