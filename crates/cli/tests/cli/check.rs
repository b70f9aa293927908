//! `holo check` on instruction files. What counts as outdated is tested in `holo-notes`.

mod clones;
mod since;
#[cfg(unix)]
mod staged;

use serde_json::{Value, json};

use crate::support::{Repo, Run, assert_has, assert_lacks, each, files_under, items, text};

/// A repository with no store, whose last commit changed the port that its notes give.
fn outgrown() -> Repo {
    let repo = Repo::without_store();
    repo.set_port(8080);
    repo.write("CLAUDE.md", "# Notes\n\nIt listens on port 8080, see `neverDefined()`.\n");
    repo.commit();
    repo.set_port(9090);
    repo.commit();
    repo
}

const NOTES: &str = "# Notes

- It listens on port 8080.
- Retries are in `src/retry.py`.
- Call `send_request()` for that.
- The launcher is `src/launch.py`.
";

const NET: &str = "def send_request():\n    return 1\n\n\ndef other():\n    return 2\n";

/// A repository with no store. One line of its notes, on the launcher, is already outdated.
fn project() -> Repo {
    let repo = Repo::without_store();
    repo.set_port(8080);
    repo.write("src/retry.py", "ATTEMPTS = [1, 2, 4]\n");
    repo.write("src/launch.py", "print('go')\n");
    repo.write("src/net.py", NET);
    repo.write("AGENTS.md", NOTES);
    repo.commit();
    repo.git(&["rm", "--quiet", "src/launch.py"]);
    repo.commit();
    repo
}

/// Commits everything, `second`s into a day that is later than all other commits. Returns the id.
fn commit_at(repo: &Repo, second: u32) -> String {
    repo.git(&["add", "--all"]);
    let mut git = repo.program("git");
    git.env("GIT_COMMITTER_DATE", format!("@{} +0000", 4_000_000_000 + second));
    Run::of(git.args(["commit", "--quiet", "--allow-empty", "--message=Work"]), b"").exits(0);
    repo.git(&["rev-parse", "HEAD"])
}

/// The reply of `holo check`, whose exit status must agree with it.
#[track_caller]
fn check(repo: &Repo, options: &[&str]) -> Value {
    let run = repo.run(&[&["--json", "check"], options].concat());
    let reply = run.json();
    let has_passed = reply["findings"] == json!([]) && reply["claims"] == json!([]);
    run.exits(i32::from(!has_passed));
    reply
}

/// The outdated terms, with a space between them.
#[track_caller]
fn outdated(repo: &Repo, options: &[&str]) -> String {
    each(&check(repo, options)["findings"], "term").join(" ")
}

#[test]
fn it_needs_no_store_and_writes_nothing() {
    let repo = outgrown();
    let files = || (files_under(&repo.root()).len(), files_under(&repo.home()).len());
    let before = files();
    let reply = repo.json_exiting(1, &["check"]);
    assert_eq!(files(), before);

    let finding = &reply["findings"][0];
    let fields = ["file", "line", "term", "kind", "suggestion"].map(|field| &finding[field]);
    assert_eq!(json!(fields), json!(["CLAUDE.md", 3, "8080", "value", "9090"]));
    assert_eq!(text(&finding["commit"]), repo.git(&["rev-parse", "HEAD"]).trim());
    assert_eq!(
        (each(&reply["doubts"], "term"), &reply["claims"]),
        (vec!["neverDefined"], &json!([]))
    );
    repo.refuses(&["check", "--claims"], 2, "no_store");
    repo.refuses(&["check", "--store", "nowhere"], 2, "no_store");
    repo.refuses(&["check", "missing.md"], 2, "unreadable_input");
}

#[test]
fn a_doubt_is_counted_unless_asked_for_and_fails_nothing() {
    let repo = outgrown();
    let fixed = repo.ok(&["check", "--fix"]);
    assert_has(&fixed, "fixed CLAUDE.md:3: 8080 -> 9090");
    assert_has(&fixed, "no outdated line in CLAUDE.md, and 1 doubt");
    assert_lacks(&fixed, "neverDefined");
    assert_has(&repo.ok(&["check", "--doubts"]), "nothing here defines `neverDefined`");
}

#[test]
fn paths_and_claims_each_narrow_the_check() {
    let repo = outgrown();
    repo.write("docs/a.md", "Nothing to see.\n");
    repo.ok(&["init"]);
    repo.ok(&["check", "--claims"]);
    repo.remember("The port is 9090", &[]);
    repo.set_port(7070);
    let counts = |reply: Value| ["claims", "findings"].map(|list| items(&reply[list]).len());
    assert_eq!(counts(repo.json_exiting(1, &["check"])), [1, 1]);
    assert_eq!(counts(repo.json_exiting(1, &["check", "--claims"])), [1, 0]);
    assert_eq!(counts(repo.json_exiting(1, &["-C", "docs", "check", "../CLAUDE.md"])), [0, 1]);
    assert_eq!(repo.json(&["check", "docs"])["files"], json!(["docs/a.md"]));
}

#[test]
fn ci_formats_place_each_finding_and_keep_private_notes_out() {
    let repo = outgrown();
    repo.git(&["commit", "--amend", "-m", "100% done"]);
    repo.ok(&["init"]);
    repo.remember("My own port is 9090", &["--private"]);
    repo.set_port(7070);
    let github = repo.run(&["check", "--format", "github"]).exits(1).stdout;
    assert_has(&github, "::error file=CLAUDE.md,line=3,col=20,endColumn=24,title=Outdated value::");
    assert_has(&github, "100%25 done");
    assert_has(&github, "the private note");

    let sarif = repo.run(&["check", "--format", "sarif"]).exits(1).json();
    let results = &sarif["runs"][0]["results"];
    assert_eq!(each(results, "ruleId"), ["outdated-value", "stale-claim"]);
    let region = json!({"startLine": 3, "startColumn": 20, "endColumn": 24});
    assert_eq!(results[0]["locations"][0]["physicalLocation"]["region"], region);
    assert_lacks(&(github + &sarif.to_string()), "My own");
}

#[test]
fn a_line_cannot_drive_the_terminal() {
    let repo = outgrown();
    repo.write("CLAUDE.md", "\u{1b}]0;title\u{7} \u{202e}. It listens on port 8080\n");
    let mut command = repo.command(&["check"]);
    let shown = Run::of(command.env("CLICOLOR_FORCE", "1"), b"").exits(1).stdout;
    assert_has(&shown, "It listens on port 8080");
    assert!(!shown.contains(['\u{7}', '\u{202e}']) && !shown.contains("\u{1b}]"), "{shown:?}");
}
