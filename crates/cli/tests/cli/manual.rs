//! The manual says what the binary does: its transcripts run, and its reference is current.

mod transcript;

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{Repo, assert_has, files_under};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let mut paths = files_under(&root().join("docs"));
    paths.retain(|path| path.extension().is_some_and(|it| it == "md"));
    paths.extend(["README.md", "AGENTS.md"].map(|name| root().join(name)));
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).expect("a page"));
    paths.into_iter().map(read).collect()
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
    let page = fs::read_to_string(root().join("docs/commands.md")).unwrap();
    let printed = Repo::without_git().ok(&["manual"]);
    assert!(page == printed, "run `cargo run -q -- manual > docs/commands.md`");
}

#[test]
fn links_between_pages_lead_somewhere() {
    let link = Regex::new(r"\]\(([^)#:]+)(#[^)]*)?\)").unwrap();
    for (path, page) in pages() {
        for target in link.captures_iter(&page) {
            let target = path.with_file_name(&target[1]);
            assert!(target.exists(), "{} links to {}", path.display(), target.display());
        }
    }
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
