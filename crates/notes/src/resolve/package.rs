//! Dependencies and toolchains, with or without a version.

use holo_evidence::Purpose;
use holo_syntax::{Declaration, Kind};

use super::{Aim, Among, Changed, Lookup, Scope, Sought, Unproved};
use crate::project::{File, Role, Site, is_within, package_key, package_keys};
use crate::terms::spelling::parts;
use crate::terms::{Form, Reading, Stance, Term};

/// Shorter names, such as `fs` and `Go`, are too often something else.
const SHORTEST_NAME: usize = 3;

impl<'a> Scope<'a, '_> {
    pub(super) fn package(self, term: &Term) -> Lookup {
        let key = package_key(&term.text);
        if key.len() < SHORTEST_NAME || !key.starts_with(char::is_alphabetic) {
            return Lookup::NOTHING;
        }
        if let Some(site) = self.packages(&key).first() {
            // In a title every word is capitalised, so "Time" and "Log" say nothing there.
            let is_meant = site.declaration.kind == Kind::Dependency
                && (term.form == Form::Marked || !self.is_in_title(term));
            return Lookup::Present(
                site.mention(&site.declaration.name, None).filter(|_| is_meant),
            );
        }
        // `openai.js` in backticks is a file.
        if self.aim == Aim::Bind
            || term.form == Form::Marked
                && term.as_path().is_some_and(|_| !term.text.starts_with('@'))
        {
            return Lookup::NOTHING;
        }
        let Some(word) = parts(&term.text)
            .max_by_key(|part| part.len())
            .filter(|_| term.form == Form::Marked || !self.is_in_title(term))
        else {
            return Lookup::NOTHING;
        };
        // A tool may have left the manifest, and be run or configured in some other way.
        let is_own = |file: &File| file.role != Role::Source && file.purpose == Purpose::Product;
        let spellings = [word.to_lowercase(), word.to_owned()];
        let name = term.text.to_lowercase();
        let mut files = spellings.iter().flat_map(|word| self.project.with_word(word, is_own));
        if files.any(|(_, text)| text.to_lowercase().contains(&name)) {
            return Lookup::NOTHING;
        }
        Lookup::seek(Sought::new(word, Among::Manifests, move |path, declaration| {
            // What a workflow uses is not what the project is built with.
            declaration.kind == Kind::Dependency
                && !path.starts_with(".github/")
                && is_package(path, declaration, &key)
        }))
    }

    pub(super) fn version(self, term: &Term, names: &[String]) -> Lookup {
        let stated = term.text.clone();
        let keys = names.iter().map(|name| package_key(name));
        let mut known = keys.map(|key| (self.packages(&key), key));
        let Some((sites, key)) = known.find(|(sites, _)| !sites.is_empty()) else {
            return Lookup::NOTHING;
        };
        let mention = |site: &Site<'_>| site.mention(&site.declaration.name, Some(&stated));
        let agrees = |site: &&Site<'_>| site.declaration.has_value(&stated) == Some(true);
        if let Some(site) = sites.iter().find(agrees) {
            return Lookup::Present(mention(site));
        }
        let differs = |site: &&Site<'_>| site.declaration.has_value(&stated) == Some(false);
        let changed = sites.iter().find(differs).and_then(|site| {
            let now = site.declaration.value_like(&stated)?;
            // "Express 4" is a version, and "the next 5" is not.
            let is_name = names.iter().any(|name| name.starts_with(char::is_uppercase));
            let is_stated_outright = self.sentence.is_brief() && (is_name || stated.contains('.'));
            Some(Changed { mention: mention(site)?, now, is_stated_outright })
        });
        // "React 18 differs from our React 19" knows which one is in use.
        let mut versions = self
            .sentence
            .terms
            .iter()
            .take(16)
            .filter(|it| matches!(it.readings[..], [Reading::Version { .. }, ..]));
        let knows = versions
            .any(|it| sites.iter().any(|site| site.declaration.has_value(&it.text) == Some(true)));
        let Some(changed) = changed.filter(|_| !knows && term.stance == Stance::Asserted) else {
            return Lookup::NOTHING;
        };
        let (wanted, major) = (stated.clone(), stated.split(['.', '+']).next().unwrap_or_default());
        let mut sought = Sought::new(major, Among::Manifests, move |path, declaration| {
            is_package(path, declaration, &key) && declaration.has_value(&wanted) == Some(true)
        });
        sought.words.extend(["v", "go", "net"].map(|prefix| [prefix, major].concat()));
        sought.must_be_contemporary = !changed.is_stated_outright;
        sought.unproved =
            if changed.is_stated_outright { Unproved::Doubt } else { Unproved::Nothing };
        sought.changed = Some(changed);
        Lookup::seek(sought)
    }

    /// The declarations of a package, those that speak for the note's folder first.
    fn packages(self, key: &str) -> Vec<Site<'a>> {
        let mut sites = self.project.packages(key);
        if sites.len() > 1 {
            let folders = self.folders();
            sites.sort_by_key(|site| {
                let distance = folders.iter().position(|it| is_within(site.file.path.as_str(), it));
                (
                    distance,
                    package_key(&site.declaration.name) != key,
                    site.file.folder().starts_with('.'),
                )
            });
        }
        sites
    }

    /// Whether a word next to the term is capitalised too.
    fn is_in_title(self, term: &Term) -> bool {
        let (before, after) =
            (&self.note.text[..term.span.start], &self.note.text[term.span.end..]);
        let previous = before.strip_suffix(' ').and_then(|it| it.rsplit([' ', '\n', '*']).next());
        let is_capitalised = |word: &str| word.starts_with(char::is_uppercase);
        let follows_one = previous.is_some_and(|it| {
            is_capitalised(it)
                && it.ends_with(char::is_alphabetic)
                && !["Use", "Uses", "Using"].contains(&it)
        });
        follows_one || after.strip_prefix(' ').is_some_and(is_capitalised)
    }
}

fn is_package(path: &str, declaration: &Declaration, key: &str) -> bool {
    matches!(declaration.kind, Kind::Dependency | Kind::Toolchain)
        && Purpose::of(path) == Purpose::Product
        && Role::of(path) == Role::Configuration
        && package_keys(&declaration.name).iter().any(|it| it == key)
}
