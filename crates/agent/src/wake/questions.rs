//! Choosing which groups of the review queue to ask a person about, within the daily allowance.

use std::collections::{BTreeMap, BTreeSet};

use holo_budget::{Allocation, Fraction, Frame, Item, Kernel, Pack, Policy, Scope, State, Status};
use holo_cycle::{Cycle, Halt, Publish, Run};
use holo_identity::Digest;
use holo_ledger::review::{Group, Survey};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Job;
use super::survey::SurveyCache;

/// Where the [`Questions`] are shared.
pub(super) const QUESTIONS: &str = "questions";
const BUDGET: &str = "budget";

/// A resolved question is remembered this long, so that switching branches does not repeat it.
const REMEMBERED_DAYS: u64 = 30;

/// The bar runs between these. An ordinary group scores 0.5, so ordinary ones alone leave
/// about two fifths of the day's allowance for whatever comes later.
const BAR: (f64, f64) = (0.3, 0.65);

/// The part of the allowance that takes one scope to the top of the bar, when others compete.
const SCOPE_SHARE: f64 = 0.6;

/// How sure the agent is, in hundredths, of what to do about a group: not enough to act.
const DOUBTFUL: u8 = 30;

/// Stakes, in hundredths, from which only the daily allowance itself holds a question back.
const HIGH: u8 = 60;

/// The engine limits the size of what is shared, so no more dismissed claims are remembered.
const MOST_REMEMBERED: usize = 5000;

/// What has been put to a person, by the concern of a claim. A group is recorded under that of its
/// first claim when it is raised, and under that of each when it is dismissed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Questions(pub(super) BTreeMap<Digest, Asked>);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Asked {
    dismissed: bool,
    /// The day since which it has not been a concern.
    resolved: Option<u64>,
    time: Timestamp,
}

/// The cycle that raises conflicts and stale claims.
pub(super) struct Raise<'w> {
    surveys: &'w SurveyCache<'w>,
    budget: State,
    questions: Questions,
}

impl Questions {
    /// The groups of `survey`, less the claims that a person has dismissed.
    pub(super) fn undismissed(&self, survey: &Survey) -> impl Iterator<Item = Group> {
        let is_dismissed = |concern| self.0.get(&concern).is_some_and(|asked| asked.dismissed);
        let groups = survey.groups.iter();
        groups.filter_map(move |group| group.only(|item| !is_dismissed(item.concern)))
    }

    /// When `group` was first raised, if it was.
    pub(super) fn raised(&self, group: &Group) -> Option<Timestamp> {
        group.claims.iter().filter_map(|item| Some(self.0.get(&item.concern)?.time)).min()
    }

    pub(super) fn dismiss(&mut self, group: &Group, time: Timestamp) {
        for item in &group.claims {
            if self.0.len() < MOST_REMEMBERED || self.0.contains_key(&item.concern) {
                self.0.insert(item.concern, Asked { dismissed: true, resolved: None, time });
            }
        }
    }

    /// Notes which are no longer concerns, and returns how many of those were waiting till now.
    pub(super) fn resolve(&mut self, survey: &Survey) -> usize {
        let present: BTreeSet<_> =
            survey.groups.iter().flat_map(Group::items).map(|item| item.concern).collect();
        let (today, mut resolved) = (day(survey.time), 0);
        self.0.retain(|key, asked| {
            let is_gone = !present.contains(key);
            resolved += usize::from(is_gone && asked.resolved.is_none() && !asked.dismissed);
            asked.resolved = is_gone.then(|| asked.resolved.unwrap_or(today));
            asked.resolved.is_none_or(|since| today <= since + REMEMBERED_DAYS)
        });
        resolved
    }
}

impl<'w> Raise<'w> {
    pub(super) fn new(surveys: &'w SurveyCache<'w>) -> Self {
        Self { surveys, budget: State::default(), questions: Questions::default() }
    }

