//! Compares a citation of any kind with its own file, reading no more of the file than it must.

use holo_git::Objects;
use holo_identity::Digest;
use holo_receipts::{Citation, Finding, Mention, Subject};

use super::judgement::{Judgement, file_digest, hide_secrets};
use super::mention;
use super::part::PartKind;
use super::passage::CitedPassage;
use super::source::Cited;
use crate::Error;
use crate::files::{Content, Entry, git_markers};
use crate::text::diff;
use crate::text::flat::Bounds;

impl Judgement {
    /// The judgement, if the file need not be read for it.
    pub(crate) fn by_entry(citation: &Citation, entry: Entry) -> Option<Self> {
        let gone = |why: &str| Finding::Gone {
            was: citation.captured().map_or_else(|| subject(citation), diff::brief),
            why: why.to_owned(),
        };
        let no_path = "the path no longer exists";
        // For a citation of something inside a file.
        let unless_file = |wrap: fn(Finding) -> Self, if_missing| match entry {
            Entry::File(_) => None,
            Entry::Missing => Some(wrap(gone(if_missing))),
            Entry::Directory => Some(wrap(gone("it is now a directory"))),
            Entry::Special => {
                Some(Self::unavailable(&Error::NotAFile { path: citation.path()?.to_string() }))
            }
        };
        let is_missing = entry == Entry::Missing;
        match citation {
            Citation::Exists(Subject::Path(_))
            | Citation::Mention(Mention { declared: None, .. }) => {
                Some(if is_missing { Self::Final(gone(no_path)) } else { Self::SAME })
            }
            Citation::Absent(Subject::Path(_)) => {
                Some(if is_missing { Self::SAME } else { Self::appeared() })
            }
            Citation::Absent(_) if is_missing || entry == Entry::Directory => Some(Self::SAME),
            Citation::Exists(_) | Citation::Absent(_) => unless_file(Self::Final, no_path),
            Citation::Directory { files, .. } => match entry {
                Entry::Directory => None,
                // Git does not keep an empty directory.
                Entry::Missing if *files == 0 => Some(Self::SAME),
                Entry::Missing => Some(Self::Final(gone(no_path))),
                Entry::File(_) | Entry::Special => {
                    Some(Self::Final(gone("it is no longer a directory")))
                }
            },
            Citation::File { .. }
            | Citation::Lines(_)
            | Citation::Quote(_)
            | Citation::Symbol(_)
            | Citation::Signature(_)
            | Citation::Value(_)
            | Citation::Mention(_) => unless_file(Self::Lost, "the file no longer exists"),
            Citation::Env { .. } | Citation::Check { .. } => None,
        }
    }

    /// The judgement, if the file is the very one that was cited.
    pub(crate) fn by_digest(citation: &Citation, digest: Digest) -> Option<Self> {
        (file_digest(citation) == Some(digest)).then_some(Self::SAME)
    }

    pub(crate) fn by_content(cited: Cited<'_>, content: &Content, objects: &Objects<'_>) -> Self {
        if let Some(judgement) = Self::by_digest(cited.citation, content.digest) {
            return judgement;
        }
        if git_markers::large_file(content).is_some() {
            let why = format!("Git LFS has not fetched {}; `git lfs pull` does that", content.path);
            return Self::Final(Finding::Unavailable { why });
        }
        let judgement = Self::ignoring_conflicts(cited, content, objects);
        let cites_markers = cited.citation.captured().is_some_and(|text| text.contains("<<<<<<<"));
        let sides = git_markers::conflict_sides(content).filter(|_| !cites_markers);
        // Evidence on one side of a conflict is neither in force nor gone yet.
        let is_conflicted = sides.is_some_and(|sides| {
            let [ours, theirs] =
                sides.map(|side| Self::ignoring_conflicts(cited, &side, objects) == Self::SAME);
            ours != theirs || !ours && judgement == Self::SAME
        });
        if is_conflicted {
            let why = format!("{} has a merge conflict there", content.path);
            return Self::Final(Finding::Unreadable { why });
        }
        judgement
    }

    fn ignoring_conflicts(cited: Cited<'_>, content: &Content, objects: &Objects<'_>) -> Self {
        if file_digest(cited.citation) == Some(content.digest) {
            return Self::SAME;
        }
        let committed = || Content::at_commit(objects, cited.commit?, &content.path).ok()?;
        let original =
            || committed().filter(|then| file_digest(cited.citation) == Some(then.digest));
        let exists = |subject: &Subject, kind: PartKind, name: &str| {
            Ok(kind.get(content, name)?.map_or_else(
                || Self::Final(Finding::Gone { was: subject.to_string(), why: kind.missing() }),
                |_| Self::SAME,
            ))
        };
        let absent = |kind: PartKind, name: &str| {
            Ok(if kind.matches(content, name)?.is_empty() { Self::SAME } else { Self::appeared() })
        };
        let judgement = match cited.citation {
            Citation::File { file, .. } => {
                let changed = || diff::changed(original()?.text().ok()?, content.text().ok()?);
                Ok(Self::Final(changed().unwrap_or_else(|| diff::digests(*file, content.digest))))
            }
            Citation::Lines(passage) => {
                CitedPassage::new(passage, Bounds::Lines).judge(content, original)
            }
            Citation::Quote(passage) => {
                CitedPassage::new(passage, Bounds::Words).judge(content, original)
            }
            Citation::Symbol(part) => PartKind::Symbol.judge(part, content, committed),
            Citation::Signature(part) => PartKind::Signature.judge(part, content, committed),
            Citation::Value(part) => PartKind::Value.judge(part, content, committed),
            Citation::Exists(subject @ Subject::Symbol { name, .. }) => {
                exists(subject, PartKind::Symbol, name)
            }
            Citation::Exists(subject @ Subject::Value { name, .. }) => {
                exists(subject, PartKind::Value, name)
            }
            Citation::Absent(Subject::Symbol { name, .. }) => absent(PartKind::Symbol, name),
            Citation::Absent(Subject::Value { name, .. }) => absent(PartKind::Value, name),
            Citation::Exists(Subject::Path(_)) => Ok(Self::SAME),
            Citation::Mention(mention) => (mention.declared.as_ref())
                .map_or(Ok(Self::SAME), |declared| mention::judge(mention, declared, content)),
            Citation::Absent(Subject::Path(_)) => Ok(Self::appeared()),
            Citation::Directory { .. } | Citation::Env { .. } | Citation::Check { .. } => {
                Err(Error::invalid(&cited.citation.to_string(), "it is not about a file"))
            }
        };
        match judgement.unwrap_or_else(|error| Self::unavailable(&error)) {
            Self::Final(finding) => Self::Final(hide_secrets(finding, cited.citation)),
            Self::Lost(finding) => Self::Lost(hide_secrets(finding, cited.citation)),
        }
    }

    fn appeared() -> Self {
        Self::Final(Finding::Changed { was: "absent".to_owned(), now: "present".to_owned() })
    }
}

fn subject(citation: &Citation) -> String {
    if let Citation::Exists(subject) = citation {
        subject.to_string()
    } else if let Citation::Mention(mention) = citation {
        mention.place()
    } else {
        citation.to_string()
    }
}
