//! Claude Code's auto-memory: a folder with one Markdown file for each memory, and an index.
//!
//! The memories are the user's own and lie outside the repository, so they are imported in private.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;

use holo_ledger::{Document, Excerpt, Identity, Import, Ledger};
use holo_notes::markdown::FrontMatter;

use crate::contents::read_text;
use crate::formats::markdown::outside_name;
use crate::reading::{Reading, item, say, scope};
use crate::{Error, Format, Report};

/// It only links to the other files.
const INDEX: &str = "MEMORY.md";
const TYPES: [&str; 4] = ["user", "feedback", "project", "reference"];

/// Some or all of the memories in one folder.
#[derive(Debug)]
pub struct AutoMemory {
    document: Document,
    has_index: bool,
}

impl AutoMemory {
    /// Reads the folder `path`, or the one whose index that is. `None` if it is no such folder.
    pub fn open(path: &Path) -> Result<Option<Self>, Error> {
        let folder = match path.canonicalize() {
            Ok(real) if real.is_dir() => real,
            Ok(real) if real.ends_with(INDEX) => real.with_file_name(""),
            _ => return Ok(None),
        };
        let mut files = Vec::new();
        for entry in fs::read_dir(&folder)? {
            let file = entry?.path();
            if file.extension().is_some_and(|extension| extension == "md")
                && file.is_file()
                && !file.ends_with(INDEX)
            {
                let text = File::open(&file).map_err(Error::from).and_then(read_text);
                files.push((file, text));
            }
        }
        files.sort_by(|(left, _), (right, _)| left.cmp(right));

        let has_index = folder.join(INDEX).is_file();
        let has_memory = files.iter().any(|(_, text)| text.as_deref().is_ok_and(is_memory));
        // Once its last memory is deleted, only its name tells what the folder is.
        if !(has_memory || (path.is_dir() && folder.ends_with("memory") && files.is_empty())) {
            return Ok(None);
        }
        let (mut excerpts, mut names) = (Vec::new(), HashSet::new());
        for (file, text) in files {
            let text = text.map_err(|error| Error::InFile(file.clone(), error.into()))?;
            excerpts.push(memory(&file, &text, &mut names));
        }
        let document = Document { name: document_name(&folder), is_whole: true, excerpts };
        Ok(Some(Self { document, has_index }))
    }

    /// The one memory in `file`, whose content is `text`.
    pub(crate) fn one(file: &Path, text: &str) -> Self {
        let real = file.canonicalize().ok();
        let name = real.and_then(|real| document_name(real.parent()?));
        let excerpts = vec![memory(file, text, &mut HashSet::new())];
        Self { document: Document { name, is_whole: false, excerpts }, has_index: false }
    }

    /// Imports whatever `ledger` has not seen of it into the private log, in one commit.
    pub fn import(self, ledger: &Ledger, how: &Import) -> Result<Report, Error> {
        let mut how = how.clone();
        how.private = true;
        let mut reading = Reading { document: Some(self.document), ..Reading::default() };
        reading.skipped.extend(self.has_index.then_some("the index, MEMORY.md"));
        reading.import(Format::AutoMemory, ledger, &how)
    }
}

/// Whether `text` has the front matter of a memory.
pub(crate) fn is_memory(text: &str) -> bool {
    FrontMatter::split(text).0.is_some_and(|keys| {
        keys.get("name").is_some() && kind(keys).is_some_and(|kind| TYPES.contains(&kind.as_str()))
    })
}

fn kind(keys: FrontMatter<'_>) -> Option<String> {
    keys.get("metadata.type").or_else(|| keys.get("type"))
}

fn document_name(folder: &Path) -> Option<String> {
    folder.canonicalize().ok().map(|real| outside_name(&real))
}

/// A file whose `name` is missing, or among the `names` taken, is known by its file name.
fn memory(file: &Path, text: &str, names: &mut HashSet<String>) -> Excerpt {
    let (keys, body) = FrontMatter::split(text);
    let name = keys.and_then(|keys| keys.get("name")).filter(|name| names.insert(name.clone()));
    let name =
        name.unwrap_or_else(|| file.file_name().unwrap_or_default().to_string_lossy().into());
    let text = match body.trim() {
        "" => keys.and_then(|keys| keys.get("description")).unwrap_or_default(),
        body => body.to_owned(),
    };
    let scope = scope(keys.and_then(kind).iter().chain([&name]));
    Excerpt { item: item(Identity::Id(name), scope, [say(&text, None)]), own: text, former: None }
}
