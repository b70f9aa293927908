//! `holo benchmark`: measures of what survives a break. None of them touches the user's store.

mod continuity;
mod handoff;
mod reach;
mod run;
mod systems;

use std::path::Path;

use clap::{Args, Subcommand};
use holo_codes::ErrorCode;
use holo_lab::scenario::Scenario;
use holo_text::plain;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input;
use crate::render::BOLD;

/// Measure what a memory system, or a model, recovers after corrections
#[derive(Args)]
pub(crate) struct Benchmark {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    Run(run::Run),
    Continuity(continuity::Continuity),
    /// Print the built-in fixture
    Fixture,
    Handoff(Box<handoff::Handoff>),
    Rescore(handoff::Rescore),
    Reach(reach::Reach),
}

impl Benchmark {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self.action {
            Action::Run(command) => command.run(context),
            Action::Continuity(command) => command.run(context),
            Action::Fixture => {
                let fixture = holo_harness::score::fixture_of(&Scenario::standard(0))?;
                context.reply(fixture.document(), continuity::indented)
            }
            Action::Handoff(command) => command.run(context),
            Action::Rescore(command) => command.run(context),
            Action::Reach(command) => command.run(context),
        }
    }
}

/// A small JSON file, however it was saved.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Failure> {
    holo_identity::parse(read_text(path)?.as_bytes())
        .map_err(|error| Failure::bad_input(error.code(), format!("{}: {error}", path.display())))
}

/// Aligned columns under the headings in the first row. Cells are made plain here.
pub(super) fn table(rows: &[Vec<String>]) -> String {
    let plain = |row: &Vec<String>| row.iter().map(|cell| plain::line(cell)).collect();
    let rows: Vec<Vec<String>> = rows.iter().map(plain).collect();
    let width = |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.chars().count())).max();
    let line = |(number, row): (usize, &Vec<String>)| {
        let padded = |(at, cell)| format!("{cell:0$}", width(at).unwrap_or(0));
        let line = row.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ");
        let style = if number == 0 { BOLD } else { anstyle::Style::new() };
        format!("{style}{}{style:#}\n", line.trim_end())
    };
    rows.iter().enumerate().map(line).collect()
}

/// What JSON calls a variant, so that tables and scripts use the same word.
pub(super) fn name(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

fn read_text(path: &Path) -> Result<String, Failure> {
    let bytes = input::document(path)?;
    let text = holo_text::decode(&bytes).map_err(|error| {
        Failure::bad_input(ErrorCode::InvalidUtf8, format!("{} is {error}", path.display()))
    })?;
    Ok(text.into_owned())
}
