//! Listing claims.

use std::collections::HashSet;

use holo_receipts::{Scope, Status, WorkspacePath};
use holo_store::{Cursor, Tag};

use crate::Ledger;
use crate::error::Result;
use crate::read::{dependents_of, fold_claims, latest_first, version_views};
use crate::view::ClaimView;

/// Pages grow from the size of the request to this, so that a short listing reads little.
const LARGEST_PAGE: usize = 1 << 14;

/// Which claims to list. The default is every live version.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Filter {
    /// Only versions with this status, which may be one that is not live.
    pub status: Option<Status>,
    /// Only claims in this scope.
    pub scope: Option<Scope>,
    /// Only claims that cite this file, or something in this directory.
    pub file: Option<String>,
    /// Only private notes.
    pub private: bool,
    /// Only what this entry had seen. Evidence is still checked against today's workspace.
    pub as_of: Option<String>,
    /// Pass over this many first.
    pub skip: usize,
    /// At most this many.
    pub limit: Option<usize>,
}

/// What [`Filter::file`] names.
enum Place {
    Root,
    /// One file or directory, by each of its names.
    Below(Vec<WorkspacePath>),
}

impl Ledger {
    /// The versions that pass `filter`, latest first.
    pub fn list(&self, filter: &Filter) -> Result<Vec<ClaimView>> {
        let file = filter.file.as_ref().map(|file| self.place(file)).transpose()?;
        let wanted = filter.limit.map_or(usize::MAX, |limit| limit.saturating_add(filter.skip));
        let passes = |view: &ClaimView| {
            let within = |scope| view.scope.as_ref().is_some_and(|own| own.is_within(scope));
            filter.scope.as_ref().is_none_or(within)
                && (view.private || !filter.private)
                && file.as_ref().is_none_or(|place| cites(view, place))
        };
        let snapshot = self.snapshot(filter.as_of.as_deref())?;
        let mut views = Vec::new();

        // Evidence may have moved to the file, and only examining it shows that.
        let may_be_plain = |status| matches!(status, Status::Unchecked | Status::Unapproved);
        if file.is_some() || !filter.status.is_none_or(may_be_plain) {
            let claims = self.load_eventful(&snapshot)?;
            drop(snapshot);
            let assessment = self.assess(claims);
            let found = latest_first(&assessment)
                .flat_map(|root| version_views(&assessment, root, filter.status));
            views.extend(found.filter(passes).take(wanted));
        } else {
            let tag = filter.scope.as_ref().map_or(Tag::Any, |scope| Tag::Scope(scope.as_str()));
            let (mut cursor, mut seen) = (Cursor::default(), HashSet::new());
            let mut size = wanted.clamp(16, LARGEST_PAGE);
            while views.len() < wanted {
                let page = snapshot.page(tag, &mut cursor, size)?;
                if page.is_empty() {
                    break;
                }
                let roots =
                    page.iter().filter(|event| event.is_version()).map(|event| event.roots()[0]);
                let roots: Vec<_> = roots.filter(|&root| seen.insert(root)).collect();
                let assessment = self.assess(self.load(&snapshot, roots.iter().copied())?);
                let found = roots
                    .into_iter()
                    .flat_map(|root| version_views(&assessment, root, filter.status));
                views.extend(found.filter(passes));
                size = LARGEST_PAGE.min(2 * size);
            }
        }
        Ok(views.into_iter().take(wanted).skip(filter.skip).collect())
    }

    /// The live claims that cite any of `files` or a directory of theirs, and those that depend on
    /// them at any depth. It reads nothing else, so it is quick enough to follow every edit.
    pub fn affected_by(&self, files: &[WorkspacePath]) -> Result<Vec<ClaimView>> {
        let snapshot = self.store.read()?;
        let mut frontier = Vec::new();
        for file in files.iter().flat_map(|file| self.workspace.names_of(file)) {
            for tag in file.directories().map(Tag::Directory).chain([Tag::Path(file.as_str())]) {
                frontier.extend(snapshot.tagged(tag)?.iter().map(|event| event.roots()[0]));
            }
        }
        let mut roots = HashSet::new();
        while !frontier.is_empty() {
            let new = frontier.drain(..).filter(|&root| roots.insert(root));
            for claim in fold_claims(snapshot.histories(new)?) {
                frontier.extend(dependents_of(&snapshot, &claim)?);
            }
        }
        let claims = self.load(&snapshot, roots.iter().copied())?;
        drop(snapshot);
        let assessment = self.assess(claims);
        let affected = latest_first(&assessment).filter(|root| roots.contains(root));
        Ok(affected.flat_map(|root| version_views(&assessment, root, None)).collect())
    }

    fn place(&self, typed: &str) -> Result<Place> {
        // The root has no path of its own, but it shows in that of anything directly inside it.
        let is_root =
            || self.workspace.path(&format!("{typed}/_")).is_ok_and(|probe| probe.as_str() == "_");
        match self.workspace.path(typed) {
            Ok(path) => Ok(Place::Below(self.workspace.names_of(&path))),
            Err(_) if is_root() => Ok(Place::Root),
            Err(error) => Err(error.into()),
        }
    }
}

fn cites(view: &ClaimView, place: &Place) -> bool {
    match place {
        Place::Root => view.all_citations().any(|citation| citation.path.is_some()),
        Place::Below(names) => names.iter().any(|name| view.cites(name)),
    }
}
