//! The rules for each kind of citation: how it is made from one file's content, and how it is
//! compared with that file later. Searching other files is left to `examine`.

mod comparison;
mod judgement;
pub(crate) mod mention;
mod mention_context;
mod part;
pub(crate) mod passage;
pub(crate) mod relocation;
mod source;

pub(crate) use judgement::{Judgement, file_digest, hide_secrets};
pub use mention::declared_kind;
pub(crate) use part::PartKind;
pub use source::Cited;
pub(crate) use source::{Check, Source};
