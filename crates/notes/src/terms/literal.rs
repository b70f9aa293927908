//! Recognises numbers, versions, assignments and paths, as prose writes them.

use super::spelling::{
    has_extension, is_number, is_path, is_upper_case, is_version, name_parts, port,
};
use super::stance::Stance;
use super::term::{Form, PathTerm, Reading, Start, Term};
use super::tokens::{Kind, Token};

/// After one of these, a word in lower case is a name: "we use express 4", but not "releases go 1".
const BEFORE_NAMES: &[&str] =
    &["and", "need", "needs", "on", "requires", "use", "uses", "using", "with"];

/// A number after one of these is a bound or a guess, and not the value itself.
const HEDGES: &[&str] =
    &["about", "above", "around", "below", "from", "least", "over", "than", "~"];

/// A version before one of these is being talked about, and need not be the one in use.
const REMARKS: &[&str] = &[
    "added",
    "breaks",
    "broke",
    "can't",
    "cannot",
    "changed",
    "crashes",
    "does",
    "doesn't",
    "dropped",
    "had",
    "has",
    "introduced",
    "lacks",
];

/// `30` in `30`, `30s`, `30-second` and `localhost:30`, but not in `30k`.
pub(super) fn number(word: &str) -> Option<&str> {
    let word = port(word).unwrap_or(word);
    let (number, unit) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
    let number = number.trim_end_matches(['-', '%']);
    let is_unit = unit.chars().all(char::is_alphabetic) && !["k", "K", "M"].contains(&unit);
    (is_number(number) && is_unit).then_some(number)
}

/// The two sides of `PORT=80`, `retries = 3` or `level: "info"`.
pub(super) fn assignment(code: &str) -> Option<(&str, &str)> {
    let (name, literal) = code.split_once('=').or_else(|| code.split_once(": "))?;
    let (name, literal) = (name.trim(), literal.trim().trim_end_matches([';', ',']));
    let unquoted = literal.trim_matches(['"', '\'']);
    let is_literal = unquoted != literal
        || is_number(literal)
        || ["true", "false", "True", "False"].contains(&literal)
        || is_upper_case(name) && !literal.contains(' ');
    let is_name = name_parts(&name.replace('-', "_")).is_some() && !name.starts_with('-');
    (is_name && is_literal && !unquoted.is_empty()).then_some((name, unquoted))
}

/// The stance that the words on either side of the token `at` give a number there.
pub(super) fn stance(source: &str, tokens: &[Token], at: usize) -> Stance {
    let is_one_of = |token: Option<&Token>, words: &[&str]| {
        token.is_some_and(|token| words.contains(&token.text(source)))
    };
    if is_one_of(tokens[..at].last(), HEDGES) || is_one_of(tokens.get(at + 1), REMARKS) {
        Stance::Supposed
    } else {
        Stance::Asserted
    }
}

/// The version at the token `at`, as in "Express 4", "ratatui (0.29)" or "pnpm@10.11".
pub(super) fn version(source: &str, tokens: &[Token], at: usize) -> Option<Term> {
    let text = tokens[at].text(source);
    let joined = text.rsplit_once(['@', '=', ':']).filter(|(name, _)| name.len() > 1);
    let written = joined.map_or(text, |(_, version)| version);
    let version = written.trim_start_matches(['v', '^', '~', '>', '=']);
    let of = match joined {
        // An image's tag may go on to name its base, as in `node:20-alpine`.
        Some((name, _)) if version.split('-').next().is_some_and(is_version) => {
            vec![name.trim_end_matches(['>', '=', '~']).to_owned()]
        }
        None if is_version(version) => {
            names_before(source, &tokens[..at], version == written && !version.contains(['.', '+']))
        }
        _ => return None,
    };
    let reading = (!of.is_empty()).then_some(Reading::Version { of })?;
    Some(Term::new(source, version, Form::Plain, vec![reading]))
}

/// What the end of `tokens` could be the name of, nearest first. A bare number is the version
/// only of the name right before it, as in "Tailwind CSS 4".
fn names_before(source: &str, tokens: &[Token], is_bare: bool) -> Vec<String> {
    let mut earlier = tokens.iter().rev().take(12).peekable();
    // "Node 18, 20 and 22" lists versions of one thing.
    let is_listed = |token: &&Token| {
        [",", "and", "or"].contains(&token.text(source)) || is_version(token.text(source))
    };
    if tokens.iter().rev().take(3).take_while(is_listed).any(|token| is_version(token.text(source)))
    {
        while earlier.next_if(is_listed).is_some() {}
    }
    let phrase = earlier.take_while(|token| ![",", ";", ")", "+"].contains(&token.text(source)));
    let words = phrase
        .filter(|token| token.kind != Kind::Mark)
        .map(|token| (token.text(source), token.kind));
    let words = words.take_while(|(word, _)| !is_version(word));
    let words: Vec<_> = words
        .filter(|(word, _)| !["version", "is", "at"].contains(&&*word.to_lowercase()))
        .collect();

    let mut names = Vec::new();
    for (at, &(word, kind)) in words.iter().enumerate().take(if is_bare { 1 } else { 3 }) {
        let previous = words.get(at + 1).map(|&(previous, _)| previous);
        let is_proper = word.starts_with(char::is_uppercase);
        let is_introduced =
            previous.is_none_or(|previous| BEFORE_NAMES.contains(&&*previous.to_lowercase()));
        if is_proper || !is_bare || kind == Kind::Code || is_introduced {
            names.extend(previous.map(|first| format!("{first} {word}")));
            names.push(word.to_owned());
        }
        // "Exposed ORM 1.0" is about Exposed, but "React and others 1.0" is about nothing.
        if !is_proper {
            break;
        }
    }
    names
}

/// A path, perhaps followed by a line, a definition or a key.
pub(super) fn path(source: &str, text: &str, form: Form) -> Option<Term> {
    // `@docs/a.md` tells a client to include that file.
    let text = text.strip_prefix('@').filter(|rest| has_extension(rest)).unwrap_or(text);
    let (path, selector) = text.split_at(text.find([':', '#']).unwrap_or(text.len()));
    let selector = (selector.len() > 1).then(|| selector.trim_end_matches("()").to_owned());
    let reading = Reading::Path(PathTerm { start: Start::Anywhere, selector });
    is_path(path).then(|| Term::new(source, path, form, vec![reading]))
}
