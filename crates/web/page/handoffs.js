// Handoffs, and the gate's verdict on whether work may continue from one.

/** @import { Handoff } from "./api.js" */
/** @import { Route } from "./route.js" */

import * as api from "./api.js";
import { h, later } from "./dom.js";
import { badge, bullets, byline, claimRow, counted, empty, excerpt, idLink } from "./parts.js";
import { meta, numberedPager, prose, row, section, shortId } from "./parts.js";

/** @type {(route: Route) => Promise<HTMLElement>} */
export async function handoffList({ page }) {
  const { items, more } = await api.handoffs(page);
  const rows = items.map((it) =>
    row(it.id, excerpt(it.objective), meta(shortId(it.id), ...byline(it))),
  );
  const none = rows.length === 0 && empty("There are no handoffs here. holo handoff records one.");
  return h("div", "", rows, none, numberedPager(page, more));
}

/** @param {Handoff} handoff */
export function handoffDetail(handoff) {
  const { id, objective, next, done, constraints, questions, parent } = handoff;
  const lists = Object.entries({
    Done: done,
    Constraints: constraints,
    "Open questions": questions,
  });
  return h(
    "article",
    "",
    meta(h("b", "", "handoff"), shortId(id), ...byline(handoff)),
    h("h2", "", prose(objective)),
    parent && meta("reopens", idLink(parent)),
    section("Gate", later(verdict(id))),
    next && section("Next", prose(next)),
    lists.map(([title, lines]) => lines.length > 0 && section(title, bullets(lines))),
  );
}

/** @param {string} id */
async function verdict(id) {
  const { gate, changed } = await api.gate(id);
  const summary = gate.reasons.join("; ") || "every claim it carried is as it was";
  const since = `${counted(gate.later_entries, "entry", "entries")} since`;
  const changes = changed.items.map((claim) => {
    const change = gate.changes.find((it) => it.claim === claim.claim);
    const reasons = change?.reasons.filter((reason) => !claim.reasons.includes(reason)) ?? [];
    return h(
      "li",
      "card",
      claimRow(claim),
      change && meta("carried as", badge(change.was), ...reasons),
    );
  });
  return [
    meta(badge(gate.status), `${summary} · ${since}`),
    h("ul", "cards", changes),
    changed.more && h("p", "notice", `holo resume ${id.slice(0, 8)} lists the rest.`),
  ];
}
