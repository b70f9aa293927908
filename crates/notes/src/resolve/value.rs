//! Numbers and quoted literals: which constant or setting a note gives the value of.

use std::cmp::Reverse;

use foldhash::HashSet;
use holo_syntax::{Declaration, Kind};

use super::{Aim, Among, Changed, Lead, Lookup, Scope, Sought, Unproved};
use crate::project::{Site, file_name};
use crate::terms::spelling::{is_number, stems};
use crate::terms::{Form, Reading, Stance, Term};

/// A value belongs with a word at most this many words away.
const NEAR: usize = 5;
/// How many names beside a value, or constants with its words, are considered.
const MAX_TRIED: usize = 4;

/// Words that a key may have and a sentence lack.
const FILLER: &[&str] = &[
    "a", "an", "at", "byte", "count", "default", "for", "in", "is", "limit", "max", "maximum",
    "milli", "min", "minimum", "ms", "num", "number", "of", "on", "per", "sec", "second", "the",
    "to", "use", "value",
];
/// What stands between a name and its value when a note states it outright.
const COPULAS: &[&str] = &["is", "are", "equals", "default", "defaults", "currently", "now"];

/// How well a sentence describes a name. The greater fits better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    names_its_file: bool,
    has_every_word: bool,
    words: usize,
    /// Words of the keys above it, and of its file's name.
    outer_words: usize,
    /// A template, a container or a workflow mostly repeats what is set elsewhere.
    is_original: bool,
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
        let is_name = |it: &&Term| {
            it.span != value.span && it.readings.contains(&Reading::Name { is_called: false })
        };
        let mut names: Vec<_> = self.sentence.around(value, 2 * NEAR).filter(is_name).collect();
        let at = value.span.start;
        names.sort_by_key(|name| (name.span.start > at, name.span.start.abs_diff(at)));
        let mut differing = None;
        for name in names.into_iter().take(MAX_TRIED) {
            let sites = self.valued(name);
            if !sites.is_empty() && self.is_being_set(name, sites[0].declaration.kind) {
                return Some(Lookup::NOTHING);
            }
            if let Some(site) = sites.iter().find(|site| agrees(site, value)) {
                return Some(self.agreeing(*site, value));
            }
            let site = sites.into_iter().find(|site| self.differs(site, value));
            differing = differing.or(site.map(|site| (site, name)));
        }
        let (site, name) = differing?;
        let is_outright = self.note.text.get(name.span.end..at).is_some_and(states_outright);
        Some(Lookup::Missing(Vec::from_iter(changed(site, value, is_outright))))
    }

    /// "Set `LIMIT` to 4" and `PORT=4000` say nothing of what it is otherwise.
    fn is_being_set(self, name: &Term, kind: Kind) -> bool {
        let before = self.note.text[..name.span.start].trim_end_matches([' ', '`']);
        let is_assigned = self.note.text[name.span.end..].starts_with('=');
        [" set", "Set"].iter().any(|verb| before.ends_with(verb))
            || is_assigned && kind == Kind::Variable
    }

    /// As in "The API listens on port 8080".
    fn value_by_words(self, value: &Term) -> Lookup {
        let described = self.described(value);
        // 0, 1 and `true` are the values of too many things to go by half a name.
        let is_common = value.text.len() == 1 || !is_number(&value.text);
        let is_clear = |fit: &Fit| fit.has_every_word || fit.names_its_file;
        let agreeing = described
            .iter()
            .filter(|(fit, site)| agrees(site, value) && (is_clear(fit) || !is_common));
        let mut agreeing = agreeing.take(MAX_TRIED).filter(|(_, site)| self.is_real(*site));
        if let Some(&(fit, best)) = agreeing.next() {
            let is_rival = |(other, _): &(Fit, Site<'_>)| *other == fit;
            return if agreeing.any(is_rival) {
                Lookup::Present(None)
            } else {
                self.agreeing(best, value)
            };
        }
        // "`gpt-x` is a fast model" is not about the setting `model`.
        let earlier =
            self.sentence.words_around(value, NEAR).filter(|it| it.end <= value.span.start);
        let earlier: Vec<_> =
            earlier.flat_map(|word| stems(&self.note.text[word.clone()])).collect();
        let is_introduced = |site: &Site<'_>| {
            is_number(&value.text)
                || own_words(&site.declaration.name).iter().any(|it| earlier.contains(it))
        };
        let differing = described.into_iter().filter(|(fit, site)| {
            is_clear(fit) && is_introduced(site) && self.differs(site, value)
        });
        let leads = differing.take(MAX_TRIED).filter_map(|(fit, site)| {
            let is_outright = fit.names_its_file && fit.has_every_word && self.sentence.is_brief();
            changed(site, value, is_outright)
        });
        Lookup::Missing(leads.collect())
    }

    /// The constants and settings that the words around `value` describe, best first.
    fn described(self, value: &Term) -> Vec<(Fit, Site<'a>)> {
        let words_within = |reach| -> Vec<String> {
            let others =
                self.sentence.words_around(value, reach).filter(|word| **word != value.span);
            others.flat_map(|word| stems(&self.note.text[word.clone()])).collect()
        };
        let (near, all) = (words_within(NEAR), words_within(4 * NEAR));
        let telling = all.iter().filter(|stem| !FILLER.contains(&stem.as_str()));
        // Constants take a pass over all the code, which "the sky is blue" does not merit.
        let constants =
            |stem| if is_literal(value) { self.project.constants(stem) } else { Vec::new() };
        let sites =
            telling.flat_map(|stem| self.project.settings(stem).into_iter().chain(constants(stem)));
        let mut seen = HashSet::default();
        let fitted = sites
            .filter(|site| seen.insert(std::ptr::from_ref(site.declaration)))
            .filter_map(|site| {
                let Site { file, declaration: Declaration { name, .. } } = site;
                let own = own_words(name);
                let words = own.iter().filter(|word| all.contains(word)).count();
                let is_described =
                    2 * words >= own.len() && own.iter().any(|word| near.contains(word));
                let names_its_file = self.names_file(file);
                (is_described || names_its_file).then(|| {
                    let outer = stems(name).chain(stems(file_name(file.path.as_str())));
                    let outer_words =
                        outer.filter(|it| !own.contains(it) && all.contains(it)).count();
                    (
                        Fit {
                            names_its_file,
                            has_every_word: words == own.len(),
                            words,
                            outer_words,
                            is_original: is_original(site),
                        },
                        site,
                    )
                })
            });
        let mut fitted: Vec<_> = fitted.collect();
        fitted.sort_by_key(|&(fit, _)| Reverse(fit));
        fitted
    }

    /// The constants, variables and settings that `name` could mean.
    fn valued(self, name: &Term) -> Vec<Site<'a>> {
        let own = name.text.rsplit(['.', ':']).next().unwrap_or_default();
        let constants = stems(own).take(1).flat_map(|stem| self.project.constants(&stem));
        let constants = constants.filter(|site| site.declaration.name == own).take(MAX_TRIED);
        let mut sites: Vec<_> = constants.filter(|site| self.is_real(*site)).collect();
        sites.extend(self.variable_or_setting(name));
        sites.sort_by_key(|site| (!self.names_file(site.file), site.file.purpose));
        sites
    }

    /// Whether a line that looks like a constant is one. A check leaves that to the history.
    fn is_real(self, Site { file, declaration }: Site<'_>) -> bool {
        let is_it = |it: Site<'_>| {
            it.declaration.answers_to(&declaration.name) && it.declaration.value.is_some()
        };
        self.aim == Aim::Check
            || !declaration.kind.is_definition()
            || self.project.definitions(file).any(is_it)
    }

    fn agreeing(self, site: Site<'_>, value: &Term) -> Lookup {
        let mention = (self.aim != Aim::Check)
            .then(|| site.mention(&site.declaration.name, Some(&value.text)));
        Lookup::Present(mention.flatten())
    }

    /// Whether `value` could be an earlier value of the declaration, which the sentence does not
    /// also give as it is now.
    fn differs(self, site: &Site<'_>, value: &Term) -> bool {
        let now = site.declaration.value_like(&value.text);
        let mut values = self
            .sentence
            .around(value, 4 * NEAR)
            .filter(|it| it.readings.contains(&Reading::Value));
        is_literal(value)
            && now
                .is_some_and(|now| is_number(&now) == is_number(&value.text) && !now.contains("${"))
            && !values.any(|other| agrees(site, other))
    }
}

