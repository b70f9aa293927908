//! The steps of a scenario, and how their answers are written.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::config::Config;
use crate::{Frame, Gate, Item, Kernel, Meta, Outcome, Partition, Reason, Scope, Stream, Visit};

#[derive(Debug, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Step {
    Item { item: Item, rounds_remaining: u32, scope: Scope },
    Closure { partition: bool, rounds_remaining: u32, scope: Scope, streams: Vec<Stream> },
    ExcludePermanent { source: String },
    ExcludeTransient { source: String },
    RetractTransient { source: String },
    Ceiling { scope: Scope },
    Retry { script: Script },
    Validate { patch: Meta },
    RollOver { window: u64 },
}

/// The result of each call of a retried action. The last entry repeats.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<Call>")]
pub(super) struct Script {
    first: Vec<Call>,
    last: Call,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Call {
    Ok,
    Transient,
    Fatal,
}

impl Step {
    pub(super) fn answer(&self, kernel: &mut Kernel, config: &Config) -> Value {
        let (pack, state) = (kernel.pack, &mut kernel.store);
        match self {
            Self::Item { item, rounds_remaining, scope } => {
                let staged = pack.stage(item);
                let Ok(outcome) = kernel.evaluate(item, Frame::new(scope, *rounds_remaining));
                let mut answer = describe(&outcome);
                answer["trigger_fired"] = staged.trigger_fired.into();
                answer
            }
            Self::Closure { partition, rounds_remaining, scope, streams } => {
                let partition = if *partition { Partition::PerStream } else { Partition::Shared };
                let frame = Frame::new(scope, *rounds_remaining);
                let Ok(visits) = kernel.closure(streams, frame, partition);
                visits.iter().map(describe_visit).collect()
            }
            Self::ExcludePermanent { source } => {
                state.exclude_permanent(source);
                state.is_excluded(source).into()
            }
            Self::ExcludeTransient { source } => {
                state.exclude_transient(source);
                state.is_excluded(source).into()
            }
            Self::RetractTransient { source } => {
                state.retract_transient(source);
                state.is_excluded(source).into()
            }
            Self::Ceiling { scope } => pack.ceiling(scope).into(),
            Self::Retry { script } => {
                let mut calls = 0;
                let action = || {
                    let call = script.first.get(calls).copied().unwrap_or(script.last);
                    calls += 1;
                    if call == Call::Ok { Ok(call) } else { Err(call) }
                };
                let (Ok(result) | Err(result)) =
                    pack.retry(action, |call| *call == Call::Transient);
                json!({"calls": calls, "result": result})
            }
            Self::Validate { patch } => config.accepts(patch).into(),
            Self::RollOver { window } => state.roll_over(*window).into(),
        }
    }
}

impl TryFrom<Vec<Call>> for Script {
    type Error = &'static str;

    fn try_from(mut first: Vec<Call>) -> Result<Self, Self::Error> {
        let last = first.pop().ok_or("a retry script needs at least one entry")?;
        Ok(Self { first, last })
    }
}

fn describe(outcome: &Outcome) -> Value {
    let mut answer = json!({"id": outcome.id, "status": outcome.status()});
    if let Some(spend) = &outcome.spend {
        answer["effort"] = json!(spend.effort);
        answer["model"] = json!(spend.model);
    }
    if let Some(ask) = &outcome.ask {
        answer["confidence"] = json!(ask.confidence);
        answer["options"] = json!(ask.options.labels);
        answer["recommended"] = json!(ask.options.recommended);
    }
    if let Reason::Gate(gate) = outcome.reason {
        answer["gate"] = json!(match gate {
            Gate::Excluded => "excluded",
            Gate::Repeat => "repeat",
            Gate::HardCap => "hard_cap",
            Gate::Bypass { .. } => "bypass",
            Gate::Cleared { .. } | Gate::BelowBar { .. } => "bar",
        });
        if let Some(bar) = gate.bar() {
            answer["bar"] = bar.into();
        }
    }
    answer
}

fn describe_visit(Visit { depth, verdict, grant }: &Visit) -> Value {
    let scope = grant.as_ref().map(|grant| &grant.scope);
    let items =
        grant.as_ref().map(|grant| grant.items.outcomes.iter().map(describe).collect::<Value>());
    let mut answer = json!({"items": items, "scope": scope, "stream": describe(verdict)});
    if *depth > 0 {
        answer["depth"] = json!(depth);
    }
    answer
}
