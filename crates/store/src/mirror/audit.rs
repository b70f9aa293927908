//! Verifies an upstream log from its own bytes. The mirror only says what must still be there.

use std::collections::HashMap;

use holo_chain::{Entry, EntryError, EntryId, Fault, Problem, Report, Segment};

use crate::error::Result;
use crate::segment_name::DATABASE;
use crate::upstream::walk;
use crate::{Session, Store};

/// Sorts rows into runs of one strand, which is how a log is laid out in files.
#[derive(Default)]
pub(crate) struct Runs {
    by_last_entry: HashMap<EntryId, usize>,
    count: usize,
}

impl Runs {
    /// The run that `line` continues, or else the next unused number.
    pub(crate) fn place(&mut self, line: &str) -> usize {
        let entry = Entry::parse(line.as_bytes()).ok();
        let prev = entry.as_ref().and_then(|entry| entry.header().prev);
        let run = prev.and_then(|prev| self.by_last_entry.remove(&prev)).unwrap_or(self.count);
        self.count = self.count.max(run + 1);
        self.by_last_entry.extend(entry.map(|entry| (entry.id(), run)));
        run
    }
}

impl Store {
    pub(crate) fn audit(&self, session: &mut dyn Session) -> Result<Report> {
        // Read first: whatever is anchored by now was committed before the walk begins.
        let anchors = self.anchors();
        let (mut runs, mut segments, mut numbers) = (Runs::default(), Vec::new(), Vec::new());
        let (mut gaps, mut last, page) = (Vec::new(), 0, session.rows(0)?);
        walk(session, page, |row| {
            gaps.extend((row.number != last + 1).then_some(last + 1));
            last = row.number;
            let run = runs.place(&row.line);
            if run == segments.len() {
                segments.push(Segment::new(run.to_string()));
                numbers.push(Vec::new());
            }
            segments[run].push(format!("{}\n", row.line).as_bytes());
            numbers[run].push(row.number);
            Ok(())
        })?;

        let mut report = holo_chain::link(&segments, &anchors);
        for problem in &mut report.problems {
            let rows = problem.file.parse().ok().and_then(|run: usize| numbers.get(run));
            let row = rows.and_then(|rows| rows.get(usize::try_from(problem.line - 1).ok()?));
            (problem.file, problem.line) = (DATABASE.to_owned(), row.copied().unwrap_or(last + 1));
        }
        let fault = Fault::Invalid(EntryError::Malformed("the row is missing".into()));
        let gap = |line| Problem { file: DATABASE.to_owned(), line, fault: fault.clone() };
        report.problems.extend(gaps.into_iter().map(gap));
        report.problems.sort_by_key(|problem| problem.line);
        Ok(report)
    }
}
