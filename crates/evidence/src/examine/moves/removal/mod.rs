//! Finds the commit that removed some evidence from its file.
//!
//! It searches the history of what is checked out. So the answer does not depend on the commit that
//! the claim was made on, which another clone may never have had.

mod relation;

use std::ops::ControlFlow;

use foldhash::HashMap;
use holo_git::{Difference, Edit, Git};
use holo_receipts::Citation;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::citations::{Cited, Judgement};
use crate::examine::examiner::Examiner;
use crate::files::{Content, stamp};

const TABLE: &str = "departures";
/// How many edits of a file are read in search of the one that took the evidence out.
const MAX_EDITS: usize = 1_000;

/// When evidence left its file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
enum Removal {
    /// The checked-out commit still has it.
    Uncommitted {
        before: String,
    },
    Committed {
        before: String,
    },
    /// No commit here had it. `before` is the one that it was cited on, if there was any.
    Unrecorded {
        before: Option<String>,
    },
}

/// What has been learned from one history.
#[derive(Default, Serialize, Deserialize)]
struct CachedHistory {
    history: u128,
    /// For each citation, when it was removed. `None` if no commit here had its evidence.
    removals: HashMap<u128, Option<Removal>>,
    /// For a citation and a state of another file, how they compare.
    relations: HashMap<u128, Comparison>,
}

/// Finds the removals for one batch. What it learns is cached on drop.
pub(crate) struct Removals<'a> {
    examiner: &'a Examiner<'a>,
    head: Option<String>,
    learned: CachedHistory,
    has_learned: bool,
    /// The citations whose history could not be read, with the reason.
    failures: HashMap<u128, String>,
    /// By an earlier commit: the files that have changed since.
    differences: HashMap<String, Vec<Difference>>,
}

/// What another file is to the evidence that it holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Relation {
    /// Where it went.
    Successor,
    /// A copy that was there before, or a coincidence.
    Unrelated,
    /// It cannot be told, for this reason.
    Unknown(String),
}

/// What the history alone says of another file.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Comparison {
    relation: Relation,
    /// Whether it is the whole cited file over again.
    is_whole: bool,
}

impl<'a> Removals<'a> {
    pub(crate) fn new(examiner: &'a Examiner<'a>) -> Self {
        let head = examiner.tree.head();
        let history = stamp::key(&(&head, examiner.workspace.git().map(Git::shallow_boundary)));
        let learned = Some(examiner.cache.load::<CachedHistory>(TABLE))
            .filter(|learned| learned.history == history)
            .unwrap_or(CachedHistory { history, ..CachedHistory::default() });
        let (failures, differences) = Default::default();
        Self { examiner, head, learned, has_learned: false, failures, differences }
    }

