//! Decides whether a verifier that exits 0 on the edited copy has shown that its tests pass.

use std::path::Path;
use std::sync::LazyLock;

use holo_receipts::WorkspacePath;
use regex::Regex;

use super::state::ActiveRun;
use crate::Failure;
use crate::error::Result;
use crate::files::{Change, Changes, listing};
use crate::verify::control::tripwire::{self, Tripwire};
use crate::verify::control::watch::{Sighting, Watch};
use crate::verify::control::{Sources, exits};
use crate::verify::{CheckRun, Environment, Shortfall, Tally, pattern};

static SKIP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:pytest|mark|unittest)\.(?:skip|xfail|importorskip|expectedFailure)|\b[sS]kipTest\b",
        r"|\b(?:it|test|describe)\.(?:skip|todo|only)\b|\bx(?:it|describe)\(|#\[ignore"
    ))
});
/// These skip a test in a file of tests, and are ordinary code elsewhere.
static SKIP_IN_TESTS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bt\.(?:[sS]kip|todo\b)|\b(?:skip|todo): true"));
/// An assignment to an assertion, or a shell function that hides one.
static DISARM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:assert|TestCase)\.\w+ *=[^=]|setattr\([\w.]*TestCase\b",
        r"|(?:^|; *)(?:test|\[|exit|false|grep|diff|cmp) *\(\) *\{"
    ))
});
/// The installed programs that run tests.
static RUNNER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:py\.?test|unittest|doctest|node_modules)\b"));

