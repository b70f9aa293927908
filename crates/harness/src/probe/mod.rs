//! Running a probe against a command or a model server.

mod driver;
mod pool;

pub use driver::{Driver, Features, Subject};
pub use pool::Pool;
