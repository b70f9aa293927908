//! Values in data files. Each format is read into one `store`, so all are hashed and named alike.

mod document;
mod json;
mod pointer;
mod store;
#[cfg(test)]
mod tests;
mod toml;
mod yaml;

pub use document::{Document, Format, Value};
