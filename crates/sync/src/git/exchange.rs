//! Syncing with one ref: fetch, merge, commit on top, push, and start over if another copy won.
//!
//! A push names the commit that it expects to replace, so of two that race exactly one lands. The
//! new commit is a child of the old, unless erased text must go: then it has no parent.

use std::thread;
use std::time::Duration;

use super::cleanup;
use super::erased_text::ErasedTextSearch;
use super::link::{Link, Listing, Rejection};
use super::objects::NewTree;
use super::push::{Offer, Published, committers};
use super::remote_commit::{RemoteCommit, Revision, Survey};
use crate::SyncError;
use crate::erased::Erased;
use crate::error::Result;
use crate::memo::{ErasureCount, Memo, Seen};
use crate::session::{Session, private_entries};

/// Every round of a race has a winner, so this many copies can push at once.
const ROUNDS: u32 = 64;

pub(super) struct Exchange<'a, 'b> {
    session: &'a mut Session<'b>,
    link: &'a Link,
    place: String,
    memo: Memo,
    /// The commit that the ref is at, once it has been merged.
    tip: Option<String>,
    /// Whether an earlier sync had to leave erased text in the history.
    was_rewrite_refused: bool,
}

/// How the remote stands against our store, once we have merged what it holds.
struct Standing {
    survey: Survey,
    revision: Revision,
    erasures: ErasureCount,
    /// How many entries that it once had, and we hold, it has no more.
    shrunk: u64,
}

impl<'a, 'b> Exchange<'a, 'b> {
    pub(super) fn new(session: &'a mut Session<'b>, link: &'a Link) -> Self {
        let place = link.place();
        let memo = Memo::load(session.replica.store, &place);
        Self { session, link, place, was_rewrite_refused: memo.text_in_history, memo, tip: None }
    }

    pub(super) fn run(&mut self) -> Result<()> {
        let (before, mut listing) = (self.memo.clone(), self.link.list()?);
        self.memo.address = Some(self.link.address());
        let mut was_refused = false;
        for round in 1.. {
            let rejection = match self.fetch(&listing)? {
                Ok(base) => {
                    let standing = self.pull(base, &listing)?;
                    match self.push(listing.tip.as_deref(), standing)? {
                        Ok(()) => break,
                        Err(rejection) => rejection,
                    }
                }
                Err(rejection) => rejection,
            };
            let jitter = self.session.owner.random()[0];
            thread::sleep(Duration::from_micros(100) * u32::from(jitter) * round.min(16));
            let earlier = std::mem::replace(&mut listing, self.link.list()?);
            match rejection {
                _ if listing.tip != earlier.tip && round < ROUNDS => was_refused = false,
                // A ref that another push has locked is refused before it is seen to move.
                Rejection::Refused(_) if !was_refused => was_refused = true,
                Rejection::Stale(_) if listing.tip.is_none() => {
                    // What was pushed there before is still there, out of sight.
                    self.memo = Memo { address: self.memo.address.take(), ..before };
                    return Err(SyncError::Hidden(self.place.clone()));
                }
                other => {
                    let (remote, received) = (self.name(), self.session.report.received);
                    return Err(SyncError::Rejected { remote, received, why: other.into_reason() });
                }
            }
        }
        let erasures = |memo: &Memo| memo.seen.as_ref().map(|seen| seen.erasures);
        self.clear_other_refs(listing, erasures(&before) != erasures(&self.memo))
    }

    /// Saves what was learnt, and returns the commit that the ref is at.
    pub(super) fn finish(self) -> Option<String> {
        self.memo.save(self.session.replica.store, &self.place);
        self.tip
    }

    /// The commit that was listed, unless the ref has been rewritten or deleted since.
    fn fetch(&self, listing: &Listing) -> Result<Result<Option<RemoteCommit>, Rejection>> {
        let Some(tip) = &listing.tip else { return Ok(Ok(None)) };
        let known = self.memo.seen.as_ref().map(|seen| seen.commit.as_str());
        let known = known.filter(|commit| self.link.git.has(commit));
        if known != Some(tip) {
            self.link.fetch(&self.link.ref_name(), known)?;
        }
        Ok(match RemoteCommit::read(self.link, tip)? {
            Some(base) => Ok(Some(base)),
            None => Err(Rejection::Failed(format!("the commit {tip} was listed, and not sent"))),
        })
    }

