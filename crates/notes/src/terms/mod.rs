//! Finds the terms in a note: the words that could name something in a repository.
//!
//! This goes by spelling and grammar alone, and looks at no file. `blocks` cuts Markdown into
//! prose and code; `prose`, `shell`, `tree` and `example` each read one sort of text.

mod blocks;
mod cues;
mod example;
mod literal;
mod prose;
mod shell;
pub(crate) mod spelling;
mod stance;
pub(crate) mod surroundings;
pub(crate) mod switch;
mod term;
mod tokens;
mod tree;
pub(crate) mod unit;

use std::ops::Range;

use blocks::Body;
pub(crate) use cues::{FILLER, SUBJECTS};
pub(crate) use example::DECLARING;
pub(crate) use stance::Stance;
pub(crate) use term::{Form, Reading, ScriptTerm, Sentence, Start, Term};

/// The sentences of a Markdown text that stands under `headings`, outermost first.
pub(crate) fn sentences(source: &str, headings: &[String]) -> Vec<Sentence> {
    let blocks = blocks::split(source, headings);
    let made_up = example::made_up(source, &blocks);
    let mut sentences = Vec::new();
    for block in &blocks {
        let mut found = match &block.body {
            Body::Prose(tokens) => prose::sentences(source, tokens),
            Body::Code { language, range } => {
                let terms = code_block(source, language, range.clone());
                vec![Sentence { terms, ..Sentence::default() }]
            }
        };
        for sentence in &mut found {
            let terms = sentence.terms.drain(..).flat_map(|term| with_parts(source, term));
            sentence.terms = terms.filter(|term| !made_up.covers(term)).collect();
            for term in &mut sentence.terms {
                term.stance = term.stance.max(block.stance);
                if spelling::is_placeholder(&term.text) {
                    term.stance = term.stance.max(Stance::Placeholder);
                }
            }
            sentence.folders.clone_from(&block.folders);
        }
        sentences.extend(found.into_iter().filter(|sentence| !sentence.terms.is_empty()));
    }
    sentences
}

/// The terms that `text` does not deny.
pub(crate) fn undenied(text: &str) -> Vec<Term> {
    let terms = sentences(text, &[]).into_iter().flat_map(|sentence| sentence.terms);
    terms.filter(|term| term.stance != Stance::Denied).collect()
}

/// A term, with the type in `Type.method` or the name in `file::name`, which can go by itself.
fn with_parts(source: &str, term: Term) -> impl Iterator<Item = Term> {
    let Range { start, end } = term.span;
    let part = match (&term.readings[..], term.as_path().and_then(|path| path.selector.as_ref())) {
        (_, Some(selector)) => {
            selector.strip_prefix("::").or(selector.strip_prefix('#')).map(|name| {
                let span = end + selector.len() - name.len()..end + selector.len();
                (span, Reading::Selected { file: term.text.clone() })
            })
        }
        ([Reading::Name { .. }, ..], _) => {
            term.text.split_once(['.', ':', '#']).and_then(|(owner, _)| {
                let is_type = owner.starts_with(char::is_uppercase) && spelling::is_compound(owner);
                is_type.then_some((start..start + owner.len(), Reading::Name { is_called: false }))
            })
        }
        _ => None,
    };
    let part = part.map(|(span, reading)| {
        Term::new(source, &source[span], term.form, vec![reading]).at_least(term.stance)
    });
    [term].into_iter().chain(part)
}

fn code_block(source: &str, language: &str, range: Range<usize>) -> Vec<Term> {
    if tree::is_drawn(&source[range.clone()], language) {
        tree::terms(source, range)
    } else if shell::is_shell(language) {
        shell::script(source, range)
    } else if example::is_code(language) {
        prose::example_terms(source, range)
    } else {
        Vec::new()
    }
}
