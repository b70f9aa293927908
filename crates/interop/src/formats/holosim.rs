//! A holosim chain. Each entry is known by its hash.
//!
//! An original and its corrections are one item, and a revalidation is a check of one of its steps.

use holo_holosim::chain::{
    Chain, Correction, Entry, Error, Outcome, Revalidation, Role, Thread, Warning, text_of,
};
use holo_holosim::json::Value;
use holo_ledger::proposal::Review;
use holo_ledger::{Act, Identity, Item, SourceCheck, Status, Step};

use crate::reading::{Reading, item, say};

pub(crate) fn read(chain: &Chain) -> Result<Reading, Error> {
    let warnings = Warning::summary(chain.warnings());
    let mut reading = Reading { warnings, ..Reading::default() };
    let mut failed = 0;
    for thread in &chain.lineage()?.threads {
        match thread.role {
            Role::Statement => {
                reading.items.push(claim(thread));
                failed += usize::from(
                    thread.latest_check().is_some_and(|check| check.outcome == Outcome::Failed),
                );
            }
            Role::Malformed => reading.skipped.push("a malformed record"),
            Role::Correction(_) | Role::Revalidation(_) => {
                let records = thread.corrections.len() + thread.revalidations.len();
                reading.skipped.extend(std::iter::repeat_n("about a revalidation", records));
            }
        }
    }
    reading.warnings.extend((failed > 0).then(|| {
        format!("the last check failed for {failed} of the chain's claims: see `holo review`")
    }));
    Ok(reading)
}

fn claim(thread: &Thread<'_>) -> Item {
    let original = step(thread.entry, &text_of(thread.entry.statement()));
    let mut steps: Vec<_> =
        [original].into_iter().chain(thread.corrections.iter().map(correction)).collect();
    for revalidation in &thread.revalidations {
        let version = thread
            .corrections
            .partition_point(|correction| correction.entry.idx <= revalidation.subject.idx);
        steps[version].checks.push(check(revalidation));
    }
    item(Identity::Id(thread.entry.hash.clone()), None, steps)
}

fn correction(correction: &Correction<'_>) -> Step {
    let reason = text_of(correction.reason);
    let step = step(correction.entry, &text_of(correction.replacement));
    match correction.replacement {
        Value::Null => Step { act: Act::Withdraw(reason), ..step },
        _ => Step { reason: Some(reason), ..step },
    }
}

fn check(&Revalidation { entry, outcome, method, evidence, .. }: &Revalidation<'_>) -> SourceCheck {
    let found = match outcome {
        Outcome::Held => Status::Holds,
        Outcome::Failed => Status::Stale,
        Outcome::Revised | Outcome::Unavailable => Status::Unknown,
    };
    let account = format!("{} ({}: {})", outcome.name(), text_of(method), text_of(evidence));
    SourceCheck { id: entry.hash.clone(), time: entry.time(), found, account }
}

fn step(entry: &Entry, text: &str) -> Step {
    let named = |field: &str| entry.authority()?.get(field)?.as_str().map(str::to_owned);
    let review =
        Review { approval_reference: named("approval_reference"), reviewer: named("reviewer") };
    Step { id: Some(entry.hash.clone()), review, ..say(text, entry.time()) }
}

#[cfg(test)]
mod tests {
    use holo_holosim::chain::Script;
    use holo_ledger::{EntryView, Filter, Grounds, Import, Imported, Ledger, Shown, Workspace};

    use super::*;
    use crate::Source;

