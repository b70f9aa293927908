//! The engine, through its public interface.

mod boot;
mod doors;
mod phases;
mod root;
mod scan;
mod support;
