//! Turns what a text names into citations.

use holo_evidence::Request;
use holo_receipts::{Citation, Declared, DeclaredKind, Mention};

use crate::project::file_name;
use crate::proof::{self, Answer, Question};
use crate::resolve::{Aim, Changed, Lead, Resolved, Unproved};
use crate::terms::spelling::is_number;
use crate::terms::{self, Form, Reading, Stance, Term};
use crate::{Resolver, Text};

/// What a text rests on, by its own words.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bound {
    /// In the order of the text, without repeats.
    pub citations: Vec<Citation>,
    /// What the text names that could not be cited, and why.
    pub warnings: Vec<String>,
}

/// What becomes of a mention when its claim's text is corrected or confirmed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Carried {
    /// The fresh citation at this place is of the same thing, or of what took its place.
    Replaced(usize),
    /// The new text still names it, so it has to be there.
    Named,
    /// The new text gives it this other value, which the files may not have yet.
    Restated(Mention),
    /// The new text no longer names it.
    Dropped,
}

impl Resolver<'_> {
    /// Cites what `text` names and the project has. It does not look at the history.
    pub fn bind(&self, text: Text<'_>) -> Bound {
        let resolved = self.resolve(text, Aim::Bind);
        self.cite(resolved.iter().map(|resolved| (resolved, None)))
    }

    /// The same for notes that were written some time ago, in `document` if that is known.
    /// What the project is shown to have had is cited too, and so is stale from the start.
    pub fn bind_older(&self, texts: &[Text<'_>], document: Option<&str>) -> Vec<Bound> {
        let resolved: Vec<_> = texts.iter().map(|&text| self.resolve(text, Aim::Bind)).collect();
        let questions = texts.iter().zip(&resolved).flat_map(|(note, resolved)| {
            let open = resolved.iter().filter(|it| !it.leads.is_empty());
            open.map(move |resolved| Question::new(resolved, note.text, document))
        });
        let questions: Vec<_> = questions.collect();
        let mut answers = if questions.is_empty() {
            Vec::new()
        } else {
            proof::answer(self.project(), &questions).0
        }
        .into_iter();
        let mut gone =
            |resolved: &Resolved| match (!resolved.leads.is_empty()).then(|| answers.next())? {
                Some(Answer::Outdated(proof)) => Some(proof.mention),
                _ => None,
            };
        resolved.iter().map(|terms| self.cite(terms.iter().map(|it| (it, gone(it))))).collect()
    }

    fn cite<'a>(&self, terms: impl Iterator<Item = (&'a Resolved, Option<Mention>)>) -> Bound {
        let mut bound = Bound::default();
        for (Resolved { term, found, leads }, gone) in terms {
            let mention = gone.clone().or_else(|| found.clone()).or_else(|| misstated(leads));
            let citation = match (mention, selector(term)) {
                (Some(Mention { path, declared: None }), Some(selector)) if gone.is_none() => {
                    let whole = self.workspace.root().join(format!("{path}{selector}"));
                    let captured =
                        self.workspace.capture(&Request::Cite(whole.display().to_string()));
                    captured
                        .map_err(|why| {
                            bound.warnings.push(format!(
                                "it names {path}{selector}, which cannot be cited: {why}"
                            ))
                        })
                        .ok()
                }
                (mention, _) => mention.map(Citation::Mention),
            };
            if citation.is_none() && found.is_none() {
                bound.warnings.extend(leads.iter().find_map(misgiving));
            }
            bound.citations.extend(citation.filter(|it| !bound.citations.contains(it)));
        }
        // That a thing has its value says that it exists, and that its file does.
        let all = bound.citations.clone();
        bound.citations.retain(|citation| !all.iter().any(|other| implies(other, citation)));
        bound
    }
}

