//! Finds a constant or a setting by the words of its name, as "port 8080" finds `server.port`.

use std::cmp::Reverse;

use foldhash::HashSet;
use holo_syntax::Kind;

use super::clause::Clause;
use super::lookup::{Lead, Lookup};
use super::scope::Scope;
use super::value::{MAX_TRIED, agrees, changed, differs, is_literal};
use crate::project::{Site, own_key};
use crate::terms::spelling::{is_number, stems};
use crate::terms::{FILLER, Stance, Term, unit};

/// How well a clause describes a name. The greater fits better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    names_its_file: bool,
    has_every_word: bool,
    words: usize,
    /// Words of the keys above it, and of its file's path.
    outer_words: usize,
}

#[derive(Clone, Copy)]
struct Described<'a> {
    fit: Fit,
    /// A template, a container or a workflow mostly repeats what is set elsewhere.
    is_original: bool,
    site: Site<'a>,
}

impl<'a> Scope<'a> {
    pub(super) fn value_by_words(self, value: &Term, clause: &Clause<'a>) -> Lookup {
        let described = self.described(value, clause);
        // "The database port" is not `server.port` while there is a `database.port`.
        let best = described.iter().find(|candidate| {
            agrees(&candidate.site, value) || differs(&candidate.site, value, clause)
        });
        let least = best.map(|best| best.fit).filter(Fit::is_clear);
        let fitting =
            described.iter().filter(|candidate| least.is_none_or(|least| candidate.fit >= least));

        // 0, 1 and `true` are the values of too many things to go by half a name.
        let is_common = value.text.len() == 1 || !is_number(&value.text);
        let agreeing = fitting.clone().filter(|candidate| {
            agrees(&candidate.site, value) && (candidate.fit.is_clear() || !is_common)
        });
        let agreeing = agreeing
            .take(MAX_TRIED)
            .filter_map(|candidate| Some((candidate.rank(), self.real(candidate.site)?)));
        match agreeing.collect::<Vec<_>>()[..] {
            [] => {}
            [(first, _), (second, _), ..] if first == second => return Lookup::Present(None),
            [(_, site), ..] => return self.agreeing(site, value),
        }

        // "`gpt-x` is a fast model" is not about the setting `model`.
        let is_introduced = |candidate: &Described<'_>| {
            is_number(&value.text)
                || own_words(candidate.site).iter().any(|word| clause.before.contains(word))
        };
        let differing = fitting.filter(|candidate| {
            candidate.fit.is_clear()
                && is_introduced(candidate)
                && differs(&candidate.site, value, clause)
                && !is_in_other_units(candidate.site, value)
        });
        let leads = differing.take(MAX_TRIED).filter_map(|&Described { fit, site, .. }| {
            let is_direct = fit.names_its_file && self.sentence.is_brief()
                || clause.only_states(&all_words(site));
            let mut sought = changed(site, value, fit.has_every_word && is_direct)?;
            sought.must_be_contemporary = !(fit.has_every_word && self.sentence.is_brief());
            Some(Lead::Declaration(sought.into()))
        });
        Lookup::Missing(leads.collect())
    }

    pub(super) fn value(self, term: &'a Term) -> Lookup {
        if term.stance != Stance::Asserted {
            return Lookup::NOTHING;
        }
        let clause = Clause::of(self, term);
        self.value_of_name(term, &clause).unwrap_or_else(|| self.value_by_words(term, &clause))
    }

    /// The constants and settings that the clause describes, best first.
    fn described(self, value: &Term, clause: &Clause<'a>) -> Vec<Described<'a>> {
        let mut sites = Vec::new();
        for stem in clause.words.iter().filter(|stem| !FILLER.contains(&stem.as_str())) {
            sites.extend(self.project.settings(stem));
            // Constants take a pass over all the code, which "the sky is blue" does not merit.
            if is_literal(value) {
                sites.extend(self.project.constants(stem));
            }
        }
        let mut seen = HashSet::default();
        sites.retain(|site| seen.insert(std::ptr::from_ref(site.declaration)));
        let mut described: Vec<_> =
            sites.into_iter().filter_map(|site| self.describe(site, clause)).collect();
        described.sort_by_key(|candidate| Reverse(candidate.rank()));
        described
    }

    fn describe(self, site: Site<'a>, clause: &Clause<'a>) -> Option<Described<'a>> {
        let own = own_words(site);
        let words = own.iter().filter(|word| clause.words.contains(word)).count();
        let is_described =
            2 * words >= own.len() && own.iter().any(|word| clause.near.contains(word));
        let names_its_file = self.names_file(site.file);
        let all = (is_described || names_its_file).then(|| all_words(site))?;
        let outer = all.iter().filter(|word| !own.contains(word) && clause.words.contains(word));
        let outer_words = outer.collect::<HashSet<_>>().len();
        let fit = Fit { names_its_file, has_every_word: words == own.len(), words, outer_words };
        // "Postgres" is what the service with that image is about.
        let is_about_a_package = || {
            let declared = self.project.declarations(site.file).map(|other| other.declaration);
            let packages = declared.filter(|other| other.kind == Kind::Dependency);
            let words: Vec<_> = packages.flat_map(|package| distinctive(&package.name)).collect();
            clause.is_about(&words)
        };
        (names_its_file
            || clause.is_about(&all)
            || site.declaration.kind == Kind::Setting && is_about_a_package())
        .then(|| Described { fit, is_original: is_original(site), site })
    }
}

impl Fit {
    fn is_clear(&self) -> bool {
        self.has_every_word || self.names_its_file
    }
}

impl Described<'_> {
    fn rank(&self) -> (Fit, bool) {
        (self.fit, self.is_original)
    }
}

/// The words of a name's last part that a sentence about it would have.
fn own_words(site: Site<'_>) -> Vec<String> {
    distinctive(own_key(&site.declaration.name)).collect()
}

/// The words of its whole name, and of its file's path.
fn all_words(Site { file, declaration }: Site<'_>) -> Vec<String> {
    distinctive(&declaration.name).chain(distinctive(file.path.as_str())).collect()
}

fn distinctive(name: &str) -> impl Iterator<Item = String> {
    stems(name).filter(|stem| !FILLER.contains(&stem.as_str()))
}

fn is_original(Site { file, declaration }: Site<'_>) -> bool {
    let path = file.path.as_str().to_ascii_lowercase();
    let repeating = [".example", ".sample", ".template", ".dist", "docker", "compose", ".github/"];
    declaration.kind != Kind::Variable && !repeating.iter().any(|part| path.contains(part))
}

/// "The timeout is 5 seconds" is true of `TIMEOUT_MS = 5000`.
fn is_in_other_units(site: Site<'_>, value: &Term) -> bool {
    let now = site.declaration.value_like(&value.text);
    now.is_some_and(|now| unit::differ_by_a_unit(&now, &value.text))
}
