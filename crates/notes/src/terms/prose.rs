//! Finds the terms in sentences and in example code. Each can hold the other, as a code span or as
//! a comment.

use std::ops::Range;

use super::literal::{assignment, number, path, version};
use super::spelling::{is_compound, is_upper_case, is_word_char, name_parts, span_of};
use super::stance::{Stance, Wording};
use super::surroundings::Surroundings;
use super::term::{Form, PathTerm, Reading, Sentence, Start, Term};
use super::tokens::{Kind, Token};
use super::{literal, shell, stance, switch, tokens};

/// In plain prose, "make" and "just" start a command only after one of these.
const BEFORE_COMMANDS: &[&str] = &["run", "with", "via", "use", "using", ":"];
/// A first word before one of these is a name.
const AFTER_PACKAGES: &[&str] = &["is", "for", "with", "handles", "provides", "and"];

/// The names in a piece of code that could be the project's: members, calls and types.
pub(super) fn example_terms(source: &str, range: Range<usize>) -> Vec<Term> {
    let (mut terms, mut above) = (Vec::new(), Stance::Asserted);
    for line in source[range].lines().map(str::trim) {
        let comment = ["//", "# ", "/*", "* "].iter().filter_map(|start| {
            line.find(start).filter(|&at| at == 0 || *start != "* ").map(|at| (at, at + 2))
        });
        let (code, comment) = comment
            .min()
            .map_or((line, &line[line.len()..]), |(at, after)| (&line[..at], &line[after..]));
        let beside = stance::of_comment(comment);
        if code.is_empty() && !comment.is_empty() {
            above = if comment.contains('✅') || comment.len() < 16 {
                beside
            } else {
                above.max(beside)
            };
        }
        terms.extend(remark(source, comment).map(|term| term.at_least(above)));
        // Every second piece lies between quotes.
        for piece in code.split(['"', '\'', '`']).step_by(2) {
            terms.extend(names(source, piece).map(|term| term.at_least(above.max(beside))));
        }
    }
    terms
}

fn names<'a>(source: &'a str, code: &'a str) -> impl Iterator<Item = Term> {
    code.split(|c| !is_word_char(c) && c != '.' && c != ':').filter_map(move |chain| {
        let name = chain.trim_matches(['.', ':']);
        let parts = name_parts(name)?;
        let is_called = source[span_of(source, name).end..].starts_with('(');
        let is_telling = match parts[..] {
            [only] => is_compound(only) && (is_called || only.starts_with(char::is_uppercase)),
            _ => true,
        };
        is_telling.then(|| Term::new(source, name, Form::InCode, vec![Reading::Name { is_called }]))
    })
}

pub(super) fn sentences(source: &str, tokens: &[Token]) -> Vec<Sentence> {
    let sentences = tokens.split(|token| token.kind == Kind::Stop);
    sentences.map(|tokens| sentence(source, tokens)).collect()
}

/// The names in a comment or a remark within a code block.
pub(super) fn remark(source: &str, text: &str) -> impl Iterator<Item = Term> {
    let span = span_of(source, text);
    let tokens = tokens::read(source, span.clone(), &tokens::backticked(source, span));
    let terms = sentence(source, &tokens).terms.into_iter();
    terms.filter_map(|mut term| {
        term.readings.retain(|reading| matches!(reading, Reading::Name { .. }));
        (!term.readings.is_empty()).then_some(term)
    })
}

fn sentence(source: &str, tokens: &[Token]) -> Sentence {
    let (mut terms, mut wording) = (Vec::new(), None);
    for (at, token) in tokens.iter().enumerate() {
        let text = token.text(source);
        let mut found = match token.kind {
            Kind::Word if Surroundings::of(source, &token.span).is_list_marker() => continue,
            Kind::Word => word(source, tokens, at),
            Kind::Code => code(source, text),
            Kind::Link => link(source, text).into_iter().collect(),
            Kind::Mark | Kind::Stop | Kind::Silent => continue,
        };
        if let Some(version) = version(source, tokens, at) {
            // A number after a name is its version before it is any other value.
            let same = found.extract_if(.., |term| term.span.end == version.span.end).next();
            let others = same.into_iter().flat_map(|term| term.readings);
            let values = others.filter(|reading| *reading == Reading::Value);
            let readings = version.readings.iter().cloned().chain(values).collect();
            found.push(Term { readings, ..version });
        }
        for mut term in found {
            if term.text.starts_with(|c: char| c.is_ascii_digit()) {
                term.stance = literal::stance(source, tokens, at);
            }
            let stance = wording.get_or_insert_with(|| Wording::new(source, tokens)).stance(at);
            terms.push(term.at_least(stance));
        }
    }
    let words = tokens.iter().filter(|token| token.kind != Kind::Mark);
    Sentence { terms, words: words.map(|word| word.span.clone()).collect(), folders: Vec::new() }
}

