//! `holo import`: imports notes or another system's memory from a file.

use std::io::{self, Read};
use std::path::PathBuf;

use clap::Args;
use holo_interop::{AutoMemory, Format, Report, Source};
use holo_ledger::{Difference, Divergence, Ledger, Previewed, Progress, Remedy, Scope};
use holo_text::plain::{clip, line};

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::one_of;
use crate::input;
use crate::render::{DIM, counted, hint, notes};

/// A preview shows this much of a text.
const PREVIEWED_CHARS: usize = 200;

/// Import notes, another system's memory, a holosim chain or a holo export
///
/// The format is detected. In holo's bulk form each line is {"text": ..., "cite": [...],
/// "scope": ...}, and only the text is required. Importing a file again adds only what is new in
/// it, names the notes that moved or left, and never brings back what was corrected or erased.
#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Import {
    /// The file, or Claude Code's auto-memory folder; `-` reads standard input
    file: PathBuf,
    /// Read it as this format
    #[arg(long, value_name = "FORMAT", value_parser = one_of(&Format::ALL))]
    from: Option<Format>,
    /// File everything under this scope, in front of its own
    #[arg(long)]
    scope: Option<Scope>,
    /// Check, count and preview, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// Retract the notes that were removed from the file since the last import
    #[arg(long)]
    prune: bool,
    /// Keep the notes in the private log, which is never sent
    #[arg(long)]
    private: bool,
    /// Do not cite what the notes name
    #[arg(long)]
    no_cite: bool,
    /// Import a note even if it looks like a credential
    #[arg(long)]
    allow_credential: bool,
}

impl Import {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        context.progress.start("importing", self.file.metadata().map_or(0, |file| file.len()));
        let report = self.import(context);
        context.progress.finish();
        let report = report?;
        context.verdict(report.tally.proposed == 0, &report, |report| self.describe(report))
    }

    fn import(&self, context: &Context) -> Result<Report, Failure> {
        let mut ledger = context.ledger()?;
        let mut how = holo_ledger::Import::default();
        (how.dry_run, how.no_cite, how.scope) = (self.dry_run, self.no_cite, self.scope.clone());
        (how.private, how.prune) = (self.private, self.prune);
        if matches!(self.from, None | Some(Format::AutoMemory))
            && let Some(memory) = AutoMemory::open(&self.file)?
        {
            return Ok(memory.import(&self.screened(ledger), &how)?);
        }

        let bytes = Watched { source: input::open(&self.file)?, progress: &*context.progress };
        let source = Source::open(bytes, &self.file, self.from)?;
        if source.is_markdown() {
            ledger = self.beside_the_file(context, &ledger).unwrap_or(ledger);
        }
        Ok(source.import(&self.screened(ledger), &how)?)
    }

    fn screened(&self, ledger: Ledger) -> Ledger {
        if self.allow_credential { ledger.allowing_credentials() } else { ledger }
    }

    /// The same ledger, seen from the file's directory if that lies in its workspace.
    fn beside_the_file(&self, context: &Context, here: &Ledger) -> Option<Ledger> {
        let there = context.ledger_in(self.file.parent().filter(|dir| dir.is_dir())?).ok()?;
        (there.workspace().root() == here.workspace().root()).then_some(there)
    }

    fn describe(&self, Report { format, tally, .. }: &Report) -> String {
        let mut lines: Vec<_> = tally.preview.iter().map(previewed).collect();
        lines.extend(tally.differences.iter().map(|difference| self.difference(difference)));
        let verb = if self.dry_run { "would import" } else { "imported" };
        let what = match format {
            Format::Export => counted(tally.imported, "entry", "entries"),
            Format::Bulk => counted(tally.imported, "claim", "claims"),
            _ => format!("{} from {format}", counted(tally.imported, "claim", "claims")),
        };
        let steps = [
            (tally.corrections, "correction"),
            (tally.retractions, "retraction"),
            (tally.verdicts, "check"),
        ];
        let steps = steps.into_iter().filter(|&(count, _)| count > 0);
        let steps: Vec<_> = steps.map(|(n, one)| counted(n, one, &format!("{one}s"))).collect();
        let with = if steps.is_empty() { "" } else { ", with " };
        lines.push(format!("{verb} {what}{with}{}\n", steps.join(" and ")));
        lines.extend(tally.skipped_by.iter().map(|(why, n)| format!("skipped {n}: {why}\n")));
        if tally.proposed > 0 {
            let verb = if self.dry_run { "would propose" } else { "proposed" };
            lines.push(format!("{verb} {}: a guard requires a permit\n", tally.proposed));
            lines.extend((!self.dry_run).then(|| hint("`holo proposal list` shows them")));
        }
        if tally.private {
            let verb = if self.dry_run { "would go" } else { "went" };
            lines.push(format!("what is new {verb} to the private log, which is never sent\n"));
        }
        lines.push(notes(&tally.warnings));
        if !self.prune
            && tally.differences.iter().any(|difference| difference.action == Remedy::Kept)
        {
            lines.push(hint(
                "`--prune` retracts the removed notes, and corrects those that were changed back",
            ));
        }
        if *format == Format::Markdown && tally.imported > 0 && !(self.dry_run || self.no_cite) {
            lines.push(hint(
                "`holo review` shows the notes that name what the repository no longer has",
            ));
        }
        lines.concat()
    }

    fn difference(&self, difference: &Difference) -> String {
        let change = match difference.change {
            Divergence::Left => "left",
            Divergence::Moved => "moved",
            Divergence::Edited => "edited",
            Divergence::Reverted => "reverted",
        };
        let action = match (difference.action, self.dry_run) {
            (Remedy::Kept, _) => "no longer a note of the file, and still live",
            (Remedy::Corrected, false) => "corrected",
            (Remedy::Corrected, true) => "would be corrected",
            (Remedy::Retracted, false) => "retracted",
            (Remedy::Retracted, true) => "would be retracted",
            (Remedy::Proposed, _) => "live until a proposal is applied",
        };
        let was = filed(&difference.text, difference.scope.as_ref());
        let now =
            difference.new_text.as_ref().map(|text| filed(text, difference.new_scope.as_ref()));
        let now = now.map(|now| format!("{:>20} {now}\n", "now")).unwrap_or_default();
        format!("{change:<11} {:.8} {was} ({action})\n{now}", difference.id)
    }
}

fn filed(text: &str, scope: Option<&Scope>) -> String {
    let scope = scope.map(|scope| format!(" [{scope}]")).unwrap_or_default();
    format!("{}{DIM}{}{DIM:#}", line(text), line(&scope))
}

fn previewed(entry: &Previewed) -> String {
    let scope = entry.scope.iter().map(|scope| format!(" [{scope}]"));
    let cites = entry.citations.iter().map(|cite| format!(" (cites {cite})"));
    let (text, rest) = (clip(&entry.text, PREVIEWED_CHARS), scope.chain(cites).collect::<String>());
    format!("{:<11} {}{DIM}{}{DIM:#}\n", entry.kind, line(&text), line(&rest))
}

/// Reports what is read as progress.
struct Watched<'a, R> {
    source: R,
    progress: &'a dyn Progress,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer).inspect(|&bytes| self.progress.advance(bytes as u64))
    }
}
