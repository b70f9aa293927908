//! Scripts, the project's own programs, and their subcommands.

use foldhash::HashSet;
use holo_evidence::{Purpose, declared_kind};
use holo_receipts::{Declared, Mention};
use holo_syntax::{Declaration, Kind, Runner};

use super::{Among, Lookup, Scope, Sought, Unproved};
use crate::project::{Role, Site, ancestors, file_name, is_within, join, parent, usage};
use crate::terms::spelling::parts;
use crate::terms::{Form, ScriptTerm, Stance, Term};

impl Scope<'_, '_> {
    pub(super) fn script(self, term: &Term, script: &ScriptTerm) -> Lookup {
        let kind = Kind::Script(script.runner);
        let all = self.project.scripts(script.runner);
        let Some(folders) = self.script_folders(script, &all) else { return Lookup::Present(None) };
        let named: Vec<_> = all
            .iter()
            .filter(|it| it.declaration.kind == kind && it.declaration.answers_to(&term.text))
            .collect();
        let mut nearest = folders
            .iter()
            .flat_map(|folder| named.iter().filter(move |it| it.file.folder() == folder));
        if let Some(site) = nearest.next() {
            return Lookup::Present(site.mention(&term.text, None));
        }
        // An included file may lie anywhere, and a note need not say which package it means.
        let is_aimed = script.target.is_some() && script.runner == Runner::Npm;
        match named[..] {
            [only] if !is_aimed => return Lookup::Present(only.mention(&term.text, None)),
            [_, ..] if script.runner != Runner::Npm || !self.sentence.is_brief() => {
                return Lookup::Present(None);
            }
            _ => {}
        }
        let (name, is_anywhere) = (term.text.clone(), named.is_empty() && !is_aimed);
        let homes = folders.clone();
        let mut sought = Sought::new(&term.text, Among::Manifests, move |path, declaration| {
            let is_near = is_anywhere || homes.iter().any(|folder| folder == parent(path));
            declaration.kind == kind
                && declaration.name == name
                && is_near
                && Purpose::of(path) != Purpose::Unused
        });
        // A task may be a file, which need not contain its own name.
        sought.words.extend((script.runner == Runner::Mise).then(String::new));
        let is_plain = term.stance == Stance::Asserted && named.is_empty();
        sought.must_be_contemporary = !is_plain;
        if is_plain
            && script.must_be_script
            && (term.form != Form::Plain || script.runner == Runner::Npm)
        {
            let manifest = self.closed_manifest(term, script.runner, &folders, &all);
            sought.unproved = manifest.map_or(Unproved::Doubt, Unproved::Lacking);
        }
        Lookup::seek(sought)
    }

    /// The folders whose manifests the command could use, nearest first. `None` if it is aimed at
    /// something that is not in this repository.
    fn script_folders(self, script: &ScriptTerm, all: &[Site<'_>]) -> Option<Vec<String>> {
        let here = self.folders();
        let Some(target) = &script.target else {
            return Some(here.iter().flat_map(|it| ancestors(it)).map(str::to_owned).collect());
        };
        let mut entered = here.iter().filter_map(|folder| join(folder, target));
        let folder = entered.find(|it| it.is_empty() || self.project.has(it));
        let package = || {
            let is_it = |it: Site<'_>| {
                it.declaration.name == "name"
                    && it
                        .declaration
                        .value
                        .as_deref()
                        .is_some_and(|name| name == target || file_name(name) == target)
            };
            let mut manifests = all.iter().map(|site| site.file);
            manifests
                .find(|file| self.project.declarations(file).any(is_it))
                .map(|it| it.folder().to_owned())
        };
        let folder = folder.or_else(package)?;
        // Later lines of a block often assume that the reader is back at the top.
        Some(ancestors(&folder).map(str::to_owned).collect())
    }

