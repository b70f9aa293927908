// The log, latest first, with one lane for each strand and a line for each hash link.

/** @import { Entry } from "./replies.js" */
/** @import { Route } from "./route.js" */

import * as api from "./api.js";
import { h } from "./dom.js";
import { graph } from "./graph.js";
import { byline, empty, excerpt, kindOf, meta, pager, row, shortId } from "./parts.js";
import { to } from "./route.js";
import { keep, recall } from "./session.js";

/** For each cursor that was reached, the one before it: the log can be read only backwards. */
const laterCursors = recall("timeline", /** @type {Record<string, string>} */ ({}));

/** @type {(route: Route) => Promise<HTMLElement>} */
export async function timeline({ before }) {
  const { items, more } = await api.timeline(before);
  if (items.length === 0) return empty("There are no entries here.");

  const strands = [...new Set(items.map(({ strand }) => strand))].sort();
  const vertices = items.map((entry) => {
    const lane = strands.indexOf(entry.strand);
    return { id: entry.id, lane, look: `strand-${lane % 4}`, content: entryRow(entry) };
  });
  // An entry's link along its own strand comes first, unless it starts the strand.
  const edges = items.flatMap(({ id, seq, links = [] }) =>
    links.map((lower, index) => ({ upper: id, lower, dashed: index > 0 || seq === 1 })),
  );
  const [later, earlier] = [laterCursors[before ?? ""], items[items.length - 1].id];
  keep("timeline", Object.assign(laterCursors, { [earlier]: before ?? "" }));
  return h(
    "div",
    "timeline",
    graph(vertices, edges),
    pager(
      ["Latest", before && to({ view: "timeline" })],
      ["Later", later !== undefined && to({ view: "timeline", before: later }), "prev"],
      ["Earlier", more && to({ view: "timeline", before: earlier }), "next"],
    ),
  );
}

/** @param {Entry} entry */
export function entryRow(entry) {
  const { id, strand, seq, text, reason } = entry;
  const place = h(
    "code",
    { title: `Entry ${seq} of strand ${strand}` },
    `${strand?.slice(0, 4)}:${seq}`,
  );
  return row(
    id,
    meta(h("b", "", kindOf(entry)), shortId(id), strand && place, ...byline(entry)),
    (text || reason) && excerpt(text ?? reason),
  );
}
