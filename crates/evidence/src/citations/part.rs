//! Citations of a named part of a file: a definition, its signature, or a value.

use holo_identity::Digest;
use holo_receipts::{Citation, Finding, Part, WorkspacePath};
use holo_syntax::{Context, Followed, Value};

use super::judgement::Judgement;
use crate::Error;
use crate::files::Content;
use crate::text::{diff, similarity};

/// Enough to show most changes, and small enough to store with every claim.
const MAX_EXCERPT: usize = 1 << 10;

/// What a definition or a value "is now" when only what surrounds it has changed.
pub(crate) const CONTEXT_CHANGED: &str = "under another condition or heading";
pub(crate) const ITEM_GONE: &str = "its document or list item is gone, or has another condition";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PartKind {
    Symbol,
    Signature,
    Value,
}

/// A part as it stands in a file.
pub(crate) struct FoundPart {
    pub(crate) name: String,
    digest: Digest,
    /// The digest that a citation without a context has for it.
    contextless: Digest,
    context: u32,
    siblings: Option<u32>,
    pub(crate) text: String,
}

impl From<Value> for FoundPart {
    fn from(value: Value) -> Self {
        Self {
            digest: value.exact_digest(),
            contextless: value.digest,
            context: value.context.fingerprint(),
            siblings: value.siblings.as_ref().map(Context::fingerprint),
            name: value.name,
            text: value.text,
        }
    }
}

impl FoundPart {
    fn into_part(self, content: &Content) -> Part {
        Part {
            context: Some(self.context),
            digest: self.digest,
            excerpt: diff::cut(&self.text, MAX_EXCERPT),
            file: None,
            name: self.name,
            path: content.path.clone(),
            siblings: self.siblings,
        }
    }

    /// Its digest, by the rule that `part` was cited under.
    fn digest_like(&self, part: &Part) -> Digest {
        if part.context.is_some() { self.digest } else { self.contextless }
    }
}

