//! Choosing which stale claims and conflicts to ask a person about, within the daily allowance.

use std::collections::{BTreeMap, BTreeSet};

use holo_budget::{Allocation, Fraction, Frame, Item, Kernel, Pack, Policy, Scope, State, Status};
use holo_cycle::{Cycle, Halt, Publish, Run};
use holo_identity::Digest;
use holo_ledger::{Concern, Survey};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Job;
use super::stakes::{HIGH, ranked, stakes};
use super::survey::SurveyCache;

/// Where the [`Questions`] are shared.
pub(super) const QUESTIONS: &str = "questions";
const BUDGET: &str = "budget";

/// A resolved question is remembered this long, so that switching branches does not repeat it.
const REMEMBERED_DAYS: u64 = 30;

/// The bar runs between these. An ordinary concern scores 0.5, so ordinary ones alone leave
/// about two fifths of the day's allowance for whatever comes later.
const BAR: (f64, f64) = (0.3, 0.65);

/// The part of the allowance that takes one scope to the top of the bar, when others compete.
const SCOPE_SHARE: f64 = 0.6;

/// How sure the agent is, in hundredths, of what to do about a concern: not enough to act.
const DOUBTFUL: u8 = 30;

/// What has been put to a person, by the key of its concern.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Questions(pub(super) BTreeMap<Digest, Asked>);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Asked {
    pub(super) dismissed: bool,
    /// The day since which it has not been a concern.
    pub(super) resolved: Option<u64>,
    pub(super) time: Timestamp,
}

/// The cycle that raises conflicts and stale claims.
pub(super) struct Raise<'w> {
    surveys: &'w SurveyCache<'w>,
    budget: State,
    questions: Questions,
}

impl Questions {
    pub(super) fn is_open(&self, concern: &Concern) -> bool {
        self.0.get(&concern.key).is_some_and(|asked| !asked.dismissed)
    }

    /// Notes which are no longer concerns, and returns how many of those were waiting till now.
    pub(super) fn resolve(&mut self, survey: &Survey) -> usize {
        let present: BTreeSet<_> = survey.concerns.iter().map(|concern| concern.key).collect();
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
        let waiting = survey.concerns.iter().filter(|concern| self.questions.is_open(concern));
        let mut waiting: Vec<_> = waiting.map(stakes).collect();
        let mut candidates = ranked(&survey.concerns);
        candidates.retain(|concern| !self.questions.0.contains_key(&concern.key));
        let pack = pack(allowance, &candidates)?;
        let mut kernel = Kernel::new(&pack, &mut self.budget, Vec::new());

        // Unanswered questions do not pile up: a full inbox takes only what beats one in it.
        let full = usize::try_from(allowance).unwrap_or(usize::MAX);
        let mut admitted = Vec::new();
        for concern in candidates {
            let weight = stakes(concern);
            if waiting.iter().filter(|&&other| other >= weight).count() >= full
                || waiting.len() >= full.saturating_mul(2)
            {
                break;
            }
            let (item, scope) = (item(concern), stream(concern));
            let Ok(outcome) = kernel.evaluate(&item, Frame::new(&scope, 1));
            if outcome.status() == Status::Escalated {
                waiting.push(weight);
                admitted.push(concern.key);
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

fn pack(allowance: u32, candidates: &[&Concern]) -> Result<Pack, Halt> {
    let own = candidates.iter().filter(|concern| !concern.inherited);
    let streams: BTreeSet<_> = own.map(|concern| stream(concern).to_string()).collect();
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

/// What is stale only through another claim is handled quietly: that one is the question.
fn item(concern: &Concern) -> Item {
    Item {
        model_confidence: Fraction::percent(if concern.inherited { 100 } else { DOUBTFUL }),
        stakes: Fraction::percent(stakes(concern)),
        ..Item::new(concern.key.to_string(), concern.claim().id.to_string())
    }
}

/// Each top-level scope is a stream. Its name is a user's text, so only a digest of it is stored.
fn stream(concern: &Concern) -> Scope {
    let top = concern.claim().scope.as_ref().and_then(|scope| scope.ancestry().next());
    let name = Digest::tagged("holo/wake/stream", top.unwrap_or_default().as_bytes());
    Scope::new("wake").child(&format!("{name:.8}"))
}

/// Days since 1970, in UTC.
fn day(time: Timestamp) -> u64 {
    u64::try_from(time.as_second()).unwrap_or(0) / 86_400
}
