//! Citations of a named part of a file: a definition, its signature, or a value.

use holo_identity::Digest;
use holo_receipts::{Citation, Finding, Part, WorkspacePath};

use crate::content::Content;
use crate::verdict::Verdict;
use crate::{Error, diff, likeness};

/// Enough to show most changes, and small enough to store with every claim.
const MAX_EXCERPT: usize = 1 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Symbol,
    Signature,
    Value,
}

/// A part as it stands in a file.
pub(crate) struct Found {
    pub(crate) name: String,
    pub(crate) digest: Digest,
    text: String,
}

impl Kind {
    /// The part with exactly this name.
    pub(crate) fn get(self, content: &Content, name: &str) -> Result<Option<Found>, Error> {
        if self == Self::Value {
            let value = content.document()?.get(name);
            return Ok(value.map(|v| Found { name: v.name, digest: v.digest, text: v.text }));
        }
        let definitions = lookup(content, name)?.into_iter().filter(|part| part.name == name);
        let (digests, texts): (Vec<_>, Vec<_>) = definitions
            .map(|part| match self {
                Self::Signature => (part.signature, part.signature_text.as_str()),
                _ => (part.digest, part.text.as_str()),
            })
            .unzip();
        let digest = match digests[..] {
            [] => return Ok(None),
            [only] => only,
            // digest = SHA-256(tag, 0x00, each digest in file order); a later one may shadow
            _ => {
                let all: Vec<u8> = digests.iter().flat_map(Digest::as_bytes).copied().collect();
                Digest::tagged("holo.definitions.v1", &all)
            }
        };
        Ok(Some(Found { name: name.to_owned(), digest, text: texts.join("\n") }))
    }

    /// The full names that `typed` matches. A definition also answers to the end of its name.
    pub(crate) fn matches(self, content: &Content, typed: &str) -> Result<Vec<String>, Error> {
        if self == Self::Value {
            return Ok(self.get(content, typed)?.into_iter().map(|value| value.name).collect());
        }
        let found = lookup(content, typed)?;
        let mut names: Vec<_> = found.into_iter().map(|part| part.name.clone()).collect();
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// The one part that `typed` means.
    pub(crate) fn resolve(self, content: &Content, typed: &str) -> Result<Found, Error> {
        let what = self.spell(&content.path, typed);
        let spell =
            |names: Vec<String>| names.iter().map(|name| self.spell(&content.path, name)).collect();
        if let Some(exact) = self.get(content, typed)? {
            return Ok(exact);
        }
        let names = self.matches(content, typed)?;
        if names.len() > 1 {
            return Err(Error::Ambiguous { what, near: spell(names) });
        } else if let Some(name) = names.first()
            && let Some(found) = self.get(content, name)?
        {
            return Ok(found);
        }
        let all = match self {
            Self::Value => content.document()?.pointers(),
            _ => content.outline()?.parts().iter().map(|part| part.name.clone()).collect(),
        };
        Err(Error::NotFound { what, near: spell(likeness::nearest(typed, '.', all)) })
    }

    pub(crate) fn cite(self, content: &Content, found: Found) -> Citation {
        let part = Part {
            context: None,
            digest: found.digest,
            excerpt: diff::cut(&found.text, MAX_EXCERPT),
            file: Some(content.digest),
            name: found.name,
            path: content.path.clone(),
            siblings: None,
        };
        match self {
            Self::Symbol => Citation::Symbol(part),
            Self::Signature => Citation::Signature(part),
            Self::Value => Citation::Value(part),
        }
    }

    /// The part as it stands in another file, if it is there unchanged.
    pub(crate) fn capture_moved(self, part: &Part, other: &Content) -> Option<Citation> {
        let found = self.get(other, &part.name).ok()??;
        (found.digest == part.digest).then(|| self.cite(other, found))
    }

    /// `committed` gives the file at the commit where it was cited, if that can be had.
    pub(crate) fn judge(
        self,
        part: &Part,
        content: &Content,
        committed: impl FnOnce() -> Option<Content>,
    ) -> Result<Verdict, Error> {
        let Some(found) = self.get(content, &part.name)? else {
            let was = diff::brief(&part.excerpt);
            return Ok(match self {
                Self::Value => Verdict::Final(Finding::Gone { was, why: self.missing() }),
                _ => Verdict::Lost(Finding::Gone { was, why: self.missing() }),
            });
        };
        if found.digest == part.digest {
            return Ok(Verdict::Final(Finding::Same));
        }
        let was_cut = part.excerpt.ends_with(diff::ELLIPSIS);
        let whole = was_cut.then(|| self.get(&committed()?, &part.name).ok()?).flatten();
        let whole = whole.filter(|was| was.digest == part.digest);
        let changed = match whole {
            Some(was) => diff::changed(&was.text, &found.text),
            None if was_cut => {
                // Only whole lines of the excerpt can be compared, with as many of today's.
                let was = part.excerpt.rsplit_once('\n').map_or("", |(lines, _)| lines);
                let now: Vec<_> = found.text.lines().take(was.lines().count()).collect();
                diff::changed(was, &now.join("\n"))
            }
            None => diff::changed(&part.excerpt, &found.text),
        };
        Ok(Verdict::Final(changed.unwrap_or_else(|| diff::digests(part.digest, found.digest))))
    }

    /// Why a part is gone from a file that is still there.
    pub(crate) fn missing(self) -> String {
        let noun = if self == Self::Value { "value" } else { "definition" };
        format!("the {noun} is no longer in the file")
    }

    fn spell(self, path: &WorkspacePath, name: &str) -> String {
        format!("{path}{}{name}", if self == Self::Value { "#" } else { "::" })
    }
}

/// The definitions that answer to `name`, or an error if a syntax error leaves that in doubt.
fn lookup<'c>(content: &'c Content, name: &str) -> Result<Vec<&'c holo_syntax::Part>, Error> {
    let found = content.outline()?.lookup(name);
    found.map_err(|source| Error::Syntax { path: content.path.clone(), source })
}
