//! Finds the named parts of source and data files, and gives each a digest that ignores formatting.
//!
//! An [`Outline`] lists the definitions of a source file, and a [`Document`] the values of a data
//! file. Comments and the usual formatter leave a digest unchanged; a change of meaning does not. A
//! [`Layout`] gives the [`Context`] of any place in any text file: the headings around it.
//!
//! ```
//! use holo_syntax::{Language, Outline};
//!
//! let digest = |source| Outline::parse(Language::Python, source).map(|o| o.find("f")[0].digest);
//! assert_eq!(digest("def f(a): return 'x', a")?, digest("def f(a,):\n  return (\"x\", a)  # why")?);
//! assert_ne!(digest("def f(a): return (a)")?, digest("def f(a): return (a,)")?);
//! # Ok::<(), holo_syntax::SyntaxError>(())
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod code;
mod context;
mod data;
mod declaration;
mod error;
mod layout;
mod number;
mod project;
mod stated_value;
mod text;

pub use code::{Language, Outline, Part};
pub use context::{Context, checksum};
pub use data::{Document, Followed, Format, Value};
pub use declaration::{Declaration, Kind, Runner, definitions};
pub use error::SyntaxError;
pub use layout::Layout;
pub use project::{declarations, is_configuration};
