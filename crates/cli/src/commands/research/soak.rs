//! `holo soak`: runs the soak, and prints the result of each check.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use clap::Args;
use holo_checkpoint::Cut;
use holo_harness::soak::{self, Signer};
use holo_keys::SigningKey;
use holo_lab::soak::{PredicateResult, Report};

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::render::{DIM, GREEN, RED};

/// Test that holo's agent behaves the same after a reboot or a kill
///
/// It runs real wakes over scratch ledgers, kills a process at each point of a commit, and judges
/// the records. It needs no store, and touches none. It exits 1 if a check fails.
#[derive(Args)]
pub(crate) struct Soak {
    /// The length of each run
    #[arg(long, value_name = "N", default_value_t = 12)]
    turns: u16,
    /// The turn, from 0, before which the reboot comes and in which the kills do
    #[arg(long, value_name = "N", default_value_t = 3)]
    reboot_at: u16,
    /// Lose the agent's state at the reboot, to see the soak fail
    #[arg(long)]
    no_session: bool,
    /// Also write the record of every turn to this file, as JSON
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,
    /// Be the process that is killed: run in DIR up to this cut point, and wait
    #[arg(long, hide = true, num_args = 2, value_names = ["CUT", "DIR"])]
    victim: Vec<PathBuf>,
}

impl Soak {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (turns, reboot) = (usize::from(self.turns), usize::from(self.reboot_at));
        // Anyone can derive this key. It is trusted only inside the soak's own directories.
        let key = SigningKey::from_seed(&[0; 32], "soak")?;
        let signer = Signer {
            key: key.public().clone(),
            sign: Box::new(move |statement| {
                key.issue(statement).map_err(|error| error.to_string())
            }),
        };
        if let [name, dir] = &self.victim[..] {
            let cut = Cut::ALL.into_iter().find(|cut| name == cut.name());
            let cut = cut.ok_or_else(|| Failure::usage("there is no such cut point"))?;
            match soak::await_kill(cut, dir, reboot, &signer)? {}
        }
        let evidence =
            soak::Soak { turns, reboot, loses_state: self.no_session, signer, victim }.run()?;
        if let Some(path) = &self.evidence {
            let write = || fs::write(path, serde_json::to_string(&evidence)? + "\n");
            write().map_err(|error| Failure::unwritable(path, &error))?;
        }
        let report = Report::judge(&evidence).map_err(|error| Failure::usage(error.to_string()))?;
        context.verdict(report.all_gates_pass, &report, text)
    }
}

/// This program, as the process to be killed.
fn victim(cut: Cut, dir: &Path, turn: usize) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["soak", "--reboot-at", &turn.to_string(), "--victim", cut.name()]).arg(dir);
    Ok(command)
}

fn text(report: &Report) -> String {
    let mut text = String::new();
    for PredicateResult { name, passed, detail, .. } in &report.predicates {
        let (style, verdict) = if *passed { (GREEN, "ok") } else { (RED, "FAILED") };
        let _ = writeln!(text, "{style}{verdict:<6}{style:#} {name:<25} {detail}");
    }
    text + &format!("{DIM}digest{DIM:#} {}\n", report.deterministic_digest)
}
