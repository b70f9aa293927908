//! What git would not carry stays out of the shared log.

use crate::support::{Repo, assert_has, assert_lacks, each};

const SETTINGS: &str = "host = \"heron.internal\"\n";

fn ignoring(rules: &str) -> Repo {
    let repo = Repo::new();
    repo.write(".gitignore", rules);
    repo.commit();
    repo
}

fn is_private(repo: &Repo, options: &[&str]) -> bool {
    let text =
        format!("The host is set, as of {}", options.join(" ").replace(['.', '/', ':', '#'], " "));
    repo.json(&[&["remember", &text], options].concat())["private"] == true
}

#[test]
fn a_claim_on_the_content_of_an_ignored_file_is_private_and_says_so() {
    let repo = ignoring("local.toml\n");
    repo.write("local.toml", SETTINGS);
    for cite in ["local.toml", "local.toml:1", "local.toml#host"] {
        assert!(is_private(&repo, &["--cite", cite]), "{cite}");
    }
    let again = ["remember", "It has a host", "--cite", "local.toml", "--quote", "heron"];
    assert_has(&repo.ok(&again), "git does not carry local.toml");
    assert_eq!(repo.json(&again)["duplicate"], true);
    repo.pipe(&["import", "-"], r#"{"text": "Imported", "cite": ["local.toml:1"]}"#).exits(0);
    repo.ok(&["episode", "open", "host", "--cite", "local.toml#host"]);
    assert_eq!(repo.log(), "");

    assert!(!is_private(&repo, &["--exists", "local.toml"]));
    repo.git(&["add", "--force", "local.toml"]);
    assert!(!is_private(&repo, &["--cite", "local.toml:1-1"]));
}

#[test]
fn however_git_was_told_to_leave_it_behind() {
    let repo = ignoring("nested/\n");
    let files =
        ["excluded.toml", "overlooked.toml", "encrypted.toml", "nested/a.toml", "inner/a.toml"];
    repo.write("overlooked.toml", "");
    repo.write(".gitattributes", "encrypted.toml filter=sops\n");
    repo.git(&["config", "filter.sops.clean", "tr a-z n-za-m"]);
    repo.commit();
    repo.write(".git/info/exclude", "excluded.toml\n");
    repo.git(&["update-index", "--skip-worktree", "overlooked.toml"]);
    repo.write("inner/.gitignore", "a.toml\n");
    for file in files.iter().chain(&["inner/b.toml"]) {
        repo.write(file, SETTINGS);
    }
    for folder in ["nested", "inner"] {
        repo.git(&["init", "--quiet", folder]);
    }
    for file in files {
        assert!(is_private(&repo, &["--cite", &format!("{file}:1")]), "{file}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("excluded.toml", repo.path("link.toml")).expect("a link");
        assert!(is_private(&repo, &["--cite", "link.toml:1"]));
    }
    assert!(!is_private(&repo, &["--cite", "inner/b.toml:1"]));
    repo.write("forgotten.ini", format!("DB_PASSWORD={}\n", "Maple.Tree77"));
    assert!(is_private(&repo, &["--cite", "forgotten.ini"]));

    let plain = Repo::without_git();
    plain.ok(&["init"]);
    plain.write(".gitignore", "a.toml\n");
    for (file, is_ignored) in [("sub/a.toml", true), ("sub/b.toml", false)] {
        plain.write(file, SETTINGS);
        assert_eq!(is_private(&plain, &["--cite", file]), is_ignored);
    }
}

#[test]
fn a_long_import_sorts_each_note_by_its_own_evidence() {
    let repo = ignoring("*1.toml\n");
    let note = |n: usize| {
        repo.write(format!("f{n}.toml"), format!("host = \"host{n}x\"\n"));
        format!("{{\"text\": \"Host {}\", \"cite\": [\"f{n}.toml:1\"]}}\n", "i".repeat(n + 1))
    };
    repo.pipe(&["import", "-"], (0..24).map(note).collect::<String>()).exits(0);
    let log = repo.log();
    assert_eq!(
        (0..24).filter(|n| !log.contains(&format!("host{n}x"))).collect::<Vec<_>>(),
        [1, 11, 21]
    );
}

#[test]
fn a_shared_claim_takes_in_nothing_of_a_file_that_is_ignored_later() {
    let repo = Repo::new();
    repo.write("local.toml", "host = \"example\"\n");
    let id = repo.remember("A host is set", &["--cite", "local.toml#host"]);
    let episode = repo.id(&["episode", "open", "watch", "--cite", "local.toml#host"]);
    assert_lacks(&repo.ok(&["doctor"]), "git ignores");
    repo.write(".gitignore", "local.toml\n");
    repo.write("local.toml", SETTINGS);

    repo.refuses(&["confirm", &id], 1, "ignored_evidence");
    repo.refuses(&["correct", &id, "There is a host", "--reason=clearer"], 1, "ignored_evidence");
    repo.refuses(
        &["proposal", "new", &id, "There is a host", "--reason=clearer"],
        1,
        "ignored_evidence",
    );
    repo.refuses(&["episode", "observe", &episode], 1, "ignored_evidence");
    assert_has(&repo.ok(&["doctor"]), &format!("some of it in {id:.8} {episode:.8}"));
    for exposed in [&id, &episode] {
        repo.ok(&["erase", exposed, "--reason=local", "--yes"]);
    }
    assert_lacks(&repo.ok(&["doctor"]), "git ignores");
}

#[test]
fn notes_from_an_ignored_file_or_a_tools_own_folder_are_private() {
    let repo = ignoring("CLAUDE.local.md\nmemory.jsonl\n");
    let files = [
        ("CLAUDE.local.md", "- Keep Thursdays free\n"),
        ("memory.jsonl", "{\"text\": \"Keep Fridays free\"}\n"),
        ("../home/.claude/CLAUDE.md", "- Keep Mondays free\n"),
    ];
    for (file, notes) in files {
        repo.write(file, notes);
        assert_has(&repo.ok(&["import", file]), "its notes are private");
    }
    assert_eq!((repo.listed(&[]).len(), repo.log()), (3, String::new()));

    repo.write("CLAUDE.md", "- Deploy on Tuesdays\n");
    repo.ok(&["import", "CLAUDE.md"]);
    assert_has(&repo.log(), "Tuesdays");
    repo.git(&["clean", "--quiet", "--force", "CLAUDE.md"]);
    repo.write(".gitignore", "CLAUDE.md\n");
    let checks = repo.json(&["doctor"])["checks"].clone();
    assert!(
        each(&checks, "detail").iter().any(|detail| detail.starts_with("git ignores CLAUDE.md"))
    );
}
