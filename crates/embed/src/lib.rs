//! Turns texts into vectors that are close when their meanings are, in this process.
//!
//! A [`Model`] runs sentence-transformers/all-MiniLM-L6-v2 from its publisher's own files, on all
//! cores and with the vector instructions that the processor turns out to have. It gives each text
//! a [`Vector`], which is small enough to store and quick to compare with many others.
//!
//! [`install`] brings those files from a folder or, with the feature `hub`, from a model hub, and
//! checks them against pinned digests. Nothing else uses a network, and no text is ever sent.
//!
//! ```no_run
//! use std::path::Path;
//!
//! use holo_embed::{MODEL, Model, Source, install};
//!
//! let folder = Path::new("models").join(MODEL);
//! install(Source::Folder("downloads".into()), &folder, |_, _| {})?;
//!
//! let model = Model::open(&folder)?;
//! let vectors = model.embed(&["Which port?", "The API listens on 8080", "Indent with tabs"])?;
//! assert!(vectors[0].similarity(&vectors[1]) > vectors[0].similarity(&vectors[2]));
//! # Ok::<(), holo_embed::Error>(())
//! ```

mod encoder;
mod error;
#[cfg(feature = "hub")]
mod hub;
mod install;
mod model;
mod pins;
mod tensors;
mod tokenizer;
mod vector;

pub use error::Error;
pub use install::{Source, install, is_installed};
pub use model::Model;
pub use pins::MODEL;
pub use vector::Vector;
