//! Chooses the files that a model sees: those that the request and the failure point to.

use std::collections::{BTreeMap, BTreeSet};

use holo_receipts::WorkspacePath;
use holo_text::credential;

use super::edit_rules::EditRules;
use crate::files::Stage;

const MAX_SHOWN: usize = 32;
/// How much of a large repository is searched for the words at hand.
const MAX_SEARCHED_BYTES: usize = 32 << 20;
/// With less room than this, part of a file is not worth showing.
const SHORTEST_PART: usize = 600;

/// A file, or the part of it that matters.
pub(crate) struct ShownFile {
    pub(crate) path: WorkspacePath,
    pub(crate) text: String,
    pub(crate) is_whole: bool,
    pub(crate) is_protected: bool,
}

/// The files that best match `clues`, best first, in at most `room` bytes.
pub(crate) fn choose(
    stage: &Stage,
    rules: &EditRules,
    clues: &str,
    mut room: usize,
) -> Vec<ShownFile> {
    let wanted = words(clues);
    let mut paths: Vec<_> = stage.files().filter(|path| !rules.is_lock(path)).collect();
    paths.retain(|path| !(rules.protects(path) && path.as_str().split('/').any(is_hidden)));
    paths.sort_by_key(|path| !wanted.contains(stem(path)));

    let (mut files, mut searched) = (Vec::new(), 0);
    let mut spread = BTreeMap::<&str, usize>::new();
    for path in paths {
        let Ok(Some(text)) = stage.read(path) else { continue };
        let own = words(&text);
        let shared: Vec<_> = wanted.iter().copied().filter(|word| own.contains(*word)).collect();
        for &word in &shared {
            *spread.entry(word).or_default() += 1;
        }
        searched += text.len();
        files.push((path, text, shared));
        if searched > MAX_SEARCHED_BYTES {
            break;
        }
    }
    // A failure names the test, and the test names what it tests.
    let named = files.iter().filter(|(path, ..)| clues.contains(path.as_str()));
    let nearby: BTreeSet<_> = named.flat_map(|(_, text, _)| words(text)).collect();
    let mut ranked: Vec<_> = (files.iter())
        .map(|(path, text, shared)| {
            let rarity: usize = shared.iter().map(|word| 40 / spread[word]).sum();
            let signs = [
                (400, clues.contains(path.as_str())),
                (300, stage.changes().contains_key(*path)),
                (150, wanted.contains(stem(path))),
                (100, nearby.contains(stem(path))),
                (20, !rules.protects(path)),
            ];
            let score: usize = signs.iter().filter(|sign| sign.1).map(|sign| sign.0).sum();
            (score + rarity.min(200), *path, text, shared)
        })
        .collect();
    ranked.sort_by_key(|&(score, ..)| std::cmp::Reverse(score));

    let mut shown = Vec::new();
    for (_, path, text, shared) in ranked.into_iter().take(MAX_SHOWN) {
        let (is_whole, is_protected) = (text.len() <= room * 2 / 3, rules.protects(path));
        if !is_whole && room / 2 < SHORTEST_PART || credential::find(text).is_some() {
            continue;
        }
        let rarest = shared.iter().min_by_key(|word| spread[**word]).copied();
        let part = if is_whole {
            &text[..]
        } else {
            around(text, focus(path, text, clues, rarest), room / 2)
        };
        room -= part.len();
        let text = holo_text::decode(part.as_bytes()).unwrap_or(part.into()).into_owned();
        shown.push(ShownFile { path: path.clone(), text, is_whole, is_protected });
    }
    shown
}

/// Where in `text` to look: at the line that `clues` give for it, or else at `word`.
fn focus(path: &WorkspacePath, text: &str, clues: &str, word: Option<&str>) -> usize {
    let line = clues.split(path.as_str()).skip(1).find_map(|after| {
        let number = after.strip_prefix(':').or_else(|| after.strip_prefix("\", line "))?;
        number.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    });
    let of_line = line.map(|line| text.split_inclusive('\n').take(line).map(str::len).sum());
    of_line.or_else(|| text.find(word?)).unwrap_or(0)
}

/// Whole lines around the offset `at`, in at most `room` bytes.
fn around(text: &str, at: usize, room: usize) -> &str {
    let start = text.ceil_char_boundary(at.saturating_sub(room / 2));
    let part = &text[start..text.floor_char_boundary(start + room).max(start)];
    let part = part.split_once('\n').filter(|_| start > 0).map_or(part, |(_, lines)| lines);
    part.rfind('\n').map_or(part, |end| &part[..=end])
}

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.len() > 2).collect()
}

fn stem(path: &WorkspacePath) -> &str {
    let name = path.as_str().rsplit('/').next().unwrap_or_default();
    name.split('.').next().unwrap_or(name)
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}
