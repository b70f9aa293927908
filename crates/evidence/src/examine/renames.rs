//! Adds the new name to a finding about a path that was renamed.

use foldhash::HashMap;
use holo_git::{Age, History};
use holo_receipts::{Citation, Finding, Mention, Subject};

use crate::Workspace;
use crate::citations::Cited;

const TABLE: &str = "renames";

/// What one commit's history says of some paths: the new name of each, if it has one.
type Table = (Option<String>, HashMap<String, Option<String>>);

impl Workspace {
    /// Adds the new name to each finding about a path that was renamed. The claim stays stale,
    /// since its text spells the old one.
    pub(crate) fn name_renames(&self, batch: &[Cited<'_>], findings: &mut [Finding]) {
        let gone = batch.iter().zip(findings).filter_map(|(cited, finding)| {
            let (Citation::Exists(Subject::Path(path))
            | Citation::Directory { path, .. }
            | Citation::Mention(Mention { path, declared: None })) = cited.citation
            else {
                return None;
            };
            let Finding::Gone { why, .. } = finding else { return None };
            Some((path.as_str(), why))
        });
        let (paths, reasons): (Vec<_>, Vec<_>) = gone.unzip();
        let new_names = self.new_names(&paths).unwrap_or_default();
        for (path, why) in paths.into_iter().zip(reasons) {
            if let Some(Some(new)) = new_names.get(path) {
                *why = format!("it was renamed to {new}");
            }
        }
    }

    fn new_names(&self, paths: &[&str]) -> Option<HashMap<String, Option<String>>> {
        let git = self.git.as_ref().filter(|_| !paths.is_empty())?;
        let head = git.commit();
        let (made_at, mut known): Table = self.cache.load(TABLE);
        let still_there = |new: &String| self.has(new).unwrap_or(false);
        known.retain(|_, new| made_at == head && new.as_ref().is_none_or(still_there));
        let unknown: Vec<_> =
            paths.iter().copied().filter(|path| !known.contains_key(*path)).collect();
        if unknown.is_empty() {
            return Some(known);
        }
        let history = History::back_to_deletion_of(git, &unknown).ok()?;
        let look_up = |path: &str| (path.to_owned(), history.renamed(path));
        // What has not been committed can change while the commit stays the same.
        let (uncommitted, lasting): (Vec<_>, Vec<_>) =
            unknown.into_iter().partition(|path| history.deletion(path) == Some(Age::UNCOMMITTED));
        known.extend(lasting.into_iter().map(look_up));
        self.cache.save(TABLE, &(head, &known));
        known.extend(uncommitted.into_iter().map(look_up));
        Some(known)
    }
}
