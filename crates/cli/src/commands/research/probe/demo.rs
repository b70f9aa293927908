//! `holo probe demo`: the five built-in models.

use std::convert::Infallible;

use holo_probe::demo::{self, SumOfSquares, TextModel};
use holo_probe::{Failed, compare, numeric};

use super::files::Files;
use super::method::Method;
use super::text;
use crate::context::{Context, Outcome};
use crate::failure::Failure;

const VECTORS: usize = 20;

pub(super) fn run(context: &Context, method: &Method) -> Outcome {
    let mut files = Files::under(method.output.as_deref())?;
    let unusable = |failed: Failed<Infallible>| Failure::usage(failed.to_string());
    let mut reports = Vec::new();
    for (name, model) in TextModel::ALL {
        let prober = method.probe(name, holo_probe::text::transforms());
        reports.push(prober.run(&model, &demo::texts()).map_err(unusable)?);
    }
    let signatures: Vec<_> = reports.iter().map(|report| report.signature.clone()).collect();
    let comparison = compare(&signatures)?;
    let prober = method.probe("SumOfSquares", numeric::transforms());
    reports
        .push(prober.run(&SumOfSquares, &demo::vectors(VECTORS, method.seed)).map_err(unusable)?);

    reports.iter().try_for_each(|report| files.report(report))?;
    files.comparison(&comparison)?;
    context.reply(&reports, |reports| {
        let tables: Vec<_> = reports.iter().map(text::report).collect();
        format!("{}\n{}{}", tables.join("\n"), text::comparison(&comparison), files.written())
    })
}
