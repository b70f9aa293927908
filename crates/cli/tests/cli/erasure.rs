//! Erased text is in no file of the store.

use std::fs;

use crate::support::{Repo, assert_lacks, each, files_under};

/// The files of the store that hold `word`.
fn holding(repo: &Repo, word: &str) -> Vec<String> {
    let files = files_under(&repo.store()).into_iter();
    let holds = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_lowercase().contains(word);
    let files = files.filter(|file| holds(&fs::read(file).expect("a readable file")));
    files.map(|file| file.display().to_string()).collect()
}

fn erase(repo: &Repo, id: &str) {
    let erased = repo.json(&["erase", id, "--reason", "private", "--yes"]);
    assert_eq!(erased["status"], "erased");
}

#[test]
fn every_version_goes_with_its_reasons_and_its_evidence() {
    let repo = Repo::new();
    let kept = repo.remember("The wombat stays", &[]);
    repo.write("pets.toml", "pet = \"axolotl\"\n");
    let first = repo.remember("The quokka is ill", &["--cite", "pets.toml#pet"]);
    let second = repo.id(&["correct", &first, "The numbat is ill", "--reason", "not a dugong"]);
    repo.ok(&["confirm", &second]);
    repo.ok(&["contradict", &second, &kept, "--reason", "says the pangolin"]);
    repo.ok(&["handoff", "--objective", "Look after them"]);
    repo.ok(&["recheck", "--record"]);
    let words = ["quokka", "numbat", "dugong", "axolotl", "pangolin"];
    assert!(words.iter().all(|word| !holding(&repo, word).is_empty()));

    erase(&repo, &first);
    for word in words {
        assert_eq!(holding(&repo, word), [""; 0], "{word}");
        assert!(repo.found(&[word]).is_empty());
    }
    assert_eq!(repo.json(&["verify"])["status"], "ok");
    assert_eq!(each(&repo.json(&["show", &second])["history"], "id")[..2], [&first, &second]);
    assert_eq!(each(&repo.json(&["resume"])["usable"], "id"), [kept]);
}

#[test]
fn lines_that_were_set_aside_are_erased_too() {
    let repo = Repo::new();
    let id = repo.remember("The quokka is ill and resting", &[]);
    let (segment, line) = (&repo.segments()[0], repo.log());
    repo.write(segment, format!("{line}{}", &line[..line.len() / 2]));
    repo.remember("This write sets the torn line aside", &[]);
    repo.write(segment, repo.log().replace("This write", "That write"));
    repo.ok(&["repair"]);
    assert_eq!(holding(&repo, "quokka").iter().filter(|it| it.contains("set-aside")).count(), 2);

    erase(&repo, &id);
    assert_eq!(holding(&repo, "quokka"), [""; 0]);
    assert_eq!(repo.json(&["verify"])["status"], "ok");
}

#[test]
fn a_backup_does_not_bring_erased_text_back() {
    let repo = Repo::new();
    let id = repo.remember("The quokka is ill", &[]);
    repo.remember("The wombat stays", &[]);
    repo.copy_store("../backup");
    erase(&repo, &id);
    repo.write(&repo.segments()[0], repo.log().replace("wombat", "combat"));
    repo.ok(&["repair", "--from", "../backup"]);
    assert_eq!(holding(&repo, "quokka"), [""; 0]);
    assert_eq!(repo.found(&["wombat"]).len(), 1);
}

#[test]
fn questions_and_handoffs_can_be_erased() {
    let repo = Repo::new();
    let question = repo.id(&["ask", "Is the quokka ill?"]);
    repo.ok(&["answer", &question, "No, the numbat"]);
    erase(&repo, &question);
    let handoff = repo.id(&["handoff", "--objective", "Cure the axolotl"]);
    repo.ok(&["erase", &handoff, "--reason", "private", "--yes"]);
    for word in ["quokka", "numbat", "axolotl"] {
        assert_eq!(holding(&repo, word), [""; 0]);
    }
    assert_eq!(repo.json_exiting(1, &["resume", &handoff])["gate"]["status"], "unknown");
    assert_lacks(&repo.ok(&["resume"]), "Handoff");
}

#[test]
fn erasing_needs_a_yes_and_a_reason_that_does_not_repeat_the_text() {
    let repo = Repo::new();
    for (claim, reason) in [
        ("The quokka is ill", "drop 'the quokka is ill'"),
        ("短尾矮袋鼠病了", "删除短尾矮袋鼠病了这条"),
    ] {
        let id = repo.remember(claim, &[]);
        repo.refuses(&["erase", &id, "--reason", "private"], 2, "usage");
        repo.refuses(&["erase", &id, "--reason", reason, "--yes"], 2, "reason_repeats_text");
    }
}

#[test]
fn no_header_confirms_a_guess_at_an_imported_text() {
    let origin = |repo: &Repo| {
        repo.write("CLAUDE.md", "- The door code is 4821\n");
        repo.ok(&["import", "CLAUDE.md"]);
        let entry: serde_json::Value = serde_json::from_str(&repo.log()).expect("one entry");
        crate::support::text(&entry["header"]["refs"]["origin"]).to_owned()
    };
    let repo = Repo::new();
    assert_ne!(origin(&repo), origin(&Repo::new()));

    let erased = repo.json(&["erase", &repo.listed(&[])[0], "--reason=private", "--yes"]);
    assert!(erased["warnings"].is_null());
    assert_eq!(repo.json(&["import", "CLAUDE.md"])["skipped_by"]["erased before"], 1);
}
