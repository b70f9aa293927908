//! Finds the paths, lines, symbols and values that prose names.

use foldhash::HashSet;
use holo_receipts::{Citation, Subject, WorkspacePath};

use crate::target::{self, Selector, Target};
use crate::tree::{self, Entry};
use crate::{Error, Workspace};

/// Longer text is not a path, and is not worth a look-up.
const MAX_MENTION: usize = 512;

impl Workspace {
    /// Citations of what `text` names and the workspace has, in order and without repeats.
    ///
    /// A path is tried from the current directory, then from the root. A bare one is cited as
    /// existing, as is one whose line, symbol or value does not resolve.
    pub fn mentioned(&self, text: &str) -> Vec<Citation> {
        let cite = |mention: Mention<'_>| {
            let target = self.locate(mention.text)?;
            // `test` and `docs` are words, unless they are spelled as directories.
            if target.entry == Entry::Directory && !mention.text.contains(['/', '.']) {
                return None;
            }
            let precise = (target.selector != Selector::Whole).then(|| self.cite(&target).ok());
            Some(precise.flatten().unwrap_or(Citation::Exists(Subject::Path(target.path))))
        };
        let mut seen = HashSet::default();
        mentions(text).filter_map(cite).filter(|citation| seen.insert(citation.clone())).collect()
    }

    /// What `text` clearly names as paths in the workspace, although they do not exist.
    ///
    /// `Citation::Exists(Subject::Path(path))` cites one, and is stale from the start.
    pub fn dangling(&self, text: &str) -> Vec<WorkspacePath> {
        let dangle = |Mention { text, quoted }| {
            let typed = target::splits(text).first().map_or(text, |(path, _)| path);
            let (top, _) = typed.trim_start_matches("./").split_once('/')?;
            let plain = |c: char| c.is_alphanumeric() || "/._-".contains(c);
            if top.is_empty() || !typed.chars().all(plain) || typed.contains("...") {
                return None;
            }
            let top_is_ours = |dir: &&std::path::Path| {
                self.target(dir, top).is_ok_and(|top| top.entry == Entry::Directory)
            };
            let home = [&self.dir, self.root()].into_iter().find(top_is_ours);
            let path = self.path_from(home.unwrap_or(self.root()), typed).ok()?;
            let names_a_file = has_extension(tree::split(&path).1);
            let clear = match home {
                Some(_) => names_a_file || quoted || typed.ends_with('/'),
                // Not `example.com/a.html`, nor `HTML/Node.js`.
                None => names_a_file && !top.contains(|c: char| c == '.' || c.is_uppercase()),
            };
            let missing = matches!(self.disk.entry(path.as_str()), Ok(Entry::Missing));
            // Build output and local settings come and go.
            let is_ignored = || self.git.as_ref().is_some_and(|git| !git.ignored([path.as_str()]).is_empty());
            (clear && missing && self.locate(text).is_none() && !is_ignored()).then_some(path)
        };
        let mut seen = HashSet::default();
        mentions(text).filter_map(dangle).filter(|path| seen.insert(path.clone())).collect()
    }

    /// The symbols and values that `text` names, in files that have no such word.
    pub fn unresolved(&self, text: &str) -> Vec<Subject> {
        fn words(text: &str) -> impl Iterator<Item = &str> {
            text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
        }
        let lacking = |mention: Mention<'_>| {
            let target = self.locate(mention.text)?;
            let path = target.path.clone();
            let (name, subject) = match target.selector {
                Selector::Symbol(name) => (name, Subject::Symbol { name: name.into(), path }),
                Selector::Value(name) => (name, Subject::Value { name: name.into(), path }),
                Selector::Whole | Selector::Lines(..) => return None,
            };
            let Err(Error::NotFound { .. }) = self.cite(&target) else { return None };
            // A field or a variant is no definition, and yet it is there.
            let (content, last) =
                (self.content(&target.path, target.entry).ok()?, words(name).last()?);
            let is_there = words(content.text().ok()?).any(|word| word == last);
            (!is_there).then_some(subject)
        };
        let selects = |mention: &Mention<'_>| mention.text.contains([':', '#']);
        let mut seen = HashSet::default();
        let found = mentions(text).filter(selects).filter_map(lacking);
        found.filter(|subject| seen.insert(subject.clone())).collect()
    }

    fn locate<'a>(&self, typed: &'a str) -> Option<Target<'a>> {
        let from = |dir| self.target(dir, typed).ok().filter(|it| it.entry != Entry::Missing);
        from(&self.dir).or_else(|| (self.dir != self.root()).then(|| from(self.root()))?)
    }
}

/// Text that is spelled like a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Mention<'a> {
    text: &'a str,
    /// Whether it is all that stands between two backticks.
    quoted: bool,
}

fn mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    let spans = text.split('`').zip([false, true].into_iter().cycle());
    let mentions = spans.flat_map(|(span, quoted)| {
        let whole = quoted.then_some(Mention { text: span.trim_end_matches("()"), quoted });
        let words = span.split_whitespace().filter(|word| !word.contains("://"));
        let words = words.flat_map(readings).map(|text| Mention { text, quoted: false });
        whole.filter(|_| !span.contains("://")).into_iter().chain(words)
    });
    let mut seen = HashSet::default();
    mentions.filter(move |mention| mention.is_path_like() && seen.insert(mention.text))
}

/// What could be a path in one word of prose.
fn readings(word: &str) -> impl Iterator<Item = &str> {
    // Brackets are part of `app/(shop)/[id].tsx`, and not of `[text](docs/a.md)`.
    let pieces = word.split(['(', ')', '<', '>', '"', '\'', ',', ';', '|', '=']);
    // Chinese and Japanese prose runs right up to a path.
    let runs = pieces.clone().filter(|piece| piece.contains(|c| c >= '\u{2000}'));
    let runs = runs.flat_map(|piece| piece.split(|c| c >= '\u{2000}'));
    let runs = runs.filter(|run| !run.ends_with('/') && !run.starts_with(['/', '.']));
    let bracketed = word.contains("/(") || word.contains(")/");
    let pieces = bracketed.then_some(word).into_iter().chain(pieces.filter(move |_| !bracketed));
    pieces.chain(runs).map(|piece| {
        let piece = piece.trim_start_matches(['[', '(', '*', '@', '"', '\'']);
        let piece = piece.trim_end_matches(['.', ',', ':', ';', '!', '?', '*', ')', '"', '\'']);
        if piece.contains('[') { piece } else { piece.trim_end_matches(']') }
    })
}

impl Mention<'_> {
    fn is_path_like(&self) -> bool {
        let text = self.text;
        // `Makefile`, `Dockerfile` and their kin.
        let conventional = text.starts_with(char::is_uppercase)
            && text.split(':').next().is_some_and(|name| name.ends_with("file"));
        text.len() <= MAX_MENTION
            && text.contains(char::is_alphanumeric)
            && (self.quoted || conventional || text.contains(['/', '.']))
    }
}

fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() <= 6
            && extension.starts_with(|c: char| c.is_ascii_lowercase())
            && extension.chars().all(|c| c.is_ascii_alphanumeric())
    })
}
