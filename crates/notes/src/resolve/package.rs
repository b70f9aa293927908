//! Looks up dependencies and toolchains, with or without a version.

use holo_evidence::Purpose;
use holo_syntax::{Declaration, Kind};

use super::lookup::{Changed, Lookup, LookupMode, SearchArea, SoughtDeclaration};
use super::scope::{Scope, is_manifest};
use crate::paths::is_within;
use crate::project::{File, Role, Site, package_key, package_keys};
use crate::terms::spelling::{parts, stems};
use crate::terms::{Form, Reading, Stance, Term};

/// Shorter names, such as `fs` and `Go`, are too often something else.
const SHORTEST_NAME: usize = 3;

/// The words this far from a package may say which manifest is meant.
const REACH: usize = 12;

/// Such a word, and what the path of that manifest has in it.
const PLACES: &[(&str, &str)] = &[
    ("docker", "docker"),
    ("image", "docker"),
    ("container", "docker"),
    ("image", "compose"),
    ("ci", ".github/"),
    ("workflow", ".github/"),
];

impl<'a> Scope<'a> {
    pub(super) fn package(self, term: &Term) -> Lookup {
        let key = package_key(&term.text);
        if key.len() < SHORTEST_NAME || !key.starts_with(char::is_alphabetic) {
            return Lookup::NOTHING;
        }
        // In a title every word is capitalised, so "Time" and "Log" say nothing there.
        let is_name = term.form == Form::Marked || !self.is_in_title(term);
        let before = self.note.text[..term.span.start].trim_end_matches(['`', ' ']);
        let is_chosen = ["Use", " use", " uses"].iter().any(|verb| before.ends_with(verb));
        if let Some(site) = self.packages(term, &key).first() {
            // "Python" comes up in many a sentence that would be as true without the manifest.
            let is_meant = is_name && (site.declaration.kind == Kind::Dependency || is_chosen);
            return Lookup::Present(
                site.mention(&site.declaration.name, None).filter(|_| is_meant),
            );
        }
        // `openai.js` in backticks is a file.
        let is_file =
            term.form == Form::Marked && term.as_path().is_some() && !term.text.starts_with('@');
        let word = parts(&term.text).max_by_key(|part| part.len()).unwrap_or_default();
        if self.mode == LookupMode::Bind || !is_name || is_file || self.is_configured(term, word) {
            return Lookup::NOTHING;
        }
        let mut sought =
            SoughtDeclaration::new(word, SearchArea::Manifests, move |path, declaration| {
                // What a workflow uses is not what the project is built with.
                declaration.kind == Kind::Dependency
                    && !path.starts_with(".github/")
                    && is_package(path, declaration, &key)
            });
        sought.must_be_contemporary = !(is_chosen && term.stance == Stance::Asserted);
        Lookup::seek(sought)
    }

    pub(super) fn version(self, term: &Term, names: &[String]) -> Lookup {
        let keys = names.iter().map(|name| package_key(name));
        let mut declared = keys.map(|key| (self.packages(term, &key), key));
        let Some((mut sites, key)) = declared.find(|(sites, _)| !sites.is_empty()) else {
            return Lookup::NOTHING;
        };
        let stated = term.text.clone();
        // "Node 20+" is about the oldest that will do, and not about the one in some image.
        let is_bound = |site: &Site<'_>| {
            site.declaration.value.as_ref().is_some_and(|value| value.starts_with('>'))
        };
        if stated.ends_with('+') && sites.iter().any(is_bound) {
            sites.retain(is_bound);
        }
        let having = |version: &str, has| {
            sites.iter().find(|site| site.declaration.has_value(version) == Some(has))
        };
        let mention = |site: &Site<'_>| site.mention(&site.declaration.name, Some(&term.text));
        if term.stance != Stance::Asserted {
            return Lookup::NOTHING;
        } else if let Some(site) = having(&stated, true) {
            return Lookup::Present(mention(site));
        }
        // "React 18 differs from our React 19" knows which one is in use. "18 and 20" lists both.
        let is_current = |other: &Term| {
            let is_listed = self.note.text[..other.span.start].ends_with(" and ")
                || self.note.text[other.span.end..].starts_with(" and ");
            matches!(other.readings[..], [Reading::Version { .. }, ..])
                && !is_listed
                && having(&other.text, true).is_some()
        };
        let differing =
            having(&stated, false).filter(|_| !self.sentence.around(term, REACH).any(is_current));
        let is_name = names.iter().any(|name| name.starts_with(char::is_uppercase));
        let is_stated_outright = self.sentence.is_brief() && (is_name || stated.contains('.'));
        let changed = differing.and_then(|site| {
            let now = site.declaration.value_like(&stated)?;
            Some(Changed { mention: mention(site)?, now, is_stated_outright })
        });
        let Some(changed) = changed else { return Lookup::NOTHING };