    /// Reads the history for these citations, all in one pass. Call it before asking about them.
    pub(crate) fn trace<'c>(&mut self, citations: impl IntoIterator<Item = &'c Citation>) {
        let (Some(git), Some(head)) = (self.examiner.workspace.git(), self.head.clone()) else {
            return;
        };
        let mut open: HashMap<&str, Vec<&Citation>> = HashMap::default();
        for citation in citations {
            let key = stamp::key(citation);
            let is_known =
                self.learned.removals.contains_key(&key) || self.failures.contains_key(&key);
            let Some(path) = citation.path().filter(|_| !is_known) else { continue };
            match self.was_in_place(citation, &head) {
                Ok(false) => open.entry(path.as_str()).or_default().push(citation),
                Ok(true) => {
                    self.note(citation, Some(Removal::Uncommitted { before: head.clone() }));
                }
                Err(error) => self.fail(citation, reason(&error)),
            }
        }
        if !open.is_empty() {
            self.walk(git, &head, open);
        }
    }

    /// Reads the edits of each file until every citation of it in `open` is accounted for.
    fn walk(&mut self, git: &Git, head: &str, mut open: HashMap<&str, Vec<&Citation>>) {
        let paths: Vec<_> = open.keys().copied().collect();
        let mut edits_read: HashMap<String, usize> = HashMap::default();
        let walked = git.edits(None, head, &paths, |edit| {
            for path in &edit.paths {
                let Some(citations) = open.get_mut(path.as_str()) else { continue };
                let count = edits_read.entry(path.clone()).or_default();
                *count += 1;
                citations.retain(|citation| {
                    match self.last_with(citation, &edit) {
                        Ok(Some(before)) => {
                            self.note(citation, Some(Removal::Committed { before }));
                        }
                        Ok(None) if *count < MAX_EDITS => return true,
                        Ok(None) => {
                            self.fail(citation, "the file's history is too long".to_owned());
                        }
                        Err(error) => self.fail(citation, reason(&error)),
                    }
                    false
                });
                if citations.is_empty() {
                    open.remove(path.as_str());
                }
            }
            if open.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        for citation in open.into_values().flatten() {
            match &walked {
                Ok(()) => self.note(citation, None),
                Err(error) => self.fail(citation, error.to_string()),
            }
        }
    }

    /// A commit in which no file that the evidence moved to can have held it yet.
    pub(crate) fn before(&self, cited: Cited<'_>) -> Option<String> {
        self.removal(cited).ok()?.before().map(str::to_owned)
    }

    fn removal(&self, cited: Cited<'_>) -> Result<Removal, String> {
        let key = stamp::key(cited.citation);
        if let Some(why) = self.failures.get(&key) {
            return Err(why.clone());
        } else if let Some(Some(removal)) = self.learned.removals.get(&key) {
            return Ok(removal.clone());
        }
        let Some(git) = self.examiner.workspace.git() else {
            return Ok(Removal::Unrecorded { before: None });
        };
        let at_hand = cited.commit.filter(|commit| self.examiner.objects.has(commit));
        let was_uncommitted = || {
            at_hand.is_some_and(|commit| {
                matches!(self.was_in_place(cited.citation, commit), Ok(false))
            })
        };
        if git.is_shallow() && !was_uncommitted() {
            Err("this shallow clone lacks the history".to_owned())
        } else if at_hand != cited.commit {
            Err("this clone lacks the commit that it was cited on".to_owned())
        } else {
            Ok(Removal::Unrecorded { before: at_hand.map(str::to_owned) })
        }
    }

    /// The parent that still had the evidence, if this edit took it out.
    fn last_with(&self, citation: &Citation, edit: &Edit) -> Result<Option<String>, Error> {
        for parent in &edit.parents {
            if self.was_in_place(citation, parent)? {
                return Ok((!self.was_in_place(citation, &edit.commit)?).then(|| parent.clone()));
            }
        }
        Ok(None)
    }

    fn was_in_place(&self, citation: &Citation, commit: &str) -> Result<bool, Error> {
        let objects = self.examiner.objects;
        let Some(path) = citation.path() else { return Ok(false) };
        let judge = |content| Judgement::by_content(citation.into(), &content, objects);
        Ok(Content::at_commit(objects, commit, path)?.map(judge) == Some(Judgement::SAME))
    }

    fn note(&mut self, citation: &Citation, removal: Option<Removal>) {
        self.learned.removals.insert(stamp::key(citation), removal);
        self.has_learned = true;
    }

    /// A failure is not saved, since fetching more history may fix it.
    fn fail(&mut self, citation: &Citation, why: String) {
        self.failures.insert(stamp::key(citation), why);
    }
}

impl Drop for Removals<'_> {
    fn drop(&mut self) {
        if self.has_learned {
            self.examiner.cache.save(TABLE, &self.learned);
        }
    }
}

impl Removal {
    fn before(&self) -> Option<&str> {
        match self {
            Self::Uncommitted { before } | Self::Committed { before } => Some(before),
            Self::Unrecorded { before } => before.as_deref(),
        }
    }
}

fn reason(error: &Error) -> String {
    match error {
        Error::Git { message } => message.clone(),
        other => other.to_string(),
    }
}