    /// A citation of the script in the nearest manifest, if nothing else could supply it.
    fn closed_manifest(
        self,
        term: &Term,
        runner: Runner,
        folders: &[String],
        all: &[Site<'_>],
    ) -> Option<Mention> {
        let is_open = |site: &Site<'_>| match site.declaration.kind {
            Kind::Include(_) => {
                !join(site.file.folder(), &site.declaration.name).is_some_and(|it| {
                    self.project.is_file(&it) && Role::of(&it) == Role::Configuration
                })
            }
            _ => site.declaration.name == "*",
        };
        let manifests =
            self.project.files().iter().filter(|it| is_manifest_of(runner, it.path.as_str()));
        let manifests: Vec<_> = manifests.filter(|file| file.purpose != Purpose::Unused).collect();
        let nearest =
            folders.iter().find_map(|folder| manifests.iter().find(|it| it.folder() == folder))?;
        let could_supply = all
            .iter()
            .any(|site| is_within(site.file.path.as_str(), nearest.folder()) && is_open(site))
            || manifests.iter().any(|file| file.is_unreadable())
            || runner == Runner::Make
                && join(nearest.folder(), &term.text).is_some_and(|it| self.project.is_file(&it));
        let kind = declared_kind(Kind::Script(runner)).filter(|_| !could_supply)?;
        let declared = Declared { kind, name: term.text.clone(), value: None };
        Some(Mention { declared: Some(declared), path: nearest.path.clone() })
    }

    pub(super) fn program(self, term: &Term) -> Lookup {
        if let Some(site) = self.project.programs(&term.text).first() {
            return Lookup::Present(site.mention(&term.text, None));
        }
        let name = term.text.clone();
        // A program that has left its manifest may have been rewritten in another language.
        if self.project.ending_with(&name).next().is_some() {
            return Lookup::NOTHING;
        }
        Lookup::seek(Sought::new(&term.text, Among::Manifests, move |path, declaration| {
            let is_entry_point = ["pyproject.toml", "setup.cfg"].contains(&file_name(path));
            is_entry_point && declaration.kind == Kind::Program && declaration.name == name
        }))
    }

    pub(super) fn subcommand(self, term: &Term, after: &[String]) -> Lookup {
        if after.first().is_none_or(|program| self.project.programs(program).is_empty()) {
            return Lookup::NOTHING;
        }
        let all: Vec<_> = self.project.subcommands().collect();
        let names: HashSet<_> = all.iter().map(|site| site.declaration.name.clone()).collect();
        let has_group = after[1..].iter().all(|word| names.contains(word));
        let (name, before) = (term.text.clone(), after.to_vec());
        let is_it = move |it: &Declaration| {
            it.kind == Kind::Subcommand && it.name == name && is_attached(it, &before, &names)
        };
        match all.iter().filter(|site| is_it(site.declaration)).collect::<Vec<_>>()[..] {
            [only] => Lookup::Present(only.mention(&term.text, None)),
            [] if has_group && !all.is_empty() && !self.may_be_declared_otherwise(&term.text) => {
                let mut sought =
                    Sought::new(&term.text, Among::Subcommands, move |_, it| is_it(it));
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
        let spellings = [
            format!("\"{name}\""),
            format!("'{name}'"),
            format!("    {variant}("),
            format!("    {variant} {{"),
        ];
        let is_understood =
            |file| self.project.declarations(file).any(|it| it.declaration.name == name);
        let mut unread = self.project.command_files().filter(|file| !is_understood(file));
        unread.any(|file| {
            self.project.text(file).is_some_and(|text| spellings.iter().any(|it| text.contains(it)))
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

/// Whether `runner` starts from the file at `path`.
fn is_manifest_of(runner: Runner, path: &str) -> bool {
    let names: &[&str] = match runner {
        Runner::Npm => &["package.json"],
        Runner::Deno => &["deno.json", "deno.jsonc"],
        Runner::Composer => &["composer.json"],
        Runner::Make => &["makefile", "gnumakefile"],
        Runner::Just => &["justfile", ".justfile"],
        Runner::Task => &["taskfile.yml", "taskfile.yaml"],
        Runner::Mise => &["mise.toml", ".mise.toml"],
        Runner::Rake | Runner::Cargo | Runner::Python => &[],
    };
    names.iter().any(|name| name.eq_ignore_ascii_case(file_name(path)))
}
