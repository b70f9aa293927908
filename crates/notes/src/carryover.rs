//! Decides which of a claim's mentions carry over when its text is corrected or confirmed.

use holo_receipts::{Citation, Declared, DeclaredKind, Mention};

use crate::paths::{ends_with, file_name};
use crate::project::package_key;
use crate::terms;
use crate::terms::spelling::{is_number, stems};
use crate::terms::{Reading, Term};

/// What becomes of one mention.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Carried {
    /// The fresh citation at this place is of the same thing, or of what took its place.
    Replaced(usize),
    /// The new text still names it, so it has to be there.
    Named,
    /// The new text gives it this other value, which the files may not have yet.
    Restated(Mention),
    /// The new text no longer names it.
    Dropped,
}

/// What becomes of `mention`, made for the text `old`, when the text is `new` and names `fresh`.
pub fn carry(mention: &Mention, [old, new]: [&str; 2], fresh: &[Citation]) -> Carried {
    if let Some(by) = fresh.iter().position(|citation| replaces(citation, mention)) {
        return Carried::Replaced(by);
    }
    let terms = terms::undenied(new);
    if terms.iter().any(|term| spells(&term.text, mention)) {
        return Carried::Named;
    }
    let Some(declared @ Declared { value: Some(was), name, .. }) = &mention.declared else {
        return Carried::Dropped;
    };
    let old = terms::undenied(old);
    let mut values = terms.iter().filter(|term| {
        is_value(term)
            && is_numeric(&term.text) == is_numeric(was)
            && old.iter().all(|earlier| earlier.text != term.text)
    });
    let key = name.rsplit('.').next().unwrap_or(name);
    let is_still_about_it = stems(new).any(|word| stems(key).any(|own| own == word));
    match (values.next(), values.next()) {
        (Some(now), None) if is_still_about_it => {
            let declared = Declared { value: Some(now.text.clone()), ..declared.clone() };
            Carried::Restated(Mention { declared: Some(declared), path: mention.path.clone() })
        }
        _ => Carried::Dropped,
    }
}

fn replaces(citation: &Citation, mention: &Mention) -> bool {
    if let Citation::Mention(Mention { declared: Some(now), .. }) = citation {
        return mention.declared.as_ref().is_some_and(|was| {
            (&now.kind, own_name(now)) == (&was.kind, own_name(was))
                && (now.value.is_some() || was.value.is_none())
        });
    }
    let name = citation.path().map(|path| file_name(path.as_str()));
    mention.declared.is_none() && name == Some(file_name(mention.path.as_str()))
}

/// Whether a term is the mention's path, its value, or else its name.
fn spells(term: &str, mention: &Mention) -> bool {
    match &mention.declared {
        None => {
            ends_with(mention.path.as_str(), term.trim_start_matches("./").trim_end_matches('/'))
        }
        Some(Declared { value: Some(value), .. }) => term == value,
        Some(Declared { kind: DeclaredKind::Dependency, name, .. }) => {
            package_key(term) == package_key(name)
        }
        Some(declared) => {
            term == declared.name || term.rsplit(['.', ':']).next() == Some(own_name(declared))
        }
    }
}

fn is_value(term: &Term) -> bool {
    term.readings.iter().any(|reading| matches!(reading, Reading::Value | Reading::Version { .. }))
}

/// Whether it is a number or a version.
fn is_numeric(text: &str) -> bool {
    text.split(['.', '+']).next().is_some_and(is_number)
}

fn own_name(declared: &Declared) -> &str {
    let is_qualified = declared.kind == DeclaredKind::Definition;
    declared.name.rsplit('.').next().filter(|_| is_qualified).unwrap_or(&declared.name)
}
