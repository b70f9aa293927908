//! The files under a directory, as holosim lists them.

use std::path::{Path, PathBuf};

use serde::Serialize;
use walkdir::WalkDir;

const SKIPPED: [&str; 5] = [".git", "__pycache__", ".pytest_cache", ".venv", "venv"];

/// What is wrong with one file or directory.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// Its path from the root.
    pub file: String,
    /// What is wrong.
    pub message: String,
}

pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) name: String,
    /// The path from the root, with `/` between its parts.
    pub(super) relative: String,
}

impl File {
    pub(super) fn problem(&self, message: &impl ToString) -> Problem {
        Problem { file: self.relative.clone(), message: message.to_string() }
    }
}

/// Sorted by path. A link to a file counts, and a link to a directory is not followed.
pub(super) fn files(root: &Path) -> impl Iterator<Item = Result<File, Problem>> {
    let relative = move |path: &Path| {
        let parts = path.strip_prefix(root).unwrap_or(path).iter();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    };
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !SKIPPED.iter().any(|&name| entry.file_name() == name)
    });
    entries.filter_map(move |entry| match entry {
        Ok(entry) => entry.path().is_file().then(|| {
            let name = entry.file_name().to_string_lossy().into_owned();
            Ok(File { name, relative: relative(entry.path()), path: entry.into_path() })
        }),
        Err(error) => Some(Err(Problem {
            file: error.path().map(relative).unwrap_or_default(),
            message: error.io_error().map_or_else(|| error.to_string(), ToString::to_string),
        })),
    })
}
