//! Writes the new path of a file or a folder into a text, the way that the text writes the old.

use std::ops::Range;

use holo_evidence::Purpose;

use super::draft::Draft;
use crate::paths::{ancestors, ends_with, file_name, is_within, parent};
use crate::terms::spelling::{is_word_char, span_of};
use crate::terms::surroundings::is_any;
use crate::terms::{self, Start, Term};

/// Like "a Dockerfile", these name a sort of file, and not the one that this project has.
const COMMON_FILES: &str = "AGENTS.md CLAUDE.md README.md";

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

/// Replaces each spelling of `old`. `None` if one cannot be written for `new`.
pub(super) fn write(draft: &mut Draft<'_>, [old, new]: [&str; 2]) -> Option<()> {
    let text = draft.text;
    let terms = terms::sentences(text, &[]).into_iter().flat_map(|sentence| sentence.terms);
    let terms: Vec<_> = terms.collect();
    for (span, written) in path_words(text) {
        let own = [bare(written), written.trim_start_matches("./").trim_end_matches('/')];
        let Some(own) = own.into_iter().find(|own| ends_with(old, own)) else { continue };
        let around = draft.around(&span);
        let is_english = !written.contains(['/', '.', '_', '-']) && !written.ends_with("file");
        if around.is_past() || is_english && !around.is_in_code() {
            continue;
        }
        let is_link = text[..span.start].ends_with('[') || text[..span.start].ends_with("](");
        let is_a_sort = !written.contains(['/', '.']) || is_any(Some(written), COMMON_FILES);
        if is_a_sort && file_name(new) == written && own == old && !is_link {
            return None;
        }
        let path = terms.iter().find(|term| term.span.start == span.start).and_then(Term::as_path);
        let start = path.map_or(&Start::Anywhere, |path| &path.start);
        let is_only_the_end = *start == Start::Anywhere && own != old && written.starts_with(own);
        let now = if is_only_the_end && ends_with(new, own) {
            continue;
        } else if is_only_the_end && !own.contains('/') {
            written.replace(own, telling_end(new))
        } else {
            let root = (own == old && !written.starts_with("..")).then_some("");
            respell(written, start, root, [old, new])?
        };
        // A few words that happen to end the path of a test's data were never about that.
        let is_lengthened = own != old && bare(&now) == bare(new);
        if is_lengthened && Purpose::of(old) != Purpose::Product {
            return None;
        }
        let extension = |path| file_name(path).rsplit_once('.').map(|(_, extension)| extension);
        draft.doubt_if(is_lengthened || extension(old) != extension(new));
        draft.replace(span, now);
    }
    Some(())
}

/// Looks for what the text says of the old place in other ways. `None` if it has a path there that
/// is not among those `kept`.
pub(super) fn check_rest<'p>(
    draft: &mut Draft<'_>,
    [old, new]: [&'p str; 2],
    kept: &[&str],
) -> Option<()> {
    let stem = |path| file_name(path).split('.').next().unwrap_or_default();
    let only_in = |one: &'p str, other: &str| -> Vec<&'p str> {
        one.split('/').filter(|part| other.split('/').all(|own| own != *part)).map(bare).collect()
    };
    let (lost, gained) = (only_in(old, new), only_in(parent(new), old));
    let left: Vec<_> = ancestors(old).filter(|folder| !is_within(new, folder)).collect();
    for (span, written) in path_words(draft.text) {
        let (own, around) = (bare(written), draft.around(&span));
        if draft.touches(&span) {
            continue;
        }
        // It may say in so many words that the file is not where it now is.
        if gained.contains(&own) && around.is_negated() {
            return None;
        }
        let has_lost_part = own.split('/').any(|part| lost.contains(&bare(part)));
        let is_left = left.iter().any(|folder| ends_with(folder, own));
        let is_elsewhere = !is_left && kept.iter().any(|path| ends_with(path, own));
        let is_path = written.contains('/') || around.is_in_code() && is_left;
        if has_lost_part && is_path && !is_elsewhere && !around.is_past() {
            return None;
        }
        let left_the_root = parent(old).is_empty() && !parent(new).is_empty() && own == "root";
        let is_old_word = lost.iter().any(|part| part.eq_ignore_ascii_case(own))
            || stem(old) != stem(new) && stem(old).eq_ignore_ascii_case(own);
        // "Deploy with `deploy.sh`" starts with a verb.
        let is_old_word =
            is_old_word && !(span.start == 0 && draft.text[span.end..].starts_with(" with "));
        // A wiki links to the page beside it by its bare name.
        let left_its_pages = draft.text[..span.start].ends_with("](")
            && stem(old) == own
            && file_name(parent(old)) != file_name(parent(new));
        draft.doubt_if(left_the_root || is_old_word || left_its_pages);
    }
    Some(())
}

/// Its file name, with the folder if many a folder has a file of that name.
fn telling_end(path: &str) -> &str {
    let name = file_name(path);
    let is_common = is_any(name.split('.').next(), "mod index __init__");
    let folder = file_name(parent(path));
    let length =
        if is_common && !folder.is_empty() { folder.len() + 1 + name.len() } else { name.len() };
    &path[path.len() - length..]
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
