//! Cites the same place again as it is today, for a claim that is being corrected or confirmed.

use holo_receipts::{Citation, Finding, Part};

use crate::citations::passage::CitedPassage;
use crate::citations::{Cited, Judgement, PartKind, Source, mention};
use crate::files::{Content, Entry};
use crate::text::flat::Bounds;
use crate::{Error, Workspace};

impl Workspace {
    /// Today's evidence at the cited place: followed if it moved, and as it reads now if edited.
    ///
    /// Pass a [`Cited`] rather than a bare citation where the commit is known, so that an old
    /// copy in another file is not taken for a move.
    pub fn recapture<'a>(&self, cited: impl Into<Cited<'a>>) -> Result<Citation, Error> {
        let cited @ Cited { citation, .. } = cited.into();
        let path = match Source::of(citation) {
            Source::Path(path) | Source::Directory(path) => path,
            Source::Environment(fact, _) => {
                return Ok(Citation::Env { fact, value: self.fact(fact)? });
            }
            // A check captures nothing that could be out of date.
            Source::Command(_) => return Ok(citation.clone()),
        };
        let objects = self.objects();
        let entry = self.entry(path)?;
        if let (Citation::Directory { .. }, Entry::Directory) = (citation, entry) {
            return self.cite_directory(path);
        }
        let (judgement, content) = if let Some(judgement) = Judgement::by_entry(citation, entry) {
            (judgement, None)
        } else {
            let content = self.content(path, entry)?;
            (Judgement::by_content(cited, &content, &objects), Some(content))
        };

        if let Judgement::Lost(_) = judgement
            && let Some(moved) = self.follow(&[cited]).pop().flatten()
        {
            return Ok(moved);
        }
        if let Some(fresh) =
            content.map(|content| recapture_in(citation, &content)).transpose()?.flatten()
        {
            return Ok(fresh);
        }
        let (Judgement::Final(mut finding) | Judgement::Lost(mut finding)) = judgement;
        self.name_renames(&[cited], std::slice::from_mut(&mut finding));
        let why = match finding {
            Finding::Same | Finding::Moved { .. } => return Ok(citation.clone()),
            Finding::Changed { was, now } => format!("it was {was:?}, and is now {now:?}"),
            Finding::Gone { why, .. }
            | Finding::Unavailable { why }
            | Finding::Unreadable { why } => why,
        };
        Err(Error::Gone { what: citation.to_string(), why })
    }
}

/// What stands at the cited place in its own file, for the kinds that capture something.
pub(crate) fn recapture_in(
    citation: &Citation,
    content: &Content,
) -> Result<Option<Citation>, Error> {
    let part = |kind: PartKind, part: &Part| {
        let found = match kind.find_again(part, content)? {
            // With no index in its name, no other document or item can have taken its place.
            Err(_) if !part.name.contains('[') => kind.get(content, &part.name)?,
            found => found.ok(),
        };
        Ok(found.map(|found| kind.cite(content, found)))
    };
    match citation {
        Citation::File { path, .. } => {
            Ok(Some(Citation::File { file: content.digest, path: path.clone() }))
        }
        Citation::Lines(passage) => {
            Ok(CitedPassage::new(passage, Bounds::Lines).recapture(content)?.map(Citation::Lines))
        }
        Citation::Quote(passage) => {
            Ok(CitedPassage::new(passage, Bounds::Words).recapture(content)?.map(Citation::Quote))
        }
        Citation::Symbol(cited) => part(PartKind::Symbol, cited),
        Citation::Signature(cited) => part(PartKind::Signature, cited),
        Citation::Value(cited) => part(PartKind::Value, cited),
        Citation::Mention(mention) => Ok(mention::recapture_in(mention, content)),
        Citation::Exists(_)
        | Citation::Absent(_)
        | Citation::Directory { .. }
        | Citation::Env { .. }
        | Citation::Check { .. } => Ok(None),
    }
}
