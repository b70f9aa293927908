//! Examines a batch of citations, looking at each file once and reading it only if it must.

use std::sync::OnceLock;

use foldhash::HashMap;
use holo_git::Git;
use holo_identity::Digest;
use holo_receipts::{Citation, Finding, WorkspacePath};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Workspace;
use crate::cache::Cache;
use crate::moves::Whereabouts;
use crate::objects::Objects;
use crate::stamp::{self, Moment};
use crate::tree::{self, Entry, Tree};
use crate::verdict::Verdict;

const TABLE: &str = "files";
/// Reading and parsing a cited file costs about as much as loading this much of the table.
const TABLE_BYTES_PER_FILE: u64 = 64 << 10;
/// Files of one directory are handed to a thread this many at a time.
const CHUNK: usize = 64;

/// A citation, and where in history it was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cited<'a> {
    /// What to examine.
    pub citation: &'a Citation,
    /// The commit that was checked out then. It lets a finding say what a whole file was, and
    /// tell a move from an old copy if the evidence was never committed. It is a full object id.
    pub commit: Option<&'a str>,
}

impl<'a> From<&'a Citation> for Cited<'a> {
    fn from(citation: &'a Citation) -> Self {
        Self { citation, commit: None }
    }
}

impl Workspace {
    /// What has become of each citation's evidence, in the order given. It runs no check.
    pub fn examine(&self, batch: &[Cited<'_>]) -> Vec<Finding> {
        let (tree, objects) = (self.work_tree(), self.objects());
        let examiner = self.examiner(&tree, &objects);
        let mut checks = self.checks();
        let mut findings = examiner.examine(batch, |citation| match citation {
            Citation::Env { fact, value } => self.examine_fact(*fact, value),
            _ => checks.examine(citation),
        });
        self.name_renames(batch, &mut findings);
        findings
    }

    pub(crate) fn examiner<'a>(
        &'a self,
        tree: &'a dyn Tree,
        objects: &'a Objects<'a>,
    ) -> Examiner<'a> {
        Examiner { tree, git: self.git.as_ref(), objects, cache: &self.cache }
    }
}

pub(crate) struct Examiner<'a> {
    pub(crate) tree: &'a dyn Tree,
    pub(crate) git: Option<&'a Git>,
    pub(crate) objects: &'a Objects<'a>,
    pub(crate) cache: &'a Cache,
}

/// What was learned about one file, kept under the hash of its path.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Known {
    /// `None` if the file was so new that another edit might not have changed its stamp.
    stamp: Option<u128>,
    digest: [u8; 32],
    /// For this content, the verdicts that the digest alone does not give.
    verdicts: HashMap<u128, Verdict>,
}

/// The citations of one file, by their places in the batch.
struct Group<'a> {
    path: &'a WorkspacePath,
    members: Vec<(usize, Cited<'a>)>,
}

