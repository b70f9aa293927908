//! Looks up the project's own programs and their subcommands.

use foldhash::HashSet;
use holo_syntax::{Declaration, Kind};

use super::lookup::{Lookup, LookupMode, SearchArea, SoughtDeclaration};
use super::scope::Scope;
use crate::paths::file_name;
use crate::project::usage;
use crate::terms::Term;
use crate::terms::spelling::parts;

impl Scope<'_> {
    pub(super) fn program(self, term: &Term) -> Lookup {
        if let Some(site) = self.project.programs(&term.text).first() {
            return Lookup::Present(site.mention(&term.text, None));
        }
        let name = term.text.clone();
        // A program that has left its manifest may have been rewritten in another language.
        if self.mode == LookupMode::Bind || self.project.ending_with(&name).next().is_some() {
            return Lookup::NOTHING;
        }
        Lookup::seek(SoughtDeclaration::new(
            &term.text,
            SearchArea::Manifests,
            move |path, declaration| {
                let is_entry_point = ["pyproject.toml", "setup.cfg"].contains(&file_name(path));
                is_entry_point && declaration.kind == Kind::Program && declaration.name == name
            },
        ))
    }

    pub(super) fn subcommand(self, term: &Term, after: &[String]) -> Lookup {
        if after.first().is_none_or(|program| self.project.programs(program).is_empty()) {
            return Lookup::NOTHING;
        }
        let all: Vec<_> = self.project.subcommands().collect();
        let names: HashSet<_> = all.iter().map(|site| site.declaration.name.clone()).collect();
        let has_group = after[1..].iter().all(|word| names.contains(word));
        let (name, before) = (term.text.clone(), after.to_vec());
        let is_match = move |declaration: &Declaration| {
            declaration.kind == Kind::Subcommand
                && declaration.name == name
                && is_attached(declaration, &before, &names)
        };
        match all.iter().filter(|site| is_match(site.declaration)).collect::<Vec<_>>()[..] {
            [only] => Lookup::Present(only.mention(&term.text, None)),
            [] if has_group && !all.is_empty() && !self.may_be_declared_otherwise(&term.text) => {
                let mut sought = SoughtDeclaration::new(
                    &term.text,
                    SearchArea::Subcommands,
                    move |_, declaration| is_match(declaration),
                );
                // `sync-all` may be the function `sync_all`, or the variant `SyncAll`.
                sought.words.extend(["_", ""].map(|joint| term.text.replace('-', joint)));
                Lookup::seek(sought)
            }
            _ => Lookup::Present(None),
        }
    }

    /// Whether a file of commands spells the subcommand in some way that holo does not read.
    fn may_be_declared_otherwise(self, name: &str) -> bool {
        let variant = usage::as_type(&name.replace('-', "_"));
        let quoted = ["(", "|| ", "name: ", "name = ", "case "]
            .into_iter()
            .flat_map(|before| ['"', '\''].map(|quote| format!("{before}{quote}{name}{quote}")));
        let variants = ["(", " {"].map(|after| format!("    {variant}{after}"));
        let spellings: Vec<_> = quoted.chain(variants).collect();
        let is_understood =
            |file| self.project.declarations(file).any(|site| site.declaration.name == name);
        let mut unread = self.project.command_files().filter(|file| !is_understood(file));
        unread.any(|file| {
            self.project
                .text(file)
                .is_some_and(|text| spellings.iter().any(|spelling| text.contains(spelling)))
        })
    }
}

/// Whether a subcommand could follow the words `before`. It cannot if it is attached to something
/// that is named after another of the `subcommands`, as `cloud_app` is.
fn is_attached(subcommand: &Declaration, before: &[String], subcommands: &HashSet<String>) -> bool {
    let words = parts(subcommand.value.as_deref().unwrap_or_default()).map(str::to_lowercase);
    let groups: Vec<_> = words.filter(|word| subcommands.contains(word)).collect();
    groups.is_empty() || groups.iter().any(|group| before.contains(group))
}
