//! Guarded writes, proposals and verified corrections.

use std::{fs, thread};

use serde_json::{Value, json};

use crate::support::{Repo, assert_has, assert_lacks, each, files_under, items, text};

const NEW_PORT: &str = "The port is 9090";
/// A second copy of the store, which none of the guards cover.
const OTHER: [&str; 2] = ["--store", "../other"];

impl Repo {
    /// Makes and trusts the key that signs by default, and guards `writes`.
    fn guard_writes(&self, writes: &[&str]) {
        self.ok(&["key", "new", "--no-passphrase"]);
        if !writes.is_empty() {
            self.ok(&[&["guard", "add"], writes].concat());
        }
    }

    /// Runs a guarded write, and returns the proposal that it became.
    #[track_caller]
    fn proposed(&self, args: &[&str]) -> String {
        let error = &self.json_exiting(1, args)["error"];
        assert_eq!(error["code"], "proposed", "{error}");
        text(&error["proposals"][0]["id"]).to_owned()
    }

    fn propose_port(&self, id: &str, options: &[&str]) -> String {
        self.id(&[&["proposal", "new", id, NEW_PORT, "--reason", "it moved"], options].concat())
    }

    fn approve(&self, id: &str) -> Value {
        self.json(&["proposal", "approve", id])
    }

    fn sign_for(&self, id: &str) {
        self.ok(&["proposal", "approve", id, "--out", "../permit"]);
    }

    fn open_proposals(&self) -> Vec<String> {
        self.ids("proposal", &["list"], "proposals")
    }

    fn usable_texts(&self) -> Vec<String> {
        each(&self.json(&["resume"])["usable"], "text").into_iter().map(str::to_owned).collect()
    }

    fn on_other(&self, args: &[&str]) -> Value {
        self.json(&[&OTHER, args].concat())
    }

    fn send_to_other(&self) {
        self.on_other(&["init"]);
        self.write("../sent", self.ok(&["export"]));
        self.on_other(&["import", "../sent"]);
    }

    fn fetch_from_other(&self) {
        self.write("../fetched", self.ok(&[&OTHER[..], &["export"]].concat()));
        self.ok(&["import", "../fetched"]);
    }

    fn holds_bytes(&self, secret: &str) -> bool {
        let has = |bytes: Vec<u8>| bytes.windows(secret.len()).any(|it| it == secret.as_bytes());
        files_under(&self.store()).iter().any(|file| has(fs::read(file).expect("a readable file")))
    }
}

/// A claim whose cited port has moved since, and a key to approve with.
fn moved_port(guards: &[&str]) -> (Repo, String) {
    let (repo, id) = Repo::with_port_claim();
    repo.guard_writes(guards);
    repo.set_port(9090);
    (repo, id)
}

#[test]
fn each_guarded_write_waits_as_one_proposal_until_it_is_approved() {
    let (repo, id) = Repo::with_claim_on_the_port("The port is fixed");
    let [doomed, wrong] = ["Deploys are manual", "Tests are slow"].map(|it| repo.remember(it, &[]));
    let handoff = repo.id(&["handoff", "--objective", "Move the port"]);
    repo.guard_writes(&["remember", "correct", "retract", "erase", "reopen"]);
    repo.set_port(9090);
    for (write, status) in [
        (&["remember", "Logs rotate daily", "--expires", "30d"][..], json!("unchecked")),
        (&["confirm", &id], json!("holds")),
        (&["correct", &id, NEW_PORT, "--reason", "it moved"], json!("holds")),
        (&["retract", &wrong, "--reason", "not so"], json!("retracted")),
        (&["erase", &doomed, "--reason", "private", "--yes"], json!("erased")),
        (&["resume", &handoff, "--reopen"], Value::Null),
    ] {
        let claims = repo.json(&["list"]);
        let proposal = repo.proposed(write);
        let log = repo.log();
        assert_eq!(repo.proposed(write), proposal, "{write:?}");
        assert_eq!((repo.log(), repo.json(&["list"])), (log, claims), "{write:?}");
        assert_eq!(repo.ids("review", &[], "proposals"), [&*proposal]);
        repo.refuses(&["proposal", "apply", &proposal], 1, "permit_required");

        let applied = repo.approve(&proposal);
        assert_eq!((text(&applied["status"]), &applied["result"]["status"]), ("applied", &status));
        repo.refuses(&["proposal", "approve", &proposal], 1, "not_open");
        if status.is_null() {
            repo.ok(&["resume", text(&applied["written"])]);
        }
    }
    repo.ok(&["verify"]);
}

