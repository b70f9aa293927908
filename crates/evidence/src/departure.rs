//! Tells a move from an old copy, by what the other file held just before the evidence left.
//!
//! That moment is sought in the history of what is checked out. So the answer does not depend on
//! the commit that the claim was made on, which another clone may never have had.

use std::ops::ControlFlow;
use std::time::Duration;

use foldhash::HashMap;
use holo_git::{Difference, Edit, Git};
use holo_receipts::{Citation, WorkspacePath};
use serde::{Deserialize, Serialize};

use crate::content::Content;
use crate::examine::Examiner;
use crate::stamp::{self, FINE_TICK};
use crate::tree::Candidate;
use crate::verdict::{Verdict, file_digest};
use crate::{Cited, Error, lost};

const TABLE: &str = "departures";
/// How many edits of a file are read in search of the one that took the evidence out.
const MAX_EDITS: usize = 1_000;
/// Code is pasted into a new file before it is cut from the old one, but not long before.
const PASTE_TIME: Duration = Duration::from_hours(1);

/// When evidence left its file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
enum Departure {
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

/// What has been learned from one history.
#[derive(Default, Serialize, Deserialize)]
struct Learned {
    history: u128,
    /// For each citation, the commit that had its evidence last.
    departures: HashMap<u128, Option<Departure>>,
    /// For a citation and a state of another file: their relation, and whether the other file is
    /// the whole of the cited one over again.
    relations: HashMap<u128, (Relation, bool)>,
}

/// Answers for one batch. What it learns is saved on drop.
pub(crate) struct Departures<'a> {
    examiner: &'a Examiner<'a>,
    head: Option<String>,
    learned: Learned,
    has_learned: bool,
    /// The citations whose history could not be read, with the reason.
    failures: HashMap<u128, String>,
    /// By an earlier commit: the files that have changed since.
    differences: HashMap<String, Vec<Difference>>,
}

impl<'a> Departures<'a> {
    pub(crate) fn new(examiner: &'a Examiner<'a>) -> Self {
        let head = examiner.tree.head();
        let history = stamp::key(&(&head, examiner.git.map(Git::shallow_boundary)));
        let learned = Some(examiner.cache.load::<Learned>(TABLE))
            .filter(|learned| learned.history == history)
            .unwrap_or(Learned { history, ..Learned::default() });
        let (failures, differences) = Default::default();
        Self { examiner, head, learned, has_learned: false, failures, differences }
    }