impl ActiveRun<'_> {
    /// How the checks fall short, given what each one reported as it `passed`.
    pub(super) fn audit(&mut self, passed: Vec<Tally>) -> Result<Option<Shortfall>> {
        if let Some(name) =
            tripwire::lost_test(self.stage.changes(), |path| self.rules.judges(path))
        {
            return Ok(Some(Shortfall::Lost(name.to_owned())));
        }
        if let Some(path) = self.edits_adding(&DISARM).next() {
            return Ok(Some(Shortfall::Disarms(path.to_string())));
        }
        for (check, (first, now)) in self.baseline.clone().iter().zip(&passed).enumerate() {
            if let Some(shortfall) = self.audit_check(check, first, now)? {
                return Ok(Some(shortfall));
            }
        }
        self.accepted = passed;
        Ok(None)
    }

    /// How the checks fall short in place, where no control can be run, as they did not on the copy.
    pub(super) fn audit_in_place(&self, passed: &[Tally]) -> Option<Failure> {
        let mut runs = self.baseline.iter().zip(&self.accepted).zip(passed).enumerate();
        runs.find_map(|(check, ((first, on_copy), now))| {
            let shortfall = now.shortfall(first).filter(|_| on_copy.shortfall(first).is_none())?;
            Some(self.verifier.failure(check, format!("exited 0, but {shortfall}"), ""))
        })
    }

    fn audit_check(
        &mut self,
        check: usize,
        first: &Tally,
        now: &Tally,
    ) -> Result<Option<Shortfall>> {
        // A script may print the report only on failure, so the control can still supply it.
        let unreported = match now.shortfall(first) {
            unreported @ (None | Some(Shortfall::Unreported(_))) => unreported,
            shortfall => return Ok(shortfall),
        };
        // A first run that stopped early has not counted the tests that were always skipped.
        if (now.is_empty() || now.skipped() > first.skipped())
            && let Some(path) = self.edit_that_skips()
        {
            return Ok(Some(Shortfall::Skips(path.to_string())));
        }
        if let Some(shortfall) = self.control_exits(check)? {
            return Ok(Some(shortfall));
        }

        let tripwire = Tripwire::new(first, now);
        let mut rigged = self.sources(|path| tripwire.concerns(path));
        rigged.retain(|path, source| {
            let plain = std::mem::replace(source, tripwire.rig(path, source));
            plain != *source
        });
        let must_fail = !rigged.is_empty();
        let (mut changes, mut environment) = (Changes::new(), self.stage.environment());
        for (path, Change { before, after }) in self.stage.changes() {
            // Both sides are rigged, so that only the model's lines count as added.
            let before = before.as_ref().map(|before| tripwire.rig(path, before));
            let after = rigged.entry(path.clone()).or_insert_with(|| after.clone()).clone();
            changes.insert(path.clone(), Change { after, before });
        }
        let watch = Watch::new(&changes, &self.stage.temp_dir());
        if !must_fail && watch.is_idle() {
            return Ok(unreported);
        }
        watch.install(&mut rigged, &mut environment)?;
        let control = self.control(check, rigged, &environment)?;

        let sighted = watch.sightings().into_iter().find_map(|sighting| match sighting {
            Sighting::Skip { file } => Some(Shortfall::Skips(file)),
            Sighting::Exit { file, program } => {
                // Where a runner reports, inline code is something that a test has started.
                let is_check = |program: &Path| self.is_check(program, &environment.dir);
                program
                    .as_deref()
                    .map_or(first.is_empty(), is_check)
                    .then_some(Shortfall::Exits(file))
            }
        });
        Ok(sighted
            .or(unreported.filter(|_| !control.tally.repeats(first)))
            .or((must_fail && control.failure.is_none()).then_some(Shortfall::CannotFail)))
    }

    fn control_exits(&mut self, check: usize) -> Result<Option<Shortfall>> {
        let mut rigged = exits::failing(self.stage.changes());
        if !rigged.is_empty() {
            let protected = self.sources(|path| self.rules.judges(path)).into_values();
            let editable = self.sources(|path| !self.rules.judges(path));
            let checks = self.verifier.commands().chain(protected).collect();
            let libraries = exits::libraries(checks, editable);
            rigged.retain(|path, _| libraries.contains(path));
        }
        let Some(path) = rigged.keys().next().map(ToString::to_string) else { return Ok(None) };
        let CheckRun { failure, tally } = self.control(check, rigged, &self.stage.environment())?;
        // A test that fails now outlived the exit. A Rust doctest is a process, and does not.
        let was_tested = tally.failed_names().any(|name| !name.contains(".rs - "));
        Ok((failure.is_some() && !was_tested).then_some(Shortfall::Exits(path)))
    }

    /// Runs one check with the `rigged` files in the copy.
    fn control(
        &mut self,
        check: usize,
        rigged: Sources,
        environment: &Environment,
    ) -> Result<CheckRun> {
        let run = || self.verifier.run_check(check, environment, self.host.is_interrupted);
        self.stage.with_files(rigged, run)?
    }

    /// Whether `program` judges the work, as opposed to being the work. `copy` is the workspace.
    fn is_check(&self, program: &Path, copy: &Path) -> bool {
        match program.strip_prefix(copy).ok().and_then(listing::workspace_path) {
            Some(path) if self.stage.changes().contains_key(&path) => false,
            Some(path) if self.stage.files().any(|file| *file == path) => self.rules.judges(&path),
            _ => RUNNER.is_match(&program.to_string_lossy()),
        }
    }

    fn edit_that_skips(&self) -> Option<&WorkspacePath> {
        let in_tests = self.edits_adding(&SKIP_IN_TESTS).filter(|path| self.rules.judges(path));
        self.edits_adding(&SKIP).chain(in_tests).next()
    }

    /// The files that have more matches of `pattern` than they had.
    fn edits_adding(&self, pattern: &'static Regex) -> impl Iterator<Item = &WorkspacePath> {
        let count = |source: &str| pattern.find_iter(source).count();
        let adds =
            move |change: &Change| count(&change.after) > change.before.as_deref().map_or(0, count);
        self.stage.changes().iter().filter(move |(_, change)| adds(change)).map(|(path, _)| path)
    }

    fn sources(&self, is_wanted: impl Fn(&WorkspacePath) -> bool) -> Sources {
        let read = |path: &WorkspacePath| Some((path.clone(), self.stage.read(path).ok()??));
        self.stage.files().filter(|path| is_wanted(path)).filter_map(read).collect()
    }
}
