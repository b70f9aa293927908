//! The result of comparing a citation with its own file.

use holo_identity::Digest;
use holo_receipts::{Citation, Finding};
use holo_text::credential;
use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Judgement {
    Final(Finding),
    /// The finding, unless the evidence turns up in another file.
    Lost(Finding),
}

impl Judgement {
    pub(crate) const SAME: Self = Self::Final(Finding::Same);

    pub(crate) fn unavailable(error: &Error) -> Self {
        Self::Final(error.finding())
    }
}

/// The digest that the whole file had when it was cited, if the citation keeps it.
pub(crate) fn file_digest(citation: &Citation) -> Option<Digest> {
    match citation {
        Citation::File { file, .. } => Some(*file),
        Citation::Lines(passage) | Citation::Quote(passage) => passage.file,
        Citation::Symbol(part) | Citation::Signature(part) | Citation::Value(part) => part.file,
        Citation::Exists(_)
        | Citation::Absent(_)
        | Citation::Mention(_)
        | Citation::Directory { .. }
        | Citation::Env { .. }
        | Citation::Check { .. } => None,
    }
}

/// Hides a credential in a finding. One may have been written at the cited place since, and
/// findings go into the cache and the packet.
pub(crate) fn hide_secrets(finding: Finding, citation: &Citation) -> Finding {
    let key = citation.key().unwrap_or_default();
    let screen = |text: String| match credential::find(&format!("{key} = {text}")) {
        Some(kind) => format!("({kind}, not shown)"),
        None => text,
    };
    match finding {
        Finding::Changed { was, now } => Finding::Changed { was: screen(was), now: screen(now) },
        other => other,
    }
}
