//! `holo review`: the queue's groups, their drafts, and answering them.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Repo, assert_has, assert_lacks, each, items, text};

fn groups(repo: &Repo) -> Vec<Value> {
    items(&repo.json(&["review"])["groups"]).to_vec()
}

fn only_group(repo: &Repo) -> Value {
    let mut groups = groups(repo);
    assert_eq!(groups.len(), 1, "{groups:#?}");
    groups.remove(0)
}

fn answer(repo: &Repo, group: &Value, option: &str) -> Value {
    repo.json(&["review", "answer", text(&group["key"]), option])
}

/// Each live claim as `status: text`, sorted.
fn standing(repo: &Repo) -> Vec<String> {
    let line = |claim: &Value| format!("{}: {}", text(&claim["status"]), text(&claim["text"]));
    let mut lines: Vec<_> = items(&repo.json(&["list"])["claims"]).iter().map(line).collect();
    lines.sort();
    lines
}

fn cites(repo: &Repo, id: &str) -> Vec<String> {
    each(&repo.json(&["show", id])["citations"], "cite").into_iter().map(str::to_owned).collect()
}

fn commit_as(repo: &Repo, subject: &str) {
    repo.git(&["add", "--all"]);
    repo.git(&["commit", "--quiet", "--message", subject]);
}

#[test]
fn the_most_pressing_come_first_with_a_hint_each() {
    let (repo, stale) = Repo::with_port_claim();
    let unchecked = repo.remember("Nobody checks this", &[]);
    assert_eq!(repo.ok(&["review"]), "nothing needs review\n");
    let [a, b] = ["tabs", "spaces"].map(|text| repo.remember(text, &[]));
    repo.ok(&["contradict", &a, &b]);
    let unknown = repo.remember("It passes", &["--check", "true"]);
    repo.set_port(9090);

    let claims = &repo.json(&["review", "--days", "0"])["claims"];
    assert_eq!(each(claims, "id"), [&b, &a, &stale, &unknown, &unchecked]);
    assert_has(text(&claims[2]["hint"]), &format!("holo review answer {} adopt", &stale[..8]));
    assert_has(text(&claims[3]["hint"]), "holo allow");
    assert_eq!(repo.ids("review", &[], "claims"), [b, a, stale, unknown]);
}

#[test]
fn one_commit_is_one_group_with_a_diff_and_drafts_and_one_answer_settles_it() {
    let repo = Repo::new();
    repo.write("app.toml", "port = 8080\nworkers = 14\nretries = 25\n");
    repo.commit();
    repo.remember("Dial 8080, and only 8080", &["--cite", "app.toml#port"]);
    repo.remember("There are 14 workers", &["--cite", "app.toml#workers"]);
    let later = repo.remember("It retries 25 times", &["--cite", "app.toml#retries"]);
    repo.write("app.toml", "port = 9090\nworkers = 16\nretries = 25\n");
    commit_as(&repo, "Scale up");
    repo.write("app.toml", "port = 9090\nworkers = 16\nretries = 35\n");
    commit_as(&repo, "Retry more");

    let (log, listed) = (repo.log(), repo.ok(&["review", "--list"]));
    for part in ["Scale up", "- 8080\n", "+ 9090\n", "→ Dial 9090, and only 9090", "Retry more"] {
        assert_has(&listed, part);
    }
    assert_eq!(repo.log(), log);
    let [scale, retry] = &groups(&repo)[..] else { panic!("{listed}") };
    assert_eq!(each(&retry["claims"], "id"), [&later]);
    assert_eq!(items(&answer(&repo, scale, "recommended")["claims"]).len(), 2);
    assert_eq!(
        standing(&repo),
        [
            "holds: Dial 9090, and only 9090",
            "holds: There are 16 workers",
            "stale: It retries 25 times"
        ]
    );
}

