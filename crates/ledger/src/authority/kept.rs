//! Permits that wait in the user's configuration for a command that cannot be handed a file.
//!
//! Lying there gives a permit no standing: it is checked like any other when it is redeemed.

use std::cmp::Reverse;
use std::path::PathBuf;

use holo_disk::Disk;
use holo_identity::Digest;
use holo_permits::{Action, Permit, Statement};

use super::{AuthorityError, Config, Redeemed};
use crate::error::Result;
use crate::{Error, ErrorClass, Ledger};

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

impl Ledger {
    /// Keeps `permit` for [`redeem_kept`](Self::redeem_kept), and drops those that have expired.
    pub fn keep(&self, permit: &Permit) -> Result<()> {
        let (config, now) = (self.config()?, self.sources.now());
        let lock = config.lock()?;
        for (old, _) in config.kept()?.iter().filter(|(_, statement)| statement.expires < now) {
            Disk::default().remove(&config.path(&file(old))).map_err(AuthorityError::from)?;
        }
        config.save(&lock, &file(permit), permit.envelope())
    }

    /// Spends a kept permit on this action and target. If none redeems, says why the latest did not.
    pub fn redeem_kept(&self, action: Action, target: Digest) -> Result<Redeemed> {
        let mut latest: Option<Error> = None;
        let kept = self.config()?.kept()?;
        for (permit, _) in kept.iter().filter(|(_, it)| (it.action, it.target) == (action, target))
        {
            match self.redeem(permit, action, target) {
                Err(error) if error.class() == ErrorClass::Refused => {
                    latest = latest.or(Some(error));
                }
                settled => return settled,
            }
        }
        Err(latest.unwrap_or_else(|| AuthorityError::NoPermit.into()))
    }
}

fn file(permit: &Permit) -> String {
    format!("{DIR}/{}.json", permit.id())
}
