//! The keys under which entries can be looked up.

use std::path::Path;

use holo_chain::EntryId;
use holo_claims::{Event, fold_case};
use holo_identity::Digest;
use holo_receipts::{Citation, Content, Kind, Provenance, Record, Scope};

/// A set of entries that the index can list without reading the log.
///
/// Tags are stored as 64-bit hashes, so a lookup can, very rarely, return an unrelated entry.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Tag<'a> {
    /// Every entry.
    Any,
    /// The entries of one kind.
    Kind(Kind),
    /// The entries that name this root.
    Root(EntryId),
    /// The versions and questions with this scope and this text, case and spacing aside.
    Text(Option<&'a Scope>, &'a str),
    /// The proposals of this text in this scope, case and spacing aside.
    Proposed(Option<&'a Scope>, &'a str),
    /// The versions and questions in this scope.
    Scope(&'a str),
    /// The entries that cite this file, or something in this directory.
    Path(&'a str),
    /// The entries that cite this directory as a whole, or name it.
    Directory(&'a str),
    /// The versions whose text spells this path, or the end of one, and that do not cite it. A
    /// prohibition is one, since it stays true when the file is gone.
    Uncited(&'a str),
    /// The entries that depend on this version.
    Depends(EntryId),
    /// The entry imported from this item.
    Origin(Digest),
    /// The versions imported from this document.
    Document(&'a str),
    /// The handoffs made on this branch, or on none.
    HandoffsOn(Option<&'a str>),
    /// The handoffs made by this author, on any branch.
    HandoffsBy(&'a Provenance),
    /// The episodes that were opened in this environment.
    EpisodesIn(Digest),
    /// The completions or closings of this root, or the episodes that succeed it.
    Follows(Kind, EntryId),
    /// The entries that redeem or revoke this permit, or were written under it.
    Permit(Digest),
    /// The entries that can give a claim a status other than `unchecked`, or pin it.
    Eventful,
    /// The eventful entries that have no [`Sketch`](crate::Sketch).
    Unsketched,
    /// The erasures of this root.
    Erased(EntryId),
    /// The loss entries that name this entry.
    Lost(EntryId),
    /// The entries that are erased, yet still have their body.
    AwaitingErasure,
}

impl Tag<'_> {
    pub(crate) fn key(self) -> i64 {
        let id = |domain, id: EntryId| Digest::tagged(domain, id.0.as_bytes());
        let wording = |domain, scope: Option<&Scope>, text| {
            let scope = scope.map_or("", Scope::as_str);
            Digest::tagged(domain, format!("{scope}\n{}", fold_case(text)).as_bytes())
        };
        key(&match self {
            Self::Any => Digest::tagged("any", b""),
            Self::Kind(kind) => Digest::tagged("kind", kind.name().as_bytes()),
            Self::Root(root) => id("root", root),
            Self::Text(scope, text) => wording("text", scope, text),
            Self::Proposed(scope, text) => wording("proposed", scope, text),
            Self::Scope(scope) => Digest::tagged("scope", scope.as_bytes()),
            Self::Path(path) => Digest::tagged("path", path.as_bytes()),
            Self::Directory(path) => Digest::tagged("directory", path.as_bytes()),
            Self::Uncited(path) => Digest::tagged("uncited", path.as_bytes()),
            Self::Depends(version) => id("depends", version),
            Self::Origin(origin) => Digest::tagged("origin", origin.as_bytes()),
            Self::Document(name) => Digest::tagged("document", name.as_bytes()),
            Self::HandoffsOn(branch) => {
                Digest::tagged("handoffs on", branch.unwrap_or_default().as_bytes())
            }
            Self::HandoffsBy(Provenance { author, email, .. }) => {
                let names = [author, email].map(|name| name.as_deref().unwrap_or_default());
                Digest::tagged("handoffs by", names.join("\n").as_bytes())
            }
            Self::EpisodesIn(environment) => Digest::tagged("episodes in", environment.as_bytes()),
            Self::Follows(kind, root) => {
                Digest::tagged("follows", &[kind.name().as_bytes(), root.0.as_bytes()].concat())
            }
            Self::Permit(permit) => Digest::tagged("permit", permit.as_bytes()),
            Self::Eventful => Digest::tagged("eventful", b""),
            Self::Unsketched => Digest::tagged("unsketched", b""),
            Self::Erased(root) => id("erased", root),
            Self::Lost(entry) => id("lost", entry),
            Self::AwaitingErasure => Digest::tagged("doomed", b""),
        })
    }
}

/// Whether `event` gets a sketch.
pub(super) fn is_sketched(event: &Event) -> bool {
    let only_cites = event.refs.depends.is_empty() && event.expires().is_none();
    event.is(Kind::Claim) && event.refs.roots.is_empty() && only_cites && event.is_checkable()
}

/// The first 64 bits of a digest, ordered like it, so that an id prefix is a range of keys.
pub(crate) fn key(digest: &Digest) -> i64 {
    let first = digest.as_bytes().first_chunk().copied().unwrap_or_default();
    i64::from_be_bytes(first) ^ i64::MIN
}

/// The tags that follow from an event alone.
pub(super) fn tags(event: &Event) -> Vec<Tag<'_>> {
    let refs = &event.refs;
    let mut tags: Vec<_> = event.kind.map(Tag::Kind).into_iter().collect();
    tags.extend(refs.roots.iter().copied().map(Tag::Root));
    tags.extend(refs.depends.iter().copied().map(Tag::Depends));
    tags.extend(refs.origin.map(Tag::Origin));
    tags.extend(refs.permit.map(Tag::Permit));
    match event.kind {
        Some(Kind::Claim | Kind::Correction | Kind::Question) => {
            tags.extend(event.text().map(|text| Tag::Text(event.scope(), text)));
            tags.extend(event.place().map(|(document, _)| Tag::Document(document)));
            tags.extend(event.scope().into_iter().flat_map(Scope::ancestry).map(Tag::Scope));
        }
        Some(Kind::Proposal) => {
            tags.extend(event.text().map(|text| Tag::Proposed(event.scope(), text)));
        }
        Some(Kind::Handoff) => {
            tags.extend(event.by().map(|by| Tag::HandoffsOn(by.branch.as_deref())));
            tags.extend(event.by().map(Tag::HandoffsBy));
        }
        Some(Kind::Episode) => {
            tags.extend(refs.about.iter().map(|&parent| Tag::Follows(Kind::Episode, parent)));
            if let Some(Record::Episode(episode)) = event.record() {
                tags.push(Tag::EpisodesIn(episode.environment));
            }
        }
        Some(kind @ (Kind::Completion | Kind::Closing)) => {
            tags.extend(refs.roots.iter().map(|&root| Tag::Follows(kind, root)));
        }
        Some(Kind::Erasure) => tags.extend(refs.roots.iter().copied().map(Tag::Erased)),
        Some(Kind::Loss) => tags.extend(refs.lost.iter().copied().map(Tag::Lost)),
        _ => {}
    }
    for citation in event.citations() {
        let Some(path) = citation.path() else { continue };
        tags.extend(path.directories().chain([path.as_str()]).map(Tag::Path));
        if citation.is_about_all_below() {
            tags.push(Tag::Directory(path.as_str()));
        }
    }
    if event.is_version() {
        tags.extend(uncited_paths(event).map(Tag::Uncited));
    }
    let changes_a_claim = !refs.roots.is_empty() && !event.kind.is_some_and(Kind::is_commentary);
    if changes_a_claim || event.is_checkable() || !matches!(event.content, Content::Known(_)) {
        tags.push(Tag::Eventful);
        tags.extend((!is_sketched(event)).then_some(Tag::Unsketched));
    }
    tags
}

fn uncited_paths(event: &Event) -> impl Iterator<Item = &str> {
    let is_in_path = |c: char| c.is_alphanumeric() || "/._-@+".contains(c);
    let text = event.text().unwrap_or_default();
    let words = text.split(move |c| !is_in_path(c)).map(|word| word.trim_end_matches('.'));
    let in_backticks =
        text.split('`').skip(1).step_by(2).filter(move |code| code.chars().all(is_in_path));
    let paths = words.filter(|word| word.contains(['/', '.'])).chain(in_backticks);
    let paths = paths.map(|path| path.trim_start_matches("./").trim_matches('/'));
    let is_cited = |path: &str| {
        let mut cited = event.citations().iter().filter_map(Citation::path);
        cited.any(|cited| Path::new(cited.as_str()).ends_with(path))
    };
    paths.filter(move |path| path.contains(char::is_alphabetic) && !is_cited(path))
}
