//! What the command line cannot arrange: a clock that stands or goes back, and a false entry.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use holo_chain::EntryId;
use holo_evidence::{Request, Workspace};
use holo_identity::Digest;
use holo_receipts::Record;
use holo_receipts::episode::Completion;
use jiff::Timestamp;
use tempfile::TempDir;

use super::*;
use crate::read::under;
use crate::sources::System;
use crate::{Ledger, Sources};

struct Clock(AtomicI64);

impl Sources for Clock {
    fn now(&self) -> Timestamp {
        Timestamp::from_second(self.0.load(Ordering::Relaxed)).unwrap()
    }

    fn random(&self) -> [u8; 16] {
        System.random()
    }
}

fn opened() -> (TempDir, Ledger, Arc<Clock>, EntryId) {
    let (dir, clock) = (tempfile::tempdir().unwrap(), Arc::new(Clock(100.into())));
    let ledger = Ledger::create(Workspace::at(dir.path()).unwrap(), None).unwrap();
    let ledger = ledger.with_sources(clock.clone());
    let cite = vec![Request::Absent("lock".into())];
    let plan = EpisodePlan { name: "Quiet".into(), cite, ..EpisodePlan::default() };
    let id = ledger.open_episode(&plan).unwrap().id;
    (dir, ledger, clock, id)
}

#[test]
fn snapshots_within_one_tick_are_ordered_and_an_earlier_time_is_refused() {
    let (_dir, ledger, clock, id) = opened();
    let observe =
        || ledger.observe_episode(&id.to_string()).map(drop).map_err(|error| error.code().as_str());
    assert_eq!([observe(), observe()], [Ok(()), Ok(())]);
    clock.0.store(99, Ordering::Relaxed);
    assert_eq!(observe(), Err("clock_went_back"));

    assert_eq!(ledger.open_episodes().unwrap()[0].snapshots, 3);
    ledger.complete_episode(&id.to_string(), None).unwrap();
    assert!(ledger.open_episodes().unwrap().is_empty());
}

#[test]
fn a_completion_entry_is_not_taken_at_its_word() {
    for names_its_true_certificate in [false, true] {
        let (_dir, ledger, _, root) = opened();
        let id = root.to_string();
        let incomplete = ledger.complete_episode(&id, None).unwrap().certificate.id();
        let certificate = if names_its_true_certificate { incomplete } else { Digest::of(b"") };
        let observations = vec![ledger.episode(&id).unwrap().observations[0].id];
        let mut transaction = ledger.begin().unwrap();
        let completion = Record::Completion(Completion { certificate, observations });
        transaction.append(completion, under(root)).unwrap();
        transaction.commit().unwrap();

        assert_eq!(ledger.episode(&id).unwrap().episode.status, EpisodeStatus::Invalid);
        assert_eq!(ledger.complete_episode(&id, None).unwrap_err().code(), "other_certificate");
        assert_eq!(ledger.compare_episode(&id, None).unwrap_err().code(), "other_certificate");
    }
}
