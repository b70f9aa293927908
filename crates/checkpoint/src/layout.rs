//! The version of the layout on disk, and the file names that it reserves.

/// The schema that is written, and the newest that is read.
pub const SCHEMA_VERSION: u64 = 2;

pub(crate) const CURRENT: &str = "current";
pub(crate) const LOCK: &str = "lock";
pub(crate) const MANIFEST: &str = "manifest.json";
