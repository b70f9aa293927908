//! Judges one citation against its own file. Looking in other files is left to `moves`.

use holo_git::Objects;
use holo_identity::Digest;
use holo_receipts::{Citation, Finding, Mention, Subject};

use super::cited::Cited;
use super::judgement::{Verdict, file_digest, withhold};
use super::mention;
use super::part::Kind;
use super::passage::Sought;
use crate::Error;
use crate::files::{Content, Entry, git_markers};
use crate::text::diff;
use crate::text::flat::Bounds;

impl Verdict {
    /// The verdict, if the file need not be read for it.
    pub(crate) fn by_entry(citation: &Citation, entry: Entry) -> Option<Self> {
        let gone = |why: &str| Finding::Gone {
            was: citation.captured().map_or_else(|| subject(citation), diff::brief),
            why: why.to_owned(),
        };
        Some(match (citation, entry) {
            // Git does not carry an empty directory.
            (Citation::Absent(_) | Citation::Directory { files: 0, .. }, Entry::Missing) => {
                Self::SAME
            }
            (
                Citation::Exists(_)
                | Citation::Directory { .. }
                | Citation::Mention(Mention { declared: None, .. }),
                Entry::Missing,
            ) => Self::Final(gone("the path no longer exists")),
            (_, Entry::Missing) => Self::Lost(gone("the file no longer exists")),
            (
                Citation::Exists(Subject::Path(_))
                | Citation::Mention(Mention { declared: None, .. }),
                _,
            ) => Self::SAME,
            (Citation::Absent(Subject::Path(_)), _) => Self::appeared(),
            (Citation::Directory { .. }, Entry::Directory) => return None,
            (Citation::Directory { .. }, _) => Self::Final(gone("it is no longer a directory")),
            (_, Entry::File(_)) => return None,
            (Citation::Absent(_), Entry::Directory) => Self::SAME,
            (Citation::Exists(_), Entry::Directory) => Self::Final(gone("it is now a directory")),
            (_, Entry::Directory) => Self::Lost(gone("it is now a directory")),
            (_, Entry::Special) => {
                Self::unavailable(&Error::NotAFile { path: citation.path()?.to_string() })
            }
        })
    }

    /// The verdict, if the file is the very one that was cited.
    pub(crate) fn by_digest(citation: &Citation, digest: Digest) -> Option<Self> {
        (file_digest(citation) == Some(digest)).then_some(Self::SAME)
    }

    pub(crate) fn by_content(cited: Cited<'_>, content: &Content, objects: &Objects<'_>) -> Self {
        if let Some(verdict) = Self::by_digest(cited.citation, content.digest) {
            return verdict;
        }
        if git_markers::large_file(content).is_some() {
            let why = format!("Git LFS has not fetched {}; `git lfs pull` does that", content.path);
            return Self::Final(Finding::Unavailable { why });
        }
        let verdict = Self::as_written(cited, content, objects);
        let cites_markers = cited.citation.captured().is_some_and(|text| text.contains("<<<<<<<"));
        let sides = git_markers::conflict_sides(content).filter(|_| !cites_markers);
        // Evidence on one side of a conflict is neither in force nor gone yet.
        let is_disputed = sides.is_some_and(|sides| {
            let [ours, theirs] =
                sides.map(|side| Self::as_written(cited, &side, objects) == Self::SAME);
            ours != theirs || !ours && verdict == Self::SAME
        });
        if is_disputed {
            let why = format!("{} has a merge conflict there", content.path);
            return Self::Final(Finding::Unreadable { why });
        }
        verdict
    }

    fn as_written(cited: Cited<'_>, content: &Content, objects: &Objects<'_>) -> Self {
        let committed = || Content::committed(objects, cited.commit, &content.path);
        let original =
            || committed().filter(|then| file_digest(cited.citation) == Some(then.digest));
        let exists = |subject: &Subject, kind: Kind, name: &str| {
            Ok(kind.get(content, name)?.map_or_else(
                || Self::Final(Finding::Gone { was: subject.to_string(), why: kind.missing() }),
                |_| Self::SAME,
            ))
        };
        let absent = |kind: Kind, name: &str| {
            Ok(if kind.matches(content, name)?.is_empty() { Self::SAME } else { Self::appeared() })
        };
        let verdict = match cited.citation {
            _ if file_digest(cited.citation) == Some(content.digest) => Ok(Self::SAME),
            Citation::File { file, .. } => {
                let changed = || diff::changed(original()?.text().ok()?, content.text().ok()?);
                Ok(Self::Final(changed().unwrap_or_else(|| diff::digests(*file, content.digest))))
            }
            Citation::Lines(passage) => {
                Sought::new(passage, Bounds::Lines).judge(content, original)
            }
            Citation::Quote(passage) => {
                Sought::new(passage, Bounds::Words).judge(content, original)
            }
            Citation::Symbol(part) => Kind::Symbol.judge(part, content, committed),
            Citation::Signature(part) => Kind::Signature.judge(part, content, committed),
            Citation::Value(part) => Kind::Value.judge(part, content, committed),
            Citation::Exists(it @ Subject::Symbol { name, .. }) => exists(it, Kind::Symbol, name),
            Citation::Exists(it @ Subject::Value { name, .. }) => exists(it, Kind::Value, name),
            Citation::Absent(Subject::Symbol { name, .. }) => absent(Kind::Symbol, name),
            Citation::Absent(Subject::Value { name, .. }) => absent(Kind::Value, name),
            Citation::Exists(Subject::Path(_)) => Ok(Self::SAME),
            Citation::Mention(mention) => (mention.declared.as_ref())
                .map_or(Ok(Self::SAME), |it| mention::judge(mention, it, content)),
            Citation::Absent(Subject::Path(_)) => Ok(Self::appeared()),
            Citation::Directory { .. } | Citation::Env { .. } | Citation::Check { .. } => {
                Err(Error::invalid(&cited.citation.to_string(), "it is not about a file"))
            }
        };
        match verdict.unwrap_or_else(|error| Self::unavailable(&error)) {
            Self::Final(finding) => Self::Final(withhold(finding, cited.citation)),
            Self::Lost(finding) => Self::Lost(withhold(finding, cited.citation)),
        }
    }

    fn appeared() -> Self {
        Self::Final(Finding::Changed { was: "absent".to_owned(), now: "present".to_owned() })
    }
}

fn subject(citation: &Citation) -> String {
    match citation {
        Citation::Exists(subject) => subject.to_string(),
        Citation::Mention(mention) => mention.place(),
        other => other.to_string(),
    }
}