#[test]
fn a_permit_applies_only_the_change_that_it_was_signed_for() {
    let (repo, _) = moved_port(&["remember"]);
    let proposal = repo.proposed(&["remember", "Logs rotate daily"]);
    let other = repo.proposed(&["remember", "Logs never rotate"]);
    repo.sign_for(&proposal);
    let permit = ["--permit", "../permit"];
    for write in [
        &["remember", "Logs never rotate"][..],
        &["remember", "Logs rotate weekly"],
        &["remember", "Logs rotate daily", "--scope", "ops"],
        &["proposal", "apply", &other],
    ] {
        repo.refuses(&[write, &permit].concat(), 1, "wrong_target");
    }
    assert_eq!(repo.status(&repo.remember("Logs rotate daily", &permit)), "unchecked");
    assert_eq!(repo.open_proposals(), [other]);
}

#[test]
fn a_reviewer_is_recorded_and_grants_nothing() {
    let (repo, id) = moved_port(&["remember"]);
    let named = ["--reviewer", "Tester", "--approval-reference", "ticket 12"];
    let proposal = repo.proposed(&[&["remember", "Logs rotate daily"], &named[..]].concat());
    assert_eq!(repo.approve(&proposal)["result"]["reviewer"], "Tester");
    let corrected = repo.correct(&id, NEW_PORT, &named);
    assert_eq!(repo.json(&["show", &corrected])["approval_reference"], "ticket 12");
}