    fn admit(&mut self, survey: &Survey, allowance: u32) -> Result<Vec<Digest>, Halt> {
        let (waiting, candidates): (Vec<_>, Vec<_>) = self
            .questions
            .undismissed(survey)
            .partition(|group| self.questions.raised(group).is_some());
        let mut waiting: Vec<_> = waiting.iter().map(Group::stakes).collect();
        let pack = pack(allowance, &candidates)?;
        let mut kernel = Kernel::new(&pack, &mut self.budget, Vec::new());

        // Unanswered questions do not pile up: a full inbox takes only what beats one in it.
        let full = usize::try_from(allowance).unwrap_or(usize::MAX);
        let mut admitted = Vec::new();
        for group in &candidates {
            let weight = group.stakes();
            if waiting.iter().filter(|&&other| other >= weight).count() >= full
                || waiting.len() >= full.saturating_mul(2)
            {
                break;
            }
            let (item, scope) = (item(group), stream(group));
            let Ok(outcome) = kernel.evaluate(&item, Frame::new(&scope, 1));
            if outcome.status() == Status::Escalated {
                waiting.push(weight);
                admitted.push(group.claims[0].concern);
            }
        }
        Ok(admitted)
    }
}

impl Cycle for Raise<'_> {
    type Output = Vec<Digest>;

    fn kind(&self) -> &'static str {
        Job::Raise.name()
    }

    fn run(&mut self, lease: &mut Run) -> Result<Vec<Digest>, Halt> {
        let survey = self.surveys.survey()?;
        self.questions = lease.shared(QUESTIONS)?.unwrap_or_default();
        self.budget = lease.shared(BUDGET)?.unwrap_or_default();
        self.budget.roll_over(day(survey.time));
        let admitted = match lease.allowance().map_or(0, |left| left.messages) {
            0 => Vec::new(),
            allowance => self.admit(&survey, allowance)?,
        };
        let asked = Asked { dismissed: false, resolved: None, time: survey.time };
        self.questions.0.extend(admitted.iter().map(|&key| (key, asked)));
        Ok(admitted)
    }

    // The charge, the question and its message land together, so a crash loses and repeats none.
    fn publish(&mut self, lease: &mut Publish, admitted: &Vec<Digest>) -> Result<(), Halt> {
        lease.share(BUDGET, &self.budget)?;
        lease.share(QUESTIONS, &self.questions)?;
        admitted.iter().try_for_each(|key| lease.say(key).map(drop))
    }
}

fn pack(allowance: u32, candidates: &[Group]) -> Result<Pack, Halt> {
    let streams: BTreeSet<_> = candidates.iter().map(|group| stream(group).to_string()).collect();
    let weight = if streams.len() > 1 { SCOPE_SHARE } else { 1.0 };
    Ok(Pack::new(Policy {
        base: BAR.0,
        cap: BAR.1,
        budget: allowance,
        hard_cap: Some(allowance),
        high_stakes: Fraction::percent(HIGH).get(),
        name: "wake".into(),
        scopes: streams
            .into_iter()
            .map(|stream| (stream, Allocation { ceiling: None, weight }))
            .collect(),
        ..Policy::default()
    })?)
}

fn item(group: &Group) -> Item {
    let first = &group.claims[0];
    Item {
        model_confidence: Fraction::percent(DOUBTFUL),
        stakes: Fraction::percent(group.stakes()),
        ..Item::new(first.concern.to_string(), first.claim.id.to_string())
    }
}

/// Each top-level scope is a stream. Its name is a user's text, so only a digest of it is stored.
fn stream(group: &Group) -> Scope {
    let top = group.claims[0].claim.scope.as_ref().and_then(|scope| scope.ancestry().next());
    let name = Digest::tagged("holo/wake/stream", top.unwrap_or_default().as_bytes());
    Scope::new("wake").child(&format!("{name:.8}"))
}

/// Days since 1970, in UTC.
fn day(time: Timestamp) -> u64 {
    u64::try_from(time.as_second()).unwrap_or(0) / 86_400
}
