//! A group as plain lines, for a model or a notice. Stored text is always quoted.

use std::fmt;

use holo_notes::Change;
use holo_text::plain::{clip, quote};

use super::cause::GroupCause;
use super::group::Group;
use super::item::{Advice, Item};

const SHOWN_CLAIMS: usize = 25;
const SHOWN_CHARS: usize = 400;

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", quoted(&self.title))?;
        if let GroupCause::Dependency { was: Some(was), now, .. } = &self.cause {
            writeln!(f, "  it said {}", was_and_now(was, now.as_deref()))?;
        }
        let mut last_changes: &[Change] = &[];
        for item in self.claims.iter().take(SHOWN_CLAIMS) {
            if item.changes != last_changes {
                for Change { place, was, now, .. } in &item.changes {
                    writeln!(f, "  {} was {}", quoted(place), was_and_now(was, now.as_deref()))?;
                }
            }
            last_changes = &item.changes;
            write_item(f, item, "")?;
        }
        for item in self.dependents.iter().take(SHOWN_CLAIMS) {
            write_item(f, item, ", dependent")?;
        }
        let unshown = |items: &[Item]| items.len().saturating_sub(SHOWN_CLAIMS);
        match unshown(&self.claims) + unshown(&self.dependents) {
            0 => {}
            more => writeln!(f, "  and {more} more")?,
        }
        let names: Vec<_> = self.options.iter().map(|option| option.name.as_str()).collect();
        write!(f, "  options: {}", names.join(", "))?;
        match self.recommended.as_ref().zip(self.because) {
            Some((name, because)) => writeln!(f, "; recommended: {name}, as {because}"),
            None => writeln!(f),
        }
    }
}

fn write_item(f: &mut fmt::Formatter<'_>, item: &Item, role: &str) -> fmt::Result {
    let (claim, role) = (&item.claim, if item.withdraws { ", a retraction" } else { role });
    let text = quoted(claim.text.as_deref().unwrap_or_default());
    writeln!(f, "  - [{:.8} {}{role}] {text}", claim.id, claim.status)?;
    match &item.advice {
        Some(Advice::Correct { text, certain: true, .. }) => {
            writeln!(f, "    draft: {}", quoted(text))
        }
        Some(Advice::Correct { text, .. }) => writeln!(f, "    uncertain draft: {}", quoted(text)),
        _ => Ok(()),
    }
}

fn was_and_now(was: &str, now: Option<&str>) -> String {
    match now {
        Some(now) => format!("{}, and is now {}", quoted(was), quoted(now)),
        None => format!("{}, and is gone", quoted(was)),
    }
}

fn quoted(text: &str) -> String {
    quote(&clip(text, SHOWN_CHARS))
}
