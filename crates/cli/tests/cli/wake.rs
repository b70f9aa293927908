//! `holo wake`, and the inbox, policy and cycles that go with it.

mod days;

use std::fmt::Write as _;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Repo, assert_has, assert_lacks, each, files_under, fixture, items, text};

fn turn_on(repo: &Repo, options: &[&str]) {
    repo.ok(&["key", "new", "--no-passphrase"]);
    repo.ok(&[&["policy", "set"], options].concat());
}

/// A claim whose port has moved, under the standard policy.
fn moved_port() -> (Repo, String) {
    let (repo, id) = Repo::with_port_claim();
    turn_on(&repo, &[]);
    repo.set_port(9090);
    (repo, id)
}

fn questions(repo: &Repo) -> Value {
    repo.json(&["inbox"])["questions"].clone()
}

fn debts(repo: &Repo) -> Value {
    repo.json(&["cycles"])["agents"][0]["debts"].clone()
}

fn at_rest() -> Value {
    json!({"coh": 0, "flux": 1})
}

#[test]
fn with_no_policy_it_only_reports_and_says_what_turns_it_on() {
    let (repo, _) = Repo::with_port_claim();
    repo.set_port(9090);
    let log = repo.log();
    let said = repo.ok(&["wake"]);
    assert_has(&said, "1 stale claim");
    assert_has(&said, "`holo key new && holo policy set`");
    assert_eq!((repo.log(), questions(&repo)), (log, json!([])));

    turn_on(&repo, &[]);
    assert_eq!(repo.json(&["wake"])["raised"], 1);
    repo.ok(&["policy", "withdraw"]);
    assert_eq!(repo.json(&["wake"])["acted"], false);
}

#[test]
fn a_changed_value_is_drafted_once_and_adopted_by_an_answer() {
    let (repo, id) = moved_port();
    let drafted = repo.json(&["wake"])["drafted"].clone();
    let again = repo.json(&["wake"]);
    assert_eq!((&again["drafted"], &again["raised"]), (&json!([]), &json!(0)));
    assert_eq!((&again["kinds"][3]["found"], repo.status(&id)), (&json!(0), "stale".into()));

    let question = &questions(&repo)[0];
    assert_eq!(each(&question["options"], "name"), ["adopt", "correct", "retract", "dismiss"]);
    assert_eq!(question["claims"][0]["advice"]["proposal"], drafted[0]);
    repo.refuses(&["inbox", "answer", &id, "7"], 2, "no_such_option");
    repo.refuses(&["inbox", "answer", &id, "correct"], 2, "usage");
    repo.refuses(&["inbox", "answer", &id, "adopt", "--text", "lost"], 2, "usage");
    repo.refuses(&["inbox", "answer", &id, "adopt", "--cite", "config.toml"], 2, "usage");
    let claim = repo.json(&["inbox", "answer", &id[..8], "recommended"]);
    assert_eq!((text(&claim["text"]), text(&claim["status"])), ("The port is 9090", "holds"));
    repo.refuses(&["inbox", "answer", &id, "adopt"], 1, "resolved");

    assert_eq!(repo.json(&["cycles"])["agents"][0]["cycles"][0]["kind"], "answer");
    assert_ne!(debts(&repo), at_rest());
    assert_eq!(repo.json(&["wake"])["resolved"], 1);
    assert_eq!(debts(&repo), at_rest());
    repo.ok(&["cycles", "--verify"]);
}

#[test]
fn of_500_stale_claims_the_inbox_holds_the_few_that_matter() {
    let repo = Repo::new();
    let files = ["It was handed over", "It comes first", "Much rests on it", "notes.txt"];
    for file in &files {
        repo.write(file, "before\n");
    }
    let cited = |text| repo.remember(text, &["--cite", text]);
    let carried = cited("It was handed over");
    repo.ok(&["handoff", "--objective", "Go on"]);
    let (pinned, base) = (cited("It comes first"), cited("Much rests on it"));
    repo.ok(&["pin", &pinned]);
    repo.remember("It rests on that", &["--depends", &base]);
    let (tabs, spaces) = (repo.remember("Use tabs", &[]), repo.remember("Use spaces", &[]));
    repo.ok(&["contradict", &tabs, &spaces, "--reason", "one or the other"]);
    let mut bulk = String::new();
    for n in 0..496 {
        writeln!(bulk, "{}", json!({"text": format!("Fact {n}"), "cite": ["notes.txt"]})).unwrap();
    }
    repo.write("../bulk.jsonl", bulk);
    repo.ok(&["import", "../bulk.jsonl"]);
    turn_on(&repo, &[]);
    for file in &files {
        repo.write(file, "after\n");
    }

    let woke = repo.json(&["wake"]);
    assert_eq!((&woke["stale"], &woke["conflicts"]), (&json!(500), &json!(1)));
    let asked = questions(&repo);
    assert_eq!(each(&asked, "id"), [&pinned, &spaces, &base, &carried]);
    let queue = repo.json(&["review"])["groups"].clone();
    assert_eq!(each(&asked, "key"), each(&queue, "key")[..4]);
    assert_eq!(repo.json(&["wake"])["raised"], 0);
    assert_eq!(items(&repo.json(&["review"])["claims"]).len(), 502);
}