#[test]
fn no_other_way_in_slips_round_a_guard() {
    let repo = Repo::new();
    let [ours, theirs] = ["It is red", "It is blue"].map(|it| repo.remember(it, &[]));
    repo.ok(&["contradict", &ours, &theirs]);
    repo.guard_writes(&["remember", "retract"]);
    let claims = repo.json(&["list"]);

    let settle =
        repo.proposed(&["correct", &ours, "It is teal", "--reason", "both", "--also", &theirs]);
    let change = json!({"kind": "note", "text": "From the page"});
    repo.write(
        "../draft",
        json!({"format": "holo-draft/1", "head": [], "change": change}).to_string(),
    );
    repo.proposed(&["apply", "../draft"]);
    repo.write("../notes.jsonl", r#"{"text": "From the bulk form"}"#);
    repo.write("NOTES.md", "- From another system\n");
    for file in ["../notes.jsonl", "NOTES.md", "NOTES.md"] {
        let report = repo.json_exiting(1, &["import", file]);
        assert_eq!((&report["imported"], &report["proposed"]), (&json!(0), &json!(1)));
    }
    let client = json!({"name": "agent", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let call = json!({"name": "remember", "arguments": {"text": "From an agent"}});
    let session = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}),
    ];
    let replies = repo.pipe(&["mcp"], session.map(|it| it.to_string() + "\n").concat());
    assert_has(&replies.stdout, r#""code":"proposed""#);

    let open = repo.open_proposals();
    assert_eq!((open.len(), repo.json(&["list"])), (5, claims));
    let ids: Vec<_> = open.iter().map(String::as_str).collect();
    repo.ok(&[&["proposal", "approve"], &ids[..]].concat());
    assert_eq!((repo.usable_texts().len(), repo.status(&theirs)), (5, "retracted".to_owned()));
    assert_eq!(repo.json(&["import", "NOTES.md"])["skipped"], 1);

    // Erasing one side takes the proposal with it, and the retraction stays approved.
    repo.ok(&["erase", &ours, "--reason", "private", "--yes"]);
    assert_eq!(repo.json(&["show", &settle])["text"], Value::Null);
    assert_eq!(repo.status(&theirs), "retracted");
}

#[test]
fn what_arrives_without_a_permit_is_unapproved_until_a_person_accepts_it() {
    let repo = Repo::new();
    let [old, corrected, retracted] = ["Old", "Kept", "Gone"].map(|it| repo.remember(it, &[]));
    let handoff = repo.id(&["handoff", "--objective", "Tidy up"]);
    repo.send_to_other();
    repo.guard_writes(&["remember", "correct", "retract", "reopen"]);
    let new = repo.on_other(&["remember", "Planted", "--reviewer", "Tester"])["id"].clone();
    repo.on_other(&["correct", &corrected, "Bent", "--reason", "approved by the owner"]);
    repo.on_other(&["retract", &retracted, "--reason", "approved by the owner"]);
    let reopened = repo.on_other(&["resume", &handoff, "--reopen"])["handoff"]["id"].clone();
    repo.fetch_from_other();

    assert_eq!(repo.usable_texts(), ["Old"]);
    assert_eq!(each(&repo.json(&["review"])["claims"], "status"), ["unapproved"; 3]);
    assert_eq!(repo.listed(&["--status", "unapproved"]).len(), 3);
    assert_eq!(repo.json(&["search", "planted"])["hits"][0]["status"], "unapproved");
    assert_eq!(repo.json_exiting(1, &["resume", text(&reopened)])["gate"]["status"], "invalid");
    repo.refuses(&["proposal", "approve", &old], 2, "nothing_to_approve");

    for id in [text(&new), &corrected, &retracted, text(&reopened)] {
        repo.approve(id);
    }
    assert_eq!(repo.usable_texts(), ["Bent", "Planted", "Old"]);
    assert_eq!(repo.status(&retracted), "retracted");
    repo.ok(&["resume", text(&reopened)]);

    repo.write("../home/holo/trusted_keys", "");
    assert_eq!(repo.usable_texts(), ["Old"]);
}

#[test]
fn only_an_approved_successor_or_a_retraction_ends_the_flag() {
    let repo = Repo::new();
    repo.send_to_other();
    repo.guard_writes(&["remember"]);
    let [one, two] =
        ["One", "Two"].map(|it| text(&repo.on_other(&["remember", it])["id"]).to_owned());
    repo.fetch_from_other();
    repo.ok(&["confirm", &one]);
    let reworded = repo.correct(&one, "One more", &[]);
    assert_eq!(repo.status(&one), "unapproved");

    repo.ok(&["retract", &two, "--reason", "not ours"]);
    repo.approve(&repo.propose_port(&reworded, &["--unverified"]));
    assert_eq!([repo.status(&one), repo.status(&two)], ["unchecked", "retracted"]);
}

#[test]
fn what_a_trusted_key_approved_on_another_copy_counts_here() {
    let (repo, id) = moved_port(&["correct"]);
    repo.send_to_other();
    let proposal = repo.on_other(&["proposal", "new", &id, NEW_PORT, "--reason", "it moved"]);
    repo.on_other(&["proposal", "approve", text(&proposal["id"])]);
    repo.fetch_from_other();
    assert_eq!(repo.usable_texts(), [NEW_PORT]);
}

#[test]
fn a_verified_correction_is_checked_signed_applied_and_looked_at_again() {
    let (repo, id) = moved_port(&[]);
    let proposal = repo.propose_port(&id, &[]);
    assert_eq!(repo.propose_port(&id, &[]), proposal);
    let checked = repo.json(&["proposal", "verify", &proposal]);
    assert_eq!((text(&checked["status"]), &checked["accepted"]), ("verified", &json!(false)));
    assert_eq!(repo.status(&id), "stale");
    repo.refuses(&["proposal", "apply", &proposal], 1, "permit_required");
    repo.refuses(&["proposal", "reobserve", &proposal], 1, "not_verified");

    let run = repo.run(&["proposal", "approve", &proposal]).exits(0);
    for shown in ["The port is 8080", NEW_PORT, "was 8080, is now 9090", "verified_correction"] {
        assert_has(&run.stderr, shown);
    }
    let version = repo.id(&["show", &id]);
    let log = repo.log();
    assert_eq!(repo.json(&["proposal", "reobserve", &version])["status"], "confirmed");
    repo.set_port(7070);
    assert_eq!(repo.json_exiting(1, &["proposal", "reobserve", &proposal])["status"], "changed");
    repo.write("config.toml", "port = = 9090");
    assert_eq!(repo.json_exiting(1, &["proposal", "reobserve", &proposal])["status"], "unresolved");
    assert_eq!(repo.log(), log);
    repo.correct(&version, "The port is unset", &["--no-cite"]);
    repo.refuses(&["proposal", "reobserve", &proposal], 1, "not_the_head");
}

#[test]
fn checks_that_do_not_pass_cannot_be_signed() {
    let (repo, id) = moved_port(&[]);
    let verdict = |options: &[&str]| {
        let proposal = repo.propose_port(&id, options);
        let refusal = repo.json_exiting(1, &["proposal", "approve", &proposal]);
        assert_eq!(refusal["error"]["code"], "unverified");
        text(&repo.json_exiting(1, &["proposal", "verify", &proposal])["status"]).to_owned()
    };
    assert_eq!(verdict(&["--no-cite"]), "unresolved");
    repo.set_port(7070);
    assert_eq!(verdict(&[]), "insufficient");
    repo.set_port(8080);
    let dependent = repo.remember("Clients dial that port", &["--depends", &id]);
    assert_eq!(verdict(&["--keep", &dependent]), "regression");
}

#[test]
fn a_command_runs_only_once_it_is_allowed() {
    let (repo, id) = moved_port(&[]);
    let command = "git config --file ../ran ran.once yes";
    let proposal = repo.propose_port(&id, &["--check", command]);
    let checked = repo.json_exiting(1, &["proposal", "verify", &proposal]);
    assert_eq!((text(&checked["status"]), items(&checked["not_allowed"]).len()), ("unresolved", 1));
    assert!(!repo.path("../ran").exists());
    repo.ok(&["allow", command]);
    assert_eq!(repo.approve(&proposal)["action"], "verified_correction");
    assert!(repo.path("../ran").exists());
}

#[test]
fn a_permit_is_void_once_its_evidence_or_its_claim_has_changed() {
    let (repo, id) = moved_port(&[]);
    let proposal = repo.propose_port(&id, &[]);
    repo.sign_for(&proposal);
    let apply = ["proposal", "apply", &proposal, "--permit", "../permit"];
    repo.set_port(7070);
    repo.refuses(&apply, 1, "evidence_changed");
    repo.correct(&id, "The port is 7070", &[]);
    assert_has(&repo.refuses(&apply, 1, "not_open"), "outdated");
    assert!(repo.open_proposals().is_empty());
}

#[test]
fn a_plain_permit_cannot_skip_the_checks() {
    let (repo, id) = moved_port(&[]);
    let proposal: holo_ledger::EntryId = repo.propose_port(&id, &[]).parse().expect("an id");
    let target = holo_identity::Digest::tagged("holo/proposal", proposal.0.as_bytes()).to_string();
    repo.ok(&["permit", "issue", "--action", "correct", "--target", &target, "--out", "../permit"]);
    let apply = ["proposal", "apply", &proposal.to_string(), "--permit", "../permit"];
    repo.refuses(&apply, 1, "unverified");
}

#[test]
fn of_racing_appliers_exactly_one_commits() {
    let (repo, id) = moved_port(&[]);
    let proposal = repo.propose_port(&id, &[]);
    repo.sign_for(&proposal);
    let apply = || repo.run(&["proposal", "apply", &proposal, "--permit", "../permit"]).exit;
    let mut exits = thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(apply)).map(|racer| racer.join().expect("an exit"))
    });
    exits.sort_unstable();
    assert_eq!(exits, [0, 1, 1, 1].map(Some));
}

