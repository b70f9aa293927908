//! Checks the rules that keep authority out of reach: layers, the path to `keys`, and purity.

mod rules;
#[cfg(test)]
mod tests;
mod workspace;

use std::path::Path;

use anyhow::Result;

use self::workspace::Workspace;

pub(crate) fn run(root: &Path) -> Result<()> {
    let workspace = Workspace::read(root)?;
    let offences: Vec<_> = rules::check(&workspace).iter().map(ToString::to_string).collect();
    crate::refuse(&offences)?;
    println!("lint: {} crates keep every rule", workspace.crates().count());
    Ok(())
}