/// What becomes of `mention`, made for the text `old`, when the text is `new` and names `fresh`.
pub fn carry(mention: &Mention, [old, new]: [&str; 2], fresh: &[Citation]) -> Carried {
    let is_replacement = |citation: &Citation| match (citation, &mention.declared) {
        (Citation::Mention(Mention { declared: Some(now), .. }), Some(was)) => {
            (&now.kind, own_name(now)) == (&was.kind, own_name(was))
                && (now.value.is_some() || was.value.is_none())
        }
        (_, None) => citation
            .path()
            .is_some_and(|it| file_name(it.as_str()) == file_name(mention.path.as_str())),
        _ => false,
    };
    if let Some(by) = fresh.iter().position(is_replacement) {
        return Carried::Replaced(by);
    }
    let (old, new) = (asserted(old), asserted(new));
    let has = |terms: &[Term], is_it: &dyn Fn(&str) -> bool| terms.iter().any(|it| is_it(&it.text));
    let is_named = match &mention.declared {
        None => has(&new, &|text| {
            file_name(text.trim_end_matches('/')) == file_name(mention.path.as_str())
        }),
        Some(Declared { value: Some(value), .. }) => has(&new, &|text| text == value),
        Some(declared) => has(&new, &|text| {
            text.rsplit(['.', ':'])
                .next()
                .is_some_and(|it| it.eq_ignore_ascii_case(own_name(declared)))
                || text == declared.name
        }),
    };
    if is_named {
        return Carried::Named;
    }
    let Some(declared @ Declared { value: Some(was), .. }) = &mention.declared else {
        return Carried::Dropped;
    };
    let is_value = |term: &&Term| {
        term.readings.iter().any(|it| matches!(it, Reading::Value | Reading::Version { .. }))
    };
    let is_numeric =
        |text: &str| is_number(text.split('.').next().unwrap_or(text).trim_end_matches('+'));
    let added = new.iter().filter(is_value).filter(|term| !has(&old, &|text| text == term.text));
    let mut added = added.filter(|term| is_numeric(&term.text) == is_numeric(was));
    match (added.next(), added.next()) {
        (Some(now), None) => {
            let declared = Declared { value: Some(now.text.clone()), ..declared.clone() };
            Carried::Restated(Mention { declared: Some(declared), path: mention.path.clone() })
        }
        _ => Carried::Dropped,
    }
}

fn asserted(text: &str) -> Vec<Term> {
    let terms = terms::sentences(text, &[]).into_iter().flat_map(|sentence| sentence.terms);
    terms.filter(|term| term.stance != Stance::Denied).collect()
}

fn own_name(declared: &Declared) -> &str {
    let is_qualified = declared.kind == DeclaredKind::Definition;
    declared.name.rsplit('.').next().filter(|_| is_qualified).unwrap_or(&declared.name)
}

/// What a text states outright to have a value that it does not have. Citing it makes the claim
/// stale at once, where citing only the name would pass it.
fn misstated(leads: &[Lead]) -> Option<Mention> {
    leads.iter().find_map(|lead| match lead {
        Lead::Declaration(sought) => match &sought.changed {
            Some(Changed { mention, is_stated_outright: true, .. }) => Some(mention.clone()),
            _ => None,
        },
        Lead::Path(_) => None,
    })
}

/// What a writer should hear about a term that could not be cited.
fn misgiving(lead: &Lead) -> Option<String> {
    let Lead::Declaration(sought) = lead else { return None };
    match (&sought.unproved, &sought.changed) {
        (Unproved::Lacking(script), _) => {
            Some(format!("it names {}, which does not exist", script.place()))
        }
        (_, Some(Changed { mention, .. })) if mention.value().is_some_and(is_number) => {
            Some(format!("{} is not cited, as it is not {}", mention.place(), mention.value()?))
        }
        _ => None,
    }
}

/// The line, definition or key that follows a path. A heading in a document is none of those.
fn selector(term: &Term) -> Option<&str> {
    let [Reading::Path(path), ..] = &term.readings[..] else { return None };
    let selector = path.selector.as_deref()?;
    let is_heading = selector.starts_with('#') && holo_syntax::Format::of(&term.text).is_none();
    let is_for_a_tool = term.form == Form::InCode || terms::spelling::is_placeholder(selector);
    (!is_heading && !is_for_a_tool).then_some(selector)
}

/// Whether `weaker` can only fail where `stronger` does.
fn implies(stronger: &Citation, weaker: &Citation) -> bool {
    let Citation::Mention(weaker) = weaker else { return false };
    match stronger {
        Citation::Mention(stronger) => {
            stronger.place() == weaker.place()
                && stronger.value().is_some()
                && weaker.value().is_none()
        }
        precise => precise.path() == Some(&weaker.path) && weaker.declared.is_none(),
    }
}
