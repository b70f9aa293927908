//! The handoff benchmark: a model is asked about one history, given as raw notes and as a packet.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use holo_identity::Digest;
use holo_lab::handoff::{Case, Trial};
use holo_ledger::Sources;
use holo_model::{Chat, Error as ModelError, Interrupt, Model};
use jiff::Timestamp;

use super::holo::Holo;
use super::system::{MemorySystem, Scratch};
use crate::Error;

/// A stopped clock and counted salts, so that a packet's ids are the same in every run.
#[derive(Default)]
struct Repeatable(AtomicU64);

/// The trials of `model` on the history numbered `case`. Each calls the model as it is taken.
///
/// A reply that is cut off, too large or too slow is a failed trial. Any other error is not the
/// model's doing, and is returned.
pub fn handoff_trials(
    model: &dyn Model,
    case: u32,
    temperature: f64,
    interrupt: &Interrupt,
) -> Result<impl Iterator<Item = Result<Trial, Error>>, Error> {
    // The packet comes from a real ledger that was told the history.
    let (history, scratch) = (Case::new(case), Scratch::new()?);
    let mut holo = Holo::open(&scratch)?.with_sources(Arc::new(Repeatable::default()));
    history.steps().iter().try_for_each(|step| holo.tell(step))?;

    Ok(history.prompts(&holo.packet()?).into_iter().map(move |(format, question, prompt)| {
        let mut chat = Chat::user(&prompt);
        chat.sampling.temperature = Some(temperature);
        let outcome = model.stream(&chat, &mut |_| interrupt.flow());
        let error = outcome.as_ref().err().map(|error| error.code().to_string());
        let (reply, prompt_tokens) = match outcome {
            Ok(reply) => (reply.text, reply.usage.map(|usage| usage.prompt_tokens)),
            Err(ModelError::CutOff { partial }) => (partial, None),
            Err(ModelError::TooLarge(_) | ModelError::TimedOut(_)) => (String::new(), None),
            Err(error) => return Err(error.into()),
        };
        let model = model.name().to_owned();
        Ok(Trial { model, case, format, question, prompt, prompt_tokens, reply, error })
    }))
}

impl Sources for Repeatable {
    fn now(&self) -> Timestamp {
        Timestamp::UNIX_EPOCH
    }

    fn random(&self) -> [u8; 16] {
        let digest = Digest::of(&self.0.fetch_add(1, Ordering::Relaxed).to_be_bytes());
        std::array::from_fn(|at| digest.as_bytes()[at])
    }
}
