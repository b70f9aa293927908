//! The stale claims and conflicts that one wake sees, and their count.

use std::cell::RefCell;
use std::rc::Rc;

use holo_ledger::review::{Group, GroupCause, Survey};
use holo_ledger::{Ledger, Status};
use serde::{Deserialize, Serialize};

/// How much is wrong.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// Conflicts, each counted once.
    pub conflicts: usize,
    /// Stale claims.
    pub stale: usize,
    /// Claims that could not be checked.
    pub unknown: usize,
}

/// The ledger as one wake sees it. It is surveyed once, and again only after a command has run.
pub(super) struct SurveyCache<'l> {
    pub(super) ledger: &'l Ledger,
    pub(super) survey: RefCell<Option<Rc<Survey>>>,
}

impl Tally {
    pub(super) fn of(survey: &Survey) -> Self {
        let conflicts = survey.groups.iter().filter(|group| group.cause == GroupCause::Conflict);
        let items = survey.groups.iter().flat_map(Group::items);
        let stale = items.filter(|item| item.claim.status == Status::Stale);
        Self { conflicts: conflicts.count(), stale: stale.count(), unknown: survey.unknown.len() }
    }
}

impl<'l> SurveyCache<'l> {
    pub(super) fn new(ledger: &'l Ledger) -> Self {
        Self { ledger, survey: RefCell::default() }
    }

    pub(super) fn survey(&self) -> Result<Rc<Survey>, holo_ledger::Error> {
        let survey =
            self.survey.take().map_or_else(|| self.ledger.take_stock().map(Rc::new), Ok)?;
        self.survey.replace(Some(survey.clone()));
        Ok(survey)
    }
}