        let major = term.text.split(['.', '+', '-']).next().unwrap_or_default();
        let mut sought =
            SoughtDeclaration::new(major, SearchArea::Manifests, move |path, declaration| {
                is_package(path, declaration, &key) && declaration.has_value(&stated) == Some(true)
            });
        sought.words.extend(["v", "go", "net"].map(|prefix| [prefix, major].concat()));
        Lookup::seek(sought.before(changed))
    }

    /// The declarations of a package, those that speak for the note's folder first. If the words
    /// around `term` name a package of the workspace, the image or CI, only theirs.
    fn packages(self, term: &Term, key: &str) -> Vec<Site<'a>> {
        let mut sites = self.project.packages(key);
        if sites.is_empty() {
            return sites;
        }
        let words = self.sentence.words_around(term, REACH);
        let words: Vec<_> = words.flat_map(|word| stems(&self.note.text[word.clone()])).collect();
        let members = words.iter().flat_map(|word| self.project.ending_with(word));
        let members: Vec<_> = members.filter(|folder| self.is_package(folder)).collect();
        let is_meant = |site: &Site<'_>| {
            let path = site.file.path.as_str().to_ascii_lowercase();
            members.iter().any(|member| is_within(site.file.path.as_str(), member))
                || PLACES
                    .iter()
                    .any(|(word, part)| words.iter().any(|own| own == word) && path.contains(part))
        };
        if sites.iter().any(is_meant) {
            sites.retain(is_meant);
        } else if !members.is_empty() {
            sites.retain(|site| {
                !self.is_package(site.file.folder()) || site.file.folder().is_empty()
            });
        }
        sites.sort_by_key(|Site { file, declaration }| {
            let is_by_short_name = package_key(&declaration.name) != key;
            (self.distance(file), is_by_short_name, !is_manifest(file))
        });
        sites
    }

    /// Whether some configuration still names it. A tool may leave the manifest and be run in
    /// some other way.
    fn is_configured(self, term: &Term, word: &str) -> bool {
        let is_own = |file: &File| file.role != Role::Source && file.purpose == Purpose::Product;
        let (name, spellings) = (term.text.to_lowercase(), [word.to_lowercase(), word.to_owned()]);
        let mut files = spellings.iter().flat_map(|word| self.project.with_word(word, is_own));
        files.any(|(_, text)| text.to_lowercase().contains(&name))
    }

    /// Whether a word next to the term is capitalised too.
    fn is_in_title(self, term: &Term) -> bool {
        let (before, after) =
            (&self.note.text[..term.span.start], &self.note.text[term.span.end..]);
        let previous =
            before.strip_suffix(' ').and_then(|line| line.rsplit([' ', '\n', '*']).next());
        let is_capitalised = |word: &str| word.starts_with(char::is_uppercase);
        let follows_one = previous.is_some_and(|previous| {
            is_capitalised(previous)
                && previous.ends_with(char::is_alphabetic)
                && !["Use", "Uses", "Using"].contains(&previous)
        });
        follows_one || after.strip_prefix(' ').is_some_and(is_capitalised)
    }
}

fn is_package(path: &str, declaration: &Declaration, key: &str) -> bool {
    matches!(declaration.kind, Kind::Dependency | Kind::Toolchain)
        && Purpose::of(path) == Purpose::Product
        && package_keys(&declaration.name).iter().any(|own| own == key)
}