    /// Reads the history for these citations, all in one pass. Call it before asking about them.
    pub(crate) fn trace<'c>(&mut self, citations: impl IntoIterator<Item = &'c Citation>) {
        let (Some(git), Some(head)) = (self.examiner.git, self.head.clone()) else { return };
        let mut open: HashMap<&str, Vec<&Citation>> = HashMap::default();
        for citation in citations {
            let key = stamp::key(citation);
            let is_known =
                self.learned.departures.contains_key(&key) || self.failures.contains_key(&key);
            let Some(path) = citation.path().filter(|_| !is_known) else { continue };
            match self.was_in_place(citation, &head) {
                Ok(false) => open.entry(path.as_str()).or_default().push(citation),
                had => self.note(
                    citation,
                    had.map(|_| Some(Departure::Uncommitted { before: head.clone() })),
                ),
            }
        }
        if open.is_empty() {
            return;
        }

        let paths: Vec<_> = open.keys().copied().collect();
        let mut edits_read: HashMap<String, usize> = HashMap::default();
        let walked = git.edits(&head, &paths, |edit| {
            let count = edits_read.entry(edit.path.to_owned()).or_default();
            *count += 1;
            if let Some(citations) = open.get_mut(edit.path) {
                citations.retain(|citation| {
                    let found = match self.last_with(citation, edit) {
                        Ok(None) if *count < MAX_EDITS => return true,
                        Ok(None) => {
                            Err(Error::Git { message: "the file has too long a history".into() })
                        }
                        found => found,
                    };
                    self.note(
                        citation,
                        found.map(|before| before.map(|before| Departure::Committed { before })),
                    );
                    false
                });
                if citations.is_empty() {
                    open.remove(edit.path);
                }
            }
            if open.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        for citation in open.into_values().flatten() {
            let never = walked.as_ref().map(|()| None);
            self.note(citation, never.map_err(|error| Error::Git { message: error.0.clone() }));
        }
    }

    /// A commit in which no file that the evidence moved to can have held it yet.
    pub(crate) fn before(&self, cited: Cited<'_>) -> Option<String> {
        self.departure(cited).ok()?.before().map(str::to_owned)
    }

    /// What `other`, which holds the evidence now, is to it.
    pub(crate) fn relation(&mut self, cited: Cited<'_>, other: &Candidate) -> Relation {
        self.try_relation(cited, other).unwrap_or_else(Relation::Unknown)
    }

    fn try_relation(&mut self, cited: Cited<'_>, other: &Candidate) -> Result<Relation, String> {
        let departure = self.departure(cited)?;
        let Some(path) = cited.citation.path() else { return Ok(Relation::Unrelated) };
        let key = stamp::key(&(cited.citation, departure.before(), other.key()));
        let (relation, is_whole) = match self.learned.relations.get(&key) {
            Some(known) => known.clone(),
            None => {
                let moment = self.examiner.cache.moment();
                let compared = self.compare(cited.citation, path, departure.before(), &other.path);
                let compared = compared.map_err(|error| reason(&error))?;
                if other.stamp.is_some_and(|stamp| stamp.is_settled(moment)) {
                    self.learned.relations.insert(key, compared.clone());
                    self.has_learned = true;
                }
                compared
            }
        };
        if relation != Relation::Successor || other.is_tracked {
            return Ok(relation);
        }
        // Git knows nothing of an untracked file, so only its age can show it to be an old copy.
        let allowance = match departure {
            Departure::Committed { .. } => return Ok(Relation::Unrelated),
            Departure::Uncommitted { .. } if !is_whole => PASTE_TIME,
            _ => FINE_TICK,
        };
        if self.examiner.tree.head_start(&other.path, path) > allowance {
            return Err("git does not track that file, and it was there before".to_owned());
        }
        Ok(Relation::Successor)
    }

    fn departure(&self, cited: Cited<'_>) -> Result<Departure, String> {
        let key = stamp::key(cited.citation);
        if let Some(why) = self.failures.get(&key) {
            return Err(why.clone());
        } else if let Some(Some(departure)) = self.learned.departures.get(&key) {
            return Ok(departure.clone());
        }
        let Some(git) = self.examiner.git else {
            return Ok(Departure::Unrecorded { before: None });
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
            Ok(Departure::Unrecorded { before: at_hand.map(str::to_owned) })
        }
    }

    /// The relation of `other` by the commit `before`, and whether it is the whole cited file.
    fn compare(
        &mut self,
        citation: &Citation,
        path: &WorkspacePath,
        before: Option<&str>,
        other: &WorkspacePath,
    ) -> Result<(Relation, bool), Error> {
        let Examiner { objects, tree, .. } = self.examiner;
        let then = |path: &WorkspacePath| {
            before.map_or(Ok(None), |commit| Content::at_commit(objects, commit, path))
        };
        let had_it = |path: &WorkspacePath| -> Result<bool, Error> {
            Ok(then(path)?.is_some_and(|then| lost::found_in(citation, &then).is_some()))
        };
        if had_it(other)? {
            return Ok((Relation::Unrelated, false));
        }
        if let Some(former) = self.former_name(before, path, other)?
            && had_it(&former)?
        {
            return Ok((
                Relation::Unknown(format!("that file was {former}, which had a copy")),
                false,
            ));
        }
        let (original, now) = (then(path)?, tree.read(other)?.0);
        let digests = [file_digest(citation), original.as_ref().map(|original| original.digest)];
        let is_whole = digests.contains(&Some(now.digest));
        // The same key in another file is another setting, so a value moves only with its file.
        let relation = match &original {
            _ if is_whole || !matches!(citation, Citation::Value(_)) => Relation::Successor,
            Some(original) if lost::is_same_file(original, &now) => Relation::Successor,
            Some(_) => Relation::Unrelated,
            None => Relation::Unknown("git has no copy of the cited file".to_owned()),
        };
        Ok((relation, is_whole))
    }

    /// A file other than the `cited` one that `other` may be under a new name.
    fn former_name(
        &mut self,
        before: Option<&str>,
        cited: &WorkspacePath,
        other: &WorkspacePath,
    ) -> Result<Option<WorkspacePath>, Error> {
        let (Some(git), Some(before), Some(head)) = (self.examiner.git, before, &self.head) else {
            return Ok(None);
        };
        if !self.differences.contains_key(before) {
            self.differences.insert(before.to_owned(), git.differences(before, head)?);
        }
        let changed = &self.differences[before];
        let own = changed.iter().find(|file| file.path == other.as_str());
        let Some(content) = own.and_then(|file| file.after) else { return Ok(None) };
        let arrived = changed.iter().filter(|file| file.after == Some(content)).count();
        let left = changed.iter().filter(|file| file.before == Some(content));
        let mut twins = left.filter(|file| file.path != cited.as_str());
        // If more files gained this content than there were twins to lose it, one is the successor.
        let twin = twins.clone().nth(arrived - 1).and(twins.next());
        Ok(twin.and_then(|file| file.path.clone().try_into().ok()))
    }

    /// The parent that still had the evidence, if this edit took it out.
    fn last_with(&self, citation: &Citation, edit: Edit<'_>) -> Result<Option<String>, Error> {
        for parent in edit.parents {
            if self.was_in_place(citation, parent)? {
                return Ok((!self.was_in_place(citation, edit.commit)?).then(|| parent.clone()));
            }
        }
        Ok(None)
    }

    fn was_in_place(&self, citation: &Citation, commit: &str) -> Result<bool, Error> {
        let objects = self.examiner.objects;
        let Some(path) = citation.path() else { return Ok(false) };
        let judge = |content| Verdict::by_content(citation.into(), &content, objects);
        Ok(Content::at_commit(objects, commit, path)?.map(judge) == Some(Verdict::SAME))
    }

    fn note(&mut self, citation: &Citation, departure: Result<Option<Departure>, Error>) {
        match departure {
            Ok(departure) => {
                self.learned.departures.insert(stamp::key(citation), departure);
                self.has_learned = true;
            }
            Err(error) => drop(self.failures.insert(stamp::key(citation), reason(&error))),
        }
    }
}

impl Drop for Departures<'_> {
    fn drop(&mut self) {
        if self.has_learned {
            self.examiner.cache.save(TABLE, &self.learned);
        }
    }
}

impl Departure {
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
