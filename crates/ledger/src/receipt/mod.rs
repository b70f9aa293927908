//! Records a command or an edit as a receipt, with the state of the repository around it.
//!
//! None of this needs a store. Verifying a receipt is pure, and is `holo_gates::receipt::verify`.

mod checkout;
mod error;
mod process;
mod recorder;
mod scratch;

pub use error::RecordError;
pub use recorder::Recorder;
