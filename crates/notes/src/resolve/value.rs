//! Numbers and quoted literals: which constant or setting a note gives the value of.

use std::cmp::Reverse;

use holo_syntax::{Declaration, Kind};

use super::{Among, Changed, Lead, Lookup, Scope, Sought, Unproved};
use crate::project::{File, Site, file_name};
use crate::terms::spelling::{is_number, stems};
use crate::terms::{Form, Reading, Stance, Term};

/// A value belongs with a name or a word at most this many words away.
const NEAR: usize = 5;
/// How many of the best-named constants are looked at.
const MAX_CANDIDATES: usize = 12;

/// Words that a key may have and a sentence lack.
const FILLER: &[&str] = &[
    "a", "an", "at", "byte", "count", "default", "for", "in", "is", "limit", "max", "maximum",
    "milli", "min", "minimum", "ms", "num", "number", "of", "on", "per", "sec", "second", "the",
    "to", "use", "value",
];
/// What may stand between a name and its value when the note states it outright.
const COPULAS: &[&str] = &["is", "are", "equals", "default", "defaults", "currently", "now"];

/// A constant or setting whose name the sentence has words of.
struct Candidate<'p> {
    file: &'p File,
    name: &'p str,
    /// A constant's is not known until its file is parsed.
    site: Option<Site<'p>>,
    fit: Fit,
}

/// How well a sentence describes a name. The greater fits better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    names_its_file: bool,
    has_every_word: bool,
    words: usize,
    /// Words of the keys above it, and of its file's name.
    outer_words: usize,
}

impl<'a> Scope<'a, '_> {
    pub(super) fn value(self, term: &Term) -> Lookup {
        if term.stance != Stance::Asserted {
            return Lookup::NOTHING;
        }
        self.value_of_name(term).unwrap_or_else(|| self.value_by_words(term))
    }

    /// As in "`MAX_RETRIES` is 3". `None` if no name with a value stands near.
    fn value_of_name(self, value: &Term) -> Option<Lookup> {
        let at = self.sentence.position(value);
        let mut names: Vec<_> = (self.sentence.terms.iter())
            .filter(|it| {
                it.span != value.span && it.readings.contains(&Reading::Name { is_called: false })
            })
            .filter(|it| self.sentence.position(it).abs_diff(at) <= 2 * NEAR)
            .collect();
        names.sort_by_key(|it| {
            (it.span.start > value.span.start, it.span.start.abs_diff(value.span.start))
        });
        let mut differing = None;
        for name in names.into_iter().take(3) {
            let sites = self.sites(name, false).unwrap_or_default();
            if let Some(site) = sites.iter().find(|it| agrees(it.declaration, &value.text)) {
                return Some(Lookup::Present(
                    site.mention(&cited_name(site.declaration, name), Some(&value.text)),
                ));
            }
            let mut valued = sites.into_iter().filter(|it| is_comparable(it.declaration, value));
            if let Some(site) = valued
                .next()
                .filter(|it| differing.is_none() && !self.states_value_of(it.declaration))
            {
                differing = Some((site, name));
            }
        }
        let (site, name) = differing?;
        // `PORT=4000` sets a variable, and says nothing of its default.
        let between = self.note.text.get(name.span.end..value.span.start).unwrap_or("later");
        let is_set = site.declaration.kind == Kind::Variable && !between.contains("default");
        let is_outright = !is_set
            && states_outright(between)
            && !self.note.text[..name.span.start]
                .trim_end_matches([' ', '`'])
                .to_lowercase()
                .ends_with("set");
        let lead = changed(site, &cited_name(site.declaration, name), value, is_outright);
        Some(Lookup::Missing(
            lead.filter(|_| !(is_set && between.contains('='))).into_iter().collect(),
        ))
    }

    /// As in "The API listens on port 8080".
    fn value_by_words(self, value: &Term) -> Lookup {
        let mut candidates = self.candidates(value);
        candidates.sort_by_key(|it| (Reverse(it.fit), it.site.is_none()));
        let agreeing_first =
            |it: &Candidate<'_>| it.site.is_none_or(|it| agrees(it.declaration, &value.text));
        let (likely, others): (Vec<_>, Vec<_>) = candidates.into_iter().partition(agreeing_first);
        let parsed = likely.into_iter().take(MAX_CANDIDATES).chain(others).filter_map(|it| {
            let defined = || {
                self.project.definitions(it.file).find(|site| {
                    site.declaration.answers_to(it.name) && site.declaration.value.is_some()
                })
            };
            Some((it.fit, it.site.or_else(defined)?))
        });
        let (agreeing, mut differing): (Vec<_>, Vec<_>) =
            parsed.partition(|(_, site)| agrees(site.declaration, &value.text));
        // 0, 1 and `true` are the values of too many things to go by half a name.
        let is_common = value.text.len() == 1 || !is_number(&value.text);
        let mut agreeing = agreeing
            .iter()
            .filter(|(fit, _)| fit.has_every_word || fit.names_its_file || !is_common);
        if let Some((fit, site)) = agreeing.next() {
            let is_rival = |(other, rival): &&(Fit, Site<'_>)| {
                other == fit
                    && own_words(&rival.declaration.name) == own_words(&site.declaration.name)
                    && rival.file.path == site.file.path
                    || other == fit
                        && own_words(&rival.declaration.name) != own_words(&site.declaration.name)
            };
            let mention = site.mention(&site.declaration.name, Some(&value.text));
            return Lookup::Present(mention.filter(|_| agreeing.find(is_rival).is_none()));
        }
        differing.retain(|(fit, site)| {
            (fit.has_every_word || fit.names_its_file)
                && is_comparable(site.declaration, value)
                && !self.states_value_of(site.declaration)
        });
        differing.sort_by_key(|&(fit, _)| Reverse(fit));
        let leads = differing.into_iter().take(3);
        Lookup::Missing(
            leads.filter_map(|(_, it)| changed(it, &it.declaration.name, value, false)).collect(),
        )
    }

    fn candidates(self, value: &Term) -> Vec<Candidate<'a>> {
        let at = self.sentence.position(value);
        let words_within = |reach: usize| -> Vec<String> {
            let words =
                self.sentence.words.iter().take(at + reach + 1).skip(at.saturating_sub(reach));
            let others = words.filter(|word| **word != value.span);
            others.flat_map(|word| stems(&self.note.text[word.clone()])).collect()
        };
        let (near, all) = (words_within(NEAR), words_within(4 * NEAR));
        let mut candidates: Vec<Candidate<'_>> = Vec::new();
        let mut seen = foldhash::HashSet::default();
        for stem in all.iter().filter(|stem| !FILLER.contains(&stem.as_str())) {
            let settings = self.project.settings(stem).into_iter();
            let settings = settings.map(|it| (it.file, it.declaration.name.as_str(), Some(it)));
            let constants = self.project.constants(stem).map(|(file, name)| (file, name, None));
            for (file, name, site) in settings.chain(constants) {
                if !seen.insert((&file.path, name)) {
                    continue;
                }
                let own = own_words(name);
                let outer = stems(name).chain(stems(file_name(file.path.as_str())));
                let fit = Fit {
                    names_its_file: self.names_file(file),
                    has_every_word: own.iter().all(|word| all.contains(word)),
                    words: own.iter().filter(|word| all.contains(word)).count(),
                    outer_words: outer
                        .filter(|word| !own.contains(word) && all.contains(word))
                        .count(),
                };
                let is_described =
                    own.iter().any(|word| near.contains(word)) && 2 * fit.words >= own.len();
                if fit.names_its_file || is_described {
                    candidates.push(Candidate { file, name, site, fit });
                }
            }
        }
        candidates
    }

    /// Whether some literal in the sentence is the declaration's value.
    fn states_value_of(self, declaration: &Declaration) -> bool {
        let values = self.sentence.terms.iter().filter(|it| it.readings.contains(&Reading::Value));
        values.take(16).any(|value| agrees(declaration, &value.text))
    }
}

