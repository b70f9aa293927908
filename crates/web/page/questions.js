// Questions, the open ones first, and answering one.

/** @import { Question } from "./replies.js" */
/** @import { Route } from "./route.js" */

import * as api from "./api.js";
import { button, h } from "./dom.js";
import { draftedBadge } from "./draft.js";
import { answerForm } from "./forms.js";
import { KEYS, withKey } from "./options.js";
import { badge, bullets, byline, clipped, empty, excerpt, heading, meta } from "./parts.js";
import { numberedPager, prose, row, section, shortId } from "./parts.js";

/** @type {(route: Route) => Promise<HTMLElement>} */
export async function questionList({ page }) {
  const { items, more } = await api.questions(page);
  const none = items.length === 0 && empty("There are no questions here. holo ask records one.");
  return h("div", "", items.map(questionRow), none, numberedPager(page, more));
}

/** @param {Question} question */
export const questionRow = ({ id, text, answer, status, scope }) =>
  row(
    id,
    excerpt(text),
    answer && h("p", { class: "why", dir: "auto" }, clipped(answer)),
    meta(badge(status), shortId(id), scope, draftedBadge(id)),
  );

/** @param {Question} question */
export function questionDetail(question) {
  const { id, status, text, answer, other_answers } = question;
  const shortcut = { "aria-keyshortcuts": KEYS.correct };
  const reply = button(shortcut, withKey("Answer it", KEYS.correct), () => answerForm(id));
  return h(
    "article",
    "",
    meta(h("b", "", "question"), badge(status), shortId(id), ...byline(question), draftedBadge(id)),
    heading(text),
    status === "open" && h("div", "actions", reply),
    answer && section("Answer", prose(answer)),
    other_answers && section("Other answers", bullets(other_answers)),
  );
}
