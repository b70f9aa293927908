//! `holo probe run`: one model, on the inputs of a file.

use std::num::NonZeroU8;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use holo_codes::ErrorCode;
use holo_harness::probe::Driver;
use holo_probe::{Error, Failed, Progress, Report, Transform};
use holo_text::plain::clip;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::files::Files;
use super::inputs::Source;
use super::method::Method;
use super::samples::Inputs;
use super::subject::{self, SubjectArgs};
use super::text;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::output::print;

#[derive(Args)]
#[command(
    mut_arg("model_timeout", |arg| arg.visible_alias("timeout").default_value("2m")),
    mut_arg("max_tokens", |arg| arg.help("Compare only this much of each reply"))
)]
pub(crate) struct Run {
    #[command(flatten)]
    inputs: Source,
    #[command(flatten)]
    method: Method,
    /// Only these transforms
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    transforms: Vec<String>,
    /// What to call the model, in the report and in the names of its files
    #[arg(long)]
    name: Option<String>,
    /// How many calls to make at once; a command is started that many times
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroU8,
    /// Take the model to be deterministic: ask for each original once, and measure no baseline
    #[arg(long)]
    deterministic: bool,
    #[command(flatten)]
    subject: SubjectArgs,
}

/// What `--json` prints for a run that failed after it had measured something.
#[derive(Serialize)]
struct Unfinished<'a> {
    error: &'a Failure,
    #[serde(flatten)]
    report: &'a Report,
}

impl Run {
    pub(super) fn run(&self, context: &Context) -> Outcome {
        match self.inputs.read()? {
            Inputs::Texts(texts) => self.probe(context, holo_probe::text::transforms(), &texts),
            Inputs::Vectors(all) => self.probe(context, holo_probe::numeric::transforms(), &all),
        }
    }

    fn probe<I: PartialEq + Serialize + Sync>(
        &self,
        context: &Context,
        transforms: Vec<Transform<I>>,
        inputs: &[I],
    ) -> Outcome {
        let (transforms, driver) = (self.chosen(transforms)?, self.subject.driver()?);
        let mut files = Files::under(self.method.output.as_deref())?;
        let bar = bar();
        let outcome = (self.method.probe(self.name.as_ref().unwrap_or(&driver.name()), transforms))
            .jobs(self.jobs.get().into())
            .deterministic(self.deterministic)
            .on_progress(advance(bar.clone()))
            .run(&driver, inputs);
        bar.finish_and_clear();
        driver.finish().map_err(|error| subject::explain(&driver, error))?;

        let (report, failure) = match outcome {
            Ok(report) => (report, None),
            Err(Failed { error, partial }) => {
                let failure = explain(error, &driver, partial.as_deref());
                match partial.filter(|report| measured_something(report)) {
                    Some(report) => (*report, Some(failure)),
                    None => return Err(failure),
                }
            }
        };
        // A report that cannot be saved is still printed.
        let unsaved = files.report(&report).err();
        let table = text::report(&report) + &text::worst(&report) + &files.written();
        match unsaved.or(failure) {
            None => context.reply(&report, |_| table),
            Some(error) if context.json => {
                context.reply(&Unfinished { error: &error, report: &report }, |_| table)?;
                Ok(ExitCode::from(3))
            }
            Some(failure) => {
                print(&table)?;
                failure.report(false);
                Ok(ExitCode::from(3))
            }
        }
    }

    fn chosen<I>(&self, mut all: Vec<Transform<I>>) -> Result<Vec<Transform<I>>, Failure> {
        let names: Vec<_> = all.iter().map(Transform::name).collect();
        if let Some(unknown) =
            self.transforms.iter().find(|wanted| !names.contains(&wanted.as_str()))
        {
            let message = format!("there is no transform {unknown:?} for these inputs");
            let hint = format!("choose from {}", names.join(","));
            return Err(Failure::bad_input(ErrorCode::UnknownTransform, message).with_hint(hint));
        }
        all.retain(|transform| {
            self.transforms.is_empty()
                || self.transforms.iter().any(|name| name == transform.name())
        });
        Ok(all)
    }
}

fn measured_something(report: &Report) -> bool {
    let under_way = report.stopped.iter().map(|stopped| &stopped.partial);
    under_way.chain(&report.baseline).chain(&report.results).any(|result| result.n_effective > 0)
}

fn explain(error: Error<holo_model::Error>, driver: &Driver, partial: Option<&Report>) -> Failure {
    let mut failure = match error {
        Error::Model(error) => subject::explain(driver, error),
        Error::Output(error) => Failure::environment(ErrorCode::InvalidOutput, error.to_string())
            .with_hint(
                "outputs must be finite and of one kind and length; --transforms can leave one out",
            ),
        error => Failure::usage(error.to_string()),
    };
    if let Some(stopped) = partial.and_then(|report| report.stopped.as_ref()) {
        let (stage, input) = (&stopped.during, clip(&stopped.input.to_string(), 80));
        failure.message = format!("{} (during {stage}, on {input})", failure.message);
    }
    failure
}

/// It draws nothing unless standard error is a terminal.
fn bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:17} {wide_bar} {pos}/{len} {elapsed}, {eta} left");
    let bar = style.into_iter().fold(ProgressBar::no_length(), ProgressBar::with_style);
    bar.set_message("starting");
    bar.enable_steady_tick(Duration::from_millis(250));
    bar
}

fn advance(bar: ProgressBar) -> impl Fn(Progress) + Send + Sync {
    move |progress| {
        bar.set_message(progress.stage.to_owned());
        bar.set_length(progress.total as u64);
        bar.inc(1);
    }
}