    struct Memory(Ledger, #[expect(dead_code, reason = "it holds the store")] tempfile::TempDir);

    impl Memory {
        fn new() -> Self {
            let dir = tempfile::tempdir().unwrap();
            Self(Ledger::create(Workspace::at(dir.path()).unwrap(), None).unwrap(), dir)
        }

        fn import(&self, script: &Script) -> Imported {
            let text = script.text();
            let source = Source::open(text.as_bytes(), "-".as_ref(), None).unwrap();
            source.import(&self.0, &Import::default()).unwrap().tally
        }

        fn entries(&self) -> usize {
            self.0.replay(None, None).unwrap().len()
        }

        fn claim(&self, words: &str) -> holo_ledger::ClaimView {
            let claims = self.0.list(&Filter::default()).unwrap();
            claims.into_iter().find(|claim| claim.text.as_ref().unwrap().contains(words)).unwrap()
        }

        fn history(&self, words: &str) -> Vec<EntryView> {
            match self.0.show(&self.claim(words).id.to_string()).unwrap() {
                Shown::Claim(lineage) => lineage.history,
                other => panic!("{other:?}"),
            }
        }

        fn kinds(&self, words: &str) -> Vec<String> {
            self.history(words).iter().map(|entry| entry.kind.to_string()).collect()
        }
    }

    #[test]
    fn every_record_becomes_a_step() {
        let script = Script::default()
            .say(r#"{"type": "service_append", "content": "a"}"#)
            .say("b")
            .correct(1, "[1.0]")
            .check(2, "b", None, "FAILED")
            .correct(2, "null")
            .correct(5, "0");
        let reading = read(&Chain::parse(script.text().as_bytes()).unwrap()).unwrap();
        let expected = ["[] a -> [1.0]", "[] b -> (remeasured)", "skipped: a malformed record"];
        assert_eq!(reading.outline(), expected);
    }

    #[test]
    fn a_chain_that_grew_adds_one_entry_for_each_new_one() {
        let memory = Memory::new();
        let mut script = Script::default().say("same").say("same").check(1, "same", None, "HELD");
        memory.import(&script);
        assert_eq!((memory.entries(), memory.claim("same").status), (3, Status::Unchecked));

        script = script.correct(1, "\"same\"").correct(1, "\"other\"");
        assert_eq!(memory.import(&script).corrections, 2);
        assert_eq!(memory.entries(), 5);
        let origin = memory.claim("other").origin.unwrap();
        assert_eq!(origin.id.as_deref(), script.lines[4]["hash"].as_str());
        assert_eq!(origin.time, "2025-01-05T00:00:00.25Z".parse().ok());

        script = script.check(1, "other", Some(5), "REVISED");
        assert_eq!(memory.import(&script).verdicts, 1);
        assert_eq!(memory.history("other")[4].about, [memory.claim("other").id]);
        assert_eq!((memory.import(&script).imported, memory.entries()), (0, 6));
    }

    #[test]
    fn a_check_of_what_stayed_out_stays_out() {
        let memory = Memory::new();
        let tally = memory.import(&Script::default().say("").check(1, "", None, "HELD"));
        assert_eq!((tally.skipped, memory.entries()), (1, 0));
    }

    #[test]
    fn a_failed_check_leaves_a_claim_stale_until_one_passes() {
        let memory = Memory::new();
        let mut script = Script::default().say("pump").check(1, "pump", None, "FAILED");
        memory.import(&script);
        let claim = memory.claim("pump");
        assert_eq!((claim.status, claim.confirmed), (Status::Stale, None));
        assert_eq!(claim.reasons, ["failed its check in holosim at 2025-01-02T00:00:00Z"]);
        let verdict = &memory.history("pump")[1];
        assert_eq!(verdict.reason.as_deref(), Some("FAILED (a look: the gauge)"));
        assert_eq!(verdict.time, "2025-01-02T00:00:00.25Z".parse().unwrap());
        assert_eq!(memory.kinds("pump"), ["claim", "verdict", "lapse"]);

        let later = [
            ("UNAVAILABLE", Status::Stale),
            ("HELD", Status::Unchecked),
            ("UNAVAILABLE", Status::Unchecked),
            ("FAILED", Status::Stale),
        ];
        for (outcome, status) in later {
            script = script.check(1, "pump", None, outcome);
            assert_eq!(memory.import(&script).imported, 1);
            assert_eq!(memory.claim("pump").status, status, "{outcome}");
            let entries = memory.entries();
            assert_eq!((memory.import(&script).imported, memory.entries()), (0, entries));
        }
    }

    #[test]
    fn a_failure_that_was_dealt_with_is_only_history() {
        let memory = Memory::new();
        let script = Script::default()
            .say("pump")
            .check(1, "pump", None, "FAILED")
            .correct(1, "\"valve\"")
            .say("tank")
            .check(4, "tank", None, "FAILED");
        memory.import(&script);
        assert_eq!(memory.kinds("valve"), ["claim", "verdict", "correction"]);
        assert_eq!(memory.claim("valve").status, Status::Unchecked);

        let mut grounds = Grounds::default();
        grounds.exact = true;
        memory.0.confirm(&[memory.claim("tank").id.to_string()], &grounds).unwrap();
        memory.import(&script.check(4, "tank", None, "UNAVAILABLE"));
        assert_eq!(memory.claim("tank").status, Status::Unchecked);
    }

    #[test]
    fn a_reviewer_is_kept_for_the_entry_that_names_one() {
        let authority = r#""authority": {"reviewer": "ops", "approval_reference": "T-7"}"#;
        let script = Script::default()
            .say(&format!(r#"{{"type": "service_append", "content": "pump", {authority}}}"#))
            .say(&format!(r#"{{"content": "tank", {authority}}}"#));
        let memory = Memory::new();
        memory.import(&script);
        let named = Review { approval_reference: Some("T-7".into()), reviewer: Some("ops".into()) };
        assert_eq!(memory.claim("pump").review, named);
        assert_eq!(memory.claim("tank").review, Review::default());
    }
}
