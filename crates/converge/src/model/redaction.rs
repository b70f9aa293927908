//! Removes the content of ignored files from the text that a model is sent.
//!
//! A verifier may print any of it, and it need not look like a credential. So
//! every run of up to three words in the text is looked for in those files. One that is there, and
//! in no file that the model may see anyway, is withheld.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, Metadata};
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use base64ct::{Base64Unpadded, Encoding};

use crate::verify::WITHHELD;

const MAX_WORDS: usize = 3;
/// Files are read in pieces of this size, which overlap by the longest phrase.
const CHUNK_BYTES: u64 = 4 << 20;
const MAX_PHRASE_BYTES: usize = 256;
/// Settings are kept in small files. In a larger one, such as a bundle, any word occurs somewhere.
const SETTINGS_BYTES: usize = 64 << 10;
/// A file that is not text and is larger than this is not read.
const MAX_BINARY_BYTES: u64 = 64 << 20;
/// What may be joined to the front of a value: `p` in `-pvalue`, `40` in `%40value`.
const MAX_PREFIX_BYTES: usize = 2;

/// The files of a workspace, by whether a model may see them.
pub(crate) struct Redactor {
    pub(crate) hidden: Vec<PathBuf>,
    pub(crate) shown: Vec<PathBuf>,
}

/// The places in a text where one phrase occurs, in the clear or encoded.
#[derive(Default)]
struct Uses {
    places: Vec<Range<usize>>,
    /// Whether it borders on an ellipsis, and so may be a part of a word.
    is_cut: bool,
}

type Phrases = BTreeMap<String, Uses>;

/// One occurrence of a phrase in a file, with the bytes around it.
struct Occurrence<'a> {
    before: &'a [u8],
    phrase: &'a str,
    after: &'a [u8],
}

impl Redactor {
    /// `text`, less what comes from a hidden file. What the user `typed` stays. Lines stay lines.
    pub(crate) fn redact(&self, text: &str, typed: &str) -> String {
        if self.hidden.is_empty() {
            return text.to_owned();
        }
        let mut phrases = Phrases::new();
        collect(text, None, &mut phrases);
        for (place, decoded) in base64_runs(text) {
            collect(&decoded, Some(&place), &mut phrases);
        }
        #[expect(
            clippy::redundant_closure_for_method_calls,
            reason = "the method fixes a lifetime"
        )]
        let secret =
            found_in(&self.hidden, &phrases, |occurrence, uses| occurrence.is_distinctive(uses));
        let names: Vec<_> = self.shown.iter().map(|file| file.to_string_lossy()).collect();
        let known = format!("{typed}\n{}", names.join("\n"));
        phrases.retain(|phrase, _| secret.contains(phrase) && !has_whole(&known, phrase));
        let public = found_in(&self.shown, &phrases, |occurrence, _| occurrence.is_whole());
        phrases.retain(|phrase, _| !public.contains(phrase));
        blank_out(text, phrases.into_values().flat_map(|uses| uses.places).collect())
    }
}

impl Occurrence<'_> {
    fn is_whole(&self) -> bool {
        ![self.before.last(), self.after.first()]
            .into_iter()
            .flatten()
            .any(u8::is_ascii_alphanumeric)
    }

    /// Whether the text is unlikely to have the phrase by chance.
    fn is_distinctive(&self, uses: &Uses) -> bool {
        let (bytes, words) = (self.phrase.len(), words(self.phrase).count());
        let has_digit = self.phrase.contains(|c: char| c.is_ascii_digit());
        let is_settings = self.before.len() + self.after.len() <= SETTINGS_BYTES;
        bytes >= 16
            || (has_digit && bytes >= 8)
            || (self.is_whole() && (has_digit && bytes >= 5 || words == MAX_WORDS && bytes >= 10))
            || (is_settings && (self.is_value() || (uses.is_cut && bytes >= 4)))
    }

    /// Whether it ends its line, or stands between punctuation as a setting's value does.
    fn is_value(&self) -> bool {
        let is_punctuation = |byte: &u8| !byte.is_ascii_alphanumeric();
        let last = self.before.iter().rfind(|byte| **byte != b' ');
        let next = self.after.iter().find(|byte| **byte != b' ');
        let ends_line = next.is_none_or(|byte| b"\r\n".contains(byte));
        self.is_whole()
            && (ends_line || (last.is_none_or(is_punctuation) && next.is_none_or(is_punctuation)))
    }
}

