//! The [`Project`]: a repository's current paths, and what its files declare.
//!
//! Nothing is read until it is asked for, and then only once.

mod code;
mod configuration;
mod indexes;
mod source;
pub(crate) mod usage;

use std::sync::{Arc, OnceLock};

pub(crate) use configuration::{configures, own_key, package_key, package_keys};
use foldhash::HashMap;
use holo_evidence::{Purpose, Workspace, declared_kind};
use holo_receipts::{Declared, Mention, WorkspacePath};
use holo_syntax::{Declaration, Kind, Language};
use indexes::{CodeIndex, ConfigurationIndex, Skim};
pub(crate) use source::Source;

use crate::paths::{ancestors, depth, ends_with, file_name, parent};

/// A larger file is generated, or is data.
pub(crate) const MAX_READ: usize = 1 << 20;
const PROSE: &[&str] = &["adoc", "md", "mdc", "mdx", "markdown", "rst", "txt"];
const DATA: &[&str] = &[
    "bin", "csv", "docx", "gif", "gz", "ico", "jar", "jpeg", "jpg", "jsonl", "lock", "log", "map",
    "mp3", "mp4", "otf", "patch", "pdf", "png", "po", "rlib", "snap", "sum", "svg", "ttf", "wasm",
    "webp", "woff", "woff2", "zip",
];

#[derive(Debug)]
pub(crate) struct Project<'w> {
    pub(crate) workspace: &'w Workspace,
    pub(crate) source: Source<'w>,
    /// Shallowest first, so that the first of several candidates is the most central.
    files: Vec<File>,
    /// Every file and folder, by the last part of its path.
    by_name: HashMap<String, Vec<String>>,
    /// Every file and folder, and whether it is a file.
    paths: HashMap<String, bool>,
    left_out: OnceLock<Vec<String>>,
    code: OnceLock<CodeIndex>,
    configuration: OnceLock<ConfigurationIndex>,
}

#[derive(Debug)]
pub(crate) struct File {
    pub(crate) path: WorkspacePath,
    pub(crate) purpose: Purpose,
    pub(crate) role: Role,
    analysis: Arc<Analysis>,
}

/// What has been worked out from a file's content so far.
#[derive(Debug, Default)]
struct Analysis {
    skim: OnceLock<Option<Skim>>,
    definitions: OnceLock<Vec<Declaration>>,
    /// `None` if the file could not be read.
    declarations: OnceLock<Option<Vec<Declaration>>>,
}

/// What holo can learn from a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Its definitions.
    Source,
    /// Its scripts, dependencies and settings.
    Configuration,
    /// Only which words it uses, as with a template or a language that holo does not parse.
    OtherCode,
    /// Nothing: it is prose or data, which mentions things without defining them.
    None,
}

/// A declaration, and the file that has it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Site<'p> {
    pub(crate) file: &'p File,
    pub(crate) declaration: &'p Declaration,
}

impl<'w> Project<'w> {
    pub(crate) fn list(workspace: &'w Workspace, source: Source<'w>) -> Self {
        let mut listing = source.files();
        listing.sort_by_cached_key(|path| (depth(path.as_str()), path.clone()));
        listing.dedup();
        let (mut paths, mut by_name) = (HashMap::default(), HashMap::<_, Vec<_>>::default());
        for file in &listing {
            for path in ancestors(file.as_str()).filter(|path| !path.is_empty()) {
                if paths.insert(path.to_owned(), path == file.as_str()).is_some() {
                    break;
                }
                by_name.entry(file_name(path).to_owned()).or_default().push(path.to_owned());
            }
        }
        let files = listing.into_iter().map(File::new).collect();
        let (left_out, code, configuration) = Default::default();
        Self { workspace, source, files, by_name, paths, left_out, code, configuration }
    }

    /// The same project in another state. No file that both have is analysed twice.
    pub(crate) fn as_in(&self, source: Source<'w>) -> Self {
        let mut other = Self::list(self.workspace, source);
        for file in &mut other.files {
            let path = file.path.as_str();
            if let Some(same) = self.file(path)
                && self.source.agrees_with(&other.source, path)
            {
                file.analysis = Arc::clone(&same.analysis);
            }
        }
        other
    }

    pub(crate) fn files(&self) -> &[File] {
        &self.files
    }

    /// Whether the project has this file or folder. An ignored one is not the project's.
    pub(crate) fn has(&self, path: &str) -> bool {
        self.paths.contains_key(path)
    }

