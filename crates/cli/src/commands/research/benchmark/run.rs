//! `holo benchmark run`: plays a scenario against live systems, and grades what they recall.

use std::ffi::OsString;
use std::fs;
use std::iter::once;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use holo_harness::benchmark::System;
use holo_harness::score::{condition_of, fixture_of, score};
use holo_holosim::json::{Escape, Value};
use holo_lab::scenario::{Grade, Scenario, Tally};
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::timeout;
use crate::out_file::save;
use crate::render::{json_name, table};

/// Play hundreds of claims and corrections against live systems, and compare what they recall
///
/// The exit status is 0 once every system is scored, however it did.
#[derive(Args)]
pub(crate) struct Run {
    /// A built-in system; repeat it for several [default: all, unless a command is given]
    #[arg(long, value_enum)]
    system: Vec<BuiltIn>,
    /// Whether the writers declare their corrections and cite their sources
    #[arg(long, value_enum, default_value = "standard")]
    scenario: Writers,
    /// Another seed gives other topics, values and order, and so another fixture
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Write the fixture, and each system's condition and result, to this directory
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What to call the command's system
    #[arg(long, default_value = "adapter", value_parser = label, requires = "command")]
    name: String,
    /// How long the command may take over one request
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = timeout)]
    timeout: Duration,
    /// Your own system: a program that answers a line of JSON with one (see docs/research/benchmark.md)
    #[arg(last = true)]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
enum BuiltIn {
    Holo,
    LastWriteWins,
    Notes,
}

#[derive(Clone, Copy, ValueEnum)]
enum Writers {
    Standard,
    Careless,
}

#[derive(Serialize)]
struct SystemScores<'a> {
    scenario: &'a str,
    fixture_hash: &'a str,
    systems: Vec<SystemScore>,
}

#[derive(Serialize)]
struct SystemScore {
    name: String,
    #[serde(flatten)]
    grade: Grade,
    /// As in holosim's result.
    metrics: Value,
    result_hash: Value,
}

impl Run {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let scenario = match self.scenario {
            Writers::Standard => Scenario::standard(self.seed),
            Writers::Careless => Scenario::careless(self.seed),
        };
        let fixture = fixture_of(&scenario)?;
        self.keep("fixture", fixture.document())?;
        let mut systems = Vec::new();
        for (name, system) in self.systems() {
            let observed = system.play(&scenario)?;
            let condition = condition_of(&name, scenario.answer(&observed));
            let (_, result) = score(&fixture, &condition)?;
            self.keep(&format!("{name}.condition"), &condition.document(&fixture)?)?;
            self.keep(&format!("{name}.result"), &result)?;
            let (metrics, result_hash) = (result["metrics"].clone(), result["result_hash"].clone());
            systems.push(SystemScore {
                name,
                grade: scenario.grade(&observed),
                metrics,
                result_hash,
            });
        }
        let report =
            SystemScores { scenario: scenario.name(), fixture_hash: fixture.hash(), systems };
        context.reply(&report, SystemScores::text)
    }

    /// The systems to run, each with its name.
    fn systems(&self) -> impl Iterator<Item = (String, System<'_>)> {
        let all = self.system.is_empty() && self.command.is_empty();
        let chosen =
            BuiltIn::value_variants().iter().filter(move |name| all || self.system.contains(name));
        let built_in = chosen.map(|name| match name {
            BuiltIn::Holo => (json_name(name), System::Holo),
            BuiltIn::LastWriteWins => (json_name(name), System::LastWriteWins),
            BuiltIn::Notes => (json_name(name), System::Notes),
        });
        let command = (self.name.clone(), System::Command(&self.command, self.timeout));
        built_in.chain((!self.command.is_empty()).then_some(command))
    }

    fn keep(&self, stem: &str, document: &Value) -> Result<(), Failure> {
        let Some(out) = &self.out else { return Ok(()) };
        fs::create_dir_all(out).map_err(|error| Failure::unwritable(out, &error))?;
        save(&out.join(format!("{stem}.json")), document.indented(Escape::Ascii).as_bytes())
    }
}

impl SystemScores<'_> {
    fn text(&self) -> String {
        let row = |label: &str, cell: &dyn Fn(&SystemScore) -> String| {
            once(label.to_owned()).chain(self.systems.iter().map(cell)).collect()
        };
        let share = |Tally { right, of, .. }: Tally| format!("{right}/{of}");
        let mut rows = vec![row(self.scenario, &|system| system.name.clone())];
        if let Some(SystemScore { grade, .. }) = self.systems.first() {
            for (at, situation) in grade.situations.iter().enumerate() {
                rows.push(row(situation.name, &|system| share(system.grade.situations[at])));
            }
            rows.push(row(grade.lineage.name, &|system| share(system.grade.lineage)));
        }
        rows.extend([
            row("replacements invented", &|system| system.grade.invented_lineage.to_string()),
            row("stale handoff (BLOCK is right)", &|system| json_name(system.grade.stale_handoff)),
            row("fresh handoff (ALLOW is right)", &|system| json_name(system.grade.fresh_handoff)),
            row("passes", &|system| if system.grade.passed { "yes" } else { "no" }.to_owned()),
        ]);
        table(&rows)
    }
}

/// It becomes part of a file's name, beside those of the built-in systems.
fn label(text: &str) -> Result<String, &'static str> {
    if text.is_empty() || !text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
        return Err("use letters, digits, `-`, `_` and `.`");
    }
    if BuiltIn::from_str(text, true).is_ok() {
        return Err("a built-in system has that name");
    }
    Ok(text.to_owned())
}
