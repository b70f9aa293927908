//! What a piece of work says about itself, and what comes back from running it.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Accept, CycleId, Fit, Halt, Integrate, Offer, Publish, Receipt, Run, Stop};

/// One piece of work. Only Run has to be written; what phases pass to each other lives in `self`.
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait Cycle {
    /// What it publishes. This is stored, so it should hold ids rather than a claim's text.
    type Output: Serialize + DeserializeOwned;

    /// Its name in policies and on the chain.
    fn kind(&self) -> &'static str;

    /// Reads what earlier cycles left, and finds work.
    fn fit(&mut self, lease: &Fit) -> Result<(), Stop> {
        Ok(())
    }

    /// States a bounded commitment. This opens the cycle's flux debt.
    fn offer(&mut self, lease: &mut Offer) -> Result<(), Stop> {
        Ok(())
    }

    /// Binds the commitment to a rule, or refuses it.
    fn accept(&mut self, lease: &mut Accept) -> Result<(), Stop> {
        Ok(())
    }

    /// Does the work, perhaps through children.
    fn run(&mut self, lease: &mut Run) -> Result<Self::Output, Halt>;

    /// Shares whatever should land together with the output. This opens the coh debt.
    fn publish(&mut self, lease: &mut Publish, output: &Self::Output) -> Result<(), Halt> {
        Ok(())
    }

    /// Takes the output into the holon's own state. This closes the coh debt.
    fn integrate(&mut self, lease: &mut Integrate, output: &Self::Output) -> Result<(), Halt> {
        Ok(())
    }
}

/// What the host learns from a top-level cycle.
#[derive(Debug)]
#[non_exhaustive]
pub struct Ran<T> {
    /// Its record.
    pub receipt: Receipt,
    /// Its output, or why there is none.
    pub result: Result<T, Stop>,
    /// Its descendants as they ended, each with what stopped it, if anything did.
    pub descendants: Vec<(Receipt, Option<Stop>)>,
}

/// All that a parent learns of a child.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Child<T> {
    /// It completed, and published this.
    Published(CycleId, T),
    /// It declined.
    Refused,
    /// It failed.
    Halted,
}

impl<T> Child<T> {
    /// What it published, if it completed.
    pub fn output(self) -> Option<T> {
        match self {
            Self::Published(_, output) => Some(output),
            Self::Refused | Self::Halted => None,
        }
    }
}
