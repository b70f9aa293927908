//! Brings a note's text up to date, given the values, paths and names that were replaced.
//!
//! It goes by the words alone, and reads no file. Where they leave doubt, there is no new text.

mod choice;
mod dependent;
mod draft;
mod name;
mod number;
mod path;
mod spelling;
mod substitution;
#[cfg(test)]
mod tests;
mod value;

pub use dependent::reword_dependent;
use draft::Draft;
use holo_syntax::Declaration;
pub(crate) use number::in_style_of;
pub(crate) use path::respell;
pub(crate) use substitution::{Substitution, substitutions};
pub(crate) use value::NewValue;

/// A note's text, brought up to date.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewording {
    /// The new text.
    pub text: String,
    /// Whether it is sure enough to be applied unread.
    pub is_certain: bool,
}

/// One thing that took another's place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Replacement {
    /// Values that changed together. A note that rests on them has to spell at least one.
    Values(Vec<NewValue>),
    /// The old and the new path of a file or a folder, from the root.
    Path([String; 2]),
    /// The old and the new name of a definition, a script or a setting, each in full.
    Name([String; 2]),
}

/// What else a note rests on, which a changed thing must not be taken for.
#[derive(Debug, Default)]
pub(crate) struct Unchanged<'a> {
    pub(crate) values: Vec<Declaration>,
    pub(crate) paths: Vec<&'a str>,
}

/// `text` with every replacement made, which may leave it as it is.
pub(crate) fn reword(
    text: &str,
    replacements: &[&Replacement],
    unchanged: &Unchanged<'_>,
) -> Option<Rewording> {
    let changed = replacements.iter().flat_map(|replacement| match replacement {
        Replacement::Values(values) => &values[..],
        Replacement::Path(_) | Replacement::Name(_) => &[],
    });
    let changed: Vec<_> = changed.collect();
    let mut draft = Draft::new(text);
    for replacement in replacements {
        match replacement {
            Replacement::Values(values) => {
                let mut spelled = 0;
                for value in values {
                    let others = changed.iter().filter(|other| !other.is_like(value));
                    let others: Vec<_> =
                        others.map(|other| &other.was).chain(&unchanged.values).collect();
                    spelled += usize::from(value.write(&mut draft, &others)?);
                }
                draft.doubt_if(spelled < values.len());
                if spelled == 0 {
                    return None;
                }
            }
            Replacement::Path([old, new]) => path::write(&mut draft, [old, new])?,
            Replacement::Name([old, new]) => name::write(&mut draft, [old, new])?,
        }
    }
    for replacement in replacements {
        if let Replacement::Path([old, new]) = replacement {
            path::check_rest(&mut draft, [old, new], &unchanged.paths)?;
        }
    }
    draft.finish()
}
