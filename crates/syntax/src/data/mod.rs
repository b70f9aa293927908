//! Values in data files. Each format is read into one `store`, so all are hashed and named alike.

mod document;
mod format;
mod json;
mod node;
mod pointer;
mod store;
#[cfg(test)]
mod tests;
mod toml;
mod trail;
mod yaml;

pub use document::{Document, Followed, Value};
pub use format::Format;
pub(crate) use format::plain_path;
pub(crate) use node::Node;
