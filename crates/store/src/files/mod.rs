//! The files in a store's directory: where each is, and how it is read and changed safely.

mod batch;
mod head_file;
mod layout;
pub(crate) mod log;
pub(crate) mod privacy;
pub(crate) mod set_aside;
pub(crate) mod vectors;

pub(crate) use batch::Batch;
pub(crate) use head_file::HeadFile;
pub(crate) use layout::Layout;