#[test]
fn a_key_answers_nothing_that_was_not_shown() {
    let (repo, id) = Repo::with_port_claim();
    repo.set_port(9090);
    let shown = only_group(&repo);
    repo.set_port(7070);
    repo.refuses(&["review", "answer", text(&shown["key"]), "adopt"], 1, "target_changed");
    repo.set_port(9090);
    let other = repo.remember("It is stale too", &["--depends", &id]);
    repo.refuses(&["review", "answer", text(&shown["key"]), "retract"], 1, "target_changed");
    repo.ok(&["retract", &other, "--reason", "no"]);
    assert_eq!(answer(&repo, &shown, "adopt")["text"], "The port is 9090");
}

#[test]
fn an_answer_that_does_not_fit_is_refused_and_writes_nothing() {
    let (repo, id) = Repo::with_port_claim();
    repo.remember("Clients dial 8080", &["--cite", "config.toml#port"]);
    let sound = repo.remember("Tabs are used", &[]);
    repo.set_port(9090);
    let (group, log) = (only_group(&repo), repo.log());
    let key = text(&group["key"]);
    for (args, exit, code) in [
        (&[key, "9"][..], 2, "no_such_option"),
        (&[key, "dismiss"], 2, "no_such_option"),
        (&[key, "correct", "--text", "One text for two"], 2, "usage"),
        (&[&id, "correct"], 2, "usage"),
        (&[&id, "adopt", "--text", "lost"], 2, "usage"),
        (&[&id, "retract", "--cite", "config.toml"], 2, "usage"),
        (&[&id, "confirm"], 1, "cannot_recite"),
        (&[&sound, "retract"], 1, "resolved"),
        (&["0123456789", "adopt"], 2, "unknown_id"),
        (&["", "adopt"], 2, "empty"),
    ] {
        repo.refuses(&[&["review", "answer"], args].concat(), exit, code);
    }
    assert_eq!(repo.log(), log);
}

#[test]
fn confirming_is_never_recommended() {
    let repo = Repo::new();
    repo.write("auth.py", "def check(user):\n    return user.is_admin\n");
    repo.commit();
    let id = repo.remember("Only admins pass", &["--cite", "auth.py::check"]);
    repo.write("auth.py", "def check(user):\n    return True\n");
    assert_eq!(only_group(&repo)["recommended"], Value::Null);
    repo.refuses(&["review", "answer", &id, "recommended"], 2, "no_such_option");
    assert_has(&repo.ok(&["review", "--accept-drafts"]), "1 claim needs a person");
    assert_eq!(repo.status(&id), "stale");
    assert_eq!(repo.json(&["review", "answer", &id, "confirm"])["status"], "holds");
}

#[test]
fn retracting_is_recommended_for_what_a_commit_removed_and_not_for_what_moved() {
    let repo = Repo::new();
    repo.write("docs/old.md", "# Releasing\n\nTag it, then push the tag.\n");
    repo.write("tools/purge.sh", "rm -r build\n");
    repo.commit();
    repo.remember("docs/old.md says how to release", &[]);
    let gone = repo.remember("tools/purge.sh cleans up", &[]);
    repo.git(&["mv", "docs/old.md", "docs/releasing.md"]);
    fs::remove_file(repo.path("tools/purge.sh")).unwrap();
    let advice =
        || json!(groups(&repo).iter().map(|group| &group["recommended"]).collect::<Vec<_>>());
    assert_lacks(&advice().to_string(), "retract");
    repo.commit();
    assert_eq!(advice(), json!(["retract", "adopt"]));
    repo.ok(&["review", "--accept-drafts"]);
    assert_eq!(repo.status(&gone), "stale");
    assert_has(&repo.ok(&["list"]), "anchored    docs/releasing.md says how to release");
}

