//! Binding: turns the files, definitions and values that a text names into citations.

use holo_evidence::Request;
use holo_git::ChangeSet;
use holo_receipts::{Citation, Mention, WorkspacePath};

use crate::paths::file_name;
use crate::project::own_key;
use crate::proof::{Outcome, Question};
use crate::resolve::{Changed, IfUnproved, LookupMode, Resolved, SoughtDeclaration, Text};
use crate::terms::spelling::{is_compound, is_number, is_placeholder};
use crate::terms::{Form, Term};
use crate::{Resolver, proof};

/// More than a claim can hold. It keeps the comparing of citations quick.
const MAX_CITATIONS: usize = 128;
const MAX_WARNINGS: usize = 8;
/// A text of so many words says one thing.
const MAX_PLAIN_WORDS: usize = 14;
/// An older note with a value that the history never had is about something else, if it is longer.
const MAX_UNPROVED_WORDS: usize = 8;

/// The citations that were found for the things that a text names.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bound {
    /// In the order of the text, without repeats.
    pub citations: Vec<Citation>,
    /// What the text names that could not be cited, and why.
    pub warnings: Vec<String>,
}

impl Resolver<'_> {
    /// Cites what `text` names and the project has. It does not look at the history.
    pub fn bind(&self, text: Text<'_>) -> Bound {
        // A longer text may well be about another `timeout`, `type` or Node than the project's.
        let is_meant = |mention: &Mention| {
            mention.declared.as_ref().is_some_and(|own| is_compound(own_key(&own.name)))
                || text.text.contains(file_name(mention.path.as_str()))
                || text.text.split_whitespace().count() <= MAX_PLAIN_WORDS
        };
        self.cite(&self.resolve(text, LookupMode::Bind), &is_meant)
    }

    /// Like [`bind`](Self::bind), for notes that were written some time ago, in `document` if that
    /// is known. What the project is shown to have had is cited too, and so is stale from the
    /// start.
    pub fn bind_older(&self, texts: &[Text<'_>], document: Option<&str>) -> Vec<Bound> {
        let mut notes: Vec<_> =
            texts.iter().map(|&text| self.resolve(text, LookupMode::BindOlder)).collect();
        let questions = texts.iter().zip(&notes).flat_map(|(note, terms)| {
            let open = terms.iter().filter(|term| term.is_open());
            open.map(move |term| Question::new(term, note.text, document))
        });
        // Without a history the notes are still worth having, bound to what is there.
        let answers = proof::answer(self, &questions.collect::<Vec<_>>(), &ChangeSet::default());
        let answers = answers.unwrap_or_default();
        let open = notes.iter_mut().flatten().filter(|term| term.is_open());
        for (term, answer) in open.zip(answers.each) {
            if let Outcome::Outdated(proof) = answer.outcome {
                term.found = Some(proof.mention);
                term.term.readings.clear();
            }
        }
        let is_short = |note: &Text<'_>| note.text.split_whitespace().count() <= MAX_UNPROVED_WORDS;
        let notes = texts.iter().zip(&notes);
        notes.map(|(note, terms)| self.cite(terms, &|_| is_short(note))).collect()
    }

    /// `is_meant` says whether a setting that the text seems to misstate is the one that it means.
    fn cite(&self, terms: &[Resolved], is_meant: &dyn Fn(&Mention) -> bool) -> Bound {
        let (mut citations, mut warnings) = (Vec::new(), Vec::new());
        for resolved in terms {
            let misstated =
                || resolved.sought().find_map(|sought| misstated(sought, terms, is_meant));
            let cited = match (resolved.found.clone().or_else(misstated), selector(&resolved.term))
            {
                (Some(mention), Some(selector)) => {
                    self.select(&mention.path, selector).map_err(Some)
                }
                (Some(mention), None) => Ok(Citation::Mention(self.workspace.in_context(mention))),
                (None, _) => Err(resolved.sought().find_map(warning_for)),
            };
            match cited {
                Ok(citation) if citations.contains(&citation) => {}
                Ok(citation) => citations.push(citation),
                Err(warning) => warnings.extend(warning),
            }
            if citations.len() == MAX_CITATIONS {
                break;
            }
        }
        warnings.dedup();
        warnings.truncate(MAX_WARNINGS);
        let needed = citations
            .iter()
            .filter(|citation| !citations.iter().any(|other| implies(other, citation)));
        Bound { citations: needed.cloned().collect(), warnings }
    }

    /// Cites a line, a definition or a key. If that fails, the file's being there is no substitute.
    fn select(&self, path: &WorkspacePath, selector: &str) -> Result<Citation, String> {
        let whole = self.workspace.root().join(format!("{path}{selector}"));
        self.workspace.capture(&Request::Cite(whole.display().to_string())).map_err(|why| match why
        {
            holo_evidence::Error::NotFound { .. } => {
                format!("it names {path}{selector}, which does not exist")
            }
            why => format!("it names {path}{selector}, which cannot be cited: {why}"),
        })
    }
}

/// A setting whose value the text gets wrong, if the text states it outright or beside a correct
/// value from the same file. Citing it makes the claim stale at once, where the other citations
/// would let it pass.
fn misstated(
    sought: &SoughtDeclaration,
    terms: &[Resolved],
    is_meant: &dyn Fn(&Mention) -> bool,
) -> Option<Mention> {
    let Changed { mention, is_stated_outright, .. } = sought.changed.as_ref()?;
    let mut found = terms.iter().take(MAX_CITATIONS).filter_map(|term| term.found.as_ref());
    let has_sibling = found.any(|other| {
        other.value().is_some() && other.path == mention.path && other.place() != mention.place()
    });
    (*is_stated_outright && is_meant(mention) || has_sibling).then(|| mention.clone())
}

/// The warning for a term that could not be cited.
fn warning_for(sought: &SoughtDeclaration) -> Option<String> {
    match (&sought.unproved, &sought.changed) {
        (IfUnproved::Lacking(script), _) => {
            Some(format!("it names {}, which does not exist", script.place()))
        }
        (_, Some(Changed { mention, .. })) => {
            let stated = mention.value().filter(|value| is_number(value))?;
            Some(format!("{} is not cited, as it is not {stated}", mention.place()))
        }
        _ => None,
    }
}

/// The line, definition or key that follows a path. A heading in a document is none of those.
fn selector(term: &Term) -> Option<&str> {
    let selector = term.as_path()?.selector.as_deref()?;
    let is_heading = selector.starts_with('#') && holo_syntax::Format::of(&term.text).is_none();
    let is_for_a_tool = term.form == Form::InCode || is_placeholder(selector);
    (!is_heading && !is_for_a_tool).then_some(selector)
}

/// Whether `weaker` can only fail where `stronger` does: a thing that has its value exists, and
/// so does the type that has a method, and the file that has a line.
fn implies(stronger: &Citation, weaker: &Citation) -> bool {
    let Citation::Mention(weaker) = weaker else { return false };
    let Citation::Mention(stronger) = stronger else {
        return stronger.path() == Some(&weaker.path) && weaker.declared.is_none();
    };
    let (Some(more), Some(less)) = (&stronger.declared, &weaker.declared) else { return false };
    let rest = more.name.strip_prefix(&less.name).filter(|_| stronger.path == weaker.path);
    less.value.is_none()
        && rest.is_some_and(|rest| rest.starts_with('.') || rest.is_empty() && more.value.is_some())
}