#[test]
fn each_answer_does_what_it_says() {
    let repo = Repo::new();
    repo.write("a.txt", "red\n");
    repo.write("b.txt", "here\n");
    repo.commit();
    let cited = |text, file| repo.remember(text, &["--cite", file]);
    let (right, wrong) = (cited("It has a colour", "a.txt"), cited("Its red is not blue", "a.txt"));
    let (gone, dull) = (cited("It is kept", "b.txt"), cited("It is short", "a.txt"));
    turn_on(&repo, &["--questions", "20"]);
    repo.write("a.txt", "blue\n");
    fs::remove_file(repo.path("b.txt")).unwrap();
    repo.ok(&["wake"]);
    assert_eq!(
        each(&questions(&repo), "question"),
        ["Are these 3 claims still right?", "Is this still right? \"It is kept\""]
    );

    let answer =
        |args: &[&str]| repo.json(&[&["inbox", "answer"], args].concat())["status"].clone();
    assert_eq!(answer(&[&dull, "dismiss"]), "stale");
    assert_eq!(answer(&[&right, "1"]), "holds");
    assert_eq!(answer(&[&wrong, "correct", "--text", "It is blue"]), "holds");
    assert_eq!(answer(&[&gone, "retract"]), "retracted");
    assert_eq!(repo.json(&["wake"])["waiting"], 0);
    assert_eq!(repo.ids("review", &[], "claims"), [dull]);
}

#[test]
fn a_dismissed_claim_silences_no_other_with_the_same_cause() {
    let (repo, dull) = Repo::with_port_claim();
    let other = repo.remember("Clients dial 8080", &["--cite", "config.toml#port"]);
    turn_on(&repo, &[]);
    repo.set_port(9090);
    repo.ok(&["inbox", "answer", &dull, "dismiss"]);
    assert_eq!(repo.json(&["wake"])["raised"], 1);
    let question = &questions(&repo)[0];
    assert_eq!(each(&question["claims"], "id"), [&other]);
    repo.ok(&["inbox", "answer", text(&question["key"]), "adopt"]);
    assert_eq!([repo.status(&other), repo.status(&dull)], ["holds", "stale"]);
}

#[test]
fn arbitration_keeps_one_side_of_either_kind_of_conflict() {
    let (repo, id) = Repo::with_port_claim();
    let other = repo.remember("There is no port", &[]);
    repo.ok(&["contradict", &id, &other, "--reason", "they differ"]);
    turn_on(&repo, &[]);
    repo.ok(&["wake"]);
    assert_eq!(repo.id(&["inbox", "answer", &other, &format!("keep-{}", &id[..8])]), id);
    assert_eq!([repo.status(&id), repo.status(&other)], ["holds", "retracted"]);

    repo.copy_store("../copy");
    let ours = repo.correct(&id, "The port is 8080, for ever", &[]);
    repo.correct(&id, "The port is 8080, for now", &["--store", "../copy"]);
    repo.ok(&["sync", "../copy"]);
    assert_eq!(repo.json(&["wake"])["raised"], 1);
    let kept = repo.json(&["inbox", "answer", &ours, "keep"]);
    assert_eq!(
        (text(&kept["text"]), text(&kept["status"])),
        ("The port is 8080, for ever", "holds")
    );
}

