//! Keys, permits and seals. The effect is a line added to a file, so that every run is counted.

use std::path::Path;
use std::process::Stdio;
use std::sync::Barrier;
use std::time::Instant;
use std::{fs, thread};

use holo_identity::{Digest, to_canonical};
use holo_keys::KeyFile;
use holo_permits::{Permit, Statement};
use serde_json::{Value, json};

use crate::support::{Repo, Run, assert_has, assert_lacks, each, files_under, text};

const EFFECT: [&str; 7] = ["git", "config", "--file", "../effects", "--add", "it.ran", "yes"];
const PERMIT: &str = "../permit";

/// A store whose user has a default key, which is trusted.
pub(crate) fn with_key() -> Repo {
    let repo = Repo::new();
    repo.ok(&["key", "new", "--no-passphrase"]);
    repo
}

fn issue(repo: &Repo, options: &[&str]) -> Value {
    repo.json(&[&["permit", "issue", "--out", PERMIT], options, &["--"], &EFFECT].concat())
}

fn run() -> Vec<&'static str> {
    [&["run", "--permit", PERMIT, "--"][..], &EFFECT].concat()
}

fn effects(repo: &Repo) -> usize {
    fs::read_to_string(repo.path("../effects")).unwrap_or_default().matches("yes").count()
}

#[track_caller]
fn refused(repo: &Repo, code: &str) {
    let before = effects(repo);
    repo.refuses(&run(), 1, code);
    assert_eq!(effects(repo), before);
}

#[track_caller]
fn runs(repo: &Repo) {
    let before = effects(repo);
    repo.ok(&run());
    assert_eq!(effects(repo), before + 1);
}

/// Has the user's key sign the permit again, with one field changed.
fn resign(repo: &Repo, field: &str, value: Value) {
    let permit = Permit::parse(repo.read(PERMIT).as_bytes()).expect("a permit");
    let mut statement = json!(permit.unverified().expect("a statement"));
    statement[field] = value;
    let key = KeyFile::parse(&repo.read("../home/holo/key")).and_then(|file| file.unlock(""));
    let payload = to_canonical(&statement).expect("JSON");
    repo.write(PERMIT, json!(key.expect("a key").sign(Statement::TYPE, &payload)).to_string());
}

/// Puts a copy of the store back, writing into the files that are there.
fn restore(repo: &Repo, backup: &Path) {
    for file in files_under(&repo.store()) {
        if !backup.join(file.strip_prefix(repo.store()).expect("a file of the store")).exists() {
            fs::remove_file(file).expect("a removable file");
        }
    }
    for file in files_under(backup) {
        let name = file.strip_prefix(backup).expect("a file of the backup");
        repo.write(repo.store().join(name), fs::read(&file).expect("a readable file"));
    }
}

#[test]
fn a_permit_runs_its_command_as_often_as_it_says() {
    let repo = with_key();
    assert_eq!(issue(&repo, &[])["uses"], 1);
    runs(&repo);
    refused(&repo, "used");

    issue(&repo, &["--uses", "2"]);
    runs(&repo);
    assert_eq!(repo.json(&["permit", "show", PERMIT])["uses_left"], 1);
    runs(&repo);
    refused(&repo, "used");
    assert_eq!(repo.json(&["permit", "show", PERMIT])["status"], "used");
    assert_eq!(repo.json(&["verify"])["entries"], 3);
}

#[test]
fn the_output_and_status_are_the_commands_own() {
    let repo = with_key();
    let command = ["--", "git", "rev-parse", "--sq-quote", "a b", "$HOME"];
    repo.ok(&[&["permit", "issue"][..], &command].concat());
    assert_eq!(repo.ok(&[&["run"][..], &command].concat()), " 'a b' '$HOME'\n");

    repo.refuses(&["run", "--", "git", "show", "nothing"], 1, "no_permit");
    repo.ok(&["permit", "issue", "--", "git", "show", "nothing"]);
    repo.run(&["run", "--", "git", "show", "nothing"]).exits(128);

    repo.ok(&["permit", "issue", "--out", PERMIT, "--", "./absent"]);
    repo.refuses(&["run", "--permit", PERMIT, "--", "./absent"], 2, "no_such_program");
}

