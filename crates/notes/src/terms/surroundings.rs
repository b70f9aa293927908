//! The words around one place in a note, whether or not a term stands there.

use std::ops::Range;

use super::cues::{FILLER, SUBJECTS};
use super::spelling::{is_word_char, span_of, stems};

const SENTENCE_ENDS: &[&str] = &[". ", "! ", "? ", "\n\n", "\n-", "\n*", "\n|"];
const CLAUSE_ENDS: &[&str] = &[", ", ";", " and ", " but ", " so ", " while ", " whereas "];

/// A clause with one of these tells of another time.
const PAST: &str = "was were until previously formerly originally earlier renamed extracted";
/// So does a place right after one of these, or right before one of the next.
const BEFORE_THE_PAST: &str = "since before old former legacy replaces";
const AFTER_THE_PAST: &str = "added broke changed dropped had introduced";

/// A sentence that starts with one of these is a line of a change log.
const LOGGED: &str = "added bump bumped changed fixed increased reduced updated upgrade upgraded";

/// "Node 20 is …" says no more than that it is the one in use, if one of these comes next.
const IN_USE: &str = "required needed used pinned installed supported recommended in the our";

const NEGATIONS: &str = "no not never without cannot t nor avoid";
const CONDITIONS: &str = "if when whenever where unless once";

/// Only this many bytes on each side of a place are read, so that a long note is read only once.
const REACH: usize = 400;

/// A place in a text.
#[derive(Debug, Clone)]
pub(crate) struct Surroundings<'a> {
    text: &'a str,
    span: Range<usize>,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn of(text: &'a str, span: &Range<usize>) -> Self {
        Self { text, span: span.clone() }
    }

    /// What its sentence has before it and after it.
    pub(crate) fn sentence(&self) -> [&'a str; 2] {
        let Self { text, span } = self;
        let before = &text[text.floor_char_boundary(span.start.saturating_sub(REACH))..span.start];
        let after = &text[span.end..text.floor_char_boundary(span.end + REACH)];
        within([before, after], SENTENCE_ENDS)
    }

    /// The same for its clause.
    pub(crate) fn clause(&self) -> [&'a str; 2] {
        within(self.sentence(), CLAUSE_ENDS)
    }

    /// The words of its clause that come before it, nearest first.
    pub(crate) fn before(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        words(self.clause()[0]).rev()
    }

    pub(crate) fn after(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        words(self.clause()[1])
    }

    /// How many of the words of the name `key` its clause has.
    pub(crate) fn words_of(&self, key: &str) -> usize {
        let [before, after] = self.clause();
        // `localhost:8080` gives a port without saying so.
        let port = if self.is_in_address() { "port" } else { "" };
        shared_words(key, &[before, after, port].join(" "))
    }

    pub(crate) fn is_in_address(&self) -> bool {
        let hosts = ["localhost:", "127.0.0.1:", "0.0.0.0:"];
        hosts.iter().any(|host| self.text[..self.span.start].ends_with(host))
    }

    /// Whether it stands between backticks.
    pub(crate) fn is_in_code(&self) -> bool {
        self.text[..self.span.start].matches('`').count() % 2 == 1
    }

    /// Whether it is in code, or has quotes right around it.
    pub(crate) fn is_marked(&self) -> bool {
        let [before, after] = self.sentence();
        self.is_in_code()
            || before.ends_with(['"', '\'', '“']) && after.starts_with(['"', '\'', '”'])
    }

    /// Whether it tells how things were, as in "it was 8080 until March".
    pub(crate) fn is_past(&self) -> bool {
        let (previous, next) = (self.before().next(), self.after().next());
        let is_start_of_change = is_any(previous, "from")
            && is_any(next, "to")
            && self.before().any(|word| word.ends_with("ed") || word == "went");
        self.before().chain(self.after()).any(|word| is_any(Some(word), PAST))
            || ["used to be", "As of", "as of"]
                .iter()
                .any(|phrase| self.clause()[0].contains(phrase))
            || is_any(previous, BEFORE_THE_PAST)
            || is_any(next, AFTER_THE_PAST)
            || is_start_of_change
            || is_any(words(self.sentence()[0]).next(), LOGGED)
            || self.text[self.span.end..]
                .split(['\n', '#'])
                .next()
                .is_some_and(|rest| rest.ends_with("PR [") || rest.ends_with("PR "))
    }

    /// Whether one of the few words before it denies it.
    pub(crate) fn is_negated(&self) -> bool {
        let before = self.clause()[0];
        self.before().take(4).any(|word| is_any(Some(word), NEGATIONS))
            || ["instead of", "rather than"].iter().any(|phrase| before.contains(phrase))
    }

    /// Whether it is only supposed, as in "when debug is on" and "set it to 4".
    pub(crate) fn is_supposed(&self) -> bool {
        self.before().any(|word| is_any(Some(word), CONDITIONS))
            || is_any(self.before().last(), "set setting pass turn change")
    }

    /// Whether it only numbers an item of a list, or one of the items that a note is nested in.
    pub(crate) fn is_list_marker(&self) -> bool {
        let before = self.text[..self.span.start].trim_end_matches([' ', '*']);
        (before.is_empty() || before.ends_with([':', '\n']))
            && self.text[self.span.clone()].parse::<u8>().is_ok_and(|number| number < 30)
            && self.text[self.span.end..].starts_with(". ")
    }

    /// Whether it is the least of those that will do: `18+`, or `18 or later`.
    pub(crate) fn is_least(&self) -> bool {
        let next = self.text[self.span.end..].trim_start_matches(['`', '*']).strip_prefix(" or ");
        self.text[self.span.clone()].ends_with('+')
            || next.is_some_and(|rest| is_any(words(rest).next(), "later higher newer above"))
    }

    /// Whether what follows explains it, as in "`info`: the usual" and "eu-1 (Dublin)".
    pub(crate) fn is_explained(&self) -> bool {
        let after = self.text[self.span.end..].trim_start_matches(['`', '*', '"', '\'']);
        let gloss = after.strip_prefix(" (").and_then(|rest| Some(rest.split_once(')')?.0));
        let is_name = |word: &str| word.starts_with(char::is_uppercase);
        self.is_marked() && [": ", " - ", " — "].iter().any(|lead| after.starts_with(lead))
            || gloss.is_some_and(|gloss| words(gloss).all(is_name))
    }

    /// Whether its clause goes on to say what it does or is like, as in "axios 1.6 leaks memory".
    pub(crate) fn is_described(&self) -> bool {
        let (next, mut rest) = (self.after().next(), self.after().skip(1));
        let is_verb = next.is_some_and(|word| {
            word.len() > 2 && word.ends_with('s') && word.starts_with(char::is_lowercase)
        });
        let is_joined = self.text[self.span.end..].trim_start_matches(['`', '*']).starts_with(' ');
        let opens_clause = self.before().nth(2).is_none()
            && !self.before().any(|word| is_any(Some(word), "use uses"));
        is_joined
            && opens_clause
            && (is_verb
                || is_any(next, "can cannot doesn will won")
                || is_any(next, "is") && !is_any(rest.next(), IN_USE))
    }

    /// The subject of its clause, if that is neither the project nor a word of the name `key`:
    /// "Jenkins" in "Jenkins runs on port 8080", and "admin" in "the admin port is 8080".
    pub(crate) fn other_subject(&self, key: &str) -> Option<&'a str> {
        let words: Vec<_> = words(self.clause()[0]).collect();
        let at = words.iter().position(|word| distinctive(word).next().is_some())?;
        let is_known = shared_words(key, words[at]) > 0
            || stems(words[at]).any(|stem| SUBJECTS.contains(&stem.as_str()));
        let has_article = at > 0 && is_any(Some(words[at - 1]), "the our");
        let has_verb = words.get(at + 1).is_some_and(|next| next.ends_with('s'));
        (!is_known && (has_article || has_verb) && !self.is_in_address()).then_some(words[at])
    }
}

pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

/// Each word of `text`, with its place.
pub(crate) fn placed_words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    words(text).map(move |word| (span_of(text, word), word))
}

/// Where `word` stands by itself: `80` is not in `8080`, nor `1.2` in `1.2.3`, nor `eu` in `eu-1`.
pub(crate) fn places(text: &str, word: &str) -> Vec<Range<usize>> {
    fn continues(mut beside: impl Iterator<Item = char>) -> bool {
        let next = beside.next();
        next.is_some_and(is_word_char)
            || next.is_some_and(|c| ".-".contains(c)) && beside.next().is_some_and(is_word_char)
    }
    let found = text.match_indices(word).map(|(start, _)| start..start + word.len());
    let is_whole = |span: &Range<usize>| {
        !continues(text[..span.start].chars().rev()) && !continues(text[span.end..].chars())
    };
    found.filter(|span| !span.is_empty() && is_whole(span)).collect()
}

/// How many of the telling words of the name `key` are in `text`. "Caching" counts for `cache`.
pub(crate) fn shared_words(key: &str, text: &str) -> usize {
    let own: Vec<_> = stems(text).collect();
    let is_there = |stem: &String| {
        let root = stem.strip_suffix(['e', 'y']).unwrap_or(stem);
        own.iter().any(|word| word == stem || root.len() > 3 && word.starts_with(root))
    };
    distinctive(key).filter(is_there).count()
}

/// Whether `word` is in `list`, which has spaces between its words.
pub(crate) fn is_any(word: Option<&str>, list: &str) -> bool {
    word.is_some_and(|word| list.split(' ').any(|own| own.eq_ignore_ascii_case(word)))
}

/// Whether `text` has any word of `list`.
pub(crate) fn has_any(text: &str, list: &str) -> bool {
    words(text).any(|word| is_any(Some(word), list))
}

fn distinctive(name: &str) -> impl Iterator<Item = String> {
    stems(name)
        .filter(|stem| !FILLER.contains(&stem.as_str()) && stem.contains(char::is_alphabetic))
}

/// As much of the two sides of a place as lies between the nearest `ends`.
fn within<'a>([before, after]: [&'a str; 2], ends: &[&str]) -> [&'a str; 2] {
    let start = ends.iter().filter_map(|end| Some(before.rfind(end)? + end.len())).max();
    let end = ends.iter().filter_map(|end| after.find(end)).min();
    [&before[start.unwrap_or(0)..], &after[..end.unwrap_or(after.len())]]
}
