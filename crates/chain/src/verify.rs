//! Joins checked segments into one history: every link resolves, and every gap is explained.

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
    /// One fault a line, the first found: the checks run from the most telling to the least.
    faults: BTreeMap<(&'a str, u64), Fault>,
    report: Report,
}

impl<'a> Linker<'a> {
    /// Each run continues another, and no two hold the same entry.
    fn check_strand(&mut self, runs: &[(&'a str, &Run)]) {
        let mut open: Vec<&Run> = Vec::new();
        for &(file, run) in runs {
            let start = run.start;
            open.retain(|earlier| earlier.start.seq + earlier.ids.len() as u64 >= start.seq);
            if let Some(prev) = start.prev
                && !open.iter().any(|earlier| earlier.at(start.seq - 1) == Some(prev))
                && self.is_missing(prev)
                // Further down a file, the break has already been reported.
                && run.line == 1
            {
                self.flag(file, run.line, Fault::MissingLink(prev));
            }
            let rivals: Vec<_> = open.iter().filter_map(|earlier| earlier.at(start.seq)).collect();
            if rivals.contains(&run.ids[0]) {
                self.flag(file, run.line, Fault::Repeated(run.ids[0]));
            } else if !rivals.is_empty() {
                self.report.notices.push(Notice::Fork { strand: start.strand, seq: start.seq });
            }
            open.push(run);
        }
    }

    fn check_lines(&mut self) {
        for segment in self.segments {
            for (line, fault) in &segment.faults {
                self.flag(&segment.name, *line, fault.clone());
            }
            let torn = |line| Notice::Torn { file: segment.name.clone(), line };
            self.report.notices.extend(segment.torn.map(torn));
        }
    }

    /// Whatever an entry saw, and whatever is anchored, is still here.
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
            if absent.contains(&id) && self.is_missing(id) {
                self.flag(file, line, fault);
            }
        }
    }

    fn check_bodies(&mut self) {
        let erased: HashSet<_> = self.segments.iter().flat_map(|segment| &segment.erased).collect();
        for segment in self.segments {
            for entry in &segment.bodiless {
                if !entry.erased_by.iter().any(|root| erased.contains(root))
                    && self.is_missing(entry.id)
                {
                    self.flag(&segment.name, entry.line, Fault::MissingBody(entry.id));
                }
            }
        }
    }

    /// Counts the losses that have not been refilled, and the erasures that have not been finished.
    fn count_outstanding(&mut self) {
        let (lost, segments) = (&self.report.lost, self.segments);
        let erased: HashSet<_> = segments.iter().flat_map(|segment| &segment.erased).collect();
        let bodiless = segments.iter().flat_map(|segment| &segment.bodiless);
        let bodiless: HashSet<_> = bodiless.map(|entry| &entry.id).collect();
        let (mut gone, mut unerased) = (lost.len(), 0);
        for id in self.runs().flat_map(|run| &run.ids).filter(|id| !bodiless.contains(id)) {
            gone = gone.saturating_sub(lost.contains(id).into());
            unerased += usize::from(erased.contains(id));
        }
        self.report.notices.extend((gone > 0).then_some(Notice::Lost(gone)));
        self.report.notices.extend((unerased > 0).then_some(Notice::Unerased(unerased)));
    }

    fn finish(self) -> Report {
        // The head is the same on every copy, so private strands have no say in it.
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

    /// Records that `id` is absent, and says whether that is news: no loss entry admits it.
    fn is_missing(&mut self, id: EntryId) -> bool {
        let unexplained = !self.report.lost.contains(&id);
        self.report.missing.extend(unexplained.then_some(id));
        unexplained
    }

    fn flag(&mut self, file: &'a str, line: u64, fault: Fault) {
        self.faults.entry((file, line)).or_insert(fault);
    }
}
