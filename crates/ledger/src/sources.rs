//! Where time and randomness come from.

use jiff::Timestamp;

/// A clock and a source of random bytes. Supply your own to repeat a run byte for byte.
pub trait Sources: Send + Sync {
    /// The present time.
    fn now(&self) -> Timestamp;

    /// 128 bits for a salt or a strand's name. Outside tests they must be unpredictable.
    fn random(&self) -> [u8; 16];
}

pub(crate) struct System;

impl Sources for System {
    fn now(&self) -> Timestamp {
        let now = Timestamp::now();
        Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now)
    }

    fn random(&self) -> [u8; 16] {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("the operating system supplies random bytes");
        bytes
    }
}
