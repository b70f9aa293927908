//! Conversation, as a cycle. The text stays in the engine's state; the chain gets a digest.

use serde::{Deserialize, Serialize};

use crate::bookkeeping::key;
use crate::{Cycle, Halt, Integrate, MAX_PAGE, Offer, Publish, Run, Stop};

/// How many messages of a session are retained, so that the state stays bounded.
const RETAINED: usize = 200;

/// Who spoke.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A person.
    User,
    /// The agent.
    Assistant,
}

/// One thing said.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Message {
    /// The ledger entries it rests on, so that it can be dropped if they are erased.
    pub cites: Vec<holo_chain::EntryId>,
    /// Who said it.
    pub role: Role,
    /// What they said.
    pub text: String,
}

/// A cycle that changes a session. Its output is how many messages the session then holds.
#[derive(Debug)]
pub struct Conversation {
    session: String,
    messages: Vec<Message>,
    retained: usize,
}

impl Message {
    /// A message that cites nothing.
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self { cites: Vec::new(), role, text: text.into() }
    }
}

impl Conversation {
    /// Adds `messages` to a session, which retains its latest 200.
    pub fn append(session: &str, messages: impl IntoIterator<Item = Message>) -> Self {
        let messages = messages.into_iter().collect();
        Self { session: session.into(), messages, retained: RETAINED }
    }

    /// Makes `messages` the whole of a session. With none, the session is gone.
    pub fn replace(session: &str, messages: impl IntoIterator<Item = Message>) -> Self {
        let this = Self::append(session, messages);
        Self { retained: this.messages.len().min(RETAINED), ..this }
    }
}

impl Cycle for Conversation {
    type Output = usize;

    fn kind(&self) -> &'static str {
        "conversation"
    }

    fn offer(&mut self, lease: &mut Offer) -> Result<(), Stop> {
        Ok(lease.emit("messages", lease.digest(&(&self.session, &self.messages))?)?)
    }

    fn run(&mut self, lease: &mut Run) -> Result<usize, Halt> {
        Ok((lease.conversation(&self.session)?.len() + self.messages.len()).min(self.retained))
    }

    fn publish(&mut self, lease: &mut Publish, held: &usize) -> Result<(), Halt> {
        let (prefix, cycle) = (key::messages(&self.session), lease.cycle());
        let earlier = lease.kernel.store.page(&prefix, "", MAX_PAGE);
        let mut places: Vec<_> = earlier.into_iter().map(|(place, _)| place).collect();
        for (index, message) in self.messages.iter().enumerate() {
            let place = format!("{prefix}{cycle:016}-{index:010}");
            lease.put(place.clone(), message)?;
            places.push(place);
        }
        places.truncate(places.len() - held);
        for place in places {
            lease.remove(place);
        }
        Ok(())
    }

    fn integrate(&mut self, lease: &mut Integrate, held: &usize) -> Result<(), Halt> {
        let key = format!("session/{}", self.session);
        if *held == 0 {
            lease.forget(&key);
            return Ok(());
        }
        lease.keep(&key, held)
    }
}
