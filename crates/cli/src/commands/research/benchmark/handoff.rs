//! `holo benchmark handoff` and `rescore`: notes against packets, as models read them.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::{Args, value_parser};
use holo_codes::ErrorCode;
use holo_harness::benchmark::handoff_trials;
use holo_lab::handoff::{Format, Mark, Question, Row, Trial, tabulate};
use holo_model::Model;
use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::json;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::{ModelOptions, no_model_named};
use crate::input;
use crate::render::{json_name, notes, table};

/// A reply may have 1 MiB, and JSON may spell a byte in six.
const MAX_TRIAL_MIB: u64 = 8;

/// Give models the same history as raw notes and as a packet, and mark their answers
///
/// The temperature is 0 unless you set it. The exit status is 0 however the models did.
#[derive(Args)]
pub(crate) struct Handoff {
    /// A model; repeat it for several. NAME@URL names its server too
    #[arg(long, value_name = "NAME")]
    model: Vec<String>,
    /// A command in place of a model: it reads the prompt and prints the reply
    #[arg(long, value_name = "COMMAND")]
    model_command: Vec<String>,
    /// A new file for every prompt and raw reply
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many histories; each takes 12 calls of each model
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(1..=1000))]
    cases: u32,
    #[command(flatten)]
    options: ModelOptions,
}

/// Mark the replies that `handoff` kept, without calling a model
#[derive(Args)]
pub(crate) struct Rescore {
    /// What `handoff --out` wrote, or - for standard input
    file: PathBuf,
}

#[derive(Serialize)]
struct HandoffScores<'a> {
    rows: Vec<Row>,
    trials: Vec<MarkedTrial<'a>>,
}

#[derive(Serialize)]
struct MarkedTrial<'a> {
    model: &'a str,
    case: u32,
    format: Format,
    question: Question,
    #[serde(flatten)]
    mark: Mark,
}

impl Handoff {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let panel = self.panel()?;
        let mut out = File::create_new(&self.out).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Failure::bad_input(ErrorCode::Exists, format!("{} exists", self.out.display()))
                    .with_hint("name a new file; `holo benchmark rescore` reads this one")
            }
            _ => Failure::unwritable(&self.out, &error),
        })?;
        let mut trials = Vec::new();
        let finished = self.examine(&panel, |trial| {
            let written = out.write_all(format!("{}\n", json!(trial)).as_bytes());
            trials.push(trial);
            written.map_err(|error| Failure::unwritable(&self.out, &error))
        });
        if trials.is_empty() {
            // An empty file would only stand in the way of the next attempt.
            let _ = fs::remove_file(&self.out);
        }
        finished?;
        out.sync_all().map_err(|error| Failure::unwritable(&self.out, &error))?;
        report(context, &trials)
    }

    fn panel(&self) -> Result<Vec<Box<dyn Model>>, Failure> {
        let mut panel: Vec<Box<dyn Model>> = Vec::new();
        for name in &self.model {
            panel.push(Box::new(self.options.remote(name)?));
        }
        for line in &self.model_command {
            panel.push(Box::new(self.options.command(line)?));
        }
        for (at, model) in panel.iter().enumerate() {
            if panel[..at].iter().any(|earlier| earlier.name() == model.name()) {
                let message = format!("{} is named twice", model.name());
                return Err(Failure::bad_input(ErrorCode::RepeatedModel, message)
                    .with_hint("name each once; --cases gives more trials"));
            }
        }
        if panel.is_empty() { Err(no_model_named()) } else { Ok(panel) }
    }

    fn examine(
        &self,
        panel: &[Box<dyn Model>],
        mut keep: impl FnMut(Trial) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let interrupt = input::watch_ctrl_c()?;
        let temperature = self.options.settings().sampling.temperature.unwrap_or(0.0);
        // It is drawn only on a terminal, and cleared when dropped.
        let bar = ProgressBar::new(u64::from(self.cases) * panel.len() as u64);
        for model in panel {
            for case in 0..self.cases {
                bar.tick();
                for trial in handoff_trials(&**model, case, temperature, &interrupt)? {
                    keep(trial?)?;
                }
                bar.inc(1);
            }
        }
        Ok(())
    }
}

impl Rescore {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let mut trials = Vec::new();
        input::json_lines(&self.file, MAX_TRIAL_MIB, ErrorCode::UnreadableInput, |trial| {
            trials.push(trial);
            Ok(())
        })?;
        if trials.is_empty() {
            let message = format!("{} holds no trial", self.file.display());
            return Err(Failure::bad_input(ErrorCode::Empty, message));
        }
        report(context, &trials)
    }
}

impl HandoffScores<'_> {
    fn text(&self) -> String {
        let line = |first: [String; 2], answers: [String; 4], last: [String; 2]| {
            first.into_iter().chain(answers).chain(last).collect()
        };
        let (first, last) = (["model", "format"], ["revived", "failed"]);
        let mut rows =
            vec![line(first.map(json_name), Question::ALL.map(json_name), last.map(json_name))];
        rows.extend(self.rows.iter().map(|row| {
            let share = |question| {
                let [right, asked] = row.right.get(&question).copied().unwrap_or_default();
                format!("{right}/{asked}")
            };
            let counts = [row.revived, row.failed].map(|count| count.to_string());
            line([row.model.clone(), json_name(row.format)], Question::ALL.map(share), counts)
        }));
        let floor =
            "`floor` states the answers outright; where it is low, the other rows say little";
        table(&rows) + &notes(&[floor.to_owned()])
    }
}

fn report(context: &Context, trials: &[Trial]) -> Outcome {
    let marked = trials.iter().map(|trial| MarkedTrial {
        model: &trial.model,
        case: trial.case,
        format: trial.format,
        question: trial.question,
        mark: trial.mark(),
    });
    context.reply(
        &HandoffScores { rows: tabulate(trials), trials: marked.collect() },
        HandoffScores::text,
    )
}
