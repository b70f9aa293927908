//! `holo budget replay`: recorded scenarios against this kernel.

use std::fmt::Display;
use std::io::{BufRead, ErrorKind, Read};
use std::path::Path;

use holo_budget::trace::{Mismatch, Scenario};
use holo_codes::ErrorCode;
use holo_text::plain;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input;
use crate::render::{GREEN, RED, counted};

const MAX_LINE_BYTES: u64 = 1 << 20;
const HINT: &str =
    "give one budget-trace/1 scenario on each line; docs/design/kernel.md has the format";

#[derive(Default, Serialize)]
struct Report {
    mismatches: Vec<Mismatch>,
    scenarios: usize,
}

pub(super) fn run(context: &Context, file: &Path) -> Outcome {
    let mut reader = holo_text::Reader::new(input::open(file)?);
    let mut report = Report::default();
    for number in 1_u64.. {
        let refuse = |code, cause: &dyn Display| {
            let message = format!("{}, line {number}: {cause}", file.display());
            Failure::bad_input(code, message).with_hint(HINT)
        };
        let mut line = Vec::new();
        match reader.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line) {
            Ok(0) => break,
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                return Err(refuse(ErrorCode::InvalidUtf8, &error));
            }
            Err(error) => return Err(Failure::unreadable(file, &error)),
        }
        if line.strip_suffix(b"\n").unwrap_or(&line).len() as u64 > MAX_LINE_BYTES {
            return Err(refuse(ErrorCode::TooLarge, &"it is longer than the limit of 1 MiB"));
        }
        if line.trim_ascii().is_empty() {
            continue;
        }
        let scenario: Scenario =
            holo_identity::parse(line.trim_ascii_end()).map_err(|it| refuse(it.code(), &it))?;
        report
            .mismatches
            .extend(scenario.replay().map_err(|it| refuse(ErrorCode::InvalidPolicy, &it))?);
        report.scenarios += 1;
    }
    if report.scenarios == 0 {
        let message = format!("{} holds no scenario", file.display());
        return Err(Failure::bad_input(ErrorCode::Empty, message).with_hint(HINT));
    }
    context.verdict(report.mismatches.is_empty(), &report, Report::text)
}

impl Report {
    fn text(&self) -> String {
        let row = |Mismatch { actual, at, expected, scenario }: &Mismatch| {
            plain::line(&format!("{scenario}: {at} is {actual}, expected {expected}")) + "\n"
        };
        let rows: String = self.mismatches.iter().map(row).collect();
        let colour = if self.mismatches.is_empty() { GREEN } else { RED };
        let scenarios = counted(self.scenarios, "scenario", "scenarios");
        let mismatches = counted(self.mismatches.len(), "mismatch", "mismatches");
        format!("{rows}{scenarios}, {colour}{mismatches}{colour:#}\n")
    }
}