#[test]
fn a_claim_fixed_elsewhere_resolves_its_question_and_a_relapse_is_no_news() {
    let (repo, id) = moved_port();
    repo.ok(&["wake"]);
    repo.set_port(8080);
    assert_eq!(questions(&repo), json!([]));
    assert_eq!(repo.json(&["wake"])["resolved"], 1);
    repo.set_port(9090);
    let woke = repo.json(&["wake"]);
    assert_eq!((&woke["raised"], &woke["waiting"]), (&json!(0), &json!(1)));
    repo.correct(&id, "It listens on 9090", &[]);
    assert_eq!(questions(&repo), json!([]));
}

#[test]
fn a_rejected_draft_is_neither_filed_nor_offered_again() {
    let (repo, _) = moved_port();
    let drafted = repo.json(&["wake"])["drafted"].clone();
    repo.ok(&["proposal", "reject", text(&drafted[0]), "--reason", "no"]);
    assert_eq!(repo.json(&["wake"])["drafted"], json!([]));
    assert_eq!(questions(&repo)[0]["claims"][0]["advice"], Value::Null);
}

#[test]
fn guards_apply_to_answers() {
    let (repo, id) = moved_port();
    repo.ok(&["guard", "add", "correct"]);
    let drafted = repo.json(&["wake"])["drafted"].clone();
    repo.refuses(&["inbox", "answer", &id, "adopt"], 1, "proposed");
    assert_eq!(
        repo.json_exiting(1, &["inbox", "answer", &id, "correct", "--text=It moved"])["error"]["code"],
        "proposed"
    );
    assert_eq!(repo.status(&id), "stale");

    repo.ok(&["proposal", "approve", text(&drafted[0]), "--out", "../permit"]);
    repo.ok(&["inbox", "answer", &id, "adopt", "--permit", "../permit"]);
    assert_eq!(repo.status(&id), "holds");
    assert_eq!(repo.json(&["wake"])["debts"], at_rest());
}

#[test]
fn policy_and_instructions_change_only_on_a_permit_for_that_very_change() {
    let repo = Repo::new();
    repo.refuses(&["policy", "set"], 2, "no_key");
    repo.ok(&["key", "new", "../stranger", "--no-passphrase"]);
    repo.refuses(&["policy", "set", "--key", "../stranger"], 1, "unknown_key");
    repo.ok(&["key", "new", "--no-passphrase"]);
    let terms = repo.json(&["policy", "set", "--allow", "draft=0", "--dry-run"]);
    let (action, target) = (text(&terms["action"]), text(&terms["target"]));
    repo.ok(&["permit", "issue", "--action", action, "--target", target, "--out", "../permit"]);
    repo.refuses(&["policy", "set", "--permit", "../permit"], 1, "wrong_target");
    assert_eq!(repo.json(&["policy"])["policy"], Value::Null);
    let set = ["policy", "set", "--allow", "draft=0", "--permit", "../permit"];
    assert_eq!(repo.json(&set)["policy"]["kinds"].get("draft"), None);
    repo.refuses(&set, 1, "used");

    repo.refuses(
        &["policy", "instruct", "tone", "Be brief", "--key", "../stranger"],
        1,
        "unknown_key",
    );
    assert_eq!(
        repo.json(&["policy", "instruct", "tone", "Be brief"])["instructions"]["tone"],
        "Be brief"
    );
    assert_eq!(repo.json(&["policy", "instruct", "tone", "--remove"])["instructions"], json!({}));
    repo.refuses(
        &["policy", "describe", "host", "A laptop", "--agent", "wkae"],
        2,
        "unknown_agent",
    );
    repo.ok(&["policy", "describe", "host", "A laptop"]);
    repo.refuses(&["policy", "describe", "host", "A server"], 1, "refused");
    assert_eq!(repo.json(&["wake"])["debts"], at_rest());
}

#[test]
fn it_runs_only_allowed_checks_and_only_when_their_files_changed() {
    let repo = Repo::new();
    let check = "git grep --untracked --quiet ready";
    repo.write("state.txt", "ready\n");
    let id = repo.remember("It is ready", &["--check", check]);
    turn_on(&repo, &[]);
    let ran = || repo.json(&["wake"])["kinds"][0]["completed"].clone();
    assert_eq!((ran(), repo.status(&id)), (json!(0), "unknown".into()));
    repo.ok(&["allow", check]);
    assert_eq!([ran(), ran()], [1, 0]);
    repo.write("state.txt", "later\n");
    assert_eq!(repo.json(&["wake"])["raised"], 1);
}

