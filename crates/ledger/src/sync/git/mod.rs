//! Syncing through a git ref: fetch, merge, commit on top, push, and start over if another won.
//!
//! A push names the commit that it expects to replace, so of two that race exactly one lands. The
//! new commit is a child of the old, unless erased text must go: then it has no parent.

mod format;
mod link;
mod objects;
mod process;
mod survey;

use std::thread;
use std::time::Duration;

use holo_receipts::Kind;
use holo_store::{Cursor, Snapshot, Tag};

use self::link::Link;
use self::objects::Draft;
use self::process::Complaint;
use self::survey::{Base, Revision, Survey};
use super::SyncError;
use super::memo::{Erasures, Memo, Seen};
use super::session::{Session, private_entries};
use crate::error::Result;

/// Every round of a race has a winner, so this many copies can push at once.
const ROUNDS: u32 = 64;
/// How often to try a ref that is locked, and so may be about to move.
const LOCKED_ROUNDS: u32 = 5;

/// One sync with one remote.
struct Exchange<'a, 'b> {
    session: &'a mut Session<'b>,
    link: Link,
    memo: Memo,
}

/// How the remote stands against our store, once we have merged what it holds.
struct Standing {
    survey: Survey,
    revision: Revision,
    erasures: Erasures,
    /// How many entries that it once had, and we hold, it has no more.
    shrunk: u64,
}

pub(super) fn sync(session: &mut Session<'_>, remote: &str, branch: Option<&str>) -> Result<()> {
    let ledger = session.ledger;
    let link = Link::open(ledger, remote, branch, session.how.unattended)?;
    let memo = Memo::load(&ledger.store, &link.place);
    let mut exchange = Exchange { session, link, memo };
    let outcome = exchange.run();
    exchange.memo.save(&ledger.store, &exchange.link.place);
    if !exchange.session.report.erased.is_empty() {
        exchange.link.let_go()?;
    }
    outcome
}

impl Exchange<'_, '_> {
    fn run(&mut self) -> Result<()> {
        let mut base = self.fetch()?;
        let mut round = 0;
        loop {
            let over = base.as_ref().map(|base| base.commit.clone());
            let standing = self.pull(base)?;
            let Err(Complaint(why)) = self.push(over.as_deref(), standing)? else { return Ok(()) };
            round += 1;
            let dice = self.session.ledger.sources.random()[0];
            thread::sleep(Duration::from_micros(100) * u32::from(dice) * round.min(16));

            base = self.fetch()?;
            let moved = base.as_ref().map(|base| &base.commit) != over.as_ref();
            let locked = why.contains(" lock") || why.contains("failed to update ref");
            if round == ROUNDS || !(moved || locked && round < LOCKED_ROUNDS) {
                let report = &self.session.report;
                let (remote, received) = (report.remote.clone(), report.received);
                return Err(SyncError::Rejected { remote, received, why }.into());
            }
        }
    }

    fn fetch(&self) -> Result<Option<Base>> {
        self.link.fetch()?.then(|| Base::read(&self.link)).transpose()
    }

    fn pull(&mut self, base: Option<Base>) -> Result<Standing> {
        let Some(mut base) = base else {
            return self.assess(Survey::of_nothing(self.session.parcel()));
        };
        let seen = self.reliable_memo()?;
        let standing = self.merge(&mut base, seen.as_ref())?;
        // A new erasure may bear on any chunk, and to put one right takes the list of all.
        let is_settled =
            standing.is_sound() && seen.is_some_and(|it| it.erasures == standing.erasures);
        let standing = match standing.survey.files {
            None if !is_settled => self.merge(&mut base, None)?,
            _ => standing,
        };
        if standing.is_sound() {
            let (erasures, holdings) = (standing.erasures, standing.survey.holdings.clone());
            self.memo.seen = Some(Seen { commit: base.commit, erasures, holdings });
        }
        Ok(standing)
    }

    /// What was seen before, unless our store has since lost some of it, or gained an erasure.
    fn reliable_memo(&self) -> Result<Option<Seen>> {
        let Some(seen) = &self.memo.seen else { return Ok(None) };
        let ours = self.session.ledger.store.read()?;
        for run in seen.holdings.clone() {
            if !ours.holds(run)? {
                return Ok(None);
            }
        }
        Ok((seen.erasures == erasures(&ours)?).then(|| seen.clone()))
    }

