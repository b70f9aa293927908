//! Builds the statement that a person signs to make a permit.

use holo_identity::Hex;
use holo_permits::Statement;
use holo_text::{credential, plain};

use super::handle::Permits;
use super::terms::Terms;
use crate::error::{AuthorityError, Result};
use crate::read::resolve;
use crate::{Error, MAX_CITATIONS};

/// A summary is kept with every use, so a long one is cut.
const SUMMARY_CHARS: usize = 2000;

impl Permits<'_> {
    /// The statement that, once signed, this copy of the store and no other will redeem.
    pub fn prepare(&self, terms: &Terms) -> Result<Statement> {
        if terms.given.len() > MAX_CITATIONS {
            return Err(Error::TooMany("given claims"));
        }
        let not_before = terms.not_before.unwrap_or_else(|| self.ledger.sources.now());
        let expires = not_before.checked_add(terms.ttl).ok().filter(|&end| end > not_before);
        let expires = expires.ok_or(AuthorityError::Window)?;
        if expires < self.ledger.sources.now() {
            return Err(Error::AlreadyExpired);
        }

        let mut transaction = self.ledger.begin()?;
        let mut versions = Vec::new();
        for id in &terms.given {
            let event = resolve(&transaction, id)?;
            if !event.is_version() {
                return Err(Error::WrongKind { id: event.id, expected: "a claim" });
            }
            versions.push(event.id);
        }
        versions.sort_unstable();
        versions.dedup();
        let given = self.ledger.as_given(&transaction, &versions)?.into_iter().zip(versions);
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
            nonce: Hex(self.ledger.sources.random()),
            not_before,
            redeemer,
            summary: summary.map(|text| plain::clip(text, SUMMARY_CHARS)),
            target: terms.target,
            uses: terms.uses,
        })
    }
}
