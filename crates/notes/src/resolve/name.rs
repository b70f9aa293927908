//! Looks up identifiers: definitions, environment variables and the keys of settings.

use holo_evidence::Purpose;
use holo_syntax::{Declaration, Kind};

use super::identifier::Identifier;
use super::lookup::{IfUnproved, Lead, Lookup, LookupMode, SearchArea, SoughtDeclaration};
use super::scope::{OPENING_TERMS, Scope};
use crate::paths::{ends_with, file_name, join};
use crate::project::{File, Role, Site, usage};
use crate::terms::spelling::{is_compound, is_upper_case, stems};
use crate::terms::{Form, Stance, Term};

/// Variables that start like this belong to other tools.
const FOREIGN_VARIABLES: &[&str] =
    &["CARGO_", "CLAUDE_", "GITHUB_", "GIT_", "NODE_", "NPM_", "PYTHON", "RUST_", "UV_", "XDG_"];

impl<'a> Scope<'a> {
    pub(super) fn name(self, term: &Term, is_called: bool) -> Lookup {
        let name = Identifier::parse(&term.text, is_called);
        let is_in_use = || name.as_ref().is_some_and(|name| self.is_in_use(name));
        if self.mode == LookupMode::Check && is_in_use() {
            return Lookup::Present(None);
        }
        let Some(sites) = self.sites(term, name.as_ref(), is_called) else {
            return Lookup::Present(None);
        };
        let found = sites.first().and_then(|first| {
            let cited = match (&name, first.declaration.kind.is_definition()) {
                (Some(name), true) => name.cited_as(first.declaration),
                _ => first.declaration.name.clone(),
            };
            let is_certain = is_one_thing(&sites) && is_meant(term, is_called, first.declaration);
            first.mention(&cited, None).filter(|_| is_certain)
        });
        let could_be_gone = || match self.mode {
            LookupMode::Bind => false,
            LookupMode::BindOlder => !is_in_use(),
            LookupMode::Check => true,
        };
        let is_own = sites.first().is_some_and(|site| site.file.purpose == Purpose::Product);
        match &name {
            Some(name) if !is_own && could_be_gone() => {
                let mut leads = self.leads(term, name);
                match leads.first_mut() {
                    Some(first) => first.fallback = found,
                    None if found.is_some() => return Lookup::Present(found),
                    None => {}
                }
                Lookup::Missing(
                    leads.into_iter().map(|sought| Lead::Declaration(sought.into())).collect(),
                )
            }
            _ if sites.is_empty() => Lookup::NOTHING,
            _ => Lookup::Present(found),
        }
    }

    /// The name in `file::name` or `file#key`. Binding cites the whole of that, so this only checks.
    pub(super) fn selected(self, term: &Term, file: &str) -> Lookup {
        let mut places = self.folders().iter().filter_map(|folder| join(folder, file));
        let path = places.find(|place| self.project.is_file(place));
        let path = path.or_else(|| self.project.only_ending_with(file).map(str::to_owned));
        let Some(file) = path.and_then(|path| self.project.file(&path)) else {
            return Lookup::NOTHING;
        };
        let (name, is_definition) = (term.text.replace("::", "."), file.role == Role::Source);
        let own = name.rsplit('.').next().unwrap_or_default().to_owned();
        let is_match = move |declaration: &Declaration| {
            declaration.answers_to(&name) || declaration.name.starts_with(&format!("{name}."))
        };
        let mut all = self.project.definitions(file).chain(self.project.declarations(file));
        if file.role == Role::None
            || all.any(|site| is_match(site.declaration))
            || file.is_unreadable()
        {
            return Lookup::Present(None);
        }
        let area = SearchArea::File { path: file.path.to_string(), is_definition };
        let mut sought =
            SoughtDeclaration::new(&own, area, move |_, declaration| is_match(declaration));
        sought.must_be_contemporary = term.stance != Stance::Asserted;
        Lookup::seek(sought)
    }

