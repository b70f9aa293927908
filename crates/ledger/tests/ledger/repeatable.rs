//! With time and randomness supplied, a run repeats byte for byte.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use holo_ledger::{Correct, Focus, HandoffPlan, Ledger, Remember, Sources, Workspace};
use jiff::Timestamp;

struct Counter(AtomicU8);

impl Sources for Counter {
    fn now(&self) -> Timestamp {
        Timestamp::UNIX_EPOCH
    }

    fn random(&self) -> [u8; 16] {
        [self.0.fetch_add(1, Ordering::Relaxed); 16]
    }
}

/// The last line written, whose id covers everything before it.
fn run(seed: u8) -> Result<String, Box<dyn Error>> {
    let dir = tempfile::tempdir()?;
    let ledger = Ledger::create(Workspace::at(dir.path())?, None)?;
    let ledger = ledger.with_sources(Arc::new(Counter(seed.into())));
    let id = ledger.remember(&Remember::new("The port is 8080"))?.claim.id.to_string();
    ledger.correct(&id, &Correct::new("The port is 9090", "it moved"))?;
    Ok(ledger.handoff(&HandoffPlan::new("Move the proxy too"), &Focus::default())?.file)
}

#[test]
fn the_same_sources_give_the_same_ledger() -> Result<(), Box<dyn Error>> {
    assert_eq!(run(0)?, run(0)?);
    assert_ne!(run(0)?, run(100)?);
    Ok(())
}
