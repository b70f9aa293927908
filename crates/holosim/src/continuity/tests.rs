use super::json::Escape;
use super::*;

fn fixture() -> Fixture {
    let expected = Expected { benchmark_id: "café".into(), ..Expected::default() };
    Fixture::new(expected).expect("a fixture")
}

/// A condition with `from` changed to `to`.
fn condition(from: &str, to: &str) -> Result<Condition, Error> {
    let text = r#"{"type": "holo_continuity_condition", "version": 1, "fixture_hash": "HASH",
        "condition_id": "mine", "recovered_claim_ids": ["a", "a "],
        "claimed_current_claim_ids": ["b"], "preserved_uncertainty_claim_ids": [],
        "reconstructed_lineage_edges": [["c", "d"], ["d", "c"]],
        "stale_continuation_decision": "BLOCK"}"#;
    assert!(text.contains(from));
    Condition::read(&text.replace(from, to).replace("HASH", fixture().hash()), &fixture())
}

#[test]
fn a_fixture_reads_back_until_it_is_edited() {
    let text = fixture().document().indented(Escape::Ascii);
    assert_eq!(Fixture::read(&text), Ok(fixture()));
    let edited =
        |from, to| Fixture::read(&text.replace(from, to)).map_err(|error| error.code().as_str());
    assert_eq!(edited("block\": false", "block\": true"), Err("broken_seal"));
    assert_eq!(edited("{", "{\"note\": 1,"), Err("broken_seal"));
    assert_eq!(edited("baseline_benchmark", "baseline_result"), Err("wrong_shape"));
}

#[test]
fn a_condition_reads_back_with_its_ids_untrimmed_and_its_edges_ordered() {
    let read = condition("\"version\": 1", "\"version\": 1.0").expect("a condition");
    let text = read.document(&fixture()).expect("a document").compact(Escape::Raw);
    assert_eq!(Condition::read(&text, &fixture()), Ok(read));
}

#[test]
fn a_condition_outside_the_schema_is_refused_by_name() {
    for (from, to, cause) in [
        ("holo_continuity", "other", "`type`"),
        ("\"version\": 1", "\"version\": 2", "`version`"),
        ("HASH", "00", "`fixture_hash`"),
        ("\"mine\"", "\"\\u001c \"", "`condition_id` has a blank"),
        ("\"mine\",", "\"mine\", \"extra\": 0,", "extra"),
        ("\"condition_id\": \"mine\",", "", "condition_id"),
        ("\"a \"", "\"a\"", "`recovered_claim_ids` repeats"),
        ("[\"b\"]", "[\"\"]", "`claimed_current_claim_ids` has a blank"),
        ("[]", "[7]", "preserved_uncertainty_claim_ids"),
        ("[\"d\", \"c\"]", "[\"c\", \"d\"]", "`reconstructed_lineage_edges` repeats"),
        ("[\"d\", \"c\"]", "[\"d\", \"c\", \"e\"]", "reconstructed_lineage_edges"),
        ("BLOCK", "block", "stale_continuation_decision"),
    ] {
        let message = condition(from, to).expect_err(to).to_string();
        assert!(message.contains(cause), "{message}");
    }
}
