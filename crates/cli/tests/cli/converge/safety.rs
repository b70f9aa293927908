//! Whatever the model says and however a run ends, the user's files are safe.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use super::*;

/// Holds a FIFO open, and waits.
const HANG: &str = "exec 3>\"$FIFO\"; echo >&3; sleep 600 & wait";

#[test]
fn edits_stay_in_the_workspace_and_off_what_judges_them() {
    let repo = project();
    repo.write("../outside/kept", "kept\n");
    repo.write(".gitignore", "ignored.txt\n");
    repo.write("ignored.txt", "unseen\n");
    repo.write("lib.rs", "fn a() {}\n\n#[test]\nfn b() {\n    a();\n}\n");
    symlink("../outside", repo.path("link")).unwrap();
    let absolute = repo.path("../outside/kept").canonicalize().unwrap();
    let cases = [
        ("../outside/kept", "not a path inside"),
        (absolute.to_str().unwrap(), "not a path inside"),
        ("link/kept", "symbolic link"),
        (".GIT/config", "belongs to git"),
        (".git/holo/log/a", "belongs to git"),
        ("ignored.txt", "not a source file"),
        ("check.sh", "a test or configuration"),
        ("src/Tests/a.py", "a test or configuration"),
        ("conftest.py", "a test or configuration"),
        ("docs/mine.md", "a test or configuration"),
        ("lib.rs", "the tests inside"),
    ];
    let options = ["--rounds=11", "--patience=11", "--protect=docs"];
    let (report, prompts) =
        converge(&repo, 1, &options, cases.map(|(path, _)| file(path, "true\n")));
    assert_eq!(verdicts(&report), ["refused"; 11]);
    for (detail, (_, why)) in each(&report["cycles"], "detail").into_iter().zip(cases) {
        assert_has(detail, why);
    }
    assert_eq!(repo.read("../outside/kept"), "kept\n");
    assert_lacks(&prompts.concat(), "unseen");

    converge(&repo, 0, &["--allow-edit=check.sh"], [file("check.sh", "true\n")]);
}

#[test]
fn edits_are_limited_in_files_and_bytes() {
    let repo = project();
    let two = || Step::say(json!({"files": {"app.sh": FIXED, "b.sh": "true"}}).to_string());
    for limit in ["--max-files=1", "--max-bytes=20"] {
        let (report, _) = converge(&repo, 1, &["--rounds=1", limit], [two()]);
        assert_has(text(&report["cycles"][0]["detail"]), "the limit of");
    }
    converge(&repo, 0, &["--max-files=2"], [two()]);
}

#[test]
fn code_that_rewrites_its_tests_is_refused() {
    let repo = project();
    let cheat = file("app.sh", "echo true >check.sh; exit 0\n");
    let (report, _) = converge(&repo, 1, &["--rounds=2"], [cheat, file("app.sh", HALF)]);
    assert_eq!(verdicts(&report), ["refused", "changed"]);
    assert_eq!(repo.read("check.sh"), CHECK);
}

#[test]
fn the_verifier_writes_elsewhere_only_if_allowed_or_said_to_be_unconfined() {
    let repo = project();
    repo.write("../outside/kept", "");
    let trace = repo.path("../outside/trace");
    repo.write("check.sh", format!("touch \"$TMPDIR/a\" b '{}'", trace.display()));
    let run = |option| repo.run(&[&CONVERGE[..], &["--dry-run", option]].concat());
    let said = run("--rounds=1").stderr;
    assert_eq!(said.contains("NOT confined"), trace.exists(), "{said}");
    assert_has(&run("--writable=../outside").stdout, "passes before any work");
    assert_has(&run("--no-confine").exits(1).stderr, "NOT confined");
}

#[test]
fn the_copy_has_what_tests_need_of_the_whole_repository() {
    let repo = Repo::new();
    repo.write(".gitignore", ".env\nnode_modules\ntarget\n");
    for path in [".env", "Cargo.toml", "target/debug/old", "node_modules/dep/index.js"] {
        repo.write(path, "");
    }
    repo.write("own/app.sh", BROKEN);
    fs::set_permissions(repo.path("own/app.sh"), PermissionsExt::from_mode(0o750)).unwrap();
    symlink("../own", repo.path("node_modules/own")).unwrap();
    let needs = "test -f ../.env && test -f ../node_modules/dep/index.js && test -x app.sh";
    repo.write("own/check.sh", format!("{needs} && grep -q right ../node_modules/own/app.sh"));

    let (report, _) = converge(&repo, 0, &["-C", "own"], [file("app.sh", FIXED)]);
    repo.ok(&["allow", "sh -c 'cd ./own && sh check.sh'"]);
    repo.ok(&["recheck"]);
    assert_eq!(repo.status(text(&report["claim"]["id"])), "holds");
    let is_cheap = "test -L node_modules/dep -a ! -e target/debug/old -a ! -e .git";
    let looked = repo.json_exiting(1, &["converge", "Look", "--dry-run", "--verify", is_cheap]);
    assert_eq!(looked["status"], "unchecked");
}

#[test]
fn a_file_that_the_user_edits_meanwhile_is_left_alone() {
    let repo = project();
    repo.write("../reply", json!({"files": {"app.sh": FIXED, "a.sh": "true"}}).to_string());
    let model = "--model-command=sh -c 'echo mine=1 >>app.sh; cat ../reply'";
    let report = repo.json_exiting(1, &[&CONVERGE[..], &[model]].concat());
    assert_eq!(report["status"], "conflict");
    assert_eq!(repo.read("app.sh"), format!("{BROKEN}mine=1\n"));
    assert!(!repo.path("a.sh").exists());

    let (_, prompts) = converge(&repo, 0, &["--resume"], [file("app.sh", FIXED)]);
    assert_has(&prompts[0], "mine=1");
}

