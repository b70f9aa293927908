//! Looking after a store: verifying, repairing, exporting, and finding text that should be gone.

mod export;
mod exposures;
mod handle;
mod hidden_text;
mod markdown;
mod repair;
mod verify;

pub use export::ExportError;
pub use exposures::Exposure;
pub use handle::Upkeep;
pub use hidden_text::HiddenText;
pub use repair::Repaired;
pub use verify::{Health, LogStatus, ProblemView, Verified};