    fn merge(&mut self, base: &mut Base, seen: Option<&Seen>) -> Result<Standing> {
        let mut survey = base.survey(&self.link, seen, self.session.parcel())?;
        let place = &self.link.place;
        for fault in &survey.faults {
            if let Some(tip) = fault.tip
                && !self.session.ledger.store.read()?.contains(tip)?
            {
                return Err(
                    SyncError::Damaged { place: place.clone(), why: fault.why.clone() }.into()
                );
            }
        }
        if seen.is_none_or(|seen| seen.commit != base.commit) {
            self.session.receive(&mut survey.parcel, place, &base.head)?;
        }
        self.assess(survey)
    }

    fn assess(&self, mut survey: Survey) -> Result<Standing> {
        let ours = self.session.ledger.store.read()?;
        let revision = survey.revise(&ours, self.session.parcel())?;
        let shrunk = match (&self.memo.seen, &survey.files) {
            (Some(seen), Some(_)) => {
                let ever = seen.holdings.clone().with(survey.holdings.clone());
                ours.count_beyond(&survey.holdings)?.saturating_sub(ours.count_beyond(&ever)?)
            }
            _ => 0,
        };
        Ok(Standing { survey, revision, erasures: erasures(&ours)?, shrunk })
    }

    /// Sends what the remote lacks and puts right what is wrong there, as far as this sync may.
    fn push(&mut self, base: Option<&str>, standing: Standing) -> Result<Result<(), Complaint>> {
        let ledger = self.session.ledger;
        let (is_sound, mut troubles) = (standing.is_sound(), standing.troubles());
        let Standing { survey, revision, erasures, shrunk } = standing;
        let ours = ledger.store.read()?;
        let unsent = ours.count_beyond(&survey.holdings)?;
        self.session.report.unsent = unsent;
        if !self.session.may_send(&self.memo) {
            troubles.extend(revision.erased.first().map(|_| "still has erased text".into()));
            self.tell(&troubles, "a sync that sends will put that right");
            return Ok(Ok(()));
        }
        let mut chunks = revision.parcel;
        let revised = chunks.chunks.len();
        chunks.pack(&ours, &survey.holdings)?;
        let (head, private) = (ours.head(), private_entries(&ours));
        drop(ours);
        if !self.session.announce(&mut self.memo, &self.link.place, &chunks, private)
            || is_sound && unsent == 0
        {
            return Ok(Ok(()));
        }

        // Text that we send erased may linger in the history of a remote that once had it.
        let may_have_had = shrunk > 0 || !survey.faults.is_empty() || self.memo.seen.is_none();
        let lingers = may_have_had && chunks.chunks[revised..].iter().any(|chunk| chunk.hollow);
        let is_rewrite = survey.files.is_some() && (lingers || !revision.erased.is_empty());
        let holdings = survey.holdings.with(chunks.runs().skip(revised));
        let parent = base.filter(|_| !is_rewrite).map(str::to_owned);
        let kept = survey.files.filter(|_| is_rewrite || !is_sound);
        let commit =
            Draft { parent, kept, chunks, head }.write(&self.link.git, ledger.sources.now())?;
        let pushed = self.link.push(&commit, base)?;
        if pushed.is_ok() {
            self.memo.seen = Some(Seen { commit, erasures, holdings });
            let report = &mut self.session.report;
            (report.sent, report.unsent) = (unsent, 0);
            report.erased.extend(&revision.erased);
            self.tell(&troubles, "that is put right");
        }
        Ok(pushed)
    }

    fn tell(&mut self, troubles: &[String], outcome: &str) {
        for trouble in troubles {
            self.session.warn(format!("{} {trouble}; {outcome}", self.session.report.remote));
        }
    }
}

impl Standing {
    fn is_sound(&self) -> bool {
        self.survey.faults.is_empty() && self.revision.parcel.chunks.is_empty() && self.shrunk == 0
    }

    /// The damage at the remote, for people.
    fn troubles(&self) -> Vec<String> {
        let (faults, shrunk, refilled) = (&self.survey.faults, self.shrunk, self.revision.refilled);
        let first_fault = faults.first().map(|first| match faults.len() - 1 {
            0 => format!("was damaged at {}", first.why),
            more => format!("was damaged at {} (and {more} more)", first.why),
        });
        let lost = (shrunk > 0)
            .then(|| format!("was rolled back or cut short, losing {shrunk} of its entries"));
        let hollow = (refilled > 0)
            .then(|| format!("lacked the text of {refilled} of its entries, with no erasure"));
        first_fault.or(lost).into_iter().chain(hollow).collect()
    }
}

fn erasures(ours: &Snapshot) -> Result<Erasures> {
    let latest = ours.raw_page(Tag::Kind(Kind::Erasure), &mut Cursor::default(), 1)?;
    let (held, recorded) = (ours.held()?.len(), ours.count(Some(Kind::Erasure)));
    Ok(Erasures { held, latest: latest.first().map(holo_chain::Entry::id), recorded })
}
