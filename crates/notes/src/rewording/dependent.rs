//! Carries the correction of one note over to a note that depends on it.

use super::substitution::{Substitution, substitutions};
use super::{NewValue, Replacement, Rewording, Unchanged, reword};
use crate::terms::spelling::{has_extension, is_compound, is_number};
use crate::terms::surroundings::{Surroundings, places};
use crate::terms::switch;

/// `text` as it should read, given that a note that it depends on went from `old` to `new`.
/// `None` unless it spells a value or a name that was replaced there.
pub fn reword_dependent(text: &str, [old, new]: [&str; 2]) -> Option<Rewording> {
    let (found, is_all) = substitutions([old, new]);
    let (mut replacements, mut is_certain) = (Vec::new(), is_all);
    for Substitution { was, now, at } in found {
        let around = Surroundings::of(old, &(at..at + was.len()));
        let names = [was, now].map(str::to_owned);
        let is_numeric = was.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
        let replacement = if !is_numeric && (was.contains('/') || has_extension(was)) {
            Replacement::Path(names)
        } else if !is_numeric && is_compound(was) {
            Replacement::Name(names)
        } else if is_numeric || around.is_marked() || was.contains('-') {
            let is_version = is_numeric && !is_number(was);
            let key = around.clause().join(" ") + if is_version { " version" } else { "" };
            Replacement::Values(vec![NewValue::of(&key, [was, now])])
        } else {
            // What follows from a switch or from a plain word cannot be told.
            if switch::state(was).is_some() || !places(text, was).is_empty() {
                return None;
            }
            is_certain = false;
            continue;
        };
        let is_spelled = reword(text, &[&replacement], &Unchanged::default())
            .is_some_and(|own| own.text != text);
        if is_spelled {
            replacements.push(replacement);
        } else if !places(text, was).is_empty() {
            return None;
        }
    }
    let rewording = reword(text, &replacements.iter().collect::<Vec<_>>(), &Unchanged::default())?;
    let is_certain = is_certain && rewording.is_certain;
    (rewording.text != text).then_some(Rewording { is_certain, ..rewording })
}
