//! Finds the files that coding agents take their instructions from.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use holo_evidence::Purpose;
use holo_receipts::WorkspacePath;

use super::document::{Document, read_document};
use crate::paths::{file_name, is_within, parent};
use crate::{Error, Resolver};

/// Instruction files, which are read in whichever folder they are.
const NAMES: &[&str] = &[
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    ".clinerules",
    ".cursorrules",
    ".windsurfrules",
    ".github/copilot-instructions.md",
];

/// All the Markdown in these folders is read too.
const FOLDERS: &[&str] = &[
    ".agents/skills/",
    ".claude/rules/",
    ".claude/skills/",
    ".clinerules/",
    ".cursor/rules/",
    ".github/instructions/",
    ".windsurf/rules/",
];

impl Resolver<'_> {
    /// The workspace's instruction files and those that they include, each once.
    pub fn instruction_files(&self) -> Vec<WorkspacePath> {
        let listed = self.project().files().iter().map(|file| file.path.as_str());
        let listed = listed.filter(|path| is_instructions(path) && is_own(path));
        // People keep their own out of git, and agents read those too.
        let local = NAMES.iter().chain(&[".claude/CLAUDE.md"]).copied();
        let named = listed.chain(local).filter_map(|path| self.source.real_file(path));
        let mut found = reachable(named, |path| self.included_by(path));
        found.sort_by_cached_key(|path| (path.as_str().contains('/'), path.clone()));
        found
    }

    /// The files that a person names: each file itself, and the Markdown in each folder.
    pub fn documents(&self, typed: &[impl AsRef<str>]) -> Result<Vec<WorkspacePath>, Error> {
        let mut found = Vec::new();
        for typed in typed.iter().map(AsRef::as_ref) {
            let whole = self.workspace.dir().join(typed).canonicalize();
            let path = match whole {
                Ok(whole) if whole == self.workspace.root() => None,
                _ => Some(self.workspace.path(typed)?),
            };
            let folder = path.as_ref().map_or("", WorkspacePath::as_str);
            if self.workspace.root().join(folder).is_dir() {
                let within = self.project().files().iter().map(|file| file.path.as_str());
                let within = within.filter(|file| {
                    is_within(file, folder) && is_markdown(file) && is_own(&file[folder.len()..])
                });
                found.extend(within.filter_map(|path| self.source.real_file(path)));
            } else {
                found.extend(self.source.real_file(folder).or(path));
            }
        }
        let mut seen = HashSet::new();
        found.retain(|path| seen.insert(path.clone()));
        Ok(found)
    }

    fn included_by(&self, path: &WorkspacePath) -> Vec<WorkspacePath> {
        let Ok(document) = Document::read(&self.source, path) else { return Vec::new() };
        let folder = Path::new(parent(path.as_str()));
        let included = includes(&document.text);
        included.filter_map(|other| self.source.real_file(folder.join(other).to_str()?)).collect()
    }
}

/// Those of `files` that exist, and the files under `root` that they include, at any depth. Each
/// comes once, without symbolic links.
pub fn with_includes(root: &Path, files: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let real = |path: PathBuf| path.canonicalize().ok().filter(|real| real.is_file());
    reachable(files.into_iter().filter_map(real), |file| {
        let text = read_document(file).unwrap_or_default();
        let included = includes(&text).filter_map(|path| real(file.parent()?.join(path)));
        included.filter(|path| path.starts_with(root)).collect()
    })
}

/// Whether a change to this file can change which files are instruction files.
pub fn may_be_instructions(path: &WorkspacePath) -> bool {
    is_markdown(path.as_str()) || is_instructions(path.as_str())
}

/// `files`, and those that they include at any depth, sorted.
fn reachable<P: Ord>(files: impl Iterator<Item = P>, included: impl Fn(&P) -> Vec<P>) -> Vec<P> {
    let (mut waiting, mut found): (Vec<_>, _) = (files.collect(), BTreeSet::new());
    while let Some(file) = waiting.pop() {
        if !found.contains(&file) {
            waiting.extend(included(&file));
            found.insert(file);
        }
    }
    found.into_iter().collect()
}

fn is_instructions(path: &str) -> bool {
    let is_in = |folder: &&str| path.starts_with(folder) || path.contains(&format!("/{folder}"));
    NAMES.iter().any(|name| crate::paths::ends_with(path, name))
        || is_markdown(path) && FOLDERS.iter().any(is_in)
}

/// An instruction file in a template or a fixture is about some other project.
fn is_own(path: &str) -> bool {
    Purpose::of(path) != Purpose::Unused
        && !path.split('/').any(|part| part.starts_with("template"))
}

fn is_markdown(path: &str) -> bool {
    let extension = Path::new(file_name(path)).extension().unwrap_or_default();
    ["md", "mdc", "mdx", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The Markdown files that a text includes, as with `@docs/style.md`.
fn includes(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split_whitespace().filter_map(|word| word.strip_prefix('@'));
    words
        .map(|path| path.trim_end_matches(['.', ',', ')', ':', ';']))
        .filter(|path| is_markdown(path))
}
