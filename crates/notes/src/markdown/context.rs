//! The context of a note: the lead-ins above it, such as `Never:`, which are repeated at its start.

use std::rc::Rc;

use super::prose::{abridge, ends_in_colon, ends_sentence, is_polarity, negates};

/// Lists nest to any depth, and every note repeats its context, so that has to be bounded.
const MAX_BYTES: usize = 2000;

/// What governs a place in a document, outermost first.
#[derive(Debug, Clone, Default)]
pub(super) struct Context(Vec<Rc<LeadIn>>);

/// A text that introduces others, and is repeated before them.
#[derive(Debug)]
pub(super) struct LeadIn {
    /// With the punctuation that joins it to what follows.
    words: String,
    negates: bool,
    /// The note that it was, if that is needless once another repeats it.
    pub(super) replaces: Option<usize>,
}

impl LeadIn {
    pub(super) fn new(text: &str, replaces: Option<usize>) -> Rc<Self> {
        let mut words = abridge(text);
        let replaces = replaces.filter(|_| words == text);
        if !(ends_in_colon(&words) || ends_sentence(&words) || words.ends_with([',', ';'])) {
            words.push(':');
        }
        Rc::new(Self { negates: negates(&words), words, replaces })
    }

    pub(super) fn is_polarity(&self) -> bool {
        is_polarity(&self.words)
    }

    /// Words that are neither abridged nor punctuated, and are the last to be left out.
    pub(super) fn exact(mut words: String) -> Rc<Self> {
        if words.len() > MAX_BYTES / 2 {
            words.truncate(words.floor_char_boundary(MAX_BYTES / 2));
            words.push('…');
        }
        Rc::new(Self { words, negates: true, replaces: None })
    }
}

impl Context {
    /// This context with `inner` added. Past the bound, outer lead-ins that negate nothing go
    /// first.
    pub(super) fn with<'a>(&self, inner: impl IntoIterator<Item = &'a Rc<LeadIn>>) -> Self {
        let mut leads = self.0.clone();
        leads.extend(inner.into_iter().cloned());
        let mut bytes: usize = leads.iter().map(|lead| lead.words.len() + 1).sum();
        while bytes > MAX_BYTES && leads.len() > 1 {
            let outer = &leads[..leads.len() - 1];
            let least = outer.iter().position(|lead| !lead.negates).unwrap_or(outer.len() / 2);
            bytes -= leads.remove(least).words.len() + 1;
        }
        Self(leads)
    }

    pub(super) fn leads(&self) -> &[Rc<LeadIn>] {
        &self.0
    }

    /// The text of a note that says `words` here.
    pub(super) fn apply(&self, words: &str) -> String {
        let mut text: String = self.0.iter().flat_map(|lead| [&lead.words, " "]).collect();
        // A fence has to start its line.
        if words.starts_with("```") && text.pop().is_some() {
            text.push('\n');
        }
        text + words
    }
}