#[test]
fn the_signer_is_shown_every_term_and_no_text_drives_the_terminal() {
    let repo = with_key();
    let id = repo.remember("Deploys are open", &[]);
    let args =
        ["--json", "permit", "issue", "--given", &id, "--at-head", "--", "echo", "\u{1b}[2J"];
    let run = repo.run(&args).exits(0);
    for field in ["action", "target", "redeemer", "nonce"] {
        assert_has(&run.stderr, text(&run.json()[field]));
    }
    assert_has(&run.stderr, "Deploys are open");
    assert_has(&run.stderr, r"echo '\u{1b}[2J'");
    assert_lacks(&run.stdout, "Deploys");
}

#[test]
fn a_credential_in_a_command_stays_out_of_the_ledger() {
    let (repo, token) = (with_key(), format!("ghp_{}", "aB3dE5gH7".repeat(4)));
    let command = ["--", "git", "rev-parse", "--sq-quote", &token];
    assert_eq!(repo.json(&[&["permit", "issue"][..], &command].concat())["summary"], Value::Null);
    assert_has(&repo.ok(&[&["run"][..], &command].concat()), &token);
}

#[test]
fn only_a_key_that_is_trusted_now_counts() {
    let repo = with_key();
    repo.ok(&["key", "new", "../other", "--no-passphrase"]);
    issue(&repo, &["--key", "../other", "--uses", "2"]);
    refused(&repo, "unknown_key");
    repo.run(&["permit", "show", PERMIT]).exits(1);

    repo.refuses(&["trust", "add", "../other"], 2, "invalid_key");
    repo.ok(&["trust", "add", "../other.pub"]);
    assert_eq!(each(&repo.json(&["trust", "list"])["keys"], "comment"), ["key", "other"]);
    runs(&repo);
    repo.ok(&["trust", "remove", "other"]);
    refused(&repo, "unknown_key");

    issue(&repo, &[]);
    repo.write("../home/holo/trusted_keys", repo.read("../home/holo/trusted_keys") + "and more");
    repo.refuses(&run(), 3, "illegible_config");
    repo.run(&["doctor"]).exits(1);
}

#[test]
fn a_key_has_a_passphrase_and_is_never_overwritten() {
    let repo = Repo::new();
    repo.write("../right", "\u{feff}open sesame\r\n");
    repo.ok(&["key", "new", "--passphrase-file", "../right"]);
    let saved = repo.read("../home/holo/key");
    assert!(KeyFile::parse(&saved).unwrap().is_locked());
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(repo.path("../home/holo/key")).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }
    let seal = |out| ["--json", "seal", "--passphrase-file", "-", "--out", out];
    assert_eq!(repo.pipe(&seal("s"), "open").exits(1).json()["error"]["code"], "wrong_passphrase");
    assert!(!repo.path("s").exists());
    repo.pipe(&seal("../home/holo/key"), "open sesame").exits(2);
    repo.refuses(&["key", "new", "--no-passphrase"], 2, "exists");
    assert_eq!(repo.read("../home/holo/key"), saved);
}

