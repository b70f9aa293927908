//! The `--json` replies, and parts of replies, that several commands share.

use std::collections::BTreeSet;
use std::fmt;

use anstyle::Style;
use holo_ledger::episode::EpisodeView;
use holo_ledger::proposal::ProposalView;
use holo_ledger::{ClaimView, EntryId, EntryView, HiddenText, QuestionView};
use holo_permits::PublicKey;
use serde::Serialize;

use crate::render::{GREEN, RED, YELLOW, json_name};

/// A reply that is one list under its name, such as `{"claims": [...]}`.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Listing<'a> {
    Claims(&'a [ClaimView]),
    Conversations(&'a [String]),
    Entries(&'a [EntryView]),
    Episodes(&'a [EpisodeView]),
    Keys(&'a [PublicKey]),
    Notes(&'a [String]),
    Proposals(&'a [ProposalView]),
    Questions(&'a [QuestionView]),
    Restored(&'a BTreeSet<EntryId>),
    Texts(&'a [HiddenText]),
}

#[derive(Serialize)]
pub(crate) struct EntryCount {
    pub(crate) entries: u64,
}

/// The `status` of whatever a command checked. The first three are in order of severity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CheckStatus {
    Ok,
    Warning,
    Broken,
    Failed,
    Stale,
    Unknown,
}

impl CheckStatus {
    pub(crate) fn of(passed: bool) -> Self {
        if passed { Self::Ok } else { Self::Failed }
    }

    fn style(self) -> Style {
        match self {
            Self::Ok => GREEN,
            Self::Warning => YELLOW,
            Self::Broken | Self::Failed | Self::Stale | Self::Unknown => RED,
        }
    }
}

/// Its name, in its colour.
impl fmt::Display for CheckStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (style, width) = (self.style(), f.width().unwrap_or(0));
        write!(f, "{style}{:width$}{style:#}", json_name(self))
    }
}
