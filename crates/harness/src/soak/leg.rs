//! One leg of a soak: the real ledger and the real wake, with a fixed clock and fixed randomness.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use holo_agent::host::Home;
use holo_agent::wake::{self, WakeReport, Waker, standard_policy};
use holo_cycle::Call;
use holo_disk::Disk;
use holo_identity::Digest;
use holo_lab::soak::Committed;
use holo_ledger::authority::{Config, Permit, Statement, Terms};
use holo_ledger::{Ledger, Sources, Workspace};
use holo_permits::PublicKey;
use jiff::{SignedDuration, Timestamp};

use super::inputs::Input;
use crate::Error;

/// Of the engine's turns, this many set the policy.
const SETUP_TURNS: usize = 1;

/// A lap is a day, so the daily allowance rolls over.
const TURN: SignedDuration = SignedDuration::from_hours(4);

/// Signs the policy of each run. This crate cannot sign, so its caller does.
pub struct Signer {
    /// The key that the runs trust. It is trusted only inside their scratch directories.
    pub key: PublicKey,
    /// Signs a statement with that key.
    pub sign: Box<Sign>,
}

type Sign = dyn Fn(&Statement) -> Result<Permit, String> + Sync;

/// A directory with a workspace, its store, and a configuration directory of its own.
pub(super) struct Leg {
    dir: PathBuf,
    disk: Disk,
    sources: Arc<FixedSources>,
}

/// Watches the turns of a leg.
#[allow(unused_variables, reason = "the names document the defaults")]
pub(super) trait Observer {
    fn booted(&mut self) {}

    /// The input of `turn` is durable, and its wake is about to begin.
    fn acknowledged(&mut self, turn: usize, ledger: &Ledger) -> Result<(), Error>;

    fn woke(
        &mut self,
        turn: usize,
        ledger: &Ledger,
        home: &Home,
        woke: &WakeReport,
    ) -> Result<(), Error> {
        Ok(())
    }
}

/// Time and chance, as functions of the turn alone.
#[derive(Default)]
struct FixedSources(AtomicUsize);

impl Leg {
    pub(super) fn at(dir: PathBuf) -> Self {
        Self { dir, disk: Disk::default(), sources: Arc::default() }
    }

    /// Sends the engine's writes through `disk`.
    pub(super) fn on(self, disk: Disk) -> Self {
        Self { disk, ..self }
    }

    /// Makes the directory, and sets the standard policy as a person would: on a permit.
    pub(super) fn create(self, signer: &Signer) -> Result<Self, Error> {
        let made = fs::create_dir(&self.dir).and_then(|()| fs::create_dir(self.dir.join("work")));
        made.map_err(Error::file(&self.dir))?;
        Ledger::create(self.workspace()?, None)?;
        Config::at(self.dir.join("config")).trust(signer.key.clone())?;

        let (ledger, home) = self.open()?;
        let call = Call::StandingPolicy { policy: Some(standard_policy()) };
        let sign = |(action, target)| {
            (signer.sign)(&ledger.permits().prepare(&Terms::new(action, target))?)
                .map_err(Error::Signing)
        };
        let permit = call.permit().map(sign).transpose()?;
        let mut waker = Waker::new(&ledger, home.open_when_free()?);
        waker.call(&call, permit).and_then(|_| waker.stop())?;
        Ok(self)
    }

    /// Builds the runtime from disk, runs `turns`, and drops it without a word.
    pub(super) fn run(
        &self,
        turns: Range<usize>,
        observer: &mut impl Observer,
    ) -> Result<(), Error> {
        let (ledger, home) = self.open()?;
        let mut waker = Waker::new(&ledger, home.open_when_free()?);
        // What a committed turn left in the outbox belongs to that turn.
        self.sources.0.store(turns.start.saturating_sub(1), Ordering::Relaxed);
        waker.file_drafts()?;
        observer.booted();
        for turn in turns {
            self.sources.0.store(turn, Ordering::Relaxed);
            Input(turn).apply(&ledger)?;
            observer.acknowledged(turn, &ledger)?;
            observer.woke(turn, &ledger, &home, &waker.wake(None)?)?;
        }
        Ok(())
    }

    /// What the ordinary loaders find, if the checkpoint loads.
    pub(super) fn committed(&self) -> Result<Option<Committed>, Error> {
        let (ledger, home) = self.open()?;
        let count =
            home.checkpoints().load().ok().flatten().map(|loaded| loaded.checkpoint.turn_count);
        let turns = count.and_then(|count| usize::try_from(count).ok()?.checked_sub(SETUP_TURNS));
        let head = head(&ledger)?;
        Ok(turns.map(|turns| Committed { head, turns }))
    }

    /// Leaves things as they would be had the engine never saved.
    pub(super) fn lose_session(&self) -> Result<(), Error> {
        let (_, home) = self.open()?;
        fs::remove_dir_all(home.dir()).map_err(Error::file(home.dir()))
    }

    fn open(&self) -> Result<(Ledger, Home), Error> {
        let ledger = Ledger::open(self.workspace()?, None)?.with_sources(self.sources.clone());
        let sources = self.sources.clone();
        let home =
            wake::home(&ledger)?.on(self.disk.clone()).seed([0; 16]).clock(move || sources.now());
        Ok((ledger, home))
    }

    /// Never part of a repository that lies above it, so no author, branch or commit is recorded.
    fn workspace(&self) -> Result<Workspace, Error> {
        Ok(Workspace::at(&self.dir.join("work"))?.with_config(self.dir.join("config")))
    }
}

impl Sources for FixedSources {
    fn now(&self) -> Timestamp {
        let turn = i32::try_from(self.0.load(Ordering::Relaxed)).unwrap_or(0);
        Timestamp::UNIX_EPOCH + TURN * turn
    }

    fn random(&self) -> [u8; 16] {
        (self.0.load(Ordering::Relaxed) as u128).to_be_bytes()
    }
}

/// A digest of the ledger's head.
pub(super) fn head(ledger: &Ledger) -> Result<Digest, Error> {
    let head = ledger.store().read()?.head();
    Ok(Digest::of(head.iter().map(ToString::to_string).collect::<String>().as_bytes()))
}