    fn pull(&mut self, base: Option<RemoteCommit>, listing: &Listing) -> Result<Standing> {
        let Some(mut base) = base else {
            self.pull_copies(listing)?;
            self.memo.text_in_history = false;
            return self.assess(Survey::of_nothing(self.session.parcel()));
        };
        let seen = self.reliable_memo()?;
        let standing = self.merge(&mut base, seen.as_ref())?;
        // A new erasure may bear on any chunk, and to put one right takes the list of all.
        let is_settled =
            standing.is_sound() && seen.is_some_and(|seen| seen.erasures == standing.erasures);
        let standing = match standing.survey.files {
            None if !is_settled => self.merge(&mut base, None)?,
            _ => standing,
        };
        if let Some(files) =
            standing.survey.files.as_ref().filter(|_| standing.erasures.recorded > 0)
        {
            let erased = Erased::of(&self.session.replica.store.read()?)?;
            let mut search = ErasedTextSearch::new(&self.link.git, &erased)?.skipping(files);
            self.memo.text_in_history = search.finds_in(&base.commit)?;
        }
        if standing.is_sound() {
            let (erasures, holdings) = (standing.erasures, standing.survey.holdings.clone());
            self.memo.seen = Some(Seen { commit: base.commit.clone(), erasures, holdings });
        }
        self.tip = Some(base.commit);
        Ok(standing)
    }

    /// A mirror push from a clone that lacks the ref deletes it, and may leave a copy in its place.
    fn pull_copies(&mut self, listing: &Listing) -> Result<()> {
        for (name, commit) in listing.others.iter().filter(|(name, _)| self.link.is_copy(name)) {
            self.link.fetch(name, None)?;
            let merged = RemoteCommit::read(self.link, commit)
                .and_then(|base| base.map(|mut base| self.merge(&mut base, None)).transpose());
            let outcome =
                merged.map_or_else(|error| error.to_string(), |_| "it was read instead".into());
            self.session.warn(format!("{} is gone, and {name} is a copy: {outcome}", self.place));
        }
        let is_empty = self.session.replica.store.read()?.head().is_empty();
        if is_empty && self.session.how.unattended.is_none() {
            self.session.warn(format!(
                "{} has no ledger; if it had one, as before a `git push --mirror`, a sync from \
                 any copy that has it puts it back",
                self.name()
            ));
        }
        Ok(())
    }

    /// What was seen before, unless our store has since lost some of it or gained an erasure, or
    /// a person is there to try again for the history to be rewritten.
    fn reliable_memo(&self) -> Result<Option<Seen>> {
        let Some(seen) = &self.memo.seen else { return Ok(None) };
        if self.memo.text_in_history && self.session.how.unattended.is_none() {
            return Ok(None);
        }
        let ours = self.session.replica.store.read()?;
        for run in seen.holdings.clone() {
            if !ours.holds(run)? {
                return Ok(None);
            }
        }
        Ok((seen.erasures == ErasureCount::of(&ours)?).then(|| seen.clone()))
    }

    fn merge(&mut self, base: &mut RemoteCommit, seen: Option<&Seen>) -> Result<Standing> {
        let mut survey = base.survey(self.link, seen, self.session.parcel())?;
        for fault in &survey.faults {
            if let Some(tip) = fault.tip
                && !self.session.replica.store.read()?.contains(tip)?
            {
                let (place, why) = (self.place.clone(), fault.why.clone());
                return Err(SyncError::Damaged { place, why });
            }
        }
        if seen.is_none_or(|seen| seen.commit != base.commit) {
            self.session.receive(&mut survey.parcel, &self.place, &base.head)?;
        }
        self.assess(survey)
    }

    fn assess(&mut self, mut survey: Survey) -> Result<Standing> {
        let ours = self.session.replica.store.read()?;
        let revision = survey.revise(&ours, self.session.parcel())?;
        let shrunk = match (&self.memo.seen, &survey.files) {
            (Some(seen), Some(_)) => {
                let ever = seen.holdings.clone().with(survey.holdings.clone());
                ours.count_beyond(&survey.holdings)?.saturating_sub(ours.count_beyond(&ever)?)
            }
            _ => 0,
        };
        self.memo.holdings = survey.holdings.clone();
        if survey.files.is_some() {
            self.memo.erased_text.clear();
        }
        self.memo.erased_text.extend(revision.erased.iter().chain(&revision.spared));
        Ok(Standing { survey, revision, erasures: ErasureCount::of(&ours)?, shrunk })
    }

