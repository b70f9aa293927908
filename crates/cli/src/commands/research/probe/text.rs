//! Reports and comparisons for people.

use anstyle::Style;
use holo_probe::{Comparator, Comparison, Example, Report, TransformResult};
use holo_text::plain::{clip, line};
use unicode_width::UnicodeWidthStr;

use crate::render::{BOLD, DIM, GREEN, YELLOW, counted, notes, pad};

const EXAMPLE_CHARS: usize = 100;

pub(super) fn report(report: &Report) -> String {
    let (name, threshold) = (line(&report.signature.model_name), report.signature.sim_threshold);
    let inputs = counted(report.n_inputs, "input", "inputs");
    let repeats = counted(report.repeats, "repeat", "repeats");
    let comparator = if report.comparator == Comparator::Cosine { "" } else { ", relative_l1" };
    let mut lines = vec![
        format!(
            "{BOLD}{name}{BOLD:#}  {inputs}, {repeats}, threshold {threshold}{comparator}, seed {}",
            report.seed
        ),
        format!(
            "{DIM}{:<18}{:>10}  invariance  95% interval  similarity  decision change  in group{DIM:#}",
            "transform", "effective"
        ),
    ];
    let noise = if report.deterministic == Some(true) { "(steady)" } else { "(noisy)" };
    lines.extend(report.baseline.iter().map(|baseline| row("(same input)", baseline, DIM, noise)));
    lines.extend(report.results.iter().map(|result| {
        match (result.in_group(), result.beyond_noise) {
            (None, _) => row(&result.name, result, DIM, "n/a"),
            (Some(true), _) => row(&result.name, result, GREEN, "yes"),
            (Some(false), Some(false)) => row(&result.name, result, YELLOW, "no, within noise"),
            (Some(false), _) => row(&result.name, result, YELLOW, "no"),
        }
    }));
    lines.extend(
        report
            .stopped
            .iter()
            .map(|stopped| row(&stopped.during, &stopped.partial, DIM, "(unfinished)")),
    );
    lines.join("\n") + "\n"
}

/// The worst trial of each transform under which one failed.
pub(super) fn worst(report: &Report) -> String {
    let failed = |example: &&Example| {
        example.agreement.decision_changed
            || !example.agreement.reaches(report.signature.sim_threshold)
    };
    let show = |result: &TransformResult| {
        let example = result.worst.iter().find(failed)?;
        let [before, after] = [&example.input, &example.transformed]
            .map(|input| line(&clip(&input.to_string(), EXAMPLE_CHARS)));
        let (name, similarity) = (&result.name, example.agreement.similarity);
        let decision = if example.agreement.decision_changed { ", another decision" } else { "" };
        Some(format!(
            "{name} at its worst: similarity {similarity:.2}{decision}\n  {DIM}{before}{DIM:#}\n  {after}\n"
        ))
    };
    let examples: String = report.results.iter().filter_map(show).collect();
    if examples.is_empty() { examples } else { format!("\n{examples}") }
}

pub(super) fn comparison(comparison: &Comparison) -> String {
    let models = comparison.model_names.iter().zip(1..);
    let names: Vec<_> =
        models.map(|(name, at)| format!("({at}) {}", line(&clip(name, 40)))).collect();
    let transforms: Vec<_> = comparison.transform_names.iter().map(|name| line(name)).collect();
    let width = names.iter().chain(&transforms).map(|name| name.width()).fold(18, usize::max);
    let row = |label: &str, cells: Vec<String>| {
        cells.iter().fold(pad(label, width), |row, cell| format!("{row}{cell:>8}"))
    };
    let heading = |title| {
        let numbers = (1..=names.len()).map(|at| format!("({at})")).collect();
        format!("{BOLD}{}{BOLD:#}", row(title, numbers))
    };

    let mut lines = vec![heading("centred similarity")];
    for (name, cells) in names.iter().zip(&comparison.similarity) {
        let cell = |cell: &Option<f64>| cell.map_or("n/a".into(), |value| format!("{value:.2}"));
        lines.push(row(name, cells.iter().map(cell).collect()));
    }
    lines.extend([String::new(), heading("invariance")]);
    for (at, name) in transforms.iter().enumerate() {
        lines.push(row(
            name,
            comparison.signatures.iter().map(|signature| format!("{:.2}", signature[at])).collect(),
        ));
    }
    let pair = (names.len() == 2).then(|| "two different models alone always give -1".to_owned());
    lines.join("\n") + "\n" + &notes(pair.as_slice())
}

fn row(name: &str, result: &TransformResult, style: Style, verdict: &str) -> String {
    let effective = format!("{}/{}", result.n_effective, result.n_trials);
    let [invariance, interval, similarity, decisions] = match result.metrics {
        None => ["-"; 4].map(String::from),
        Some(metrics) => [
            format!("{:.2}", metrics.invariance),
            format!("{:.2}-{:.2}", metrics.invariance_ci.low, metrics.invariance_ci.high),
            format!("{:.3}", metrics.mean_similarity),
            format!("{:.2}", metrics.decision_change),
        ],
    };
    format!(
        "{name:<18}{effective:>10}{invariance:>12}{interval:>14}{similarity:>12}{decisions:>17}  \
         {style}{verdict}{style:#}"
    )
}
