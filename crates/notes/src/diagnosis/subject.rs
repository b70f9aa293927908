//! Decides whether a note is about one thing and nothing more.

use crate::paths::ends_with;
use crate::terms::spelling::is_compound;
use crate::terms::surroundings::{has_any, is_any, words};
use crate::terms::{self, Form, Stance, Term};

/// What may stand before the thing that a note is about.
const OPENINGS: &str = "a the our run use call see read we npm pnpm yarn bun make just task \
    script function file folder directory class";

/// After one of these, a note goes on to say something more.
const JOINERS: &str = "but so because never always must not otherwise";

/// Whether `text` is one plain statement about the things that had these names or paths.
pub(super) fn is_only_about(text: &str, names: &[&str]) -> bool {
    let [sentence] = &terms::sentences(text, &[])[..] else { return false };
    let is_one = |term: &Term| {
        let own = term.text.trim_start_matches("./").trim_end_matches('/');
        names.iter().any(|name| ends_with(name, own) || name.ends_with(&format!(".{own}")))
    };
    let Some(first) = sentence.terms.iter().find(|term| is_one(term)) else { return false };
    let is_subject = words(&text[..first.span.start]).all(|word| is_any(Some(word), OPENINGS));
    let mut others = sentence.terms.iter().filter(|term| !is_one(term));
    let names_more = others.any(|term| term.form == Form::Marked || is_compound(&term.text));
    let goes_on = [";", "\n", ". "].iter().any(|stop| text.trim_end().contains(stop))
        || has_any(text, JOINERS);
    first.stance == Stance::Asserted && is_subject && sentence.is_brief() && !names_more && !goes_on
}
