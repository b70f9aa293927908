//! A conversation with a model over the ledger.
//!
//! The model can search, read and draft. It cannot write, and it decides no status: the claims
//! behind an answer are looked up again each time that answer is shown.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use holo_agent::chat::{Assistant, Conversation};
//! use holo_ledger::{Ledger, Workspace};
//! use holo_model::{Api, Endpoint, Remote, Settings};
//!
//! let ledger = Ledger::open(Workspace::discover(".".as_ref())?, None)?;
//! let model = Remote::new(Api::Ollama, Endpoint::default(), "llama3.2", Settings::default());
//! let (assistant, ours) = (Assistant::new(Box::new(model)), Conversation::open(&ledger, "main")?);
//! let turn = assistant.ask(&ours, "Which port do we use?", &mut |_| ControlFlow::Continue(()))?;
//! println!("{}", turn.answer);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assistant;
mod conversation;
mod cycles;
mod draft;
mod error;
mod mentions;
mod prompt;
mod reply;
mod tools;
mod transcript;
mod turn;

pub use assistant::{Assistant, Event, Listener};
pub use conversation::Conversation;
pub use draft::{Applied, Change, Draft, DraftError, Refusal, Target};
pub use error::Error;
pub use turn::{NamedDraft, Source, Step, Turn};

/// The conversation that is meant when none is named.
pub const MAIN: &str = "main";

/// The longest question.
pub const MAX_QUESTION_BYTES: usize = 16 << 10;

/// How much a model may say in one turn, calls written as text included.
const MAX_OUTPUT_CHARS: usize = 16_000;
