//! Finding the jobs that are due in a wake, and the cycles that do them.

use holo_chain::EntryId;
use holo_cycle::{ChildKind, Cycle, Fit, Halt, Integrate, Publish, Root, Run};
use holo_ledger::Ledger;
use holo_receipts::Citation;
use serde::{Deserialize, Serialize};

use super::Job;
use super::questions::{QUESTIONS, Questions, Raise};
use super::quiet_episodes::is_resting;
use super::survey::{SurveyCache, Tally};

/// The topic of drafts on their way to the ledger. Each is the id of a version, and no text.
pub(super) const DRAFTS: &str = "drafts";

/// Where the root keeps the last check that it ran.
const LAST_CHECK: &str = "last_check";

/// The root cycle of a wake. The questions that it finds settled are counted in `resolved`.
pub(super) fn root<'w>(surveys: &'w SurveyCache<'w>, resolved: &'w mut usize) -> Root<'w> {
    let root = Root::new().with(Checks(surveys)).with(Episodes(surveys));
    root.with(Rechecks { surveys, resolved }).with(Drafts(surveys)).with(Raises(surveys))
}

struct Checks<'w>(&'w SurveyCache<'w>);

struct Check<'w> {
    surveys: &'w SurveyCache<'w>,
    claim: EntryId,
    citation: Citation,
}

impl<'w> ChildKind for Checks<'w> {
    const NAME: &'static str = Job::Check.name();
    type Child = Check<'w>;

    // It goes on from the last one run, so a command that never gives a result starves no other.
    fn find(&mut self, lease: &Fit, _: usize) -> Result<Vec<Check<'w>>, Halt> {
        let (last, mut due) = (lease.own::<EntryId>(LAST_CHECK)?, self.0.survey()?.due.clone());
        due.sort_by_key(|&(claim, _)| (Some(claim) <= last, claim));
        let check = |(claim, citation)| Check { surveys: self.0, claim, citation };
        Ok(due.into_iter().map(check).collect())
    }

    fn fold(&mut self, lease: &mut Integrate, claim: EntryId) -> Result<(), Halt> {
        lease.keep(LAST_CHECK, &claim)
    }
}

impl Cycle for Check<'_> {
    type Output = EntryId;

    fn kind(&self) -> &'static str {
        Checks::NAME
    }

    fn run(&mut self, _: &mut Run) -> Result<EntryId, Halt> {
        self.surveys.survey.take();
        self.surveys.ledger.workspace().run_check(&self.citation)?;
        Ok(self.claim)
    }
}

struct Episodes<'w>(&'w SurveyCache<'w>);

struct Observe<'w>(&'w Ledger, EntryId);

impl<'w> ChildKind for Episodes<'w> {
    const NAME: &'static str = Job::Observe.name();
    type Child = Observe<'w>;

    fn find(&mut self, _: &Fit, _: usize) -> Result<Vec<Observe<'w>>, Halt> {
        let (ledger, mut due) = (self.0.ledger, Vec::new());
        let mut open = ledger.open_episodes()?;
        open.sort_by_key(|episode| episode.latest.as_ref().map(|snapshot| snapshot.time));
        for episode in open {
            if !is_resting(&ledger.episode(&episode.id.to_string())?, self.0.survey()?.time) {
                due.push(Observe(ledger, episode.id));
            }
        }
        Ok(due)
    }
}

impl Cycle for Observe<'_> {
    type Output = Option<EntryId>;

    fn kind(&self) -> &'static str {
        Episodes::NAME
    }

    // Only a wake that commits moves the read-back on, so one that was killed comes to the same key.
    fn run(&mut self, lease: &mut Run) -> Result<Option<EntryId>, Halt> {
        let key = lease.digest(&(lease.read_back(), self.1))?;
        Ok(self.0.observe_once(key, self.1)?)
    }
}

struct Rechecks<'w> {
    surveys: &'w SurveyCache<'w>,
    resolved: &'w mut usize,
}

struct Recheck<'w>(&'w SurveyCache<'w>, Questions);

#[derive(Serialize, Deserialize)]
struct Rechecked {
    resolved: usize,
    tally: Tally,
}

impl<'w> ChildKind for Rechecks<'w> {
    const NAME: &'static str = Job::Recheck.name();
    type Child = Recheck<'w>;

    fn find(&mut self, _: &Fit, _: usize) -> Result<Vec<Recheck<'w>>, Halt> {
        Ok(vec![Recheck(self.surveys, Questions::default())])
    }

    fn fold(&mut self, _: &mut Integrate, rechecked: Rechecked) -> Result<(), Halt> {
        *self.resolved = rechecked.resolved;
        Ok(())
    }
}

impl Cycle for Recheck<'_> {
    type Output = Rechecked;

    fn kind(&self) -> &'static str {
        Rechecks::NAME
    }

    fn run(&mut self, lease: &mut Run) -> Result<Rechecked, Halt> {
        let survey = self.0.survey()?;
        self.1 = lease.shared(QUESTIONS)?.unwrap_or_default();
        Ok(Rechecked { resolved: self.1.resolve(&survey), tally: Tally::of(&survey) })
    }

    fn publish(&mut self, lease: &mut Publish, _: &Rechecked) -> Result<(), Halt> {
        lease.share(QUESTIONS, &self.1)
    }
}

struct Drafts<'w>(&'w SurveyCache<'w>);

struct Draft(EntryId);

impl ChildKind for Drafts<'_> {
    const NAME: &'static str = Job::Draft.name();
    type Child = Draft;

    fn find(&mut self, lease: &Fit, limit: usize) -> Result<Vec<Draft>, Halt> {
        let survey = self.0.survey()?;
        let questions: Questions = lease.shared(QUESTIONS)?.unwrap_or_default();
        let claims = questions.undismissed(&survey).flat_map(|group| group.claims);
        let unfiled = claims.filter(|item| {
            item.is_certain() && item.draft().is_some() && item.proposal().is_none()
        });
        Ok(unfiled.take(limit).map(|item| Draft(item.claim.id)).collect())
    }
}

impl Cycle for Draft {
    type Output = EntryId;

    fn kind(&self) -> &'static str {
        Drafts::NAME
    }

    fn run(&mut self, _: &mut Run) -> Result<EntryId, Halt> {
        Ok(self.0)
    }

    fn publish(&mut self, lease: &mut Publish, version: &EntryId) -> Result<(), Halt> {
        lease.send(DRAFTS, version).map(drop)
    }
}

struct Raises<'w>(&'w SurveyCache<'w>);

impl<'w> ChildKind for Raises<'w> {
    const NAME: &'static str = Job::Raise.name();
    type Child = Raise<'w>;

    // A check that is due may yet make a claim stale.
    fn find(&mut self, _: &Fit, _: usize) -> Result<Vec<Raise<'w>>, Halt> {
        let survey = self.0.survey()?;
        let is_calm = survey.groups.is_empty() && survey.due.is_empty();
        Ok((!is_calm).then(|| Raise::new(self.0)).into_iter().collect())
    }
}
