//! Looks up scripts, make targets and tasks.

use holo_evidence::Purpose;
use holo_receipts::Mention;
use holo_syntax::{Kind, Runner};

use super::lookup::{IfUnproved, Lookup, SearchArea, SoughtDeclaration};
use super::scope::Scope;
use crate::paths::{ancestors, file_name, is_within, join, parent};
use crate::project::{Role, Site, mention};
use crate::terms::{Form, ScriptTerm, Stance, Term};

impl Scope<'_> {
    pub(super) fn script(self, term: &Term, script: &ScriptTerm) -> Lookup {
        let (runner, kind) = (script.runner, Kind::Script(script.runner));
        let all = self.project.scripts(runner);
        let Some(folders) = self.script_folders(script, &all) else { return Lookup::Present(None) };
        let named = |name: &str| -> Vec<_> {
            all.iter()
                .filter(|site| site.declaration.kind == kind && site.declaration.answers_to(name))
                .collect()
        };
        let sites = named(&term.text);
        let nearest = folders
            .iter()
            .find_map(|folder| sites.iter().find(|site| site.file.folder() == folder));
        // An included file may lie anywhere.
        let included =
            || sites.iter().find(|site| !is_manifest_of(runner, site.file.path.as_str()));
        if let Some(site) = nearest.or_else(included) {
            // `db:up` is the task `up` of the file that is included as `db`.
            let namespace =
                site.declaration.name.strip_suffix('*').filter(|prefix| prefix.ends_with(':'));
            return match namespace.and_then(|prefix| term.text.strip_prefix(prefix)) {
                Some(own) => Self::in_namespace(site, own, &named(own)),
                None => Lookup::Present(site.mention(&term.text, None)),
            };
        }

        // A note need not say which package it means, unless its own package had the script.
        let is_aimed = script.target.is_some() && runner == Runner::Npm;
        let fallback = match sites[..] {
            [only] if !is_aimed => only.mention(&term.text, None),
            _ => None,
        };
        if !sites.is_empty() && !self.sentence.is_brief() {
            return Lookup::Present(fallback);
        }
        let (name, homes) = (term.text.clone(), folders.clone());
        let may_be_anywhere = sites.is_empty() && !is_aimed;
        let mut sought =
            SoughtDeclaration::new(&term.text, SearchArea::Manifests, move |path, declaration| {
                let is_near = may_be_anywhere || homes.iter().any(|folder| folder == parent(path));
                declaration.kind == kind && declaration.name == name && is_near
            });
        // A task may be a file, which need not contain its own name.
        sought.words.extend((runner == Runner::Mise).then(String::new));
        let is_plain = term.stance == Stance::Asserted && sites.is_empty();
        (sought.must_be_contemporary, sought.fallback) = (!is_plain, fallback);
        if is_plain && script.must_be_script && (term.form != Form::Plain || runner == Runner::Npm)
        {
            let manifest = self.closed_manifest(term, runner, &folders, &all);
            sought.unproved = manifest.map_or(IfUnproved::Doubt, IfUnproved::Lacking);
        }
        Lookup::seek(sought)
    }

    /// The script `own` of some file other than the `includer`, which `sites` may have.
    fn in_namespace(includer: &Site<'_>, own: &str, sites: &[&Site<'_>]) -> Lookup {
        let others: Vec<_> =
            sites.iter().filter(|site| site.file.path != includer.file.path).collect();
        match others[..] {
            [] => {
                let (name, kind, includer) =
                    (own.to_owned(), includer.declaration.kind, includer.file.path.clone());
                let mut sought =
                    SoughtDeclaration::new(own, SearchArea::Manifests, move |path, declaration| {
                        declaration.kind == kind
                            && declaration.name == name
                            && path != includer.as_str()
                    });
                sought.unproved = IfUnproved::Doubt;
                Lookup::seek(sought)
            }
            [only] => Lookup::Present(only.mention(own, None)),
            _ => Lookup::Present(None),
        }
    }

    /// The folders whose manifests the command could use, nearest first. `None` if it is aimed at
    /// something that is not in this repository.
    fn script_folders(self, script: &ScriptTerm, all: &[Site<'_>]) -> Option<Vec<String>> {
        let here = self.folders();
        let Some(target) = &script.target else {
            let above = here.iter().flat_map(|folder| ancestors(folder));
            return Some(above.map(str::to_owned).collect());
        };
        let mut entered = here.iter().filter_map(|folder| join(folder, target));
        let folder = entered.find(|path| path.is_empty() || self.project.has(path));
        let package = || {
            let is_target = |name: &str| name == target || file_name(name) == target;
            let is_match = |Site { declaration, .. }: Site<'_>| {
                declaration.name == "name" && declaration.value.as_deref().is_some_and(is_target)
            };
            let mut manifests = all.iter().map(|site| site.file);
            manifests
                .find(|file| self.project.declarations(file).any(is_match))
                .map(|file| file.folder().to_owned())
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
                !join(site.file.folder(), &site.declaration.name).is_some_and(|path| {
                    self.project.is_file(&path) && Role::of(&path) == Role::Configuration
                })
            }
            _ => site.declaration.name == "*",
        };
        let manifests =
            self.project.files().iter().filter(|file| is_manifest_of(runner, file.path.as_str()));
        let manifests: Vec<_> = manifests.filter(|file| file.purpose != Purpose::Unused).collect();
        let nearest = folders
            .iter()
            .find_map(|folder| manifests.iter().find(|file| file.folder() == folder))?;
        let could_supply = all
            .iter()
            .any(|site| is_within(site.file.path.as_str(), nearest.folder()) && is_open(site))
            || manifests.iter().any(|file| file.is_unreadable())
            || runner == Runner::Make
                && join(nearest.folder(), &term.text)
                    .is_some_and(|path| self.project.is_file(&path));
        let script = mention(nearest.path.clone(), Kind::Script(runner), &term.text, None);
        script.filter(|_| !could_supply)
    }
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
        Runner::Compose | Runner::Rake | Runner::Cargo | Runner::Python => &[],
    };
    names.iter().any(|name| name.eq_ignore_ascii_case(file_name(path)))
}
