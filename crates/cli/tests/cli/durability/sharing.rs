//! A store among other processes, other users and git.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use crate::support::{Repo, Run, assert_has, assert_lacks, files_under};

/// A store whose export is too long for a pipe, and the id of its last claim.
fn with_a_long_export() -> (Repo, String) {
    let repo = Repo::new();
    let note = |number| serde_json::json!({"text": format!("{number} {}", "long ".repeat(2000))});
    let notes = (0..40).map(|number| note(number).to_string()).collect::<Vec<_>>().join("\n");
    repo.pipe(&["import", "-", "--no-cite"], notes).exits(0);
    let id = repo.remember("Hush", &[]);
    (repo, id)
}

/// An export whose reader has taken one byte, and paused.
fn paused_export(repo: &Repo) -> Child {
    let mut export = repo.command(&["export"]);
    let mut export = export.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("holo");
    export.stdout.as_mut().expect("a pipe").read_exact(&mut [0]).expect("its first byte");
    export
}

#[test]
fn a_paused_export_blocks_no_writer_and_stays_what_it_was() {
    let (repo, _) = with_a_long_export();
    let (before, export) = (repo.ok(&["export"]), paused_export(&repo));
    repo.remember("Meanwhile", &[]);
    assert!(export.wait_with_output().expect("its end").stdout == before.as_bytes()[1..]);
}

#[test]
fn an_export_that_an_erasure_overtakes_stops_short_of_the_text() {
    let (repo, id) = with_a_long_export();
    let export = paused_export(&repo);
    repo.ok(&["erase", &id, "--reason", "it must go", "--yes"]);
    let output = export.wait_with_output().expect("its end");
    assert_eq!(output.status.code(), Some(3));
    assert_has(&String::from_utf8_lossy(&output.stderr), "overtook");
    assert_lacks(&String::from_utf8_lossy(&output.stdout), "Hush");
}

#[test]
fn an_import_that_waits_for_its_input_blocks_no_writer() {
    let (repo, _) = with_a_long_export();
    let export = repo.ok(&["export"]);
    let (most, last_line) = export.trim_end().rsplit_once('\n').expect("several lines");
    let mut import = repo.command(&["import", "-"]);
    let mut import = import.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().expect("holo");
    let mut input = import.stdin.take().expect("a pipe");
    writeln!(input, "{most}").expect("more than a pipe holds");
    repo.remember("Meanwhile", &[]);
    writeln!(input, "{last_line}").expect("the rest");
    drop(input);
    assert!(import.wait().expect("its end").success());
}

#[test]
fn a_wait_for_the_lock_says_who_holds_it() {
    let repo = Repo::new();
    let lock = File::open(repo.store().join("lock")).expect("the lock");
    lock.lock().expect("its turn");
    let mut write = repo.command(&["remember", "Patient"]);
    let mut write = write.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().expect("holo");
    let mut note = String::new();
    BufReader::new(write.stderr.as_mut().expect("a pipe")).read_line(&mut note).expect("a note");
    drop(lock);
    assert!(write.wait().expect("its end").success());
    assert_has(&note, "waiting for the store's lock");
    if cfg!(target_os = "linux") {
        assert_has(&note, &format!("process {}", std::process::id()));
    }
}

#[test]
fn git_ignores_a_store_and_nothing_of_the_users_beside_it() {
    let repo = Repo::without_git();
    repo.write("mixed/notes.txt", "mine");
    for store in [".holo", "elsewhere", "mixed"] {
        repo.ok(&["--store", store, "init"]);
        // The first release wrote none.
        fs::remove_file(repo.path(store).join(".gitignore")).expect("an ignore file");
        repo.ok(&["--store", store, "remember", "--private", "My salary"]);
    }
    repo.git(&["init", "--quiet"]);
    repo.git(&["add", "--all"]);
    assert_eq!(repo.git(&["ls-files"]), "mixed/notes.txt");
}

#[cfg(unix)]
fn shell(repo: &Repo, script: &str) -> Run {
    let mut shell = repo.program("sh");
    Run::of(shell.args(["-ec", script]).env("HOLO", crate::support::HOLO), b"")
}

#[cfg(unix)]
#[test]
fn private_text_is_closed_to_others_whatever_the_umask_and_in_older_stores() {
    use std::os::unix::fs::PermissionsExt;
    let repo = Repo::new();
    let is_open =
        |path: &std::path::Path| path.metadata().expect("a file").permissions().mode() & 0o077 != 0;
    let assert_closed = || {
        let mut files = files_under(&repo.store());
        files.retain(|file| {
            String::from_utf8_lossy(&fs::read(file).expect("a file")).contains("salar")
        });
        assert!(files.len() >= 2 && !files.iter().any(|file| is_open(file)), "{files:?}");
        for dir in ["private", "cache", "conversations", "agent"] {
            assert!(!is_open(&repo.store().join(dir)), "{dir}");
        }
        assert!(is_open(&repo.segments()[0]));
    };
    let id = repo.remember("Hush", &["--private"]);
    shell(
        &repo,
        &format!(
            "umask 0; $HOLO remember Shared; $HOLO remember --private 'My salary'; \
         $HOLO erase {id} --reason gone --yes"
        ),
    )
    .exits(0);
    assert_closed();
    shell(&repo, "chmod -R a+rX .git/holo; $HOLO list").exits(0);
    assert_closed();
}

#[cfg(unix)]
#[test]
fn hundreds_of_strands_need_few_open_files() {
    use holo_ledger::{Ledger, Remember, Workspace};
    let repo = Repo::new();
    let first = repo.remember("The first", &[]);
    let ledger = Ledger::open(Workspace::at(&repo.root()).expect("a workspace"), None);
    let ledger = ledger.expect("a store");
    for number in 0..200 {
        // A store that has forgotten its strand starts another.
        fs::remove_file(repo.store().join("head.json")).expect("a record of the head");
        ledger.remember(&Remember::new(format!("Fact {number}"))).expect("a write");
    }
    assert_eq!(repo.segments().len(), 201);
    shell(
        &repo,
        &format!(
            "ulimit -n 48; export RAYON_NUM_THREADS=4; git init -q --bare ../hub.git; \
         $HOLO erase {first} --reason gone --yes; $HOLO index; $HOLO verify; $HOLO export; \
         $HOLO sync ../hub.git; $HOLO repair; $HOLO resume"
        ),
    )
    .exits(0);
}

#[cfg(unix)]
#[test]
#[ignore = "only root can run commands as two other users"]
fn two_users_share_the_log_and_keep_their_private_notes_apart() {
    use std::os::unix::process::CommandExt;
    let repo = Repo::without_git();
    shell(&repo, "cp $HOLO holo; chmod -R a+rwX ..").exits(0);
    let run_as = |user, command: &str| {
        let mut shell = repo.program("sh");
        shell.uid(user).gid(user).args(["-ec", &format!("umask 0; ./holo {command}")]);
        Run::of(&mut shell, b"").exits(0).stdout
    };
    run_as(5001, "init");
    for user in [5001, 5002] {
        run_as(user, &format!("remember 'Shared by {user}'"));
        run_as(user, &format!("remember --private 'Salary of {user}'"));
    }
    for (user, other) in [(5001, 5002), (5002, 5001)] {
        let listed = run_as(user, "list");
        assert_has(&listed, &format!("Shared by {other}"));
        assert_has(&listed, &format!("Salary of {user}"));
        assert_lacks(&listed, &format!("Salary of {other}"));
        run_as(user, "verify");
    }
}
