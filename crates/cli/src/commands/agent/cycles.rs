//! `holo cycles`: shows what holo's own agents have run, and what is unfinished.

use std::fmt::Write;

use clap::Args;
use holo_agent::host::{self, EndedCycle, Home};
use holo_cycle::{Debt, DebtState, Debts, MAX_PAGE, Outcome as Ended, ProbeResult, Root};
use serde::Serialize;

use super::engine::{open, unknown_agent};
use crate::context::{Context, Outcome};
use crate::render::{self, BOLD, DIM, GREEN, RED, YELLOW};

/// Show the agent's recent work, and what is unfinished
///
/// A cycle is one unit of the agent's work. With --json, `debts` counts the unfinished ones: when
/// there are none, `flux` is 1 and `coh` is 0.
#[derive(Args)]
pub(crate) struct Cycles {
    /// Only this agent's, such as `wake`
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// How many cycles to show for each agent
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    /// First close the cycles that halted, so that they are no longer listed as unfinished
    #[arg(long)]
    settle: bool,
    /// Check the journal and run the engine's self-tests; exit 1 if any fails
    #[arg(long)]
    verify: bool,
    /// First replace a damaged checkpoint with the one before it
    #[arg(long)]
    fall_back: bool,
}

#[derive(Serialize)]
struct Agents {
    agents: Vec<Agent>,
}

#[derive(Serialize)]
struct Agent {
    name: String,
    debts: Debts,
    open: Vec<Debt>,
    cycles: Vec<EndedCycle>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gates: Option<Vec<ProbeResult>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

impl Cycles {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let mut homes = Home::all(context.ledger()?.dir())?;
        homes.retain(|home| self.agent.as_ref().is_none_or(|name| name == home.name()));
        let mut agents = Vec::new();
        for home in &homes {
            if self.fall_back && home.read().is_err_and(|error| error.is_damage()) {
                home.fall_back()?;
            }
            if self.settle {
                let mut engine = open(home)?;
                engine
                    .run(&mut Root::new().settling())?
                    .result
                    .map_err(holo_agent::wake::Error::from)?;
                engine.stop()?;
            }
            agents.extend(self.look(home)?);
        }
        if let Some(name) = self.agent.filter(|name| agents.is_empty() && name != "wake") {
            return Err(unknown_agent(&name));
        }
        let passed =
            agents.iter().flat_map(|agent| agent.gates.iter().flatten()).all(|gate| gate.passed);
        context.verdict(passed, &Agents { agents }, |Agents { agents }| match &agents[..] {
            [] => "no cycle has run\n".to_owned() + &render::hint("`holo wake` runs one"),
            agents => agents.iter().map(Agent::text).collect::<Vec<_>>().join("\n"),
        })
    }

    fn look(&self, home: &Home) -> Result<Option<Agent>, host::Error> {
        let Some(snapshot) = home.read()? else { return Ok(None) };
        let (view, mut open) = (snapshot.view(), Vec::new());
        for state in DebtState::ALL {
            open.extend(view.open(state, None, MAX_PAGE)?);
        }
        let gates = self.verify.then(|| {
            let error = snapshot.verify().err().map(|error| error.to_string());
            let journal = ProbeResult { name: "journal", passed: error.is_none(), error };
            [journal].into_iter().chain(snapshot.probe()).collect()
        });
        let cycles = match snapshot.cycles(self.limit) {
            // The gate reports that.
            Err(host::Error::Damaged { .. }) if self.verify => Vec::new(),
            cycles => cycles?,
        };
        let (name, warning) = (home.name().into(), snapshot.revision_warning().map(Into::into));
        Ok(Some(Agent { name, debts: view.debts()?, open, cycles, gates, warning }))
    }
}

impl Agent {
    fn text(&self) -> String {
        let Self { name, debts, open, cycles, gates, warning } = self;
        // The latest root cycle stays open until the next one, so an idle agent has one.
        let is_idle_root = |debt: &Debt| debt.kind == "root" && debt.state == DebtState::Completed;
        let idle_root = open.iter().rposition(is_idle_root);
        let state = match debts.flux.saturating_sub(idle_root.is_some().into()) {
            0 => "nothing is unfinished".to_owned(),
            count => render::counted(count, "cycle is unfinished", "cycles are unfinished"),
        };
        let mut text = format!("{BOLD}{name}{BOLD:#}: {state}\n");
        text += &render::notes(warning.as_slice());
        for EndedCycle { receipt, time } in cycles {
            let style = match receipt.outcome {
                Ended::Completed => GREEN,
                Ended::Refused { .. } => YELLOW,
                Ended::Halted { .. } => RED,
            };
            let kind = if receipt.parent.is_some() { &receipt.holon } else { &receipt.kind };
            let (cycle, outcome) = (receipt.cycle, receipt.outcome);
            let _ = writeln!(
                text,
                "{cycle:>6} {DIM}{time:.0}{DIM:#} {kind:<22} {style}{outcome}{style:#}"
            );
        }
        let unfinished = open.iter().enumerate().filter(|(at, _)| Some(*at) != idle_root);
        for (_, Debt { cycle, kind, phase, state, .. }) in unfinished {
            let why = match state {
                DebtState::Completed => "completed; the next run closes it".to_owned(),
                _ => format!("{state} in {phase}"),
            };
            let _ = writeln!(text, "unfinished: {cycle} {kind}, {why}");
        }
        for ProbeResult { error, name, passed } in gates.iter().flatten() {
            let (style, verdict) = if *passed { (GREEN, "ok") } else { (RED, "FAILED") };
            let _ = writeln!(text, "{style}{verdict:<6}{style:#} {name}");
            text += &render::notes(error.as_slice());
        }
        if open.iter().any(|debt| debt.state == DebtState::Halted) {
            text += &render::hint("`holo cycles --settle` closes the cycles that halted");
        }
        text
    }
}
