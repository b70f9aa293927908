//! `holo soak`. Each predicate holds on one real soak, and bites on that soak's records, altered.

use std::sync::LazyLock;

use holo_identity::Digest;
use holo_lab::soak::{self, Evidence, Report, UsageError};
use serde_json::{Value, json};

use crate::support::{Repo, Run, each};

const DIGEST: &str = "96641a0369546b85838e998391ff75de623ad3ac7f01849a2a2774dd6e254899";

/// It is run inside a repository with an author, by an agent, none of which may show.
static REAL: LazyLock<(Value, Evidence)> = LazyLock::new(|| {
    let repo = Repo::without_store();
    repo.write("scratch/.keep", "");
    let mut command = repo.command(&["soak", "--json", "--evidence", "../evidence.json"]);
    command.env("TMPDIR", repo.path("scratch")).env("GIT_AUTHOR_NAME", "Another");
    command.env("HOLO_CLIENT", "an-agent").env("TZ", "Asia/Kathmandu");
    let report = Run::of(&mut command, b"").exits(0).json();
    assert_eq!(crate::support::files_under(&repo.path("scratch")).len(), 1);
    (report, serde_json::from_str(&repo.read("../evidence.json")).expect("the evidence"))
});

fn altered(alter: impl FnOnce(&mut Evidence)) -> Result<Report, UsageError> {
    let mut evidence = REAL.1.clone();
    alter(&mut evidence);
    Report::judge(&evidence)
}

#[track_caller]
fn assert_verdict(name: &str, passed: bool, alter: impl FnOnce(&mut Evidence)) {
    let report = altered(alter).expect("evidence of the right kinds");
    let verdict = report.predicates.iter().find(|it| it.name == name).expect("that predicate");
    assert_eq!((verdict.passed, report.all_gates_pass), (passed, passed), "{verdict:?}");
    assert_eq!(report.deterministic_digest.to_string() == DIGEST, passed);
}

fn other() -> Digest {
    Digest::of(b"other")
}

fn torn(evidence: &mut Evidence) -> &mut soak::Interruption {
    evidence.interruptions.iter_mut().find(|it| it.cut == "torn_pointer").expect("that cut")
}

fn found(interruption: &mut soak::Interruption) -> &mut soak::Committed {
    interruption.commit.found.as_mut().expect("a checkpoint")
}

macro_rules! predicates {
    ($($name:literal: $holds:ident { $($bites:ident: $alter:expr,)+ })+) => {$(
        #[test]
        fn $holds() {
            assert_verdict($name, true, |_| ());
        }
        $(
            #[test]
            fn $bites() {
                assert_verdict($name, false, $alter);
            }
        )+
    )+};
}

predicates! {
    "P1_closure": closure_holds {
        closure_bites_on_one_breach: |it| it.baselines[0].turns[7].residual = 1.0,
        closure_bites_on_nan: |it| it.baselines[0].turns[7].residual = f64::NAN,
        closure_bites_on_no_turns: |it| it.baselines[0].turns.clear(),
    }
    "P2a_determinism": determinism_holds {
        determinism_bites_on_one_hash: |it| it.baselines[1].turns[9].trace = other(),
        determinism_bites_on_a_shorter_run: |it| it.baselines[1].turns.truncate(11),
        determinism_bites_on_no_turns: |it| it.baselines = Default::default(),
    }
    "P2b_reboot_transparency": reboot_transparency_holds {
        reboot_transparency_bites_before_the_reboot: |it| it.rebooted.turns[1].trace = other(),
        reboot_transparency_bites_after_the_reboot: |it| it.rebooted.turns[11].trace = other(),
        reboot_transparency_bites_on_a_reboot_at_the_end: |it| it.rebooted.reboot = Some(12),
    }
    "P3_bounded_resources": bounded_resources_holds {
        bounded_resources_bites_on_growth: |it| it.baselines[0].turns[11].entries = 10_000,
        bounded_resources_bites_on_shrinking: |it| it.baselines[0].turns[11].entries = 1,
        bounded_resources_bites_on_old_checkpoints: |it| it.baselines[0].turns[4].generations = 3,
    }
    "P4_recovery_determinism": recovery_determinism_holds {
        recovery_determinism_bites_on_differing_tails: |it| torn(it).recoveries[1].turns[2].trace = other(),
        recovery_determinism_bites_on_agreeing_wrongly: |it| for run in &mut torn(it).recoveries {
            run.turns[2].trace = other();
        },
        recovery_determinism_bites_on_no_recovery: |it| it.interruptions.clear(),
    }
    "P4_commit_point": commit_point_holds {
        commit_point_bites_on_a_missing_count: |it| torn(it).commit.found = None,
        commit_point_bites_on_a_wrong_count: |it| found(torn(it)).turns += 1,
        commit_point_bites_on_other_claims: |it| found(torn(it)).head = other(),
    }
    "P4_arbitrary_interruption": arbitrary_interruption_holds {
        arbitrary_interruption_bites_on_a_wrong_count: |it| found(&mut it.interruptions[0]).turns -= 1,
        arbitrary_interruption_bites_on_differing_tails: |it| it.interruptions[1].recoveries[0].turns[0].trace = other(),
        arbitrary_interruption_bites_on_empty_tails: |it| for run in &mut it.interruptions[3].recoveries {
            run.turns.clear();
        },
        arbitrary_interruption_bites_on_a_skipped_turn: |it| for run in &mut it.interruptions[0].recoveries {
            run.reboot = Some(4);
        },
        arbitrary_interruption_bites_on_a_breach: |it| it.interruptions[1].recoveries[1].turns[3].residual = 1.0,
        arbitrary_interruption_bites_on_nan: |it| it.interruptions[1].recoveries[1].turns[3].residual = f64::NAN,
        arbitrary_interruption_bites_on_no_cut_points: |it| it.interruptions.clear(),
    }
    "P5a_recall_precision": recall_precision_holds {
        recall_precision_bites_on_a_missing_rank: |it| it.probes[0].rank = None,
        recall_precision_bites_on_a_low_rank: |it| it.probes[1].rank = Some(6),
        recall_precision_bites_on_no_reboot_between: |it| for probe in &mut it.probes {
            probe.registered = 3;
        },
        recall_precision_bites_on_no_maintenance: |it| it.probes.retain(|probe| !probe.after_reindex),
        recall_precision_bites_on_no_probes: |it| it.probes.clear(),
    }
    "P5b_anchor_stability": anchor_stability_holds {
        anchor_stability_bites_on_collapse: |it| it.baselines[0].turns[11].distance = 0.0,
        anchor_stability_bites_on_freezing: |it| for turn in &mut it.baselines[0].turns {
            turn.movement = Some(0.0);
        },
        anchor_stability_bites_on_nan: |it| it.baselines[0].turns[5].distance = f64::NAN,
        anchor_stability_bites_on_one_sample: |it| it.baselines[0].turns.truncate(3),
    }
    "P5c_coherence": coherence_holds {
        coherence_bites_on_an_empty_answer: |it| it.baselines[0].turns[8].output.clear(),
        coherence_bites_on_one_answer: |it| for turn in &mut it.baselines[0].turns {
            turn.output = "the same".into();
        },
        coherence_bites_on_one_lap: |it| it.baselines[0].turns.truncate(6),
    }
}