#[test]
fn an_edited_permit_is_refused_and_a_resaved_one_is_not() {
    let repo = with_key();
    issue(&repo, &[]);
    let sound: Value = serde_json::from_str(&repo.read(PERMIT)).unwrap();
    let with = |field: &str, value: Value| {
        let mut edited = sound.clone();
        edited[field] = value;
        repo.write(PERMIT, edited.to_string());
    };
    with("payload", text(&sound["payload"]).replacen('Y', "Z", 1).into());
    refused(&repo, "bad_signature");
    with("approved", true.into());
    refused(&repo, "extra_field");
    repo.write(PERMIT, "approved");
    refused(&repo, "malformed_envelope");
    repo.write(PERMIT, sound.to_string());
    resign(&repo, "approved", true.into());
    refused(&repo, "extra_field");

    let resaved = format!("\u{feff}{sound:#}\n\n").replace('\n', "\r\n");
    repo.write(PERMIT, resaved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    runs(&repo);
    repo.write(PERMIT, sound.to_string());
    refused(&repo, "used");
}

#[test]
fn a_permit_is_for_one_action_command_and_directory() {
    let repo = with_key();
    let statement = issue(&repo, &[]);
    repo.refuses(&[&run()[..], &["more"]].concat(), 1, "wrong_target");
    repo.write("api/file", "");
    let from_below =
        [&["-C", "api", "run", "--permit", "../../permit", "--"][..], &EFFECT].concat();
    repo.refuses(&from_below, 1, "wrong_target");

    let for_action = |action| {
        let target = text(&statement["target"]);
        repo.ok(&["permit", "issue", "--action", action, "--target", target, "--out", PERMIT]);
    };
    for_action("erase");
    refused(&repo, "wrong_action");
    for_action("run");
    runs(&repo);
}

#[test]
fn a_permit_has_a_window() {
    let repo = with_key();
    issue(&repo, &["--not-before", "1h"]);
    refused(&repo, "too_early");
    resign(&repo, "not_before", "2020-01-01T00:00:00Z".into());
    resign(&repo, "expires", "2020-01-02T00:00:00Z".into());
    refused(&repo, "expired");
    repo.refuses(&["permit", "issue", "--ttl", "0s", "--", "git"], 2, "invalid_window");
}

#[test]
fn a_given_claim_must_hold_on_the_evidence_it_had() {
    let (repo, port) = Repo::with_claim_on_the_port("The port is fixed");
    repo.ok(&["key", "new", "--no-passphrase"]);
    let proxy = repo.remember("The proxy matches it", &["--depends", &port]);
    for given in [&port, &proxy] {
        let set_and_confirm = |number| {
            repo.set_port(number);
            repo.ok(&["confirm", &port]);
        };
        issue(&repo, &["--given", given, "--uses", "2"]);
        runs(&repo);
        repo.set_port(1);
        refused(&repo, "given_fails");
        repo.refuses(&["permit", "issue", "--given", given, "--", "git"], 1, "given_fails");
        set_and_confirm(2);
        assert_eq!(repo.status(given), "holds");
        refused(&repo, "given_fails");
        set_and_confirm(8080);
    }
}

#[test]
fn a_head_moves_with_any_entry_but_bookkeeping() {
    let repo = with_key();
    for round in ["from an empty ledger", "from a later head"] {
        issue(&repo, &["--at-head", "--uses", "3"]);
        runs(&repo);
        repo.ok(&["permit", "revoke", &Digest::of(round.as_bytes()).to_string()]);
        runs(&repo);
        repo.remember(round, &[]);
        refused(&repo, "head_moved");
    }
}

#[test]
fn a_revocation_is_kept_in_the_ledger_and_with_the_user() {
    let repo = with_key();
    repo.remember("Before", &[]);
    issue(&repo, &[]);
    repo.copy_store("../backup");
    assert_eq!(repo.json(&["permit", "revoke", PERMIT, "--reason", "a mistake"])["changed"], true);
    assert_eq!(repo.json(&["permit", "revoke", PERMIT])["changed"], false);

    let (spent, away) = (repo.home().join("holo/spent"), repo.home().join("away"));
    fs::rename(&spent, &away).unwrap();
    refused(&repo, "revoked");
    fs::rename(&away, &spent).unwrap();
    restore(&repo, &repo.path("../backup"));
    refused(&repo, "revoked");
}

#[test]
fn no_copy_restore_or_deletion_gives_a_second_use() {
    let repo = with_key();
    repo.remember("Before", &[]);
    issue(&repo, &[]);
    repo.copy_store("../backup");
    repo.copy_store("../clone");
    repo.refuses(&[&["--store", "../clone"][..], &run()].concat(), 1, "wrong_store");
    runs(&repo);

    // The log alone remembers.
    let (spent, away) = (repo.home().join("holo/spent"), repo.home().join("away"));
    fs::rename(&spent, &away).unwrap();
    let derived = files_under(&repo.store()).into_iter();
    let index: Vec<_> = derived.filter(|file| file.to_string_lossy().contains("index")).collect();
    assert_ne!(index.len(), 0);
    index.iter().try_for_each(fs::remove_file).unwrap();
    refused(&repo, "used");

    // The user's configuration alone remembers.
    fs::rename(&away, &spent).unwrap();
    restore(&repo, &repo.path("../backup"));
    assert_eq!(repo.json(&["verify"])["entries"], 1);
    refused(&repo, "used");

    // Neither remembers, but a store that is put back whole is a new copy.
    fs::remove_dir_all(&spent).unwrap();
    fs::remove_dir_all(repo.store()).unwrap();
    fs::rename(repo.path("../backup"), repo.store()).unwrap();
    refused(&repo, "wrong_store");
}

#[test]
fn of_twenty_racers_one_runs() {
    let repo = with_key();
    issue(&repo, &[]);
    let start = Barrier::new(20);
    let race = || {
        start.wait();
        repo.run(&[&["--json"][..], &run()].concat())
    };
    let ends: Vec<Run> = thread::scope(|scope| {
        let racers: Vec<_> = (0..20).map(|_| scope.spawn(race)).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    });
    let lost: Vec<_> = ends.iter().filter(|run| run.exit != Some(0)).collect();
    assert!(lost.iter().all(|run| run.json()["error"]["code"] == "used"), "{lost:#?}");
    assert_eq!((lost.len(), effects(&repo)), (19, 1));
}

#[test]
fn a_redeemer_killed_at_any_moment_leaves_at_most_one_use() {
    const MOMENTS: u32 = 16;
    let repo = with_key();
    issue(&repo, &[]);
    let started = Instant::now();
    runs(&repo);
    let whole = started.elapsed();
    for moment in 0..MOMENTS {
        // A file for each, because a git that is killed leaves its lock behind.
        let file = format!("../effect{moment}");
        let effect = ["--", "git", "config", "--file", &file, "--add", "it.ran", "yes"];
        repo.ok(&[&["permit", "issue", "--out", PERMIT][..], &effect].concat());
        let run = [&["run", "--permit", PERMIT][..], &effect].concat();
        let mut victim = repo.command(&run).stderr(Stdio::null()).spawn().unwrap();
        thread::sleep(whole * moment / (MOMENTS - 4));
        victim.kill().unwrap();
        victim.wait().unwrap();
        let had_effect = repo.path(&file).exists();
        let again = repo.run(&run);
        assert!(again.exit == Some(1) || (again.exit == Some(0) && !had_effect), "{again:#?}");
    }
    repo.ok(&["verify"]);
}

#[test]
fn a_seal_allows_growth_and_erasure_and_exposes_a_rollback() {
    let repo = with_key();
    let id = repo.remember("First", &[]);
    repo.copy_store("../earlier");
    repo.remember("Second", &[]);
    assert_eq!(repo.json(&["seal", "--out", "../seal"])["head"], repo.json(&["verify"])["head"]);
    repo.ok(&["erase", &id, "--reason", "private", "--yes"]);
    assert_has(&repo.ok(&["verify", "--seal", "../seal"]), "sealed up to");

    let problems = |options: &[&str]| {
        let reply = repo.json_exiting(1, &[&["verify"], options].concat());
        assert_eq!(reply["status"], "broken");
        each(&reply["problems"], "code").join(" ")
    };
    repo.ok(&["verify", "--store", "../earlier"]);
    assert_eq!(problems(&["--store", "../earlier", "--seal", "../seal"]), "seal_mismatch");
    issue(&repo, &[]);
    assert_eq!(problems(&["--seal", PERMIT]), "wrong_type");

    let segment = &repo.segments()[0];
    repo.write(segment, repo.read(segment).replace("Second", "Other"));
    repo.refuses(&["seal", "--out", "../later"], 1, "damaged");
    repo.ok(&["repair"]);
    assert_eq!(problems(&["--seal", "../seal"]), "seal_mismatch");
    repo.ok(&["trust", "remove", "key"]);
    assert_eq!(problems(&["--seal", "../seal"]), "unknown_key");
}

#[test]
fn a_slip_in_out_is_refused_before_anything_is_signed() {
    let repo = with_key();
    for (out, exit, cause) in [("--out=-", 2, "takes a file"), ("--out=no/it", 3, "no directory")] {
        for args in [&["seal", out][..], &["permit", "issue", out, "--", "git"]] {
            let said = repo.run(args).exits(exit).stderr;
            assert_has(&said, cause);
            assert_lacks(&said, "To be signed");
        }
    }
}

#[test]
fn a_command_in_one_pair_of_quotes_is_not_signed() {
    let repo = with_key();
    repo.refuses(&["permit", "issue", "--", "git push origin main"], 2, "usage");
    assert_eq!(repo.json(&["permit", "list"])["permits"], json!([]));
}

#[cfg(unix)]
#[test]
fn a_permit_covers_the_scripts_that_its_command_names() {
    let repo = with_key();
    let script = "echo yes >> ../effects\n";
    repo.write("real.sh", script);
    repo.write("outer.sh", "sh ./real.sh\n");
    std::os::unix::fs::symlink("real.sh", repo.path("link")).unwrap();
    for command in [&["sh", "real.sh"][..], &["sh", "link"], &["sh", "-c", "true && sh outer.sh"]] {
        let sign = [&["permit", "issue", "--uses=2", "--out", PERMIT, "--"], command].concat();
        assert_has(&repo.run(&sign).exits(0).stderr, "covers   real.sh");
        let run = [&["run", "--permit", PERMIT, "--"], command].concat();
        repo.write("unrelated", command.concat());
        repo.ok(&run);

        repo.write("real.sh", format!("{script}{script}"));
        assert_has(&repo.refuses(&run, 1, "script_changed"), "real.sh changed");
        assert_eq!(repo.json(&["permit", "show", PERMIT])["status"], "script_changed");
        // The note that names the file decides nothing.
        fs::remove_dir_all(repo.store().join("cache")).unwrap();
        repo.refuses(&run, 1, "wrong_target");
        repo.write("real.sh", script);
        repo.ok(&run);
    }
    assert_eq!(effects(&repo), 6);
}

#[cfg(unix)]
#[test]
fn a_script_that_appears_after_signing_is_not_permitted() {
    let repo = with_key();
    repo.ok(&["permit", "issue", "--", "sh", "later"]);
    repo.write("later", "true\n");
    assert_has(&repo.refuses(&["run", "--", "sh", "later"], 1, "script_changed"), "later");
}

#[cfg(unix)]
#[test]
fn a_permit_for_the_words_alone_still_redeems() {
    let repo = with_key();
    repo.write("a.sh", "true\n");
    let dir = repo.root().canonicalize().unwrap();
    let argv = ["sh", "a.sh"].map(str::to_owned);
    let target = holo_permits::command_target(dir.as_os_str().as_encoded_bytes(), &argv);
    repo.ok(&["permit", "issue", "--action=run", "--target", &target.to_string(), "--out", PERMIT]);
    repo.ok(&["run", "--permit", PERMIT, "--", "sh", "a.sh"]);
}

#[test]
fn a_target_confirms_no_guess_at_an_ignored_file() {
    let repo = with_key();
    repo.write(".gitignore", "local.sh\n");
    let targets = || {
        ["local.sh", "shared.sh"].map(|script| {
            repo.write(script, "PIN=4711\n");
            repo.json(&["permit", "issue", "--", "sh", script])["target"].clone()
        })
    };
    let [local, shared] = targets();
    assert_eq!(targets(), [local.clone(), shared.clone()]);
    fs::remove_dir_all(repo.store()).unwrap();
    repo.ok(&["init"]);
    let [guessed, known] = targets();
    assert!(guessed != local && known == shared);
}

#[cfg(unix)]
#[test]
fn what_is_kept_for_the_user_is_theirs_alone_whatever_the_umask() {
    use std::os::unix::fs::PermissionsExt;

    let repo = with_key();
    let script = r#"umask 0; "$0" permit issue -- true && "$0" run -- true && "$0" guard add erase &&
        echo Hello | "$0" chat --model-command="echo Hi" &&
        "$0" observe --model-command=cat --private --out=seen"#;
    Run::of(repo.program("sh").args(["-c", script, crate::support::HOLO]), b"").exits(0);
    let config = ["permits", "spent"].map(|name| repo.home().join("holo").join(name));
    for dir in config.into_iter().chain([repo.store().join("conversations"), repo.path("seen")]) {
        let files = files_under(&dir);
        assert!(!files.is_empty(), "{}", dir.display());
        for file in files {
            assert_eq!(
                file.metadata().unwrap().permissions().mode() & 0o77,
                0,
                "{}",
                file.display()
            );
        }
    }
}