/// Adds the phrases of `text`, which stands `encoded_at` a place if it is not the text itself.
fn collect(text: &str, encoded_at: Option<&Range<usize>>, phrases: &mut Phrases) {
    let words: Vec<_> = words(text).collect();
    for (at, first) in words.iter().enumerate() {
        let starts = (first.start..first.end).take(MAX_PREFIX_BYTES + 1);
        for start in starts.filter(|&start| text.is_char_boundary(start)) {
            for last in words[at..].iter().take(MAX_WORDS) {
                let phrase = &text[start..last.end];
                let phrase = &phrase[..phrase.floor_char_boundary(MAX_PHRASE_BYTES)];
                let least = if start == first.start { 3 } else { 6 };
                if phrase.len() < least || phrase.contains('\n') {
                    continue;
                }
                let (before, after) = (&text[..start], &text[last.end..]);
                let uses = phrases.entry(phrase.to_owned()).or_default();
                uses.places.push(encoded_at.cloned().unwrap_or(start..last.end));
                uses.is_cut |= ["...", "…"]
                    .iter()
                    .any(|dots| before.ends_with(dots) || after.starts_with(dots));
            }
        }
    }
}

/// The phrases of which one of `files` has an occurrence that `counts`.
fn found_in(
    files: &[PathBuf],
    phrases: &Phrases,
    counts: impl Fn(&Occurrence<'_>, &Uses) -> bool,
) -> BTreeSet<String> {
    let listed: Vec<_> = phrases.iter().collect();
    let finder = AhoCorasick::new(phrases.keys()).expect("a prompt has few enough phrases");
    let mut is_found = vec![false; listed.len()];
    for file in files.iter().filter(|_| !phrases.is_empty()) {
        each_chunk(file, |chunk| {
            for hit in finder.find_overlapping_iter(chunk) {
                let (index, before, after) =
                    (hit.pattern().as_usize(), &chunk[..hit.start()], &chunk[hit.end()..]);
                let (phrase, uses) = listed[index];
                is_found[index] =
                    is_found[index] || counts(&Occurrence { before, phrase, after }, uses);
            }
        });
    }
    let found = phrases.keys().zip(is_found).filter(|&(_, is_found)| is_found);
    found.map(|(phrase, _)| phrase.clone()).collect()
}

/// A file that cannot be read here cannot be printed by the verifier either.
fn each_chunk(path: &Path, mut look: impl FnMut(&[u8])) {
    let Some(metadata) = path.metadata().ok().filter(Metadata::is_file) else { return };
    let (Ok(file), mut chunk) = (File::open(path), Vec::new()) else { return };
    while (&file).take(CHUNK_BYTES).read_to_end(&mut chunk).is_ok_and(|read| read > 0) {
        if metadata.len() > MAX_BINARY_BYTES && chunk.contains(&0) {
            return;
        }
        look(holo_text::decode(&chunk).as_ref().map_or(&chunk[..], |text| text.as_bytes()));
        chunk.drain(..chunk.len().saturating_sub(MAX_PHRASE_BYTES));
    }
}

/// Each run of `text` that is other text in base64, as in a header for basic authentication.
fn base64_runs(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let encoded = runs(text, |c| c.is_ascii_alphanumeric() || c == '+' || c == '/');
    encoded.filter(|run| run.len() >= 8).filter_map(|run| {
        let decoded = Base64Unpadded::decode_vec(&text[run.clone()]).ok()?;
        Some((run, String::from_utf8(decoded).ok()?))
    })
}

/// Replaces `places`, with any punctuation that may be the start or the end of the same value.
fn blank_out(text: &str, mut places: Vec<Range<usize>>) -> String {
    let is_attached = |c: char| "!#$%&*+-?@^_~".contains(c);
    places.sort_by_key(|place| place.start);
    let (mut kept, mut done) = (String::new(), 0);
    for place in places {
        if place.start > done || kept.is_empty() {
            kept.extend([text[done..place.start].trim_end_matches(is_attached), WITHHELD]);
        }
        done = done.max(text.len() - text[place.end..].trim_start_matches(is_attached).len());
    }
    kept + &text[done..]
}

fn has_whole(text: &str, phrase: &str) -> bool {
    text.match_indices(phrase).any(|(at, _)| {
        let (before, after) = (&text.as_bytes()[..at], &text.as_bytes()[at + phrase.len()..]);
        Occurrence { before, phrase, after }.is_whole()
    })
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    runs(text, char::is_alphanumeric)
}

fn runs(text: &str, is_part: fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_part)?;
        end = text[start..].find(|c| !is_part(c)).map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SETTINGS: &str = "# for this machine\r\nLOGIN=Maple.Tree77\r\nHOST=orchard\r\nPIN=4711\r\n\
        URL=db://app:quince@pantry.lan/main\r\nMOTTO=\"plums ripen after dark\"\r\nMODE=debug\r\n";

    fn redact(hidden: &[u8], text: &str) -> String {
        let dir = tempfile::tempdir().unwrap();
        let [settings, source] = ["settings", "app.py"].map(|name| dir.path().join(name));
        std::fs::write(&settings, hidden).unwrap();
        std::fs::write(&source, "login = env['LOGIN'] if mode == 'debug' else None").unwrap();
        Redactor { hidden: vec![settings], shown: vec![source] }.redact(text, "Fix main")
    }

    #[test]
    fn a_hidden_value_is_withheld_however_it_is_printed() {
        let encoded = format!("Basic {}", Base64Unpadded::encode_string(b"app:quince"));
        let utf16: Vec<_> =
            format!("\u{feff}{SETTINGS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (text, gone) in [
            (SETTINGS, "machine Maple Tree77 orchard 4711 quince pantry plums dark"),
            ("refused: Maple.Tree77 at orchard", "Maple Tree77 orchard"),
            ("assert 4711 == 1", "4711"),
            ("+ client -pquince", "quince"),
            ("db%3A%2F%2Fapp%3Aquince%40pantry", "quince pantry"),
            ("got 'plums ripen after dark'", "plums ripen after dark"),
            ("assert 'Maple.Tr...ree77' == ''", "Maple ree77"),
            (&encoded, &encoded[6..]),
        ] {
            for saved in [SETTINGS.as_bytes(), &utf16] {
                let redacted = redact(saved, text);
                assert!(!gone.split(' ').any(|word| redacted.contains(word)), "{redacted}");
                assert_eq!(redacted.lines().count(), text.lines().count());
            }
        }
    }

    #[test]
    fn the_rest_stays() {
        let text = "app.py:3: KeyError 'LOGIN' in debug mode, after this call to main\n";
        assert_eq!(redact(SETTINGS.as_bytes(), text), text);
        assert_eq!(redact(SETTINGS.as_bytes(), "né: orchard!, 2"), "né: [withheld], 2");
    }

    #[test]
    fn a_row_of_a_large_file_is_withheld() {
        let rows = format!("{}7,Quentin Marsh,ZX81-44107\n", "1,error,x\n".repeat(SETTINGS_BYTES));
        let redacted = redact(rows.as_bytes(), "error in row: Quentin Marsh,ZX81-44107");
        assert_eq!(redacted, "error in row: [withheld]");
    }
}
