//! Looks for lost evidence in other files, in one bounded pass for a whole batch.
//!
//! Which files are searched never depends on the cache. It only spares reading a file again for
//! evidence that was already looked for in it.

use std::cmp::Reverse;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use holo_identity::Digest;
use holo_receipts::WorkspacePath;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::content::Content;
use crate::examine::Examiner;
use crate::stamp::{self, Stamp};
use crate::verdict::file_digest;
use crate::{Cited, MAX_FILE_BYTES, lost, tree};

const TABLE: &str = "moves";
/// Together these keep a search to seconds, even with nothing cached and every file parsed.
const MAX_FILES: usize = 20_000;
const MAX_BYTES: u64 = 2 * MAX_FILE_BYTES;
/// How many searches a citation is remembered for after it was last sought.
const PATIENCE: u64 = 64;

#[derive(Default)]
pub(crate) struct Search {
    /// Where each citation's evidence is now, in the order asked.
    pub(crate) places: Vec<Option<Place>>,
    /// Whether some files were left out.
    pub(crate) cut_short: bool,
}

pub(crate) struct Place {
    pub(crate) path: WorkspacePath,
    /// The new place, spelled like a citation.
    pub(crate) spelled: String,
}

/// Earlier searches, which are numbered. A file whose number is at most a citation's has been
/// searched for that citation.
#[derive(Default, Serialize, Deserialize)]
struct History {
    latest: u64,
    /// For each state of a file, the first of the unbroken run of searches that covered it.
    files: HashMap<u128, u64>,
    citations: HashMap<u128, Trail>,
}

#[derive(Default, Clone, Serialize, Deserialize)]
struct Trail {
    /// The last search for this citation.
    searched: u64,
    /// The states of files that hold its evidence, with its place in each.
    hits: Vec<(u128, String)>,
}

struct Candidate {
    path: WorkspacePath,
    stamp: Stamp,
    key: u128,
}

/// What reading one candidate showed.
struct Reading {
    /// Places in the batch, each with the evidence's place in this file.
    hits: Vec<(usize, String)>,
    /// Whether reading the file again would show the same.
    lasting: bool,
}

