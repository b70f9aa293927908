//! A [`Term`], the things that it could be, and the [`Sentence`] that it stands in.

use std::ops::Range;

use holo_syntax::Runner;

use super::spelling::span_of;
use super::stance::Stance;

/// Terms that are read together: a sentence, a table row or a code block.
#[derive(Debug, Default)]
pub(crate) struct Sentence {
    pub(crate) terms: Vec<Term>,
    /// Where each of its words stands. A span in backticks is one word.
    pub(crate) words: Vec<Range<usize>>,
    /// What its headings and lead-ins name that could be the folder it is about, nearest first.
    pub(crate) folders: Vec<String>,
}

/// A word or two that could name something.
#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub(crate) text: String,
    /// Where `text` stands in the source.
    pub(crate) span: Range<usize>,
    /// What it could be, likeliest first. `config.toml` reads as a path and as a member.
    pub(crate) readings: Vec<Reading>,
    pub(crate) form: Form,
    pub(crate) stance: Stance,
}

/// How a term is set off from the text around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// Not at all.
    Plain,
    /// By backticks or quotes, or as a link.
    Marked,
    /// It stands within a larger piece of code.
    InCode,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Reading {
    Path(PathTerm),
    /// An identifier, perhaps qualified: a definition, a variable or a setting.
    Name {
        is_called: bool,
    },
    /// The definition or key in `file::name` or `file#key`.
    Selected {
        file: String,
    },
    Script(ScriptTerm),
    /// The first word of a command line.
    Program,
    /// A later word, with those before it.
    Subcommand {
        after: Vec<String>,
    },
    /// A dependency or a toolchain.
    Package,
    /// A version of the package that one of these names, nearest first.
    Version {
        of: Vec<String>,
    },
    /// A number, or a literal in quotes.
    Value,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct PathTerm {
    pub(crate) start: Start,
    /// What follows the path, such as `:10`, `::retry` or `#server.port`.
    pub(crate) selector: Option<String>,
}

/// Where a path starts from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Start {
    /// The note does not say.
    #[default]
    Anywhere,
    /// It is a link, so from the note's own folder.
    Link,
    /// From the folder that a `cd` has entered.
    Entered(String),
    /// From its parents in a drawn tree.
    Drawn(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ScriptTerm {
    pub(crate) runner: Runner,
    /// The folder or package that the command is aimed at.
    pub(crate) target: Option<String>,
    /// Whether the runner would fail without such a script. `yarn x` may also run a program.
    pub(crate) must_be_script: bool,
}

impl Term {
    /// The same term, with `stance` if that wins over its own.
    pub(super) fn at_least(self, stance: Stance) -> Self {
        Self { stance: self.stance.max(stance), ..self }
    }

    /// How it reads as a path, if it can be one.
    pub(crate) fn as_path(&self) -> Option<&PathTerm> {
        self.readings.iter().find_map(|reading| match reading {
            Reading::Path(path) => Some(path),
            _ => None,
        })
    }

    /// The term `text`, which is a slice of `source`.
    pub(super) fn new(source: &str, text: &str, form: Form, readings: Vec<Reading>) -> Self {
        let span = span_of(source, text);
        Self { text: text.to_owned(), span, readings, form, stance: Stance::Asserted }
    }
}

impl Sentence {
    /// Whether it is short enough to state a fact, rather than to tell a story.
    pub(crate) fn is_brief(&self) -> bool {
        self.words.len() <= 16
    }

    /// The words that are at most `reach` words from `term`.
    pub(crate) fn words_around(
        &self,
        term: &Term,
        reach: usize,
    ) -> impl Iterator<Item = &Range<usize>> {
        let at = self.position(term);
        self.words[at.saturating_sub(reach)..self.words.len().min(at + reach + 1)].iter()
    }

    /// The terms that are at most `reach` words from `term`.
    pub(crate) fn around(&self, term: &Term, reach: usize) -> impl Iterator<Item = &Term> {
        let at = self.position(term);
        let first = self.terms.partition_point(|other| self.position(other) + reach < at);
        self.terms[first..].iter().take_while(move |other| self.position(other) <= at + reach)
    }

    /// The place of `term` among the words.
    fn position(&self, term: &Term) -> usize {
        self.words.partition_point(|word| word.end <= term.span.start)
    }
}