    /// The declarations that the term most likely means. `None` if it could mean very many.
    fn sites(
        self,
        term: &Term,
        name: Option<&Identifier>,
        is_called: bool,
    ) -> Option<Vec<Site<'a>>> {
        let mut sites = Vec::new();
        if let Some(name) = name {
            // A check has nothing to cite, so a test's definition is of no use to it.
            let is_wanted =
                |file: &File| self.mode != LookupMode::Check || file.purpose == Purpose::Product;
            sites = self.project.definitions_of(&name.own, name.required_owner(), is_wanted)?;
            sites.retain(|site| name.means(site.file.path.as_str(), site.declaration));
        }
        if sites.iter().all(|site| site.declaration.kind == Kind::Member) && !is_called {
            let others = self.variable_or_setting(term);
            sites = if others.is_empty() { sites } else { others };
        }
        let rank = |site: &Site<'_>| {
            let distance = self.distance(site.file);
            let is_named = self.names_file(site.file);
            (!is_named, site.file.purpose, site.declaration.kind == Kind::Member, distance)
        };
        let best = sites.iter().map(rank).min();
        sites.retain(|site| Some(rank(site)) == best);
        Some(sites)
    }

    /// Whether the sentence gives the file's name.
    pub(super) fn names_file(self, file: &File) -> bool {
        let mut terms = self.sentence.terms.iter().take(OPENING_TERMS);
        terms.any(|term| {
            term.as_path().is_some()
                && ends_with(file.path.as_str(), term.text.trim_start_matches("./"))
        })
    }

    pub(super) fn variable_or_setting(self, term: &Term) -> Vec<Site<'a>> {
        let key = term.text.as_str();
        if is_upper_case(key) {
            let sources = self.project.with_word(key, |file| file.role == Role::Source);
            let read = sources.flat_map(|(file, _)| self.project.declarations(file));
            let read = read.filter(|site| {
                site.declaration.kind == Kind::Variable && site.declaration.name == key
            });
            return read.chain(self.project.variables(key)).collect();
        }
        let is_match = |site: &Site<'_>| {
            let start = site.declaration.name.strip_suffix(key);
            start.is_some_and(|start| start.is_empty() || start.ends_with('.'))
        };
        let stem = stems(key).last().filter(|_| term.form == Form::Marked);
        stem.iter().flat_map(|stem| self.project.settings(stem)).filter(is_match).collect()
    }

    /// Whether the project's code still uses the name, so that something must define it.
    fn is_in_use(self, name: &Identifier) -> bool {
        if let owner @ Some(_) = name.required_owner() {
            let files = self.project.could_define(&name.own, owner).into_iter();
            let mut texts = files
                .filter(|file| file.purpose == Purpose::Product)
                .filter_map(|file| self.project.text(file));
            return texts.any(|text| usage::plainly_defines(&text, &name.own));
        }
        let word = name.own.trim_end_matches(['?', '!']);
        let mut files = self.project.with_word(word, |file| file.purpose == Purpose::Product);
        files
            .any(|(file, text)| usage::uses(&text, word, name.is_called && needs_parentheses(file)))
    }

    /// What the name may once have been.
    fn leads(self, term: &Term, name: &Identifier) -> Vec<SoughtDeclaration> {
        let is_telling = is_compound(&name.own);
        let looks_defined = name.is_called || name.own.starts_with(char::is_uppercase);
        let mut leads = Vec::new();
        // `notes.md` is a file, though it is spelled like a member.
        let is_file = term.as_path().is_some() && Role::of(&term.text) != Role::OtherCode;
        if is_file {
            return leads;
        }
        if is_telling || name.owner.is_some() || term.form == Form::Marked && looks_defined {
            leads.push(self.definition(term, name.clone()));
        }
        if is_telling && is_upper_case(&term.text) && !self.may_be_assembled(&term.text) {
            leads.push(variable(term));
        }
        leads
    }

    /// A search for a definition that the project had.
    fn definition(self, term: &Term, name: Identifier) -> SoughtDeclaration {
        let (own, form) = (name.own.clone(), term.form);
        let (owner, is_telling) = (name.required_owner().map(str::to_owned), is_compound(&own));
        let is_unheard_of = is_telling && self.project.with_word(&own, |_| true).next().is_none();
        let is_marked = form == Form::Marked || name.is_called && form == Form::Plain;
        let is_plainly_code = is_telling && is_marked && term.stance == Stance::Asserted;
        let area = SearchArea::Definitions { name: own.clone(), owner, in_tests: is_unheard_of };
        let mut sought = SoughtDeclaration::new(&own, area, move |path, definition| {
            let is_member = definition.kind == Kind::Member;
            let counts = !is_member || form != Form::Plain && Purpose::of(path) == Purpose::Product;
            counts
                && name.means(path, definition)
                && (is_telling || name.surely_means(path, definition))
        });
        sought.must_be_contemporary = !is_plainly_code;
        if is_plainly_code && is_unheard_of {
            sought.unproved = IfUnproved::Doubt;
        }
        sought
    }

    /// Whether the code could build the variable's name from a prefix and a key.
    fn may_be_assembled(self, variable: &str) -> bool {
        let has = |word: &str| {
            self.project.with_word(word, |file| file.purpose == Purpose::Product).next().is_some()
        };
        variable.match_indices('_').any(|(at, _)| {
            let (prefix, key) = variable.split_at(at + 1);
            has(prefix) && (has(key) || has(&key.to_lowercase()))
        })
    }
}

