//! A database or a mirror that is not what it was.

use std::fs;

use holo_ledger::{Filter, Ledger, Status};

use crate::fleet::{Fleet, files_under, remember, texts};

fn with_three_claims() -> (Fleet, Ledger) {
    let fleet = Fleet::on_postgres();
    let host = fleet.host();
    for text in ["One", "Three", "Two"] {
        remember(&host, text);
    }
    (fleet, host)
}

fn refusal(host: &Ledger) -> &'static str {
    host.list(&Filter::default()).expect_err("it is refused").code().as_str()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn damage_is_named_by_row_and_refilled_from_a_mirror() {
    let (fleet, witness) = with_three_claims();
    let bystander = fleet.host();
    texts(&bystander);
    for (damage, row) in [
        ("UPDATE holo_log SET line = replace(line, 'Three', 'Four')", 2),
        ("DELETE FROM holo_log WHERE n = 2", 2),
        (
            r#"UPDATE holo_log SET line = regexp_replace(line, '^.*,"header"', '{"body":null,"header"') WHERE n = 1"#,
            1,
        ),
        ("INSERT INTO holo_log VALUES (4, 'x', 'junk')", 4),
        ("INSERT INTO holo_log SELECT 4, 'x', line FROM holo_log WHERE n = 1", 4),
    ] {
        fleet.server().sql(damage).expect("damage");
        let problems = witness.verify().expect("a report").problems;
        let places: Vec<_> = problems.iter().map(|it| (it.file.as_str(), it.line)).collect();
        assert!(places.contains(&("database", row)), "{damage}: {problems:?}");
        assert_eq!(refusal(&fleet.host()), "damaged", "{damage}");

        assert!(witness.repair(None).expect("a repair").lost.is_empty(), "{damage}");
        for host in [&witness, &bystander, &fleet.host()] {
            assert_eq!(texts(host), ["One", "Three", "Two"], "{damage}");
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_rolled_back_database_is_noticed_and_both_histories_are_kept() {
    let (fleet, witness) = with_three_claims();
    fleet.server().sql("DELETE FROM holo_log WHERE n = 3").expect("a rollback");
    assert_eq!(refusal(&witness), "damaged");
    let newcomer = fleet.host();
    remember(&newcomer, "Later");
    assert_eq!(refusal(&witness), "damaged");

    assert_eq!(witness.repair(None).expect("a repair").refilled, 1);
    remember(&newcomer, "Last");
    assert_eq!(texts(&witness), ["Last", "Later", "One", "Three", "Two"]);
    assert!(newcomer.verify().expect("a report").warnings.iter().any(|it| it.contains("forks")));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn what_no_copy_holds_is_recorded_as_lost() {
    let (fleet, _) = with_three_claims();
    fleet.server().sql("DELETE FROM holo_log WHERE n = 2").expect("damage");
    assert_eq!(fleet.host().repair(None).expect("a repair").lost.len(), 1);
    let claims = fleet.host().list(&Filter::default()).expect("a list");
    assert_eq!(claims.iter().map(|it| it.status).collect::<Vec<_>>(), [Status::Unknown; 2]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_damaged_mirror_is_fetched_again() {
    let (_fleet, host) = with_three_claims();
    for (round, content) in ["", "junk\n"].into_iter().enumerate() {
        for segment in files_under(&host.dir().join("log")) {
            fs::write(segment, content).expect("damage");
        }
        remember(&host, &format!("Round {round}"));
        assert_eq!(texts(&host).len(), 4 + round);
    }
}
