// The ledger as a whole: whether it verifies, and the strands it is made of.

/** @import { Health, Survey, Verified } from "./api.js" */

import { h, later } from "./dom.js";
import { bullets, counted, idLink, meta, section, tone } from "./parts.js";
import { to } from "./route.js";

/** Problems and strands beyond this many are counted, not listed. */
const LISTED = 30;

/** @param {Survey} survey */
export const overview = ({ verified, health }) =>
  h("article", "", later(verified.then(verdict)), later(health.then(contents)), shortcuts());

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
    bullets(problems.slice(0, LISTED).map((it) => `${it.file}, line ${it.line}: ${it.message}`)),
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
  const titles = ["Strand", "Entries", "Last entry", "Standing"].map((it) => h("th", "", it));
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

function shortcuts() {
  const keys = { "/": "search", j: "next", k: "previous", n: "note", r: "refresh", Esc: "close" };
  const items = Object.entries(keys).map(([key, does]) => h("span", "", h("kbd", "", key), does));
  return section("Keys", meta(...items));
}
