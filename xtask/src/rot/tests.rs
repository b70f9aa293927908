use tempfile::TempDir;

use super::*;

/// A repository with one commit for each set of files.
fn history(commits: &[&[(&str, &str)]]) -> TempDir {
    let repo = tempfile::tempdir().unwrap();
    let run = |args: &str| {
        let settings = ["user.name=a", "user.email=a@example.com", "commit.gpgsign=false"];
        let settings = settings.into_iter().flat_map(|setting| ["-c", setting]);
        output(git(repo.path()).args(settings).args(args.split(' '))).unwrap()
    };
    run("init");
    for files in commits {
        for (path, text) in *files {
            fs_err::write(repo.path().join(path), text).unwrap();
        }
        run("add --all");
        run("commit --message release");
    }
    repo
}

fn since(repo: &TempDir, old: &str, language: Language) -> Result<Report> {
    let (repo, python) = (repo.path().to_owned(), "python3".into());
    measure(&Options { repo, old: old.into(), new: "HEAD".into(), language, python })
}

#[test]
#[ignore = "needs python3"]
fn scores_a_release_and_leaves_the_work_tree_alone() {
    let repo = history(&[
        &[
            ("a.py", "PORT = 80\nNAME = 'x'\ndef moves(): return 1\ndef goes(): return 2\n"),
            ("b.py", "def goes(): return 2\n"),
            ("old.py", "print 'two'\n"),
        ],
        &[("a.py", "PORT = 90\nNAME = \"x\"  # why\n"), ("c.py", "def moves(): return 1\n")],
    ]);
    fs_err::write(repo.path().join("a.py"), "unsaved").unwrap();

    let report = since(&repo, "HEAD~", Language::Python).unwrap();
    assert_eq!((report.definitions, report.unread, report.unknown), (5, 1, 0));
    assert_eq!(report.stale, Score { right: 2, false_alarms: 0, missed: 0 });
    assert_eq!(report.moved, Score { right: 1, false_alarms: 0, missed: 0 });
    assert_eq!(report.whole_file, Score { right: 2, false_alarms: 2, missed: 0 });
    assert_eq!(report.disagreements, [""; 0]);
    assert_eq!(fs_err::read_to_string(repo.path().join("a.py")).unwrap(), "unsaved");
}

#[test]
fn scores_a_release_of_rust() {
    let before = "const PORT: u8 = 80; fn moves() {} impl A { fn f(a: u8,) -> u8 { (a + 1) } }";
    let after = "const PORT: u8 = 90; impl<T> A<T> { /** Why. */ fn f(a: u8) -> u8 { a + 1 } }";
    let repo = history(&[
        &[("a.rs", before), ("bad.rs", "fn (")],
        &[("a.rs", after), ("b.rs", "fn moves() {}")],
    ]);
    let report = since(&repo, "HEAD~", Language::Rust).unwrap();
    assert_eq!((report.definitions, report.unread, report.unknown), (3, 1, 0));
    assert_eq!(report.stale, Score { right: 1, false_alarms: 0, missed: 0 });
    assert_eq!(report.moved, Score { right: 1, false_alarms: 0, missed: 0 });
    assert_eq!(report.disagreements, [""; 0]);
}

#[test]
fn a_condition_around_a_definition_is_part_of_the_truth() {
    let before = "mod a { fn f() {} } mod b { fn g() {} }";
    let after = "#[cfg(test)] mod a { fn f() {} } #[allow(unused)] mod b { fn g() {} }";
    let report =
        since(&history(&[&[("a.rs", before)], &[("a.rs", after)]]), "HEAD~", Language::Rust);
    // Both modules, and the one function.
    assert_eq!(report.unwrap().stale, Score { right: 3, false_alarms: 0, missed: 0 });
}

#[test]
fn refuses_what_it_cannot_measure() {
    let repo = history(&[&[("README", "no code")]]);
    let refusal = |old| since(&repo, old, Language::Rust).err().unwrap().to_string();
    assert!(refusal("v9").contains("has no revision v9"));
    assert_eq!(refusal("HEAD"), "there is no Rust definition at HEAD");
}

#[test]
fn an_unknown_and_a_move_to_the_wrong_place_count_against_holo() {
    let case = |fate| Case { path: "a.py".into(), name: "f".into(), fate, places: Vec::new() };
    let unknown = Finding::Unavailable { why: String::new() };
    let mut report = Report::default();
    report.count(&case(Fate::Same), &unknown, &Finding::Same);
    report.count(&case(Fate::Stale), &unknown, &Finding::Same);
    let moved = Case { places: vec!["b.py".into()], ..case(Fate::Moved) };
    report.count(&moved, &Finding::Moved { to: "c.py::f".into() }, &Finding::Same);

    let wrong_twice = Score { right: 0, false_alarms: 1, missed: 1 };
    assert_eq!((report.stale, report.moved), (wrong_twice, wrong_twice));
    assert_eq!(report.disagreements.len(), 3);
}