#[test]
fn a_root_cause_settles_its_dependents() {
    let (repo, root) = Repo::with_port_claim();
    let near = repo.remember("The proxy forwards to 8080", &["--depends", &root, "--no-cite"]);
    repo.remember("The firewall opens 8080", &["--depends", &near, "--no-cite"]);
    let vague = repo.remember("The port needs no root", &["--depends", &root, "--no-cite"]);
    repo.set_port(9090);
    let group = only_group(&repo);
    assert_eq!((items(&group["claims"]).len(), items(&group["dependents"]).len()), (1, 3));

    repo.copy_store("../copy");
    answer(&repo, &group, "adopt");
    let settled = ["The firewall opens 9090", "The port is 9090", "The proxy forwards to 9090"]
        .map(|text| format!("holds: {text}"));
    assert_eq!(standing(&repo)[..3], settled);
    // Nothing says that this one is true of the new port, so it takes a person's word.
    assert_eq!(each(&only_group(&repo)["claims"], "id"), [&vague]);

    let in_copy = |args: &[&str]| repo.json(&[&["--store", "../copy"], args].concat());
    in_copy(&["review", "answer", &root, "adopt-all"]);
    assert_eq!(each(&in_copy(&["list"])["claims"], "status"), ["holds"; 4]);
}

#[test]
fn confirming_or_retracting_a_root_reaches_its_dependents() {
    let (repo, root) = Repo::with_claim_on_the_port("The port is set here");
    let dependent = repo.remember("So nothing else sets it", &["--depends", &root]);
    repo.set_port(9090);
    answer(&repo, &only_group(&repo), "confirm");
    assert_eq!(repo.status(&dependent), "holds");
    repo.set_port(7070);
    answer(&repo, &only_group(&repo), "retract-all");
    assert_eq!([repo.status(&root), repo.status(&dependent)], ["retracted"; 2]);
}

#[test]
fn a_conflict_is_one_group_and_has_advice_only_if_the_evidence_decides() {
    let repo = Repo::new();
    repo.write("a.toml", "cache = \"redis\"\nqueue = \"redis\"\n");
    repo.commit();
    let backed = repo.remember("The cache is the store", &["--cite", "a.toml#cache"]);
    let other = repo.remember("The queue is the store", &["--cite", "a.toml#queue"]);
    repo.ok(&["contradict", &backed, &other]);
    assert_eq!(only_group(&repo)["recommended"], Value::Null);
    repo.write("a.toml", "cache = \"redis\"\nqueue = \"none\"\n");
    assert_eq!(answer(&repo, &only_group(&repo), "recommended")["id"], *backed);
    assert_eq!([repo.status(&backed), repo.status(&other)], ["holds", "retracted"]);
}

#[test]
fn under_a_guard_drafts_wait_as_proposals_and_are_listed_once() {
    let (repo, id) = Repo::with_port_claim();
    repo.ok(&["key", "new", "--no-passphrase"]);
    repo.ok(&["guard", "add", "correct"]);
    repo.set_port(9090);
    let proposals = repo.json_exiting(1, &["review", "--accept-drafts"])["proposals"].clone();
    assert_eq!((repo.status(&id), items(&proposals).len()), ("stale".into(), 1));
    assert_eq!(repo.ok(&["review"]).matches("The port is 9090").count(), 1);
    repo.ok(&["proposal", "approve", text(&proposals[0]["id"])]);
    assert_eq!(standing(&repo), ["holds: The port is 9090"]);
}

#[test]
fn what_is_still_true_can_outlive_its_evidence() {
    let (repo, id) = Repo::with_claim_on_the_port("The API has one port");
    fs::remove_file(repo.path("config.toml")).unwrap();
    repo.refuses(&["confirm", &id], 1, "cannot_recite");
    let settled = answer(&repo, &only_group(&repo), "confirm");
    assert_eq!(settled["status"], "unchecked");
    assert_has(text(&settled["warnings"][0]), "no longer cited, as it is gone: config.toml#port");
}

#[test]
fn questions_and_proposals_are_in_the_queue_until_they_are_decided() {
    let (repo, id) = Repo::with_port_claim();
    let question = repo.id(&["ask", "Which proxy?"]);
    let proposal =
        repo.id(&["proposal", "new", &id, "It is 8080", "--reason", "short", "--unverified"]);
    let listed = repo.ok(&["review"]);
    assert_has(&listed, &format!("holo answer {}", &question[..8]));
    assert_has(&listed, &format!("holo proposal approve {}", &proposal[..8]));
    repo.ok(&["answer", &question, "nginx"]);
    repo.ok(&["proposal", "reject", &proposal, "--reason", "no"]);
    assert_eq!(repo.ok(&["review"]), "nothing needs review\n");
}