#[test]
fn the_report_is_whole_and_its_digest_is_pinned() {
    let (report, evidence) = &*REAL;
    assert_eq!(report["deterministic_digest"], DIGEST);
    assert_eq!([&report["n_turns"], &report["reboot_turn"]], [12, 3]);
    assert_eq!(
        (&report["not_covered"], each(&report["predicates"], "name").len()),
        (&json!([]), 10)
    );
    let cuts: Vec<_> =
        evidence.interruptions.iter().map(|it| (&*it.cut, it.commit.expected.turns)).collect();
    assert_eq!(
        cuts,
        [("partial_gen", 3), ("full_gen_before_swap", 3), ("torn_pointer", 3), ("after_swap", 4)]
    );
    let first_after = &evidence.rebooted.turns[3];
    assert_eq!((first_after.boot, first_after.movement), (1, None));
}

#[test]
fn the_digest_covers_what_was_skipped_and_no_measurement() {
    let digest =
        |alter: fn(&mut Evidence)| altered(alter).unwrap().deterministic_digest.to_string();
    assert_eq!(digest(|it| it.baselines[0].turns[2].peak_rss = Some(1)), DIGEST);
    assert_ne!(
        digest(|it| it.not_covered.push(soak::Skipped { leg: "a".into(), reason: "b".into() })),
        DIGEST
    );
}

#[test]
fn evidence_of_the_wrong_kind_is_a_usage_error() {
    let Evidence { baselines: [plain, _], rebooted, .. } = &REAL.1;
    assert!(soak::determinism(plain, rebooted).is_err());
    assert!(
        soak::bounded_resources(rebooted).is_err() && soak::anchor_stability(rebooted).is_err()
    );
    assert!(soak::reboot_transparency(plain, plain).is_err());
    assert!(soak::recovery_determinism(plain, &REAL.1.baselines).is_err());

    let repo = Repo::without_git();
    repo.refuses(&["soak", "--reboot-at", "0"], 2, "usage");
    repo.refuses(&["soak", "--turns", "6"], 2, "usage");
    repo.refuses(&["soak", "--reboot-at", "10"], 2, "usage");
}

/// The kills come in the turn that drafts and asks, so one of them leaves a full outbox.
#[test]
fn without_its_session_the_real_system_diverges_at_the_reboot_and_nowhere_else() {
    let args = ["soak", "--turns", "7", "--reboot-at", "2", "--no-session"];
    let report = Repo::without_git().json_exiting(1, &args);
    let failed =
        crate::support::items(&report["predicates"]).iter().filter(|it| it["passed"] == false);
    let failed: Vec<_> = failed.map(|it| (&it["name"], &it["metrics"])).collect();
    let metrics = json!({"first_divergence": 2, "post_reboot_transparent": false});
    assert_eq!(failed, [(&json!("P2b_reboot_transparency"), &metrics)]);
}
