//! A holosim chain. Each entry is known by its hash.
//!
//! An original and its corrections are one item. Its revalidations are another, whose every version
//! rests on the version that was checked, so that a correction leaves it stale, as it does in holosim.

use holo_ledger::{Act, Basis, Identity, Item, Step};

use crate::holosim::chain::{
    Chain, Correction, Entry, Error, Revalidation, Role, Thread, Warning, spelled,
};
use crate::holosim::json::Value;
use crate::reading::{Reading, item, say, scope};

const CHECKS_SCOPE: &str = "revalidations";

pub(crate) fn read(chain: &Chain) -> Result<Reading, Error> {
    let warnings = Warning::summary(chain.warnings());
    let mut reading = Reading { warnings, ..Reading::default() };
    let mut failed = 0;
    for thread in &chain.lineage()?.threads {
        match thread.role {
            Role::Statement => {
                reading.items.extend([claim(thread)].into_iter().chain(checks(thread)));
                failed += usize::from(thread.verdict().is_some_and(|it| it.outcome == "FAILED"));
            }
            Role::Malformed => reading.skipped.push("a malformed record"),
            Role::Correction(_) | Role::Revalidation(_) => {
                let records = thread.corrections.len() + thread.revalidations.len();
                reading.skipped.extend(std::iter::repeat_n("about a revalidation", records));
            }
        }
    }
    reading.warnings.extend((failed > 0).then(|| {
        format!("the last check failed for {failed} of these claims: see the scope {CHECKS_SCOPE}")
    }));
    Ok(reading)
}

fn claim(thread: &Thread<'_>) -> Item {
    let original = step(thread.entry, &spelled(thread.entry.statement()));
    let steps = [original].into_iter().chain(thread.corrections.iter().map(correction));
    item(Identity::Id(thread.entry.hash.clone()), None, steps.collect::<Vec<_>>())
}

fn correction(correction: &Correction<'_>) -> Step {
    let reason = spelled(correction.reason);
    let step = step(correction.entry, &spelled(correction.replacement));
    match correction.replacement {
        Value::Null => Step { act: Act::Withdraw(reason), ..step },
        _ => Step { reason: Some(reason), ..step },
    }
}

fn checks(thread: &Thread<'_>) -> Option<Item> {
    let first = thread.revalidations.first()?;
    let steps: Vec<_> = thread.revalidations.iter().map(check).collect();
    Some(item(Identity::Id(first.entry.hash.clone()), scope([CHECKS_SCOPE]), steps))
}

/// It does not quote the claim, which erasing that claim would then leave behind.
fn check(
    &Revalidation { entry, target, subject, outcome, method, evidence }: &Revalidation<'_>,
) -> Step {
    let (method, evidence) = (spelled(method), spelled(evidence));
    let text = format!("Check of holosim entry {}: {outcome} ({method}: {evidence})", target.idx);
    Step {
        reason: Some("checked again".to_owned()),
        basis: Some(Basis { item: target.hash.clone(), step: subject.hash.clone() }),
        ..step(entry, &text)
    }
}

fn step(entry: &Entry, text: &str) -> Step {
    Step { id: Some(entry.hash.clone()), ..say(text, entry.time()) }
}

#[cfg(test)]
mod tests {
    use holo_ledger::{Filter, Import, Imported, Ledger, Status, Workspace};

    use crate::Source;
    use crate::holosim::chain::tests::Script;

    use super::*;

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
            claims.into_iter().find(|it| it.text.as_ref().unwrap().contains(words)).unwrap()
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
        let expected = [
            "[] a -> [1.0]",
            "[] b -> (remeasured)",
            "[revalidations] Check of holosim entry 2: FAILED (a look: the gauge)",
            "skipped: a malformed record",
        ];
        assert_eq!(reading.outline(), expected);
    }

    #[test]
    fn a_chain_that_grew_adds_one_entry_for_each_new_one() {
        let memory = Memory::new();
        let mut script = Script::default().say("same").say("same").check(1, "same", None, "HELD");
        memory.import(&script);
        assert_eq!((memory.entries(), memory.claim("HELD").status), (3, Status::Holds));

        script = script.correct(1, "\"same\"").correct(1, "\"other\"");
        assert_eq!(memory.import(&script).corrections, 2);
        assert_eq!((memory.entries(), memory.claim("HELD").status), (5, Status::Stale));
        let origin = memory.claim("other").origin.unwrap();
        assert_eq!(origin.id.as_deref(), script.lines[4]["hash"].as_str());
        assert_eq!(origin.time, "2025-01-05T00:00:00.25Z".parse().ok());

        script = script.check(1, "other", Some(5), "REVISED");
        memory.import(&script);
        assert_eq!(memory.claim("REVISED").depends, [memory.claim("other").id]);
        assert_eq!((memory.import(&script).imported, memory.entries()), (0, 6));
    }

    #[test]
    fn a_check_of_what_stayed_out_stays_out() {
        let memory = Memory::new();
        let tally = memory.import(&Script::default().say("").check(1, "", None, "HELD"));
        assert_eq!((tally.skipped, memory.entries()), (2, 0));
    }
}
