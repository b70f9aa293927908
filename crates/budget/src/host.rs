//! The traits through which the kernel reaches the outside, each with an in-memory implementation.

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};

use crate::{Ask, Item, State};

/// Keeps the [`State`]. A `State` is its own store, and a `&Mutex<State>` is one to share.
pub trait Store {
    /// Why the state could not be read or saved.
    type Error;

    /// Runs `change` with exclusive access to the state. A durable store saves before it returns.
    ///
    /// An admission is checked and charged in one such call, and delivered only after it.
    fn transact<R>(&mut self, change: impl FnOnce(&mut State) -> R) -> Result<R, Self::Error>;
}

/// Delivers asks to a person. A `Vec` just collects them.
pub trait Transport {
    /// Delivers `ask`. An error must mean that nobody was interrupted, as the charge is refunded.
    fn deliver(&mut self, ask: &Ask<'_>) -> Result<(), DeliveryError>;
}

/// Why an ask did not arrive.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DeliveryError(pub String);

/// Reports whether an item was already resolved somewhere else.
pub trait OutOfBand {
    /// Whether it can tell at all. If not, [`is_resolved`](Self::is_resolved) is never called.
    fn can_observe(&self) -> bool;

    /// Whether `item` needs no answer any more.
    fn is_resolved(&self, _item: &Item) -> bool {
        false
    }
}

/// An [`OutOfBand`] source that cannot observe anything.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blind;

impl Store for State {
    type Error = Infallible;

    fn transact<R>(&mut self, change: impl FnOnce(&mut State) -> R) -> Result<R, Infallible> {
        Ok(change(self))
    }
}

impl Store for &Mutex<State> {
    type Error = Infallible;

    fn transact<R>(&mut self, change: impl FnOnce(&mut State) -> R) -> Result<R, Infallible> {
        // No method of `State` panics halfway, so a poisoned one is still whole.
        Ok(change(&mut self.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

impl<S: Store> Store for &mut S {
    type Error = S::Error;

    fn transact<R>(&mut self, change: impl FnOnce(&mut State) -> R) -> Result<R, S::Error> {
        (**self).transact(change)
    }
}

impl Transport for Vec<Ask<'static>> {
    fn deliver(&mut self, ask: &Ask<'_>) -> Result<(), DeliveryError> {
        self.push(ask.clone().into_owned());
        Ok(())
    }
}

impl<T: Transport + ?Sized> Transport for &mut T {
    fn deliver(&mut self, ask: &Ask<'_>) -> Result<(), DeliveryError> {
        (**self).deliver(ask)
    }
}

impl OutOfBand for Blind {
    fn can_observe(&self) -> bool {
        false
    }
}
