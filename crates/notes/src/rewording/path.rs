//! Writes the new path of a file or a folder into a text, the way that the text writes the old.

use std::ops::Range;

use super::draft::Draft;
use crate::paths::{ancestors, ends_with, file_name, is_within, parent};
use crate::terms::spelling::{has_extension, is_word_char, span_of};
use crate::terms::{self, Start};

/// `new`, written the way that `text` writes `old`. A link starts from `folder`.
pub(crate) fn respell(
    text: &str,
    start: &Start,
    folder: Option<&str>,
    [old, new]: [&str; 2],
) -> Option<String> {
    let own = if ends_with(old, bare(text)) {
        bare(text)
    } else {
        text.trim_start_matches("./").trim_end_matches('/')
    };
    let left_out = old.strip_suffix(own)?;
    let (prefix, suffix) = text.split_once(own)?;
    let spelled = match (new.strip_prefix(left_out), start) {
        (Some(rest), Start::Drawn(_)) if rest.matches('/').count() > own.matches('/').count() => {
            return None;
        }
        (Some(rest), _) => [prefix, rest, suffix].concat(),
        (None, Start::Anywhere) if prefix.is_empty() => [new, suffix].concat(),
        (None, Start::Link) => {
            let shared = ancestors(folder?).position(|above| is_within(new, above))?;
            let rest = new.strip_prefix(ancestors(folder?).nth(shared)?)?.trim_start_matches('/');
            [&"../".repeat(shared), rest, suffix].concat()
        }
        (None, _) => return None,
    };
    (!spelled.contains(' ')).then_some(spelled)
}

/// Replaces each spelling of `old`, and of the folder above it that was renamed with it.
pub(super) fn write(draft: &mut Draft<'_>, [old, new]: [&str; 2]) -> Option<()> {
    let text = draft.text;
    let terms = terms::sentences(text, &[]).into_iter().flat_map(|sentence| sentence.terms);
    let terms: Vec<_> = terms.collect();
    for (span, written) in path_words(text) {
        let own = [bare(written), written.trim_start_matches("./").trim_end_matches('/')];
        let Some(own) = own.into_iter().find(|own| ends_with(old, own)) else { continue };
        let around = draft.around(&span);
        let is_english = !written.contains(['/', '.', '_', '-']) && !around.is_in_code();
        if around.is_past() || is_english && !written.ends_with("file") {
            continue;
        }
        let term = terms.iter().find(|term| term.span.start == span.start);
        let start =
            term.and_then(|term| term.as_path()).map_or(&Start::Anywhere, |path| &path.start);
        let is_partial = own != old && own == written.trim_end_matches('/');
        let now = match start {
            // A file's name is as good wherever the file is, unless it is to be run or opened.
            Start::Anywhere if is_partial && ends_with(new, own) => continue,
            Start::Anywhere if is_partial && !own.contains('/') => {
                written.replace(own, file_name(new))
            }
            _ => respell(
                written,
                start,
                (own == old && !written.starts_with("..")).then_some(""),
                [old, new],
            )?,
        };
        draft.doubt_if(has_extension(old) && old.rsplit('.').next() != new.rsplit('.').next());
        draft.replace(span, now);
    }
    Some(())
}

/// Looks for what the text says of the old place in other ways. `None` if it names that outright.
pub(super) fn check_rest(draft: &mut Draft<'_>, [old, new]: [&str; 2]) -> Option<()> {
    let stem = |path| file_name(path).split('.').next().unwrap_or_default();
    let is_lost = |part: &&str| !new.split('/').any(|own| own == *part);
    let mut lost: Vec<_> = old.split('/').filter(is_lost).collect();
    lost.extend(Some(stem(old)).filter(|own| !own.is_empty() && *own != stem(new)));
    let left = |folder: &&str| !folder.is_empty() && !is_within(new, folder);
    let folders: Vec<_> = ancestors(old).filter(left).collect();
    for (span, written) in path_words(draft.text) {
        let around = draft.around(&span);
        if draft.touches(&span) {
            continue;
        }
        let own = bare(written);
        let is_left = folders.iter().any(|folder| ends_with(folder, own))
            && own.split('/').any(|part| is_lost(&part));
        let is_below = own.starts_with(&format!("{old}/"));
        let is_path = written.contains('/') || around.is_in_code();
        if (is_left && is_path || is_below) && !around.is_past() {
            return None;
        }
        let left_the_root = parent(old).is_empty() && !parent(new).is_empty() && own == "root";
        draft.doubt_if(
            is_left || left_the_root || lost.iter().any(|part| part.eq_ignore_ascii_case(own)),
        );
    }
    Some(())
}

/// The runs of characters that a path could be made of.
fn path_words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let runs = text.split(|c| !is_word_char(c) && !"/.-+".contains(c));
    let words = runs.map(|run| run.trim_end_matches('.')).filter(|word| !bare(word).is_empty());
    words.map(move |word| (span_of(text, word), word))
}

/// Without what only says where it starts, or that it is a folder.
fn bare(path: &str) -> &str {
    path.trim_start_matches(['.', '/']).trim_end_matches('/')
}
