//! Judges the citations of many files in parallel. Each file is read at most once, and not at all
//! if the cache has the answer.

use std::sync::OnceLock;

use foldhash::HashMap;
use holo_identity::Digest;
use holo_receipts::{Finding, WorkspacePath};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::examiner::Examiner;
use crate::citations::{Cited, Judgement};
use crate::files;
use crate::files::stamp::Moment;
use crate::files::{Entry, stamp};

const TABLE: &str = "files";

/// Reading and parsing a cited file costs about as much as loading this much of the table.
const TABLE_BYTES_PER_FILE: u64 = 64 << 10;

/// Files of one directory are handed to a thread this many at a time.
const CHUNK: usize = 64;

/// What was learned about one file, kept under the hash of its path.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct CachedFile {
    /// `None` if the file was so new that another edit might not have changed its stamp.
    stamp: Option<u128>,
    digest: [u8; 32],
    /// For this content, the judgements that the digest alone does not give.
    judgements: HashMap<u128, Judgement>,
}

/// The citations of one file, by their places in the batch.
pub(crate) struct Group<'a> {
    pub(super) path: &'a WorkspacePath,
    pub(super) members: Vec<(usize, Cited<'a>)>,
}

impl Examiner<'_> {
    pub(crate) fn judge(&self, mut groups: Vec<Group<'_>>) -> Vec<(usize, Judgement)> {
        // One claim must not pay for the table of a million.
        let cached = self.cache.size(TABLE) < TABLE_BYTES_PER_FILE * groups.len() as u64;
        let mut table: HashMap<u128, CachedFile> =
            if cached { self.cache.load(TABLE) } else { HashMap::default() };
        let moment = OnceLock::new();
        let moment = || *moment.get_or_init(|| self.cache.moment());

        groups.sort_by_cached_key(|group| files::split(group.path).0);
        let directories = groups.chunk_by(|a, b| files::split(a.path).0 == files::split(b.path).0);
        let chunks: Vec<_> = directories.flat_map(|groups| groups.chunks(CHUNK)).collect();
        let judged: Vec<_> = chunks
            .into_par_iter()
            .flat_map(|chunk| {
                let paths: Vec<_> = chunk.iter().map(|group| group.path).collect();
                chunk.par_iter().zip(self.tree.entries(&paths))
            })
            .map(|(group, entry)| {
                let key = stamp::key(group.path);
                let (judgements, learned) = match entry {
                    Ok(entry) => self.judge_file(group, entry, table.get(&key), moment),
                    Err(error) => (vec![Judgement::unavailable(&error); group.members.len()], None),
                };
                (group, judgements, learned.map(|known| (key, known)))
            })
            .collect();

        let mut all = Vec::new();
        let mut dirty = false;
        for (group, judgements, learned) in judged {
            all.extend(group.members.iter().map(|(at, _)| *at).zip(judgements));
            dirty |= learned.is_some();
            table.extend(learned);
        }
        if cached && dirty {
            self.cache.save(TABLE, &table);
        }
        all
    }

    /// The group's judgements, and what is now known about its file if that has changed.
    fn judge_file(
        &self,
        group: &Group<'_>,
        entry: Entry,
        known: Option<&CachedFile>,
        moment: impl Fn() -> Moment,
    ) -> (Vec<Judgement>, Option<CachedFile>) {
        let members = || group.members.iter().map(|(_, cited)| *cited);
        let recall = |cited: Cited<'_>, known: Option<&CachedFile>| {
            Judgement::by_entry(cited.citation, entry).or_else(|| {
                Judgement::by_digest(cited.citation, Digest::from_bytes(known?.digest))
                    .or_else(|| known?.judgements.get(&stamp::key(&cited)).cloned())
            })
        };
        let unchanged =
            known.filter(|known| matches!(entry, Entry::File(now) if known.stamp == Some(now.id)));
        if let Some(judgements) = members().map(|cited| recall(cited, unchanged)).collect() {
            return (judgements, None);
        }

        let moment = moment();
        let (content, stamp) = match self.tree.read(group.path) {
            Ok(read) => read,
            // That a file exists is known even when it cannot be read.
            Err(error) => {
                let or_fail = |cited| recall(cited, None).unwrap_or(Judgement::unavailable(&error));
                return (members().map(or_fail).collect(), None);
            }
        };
        let digest = *content.digest.as_bytes();
        let kept = known.filter(|known| known.digest == digest);
        let mut learned = CachedFile {
            stamp: stamp.is_settled(moment).then_some(stamp.id),
            digest,
            judgements: kept.map(|known| known.judgements.clone()).unwrap_or_default(),
        };
        let judgements = members().map(|cited| {
            recall(cited, Some(&learned)).unwrap_or_else(|| {
                let judgement = Judgement::by_content(cited, &content, self.objects);
                // What is not available now may be once more of the history is fetched.
                if !matches!(judgement, Judgement::Final(Finding::Unavailable { .. })) {
                    learned.judgements.insert(stamp::key(&cited), judgement.clone());
                }
                judgement
            })
        });
        (judgements.collect(), (known != Some(&learned)).then_some(learned))
    }
}
