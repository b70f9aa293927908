// Handoffs, and the gate's verdict on whether work may continue from one.

/** @import { Carried, Claim, Handoff } from "./replies.js" */
/** @import { Route } from "./route.js" */

import * as api from "./api.js";
import { h, later } from "./dom.js";
import { draftedBadge } from "./draft.js";
import { badge, bullets, byline, counted, empty, excerpt, heading, idLink } from "./parts.js";
import { meta, numberedPager, prose, row, section, shortId } from "./parts.js";
import { claimRow } from "./standing.js";
import { version } from "./versions.js";
import { actionButton } from "./writer.js";

/** @type {(route: Route) => Promise<HTMLElement>} */
export async function handoffList({ page }) {
  const { items, more } = await api.handoffs(page);
  const none = items.length === 0 && empty("There are no handoffs here. holo handoff records one.");
  return h("div", "", items.map(handoffRow), none, numberedPager(page, more));
}

/** @param {Handoff} handoff */
export function handoffRow(handoff) {
  const { id, objective, status } = handoff;
  const standing = badge(status);
  // Only one on each branch is open, so few need the gate. If it fails, their detail says why.
  if (status === "open")
    api.gate(id).then(
      ({ gate }) => standing.after(badge(gate.status)),
      () => {},
    );
  return row(id, excerpt(objective), meta(standing, shortId(id), ...byline(handoff)));
}

/** @param {Handoff} handoff */
export function handoffDetail(handoff) {
  const { id, objective, next, done, constraints, questions, parent, closing } = handoff;
  const close = actionButton({}, "Close it as finished", [{ kind: "closing", handoff: id }]);
  const lists = Object.entries({
    Done: done,
    Constraints: constraints,
    "Open questions": questions,
  });
  return h(
    "article",
    "",
    meta(h("b", "", "handoff"), handoff.status, shortId(id), ...byline(handoff), draftedBadge(id)),
    heading(objective),
    parent && meta("reopens", idLink(parent)),
    handoff.status === "open" && !closing && h("div", "actions", close),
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
  const changes = await Promise.all(
    changed.items.flatMap((today) =>
      gate.changes
        .filter(({ claim }) => claim === today.claim)
        .map((carried) => change(carried, today)),
    ),
  );
  return [
    meta(badge(gate.status), `${summary} · ${since}`),
    h("ul", "cards", changes),
    changed.more && h("p", "notice", `holo resume ${id.slice(0, 8)} lists the rest.`),
  ];
}

/** The text that was carried, and then today's. @type {(carried: Carried, today: Claim) => Promise<HTMLElement>} */
async function change({ was, was_version }, today) {
  const carriedAs = meta("carried as", badge(was));
  const then = was_version === today.id ? null : await version(was_version);
  if (!then) return h("li", "card", carriedAs, claimRow(today));
  return h(
    "li",
    "card",
    carriedAs,
    claimRow({ ...then, reasons: [] }),
    meta("today"),
    claimRow(today),
  );
}
