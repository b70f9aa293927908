//! The master index: a Markdown list of a project's files, with their dates and hashes.

use std::fmt;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use holo_identity::Digest;
use jiff::Timestamp;
use serde::Serialize;
use sha2::{Digest as _, Sha256};

use super::MARKER;
use super::tree::{self, File, Problem};

/// The name of the index's own file.
pub const MASTER_INDEX: &str = "Master_Index_Auto.md";

const EXTENSIONS: [&str; 6] = ["md", "py", "jsonl", "toml", "yaml", "yml"];

/// It displays as Markdown, and the same files always give the same text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct MasterIndex {
    files: Vec<Row>,
    /// What could not be read, and so is not listed.
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
struct Row {
    name: String,
    path: String,
    modified: Timestamp,
    sha256: Digest,
}

impl MasterIndex {
    /// Lists and hashes the files under `root`.
    pub fn of(root: &Path) -> Self {
        let mut index = Self::default();
        for file in tree::files(root).filter(|file| file.as_ref().map_or(true, is_listed)) {
            match file.and_then(|file| row(&file).map_err(|error| file.problem(&error))) {
                Ok(row) => index.files.push(row),
                Err(problem) => index.problems.push(problem),
            }
        }
        index
    }

    /// How many files it lists.
    pub fn listed(&self) -> usize {
        self.files.len()
    }
}

impl fmt::Display for MasterIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Its own name makes it a Spine, so it needs the marker.
        writeln!(f, "# {MARKER} master index\n")?;
        writeln!(
            f,
            "Written by `holo index --markdown`. Dates are UTC; hashes start a SHA-256.\n"
        )?;
        self.files.iter().try_for_each(|Row { name, path, modified, sha256 }| {
            let (name, path, date) = (label(name), link(path), modified.strftime("%F"));
            writeln!(f, "- [{name}]({path}) | Last: {date} | Hash: {sha256:.16}...")
        })
    }
}

fn is_listed(file: &File) -> bool {
    let extension = file.path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|&listed| extension == listed)
        && !file.name.starts_with(MASTER_INDEX.trim_end_matches(".md"))
}

fn row(file: &File) -> io::Result<Row> {
    let opened = std::fs::File::open(&file.path)?;
    let modified = opened.metadata()?.modified()?.try_into().map_err(io::Error::other)?;
    let (mut reader, mut hasher) = (BufReader::with_capacity(64 << 10, opened), Sha256::new());
    while !reader.fill_buf()?.is_empty() {
        hasher.update(reader.buffer());
        reader.consume(reader.buffer().len());
    }
    let sha256 = Digest::from_bytes(hasher.finalize().into());
    Ok(Row { name: file.name.clone(), path: file.relative.clone(), modified, sha256 })
}

/// A file's name as the text of a link. An underscore between letters is plain already.
fn label(name: &str) -> String {
    let name = holo_text::plain::line(name);
    let mut label = String::new();
    for (at, c) in name.char_indices() {
        let is_inside_word = || {
            name[..at].ends_with(char::is_alphanumeric)
                && name[at + 1..].starts_with(char::is_alphanumeric)
        };
        if r"\`*[]<>&~$!".contains(c) || (c == '_' && !is_inside_word()) {
            label.push('\\');
        }
        label.push(c);
    }
    label
}

/// A path as the target of a link, which can neither end it early nor name a scheme.
fn link(path: &str) -> String {
    let encode = |c: char| {
        if c.is_alphanumeric() || "/._-".contains(c) {
            return vec![c.to_string()];
        }
        c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect()
    };
    path.chars().flat_map(encode).collect()
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Parser, Tag};

    use super::*;

    #[test]
    fn any_name_stays_the_text_of_one_link() {
        assert_eq!(label("Core_Loop.md") + &link("é/a b.md"), "Core_Loop.mdé/a%20b.md");
        for name in ["__init__.py", "a](javascript:x) <b>*c*`.md", "![x](y)&amp;.md"] {
            let markdown = format!("[{}]({})", label(name), link(name));
            let (mut text, mut links) = (String::new(), Vec::new());
            for event in Parser::new(&markdown) {
                match event {
                    Event::Text(part) => text += &part,
                    Event::Start(Tag::Link { dest_url, .. }) => links.push(dest_url.to_string()),
                    _ => {}
                }
            }
            assert_eq!((text.as_str(), links), (name, vec![link(name)]));
        }
    }
}
