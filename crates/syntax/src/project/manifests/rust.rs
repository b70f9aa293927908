//! `Cargo.toml`, Cargo's configuration and rustup's toolchain file.

use super::{pins, requirement};
use crate::data::Node;
use crate::project::Collector;
use crate::{Document, Format, Kind, Runner};

pub(in crate::project) fn manifest(root: Node<'_>, found: &mut Collector) {
    let workspace = root.get("workspace");
    found.add_all(Kind::Workspace, workspace.get("members").texts());
    let targets = root.get("bin").items().chain([root.get("package")]);
    found.add_all(Kind::Program, targets.filter_map(|target| target.get("name").text()));
    for parent in [root, workspace] {
        found.toolchain("rust", parent.at("package.rust-version").text());
    }
    for parent in [root, workspace].into_iter().chain(root.get("target").values()) {
        let tables = ["dependencies", "dev-dependencies", "build-dependencies"];
        for (key, entry) in tables.iter().flat_map(|table| parent.get(table).entries()) {
            for name in entry.get("package").texts().chain([key]) {
                found.add(Kind::Dependency, name, requirement(entry));
            }
        }
    }
}

pub(in crate::project) fn config(root: Node<'_>, found: &mut Collector) {
    for (name, command) in root.get("alias").entries() {
        let words: Vec<_> = command.texts().collect();
        found.add(Kind::Script(Runner::Cargo), name, Some(&words.join(" ")));
    }
}

pub(in crate::project) fn toolchain(root: Node<'_>, found: &mut Collector) {
    found.toolchain("rust", root.at("toolchain.channel").text());
}

/// Without its extension, the toolchain file holds either TOML or just a channel.
pub(in crate::project) fn bare_toolchain(source: &str, found: &mut Collector) {
    match Document::parse(Format::Toml, source) {
        Ok(document) => toolchain(document.root(), found),
        Err(_) => pins::version_file("rust", source, found),
    }
}