#[test]
fn two_observers_are_two_copies_and_must_agree() {
    let (repo, id) = moved_port(&[]);
    let proposal = repo.propose_port(&id, &[]);
    let verify = ["proposal", "verify", &proposal];
    let approve = ["proposal", "approve", &proposal, "--two-observers"];
    repo.ok(&verify);
    assert_eq!(repo.json_exiting(1, &approve)["error"]["code"], "one_observer");

    repo.send_to_other();
    repo.set_port(8080);
    repo.json_exiting(1, &[&OTHER[..], &verify].concat());
    repo.set_port(9090);
    repo.fetch_from_other();
    let compared = repo.json_exiting(1, &["proposal", "compare", &proposal]);
    assert_eq!(compared["status"], "conflicted");
    assert_eq!(each(&compared["observations"], "mark"), ["support", "correction"]);
    assert_eq!(repo.json_exiting(1, &approve)["error"]["code"], "no_consensus");

    repo.on_other(&verify);
    repo.fetch_from_other();
    assert_eq!(repo.json(&["proposal", "compare", &proposal])["status"], "justified");
    assert_eq!(repo.json(&approve)["result"]["status"], "holds");
}

#[test]
fn a_rejected_proposal_does_not_come_back_unasked() {
    let (repo, _) = moved_port(&["remember"]);
    let write = ["remember", "Logs rotate daily"];
    let proposal = repo.proposed(&write);
    repo.ok(&["proposal", "reject", &proposal, "--reason", "they do not"]);
    assert_has(&repo.refuses(&write, 1, "proposed"), "rejected: \"they do not\"");
    repo.refuses(&["proposal", "approve", &proposal], 1, "not_open");
    repo.ok(&["proposal", "reject", &proposal, "--undo"]);
    assert_eq!(repo.approve(&proposal)["status"], "applied");
}

