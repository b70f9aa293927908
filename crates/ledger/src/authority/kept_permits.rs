//! Permits saved in the user's configuration, for a command that cannot be given a permit file.
//!
//! Being saved there proves nothing: such a permit is checked like any other when it is redeemed.

use std::cmp::Reverse;
use std::path::PathBuf;

use holo_codes::ErrorClass;
use holo_disk::Disk;
use holo_identity::Digest;
use holo_permits::{Action, Permit, Statement};

use super::handle::Permits;
use crate::Error;
use crate::error::{AuthorityError, Result};
use crate::trust::Config;
use crate::write::Redeemed;

const DIR: &str = "permits";

impl Config {
    /// The kept permits and what each says, unchecked, latest first.
    pub fn kept(&self) -> Result<Vec<(Permit, Statement)>> {
        let files = holo_disk::list(&self.path(DIR)).map_err(AuthorityError::from)?;
        let read = |path: PathBuf| {
            let permit = Permit::parse(&holo_disk::read(&path).ok()?).ok()?;
            permit.unverified().ok().map(|statement| (permit, statement))
        };
        let mut kept: Vec<_> = files.iter().filter_map(|file| read(file.path())).collect();
        kept.sort_by_key(|(permit, statement)| Reverse((statement.not_before, permit.id())));
        Ok(kept)
    }
}

impl Permits<'_> {
    /// Keeps `permit` for [`redeem_kept`](Self::redeem_kept), and drops those that have expired.
    pub fn keep(&self, permit: &Permit) -> Result<()> {
        let (config, now) = (self.ledger.config()?, self.ledger.sources.now());
        let lock = config.lock()?;
        for (old, _) in config.kept()?.iter().filter(|(_, statement)| statement.expires < now) {
            Disk::default().remove(&config.path(&file(old))).map_err(AuthorityError::from)?;
        }
        config.save(&lock, &file(permit), permit.envelope())
    }

    /// Spends a kept permit on this action and target. If none redeems, says why the latest did not.
    pub fn redeem_kept(&self, action: Action, target: Digest) -> Result<Redeemed> {
        let mut kept = self.ledger.config()?.kept()?;
        kept.retain(|(_, statement)| (statement.action, statement.target) == (action, target));
        redeem_first(&kept, |permit| self.ledger.redeem(permit, action, target))
    }
}

/// Tries each of `kept` until one is not refused, or else gives the first refusal.
pub(super) fn redeem_first(
    kept: &[(Permit, Statement)],
    redeem: impl Fn(&Permit) -> Result<Redeemed>,
) -> Result<Redeemed> {
    let mut first: Option<Error> = None;
    for (permit, _) in kept {
        match redeem(permit) {
            Err(error) if error.class() == ErrorClass::Refused => first = first.or(Some(error)),
            settled => return settled,
        }
    }
    Err(first.unwrap_or_else(|| AuthorityError::NoPermit.into()))
}

fn file(permit: &Permit) -> String {
    format!("{DIR}/{}.json", permit.id())
}
