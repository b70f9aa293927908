//! Drawing up a statement for someone to sign.

use std::num::NonZeroU32;

use holo_identity::{Digest, Hex};
use holo_permits::{Action, Statement};
use holo_text::{credential, plain};
use jiff::{SignedDuration, Timestamp};

use super::AuthorityError;
use super::command::Coverage;
use crate::error::{Error, Result};
use crate::{Ledger, MAX_CITATIONS, assess};

/// A summary is kept with every use, so a long one is cut.
const SUMMARY_CHARS: usize = 2000;

/// What a permit is to allow, and on which conditions.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// What is allowed.
    pub action: Action,
    /// On what.
    pub target: Digest,
    /// The target in words. It outlives erasure, so it must not hold a claim's text.
    pub summary: Option<String>,
    /// When it starts, if not now.
    pub not_before: Option<Timestamp>,
    /// How long it lasts from then.
    pub ttl: SignedDuration,
    /// How many times it can be used.
    pub uses: NonZeroU32,
    /// The ids of claims that must still hold, on the evidence they have now.
    pub given: Vec<String>,
    /// Whether the ledger must stay as it is now, bookkeeping aside.
    pub at_head: bool,
    pub(crate) coverage: Option<Coverage>,
}

impl Terms {
    /// One use, within ten minutes, with no conditions.
    pub fn new(action: Action, target: Digest) -> Self {
        Self {
            action,
            target,
            summary: None,
            not_before: None,
            ttl: SignedDuration::from_mins(10),
            uses: NonZeroU32::MIN,
            given: Vec::new(),
            at_head: false,
            coverage: None,
        }
    }

    /// The files whose content is part of the target, by their paths from the workspace's root.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.coverage.iter().flat_map(Coverage::paths)
    }
}

impl Ledger {
    /// The statement that, once signed, this copy of the store and no other will redeem.
    pub fn prepare(&self, terms: &Terms) -> Result<Statement> {
        if terms.given.len() > MAX_CITATIONS {
            return Err(Error::TooMany("given claims"));
        }
        let not_before = terms.not_before.unwrap_or_else(|| self.sources.now());
        let expires = not_before.checked_add(terms.ttl).ok().filter(|&end| end > not_before);
        let expires = expires.ok_or(AuthorityError::Window)?;
        if expires < self.sources.now() {
            return Err(Error::AlreadyExpired);
        }

        let mut transaction = self.begin()?;
        let mut versions = Vec::new();
        for id in &terms.given {
            let event = assess::resolve(&transaction, id)?;
            if !event.is_version() {
                return Err(Error::WrongKind { id: event.id, expected: "a claim" });
            }
            versions.push(event.id);
        }
        versions.sort_unstable();
        versions.dedup();
        let given = self.as_given(&transaction, &versions)?.into_iter().zip(versions);
        let given = given
            .map(|(given, id)| given.map_err(|status| AuthorityError::GivenFails { id, status }))
            .collect::<Result<_, _>>()?;
        let head = terms.at_head.then(|| transaction.head());
        let redeemer = transaction.writer.identity()?;
        terms.coverage.iter().try_for_each(|coverage| self.note_coverage(coverage))?;
        transaction.commit()?;

        // Each use copies the statement into the ledger, where no credential may go.
        let summary = terms.summary.as_deref().filter(|text| credential::find(text).is_none());
        Ok(Statement {
            action: terms.action,
            expires,
            given,
            head,
            nonce: Hex(self.sources.random()),
            not_before,
            redeemer,
            summary: summary.map(|text| plain::clip(text, SUMMARY_CHARS)),
            target: terms.target,
            uses: terms.uses,
        })
    }
}