impl PartKind {
    /// The part with exactly this name.
    pub(crate) fn get(self, content: &Content, name: &str) -> Result<Option<FoundPart>, Error> {
        if self == Self::Value {
            return Ok(content.document()?.get(name).map(FoundPart::from));
        }
        let mut definitions = lookup(content, name)?;
        definitions.retain(|part| part.name == name);
        let mut context = Context::default();
        let (mut digests, mut contextless, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        for part in definitions {
            let (own, whole, text) = match self {
                Self::Signature => (part.own_signature, part.signature, &part.signature_text),
                _ => (part.own_digest, part.digest, &part.text),
            };
            context.append(&part.context);
            digests.push(own);
            contextless.push(whole);
            texts.push(text.as_str());
        }
        Ok((!texts.is_empty()).then(|| FoundPart {
            name: name.to_owned(),
            digest: combined_digest(&digests),
            contextless: combined_digest(&contextless),
            context: context.fingerprint(),
            siblings: None,
            text: texts.join("\n"),
        }))
    }

    /// Today's version of a cited part. A value is followed to wherever its document and its list
    /// items now stand.
    pub(crate) fn find_again(
        self,
        part: &Part,
        content: &Content,
    ) -> Result<Result<FoundPart, Judgement>, Error> {
        let gone =
            |why: &str| Finding::Gone { was: diff::brief(&part.excerpt), why: why.to_owned() };
        let (Self::Value, Some(context)) = (self, part.context) else {
            let judgement = if self == Self::Value { Judgement::Final } else { Judgement::Lost };
            return Ok(self
                .get(content, &part.name)?
                .ok_or_else(|| judgement(gone(&self.missing()))));
        };
        let is_unchanged = |value: &Value| value.exact_digest() == part.digest;
        let followed = content.document()?.follow(&part.name, context, part.siblings, is_unchanged);
        let finding = match followed {
            Followed::Found(value) => return Ok(Ok(FoundPart::from(*value))),
            Followed::Missing => gone(&self.missing()),
            Followed::Elsewhere => gone(ITEM_GONE),
            Followed::Uncertain => Finding::Unreadable {
                why: "documents or list items came or went, and none is plainly the cited one"
                    .to_owned(),
            },
        };
        Ok(Err(Judgement::Final(finding)))
    }

    /// The full names that `typed` matches. A definition also matches the end of its name.
    pub(crate) fn matches(self, content: &Content, typed: &str) -> Result<Vec<String>, Error> {
        if self == Self::Value {
            return Ok(content.document()?.readings(typed));
        }
        let found = lookup(content, typed)?;
        let mut names: Vec<_> = found.into_iter().map(|part| part.name.clone()).collect();
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// The one part that `typed` means.
    pub(crate) fn resolve(self, content: &Content, typed: &str) -> Result<FoundPart, Error> {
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
        Err(Error::NotFound { what, near: spell(similarity::nearest(typed, '.', all)) })
    }

    pub(crate) fn cite(self, content: &Content, found: FoundPart) -> Citation {
        let part = found.into_part(content);
        match self {
            Self::Symbol => Citation::Symbol(part),
            Self::Signature => Citation::Signature(part),
            Self::Value => Citation::Value(part),
        }
    }

    /// The part as it stands in another file, if it is there unchanged.
    pub(crate) fn capture_moved(self, part: &Part, other: &Content) -> Option<Citation> {
        let found = self.find_again(part, other).ok()?.ok()?;
        let is_same = matches!(self.compare(part, &found, other, || None), Ok(Finding::Same));
        is_same.then(|| self.cite(other, found))
    }

    /// `committed` gives the file at the commit where it was cited, if that can be had.
    pub(crate) fn judge(
        self,
        part: &Part,
        content: &Content,
        committed: impl FnOnce() -> Option<Content>,
    ) -> Result<Judgement, Error> {
        let found = match self.find_again(part, content)? {
            Ok(found) => found,
            Err(judgement) => return Ok(judgement),
        };
        if part.context.is_some() || found.contextless != part.digest {
            return self.compare(part, &found, content, committed).map(Judgement::Final);
        }
        // It was stored without a context, which git's copy of its file may supply.
        let original = committed().filter(|then| part.file == Some(then.digest));
        let then = original.as_ref().and_then(|original| self.get(original, &part.name).ok()?);
        match then {
            Some(then) => self.judge(&then.into_part(content), content, no_copy),
            None => self.compare(part, &found, content, no_copy).map(Judgement::Final),
        }
    }

    fn compare(
        self,
        part: &Part,
        found: &FoundPart,
        content: &Content,
        committed: impl FnOnce() -> Option<Content>,
    ) -> Result<Finding, Error> {
        let uncut = part.excerpt.strip_suffix(diff::ELLIPSIS);
        // Without a context, only the excerpt shows how a number was spelled.
        let is_respelled = self == Self::Value && part.context.is_none() && {
            let [was, now] = [uncut.unwrap_or(&part.excerpt), &found.text].map(Value::spelling);
            if uncut.is_some() { !now.starts_with(&was) } else { now != was }
        };
        if found.digest_like(part) != part.digest || is_respelled {
            let whole = uncut.and_then(|_| self.get(&committed()?, &part.name).ok()?);
            let whole = whole.filter(|was| was.digest_like(part) == part.digest);
            return Ok(difference(part, whole, found));
        }
        if self == Self::Value || part.context.is_none_or(|context| context == found.context) {
            return Ok(Finding::Same);
        }
        if let Some(error) = content.outline()?.error() {
            return Err(content.syntax_error(&error));
        }
        Ok(Finding::Changed { was: diff::brief(&part.excerpt), now: CONTEXT_CHANGED.to_owned() })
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

/// What differs between a cited part and today's. `whole` is the cited one, if its excerpt was cut.
fn difference(part: &Part, whole: Option<FoundPart>, found: &FoundPart) -> Finding {
    let changed = match whole {
        Some(was) => diff::changed(&was.text, &found.text),
        None if part.excerpt.ends_with(diff::ELLIPSIS) => {
            // Only whole lines of the excerpt can be compared, with as many of today's.
            let was = part.excerpt.rsplit_once('\n').map_or("", |(lines, _)| lines);
            let now: Vec<_> = found.text.lines().take(was.lines().count()).collect();
            diff::changed(was, &now.join("\n"))
        }
        None => diff::changed(&part.excerpt, &found.text),
    };
    changed.unwrap_or_else(|| diff::digests(part.digest, found.digest_like(part)))
}

/// The digest of all the definitions of one name, since a later one may shadow an earlier.
// digest = the only one, or SHA-256(tag, 0x00, each digest in file order)
fn combined_digest(digests: &[Digest]) -> Digest {
    if let [only] = digests {
        return *only;
    }
    let all: Vec<u8> = digests.iter().flat_map(Digest::as_bytes).copied().collect();
    Digest::tagged("holo.definitions.v1", &all)
}

fn no_copy() -> Option<Content> {
    None
}

/// The definitions that match `name`, or an error if a syntax error leaves that in doubt.
fn lookup<'c>(content: &'c Content, name: &str) -> Result<Vec<&'c holo_syntax::Part>, Error> {
    content.outline()?.lookup(name).map_err(|error| content.syntax_error(&error))
}