    /// The files that the project has and a sparse checkout does not, sorted.
    pub(crate) fn left_out(&self) -> &[String] {
        self.left_out.get_or_init(|| self.workspace.left_out())
    }

    pub(crate) fn is_left_out(&self, path: &str) -> bool {
        self.left_out().binary_search_by(|file| file.as_str().cmp(path)).is_ok()
    }

    /// A symbolic link or a submodule counts as a file.
    pub(crate) fn is_file(&self, path: &str) -> bool {
        self.paths.get(path) == Some(&true)
    }

    /// Every file and folder.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.keys().map(String::as_str)
    }

    /// The files and folders whose paths end with the whole parts `suffix`.
    pub(crate) fn ending_with(&self, suffix: &str) -> impl Iterator<Item = &str> {
        let named = self.by_name.get(file_name(suffix)).into_iter().flatten();
        named.map(String::as_str).filter(move |path| ends_with(path, suffix))
    }

    /// The one file or folder whose path ends so, if there is just one.
    pub(crate) fn only_ending_with(&self, suffix: &str) -> Option<&str> {
        let mut all = self.ending_with(suffix);
        all.next().filter(|_| all.next().is_none())
    }

    pub(crate) fn file(&self, path: &str) -> Option<&File> {
        let at = self.files.binary_search_by_key(&(depth(path), path), |file| {
            (depth(file.path.as_str()), file.path.as_str())
        });
        at.ok().map(|at| &self.files[at])
    }

    pub(crate) fn text(&self, file: &File) -> Option<String> {
        self.read(file.path.as_str())
    }

    pub(crate) fn read(&self, path: &str) -> Option<String> {
        let bytes = self.source.read(path).ok().filter(|bytes| bytes.len() <= MAX_READ)?;
        let text = holo_text::decode(&bytes).ok()?;
        (!text.contains('\0')).then(|| text.into_owned())
    }

    pub(crate) fn definitions<'p>(
        &self,
        file: &'p File,
    ) -> impl Iterator<Item = Site<'p>> + use<'p> {
        let read = || holo_syntax::definitions(file.path.as_str(), &self.text(file)?).ok();
        let definitions = file.analysis.definitions.get_or_init(|| read().unwrap_or_default());
        definitions.iter().map(move |declaration| Site { file, declaration })
    }

    pub(crate) fn declarations<'p>(
        &self,
        file: &'p File,
    ) -> impl Iterator<Item = Site<'p>> + use<'p> {
        let read = || holo_syntax::declarations(file.path.as_str(), &self.text(file)?).ok();
        let declarations = file.analysis.declarations.get_or_init(read).iter().flatten();
        declarations.map(move |declaration| Site { file, declaration })
    }
}

impl File {
    pub(crate) fn new(path: WorkspacePath) -> Self {
        let (purpose, role) = (Purpose::of(path.as_str()), Role::of(path.as_str()));
        Self { path, purpose, role, analysis: Arc::default() }
    }

    pub(crate) fn folder(&self) -> &str {
        parent(self.path.as_str())
    }

    /// Whether its declarations were asked for, and it did not parse.
    pub(crate) fn is_unreadable(&self) -> bool {
        self.analysis.declarations.get().is_some_and(Option::is_none)
    }
}

impl Role {
    pub(crate) fn of(path: &str) -> Self {
        let extension = file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
        if holo_syntax::is_configuration(path) {
            Self::Configuration
        } else if Language::of(path).is_some() {
            Self::Source
        } else if PROSE.contains(&extension)
            || DATA.contains(&extension)
            || path.contains("-lock.")
            || path.ends_with("rules")
        {
            Self::None
        } else {
            Self::OtherCode
        }
    }
}

impl Site<'_> {
    /// A citation of this declaration under `name`, with the value that the note states.
    pub(crate) fn mention(&self, name: &str, value: Option<&str>) -> Option<Mention> {
        mention(self.file.path.clone(), self.declaration.kind, name, value)
    }
}

pub(crate) fn mention(
    path: WorkspacePath,
    kind: Kind,
    name: &str,
    value: Option<&str>,
) -> Option<Mention> {
    let kind = declared_kind(kind)?;
    let value = value.map(str::to_owned);
    let declared = Declared { context: None, kind, name: name.to_owned(), value };
    Some(Mention { declared: Some(declared), path })
}
