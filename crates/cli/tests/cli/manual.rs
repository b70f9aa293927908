//! Tests of the manual: its transcripts run, its links work, and its command page is current.

mod transcript;

use std::fs;
use std::path::{Path, PathBuf};

use regex::{Match, Regex};

use crate::support::{Repo, assert_has, files_under};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let mut paths = files_under(&root().join("docs"));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.extend(["README.md", "AGENTS.md"].map(|name| root().join(name)));
    paths.into_iter().map(read).collect()
}

fn read(path: PathBuf) -> (PathBuf, String) {
    let text = fs::read_to_string(&path).expect("a page");
    (path, text)
}

#[test]
#[cfg(unix)]
fn every_transcript_runs_as_shown() {
    let (mut commands, mut failures) = (0, Vec::new());
    for (path, page) in pages() {
        match transcript::play(&page) {
            Ok(count) => commands += count,
            Err(why) => failures.push(format!("{}: {why}", path.display())),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(commands > 0);
}

#[test]
fn the_command_reference_is_current() {
    let page = fs::read_to_string(root().join("docs/reference/commands.md")).unwrap();
    let printed = Repo::without_git().ok(&["manual"]);
    assert!(page == printed, "run `cargo run -q -- manual > docs/reference/commands.md`");
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let prose = page.split("\n```").step_by(2).flat_map(str::lines);
    let headings = prose.filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    let anchor = |title: &str| {
        let mut anchor = title.to_lowercase().replace(' ', "-");
        anchor.retain(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
        anchor
    };
    headings.map(|(_, title)| anchor(title)).collect()
}

#[test]
fn links_lead_to_files_and_headings_that_exist() {
    let link = Regex::new(r"\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap();
    let others = ["CHANGELOG.md", "fixtures/README.md"].map(|name| read(root().join(name)));
    let mut broken = Vec::new();
    for (path, page) in pages().into_iter().chain(others) {
        for link in link.captures_iter(&page) {
            let file = &link[1];
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has = |anchor: Match| {
                anchors(&read(target.clone()).1).contains(&anchor.as_str().to_owned())
            };
            if !(target.exists() && link.get(2).is_none_or(has)) {
                broken.push(format!("{}: {}", path.display(), &link[0]));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    for (path, _) in pages().iter().filter(|(path, _)| !path.ends_with("README.md")) {
        assert_has(
            &readme,
            &format!("{})", path.strip_prefix(root()).unwrap().display()).replace('\\', "/"),
        );
    }
}

#[test]
fn completions_and_man_pages_know_nested_commands() {
    let repo = Repo::without_git();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert_has(&repo.ok(&["completions", shell]), "passphrase-file");
    }
    repo.ok(&["manual", "--man", "man1"]);
    assert_has(&repo.read("man1/holo.1"), r"holo\-remember(1)");
    assert_has(&repo.read("man1/holo-permit-issue.1"), r"\-\-ttl");
    repo.refuses(&["manual", "--man", "man1/holo.1"], 3, "io");
}
