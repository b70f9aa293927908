//! Markdown notes: one item for each note that `holo-notes` finds.

use std::path::{MAIN_SEPARATOR, Path};

use holo_identity::Digest;
use holo_ledger::{Document, Excerpt, Identity, Item};
use holo_notes::markdown::{Lines, Note, Notes, governed_folder, plain_title, split};

use crate::reading::{Reading, item, say, scope};

/// Where a file of notes lies.
#[derive(Debug, Clone)]
pub(crate) enum Location {
    /// At this path in the workspace.
    Workspace(String),
    /// Elsewhere, and known by this name.
    Outside(String),
    /// Nowhere that could be found again, like standard input.
    Stream(String),
}

impl Location {
    pub(crate) fn of(file: &Path, root: &Path) -> Self {
        let real = file.canonicalize().ok().filter(|real| file != "-" && real.is_file());
        let Some(real) = real else {
            return Self::Stream(file.file_name().unwrap_or_default().to_string_lossy().into());
        };
        let relative = |path: &Path| {
            Some(path.strip_prefix(root).ok()?.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
        };
        // A link is the file that it leads to, unless it brings that file's rules to another folder.
        let folder =
            std::path::absolute(file).ok().and_then(|path| path.parent()?.canonicalize().ok());
        let link =
            folder.zip(file.file_name()).and_then(|(folder, name)| relative(&folder.join(name)));
        match (relative(&real), link) {
            (Some(path), Some(link)) if governed_folder(&link) != governed_folder(&path) => {
                Self::Workspace(link)
            }
            (Some(path), _) => Self::Workspace(path),
            (None, _) => Self::Outside(outside_name(&real)),
        }
    }
}

/// The file's own name and a digest of its path, which may name the user while the ledger is shared.
pub(crate) fn outside_name(real: &Path) -> String {
    let digest = Digest::tagged("holo/origin/document", real.as_os_str().as_encoded_bytes());
    format!("{digest:.8}/{}", real.file_name().unwrap_or_default().to_string_lossy())
}

pub(crate) fn read(source: &str, home: &Location) -> Reading {
    let Notes { mut list, mut skipped, .. } = split(source, Lines::Joined);
    let mut warnings = Vec::new();
    for Note { own, .. } in list.extract_if(.., |note| is_include(note)) {
        skipped.push("a line that includes another file");
        warnings.push(format!("it includes {}: import that too", own.replace('@', "")));
    }
    let (name, folder) = match home {
        Location::Workspace(path) => (Some(path.clone()), governed_folder(path)),
        Location::Outside(name) => (Some(name.clone()), None),
        Location::Stream(_) => (None, None),
    };
    let folder: Vec<_> = folder.iter().flat_map(|folder| folder.split('/')).collect();
    let excerpts = list.into_iter().map(|note| {
        let line = note.line;
        let identity = match home {
            Location::Workspace(path) => Identity::Note { document: path.clone(), line },
            Location::Outside(name) => Identity::Text(format!("{name}:{line}")),
            Location::Stream(name) => Identity::Text(format!("{name}, line {line}")),
        };
        let mut excerpt = excerpt(note, identity, &folder);
        excerpt.item.is_local = true;
        excerpt
    });
    let document = Document { name, is_whole: true, excerpts: excerpts.collect() };
    Reading { document: Some(document), skipped, warnings, items: Vec::new() }
}

/// `note`, filed under `labels` and then its headings.
pub(super) fn excerpt(note: Note, identity: Identity, labels: &[&str]) -> Excerpt {
    let Note { text, own, former, headings, .. } = note;
    let titles = headings.iter().map(|heading| plain_title(heading));
    let scope = scope(labels.iter().map(|&label| label.to_owned()).chain(titles));
    Excerpt { item: Item { headings, ..item(identity, scope, [say(&text, None)]) }, own, former }
}

/// Whether it only names other files for the client to read, as in `@AGENTS.md`.
fn is_include(note: &Note) -> bool {
    let is_markdown = |word| Path::new(word).extension().is_some_and(|extension| extension == "md");
    note.own.split_whitespace().all(|word| word.starts_with('@') && is_markdown(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_and_the_headings_are_the_scope() {
        let source = "top\n# A\n### `B`\n- one\n## CI/CD:\ntwo";
        let outline = |path: &str| read(source, &Location::Workspace(path.into())).outline();
        assert_eq!(outline("docs/a.md"), ["[] top", "[A/B] one", "[A/CI-CD] two"]);
        assert_eq!(outline("apps/web/AGENTS.md")[..2], ["[apps/web] top", "[apps/web/A/B] one"]);
    }

    #[test]
    fn an_include_is_no_note() {
        let reading = read("@AGENTS.md\n\n- @types/node", &Location::Stream("-".into()));
        assert_eq!(
            reading.outline(),
            ["[] @types/node", "skipped: a line that includes another file"]
        );
        assert_eq!(reading.warnings, ["it includes AGENTS.md: import that too"]);
    }
}