impl Examiner<'_> {
    pub(crate) fn search(&self, lost: &[Cited<'_>]) -> Search {
        if lost.is_empty() {
            return Search::default();
        }
        let (candidates, cut_short) = self.candidates(lost);
        let mut history: History = self.cache.load(TABLE);
        let keys: Vec<_> = lost.iter().map(stamp::key).collect();
        let trail = |key| history.citations.get(key).cloned().unwrap_or_default();
        let mut trails: Vec<_> = keys.iter().map(trail).collect();
        let since = |file: &Candidate| history.files.get(&file.key).copied().unwrap_or(u64::MAX);
        let oldest = trails.iter().map(|trail| trail.searched).min().unwrap_or(0);

        let due: Vec<_> = candidates.iter().filter(|file| since(file) > oldest).collect();
        if !due.is_empty() {
            let (sieve, moment) = (Sieve::new(lost), self.cache.moment());
            let read = |file: &&Candidate| {
                let wanted = |at: usize| trails[at].searched < since(file);
                let mut reading = self.read(file, lost, &sieve, wanted);
                reading.lasting &= file.stamp.is_settled(moment);
                reading
            };
            let readings: Vec<_> = due.par_iter().map(read).collect();

            let listed: HashSet<_> = candidates.iter().map(|file| file.key).collect();
            history.files.retain(|key, _| listed.contains(key));
            history.latest += 1;
            for trail in &mut trails {
                // Every other file is gone, or was just searched afresh.
                let stands = |key| history.files.get(&key).is_some_and(|&n| n <= trail.searched);
                trail.hits.retain(|(key, _)| stands(*key));
                trail.searched = history.latest;
            }
            for (file, reading) in due.into_iter().zip(readings) {
                for (at, spelled) in reading.hits {
                    trails[at].hits.push((file.key, spelled));
                }
                if reading.lasting {
                    history.files.entry(file.key).or_insert(history.latest);
                } else {
                    history.files.remove(&file.key);
                }
            }
            history.citations.retain(|_, trail| trail.searched + PATIENCE > history.latest);
            history.citations.extend(keys.into_iter().zip(trails.iter().cloned()));
            self.cache.save(TABLE, &history);
        }

        let rank: HashMap<_, _> = candidates.iter().zip(0..).map(|(f, at)| (f.key, at)).collect();
        let place = |(trail, cited): (Trail, &Cited<'_>)| {
            let name = cited.citation.path().map(|path| tree::split(path).1);
            let hits = trail.hits.into_iter().filter_map(|(key, spelled)| {
                let file: &Candidate = &candidates[*rank.get(&key)?];
                Some(Place { path: file.path.clone(), spelled })
            });
            hits.min_by_key(|hit| (Some(tree::split(&hit.path).1) != name, hit.path.clone()))
        };
        Search { places: trails.into_iter().zip(lost).map(place).collect(), cut_short }
    }

    /// The files to search, and whether the limits left any out.
    fn candidates(&self, lost: &[Cited<'_>]) -> (Vec<Candidate>, bool) {
        let paths = lost.iter().filter_map(|cited| cited.citation.path());
        let names: HashSet<_> = paths.map(|path| tree::split(path).1).collect();
        let listing = self.tree.list();
        let unlisted = listing.cut_short;
        let mut files: Vec<_> =
            listing.citable().filter(|(_, stamp)| stamp.size <= MAX_FILE_BYTES).collect();
        let all = files.len();
        if all > MAX_FILES || files.iter().map(|(_, stamp)| stamp.size).sum::<u64>() > MAX_BYTES {
            files.sort_by_cached_key(|(path, stamp)| {
                (!names.contains(tree::split(path).1), Reverse(stamp.changed), stamp::key(path))
            });
            let mut left = MAX_BYTES;
            files.retain(|(_, stamp)| left.checked_sub(stamp.size).map(|now| left = now).is_some());
            files.truncate(MAX_FILES);
        }
        let cut_short = unlisted || files.len() < all;
        let keyed = |(path, stamp): (_, Stamp)| Candidate {
            key: stamp::key(&(&path, stamp.id)),
            path,
            stamp,
        };
        (files.into_iter().map(keyed).collect(), cut_short)
    }

    fn read(
        &self,
        file: &Candidate,
        lost: &[Cited<'_>],
        sieve: &Sieve,
        wanted: impl Fn(usize) -> bool,
    ) -> Reading {
        let Ok((content, stamp)) = self.tree.read(&file.path) else {
            return Reading { hits: Vec::new(), lasting: false };
        };
        let mut reading = Reading { hits: Vec::new(), lasting: stamp == file.stamp };
        for at in sieve.pass(&content).into_iter().filter(|&at| wanted(at)) {
            let cited = lost[at];
            if cited.citation.path() != Some(&file.path)
                && let Some(found) = lost::found_in(cited, &content, self.objects)
                && !lost::stood_in(cited, &content, self.objects)
            {
                // A commit that is fetched later may yet show this to be an old copy.
                reading.lasting &= cited.commit.is_none_or(|commit| self.objects.has(commit));
                reading.hits.push((at, found.to_string()));
            }
        }
        reading
    }
}

/// Picks out, in one scan of a file, the few citations that it could hold.
struct Sieve {
    by_digest: HashMap<Digest, Vec<usize>>,
    anchors: Option<AhoCorasick>,
    /// The citations of each anchor.
    by_anchor: Vec<Vec<usize>>,
}

impl Sieve {
    fn new(lost: &[Cited<'_>]) -> Self {
        let mut by_digest: HashMap<_, Vec<_>> = HashMap::default();
        let mut by_anchor: HashMap<_, Vec<_>> = HashMap::default();
        for (at, cited) in lost.iter().enumerate() {
            if let Some(digest) = file_digest(cited.citation) {
                by_digest.entry(digest).or_default().push(at);
            }
            if let Some(anchor) = lost::anchor(cited.citation) {
                by_anchor.entry(anchor).or_default().push(at);
            }
        }
        let (anchors, by_anchor): (Vec<_>, _) = by_anchor.into_iter().unzip();
        Self { by_digest, anchors: AhoCorasick::new(anchors).ok(), by_anchor }
    }

    fn pass(&self, content: &Content) -> HashSet<usize> {
        let mut seen = HashSet::default();
        if let (Some(anchors), Ok(text)) = (&self.anchors, content.text()) {
            seen.extend(anchors.find_overlapping_iter(text).map(|found| found.pattern()));
        }
        let anchored = seen.into_iter().map(|anchor| &self.by_anchor[anchor.as_usize()]);
        anchored.chain(self.by_digest.get(&content.digest)).flatten().copied().collect()
    }
}
