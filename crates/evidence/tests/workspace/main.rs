//! The public API against real files and real git.
#![cfg(test)]

mod caching;
#[cfg(unix)]
mod checks;
mod clones;
#[cfg(unix)]
mod confinement;
mod directories;
mod discovery;
mod files;
mod moves;
mod parts;
mod passages;
mod repo;
mod revisions;
mod sparse;
