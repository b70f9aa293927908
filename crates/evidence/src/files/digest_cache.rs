//! A cache of file digests. A file is read again only when its stamp has changed.

use std::path::Path;
use std::sync::OnceLock;

use foldhash::HashMap;
use holo_identity::Digest;
use rayon::prelude::*;

use super::cache::Cache;
use super::stamp::{self, Stamp};
use crate::Error;

/// One table of the cache, which is saved on drop if it has grown.
pub(crate) struct DigestCache<'a> {
    cache: &'a Cache,
    table: &'static str,
    /// By the hash of its path: a file's stamp, and its digest.
    known: HashMap<u128, (u128, [u8; 32])>,
    has_grown: bool,
}

impl<'a> DigestCache<'a> {
    /// A table of more than `most` files is taken to be mostly of deleted ones, and is emptied.
    pub(crate) fn load(cache: &'a Cache, table: &'static str, most: usize) -> Self {
        let mut known: HashMap<_, _> = cache.load(table);
        if known.len() > most {
            known.clear();
        }
        Self { cache, table, known, has_grown: false }
    }

    /// The digest of each file. `read` gives one, with the stamp from just before it was read.
    pub(crate) fn of(
        &mut self,
        files: &[(&Path, Stamp)],
        read: impl Fn(&Path) -> Result<(Digest, Stamp), Error> + Sync,
    ) -> Vec<Result<Digest, Error>> {
        let moment = OnceLock::new();
        let look = |&(path, listed): &(&Path, Stamp)| {
            let key = stamp::key(&path);
            if let Some((_, digest)) = self.known.get(&key).filter(|(id, _)| *id == listed.id) {
                return (Ok(Digest::from_bytes(*digest)), None);
            }
            let moment = *moment.get_or_init(|| self.cache.moment());
            match read(path) {
                Ok((digest, stamp)) => {
                    // A link is listed with its own stamp, which says nothing of its target.
                    let is_lasting = stamp == listed && stamp.is_settled(moment);
                    (Ok(digest), is_lasting.then_some((key, (stamp.id, *digest.as_bytes()))))
                }
                Err(error) => (Err(error), None),
            }
        };
        let (digests, learned): (Vec<_>, Vec<_>) = files.par_iter().map(look).unzip();
        self.has_grown |= learned.iter().any(Option::is_some);
        self.known.extend(learned.into_iter().flatten());
        digests
    }
}

impl Drop for DigestCache<'_> {
    fn drop(&mut self) {
        if self.has_grown {
            self.cache.save(self.table, &self.known);
        }
    }
}
