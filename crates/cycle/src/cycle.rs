//! The [`Cycle`] trait that a piece of work implements, and the results of running one.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Accept, CycleId, Fit, Halt, Integrate, Offer, Publish, Receipt, Run, Stop};

/// One piece of work. Only `run` is required. Phases pass data to each other through `self`.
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

    /// Commits to a bounded piece of work. From here on the cycle counts in `flux`.
    fn offer(&mut self, lease: &mut Offer) -> Result<(), Stop> {
        Ok(())
    }

    /// Checks the commitment against the rules, and accepts or refuses it.
    fn accept(&mut self, lease: &mut Accept) -> Result<(), Stop> {
        Ok(())
    }

    /// Does the work, perhaps through children.
    fn run(&mut self, lease: &mut Run) -> Result<Self::Output, Halt>;

    /// Shares whatever should be committed with the output. The cycle then counts in `coh`.
    fn publish(&mut self, lease: &mut Publish, output: &Self::Output) -> Result<(), Halt> {
        Ok(())
    }

    /// Stores the output in the holon's own state. The cycle then stops counting in `coh`.
    fn integrate(&mut self, lease: &mut Integrate, output: &Self::Output) -> Result<(), Halt> {
        Ok(())
    }
}

/// The result of running a top-level cycle.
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

/// The result of a child cycle, as its parent sees it.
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
