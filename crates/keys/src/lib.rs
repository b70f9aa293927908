//! Private keys, and the signing of permits, seals and any other DSSE payload.
//!
//! Keys are Ed25519 in OpenSSH's format, so one made by `ssh-keygen` works.
//!
//! ```
//! use holo_keys::{KeyFile, SigningKey};
//! use holo_permits::dsse;
//!
//! let saved = SigningKey::generate("laptop")?.to_openssh(None)?;
//! let key = KeyFile::parse(&saved)?.unlock("")?;
//! let envelope = key.sign("text/plain", b"hello");
//!
//! let trusted = [key.public().clone()].into_iter().collect();
//! assert_eq!(dsse::open(&envelope, "text/plain", &trusted)?.payload, b"hello");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod key_file;
mod signing_key;

pub use error::KeyError;
pub use key_file::KeyFile;
pub use signing_key::SigningKey;
pub use zeroize::Zeroizing;
