//! The outcome of evaluating an item, and the reason. Text is built only when one is displayed.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::{Ask, DeliveryError, Spend};

/// The outcome of evaluating one item. It borrows from the item and the pack.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<'a> {
    /// The item's id.
    pub id: Cow<'a, str>,
    /// Which decision settled it, and how.
    pub reason: Reason,
    /// The [tag](crate::Pack::tag) of the pack that decided. None, if it was resolved out of band.
    pub pack: Option<Cow<'a, str>>,
    /// The model and effort that it is allowed, unless it was discarded.
    pub spend: Option<Spend<'a>>,
    /// The question, if a valid one was formed.
    pub ask: Option<Ask<'a>>,
}

/// An outcome in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    /// Not worth acting on.
    Discarded,
    /// Its latest change was only cosmetic.
    Converged,
    /// The model goes ahead alone.
    ModelHandled,
    /// The question is not fit to ask.
    InvalidAsk,
    /// Settled somewhere else.
    ResolvedOob,
    /// Charged, and delivered to a person.
    Escalated,
    /// Not worth an interruption now.
    Denied,
    /// Admitted, but the transport failed. Nothing is charged, so evaluate it again to retry.
    Undelivered,
}

/// Which decision settled an item.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// The discard rule at this index matched.
    Discarded(usize),
    /// Its last change that was not transient was cosmetic.
    Converged,
    /// The model's confidence reached the threshold.
    Confident,
    /// The question failed this [requirement](crate::Pack::require).
    Lacks(&'static str),
    /// The out-of-band source saw it settled.
    Resolved,
    /// It reached the last decision, admission, where this check decided.
    Gate(Gate),
    /// The transport failed after admission.
    Undelivered(DeliveryError),
}

/// The admission check that decided. The checks are made in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gate {
    /// Denied: its source is excluded.
    Excluded,
    /// Denied: its id was admitted before.
    Repeat,
    /// Denied: the hard cap is spent.
    HardCap,
    /// Admitted for its stakes.
    Bypass {
        /// The bar that it did not have to clear.
        bar: f64,
    },
    /// Admitted for its confidence.
    Cleared {
        /// The bar before this admission was charged.
        bar: f64,
    },
    /// Denied for its confidence.
    BelowBar {
        /// The bar that it missed.
        bar: f64,
    },
}

impl Outcome<'_> {
    /// The outcome in one word.
    pub fn status(&self) -> Status {
        match self.reason {
            Reason::Discarded(_) => Status::Discarded,
            Reason::Converged => Status::Converged,
            Reason::Confident => Status::ModelHandled,
            Reason::Lacks(_) => Status::InvalidAsk,
            Reason::Resolved => Status::ResolvedOob,
            Reason::Gate(gate) if gate.admits() => Status::Escalated,
            Reason::Gate(_) => Status::Denied,
            Reason::Undelivered(_) => Status::Undelivered,
        }
    }

    /// A copy that borrows nothing.
    pub fn into_owned(self) -> Outcome<'static> {
        Outcome {
            id: owned(self.id),
            reason: self.reason,
            pack: self.pack.map(owned),
            spend: self.spend.map(Spend::into_owned),
            ask: self.ask.map(Ask::into_owned),
        }
    }
}

impl Gate {
    /// Whether the ask goes to a person.
    pub fn admits(self) -> bool {
        matches!(self, Self::Bypass { .. } | Self::Cleared { .. })
    }

    /// The bar at the time, unless the ask was denied before the bar was computed.
    pub fn bar(self) -> Option<f64> {
        match self {
            Self::Excluded | Self::Repeat | Self::HardCap => None,
            Self::Bypass { bar } | Self::Cleared { bar } | Self::BelowBar { bar } => Some(bar),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Discarded => "DISCARDED",
            Self::Converged => "CONVERGED",
            Self::ModelHandled => "MODEL_HANDLED",
            Self::InvalidAsk => "INVALID_ASK",
            Self::ResolvedOob => "RESOLVED_OOB",
            Self::Escalated => "ESCALATED",
            Self::Denied => "DENIED",
            Self::Undelivered => "UNDELIVERED",
        })
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Discarded(index) => write!(f, "discard rule {index} matches"),
            Self::Converged => f.write_str("its last change was cosmetic"),
            Self::Confident => f.write_str("the model is confident enough"),
            Self::Lacks(what) => write!(f, "the question lacks {what}"),
            Self::Resolved => f.write_str("it was resolved elsewhere"),
            Self::Gate(gate) => gate.fmt(f),
            Self::Undelivered(error) => write!(f, "it could not be delivered: {error}"),
        }
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Excluded => f.write_str("its source is excluded"),
            Self::Repeat => f.write_str("it was asked before"),
            Self::HardCap => f.write_str("the hard cap is spent"),
            Self::Bypass { .. } => f.write_str("its stakes bypass the bar"),
            Self::Cleared { bar } => write!(f, "it clears the bar of {bar:.2}"),
            Self::BelowBar { bar } => write!(f, "it is below the bar of {bar:.2}"),
        }
    }
}

pub(crate) fn owned<T: ToOwned + ?Sized>(value: Cow<'_, T>) -> Cow<'static, T> {
    Cow::Owned(value.into_owned())
}