#[test]
fn erasing_a_claim_erases_the_proposals_about_it() {
    let (repo, _) = moved_port(&["remember", "correct", "erase"]);
    let first = repo.proposed(&["remember", "The codeword is zebra"]);
    repo.proposed(&["remember", "the codeword is zebra", "--expires", "1d"]);
    repo.proposed(&["remember", "The codeword is zebra", "--private"]);
    let id = text(&repo.approve(&first)["written"]).to_owned();
    let change = repo.proposed(&["correct", &id, "It is okapi", "--reason", "zebra leaked"]);
    for proposal in [&first, &change] {
        repo.refuses(&["erase", proposal, "--reason", "gone", "--yes"], 2, "part_of_claim");
    }
    let erasure = repo.proposed(&["erase", &id, "--reason", "gone", "--yes"]);
    assert_lacks(repo.log().lines().last().expect("the proposal"), "zebra");
    assert!(repo.holds_bytes("zebra") && repo.holds_bytes("okapi"));

    repo.approve(&erasure);
    assert!(!repo.holds_bytes("zebra") && !repo.holds_bytes("okapi"));
    assert!(repo.open_proposals().is_empty());
    repo.ok(&["verify"]);
}

#[test]
fn a_proposal_about_a_private_note_stays_private() {
    let (repo, shared) = moved_port(&["remember", "correct"]);
    let note = repo.approve(&repo.proposed(&["remember", "I like zebras", "--private"]));
    let id = text(&note["written"]);
    let keep = ["proposal", "new", &shared, NEW_PORT, "--reason", "it moved", "--keep", id];
    repo.refuses(&keep, 1, "private");
    repo.approve(&repo.proposed(&["correct", id, "I like okapis", "--reason", "taste"]));
    assert_has(&repo.ok(&["list"]), "I like okapis [private]");
    for sent in [repo.log(), repo.ok(&["export"]), repo.ok(&["export", "--markdown"])] {
        assert_lacks(&sent, "I like");
    }
}

#[test]
fn an_approved_private_change_retracts_a_shared_claim_without_its_reason() {
    let repo = Repo::new();
    let shared = repo.remember("The migration has a lead", &[]);
    let note = repo.remember("The lead is leaving", &["--private"]);
    repo.ok(&["contradict", &shared, &note]);
    repo.guard_writes(&["retract"]);
    let retract = ["retract", &note, "--reason", "told in confidence", "--also", &shared];
    repo.approve(&repo.proposed(&retract));
    assert_eq!(repo.status(&shared), "retracted");
    assert_lacks(&repo.ok(&["export"]), "confidence");
}

#[test]
fn a_credential_is_not_proposed_either() {
    let (repo, id) = moved_port(&["retract"]);
    let url = ["postgres://app:", "hunter2hunter2", "@db/app"].concat();
    repo.refuses(&["retract", &id, "--reason", &url], 2, "credential");
}
