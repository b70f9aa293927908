//! Finds the version of a claim that a writer may replace, or says what stands in its place.

use holo_claims::{Claim, Doubt, Event};
use holo_store::Snapshot;

use super::assess::side_views;
use super::lookup::{claim_of, resolve};
use crate::error::Result;
use crate::view::ClaimView;
use crate::{Error, Ledger};

impl Ledger {
    /// The version `id` with its claim, refused if it has been replaced or withdrawn.
    pub(crate) fn live_version(&self, snapshot: &Snapshot, id: &str) -> Result<(Claim, Event)> {
        let named = resolve(snapshot, id)?;
        let claim = claim_of(snapshot, &named)?;
        // The id of a confirmation is as good as that of the version it confirms.
        let id = named.confirmed().unwrap_or(named.id);
        match claim.history().event(id).filter(|event| event.is_version()).cloned() {
            None => Err(Error::WrongKind { id, expected: "a version of a claim" }),
            Some(version) if claim.is_live(id) && claim.stands() => Ok((claim, version)),
            Some(version) => match self.current(snapshot, &named)? {
                // It was retracted for a change that has not reached this checkout.
                current if current.id == id && current.status.is_live() => Ok((claim, version)),
                current => Err(Error::NotCurrent { id, current: current.into() }),
            },
        }
    }

    /// The latest version of the claim that `event` belongs to.
    pub(crate) fn current(&self, snapshot: &Snapshot, event: &Event) -> Result<ClaimView> {
        let root = event.roots()[0];
        let current = side_views(&self.assess_claim(snapshot, root)?, root).next();
        current.ok_or(Error::WrongKind { id: event.id, expected: "a claim" })
    }

    /// A live version, of a claim that this release understands in full.
    pub(crate) fn revisable(&self, snapshot: &Snapshot, id: &str) -> Result<(Claim, Event)> {
        let (claim, version) = self.live_version(snapshot, id)?;
        match claim.doubt() {
            Some(Doubt::Newer(entry)) => Err(Error::Newer(entry)),
            _ => Ok((claim, version)),
        }
    }
}
