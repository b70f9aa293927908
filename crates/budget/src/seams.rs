//! The three seams that reach the world, each with a filling that needs none.

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};

use crate::{Ask, Item, State};

/// Keeps the [`State`]. A `State` is its own store, and a `&Mutex<State>` is one to share.
pub trait Store {
    /// Why the state could not be read or saved.
    type Error;

    /// Runs `change` with the state to itself. A durable store saves the result before it returns.
    ///
    /// An admission is checked and charged in one such call, and delivered only after it.
    fn transact<R>(&mut self, change: impl FnOnce(&mut State) -> R) -> Result<R, Self::Error>;
}

/// Takes asks to a person. A `Vec` collects them.
pub trait Transport {
    /// An error must mean that nobody was interrupted: the kernel then refunds the admission.
    fn deliver(&mut self, ask: &Ask<'_>) -> Result<(), DeliveryError>;
}

/// Why an ask did not arrive.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DeliveryError(pub String);

/// Sees whether an item was settled somewhere else.
pub trait OutOfBand {
    /// Whether that can ever be seen. If not, [`is_resolved`](Self::is_resolved) is never called.
    fn can_observe(&self) -> bool;

    /// Whether `item` needs no answer any more.
    fn is_resolved(&self, _item: &Item) -> bool {
        false
    }
}

/// The source that sees nothing.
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
