//! Importing in one commit: a stream of notes, another system's memories, or a document.

mod adopt;
mod bulk;
mod difference;
mod document;
mod excerpt;
mod importer;
mod item;
mod options;
mod origin;
mod report;
mod source_checks;

pub use bulk::{bulk_notes, read_ahead};
pub use difference::{Difference, Divergence, Remedy};
pub use excerpt::{Document, Excerpt};
pub use item::{Act, Identity, Item, SourceCheck, Step};
pub use options::{Import, Note};
pub(crate) use origin::confirms_a_guess;
pub use report::{Imported, Previewed};
