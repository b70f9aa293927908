//! Decides whether evidence that left its file is what now stands in another.

use holo_identity::Digest;
use holo_receipts::{Citation, Part};
use holo_syntax::{Format, Language};

use crate::content::Content;
use crate::flat::{self, Bounds};
use crate::likeness::Overlap;
use crate::objects::Objects;
use crate::part::Kind;
use crate::passage::Sought;
use crate::verdict::file_digest;
use crate::{Cited, declared};

/// The percentage of words that a data file must keep to be the same file under a new name.
const SAME_FILE: usize = 80;

/// The evidence as it stands in `other`, if it is there unchanged and not by coincidence.
pub(crate) fn found_in(
    cited: Cited<'_>,
    other: &Content,
    objects: &Objects<'_>,
) -> Option<Citation> {
    let renamed = file_digest(cited.citation) == Some(other.digest);
    let part_in = |kind: Kind, part: &Part| kind.capture_moved(part, other);
    let symbol_in = |kind: Kind, part: &Part| {
        let language = |path: &str| Language::of(path).map(family);
        // Parsing is the costly step, so it comes last.
        let plausible = language(part.path.as_str()) == language(other.path.as_str())
            && flat::words(&part.name).all(|word| other.text().is_ok_and(|t| t.contains(word)));
        plausible.then(|| part_in(kind, part))?
    };
    match cited.citation {
        // One empty file is not another one renamed.
        Citation::File { file, .. } => (renamed && *file != Digest::of(b""))
            .then(|| Citation::File { file: *file, path: other.path.clone() }),
        Citation::Lines(passage) => {
            Sought::new(passage, Bounds::Lines).capture_moved(other).map(Citation::Lines)
        }
        Citation::Quote(passage) => {
            Sought::new(passage, Bounds::Words).capture_moved(other).map(Citation::Quote)
        }
        Citation::Symbol(part) => symbol_in(Kind::Symbol, part),
        Citation::Signature(part) => symbol_in(Kind::Signature, part),
        Citation::Value(part) if renamed => part_in(Kind::Value, part),
        Citation::Value(part) => {
            let same_format = Format::of(part.path.as_str()) == Format::of(other.path.as_str());
            let found = same_format.then(|| part_in(Kind::Value, part))??;
            let original = Content::committed(objects, cited.commit, &part.path)?;
            let mut overlap = Overlap::new(original.text().ok()?);
            overlap.add(other.text().ok()?);
            (overlap.mutual() >= SAME_FILE).then_some(found)
        }
        Citation::Mention(mention) => declared::found_in(mention, other),
        _ => None,
    }
}

/// Whether `other` already had the evidence when it was cited, which makes it a mere copy.
pub(crate) fn stood_in(cited: Cited<'_>, other: &Content, objects: &Objects<'_>) -> bool {
    if declared::is_shared(cited.citation) {
        return false;
    }
    let then = Content::committed(objects, cited.commit, &other.path);
    then.is_some_and(|then| found_in(cited, &then, objects).is_some())
}

/// Text that a file must contain to hold the evidence, unless it is the cited file renamed.
pub(crate) fn anchor(citation: &Citation) -> Option<&str> {
    let text = match citation {
        Citation::Lines(passage) | Citation::Quote(passage) => &passage.text,
        Citation::Symbol(part) | Citation::Signature(part) => &part.name,
        // An array index is not written in the file.
        Citation::Value(part) => part.name.split('[').next()?,
        Citation::Mention(mention) => mention.declared.as_ref()?.name.split('[').next()?,
        _ => return None,
    };
    let symbol = || text.matches(|c: char| !c.is_whitespace()).next();
    flat::words(text).max_by_key(|word| word.len()).or_else(symbol)
}

/// Code moves unchanged between JavaScript and TypeScript files, and between C and C++ ones.
fn family(language: Language) -> Language {
    match language {
        Language::Tsx | Language::JavaScript => Language::TypeScript,
        Language::C => Language::Cpp,
        other => other,
    }
}