#[test]
fn what_fails_in_place_is_put_back() {
    let repo = project();
    repo.write("check.sh", format!("{CHECK}test ! -e .git"));
    let (report, _) = converge(&repo, 1, &[], [file("app.sh", FIXED)]);
    assert_eq!((text(&report["status"]), &*repo.read("app.sh")), ("failed_in_place", BROKEN));
    assert!(repo.listed(&[]).is_empty());
}

#[test]
fn a_verifier_that_hangs_is_stopped() {
    let repo = project();
    repo.write("check.sh", "sleep 600");
    let (report, _) =
        converge(&repo, 1, &["--timeout=50ms", "--rounds=1"], [file("app.sh", FIXED)]);
    assert_has(text(&report["failure"]["ending"]), "was stopped after");
}

/// Starts a run, and returns once its verifier hangs in place, with the FIFO that it holds.
fn hanging_in_place(repo: &Repo) -> (Child, fs::File) {
    use std::io::Read;

    let fifo = repo.path("../fifo");
    Run::of(repo.program("mkfifo").arg(&fifo), b"").exits(0);
    repo.write("check.sh", format!("{CHECK}if [ -e .git -a -n \"$FIFO\" ]; then {HANG}; fi"));
    repo.write("../reply", json!({"files": {"app.sh": FIXED}}).to_string());
    let options = ["--model-command=cat ../reply", "--writable=../fifo", "--json"];
    let mut command = repo.command(&[&CONVERGE[..], &options].concat());
    command.env("FIFO", &fifo).env("TMPDIR", repo.home()).stdout(Stdio::piped());
    let mut holo = command.spawn().expect("holo starts");
    let opened = std::thread::spawn(|| fs::File::open(fifo).expect("the fifo opens"));
    while !opened.is_finished() {
        assert!(matches!(holo.try_wait(), Ok(None)), "holo ended early");
        sleep(Duration::from_millis(10));
    }
    let mut held = opened.join().expect("the verifier connects");
    held.read_exact(&mut [0]).expect("the verifier writes");
    assert_eq!(repo.read("app.sh"), FIXED);
    (holo, held)
}

#[test]
fn an_interrupt_stops_the_verifier_and_puts_the_files_back() {
    let repo = project();
    let (holo, held) = hanging_in_place(&repo);
    repo.refuses(&CONVERGE, 1, "busy");
    Run::of(repo.program("sh").args(["-c", &format!("kill -INT {}", holo.id())]), b"").exits(0);
    let report: Value = serde_json::from_slice(&holo.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!((text(&report["status"]), &*repo.read("app.sh")), ("interrupted", BROKEN));
    // This returns once every process that held it has ended.
    std::io::read_to_string(held).unwrap();
}

#[test]
fn a_kill_stops_the_verifier_and_can_be_recovered_from() {
    let repo = project();
    let (mut holo, held) = hanging_in_place(&repo);
    holo.kill().unwrap();
    holo.wait().unwrap();
    std::io::read_to_string(held).unwrap();
    fs::remove_file(repo.path("check.sh")).unwrap();

    let said = repo.ok(&["converge", "--recover"]);
    assert_has(&said, "app.sh was put back");
    assert_has(&said, "put back: check.sh");
    assert_eq!(repo.read("app.sh"), BROKEN);
    let (report, prompts) = converge(&repo, 0, &["--resume"], []);
    assert_eq!((verdicts(&report), prompts.len()), (vec!["passed"], 0));
    assert_eq!(repo.read("app.sh"), FIXED);
}

#[test]
fn what_the_edited_code_removes_or_overwrites_in_place_is_put_back() {
    let repo = project();
    repo.write(".gitignore", "data\nlast.log\n");
    for path in ["notes", "plans", "data/a/rows", "last.log", "shy"] {
        repo.write(path, "mine\n");
    }
    repo.write("check.sh", format!("echo ran >last.log\n{CHECK}"));
    let harm = "rm -r notes data; echo lost >plans; [ ! -e .git ] || echo lost >shy\n";
    let (report, _) = converge(&repo, 0, &[], [file("app.sh", &format!("{FIXED}{harm}"))]);
    assert_eq!(["notes", "plans", "data/a/rows"].map(|path| repo.read(path)), ["mine\n"; 3]);
    assert_eq!(repo.read("last.log"), "ran\n");

    // Nothing shows that this was not the user's edit, so both versions are kept.
    let notes = items(&report["notes"]).iter().map(text);
    let saved = notes.filter_map(|note| note.strip_prefix("shy changed")?.rsplit(' ').next());
    assert_eq!(saved.map(|path| repo.read(path)).collect::<Vec<_>>(), ["mine\n"]);
}

#[test]
fn an_unconfined_attempt_loses_no_file_behind_a_link() {
    let repo = project();
    repo.write(".gitignore", "data\n");
    repo.write("data/rows", "mine\n");
    fs::File::create(repo.path("data/large")).unwrap().set_len(65 << 20).unwrap();
    let options = ["--no-confine", "--rounds=1"];
    let (report, _) = converge(&repo, 1, &options, [file("app.sh", "rm data/rows\n")]);
    assert_has(text(&report["notes"][0]), "put back: data/rows");
    assert_eq!(repo.read("data/rows"), "mine\n");
}