#[test]
#[cfg(unix)]
fn the_users_command_gets_each_question_once_as_text_on_its_input() {
    let repo = Repo::new();
    repo.set_port(8080);
    repo.remember("$(touch made) \u{1b}[2J is on 8080", &["--cite", "config.toml#port"]);
    turn_on(&repo, &[]);
    repo.set_port(9090);
    repo.refuses(&["wake", "--notify", "mail 'a"], 2, "invalid_notify");
    assert_has(
        text(&repo.json_exiting(3, &["wake", "--notify", "false"])["failures"][0]),
        "notify",
    );

    for place in ["notify", ".holo/notify", ".git/holo/notify"] {
        repo.write(place, "touch made");
    }
    repo.write("../home/holo/notify", "tee -a sent");
    assert_eq!([&repo.json(&["wake"])["notified"], &repo.json(&["wake"])["notified"]], [1, 0]);
    let sent = repo.read("../home/holo/sent");
    assert_eq!(sent.matches("stale] \"$(touch made)").count(), 1, "{sent}");
    assert_lacks(&sent, "\u{1b}");
    assert!(!repo.path("made").exists() && !repo.path("../home/holo/made").exists());
}

#[test]
fn an_erased_claim_leaves_no_text_with_the_agent() {
    let repo = Repo::new();
    repo.set_port(8080);
    let id = repo
        .remember("Zanzibar is on 8080", &["--cite", "config.toml#port", "--scope", "zanzibar"]);
    turn_on(&repo, &[]);
    repo.set_port(9090);
    assert_eq!(repo.json(&["wake"])["raised"], 1);
    repo.ok(&["erase", &id, "--reason", "private", "--yes"]);
    for file in files_under(&repo.store()) {
        assert_lacks(&String::from_utf8_lossy(&fs::read(file).unwrap()).to_lowercase(), "zanzibar");
    }
    assert_eq!(questions(&repo), json!([]));
}

