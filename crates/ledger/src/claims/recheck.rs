//! Running claims' commands, and listing the claims that fail a check.

use holo_chain::Refs;
use holo_gates::{Assessment, Standing};
use holo_git::ChangeSet;
use holo_receipts::{Finding, Record, Status, Verdict};
use serde::Serialize;

use super::list::Filter;
use crate::Ledger;
use crate::error::Result;
use crate::read::{
    Commands, claim_of, latest_first, load_claims, resolve, side_views, under, version_views,
};
use crate::view::ClaimView;

/// The reply to [`Ledger::recheck`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Rechecked {
    /// The claims, as they now stand.
    pub claims: Vec<ClaimView>,
    /// The commands that were run.
    pub ran: Vec<String>,
    /// The commands that nobody has allowed here, and that were not run.
    pub not_allowed: Vec<String>,
    /// What the writer should know.
    pub warnings: Vec<String>,
}

/// The reply to [`Ledger::examine`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Examined {
    /// The claims that are stale or conflicted, or whose evidence is here and cannot be read.
    pub broken: Vec<ClaimView>,
    /// Those of which this checkout cannot tell: it lacks a file, history or a command's result.
    pub unknown: Vec<ClaimView>,
}

impl Ledger {
    /// Runs the allowed commands behind the claims in `ids`, or behind all, and judges them.
    /// With `record`, the verdicts are appended as history.
    pub fn recheck(&self, ids: &[impl AsRef<str>], record: bool) -> Result<Rechecked> {
        let snapshot = self.store.read()?;
        let root = |id: &str| Ok(claim_of(&snapshot, &resolve(&snapshot, id)?)?.root());
        let roots: Vec<_> = ids.iter().map(|id| root(id.as_ref())).collect::<Result<_>>()?;
        let claims = if ids.is_empty() {
            self.load_eventful(&snapshot)?
        } else {
            self.load(&snapshot, roots.clone())?
        };
        drop(snapshot);

        let Commands { ran, not_allowed } = self.run_checks(&claims)?;
        let claims = if ids.is_empty() {
            // Only the claims that can have checks were loaded, and the reply has them all.
            self.list(&Filter::default())?
        } else {
            let assessment = self.assess(claims);
            roots.into_iter().flat_map(|root| side_views(&assessment, root)).collect()
        };
        let warnings = if record { self.record_verdicts(&claims)? } else { Vec::new() };
        Ok(Rechecked { claims, ran, not_allowed, warnings })
    }

    /// The [`Examined::broken`] claims.
    pub fn broken(&self, since: Option<&str>) -> Result<Vec<ClaimView>> {
        Ok(self.examine(since)?.broken)
    }

    /// Finds the claims that fail a check. With a git revision, only those that did not already
    /// fail in its files: what the changes since have broken. It runs no command.
    pub fn examine(&self, since: Option<&str>) -> Result<Examined> {
        self.examine_changes(&self.workspace.changes_since(since)?)
    }

    /// The same for any `changes`, which may be staged or have several bases.
    pub fn examine_changes(&self, changes: &ChangeSet) -> Result<Examined> {
        let claims = self.load_eventful(&self.store.read()?)?;
        let now = match &changes.staged {
            // Nothing held before a repository's first commit, so that breaks nothing.
            Some(_) if claims.is_empty() || changes.bases.is_empty() => {
                return Ok(Examined::default());
            }
            Some(staged) => {
                let staged = self.workspace.as_staged(staged)?;
                self.assess_elsewhere(claims, |cited| staged.examine(cited))
            }
            None => self.assess(claims),
        };
        let mut broken = having(&now, is_broken);
        let mut unknown = having(&now, |side| side.status == Status::Unknown && !is_broken(side));
        // Evidence cited after a base was not in it yet, which excuses nothing.
        let is_later = |view: &ClaimView| {
            let binding = now.get(view.id)?.0.history().event(now.standing(view.id)?.binding)?;
            Some(changes.includes(binding.by()?.commit.as_ref()?))
        };
        for base in &changes.bases {
            let revision = self.workspace.at_revision(&base.commit)?;
            let roots = broken.iter().chain(&unknown).map(|view| view.claim);
            let claims = load_claims(&self.store.read()?, roots)?;
            let then = self.assess_elsewhere(claims, |cited| revision.examine(cited));
            let was = |view: &ClaimView, how: fn(&Standing) -> bool| {
                then.standing(view.id).is_some_and(|standing| how(&standing))
            };
            broken.retain(|view| is_later(view) == Some(true) || !was(view, is_broken));
            // What held in the base has arrived, however little history there is.
            broken.extend(unknown.extract_if(.., |view| {
                now.standing(view.id).is_some_and(|standing| standing.outdated)
                    && was(view, |standing| standing.status.is_supported())
            }));
            // No command runs on staged files, and each commit need not be told so.
            if changes.staged.is_some() {
                unknown.retain(|view| !was(view, |standing| standing.status == Status::Unknown));
            }
        }
        Ok(Examined { broken, unknown })
    }

    fn record_verdicts(&self, claims: &[ClaimView]) -> Result<Vec<String>> {
        let mut transaction = self.begin()?;
        for view in claims
            .iter()
            .filter(|claim| claim.status.is_live() && claim.status != Status::Unchecked)
        {
            let refs = Refs { about: vec![view.id], ..under(view.claim) };
            transaction.append(Record::Verdict(Verdict::from(view.status)), refs)?;
        }
        transaction.commit()
    }
}

fn is_broken(side: &Standing) -> bool {
    let is_unreadable = |finding: &Finding| matches!(finding, Finding::Unreadable { .. });
    match side.status {
        Status::Stale | Status::Conflicted => true,
        Status::Unknown => side.findings.iter().any(is_unreadable),
        _ => false,
    }
}

fn having(assessment: &Assessment, is_wanted: impl Fn(&Standing) -> bool) -> Vec<ClaimView> {
    let any =
        |root: &_| assessment.get(*root).is_some_and(|(_, sides)| sides.iter().any(&is_wanted));
    latest_first(assessment)
        .filter(any)
        .flat_map(|root| version_views(assessment, root, None))
        .collect()
}