/// A search for the time when the declaration had the value that the note states.
fn changed(site: Site<'_>, cited: &str, value: &Term, is_stated_outright: bool) -> Option<Lead> {
    let Declaration { kind, name, .. } = site.declaration.clone();
    let (mention, stated) = (site.mention(cited, Some(&value.text))?, value.text.clone());
    let now = site.declaration.value_like(&stated)?;
    let among = Among::File(site.file.path.to_string());
    let mut sought = Sought::new("", among, move |_, it| {
        it.kind == kind && it.name == name && agrees(it, &stated)
    });
    sought.must_be_contemporary = !is_stated_outright;
    sought.unproved = if is_stated_outright { Unproved::Doubt } else { Unproved::Nothing };
    sought.changed = Some(Changed { mention, now, is_stated_outright });
    Some(Lead::Declaration(sought))
}

fn agrees(declaration: &Declaration, stated: &str) -> bool {
    declaration.has_value(stated) == Some(true)
}

/// Whether both are numbers, or neither is.
fn is_comparable(declaration: &Declaration, value: &Term) -> bool {
    let now = declaration.value_like(&value.text);
    now.is_some_and(|now| is_number(&now) == is_number(&value.text))
        && (is_number(&value.text) || value.form != Form::InCode)
}

/// Whether the text between a name and a value says that the one has the other.
fn states_outright(between: &str) -> bool {
    let words: Vec<_> =
        between.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    match words[..] {
        [] => between.contains(['=', ':']),
        [first, ref rest @ ..] => {
            COPULAS.contains(&first)
                && rest.iter().all(|word| COPULAS.contains(word) || ["set", "to"].contains(word))
        }
    }
}

/// A definition is cited by the name that the note uses, so that it can move into a class.
fn cited_name(declaration: &Declaration, name: &Term) -> String {
    let is_own = declaration.kind.is_definition() && declaration.answers_to(&name.text);
    if is_own { name.text.clone() } else { declaration.name.clone() }
}

/// The words of a name's last part that a sentence about it would have.
fn own_words(name: &str) -> Vec<String> {
    let own = stems(name.rsplit('.').next().unwrap_or(name));
    own.filter(|stem| !FILLER.contains(&stem.as_str())).collect()
}
