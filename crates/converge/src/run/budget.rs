//! Asks the budget kernel how much effort the next round gets, or whether a person should take
//! over.

use holo_budget::{Fraction, Frame, Item, Kernel, Pack, Policy, Scope, State, Status};
use jiff::Timestamp;

use crate::error::{Error, Result};

/// What the kernel decides before a round.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum NextStep {
    Go(Effort),
    /// No more attempts. Whether to `ask` a person depends on the day's budget for questions.
    Stop {
        ask: bool,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Effort {
    pub(super) level: String,
    /// How many bytes of files the model sees.
    pub(super) room: usize,
}

/// `stalls` counts the latest attempts that got nowhere.
pub(super) fn next_step(
    budget: &mut State,
    stalls: u32,
    patience: u32,
    rounds_left: u32,
) -> Result<NextStep> {
    // The model goes on alone for as long as there is any confidence in it.
    let policy = Policy { name: "converge".into(), judgment_threshold: 1e-6, ..Policy::default() };
    let pack = Pack::new(policy).map_err(|error| Error::Halted(error.to_string()))?;
    let doubt = if rounds_left == 0 { 1.0 } else { f64::from(stalls) / f64::from(patience.max(1)) };
    let item = Item {
        model_confidence: Fraction::new(1.0 - doubt).unwrap_or(Fraction::ZERO),
        stakes: Fraction::percent([30, 50, 70][stalls.min(2) as usize]),
        ..Item::new("converge", "the verifier fails")
    };
    budget.roll_over(u64::try_from(Timestamp::now().as_second() / 86_400).unwrap_or(0));
    let (scope, mut kernel) = (Scope::new("converge"), Kernel::new(&pack, budget, Vec::new()));
    let Ok(outcome) = kernel.evaluate(&item, Frame::new(&scope, rounds_left));
    Ok(match (outcome.status(), outcome.spend) {
        (Status::ModelHandled, Some(spend)) => {
            let room = match &*spend.effort {
                "low" => 16 << 10,
                "medium" => 32 << 10,
                _ => 64 << 10,
            };
            NextStep::Go(Effort { level: spend.effort.into_owned(), room })
        }
        (status, _) => NextStep::Stop { ask: status == Status::Escalated },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn questions_are_rationed() {
        let mut budget = State::default();
        let mut asks = || next_step(&mut budget, 3, 3, 1).unwrap() == NextStep::Stop { ask: true };
        assert!(asks());
        assert!(!(0..12).all(|_| asks()));
    }
}