    /// Sends what the remote lacks and puts right what is wrong there, as far as this sync may.
    fn push(&mut self, base: Option<&str>, standing: Standing) -> Result<Result<(), Rejection>> {
        let replica = self.session.replica;
        let (is_sound, troubles) = (standing.is_sound(), standing.troubles());
        let Standing { survey, revision, erasures, .. } = standing;
        let ours = replica.store.read()?;
        let unsent = ours.count_beyond(&survey.holdings)?;
        if !self.may_send() {
            self.leave_unsent(unsent);
            self.warn_of_troubles(&troubles, "a sync that sends will put that right");
            return Ok(Ok(()));
        }
        let mut chunks = revision.parcel;
        let revised = chunks.chunks.len();
        chunks.pack(&ours, &survey.holdings)?;
        let (head, private) = (ours.head(), private_entries(&ours));
        drop(ours);
        if !self.session.announce(&mut self.memo, &self.place, &chunks, private) {
            self.leave_unsent(unsent);
            return Ok(Ok(()));
        }
        let has_news = !is_sound || unsent > 0;
        let has_text = self.memo.text_in_history || !revision.erased.is_empty();
        let is_rewrite = has_text && survey.files.is_some();
        if !has_news && !is_rewrite {
            return Ok(Ok(()));
        }

        let holdings = survey.holdings.with(chunks.runs().skip(revised));
        let kept = survey.files.filter(|_| is_rewrite || !is_sound);
        let tree = NewTree { base, kept, chunks, head }.write(&self.link.git)?;
        let offer = Offer { link: self.link, tree: &tree, base, now: self.session.owner.now() };
        let committers = committers(self.memo.committer);
        // A rewrite sends the whole ledger, so one that was refused before is tried in one way only.
        let ways = if self.was_rewrite_refused && revision.erased.is_empty() {
            1
        } else {
            committers.len()
        };
        let rewrite = is_rewrite.then(|| offer.push(None, &committers[..ways])).transpose()?;
        let is_rewritten = matches!(rewrite, Some(Ok(_)));
        let pushed = match rewrite {
            // A host that forbids force pushes still takes a commit on top.
            None | Some(Err(Rejection::Refused(_))) if has_news => offer.push(base, &committers)?,
            None | Some(Err(Rejection::Refused(_))) => return Ok(Ok(())),
            Some(outcome) => outcome,
        };
        let Published { commit, committer } = match pushed {
            Ok(published) => published,
            Err(rejection) => return Ok(Err(rejection)),
        };
        if base.is_none() {
            self.check_visible(&commit)?;
        }
        if is_rewritten {
            self.link.expire_reflog();
        }

        self.memo.text_in_history = has_text && !is_rewritten;
        (self.memo.erased_text, self.memo.committer) = (revision.spared, committer);
        (self.memo.holdings, self.tip) = (holdings.clone(), Some(commit.clone()));
        self.memo.seen = Some(Seen { commit, erasures, holdings });
        self.session.report.sent = self.session.report.sent.max(unsent);
        self.session.report.erased.extend(revision.erased);
        if is_rewritten && !has_news {
            self.session.warn(format!("the history of {} no longer has erased text", self.place));
        }
        self.warn_of_troubles(&troubles, "that is put right");
        Ok(Ok(()))
    }

    /// Takes back a first push that nobody could fetch, as no erasure could reach it either.
    fn check_visible(&mut self, commit: &str) -> Result<()> {
        if self.link.list()?.tip.is_some() {
            return Ok(());
        }
        let _ = self.link.push(&self.link.ref_name(), Some(commit), None, false)?;
        Err(SyncError::Hidden(self.place.clone()))
    }

    /// Once anything is erased, deletes the copies of the ledger there, and examines what stays.
    fn clear_other_refs(&mut self, listing: Listing, has_new_erasures: bool) -> Result<()> {
        let mut others = listing.others;
        let is_retry =
            !self.memo.refs_with_text.is_empty() && self.session.how.unattended.is_none();
        if others == self.memo.other_refs && !has_new_erasures && !is_retry {
            return Ok(());
        }
        let erased = Erased::of(&self.session.replica.store.read()?)?;
        if erased.is_empty() {
            return Ok(());
        }
        let may_delete = self.may_send() && self.memo.announced;
        for (name, commit) in others.clone() {
            if may_delete
                && self.link.is_copy(&name)
                && self.link.push(&name, Some(&commit), None, false)?.is_ok()
            {
                others.remove(&name);
            }
        }
        self.memo.refs_with_text = cleanup::refs_with_text(self.link, &others, &erased)?;
        self.memo.other_refs = others;
        Ok(())
    }

    fn may_send(&self) -> bool {
        self.link.takes_pushes && self.session.may_send(&self.memo)
    }

    fn leave_unsent(&mut self, unsent: u64) {
        if self.link.takes_pushes || self.session.how.pull_only {
            self.session.report.unsent = self.session.report.unsent.max(unsent);
        }
    }

    /// What to call the remote: the name that was given, unless that stands for several URLs.
    fn name(&self) -> String {
        if self.link.is_pinned() { self.place.clone() } else { self.session.report.remote.clone() }
    }

    fn warn_of_troubles(&mut self, troubles: &[String], outcome: &str) {
        for trouble in troubles {
            self.session.warn(format!("{} {trouble}; {outcome}", self.name()));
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
        let missing_text = (refilled > 0)
            .then(|| format!("lacked the text of {refilled} of its entries, with no erasure"));
        first_fault.or(lost).into_iter().chain(missing_text).collect()
    }
}
