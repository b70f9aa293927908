//! Writes the live claims and open questions as a Markdown page.

use std::collections::BTreeMap;

use holo_claims::{Claim, Event, State};
use holo_receipts::{Kind, Scope};
use holo_store::Tag;
use holo_text::plain;

use super::handle::Upkeep;
use crate::error::Result;
use crate::read::{fold_claims, questions_tagged};
use crate::view::QuestionView;

// Between these markers, importing the page as notes adds nothing.
const OPENING: &str = "<!-- holo:begin (written by `holo export --markdown`) -->\n\n# Memory\n";
const CLOSING: &str = "\n<!-- holo:end -->\n";

impl Upkeep<'_> {
    /// The live claims by scope, oldest first, then the open questions. A corrected claim keeps its place.
    pub fn markdown(&self) -> Result<String> {
        let snapshot = self.ledger.store.read()?;
        let mut roots = Vec::new();
        // A claim whose first version was lost is found by its corrections.
        for kind in [Kind::Claim, Kind::Correction] {
            roots.extend(snapshot.tagged(Tag::Kind(kind))?.iter().map(|event| event.roots()[0]));
        }
        let mut claims =
            self.ledger.with_clearances(&snapshot, fold_claims(snapshot.histories(roots)?))?;
        let mut asked = questions_tagged(&snapshot, Tag::Kind(Kind::Question))?;
        drop(snapshot);

        claims.retain(|claim| !matches!(claim.state(), State::Erased(_)));
        claims.retain(|claim| !claim.current().private && claim.unapproved().is_empty());
        claims.sort_by_key(|claim| claim.history().events().first().map(Event::order));
        let mut sections: BTreeMap<Option<&Scope>, String> = BTreeMap::new();
        for claim in &claims {
            for side in claim.sides().filter(|side| side.text().is_some()) {
                sections.entry(side.scope()).or_default().push_str(&item(claim, side));
            }
        }

        let mut page = OPENING.to_owned();
        for (scope, items) in sections {
            page.extend(scope.map(|scope| format!("\n## {}\n", escape(scope.as_str()))));
            page.extend(["\n", &items]);
        }
        asked.retain(QuestionView::is_open);
        if !asked.is_empty() {
            page.push_str("\n# Open questions\n\n");
            page.extend(
                asked.iter().rev().map(|question| bullet(question.id, question.text.as_deref())),
            );
        }
        Ok(page + CLOSING)
    }
}

fn item(claim: &Claim, version: &Event) -> String {
    let binding = claim.bindings(version).next().unwrap_or(version);
    let mut details = Vec::new();
    details.extend((claim.state() == State::Conflicted).then(|| "conflicted".to_owned()));
    details.extend(claim.is_pinned().then(|| "pinned".to_owned()));
    details.extend(version.reason().map(|reason| format!("corrected: {reason}")));
    details.extend(binding.citations().iter().map(|citation| format!("cites {citation}")));
    details.extend(binding.refs.depends.iter().map(|id| format!("depends on {id:.8}")));
    details.extend(binding.expires().map(|at| format!("expires {at:.0}")));

    let mut item = bullet(version.id, version.text());
    item.extend(details.iter().map(|detail| format!("  - {}\n", escape(detail))));
    item
}

/// The id comes first, so stored text never starts a line, where far more is markup.
fn bullet(id: holo_chain::EntryId, text: Option<&str>) -> String {
    format!("- `{id:.8}` {}\n", escape(text.unwrap_or_default().trim()))
}

/// `text` on one line, with nothing in it that Markdown would act on.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in plain::line(text).chars() {
        if r"\`*_[]<>&#|~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped.replace("://", r"\://").replace("www.", r"www\.")
}
