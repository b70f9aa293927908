//! Reading single files: access that cannot leave the workspace, their parsed content, and the
//! caches that spare reading them again.

mod cache;
mod content;
mod content_cache;
mod digest_cache;
mod disk;
mod entry;
pub(crate) mod git_markers;
mod purpose;
mod role;
pub(crate) mod stamp;

pub(crate) use cache::Cache;
pub(crate) use content::Content;
pub(crate) use content_cache::ContentCache;
pub(crate) use digest_cache::DigestCache;
pub(crate) use disk::{Disk, WalkScope, resolved, without_links};
pub(crate) use entry::{Entry, citable, split};
pub use purpose::Purpose;
pub(crate) use role::Role;