/// A search for the time when the declaration had the value that the note states.
fn changed(site: Site<'_>, value: &Term, is_stated_outright: bool) -> Option<Lead> {
    let Declaration { kind, name, .. } = site.declaration.clone();
    let (mention, stated) = (site.mention(&name, Some(&value.text))?, value.text.clone());
    let now = site.declaration.value_like(&stated)?;
    let among =
        Among::File { path: site.file.path.to_string(), is_definition: kind.is_definition() };
    let own = name.rsplit('.').next()?.to_owned();
    let mut sought = Sought::new(&own, among, move |_, it| {
        it.answers_to(&name) && it.has_value(&stated) == Some(true)
    });
    sought.must_be_contemporary = !is_stated_outright;
    sought.unproved = if is_stated_outright { Unproved::Doubt } else { Unproved::Nothing };
    sought.changed = Some(Changed { mention, now, is_stated_outright });
    Some(Lead::Declaration(sought))
}

/// Whether it is more than a bare word, which is too often no value at all.
fn is_literal(value: &Term) -> bool {
    is_number(&value.text)
        || value.form == Form::Marked
        || ["true", "false"].contains(&value.text.as_str())
}

fn is_original(Site { file, declaration }: Site<'_>) -> bool {
    let path = file.path.as_str().to_ascii_lowercase();
    let repeating = [".example", ".sample", ".template", ".dist", "docker", "compose", ".github/"];
    declaration.kind != Kind::Variable && !repeating.iter().any(|part| path.contains(part))
}

fn agrees(site: &Site<'_>, value: &Term) -> bool {
    site.declaration.has_value(&value.text) == Some(true)
}

/// Whether the text between a name and a value says that the one has the other.
fn states_outright(between: &str) -> bool {
    let mut words = between.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    match words.next() {
        None => between.contains(['=', ':']),
        Some(first) => {
            COPULAS.contains(&first)
                && words.all(|it| COPULAS.contains(&it) || ["set", "to"].contains(&it))
        }
    }
}

/// The words of a name's last part that a sentence about it would have.
fn own_words(name: &str) -> Vec<String> {
    let own = stems(name.rsplit('.').next().unwrap_or(name));
    own.filter(|stem| !FILLER.contains(&stem.as_str())).collect()
}