impl Examiner<'_> {
    /// `pathless` examines the citations that are about no file, once for each distinct one.
    pub(crate) fn examine(
        &self,
        batch: &[Cited<'_>],
        mut pathless: impl FnMut(&Citation) -> Finding,
    ) -> Vec<Finding> {
        let unexamined = Finding::Unavailable { why: String::new() };
        let mut findings = vec![unexamined; batch.len()];
        let mut by_path: HashMap<_, Vec<_>> = HashMap::default();
        let mut answered = HashMap::default();
        let mut directories = Vec::new();
        for (at, &cited @ Cited { citation, .. }) in batch.iter().enumerate() {
            if let Citation::Directory { .. } = citation {
                directories.push(at);
            } else if let Some(path) = citation.path() {
                by_path.entry(path).or_default().push((at, cited));
            } else {
                let finding = answered.entry(citation).or_insert_with(|| pathless(citation));
                findings[at] = finding.clone();
            }
        }

        let cited = |places: &[usize]| places.iter().map(|&at| batch[at]).collect::<Vec<_>>();
        for (&at, finding) in directories.iter().zip(self.examine_directories(&cited(&directories)))
        {
            findings[at] = finding;
        }

        let groups = by_path.into_iter().map(|(path, members)| Group { path, members });
        let mut lost = Vec::new();
        for (at, verdict) in self.judge(groups.collect()) {
            findings[at] = match verdict {
                Verdict::Final(finding) => finding,
                Verdict::Lost(finding) => {
                    lost.push(at);
                    finding
                }
            };
        }

        for (&at, whereabouts) in lost.iter().zip(self.search(&cited(&lost))) {
            match whereabouts {
                Whereabouts::Moved { spelled, .. } => findings[at] = Finding::Moved { to: spelled },
                Whereabouts::Nowhere => {}
                Whereabouts::Unknown(why) => {
                    let why = format!("it is no longer there, and {why}");
                    findings[at] = Finding::Unavailable { why };
                }
            }
        }
        findings
    }

    fn judge(&self, mut groups: Vec<Group<'_>>) -> Vec<(usize, Verdict)> {
        // One claim must not pay for the table of a million.
        let cached = self.cache.size(TABLE) < TABLE_BYTES_PER_FILE * groups.len() as u64;
        let mut table: HashMap<u128, Known> =
            if cached { self.cache.load(TABLE) } else { HashMap::default() };
        let moment = OnceLock::new();
        let moment = || *moment.get_or_init(|| self.cache.moment());

        groups.sort_by_cached_key(|group| tree::split(group.path).0);
        let directories = groups.chunk_by(|a, b| tree::split(a.path).0 == tree::split(b.path).0);
        let chunks: Vec<_> = directories.flat_map(|groups| groups.chunks(CHUNK)).collect();
        let judged: Vec<_> = chunks
            .into_par_iter()
            .flat_map(|chunk| {
                let paths: Vec<_> = chunk.iter().map(|group| group.path).collect();
                chunk.par_iter().zip(self.tree.entries(&paths))
            })
            .map(|(group, entry)| {
                let key = stamp::key(group.path);
                let (verdicts, learned) = match entry {
                    Ok(entry) => self.judge_file(group, entry, table.get(&key), moment),
                    Err(error) => (vec![Verdict::unavailable(&error); group.members.len()], None),
                };
                (group, verdicts, learned.map(|known| (key, known)))
            })
            .collect();

        let mut all = Vec::new();
        let mut dirty = false;
        for (group, verdicts, learned) in judged {
            all.extend(group.members.iter().map(|(at, _)| *at).zip(verdicts));
            dirty |= learned.is_some();
            table.extend(learned);
        }
        if cached && dirty {
            self.cache.save(TABLE, &table);
        }
        all
    }

    /// The group's verdicts, and what is now known about its file if that is news.
    fn judge_file(
        &self,
        group: &Group<'_>,
        entry: Entry,
        known: Option<&Known>,
        moment: impl Fn() -> Moment,
    ) -> (Vec<Verdict>, Option<Known>) {
        let members = || group.members.iter().map(|(_, cited)| *cited);
        let recall = |cited: Cited<'_>, known: Option<&Known>| {
            Verdict::by_entry(cited.citation, entry).or_else(|| {
                Verdict::by_digest(cited.citation, Digest::from_bytes(known?.digest))
                    .or_else(|| known?.verdicts.get(&stamp::key(&cited)).cloned())
            })
        };
        let unchanged =
            known.filter(|known| matches!(entry, Entry::File(now) if known.stamp == Some(now.id)));
        if let Some(verdicts) = members().map(|cited| recall(cited, unchanged)).collect() {
            return (verdicts, None);
        }

        let moment = moment();
        let (content, stamp) = match self.tree.read(group.path) {
            Ok(read) => read,
            // That a file exists is known even when it cannot be read.
            Err(error) => {
                let or_fail = |cited| recall(cited, None).unwrap_or(Verdict::unavailable(&error));
                return (members().map(or_fail).collect(), None);
            }
        };
        let digest = *content.digest.as_bytes();
        let kept = known.filter(|known| known.digest == digest);
        let mut learned = Known {
            stamp: stamp.is_settled(moment).then_some(stamp.id),
            digest,
            verdicts: kept.map(|known| known.verdicts.clone()).unwrap_or_default(),
        };
        let verdicts = members().map(|cited| {
            recall(cited, Some(&learned)).unwrap_or_else(|| {
                let verdict = Verdict::by_content(cited, &content, self.objects);
                // What is not available now may be once more of the history is fetched.
                if !matches!(verdict, Verdict::Final(Finding::Unavailable { .. })) {
                    learned.verdicts.insert(stamp::key(&cited), verdict.clone());
                }
                verdict
            })
        });
        (verdicts.collect(), (known != Some(&learned)).then_some(learned))
    }
}