#[test]
fn evidence_given_for_one_citation_keeps_the_others() {
    let (repo, _) = Repo::with_port_claim();
    repo.write("old.toml", "host = \"a\"\n");
    let id = repo
        .remember("It is reachable", &["--cite", "config.toml#port", "--cite", "old.toml#host"]);
    fs::remove_file(repo.path("old.toml")).unwrap();
    repo.write("new.toml", "host = \"b\"\nname = \"c\"\n");

    let fixed =
        repo.json(&["correct", &id, "It can be reached", "--reason=r", "--cite=new.toml#host"]);
    assert_has(text(&fixed["warnings"][0]), "other evidence takes its place: old.toml#host");
    assert_eq!(cites(&repo, &id), ["new.toml#host", "config.toml#port"]);

    let only = repo.json(&["confirm", text(&fixed["id"]), "--cite=new.toml#name", "--no-cite"]);
    assert_eq!(cites(&repo, &id), ["new.toml#name"]);
    assert_eq!(items(&only["warnings"]).len(), 2);
}

#[test]
fn an_expiry_can_be_changed_or_removed() {
    let repo = Repo::new();
    let id = repo.remember("Deploys are frozen", &["--expires", "2d"]);
    assert_has(text(&repo.json(&["confirm", &id, "--expires", "2999-01-01"])["expires"]), "2999");
    assert_has(text(&repo.json(&["confirm", &id])["expires"]), "2999");
    assert_eq!(repo.json(&["confirm", &id, "--expires", "never"]).get("expires"), None);
}

#[test]
fn no_text_in_the_queue_can_control_the_terminal() {
    let repo = Repo::new();
    repo.write("a.txt", "one \u{1b}[2J\n");
    repo.commit();
    repo.remember("It says \u{1b}[2J\ng0000000 forged", &["--cite", "a.txt:1"]);
    repo.write("a.txt", "two \u{1b}[2J\n");
    commit_as(&repo, "Clear \u{1b}[2J");
    let listed = repo.ok(&["review"]);
    assert_has(&listed, r"It says \u{1b}[2J\ng0000000 forged");
    assert_has(&listed, r"Clear \u{1b}[2J");
}

/// The only group, after `note` was remembered with `options` and `file` went from one text to the
/// other in a commit.
fn group_after(file: &str, [was, now]: [&str; 2], note: &str, options: &[&str]) -> Value {
    let repo = Repo::new();
    repo.write(file, was);
    repo.commit();
    repo.remember(note, options);
    repo.write(file, now);
    repo.commit();
    only_group(&repo)
}

#[test]
fn another_setting_with_the_same_value_is_no_rename() {
    let advised = |key: &str, texts| {
        let options = ["--cite", &format!("c.toml#{key}")];
        group_after("c.toml", texts, "It is as we want it", &options)["recommended"].clone()
    };
    assert_eq!(advised("max_workers", ["max_workers = 4", "worker_limit = 4"]), "adopt");
    for (key, texts) in [
        ("enable_cache", ["enable_cache = true", "disable_cache = true"]),
        ("timeout_s", ["timeout_s = 30", "timeout_ms = 30"]),
        ("min_workers", ["min_workers = 4", "max_workers = 4"]),
        ("valid_only", ["valid_only = true", "invalid_only = true"]),
        ("prod.port", ["[prod]\nport = 80\n[dev]\nlog = 1", "[prod]\n[dev]\nlog = 1\nport = 80"]),
    ] {
        assert_eq!(advised(key, texts), Value::Null, "{key}");
    }
    let role = |role| format!("def is_{role}(u):\n    return u.role == '{role}'\n");
    let group = group_after("u.py", [&role("admin"), &role("guest")], "`is_admin` is rare", &[]);
    assert_eq!(group["claims"][0]["advice"], Value::Null);
}

