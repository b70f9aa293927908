//! Tells a move from an old copy, by what the other file held just before the evidence was removed.

use std::time::Duration;

use holo_receipts::{Citation, WorkspacePath};

use super::{Comparison, Relation, Removal, Removals, reason};
use crate::Error;
use crate::citations::{Cited, file_digest, relocation};
use crate::examine::examiner::Examiner;
use crate::files::stamp::FINE_TICK;
use crate::files::{Content, stamp};
use crate::workspace::Candidate;

/// Code is pasted into a new file before it is cut from the old one, but not long before.
const PASTE_TIME: Duration = Duration::from_hours(1);

impl Removals<'_> {
    /// What `other`, which holds the evidence now, is to it, or why that cannot be told.
    pub(crate) fn relation(
        &mut self,
        cited: Cited<'_>,
        other: &Candidate,
    ) -> Result<Relation, String> {
        let removal = self.removal(cited)?;
        let Some(path) = cited.citation.path() else { return Ok(Relation::Unrelated) };
        let key = stamp::key(&(cited.citation, removal.before(), other.key()));
        let Comparison { relation, is_whole } =
            if let Some(known) = self.learned.relations.get(&key) {
                known.clone()
            } else {
                let moment = self.examiner.cache.moment();
                let compared = self.compare(cited.citation, path, removal.before(), &other.path);
                let compared = compared.map_err(|error| reason(&error))?;
                if other.stamp.is_some_and(|stamp| stamp.is_settled(moment)) {
                    self.learned.relations.insert(key, compared.clone());
                    self.has_learned = true;
                }
                compared
            };
        if relation != Relation::Successor || other.is_tracked {
            return Ok(relation);
        }
        // Git knows nothing of an untracked file, so only its age can show it to be an old copy.
        let allowance = match removal {
            Removal::Committed { .. } => return Ok(Relation::Unrelated),
            Removal::Uncommitted { .. } if !is_whole => PASTE_TIME,
            _ => FINE_TICK,
        };
        if self.examiner.tree.age_at_change(&other.path, path) > allowance {
            return Err("git does not track that file, and it was there before".to_owned());
        }
        Ok(Relation::Successor)
    }

    /// Compares `other` with the files of the commit `before`.
    fn compare(
        &mut self,
        citation: &Citation,
        path: &WorkspacePath,
        before: Option<&str>,
        other: &WorkspacePath,
    ) -> Result<Comparison, Error> {
        let Examiner { objects, tree, .. } = self.examiner;
        let then = |path: &WorkspacePath| {
            before.map_or(Ok(None), |commit| Content::at_commit(objects, commit, path))
        };
        let had_it = |path: &WorkspacePath| -> Result<bool, Error> {
            Ok(then(path)?.is_some_and(|then| relocation::found_in(citation, &then).is_some()))
        };
        if had_it(other)? {
            return Ok(Comparison { relation: Relation::Unrelated, is_whole: false });
        }
        if let Some(former) = self.former_name(before, path, other)?
            && had_it(&former)?
        {
            let relation = Relation::Unknown(format!("that file was {former}, which had a copy"));
            return Ok(Comparison { relation, is_whole: false });
        }
        let (original, now) = (then(path)?, tree.read(other)?.0);
        let digests = [file_digest(citation), original.as_ref().map(|original| original.digest)];
        let is_whole = digests.contains(&Some(now.digest));
        // The same key in another file is another setting, so a value moves only with its file.
        let is_value = matches!(citation, Citation::Value(_));
        let relation = match &original {
            _ if is_whole || !is_value => Relation::Successor,
            Some(original) if relocation::is_same_file(original, &now) => Relation::Successor,
            Some(_) => Relation::Unrelated,
            None => Relation::Unknown("git has no copy of the cited file".to_owned()),
        };
        Ok(Comparison { relation, is_whole })
    }

    /// A file other than the `cited` one that `other` may be under a new name.
    fn former_name(
        &mut self,
        before: Option<&str>,
        cited: &WorkspacePath,
        other: &WorkspacePath,
    ) -> Result<Option<WorkspacePath>, Error> {
        let (Some(git), Some(before), Some(head)) =
            (self.examiner.workspace.git(), before, &self.head)
        else {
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
        // If more files gained this content than there were identical files to lose it, one is the
        // successor.
        let twin = twins.clone().nth(arrived - 1).and(twins.next());
        Ok(twin.and_then(|file| file.path.clone().try_into().ok()))
    }
}