fn word(source: &str, tokens: &[Token], at: usize) -> Vec<Term> {
    let Token { span, .. } = &tokens[at];
    let text = &source[span.clone()];
    let previous = at.checked_sub(1).map_or("", |at| tokens[at].text(source));
    if shell::is_runner(text) {
        let words = tokens[at..].iter().take_while(|token| token.kind == Kind::Word).take(3);
        let line = span.start..words.last().map_or(span.end, |word| word.span.end);
        let is_command = text.contains("pm")
            || BEFORE_COMMANDS.iter().any(|word| word.eq_ignore_ascii_case(previous));
        let scripts = shell::line(source, &source[line], &mut None).into_iter();
        let mut scripts = scripts.filter(|term| matches!(term.readings[..], [Reading::Script(_)]));
        if let Some(script) = scripts.next().filter(|_| is_command) {
            return vec![Term { form: Form::Plain, ..script }];
        }
    }
    let (before, after) = (&source[..span.start], &source[span.end..]);
    let is_quoted = before.ends_with(['"', '\'', '“']) && after.starts_with(['"', '\'', '”']);
    let mut terms: Vec<_> = path(source, text, Form::Plain).into_iter().collect();
    let mut readings = Vec::new();
    let is_called = after.starts_with("()");
    let name = text.strip_prefix('$').filter(|rest| is_upper_case(rest)).unwrap_or(text);
    if name_parts(name).is_some_and(|parts| is_called || parts.into_iter().any(is_compound)) {
        readings.push(Reading::Name { is_called });
    }
    // The first word has a capital anyway, so it takes more to make it a name.
    let next = tokens.get(at + 1);
    let is_subject = next
        .is_none_or(|next| next.kind == Kind::Mark || AFTER_PACKAGES.contains(&next.text(source)));
    let is_proper =
        text.starts_with(char::is_uppercase) && (at > 0 || is_subject || is_compound(text));
    if !is_called && (is_proper || ["use", "uses", "using"].contains(&&*previous.to_lowercase())) {
        readings.push(Reading::Package);
    }
    let is_complement = next.is_none() && previous == "is";
    // As `ubuntu-24.04` is.
    let is_label = text.contains('-') && text.contains(|c: char| c.is_ascii_digit());
    let is_switch = ["true", "false"].contains(&text) || switch::is_state_at(source, span);
    if is_quoted || is_complement || is_label || is_switch {
        readings.push(Reading::Value);
    }
    if let Some(number) = number(text) {
        return vec![value(source, number, Form::Plain)];
    }
    let form = if is_quoted && readings == [Reading::Value] { Form::Marked } else { Form::Plain };
    add(&mut terms, Term::new(source, name, form, readings));
    terms
}

/// The terms in what stands between backticks.
fn code(source: &str, text: &str) -> Vec<Term> {
    let unquoted = text.trim_matches(['"', '\'']);
    if let Some(number) = number(text.trim_start_matches(':')).filter(|_| !text.contains(' ')) {
        return vec![value(source, number, Form::Marked)];
    }
    if let Some((name, literal)) = assignment(text) {
        let mut terms = code(source, name);
        terms.retain(|term| term.readings.contains(&Reading::Name { is_called: false }));
        terms.push(value(source, literal, Form::Marked));
        return terms;
    }
    if let Some((name, is_called)) = name(text) {
        let mut terms: Vec<_> = path(source, text, Form::Marked).into_iter().collect();
        let mut readings = vec![Reading::Name { is_called }];
        if name == text {
            readings.extend([Reading::Program, Reading::Package, Reading::Value]);
        }
        add(&mut terms, Term::new(source, name, Form::Marked, readings));
        // The types in a signature.
        let rest = span_of(source, name).end..span_of(source, text).end;
        terms.extend(example_terms(source, rest));
        return terms;
    }
    if !text.contains(char::is_whitespace) {
        let mut terms: Vec<_> = path(source, unquoted, Form::Marked).into_iter().collect();
        let readings = vec![Reading::Package, Reading::Value];
        add(&mut terms, Term::new(source, unquoted, Form::Marked, readings));
        return terms;
    }
    let is_code = text.contains(['(', '{', ';']) && !text.contains("$(");
    let mut terms = if is_code {
        example_terms(source, span_of(source, text))
    } else {
        shell::line(source, text, &mut None)
    };
    // A path may have spaces in it.
    terms.extend(path(source, text, Form::InCode).filter(|_| text.matches(' ').count() <= 3));
    terms
}

/// The name in `retry`, `@retry`, `.retry()`, `retry(times)`, `Retry<T>`, `$RETRIES` or `max-retries`.
fn name(code: &str) -> Option<(&str, bool)> {
    let variable = code.strip_prefix('$').map(|rest| rest.trim_matches(['{', '}']));
    let code = variable
        .filter(|variable| is_upper_case(variable))
        .unwrap_or(code.trim_start_matches(['@', '&']));
    let (name, rest) = code.split_at(code.find(['(', '<']).unwrap_or(code.len()));
    let is_called = rest.contains('(');
    let name = if is_called { name.trim_start_matches('.') } else { name };
    let is_key = rest.is_empty() && name_parts(&name.replace('-', "_")).is_some();
    (is_key && !name.starts_with('-') || name_parts(name).is_some()).then_some((name, is_called))
}

fn link(source: &str, target: &str) -> Option<Term> {
    // Cursor's links start from the root.
    if let Some(rooted) = target.strip_prefix("mdc:") {
        return path(source, rooted, Form::Marked);
    }
    let path =
        target.split(['#', '?']).next().filter(|path| !path.is_empty() && !path.contains(':'))?;
    let reading = Reading::Path(PathTerm { start: Start::Link, selector: None });
    Some(Term::new(source, path, Form::Marked, vec![reading]))
}

fn value(source: &str, text: &str, form: Form) -> Term {
    Term::new(source, text, form, vec![Reading::Value])
}

/// Adds `term`, or gives its readings to the term that covers the same text.
fn add(terms: &mut Vec<Term>, term: Term) {
    match terms.first_mut() {
        Some(first) if first.span == term.span => first.readings.extend(term.readings),
        None if !term.readings.is_empty() => terms.push(term),
        _ => {}
    }
}
