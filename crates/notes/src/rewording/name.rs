//! Writes the new name of a definition, a script or a setting into a text.

use super::draft::Draft;
use crate::project::own_key;
use crate::terms::spelling::{has_extension, is_compound, is_word_char, stems};
use crate::terms::surroundings::{is_any, placed_words};
use crate::terms::{self, Reading};

/// npm runs these scripts without `run`.
const NPM_COMMANDS: &str = "test start stop restart";

/// Replaces `old` with `new`, in full or by the one part in which they differ. `None` if that would
/// leave the old name in code, or its meaning in the prose.
pub(super) fn write(draft: &mut Draft<'_>, [old, new]: [&str; 2]) -> Option<()> {
    replace(draft, [old, new])?;
    // "`USE_LOCAL` picks the local one" explains a word that `USE_SYSTEM` no longer has.
    let kept: Vec<_> = stems(new).collect();
    let lost = stems(own_key(old)).filter(|stem| stem.len() > 3 && !kept.contains(stem));
    let lost: Vec<_> = lost.collect();
    let is_lost = |(span, word): (_, &str)| {
        !draft.touches(&span) && !is_compound(word) && stems(word).any(|stem| lost.contains(&stem))
    };
    let is_explained = is_compound(own_key(old)) && placed_words(draft.text).any(is_lost);
    (!is_explained).then_some(())
}

fn replace(draft: &mut Draft<'_>, [old, new]: [&str; 2]) -> Option<()> {
    let [old_parts, new_parts] = [old, new].map(|name| name.split('.').collect::<Vec<_>>());
    let mut differing =
        (0..old_parts.len()).filter(|&at| new_parts.get(at) != Some(&old_parts[at]));
    if let (Some(at), None) = (differing.next(), differing.next())
        && old_parts.len() == new_parts.len()
    {
        let owner = at.checked_sub(1).map(|above| old_parts[above]);
        write_part(draft, [old_parts[at], new_parts[at]], owner)?;
        // "Production listens on 80" is about `prod.port`, and says nothing of `dev.port`.
        let is_of_section = |(span, word): (_, &str)| {
            word.to_lowercase().starts_with(old_parts[at]) && !draft.touches(&span)
        };
        let is_left = at + 1 < old_parts.len() && placed_words(draft.text).any(is_of_section);
        draft.doubt_if(is_left);
        return Some(());
    }
    write_part(draft, [old, new], None)?;
    // Its last part alone may now be under another key, or be another word.
    let own = old_parts.last().filter(|own| new_parts.last() != Some(own));
    let is_left =
        placed_words(draft.text).any(|(span, word)| own == Some(&word) && !draft.touches(&span));
    draft.doubt_if(is_left);
    Some(())
}

fn write_part(draft: &mut Draft<'_>, [old, new]: [&str; 2], owner: Option<&str>) -> Option<()> {
    let text = draft.text;
    // Where `shop` was renamed, `SHOP_HOME` and `.shop/` are likely to have been too.
    let upper_case = old.to_uppercase();
    let derived = [format!("{upper_case}_"), format!(".{old}/")];
    if upper_case != old && derived.iter().any(|derived| text.contains(derived)) {
        return None;
    }
    let terms = terms::sentences(text, &[]).into_iter().flat_map(|sentence| sentence.terms);
    let names: Vec<_> = terms.filter(|term| term.readings.iter().any(is_name)).collect();
    let is_plain_word = !is_compound(old) && old.chars().all(char::is_alphabetic);
    for (start, _) in text.match_indices(old) {
        let span = start..start + old.len();
        let (before, after) = (&text[..span.start], &text[span.end..]);
        if is_within_a_word(before, after) {
            continue;
        }
        let around = draft.around(&span);
        if around.is_past() || is_in_a_path(before, after) || has_other_owner(before, owner) {
            draft.doubt_if(true);
        } else if !is_plain_word || names.iter().any(|term| term.span.contains(&start)) {
            let needs_run =
                around.before().next() == Some("npm") && !is_any(Some(new), NPM_COMMANDS);
            draft.replace(span, [if needs_run { "run " } else { "" }, new].concat());
        } else if around.is_in_code() && !is_in_a_comment(before) {
            return None;
        } else {
            // "Run `make lint` to lint" means the word, but "the lint target" may mean the name.
            draft.doubt_if(!is_any(around.before().next(), "to"));
        }
    }
    Some(())
}

fn is_in_a_comment(before: &str) -> bool {
    before.rsplit('\n').next().is_some_and(|line| line.contains("# ") || line.contains("// "))
}

fn is_name(reading: &Reading) -> bool {
    match reading {
        Reading::Name { .. }
        | Reading::Selected { .. }
        | Reading::Script(_)
        | Reading::Program
        | Reading::Subcommand { .. } => true,
        Reading::Path(_) | Reading::Package | Reading::Version { .. } | Reading::Value => false,
    }
}

/// `test` is not in `testing`, `test:unit` or `pre-test`.
fn is_within_a_word(before: &str, after: &str) -> bool {
    let before = before.strip_suffix(['-', ':']).unwrap_or(before);
    let after = after.strip_prefix(['-', ':']).unwrap_or(after);
    before.ends_with(is_word_char) || after.starts_with(is_word_char)
}

/// A file that is named after a definition keeps its name.
fn is_in_a_path(before: &str, after: &str) -> bool {
    let rest = after.split(|c| !is_word_char(c) && c != '.').next().unwrap_or_default();
    let is_file = has_extension(rest) && holo_syntax::Language::of(&["a", rest].concat()).is_some();
    before.ends_with('/') || after.starts_with('/') || is_file
}

/// As `Other.drain` has, where `Queue.drain` was renamed.
fn has_other_owner(before: &str, owner: Option<&str>) -> bool {
    let qualifier = before.strip_suffix('.').or(before.strip_suffix("::")).unwrap_or_default();
    let written = qualifier.rsplit(|c| !is_word_char(c)).next().unwrap_or_default();
    written.starts_with(char::is_uppercase) && written != "Self" && Some(written) != owner
}
