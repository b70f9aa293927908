//! Runs the commands that claims cite, where a person has allowed them.

use std::collections::HashSet;

use holo_claims::{Claim, Event};
use holo_receipts::Citation;

use crate::Ledger;
use crate::error::Result;

/// The commands behind some claims, by whether they were run.
#[derive(Default)]
pub(crate) struct Commands {
    pub(crate) ran: Vec<String>,
    pub(crate) not_allowed: Vec<String>,
}

impl Ledger {
    /// Runs each allowed command that is in force among `claims`, once. Hold no lock for this.
    pub(crate) fn run_checks(&self, claims: &[Claim]) -> Result<Commands> {
        let mut commands = Commands::default();
        for (check, argv) in checks(claims) {
            match self.workspace.run_check(check) {
                Ok(_) => commands.ran.push(holo_evidence::command_line(argv)),
                Err(holo_evidence::Error::NotAllowed { command }) => {
                    commands.not_allowed.push(command);
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(commands)
    }
}

/// Each distinct command check in force among `claims`, with its arguments.
fn checks(claims: &[Claim]) -> impl Iterator<Item = (&Citation, &[String])> {
    let bindings = claims.iter().flat_map(Claim::in_force);
    let mut seen = HashSet::new();
    bindings.flat_map(Event::citations).filter_map(move |citation| {
        let Citation::Check { argv, .. } = citation else { return None };
        seen.insert(citation).then_some((citation, argv.as_slice()))
    })
}
