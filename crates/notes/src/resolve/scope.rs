//! The sentence that a term is looked up in, and the folders that the sentence may be about.

use std::cell::OnceCell;

use super::lookup::LookupMode;
use crate::markdown::governed_folder;
use crate::paths::{ancestors, file_name, is_within, join};
use crate::project::{File, Project};
use crate::terms::{Sentence, Start, Term};

/// A folder with one of these is a package.
const MANIFESTS: &[&str] =
    &["package.json", "Cargo.toml", "pyproject.toml", "go.mod", "Gemfile", "pom.xml"];
/// A file or folder that a sentence is about comes among its first terms.
pub(super) const OPENING_TERMS: usize = 16;

/// A text to resolve, and where it stands.
#[derive(Debug, Clone, Copy, Default)]
pub struct Text<'a> {
    /// The text, which may be Markdown.
    pub text: &'a str,
    /// The folder that it was written in, from the workspace root.
    pub folder: &'a str,
    /// The headings above it, outermost first.
    pub headings: &'a [String],
}

/// The project, note and sentence that a term is looked up in.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(super) project: &'a Project<'a>,
    pub(super) note: Text<'a>,
    pub(super) sentence: &'a Sentence,
    /// See [`Scope::folders`].
    pub(super) folders: &'a OnceCell<Vec<String>>,
    pub(super) mode: LookupMode,
}

impl<'a> Scope<'a> {
    /// The folders that the sentence may be speaking from, likeliest first: those named in it or
    /// above it, the note's own, its package, and the root.
    pub(super) fn folders(self) -> &'a [String] {
        self.folders.get_or_init(|| self.find_folders())
    }

    /// The place among those folders of the likeliest that has `file` within it.
    pub(super) fn distance(self, file: &File) -> Option<usize> {
        self.folders().iter().position(|folder| is_within(file.path.as_str(), folder))
    }

    fn find_folders(self) -> Vec<String> {
        let homes = self.homes();
        let is_folder = |term: &&Term| {
            term.text.ends_with('/')
                && term.as_path().is_some_and(|path| path.start == Start::Anywhere)
        };
        let beside = self.sentence.terms.iter().take(OPENING_TERMS).filter(is_folder);
        let written = beside.map(|term| term.text.trim_end_matches('/'));
        let named =
            written.chain(self.sentence.folders.iter().map(String::as_str)).filter_map(|name| {
                let mut near = homes.iter().filter_map(|home| join(home, name));
                let anywhere = || self.project.only_ending_with(name).map(str::to_owned);
                near.find(|folder| self.project.has(folder)).or_else(anywhere)
            });
        let mut folders = Vec::new();
        for folder in named.filter(|path| !self.project.is_file(path)).chain(homes.iter().cloned())
        {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        folders
    }

    pub(super) fn is_package(self, folder: &str) -> bool {
        MANIFESTS.iter().filter_map(|name| join(folder, name)).any(|path| self.project.has(&path))
    }

    fn homes(self) -> Vec<String> {
        let own = self.note.folder;
        // The rules in `api/.claude/` are about `api/`.
        let within = format!("{own}/");
        let homes = [
            Some(own),
            governed_folder(&within),
            ancestors(own).find(|folder| self.is_package(folder)),
            Some(""),
        ];
        homes.into_iter().flatten().map(str::to_owned).collect()
    }
}

/// Whether a file is the manifest of its folder.
pub(super) fn is_manifest(file: &File) -> bool {
    MANIFESTS.contains(&file_name(file.path.as_str()))
}
