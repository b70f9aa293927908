//! Verifies a log across its segments: every link must resolve, and every gap be explained.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::segment::Run;
use crate::{Anchor, EntryId, Fault, Notice, Problem, Report, Segment, Strand};

/// Verifies a log held in memory, as named segments in any order.
pub fn verify<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    anchors: &[Anchor],
) -> Report {
    let check = |(name, bytes): (&str, &[u8])| {
        let mut segment = Segment::new(name);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            segment.push(line);
        }
        segment
    };
    link(&files.into_iter().map(check).collect::<Vec<_>>(), anchors)
}

/// Verifies a log whose segments have each been read to the end.
pub fn link(segments: &[Segment], anchors: &[Anchor]) -> Report {
    let mut linker = Linker { segments, faults: BTreeMap::new(), report: Report::default() };
    linker.report.lost = segments.iter().flat_map(|segment| &segment.lost).copied().collect();

    let mut strands: BTreeMap<Strand, Vec<(&str, &Run)>> = BTreeMap::new();
    for segment in segments {
        for run in &segment.runs {
            strands.entry(run.start.strand).or_default().push((&segment.name, run));
        }
    }
    for runs in strands.values_mut() {
        runs.sort_by_key(|&(file, run)| (run.start.seq, file, run.line));
        linker.check_strand(runs);
    }
    linker.check_lines();
    linker.check_seen(anchors);
    linker.check_bodies();
    linker.count_outstanding();
    linker.finish()
}

struct Linker<'a> {
    segments: &'a [Segment],
    /// The first fault found on each line. The most informative checks run first.
    faults: BTreeMap<(&'a str, u64), Fault>,
    report: Report,
}

impl<'a> Linker<'a> {
    /// Checks that each run of a strand continues an earlier one, and that none repeats an entry.
    fn check_strand(&mut self, runs: &[(&'a str, &Run)]) {
        let mut open: Vec<&Run> = Vec::new();
        for &(file, run) in runs {
            let start = run.start;
            open.retain(|earlier| earlier.start.seq + earlier.ids.len() as u64 >= start.seq);
            if let Some(prev) = start.prev
                && !open.iter().any(|earlier| earlier.at(start.seq - 1) == Some(prev))
                && self.report_missing(prev)
                // Further down a file, the break has already been reported.
                && run.line == 1
            {
                self.add_fault(file, run.line, Fault::MissingLink(prev));
            }
            let rivals: Vec<_> = open.iter().filter_map(|earlier| earlier.at(start.seq)).collect();
            if rivals.contains(&run.ids[0]) {
                self.add_fault(file, run.line, Fault::Repeated(run.ids[0]));
            } else if !rivals.is_empty() {
                self.report.notices.push(Notice::Fork { strand: start.strand, seq: start.seq });
            }
            open.push(run);
        }
    }

    fn check_lines(&mut self) {
        for segment in self.segments {
            for (line, fault) in &segment.faults {
                self.add_fault(&segment.name, *line, fault.clone());
            }
            let torn = |line| Notice::Torn { file: segment.name.clone(), line };
            self.report.notices.extend(segment.torn.map(torn));
        }
    }

    /// Checks that every entry named by a `seen` link or an anchor is still in the log.
    fn check_seen(&mut self, anchors: &'a [Anchor]) {
        let seen = self.segments.iter().flat_map(|segment| {
            let file = segment.name.as_str();
            segment.seen.iter().map(move |&(line, id)| (file, line, id, Fault::MissingLink(id)))
        });
        let anchored = anchors.iter().map(|at| (&*at.file, at.line, at.id, Fault::Cut(at.id)));
        let wanted = seen.chain(anchored);

        let mut absent: HashSet<EntryId> = wanted.clone().map(|(_, _, id, _)| id).collect();
        for id in self.runs().flat_map(|run| &run.ids) {
            absent.remove(id);
        }
        for (file, line, id, fault) in wanted {
            if absent.contains(&id) && self.report_missing(id) {
                self.add_fault(file, line, fault);
            }
        }
    }

    fn check_bodies(&mut self) {
        let erased: HashSet<_> = self.segments.iter().flat_map(|segment| &segment.erased).collect();
        for segment in self.segments {
            for entry in &segment.stripped {
                if !entry.erased_by.iter().any(|root| erased.contains(root))
                    && self.report_missing(entry.id)
                {
                    self.add_fault(&segment.name, entry.line, Fault::MissingBody(entry.id));
                }
            }
        }
    }

    /// Counts the lost entries that have not been restored, and the unfinished erasures.
    fn count_outstanding(&mut self) {
        let (lost, segments) = (&self.report.lost, self.segments);
        let erased: HashSet<_> = segments.iter().flat_map(|segment| &segment.erased).collect();
        let stripped = segments.iter().flat_map(|segment| &segment.stripped);
        let stripped: HashSet<_> = stripped.map(|entry| &entry.id).collect();
        let (mut gone, mut unerased) = (lost.len(), 0);
        for id in self.runs().flat_map(|run| &run.ids).filter(|id| !stripped.contains(id)) {
            gone = gone.saturating_sub(lost.contains(id).into());
            unerased += usize::from(erased.contains(id));
        }
        if gone > 0 {
            self.report.notices.push(Notice::Lost(gone));
        }
        if unerased > 0 {
            self.report.notices.push(Notice::Unerased(unerased));
        }
    }

    fn finish(self) -> Report {
        // The head must be the same on every copy, so private strands are left out of it.
        let is_shared = |run: &Run| !run.start.strand.is_private();
        let shared = || self.segments.iter().filter(|segment| segment.runs.iter().all(is_shared));
        let runs = || shared().flat_map(|segment| &segment.runs);
        let mut head: BTreeSet<_> = runs().filter_map(|run| run.ids.last().copied()).collect();
        let seen = shared().flat_map(|segment| &segment.seen).map(|&(_, id)| id);
        for linked in runs().filter_map(|run| run.start.prev).chain(seen) {
            head.remove(&linked);
        }
        let problem =
            |((file, line), fault): ((&str, _), _)| Problem { file: file.into(), line, fault };
        Report {
            entries: self.runs().map(|run| run.ids.len() as u64).sum(),
            head: head.into_iter().collect(),
            problems: self.faults.into_iter().map(problem).collect(),
            ..self.report
        }
    }

    fn runs(&self) -> impl Iterator<Item = &'a Run> + use<'a> {
        self.segments.iter().flat_map(|segment| &segment.runs)
    }

    /// Reports `id` as missing, unless a loss entry explains it. Returns whether it was reported.
    fn report_missing(&mut self, id: EntryId) -> bool {
        let unexplained = !self.report.lost.contains(&id);
        if unexplained {
            self.report.missing.insert(id);
        }
        unexplained
    }

    fn add_fault(&mut self, file: &'a str, line: u64, fault: Fault) {
        self.faults.entry((file, line)).or_insert(fault);
    }
}
