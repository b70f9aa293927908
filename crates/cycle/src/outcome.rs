//! How a cycle ends: its outcome, as a fixed code, and a message that is never put on the chain.

use std::fmt;

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use crate::{CycleId, Debts};

/// The six phases, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Find work.
    Fit,
    /// Commit to it.
    Offer,
    /// Check the commitment against the rules.
    Accept,
    /// Do it.
    Run,
    /// Share the result.
    Publish,
    /// Remember the result.
    Integrate,
}

/// How a cycle ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "status")]
pub enum Outcome {
    /// All six phases ran.
    Completed,
    /// It declined before Run, and leaves no debt.
    Refused {
        /// Why.
        code: Code,
        /// Where.
        phase: Phase,
    },
    /// It could not go on. That phase's writes were dropped, and its debts stay open.
    Halted {
        /// Why.
        cause: Cause,
        /// Where.
        phase: Phase,
    },
}

/// Why something was refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// A call is not JSON.
    Unparseable,
    /// A call names nothing in the catalog.
    UnknownDoor,
    /// A proposal names no registered kind of child.
    UnknownKind,
    /// A required field is absent.
    MissingField,
    /// A field is not in the schema.
    UnknownField,
    /// A field has the wrong type.
    WrongType,
    /// Something exceeds a size limit.
    TooLarge,
    /// No standing policy is set.
    NoPolicy,
    /// The rules in force do not allow it.
    NotAllowed,
    /// The rules allow it, but their limit is reached.
    LimitReached,
    /// The tree of cycles has spent its fuel.
    NoFuel,
    /// It needs a permit, and none that is valid was given.
    NoPermit,
    /// The thing that it refers to does not exist.
    NotFound,
    /// The thing that it refers to is in the wrong state for it.
    NotApplicable,
    /// There is no work.
    NothingToDo,
    /// A person has to decide.
    NeedsPerson,
}

/// Why a cycle halted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// A phase returned an error.
    Failed,
    /// A phase panicked.
    Panicked,
    /// It needed a child, and the fuel was spent.
    NoFuel,
    /// It needed something else that was refused.
    Denied,
    /// The process ended while it was running.
    Interrupted,
}

/// The record of one cycle, whatever its outcome.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    /// The debts when it ended.
    pub after: Debts,
    /// The debts when it began.
    pub before: Debts,
    /// The engine it ran in.
    pub continuity: Digest,
    /// Its number.
    pub cycle: CycleId,
    /// Who ran it: `root`, or a path of child kinds under that.
    pub holon: String,
    /// The [kind](crate::Cycle::kind) of cycle.
    pub kind: String,
    /// How it ended.
    pub outcome: Outcome,
    /// The cycle that spawned it.
    pub parent: Option<CycleId>,
    /// The latest cycle that had been folded back when it began.
    pub read_back: Option<CycleId>,
    /// Whether the debts were higher after it than before. This is only reported.
    pub regression: bool,
}

/// A decision not to do something, with the reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Refusal {
    /// The reason, for programs.
    pub code: Code,
    /// The reason, for people and models.
    pub message: String,
}

/// A failure inside a phase. `?` makes one from any error, or from a [`Refusal`].
#[derive(Debug)]
pub struct Halt {
    /// The reason, for programs.
    pub cause: Cause,
    /// What went wrong; downcast it to get the original back.
    pub error: Box<dyn std::error::Error + Send + Sync>,
}

/// An early end. Only the phases before Run return this, so only they can refuse.
#[derive(Debug)]
pub enum Stop {
    /// It declined.
    Refused(Refusal),
    /// It failed.
    Halted(Halt),
}

impl Code {
    /// A refusal with this code.
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { code: self, message: message.into() }
    }
}

impl Halt {
    /// A failure that is only a message.
    pub fn new(message: impl Into<String>) -> Self {
        Self { cause: Cause::Failed, error: message.into().into() }
    }
}

impl Stop {
    pub(crate) fn outcome(&self, phase: Phase) -> Outcome {
        match self {
            Self::Refused(refusal) => Outcome::Refused { code: refusal.code, phase },
            Self::Halted(halt) => Outcome::Halted { cause: halt.cause, phase },
        }
    }
}

impl<E: std::error::Error + Send + Sync + 'static> From<E> for Halt {
    fn from(error: E) -> Self {
        Self { cause: Cause::Failed, error: Box::new(error) }
    }
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        let cause = if refusal.code == Code::NoFuel { Cause::NoFuel } else { Cause::Denied };
        Self { cause, error: refusal.message.into() }
    }
}

impl<E: std::error::Error + Send + Sync + 'static> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Halted(error.into())
    }
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refusal) => f.write_str(&refusal.message),
            Self::Halted(halt) => halt.error.fmt(f),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Completed => f.write_str("completed"),
            Self::Refused { code, phase } => write!(f, "refused in {phase}: {code}"),
            Self::Halted { cause, phase } => write!(f, "halted in {phase}: {cause}"),
        }
    }
}

macro_rules! display_as_serialized {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}

display_as_serialized!(Phase, Code, Cause, crate::DebtState, crate::Health);