#[test]
fn the_timer_lets_answers_in_and_reports_its_health_on_loopback() {
    let (repo, id) = moved_port();
    repo.refuses(&["wake", "--every", "0s"], 2, "usage");
    let mut command = repo.command(&["wake", "--json", "--every", "50ms", "--times", "2000"]);
    let mut timer = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(timer.stdout.take().unwrap()).lines();
    let mut replies = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let url = replies.next().unwrap()["health"].clone();
    assert_eq!(replies.next().unwrap()["raised"], 1);

    let port = text(&url).strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches("/health");
    let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    stream.write_all(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    repo.ok(&["inbox", "answer", &id, "adopt"]);
    let saw_it = replies.any(|woke| woke["resolved"] == 1);
    timer.kill().unwrap();
    timer.wait().unwrap();

    assert!(saw_it);
    assert_has(&response, "200 OK");
    assert_has(&response, r#""status":"ok""#);
    assert_eq!(repo.json(&["wake"])["debts"], at_rest());
}

#[test]
fn a_halted_cycle_stays_in_view_until_it_is_settled() {
    let repo = Repo::new();
    repo.remember("Git runs", &["--check", "git --version"]);
    repo.ok(&["allow", "git --version"]);
    repo.ok(&["recheck"]);
    turn_on(&repo, &[]);
    // A directory where the check's result belongs makes running it fail.
    let files = files_under(&repo.home().join("holo/checks"));
    let result = files.iter().find(|it| it.extension().is_some_and(|it| it == "result")).unwrap();
    fs::remove_file(result).unwrap();
    fs::create_dir(result).unwrap();
    assert_eq!(repo.json_exiting(3, &["wake"])["halted"], 1);
    fs::remove_dir(result).unwrap();
    assert_eq!(repo.json(&["wake"])["halted"], 1);
    assert_has(&repo.ok(&["cycles"]), "check, halted in run");
    assert_has(&repo.ok(&["cycles"]), "wake: 1 cycle is unfinished");
    assert_has(&repo.ok(&["cycles", "--settle"]), "wake: nothing is unfinished");
    assert_eq!(debts(&repo), at_rest());
}

#[test]
fn an_open_episode_gets_a_snapshot_from_each_wake() {
    let repo = Repo::new();
    repo.set_port(8080);
    repo.ok(&["episode", "open", "Port", "--cite", "config.toml#port"]);
    let snapshots = || repo.json(&["episode", "list"])["episodes"][0]["snapshots"].clone();
    repo.ok(&["wake"]);
    assert_eq!(snapshots(), 1);
    turn_on(&repo, &[]);
    assert_has(&repo.ok(&["wake"]), "took 1 snapshot");
    assert_eq!(snapshots(), 2);
}

/// It was left with a policy, an instruction, unfolded door calls, a dismissal and unsent notices.
#[test]
fn the_frozen_engine_opens_and_goes_on() {
    let repo = Repo::without_git();
    repo.copy_in(&fixture("agent-1"), ".holo");
    repo.set_port(9090);
    let kinds = json!({"draft": 32, "observe": 8, "raise": 1, "recheck": 1});
    let shown = repo.json(&["policy"]);
    assert_eq!(shown["policy"], json!({"fuel": 42, "kinds": kinds, "messages": 4}));
    assert_eq!(
        [&shown["instructions"]["tone"], &shown["description"]["host"]],
        ["Be brief", "A laptop"]
    );
    let agent = &repo.json(&["cycles", "--verify", "--limit", "3"])["agents"][0];
    assert_eq!(each(&agent["cycles"], "kind"), ["arbitration", "dismiss", "adoption"]);
    assert_eq!(agent["debts"]["flux"], 4);
    assert_eq!(each(&questions(&repo), "question"), ["Is this still right? \"The port is 8080\""]);

    let woke = repo.json(&["wake", "--notify", "git hash-object --stdin"]);
    let counts = ["stale", "raised", "resolved", "notified"].map(|count| woke[count].clone());
    assert_eq!(counts, [2, 0, 2, 1]);
    assert_eq!((&woke["drafted"], &woke["debts"]), (&json!([]), &at_rest()));
    repo.ok(&["cycles", "--verify"]);
}

#[test]
fn a_damaged_engine_is_reported_and_can_fall_back() {
    let (repo, _) = moved_port();
    repo.ok(&["wake"]);
    let state = repo.store().join("agent/wake/state");
    repo.write(state.join(repo.read(state.join("current")).trim()).join("state.json"), "{}");
    repo.refuses(&["wake"], 3, "engine_damaged");
    repo.ok(&["cycles", "--fall-back"]);
    assert_eq!(repo.json(&["wake"])["waiting"], 1);

    let journal = repo.store().join("agent/wake/journal/00000001.jsonl");
    repo.write(&journal, repo.read(&journal).replacen("fresh", "fresk", 1));
    assert_eq!(
        repo.json_exiting(1, &["cycles", "--verify"])["agents"][0]["gates"][0]["passed"],
        false
    );
}

#[test]
fn a_claim_is_not_asked_about_while_its_branch_waits() {
    let (repo, _) = Repo::with_port_claim();
    turn_on(&repo, &[]);
    repo.git(&["switch", "--quiet", "--create", "feature"]);
    repo.write("new.toml", "on = true\n");
    repo.commit();
    repo.remember("The feature is on", &["--cite", "new.toml#on"]);
    repo.git(&["switch", "--quiet", "main"]);
    repo.ok(&["wake"]);
    assert_eq!(questions(&repo), json!([]));
    repo.git(&["merge", "--quiet", "feature"]);
    repo.git(&["rm", "--quiet", "new.toml"]);
    repo.commit();
    repo.ok(&["wake"]);
    assert_eq!(each(&questions(&repo)[0]["claims"], "text"), ["The feature is on"]);
}

#[test]
#[cfg(unix)]
fn neither_a_draft_nor_a_notice_carries_an_ignored_value_or_a_private_note() {
    let (repo, _) = Repo::with_port_claim();
    repo.remember("My tunnel uses 8080", &["--private", "--cite", "config.toml#port"]);
    turn_on(&repo, &[]);
    repo.write(".gitignore", "config.toml\n");
    repo.git(&["rm", "--quiet", "--cached", "config.toml"]);
    repo.write("config.toml", "port = 271828182\n");

    let woke = repo.json(&["wake", "--notify", "tee ../sent"]);
    assert_eq!((items(&woke["drafted"]).len(), &woke["notified"]), (1, &json!(2)));
    let sent = repo.read("../sent");
    assert_has(&sent, "The port is 8080");
    assert_has(&sent, "Private notes, which only");
    assert_lacks(&sent, "tunnel");
    assert_lacks(&(sent + &repo.ok(&["export"])), "271828182");
    assert_has(&repo.ok(&["inbox"]), "→ My tunnel uses 271828182");
}
