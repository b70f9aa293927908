//! Reads files in search of lost evidence, in one pass for a whole batch.
//!
//! Which files are searched never depends on the cache. It only spares reading a file again for
//! evidence that was already looked for in it.

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use holo_identity::Digest;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::Error;
use crate::citations::{Cited, file_digest, relocation};
use crate::examine::examiner::Examiner;
use crate::files::{Content, stamp};
use crate::workspace::Candidate;

const TABLE: &str = "moves";

/// How many searches a citation is remembered for after it was last looked for.
const REMEMBERED_SEARCHES: u64 = 64;

/// What the search for one citation's evidence showed.
pub(crate) struct Matches<'a> {
    pub(crate) found: Vec<Match<'a>>,
    /// One file of its area that could not be read, if there is any.
    pub(crate) unreadable: Option<&'a Candidate>,
}

/// A file that holds the evidence.
pub(crate) struct Match<'a> {
    pub(crate) file: &'a Candidate,
    /// The place in it, spelled like a citation.
    pub(crate) spelled: String,
}

/// Earlier searches, which are numbered. A file whose number is at most a citation's has been
/// searched for that citation, if it is in its area.
#[derive(Default, Serialize, Deserialize)]
struct PastSearches {
    latest: u64,
    /// For each state of a file, the first of the unbroken run of searches that covered it.
    files: HashMap<u128, u64>,
    citations: HashMap<u128, SearchRecord>,
}

#[derive(Default, Clone, Serialize, Deserialize)]
struct SearchRecord {
    /// The last search for this citation.
    searched: u64,
    /// The states of files that hold its evidence, with its place in each.
    hits: Vec<(u128, String)>,
}

/// What reading one file showed.
struct FileScan {
    /// Places in the batch, each with the evidence's place in this file.
    hits: Vec<(usize, String)>,
    /// Whether reading the file again would show the same.
    is_lasting: bool,
    has_failed: bool,
}

impl Examiner<'_> {
    /// Looks for each of `lost` in the area that `plan` gives it.
    pub(crate) fn scan<'f>(
        &self,
        files: &'f [Candidate],
        lost: &[Cited<'_>],
        plan: &Plan,
    ) -> Vec<Matches<'f>> {
        let Plan { areas, area_of } = plan;
        let mut past: PastSearches = self.cache.load(TABLE);
        let key =
            |(cited, &area): (&Cited<'_>, &usize)| stamp::key(&(cited.citation, areas[area].rule));
        let keys: Vec<_> = lost.iter().zip(area_of).map(key).collect();
        let record = |key| past.citations.get(key).cloned().unwrap_or_default();
        let mut records: Vec<_> = keys.iter().map(record).collect();
        let states: Vec<_> = files.par_iter().map(Candidate::key).collect();
        let places: HashMap<_, _> = states.iter().copied().zip(0..).collect();
        let since = |file: usize| past.files.get(&states[file]).copied().unwrap_or(u64::MAX);
        let covers = |at: usize, file: usize| areas[area_of[at]].files.binary_search(&file).is_ok();

        let mut oldest = vec![u64::MAX; areas.len()];
        for (record, &area) in records.iter().zip(area_of) {
            oldest[area] = oldest[area].min(record.searched);
        }
        let mut due = Vec::new();
        for (area, oldest) in areas.iter().zip(oldest) {
            due.extend(area.files.iter().copied().filter(|&file| since(file) > oldest));
        }
        due.sort_unstable();
        due.dedup();

        let mut unreadable = Vec::new();
        if !due.is_empty() {
            let (prefilter, moment) = (Prefilter::new(lost), self.cache.moment());
            let read = |&file: &usize| {
                let wanted = |at: usize| records[at].searched < since(file) && covers(at, file);
                let mut scanned = self.read(&files[file], lost, &prefilter, wanted);
                scanned.is_lasting &=
                    files[file].stamp.is_some_and(|stamp| stamp.is_settled(moment));
                scanned
            };
            let scans: Vec<_> = due.par_iter().map(read).collect();

            past.files.retain(|state, _| places.contains_key(state));
            past.latest += 1;
            for record in &mut records {
                // Every other file is gone, or was just searched again.
                let stands = |key| past.files.get(&key).is_some_and(|&n| n <= record.searched);
                record.hits.retain(|(key, _)| stands(*key));
                record.searched = past.latest;
            }
            for (file, scanned) in due.into_iter().zip(scans) {
                for (at, spelled) in scanned.hits {
                    records[at].hits.push((states[file], spelled));
                }
                if scanned.is_lasting {
                    past.files.entry(states[file]).or_insert(past.latest);
                } else {
                    past.files.remove(&states[file]);
                }
                unreadable.extend(scanned.has_failed.then_some(file));
            }
            let latest = past.latest;
            past.citations.retain(|_, record| record.searched + REMEMBERED_SEARCHES > latest);
            past.citations.extend(keys.into_iter().zip(records.iter().cloned()));
            self.cache.save(TABLE, &past);
        }

        let matches = |(at, record): (usize, SearchRecord)| {
            let as_match = |(state, spelled)| {
                let file = places.get(&state).copied().filter(|&file| covers(at, file))?;
                Some(Match { file: &files[file], spelled })
            };
            let found = record.hits.into_iter().filter_map(as_match).collect();
            let unreadable = unreadable.iter().find(|&&file| covers(at, file));
            Matches { found, unreadable: unreadable.map(|&file| &files[file]) }
        };
        records.into_iter().enumerate().map(matches).collect()
    }

    fn read(
        &self,
        file: &Candidate,
        lost: &[Cited<'_>],
        prefilter: &Prefilter,
        wanted: impl Fn(usize) -> bool,
    ) -> FileScan {
        let (content, stamp) = match self.tree.read(&file.path) {
            Ok(read) => read,
            Err(error) => {
                let has_failed = !matches!(error, Error::NotFound { .. });
                return FileScan { hits: Vec::new(), is_lasting: false, has_failed };
            }
        };
        let hit = |at: usize| {
            let citation = lost[at].citation;
            let is_elsewhere = citation.path() != Some(&file.path);
            let found = (is_elsewhere && wanted(at))
                .then(|| relocation::found_in(citation, &content))??;
            Some((at, found.to_string()))
        };
        let hits = prefilter.pass(&content).into_iter().filter_map(hit).collect();
        FileScan { hits, is_lasting: Some(stamp) == file.stamp, has_failed: false }
    }
}

/// Picks out, in one scan of a file, the few citations that it could hold.
struct Prefilter {
    by_digest: HashMap<Digest, Vec<usize>>,
    anchors: Option<AhoCorasick>,
    /// The citations of each anchor.
    by_anchor: Vec<Vec<usize>>,
}

impl Prefilter {
    fn new(lost: &[Cited<'_>]) -> Self {
        let mut by_digest: HashMap<_, Vec<_>> = HashMap::default();
        let mut by_anchor: HashMap<_, Vec<_>> = HashMap::default();
        for (at, cited) in lost.iter().enumerate() {
            if let Some(digest) = file_digest(cited.citation) {
                by_digest.entry(digest).or_default().push(at);
            }
            if let Some(anchor) = relocation::anchor(cited.citation) {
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