#[test]
fn plain_prose_about_a_switch_or_a_timeout_gets_a_certain_draft() {
    for (texts, note, draft) in [
        (["debug = false", "debug = true"], "Debug is off", "Debug is on"),
        (["tls = true", "tls = false"], "TLS is enabled by default", "TLS is disabled by default"),
        (["timeout = 30", "timeout = 45"], "We time out after 30s", "We time out after 45s"),
    ] {
        let advice = &group_after("config.toml", texts, note, &[])["claims"][0]["advice"];
        assert_eq!(*advice, json!({"action": "correct", "text": draft, "certain": true}));
    }
}

#[test]
fn a_key_of_a_file_of_plain_settings_can_be_cited() {
    let texts = ["HOST=a\nPORT=80\n", "HOST=a\nPORT=81\n"];
    let group =
        group_after(".env.example", texts, "We use port 80", &["--cite", ".env.example#PORT"]);
    assert_eq!(group["claims"][0]["advice"]["text"], "We use port 81");
}

#[test]
fn a_confirmation_that_would_be_refused_is_not_offered() {
    let options = |note| {
        let texts = ["debug = false", "debug = true"];
        let group = group_after("c.toml", texts, note, &["--cite", "c.toml#debug"]);
        each(&group["options"], "name").join(" ")
    };
    assert_eq!(options("Debug is off, so traces are hidden"), "correct retract");
    assert_eq!(options("Ops own this flag"), "confirm correct retract");
}

#[test]
fn evidence_that_moved_holds_unless_the_text_says_where_it_was() {
    let repo = Repo::new();
    let parse = "def parse_date(text):\n    return text.split('-')\n";
    repo.write("auth.py", format!("def login():\n    pass\n\n{parse}"));
    repo.write("lib/old.py", "HELPERS = []\n");
    repo.commit();
    repo.remember("Dates are split", &["--cite", "auth.py::parse_date"]);
    repo.remember("auth.py calls `parse_date`", &[]);
    repo.remember("`parse_date` is in auth.py", &[]);
    repo.remember("Helpers are in lib/old.py", &["--cite", "lib/old.py"]);
    repo.write("auth.py", "def login():\n    pass\n");
    repo.write("dates.py", parse);
    repo.git(&["mv", "lib/old.py", "lib/new.py"]);
    repo.commit();

    repo.ok(&["review", "--accept-drafts"]);
    answer(&repo, &only_group(&repo), "adopt");
    let settled = [
        "anchored: `parse_date` is in dates.py",
        "anchored: auth.py calls `parse_date`",
        "holds: Dates are split",
        "holds: Helpers are in lib/new.py",
    ];
    assert_eq!(standing(&repo), settled);
}

#[test]
fn a_draft_starts_from_the_text_of_this_branch() {
    let (repo, _) = Repo::with_port_claim();
    repo.git(&["switch", "--quiet", "--create", "feature"]);
    repo.set_port(9090);
    repo.commit();
    repo.ok(&["review", "--accept-drafts"]);
    repo.git(&["switch", "--quiet", "main"]);
    repo.set_port(7070);
    repo.commit();
    assert_eq!(only_group(&repo)["claims"][0]["advice"]["text"], "The port is 7070");
}

#[test]
fn a_discarded_edit_gets_a_draft_back() {
    let repo = Repo::new();
    repo.set_port(8080);
    repo.commit();
    repo.set_port(9090);
    repo.remember("The port is 9090", &[]);
    repo.set_port(8080);
    assert_eq!(only_group(&repo)["claims"][0]["advice"]["text"], "The port is 8080");
}

#[test]
fn a_proposal_whose_evidence_has_changed_again_says_so() {
    let (repo, _) = Repo::with_port_claim();
    repo.ok(&["key", "new", "--no-passphrase"]);
    repo.ok(&["guard", "add", "correct"]);
    repo.set_port(9090);
    repo.run(&["review", "--accept-drafts"]).exits(1);
    assert_lacks(&repo.ok(&["review"]), "stale at once");
    repo.set_port(7070);
    assert_has(&repo.ok(&["review"]), "it would be stale at once");
}
