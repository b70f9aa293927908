// The ledger as a whole: whether it verifies, and the strands it is made of.

/** @import { Health, Verified } from "./replies.js" */

import { h, later } from "./dom.js";
import { bullets, counted, idLink, legend, meta, section, tone } from "./parts.js";
import { to } from "./route.js";
import { survey } from "./survey.js";

/** Problems and strands beyond this many are counted, not listed. */
const LISTED = 30;

const KEYS = {
  "/": "search",
  j: "next",
  k: "previous",
  Enter: "go to what is open",
  Esc: "close",
  n: "note",
  r: "refresh",
};

export const overview = () =>
  h(
    "article",
    "",
    later(survey.verified.then(verdict)),
    later(survey.health.then(contents)),
    section("Keys", legend(KEYS)),
  );

/** @param {Verified} verified */
function verdict({ status, entries, problems, warnings }) {
  if (status === "ok") {
    return [
      h("h2", "", "The ledger verifies"),
      h("p", "why", `${counted(entries, "entry", "entries")}, with every byte and link checked.`),
      warnings.length > 0 && bullets(warnings.slice(0, LISTED)),
    ];
  }
  return [
    h("h2", "", "The ledger is damaged"),
    h(
      "p",
      "notice bad",
      `${counted(problems.length, "problem")}. holo verify lists them; holo repair sets the damage aside.`,
    ),
    bullets(
      problems
        .slice(0, LISTED)
        .map(({ file, line, message }) => `${file}, line ${line}: ${message}`),
    ),
  ];
}

/** @param {Health} health */
function contents({ claims, corrections, open_questions, strands, head }) {
  const present = Object.entries(claims).filter(([, count]) => count > 0);
  const tiles = present.map(([status, count]) => {
    const link = { class: `tile ${tone(status)}`, href: to({ view: "claims", status }) };
    return h("a", link, h("b", "", count.toLocaleString()), status);
  });
  const rows = strands.slice(0, LISTED).map(({ name, entries, last }) => {
    const cells = [
      h("code", "", name),
      entries.toLocaleString(),
      idLink(last),
      head.includes(last) ? "in the head" : "seen by another strand",
    ];
    return h(
      "tr",
      "",
      cells.map((cell) => h("td", "", cell)),
    );
  });
  const titles = ["Strand", "Entries", "Last entry", "Standing"].map((title) => h("th", "", title));
  return [
    section(
      "Claims in this workspace",
      h("div", "tiles", tiles),
      meta(counted(corrections, "correction"), counted(open_questions, "open question")),
    ),
    section(
      "Topology",
      h(
        "p",
        "why",
        `${counted(strands.length, "strand")}: one for each copy of the store that has written.`,
      ),
      rows.length > 0 && h("table", "", h("thead", "", h("tr", "", titles)), h("tbody", "", rows)),
    ),
  ];
}
