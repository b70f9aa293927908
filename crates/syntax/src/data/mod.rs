//! Reads JSON, TOML and YAML files. All go into one `store`, so their values are hashed alike.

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