/// A search for an environment variable that the project's own code or template declared.
fn variable(term: &Term) -> SoughtDeclaration {
    let name = term.text.clone();
    let is_foreign = FOREIGN_VARIABLES.iter().any(|prefix| name.starts_with(prefix));
    let mut sought =
        SoughtDeclaration::new(&term.text, SearchArea::Variables, move |path, declaration| {
            // A workflow also sets the variables of the tools that it runs.
            let is_own = Purpose::of(path) == Purpose::Product && !path.starts_with(".github/");
            is_own && !is_foreign && declaration.kind == Kind::Variable && declaration.name == name
        });
    sought.must_be_contemporary = term.stance != Stance::Asserted;
    sought
}

/// Whether the sites are all one thing: a variable that several files read, or a definition with
/// its overloads and its header.
fn is_one_thing(sites: &[Site<'_>]) -> bool {
    let stem =
        |site: &Site<'_>| file_name(site.file.path.as_str()).split('.').next().map(str::to_owned);
    sites.windows(2).all(|pair| {
        let [a, b] = [pair[0], pair[1]];
        let is_header = a.file.path == b.file.path
            || stem(&a) == stem(&b)
                && file_name(a.file.path.as_str()) != file_name(b.file.path.as_str());
        a.declaration.name == b.declaration.name
            && (is_header || a.declaration.kind == Kind::Variable)
    })
}

/// Whether the term is spelled so that it must mean this declaration, and not some English word
/// or another library's name.
fn is_meant(term: &Term, is_called: bool, declaration: &Declaration) -> bool {
    let is_member = matches!(declaration.kind, Kind::Member | Kind::Setting);
    let is_qualified = term.text.contains(['.', ':', '#']);
    match term.form {
        // "GitHub" and "JavaScript" are also the variants of many an enum.
        Form::Plain => !is_member || is_qualified || term.text.contains('_'),
        Form::InCode => !is_member,
        Form::Marked => {
            is_called
                || is_qualified
                || is_compound(&term.text)
                || term.text.contains('-')
                || !is_member && !declaration.name.contains('.')
        }
    }
}

/// Ruby, shell and templates call a function by its bare name.
fn needs_parentheses(file: &File) -> bool {
    file.role == Role::Source
        && ![".rb", ".sh", ".bash"].iter().any(|ending| file.path.as_str().ends_with(ending))
}
