//! The outbox: messages that a cycle sends when it publishes, and that the host then delivers.

use holo_identity::Digest;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::bookkeeping::key;
use crate::view::decode;
use crate::{CycleId, Engine, Error, Event, Halt, MAX_PAGE, Publish, Store, Transaction};

/// The topic of the messages that the agent starts itself, with [`say`](Publish::say).
pub const MESSAGES: &str = "messages";

/// Something waiting to be delivered.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Envelope<T = Value> {
    /// The cycle that sent it.
    pub cycle: CycleId,
    /// Identifies the envelope across all engines, and stays the same when delivery is retried.
    pub key: Digest,
    /// What was sent.
    pub payload: T,
}

impl Publish<'_> {
    /// Queues `payload` for [`Engine::drain`], and returns its key.
    pub fn send(&mut self, topic: &'static str, payload: &impl Serialize) -> Result<Digest, Halt> {
        if topic == MESSAGES {
            self.kernel.allowance.spend_on_message()?;
        }
        let (cycle, index) = (self.cycle(), self.effects.sent);
        let key = self.digest(&(cycle, index, topic, payload))?;
        let place = format!("{}{cycle:016}-{index:010}", key::outbox(topic));
        self.put(place, &Envelope { cycle, key, payload })?;
        self.effects.sent += 1;
        Ok(key)
    }

    /// Sends an unprompted message on [`MESSAGES`]. `None` if the policy allows no more.
    pub fn say(&mut self, message: &impl Serialize) -> Result<Option<Digest>, Halt> {
        let allowed = self.allowance().is_some_and(|left| left.messages > 0);
        allowed.then(|| self.send(MESSAGES, message)).transpose()
    }
}

impl<S: Store> Engine<S> {
    /// Hands the envelopes on `topic` to `deliver`, oldest first, and returns how many it took.
    ///
    /// It stops at the first error; that envelope and the later ones stay. After a crash an
    /// envelope may come again with the same key, so a receiver that records the key together with
    /// its effect takes each exactly once.
    pub fn drain<T: DeserializeOwned, E: From<Error>>(
        &mut self,
        topic: &str,
        mut deliver: impl FnMut(Envelope<T>) -> Result<(), E>,
    ) -> Result<usize, E> {
        let kernel = self.kernel();
        let mut delivered = 0;
        loop {
            kernel.check()?;
            let page = kernel.store.page(&key::outbox(topic), "", MAX_PAGE);
            if page.is_empty() {
                return Ok(delivered);
            }
            let mut done = Transaction::default();
            let result = page.into_iter().try_for_each(|(place, value)| {
                let envelope: Envelope<T> = decode(&place, value)?;
                let key = envelope.key;
                deliver(envelope)?;
                done.events.push(Event::Delivered(key));
                done.writes.insert(place, None);
                Ok::<_, E>(())
            });
            if !done.events.is_empty() {
                delivered += done.events.len();
                kernel.commit(done)?;
            }
            result?;
        }
    }
}
