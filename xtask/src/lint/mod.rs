//! Checks the rules that keep authority out of reach: layers, the path to `keys`, and purity.
//! Also keeps the verifier small.

mod footprint;
mod rules;
#[cfg(test)]
mod tests;
mod workspace;

use std::path::Path;

use anyhow::Result;

use self::workspace::Workspace;

pub(crate) fn run(root: &Path) -> Result<()> {
    let workspace = Workspace::read(root)?;
    let embedded = footprint::read(root)?;
    let offences = rules::check(&workspace).into_iter().chain(footprint::check(&embedded));
    let offences: Vec<_> = offences.map(|offence| offence.to_string()).collect();
    crate::refuse(&offences)?;
    println!("lint: {} crates keep every rule", workspace.crates().count());
    println!("lint: embedding the verifier takes {} crates", embedded.len());
    Ok(())
}
