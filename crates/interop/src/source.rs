//! Opening a file in any format, and importing it into a ledger.

use std::io::{Chain, Cursor, Read};
use std::path::{Path, PathBuf};

use holo_holosim::chain::Chain as HolosimChain;
use holo_ledger::{Import, Ledger, Workspace, bulk_notes, read_ahead};
use jiff::Timestamp;

use crate::contents::{read_bytes, read_text};
use crate::formats::markdown::Location;
use crate::formats::{graphiti, holosim, langgraph, letta, markdown, mcp_memory, mem0};
use crate::reading::Reading;
use crate::records::Records;
use crate::{AutoMemory, Error, Format, Report};

/// How much of a file is looked at to tell its format.
const HEAD_BYTES: u64 = 256 << 10;

/// Memory in any [`Format`]. holo's own two are streamed; the others are read whole.
#[derive(Debug)]
pub struct Source<R> {
    bytes: Chain<Cursor<Vec<u8>>, R>,
    name: PathBuf,
    format: Option<Format>,
}

impl<R: Read> Source<R> {
    /// Opens the file `name`, whose content is `bytes`. Its format is detected unless it is given.
    pub fn open(mut bytes: R, name: &Path, format: Option<Format>) -> Result<Self, Error> {
        let mut head = Vec::new();
        (&mut bytes).take(HEAD_BYTES).read_to_end(&mut head)?;
        let format = format.or_else(|| {
            let mut decoded = Vec::new();
            // The head may end inside a character. A real fault shows again, with its line.
            let _ = holo_text::Reader::new(&head[..]).read_to_end(&mut decoded);
            Format::sniff(name, &String::from_utf8_lossy(&decoded))
        });
        Ok(Self { bytes: Cursor::new(head).chain(bytes), name: name.to_owned(), format })
    }

    /// Whether it is notes, whose paths start from the directory that they lie in.
    pub fn is_markdown(&self) -> bool {
        self.format == Some(Format::Markdown)
    }

    /// Imports whatever `ledger` has not seen of it, in one commit.
    ///
    /// The notes of a file that git ignores are private, as are those of a tool's own folder in
    /// the home directory, such as `~/.claude`.
    pub fn import(self, ledger: &Ledger, how: &Import) -> Result<Report, Error> {
        let is_export = self.format == Some(Format::Export);
        if how.private || is_export || !is_personal(&self.name, ledger.workspace()) {
            return self.import_as_told(ledger, how);
        }
        let (name, mut how) = (self.name.display().to_string(), how.clone());
        how.private = true;
        let mut report = self.import_as_told(ledger, &how)?;
        report.tally.warnings.push(format!(
            "git does not carry {name}, so its notes are private; to share them, pipe it in"
        ));
        Ok(report)
    }

    fn import_as_told(self, ledger: &Ledger, how: &Import) -> Result<Report, Error> {
        let (format, reading) = match self.format {
            Some(Format::Bulk | Format::Export) if how.prune => return Err(Error::NothingToPrune),
            Some(Format::Bulk) => {
                let tally = if self.name.is_file() {
                    ledger.import(bulk_notes(self.bytes), how)?
                } else {
                    ledger.import(bulk_notes(read_ahead(self.bytes)?), how)?
                };
                return Ok(Report::new(Format::Bulk, tally));
            }
            Some(Format::Export) if how.scope.is_some() => return Err(Error::ScopedExport),
            Some(Format::Export) if how.private => return Err(Error::PrivateExport),
            Some(Format::Export) => {
                return Ok(Report::new(Format::Export, ledger.upkeep().restore(self.bytes, how)?));
            }
            Some(Format::Markdown) => {
                let home = Location::of(&self.name, ledger.workspace().root());
                (Format::Markdown, markdown::read(&read_text(self.bytes)?, &home))
            }
            Some(Format::AutoMemory) => {
                return AutoMemory::one(&self.name, &read_text(self.bytes)?).import(ledger, how);
            }
            Some(Format::Holosim) => {
                let chain = HolosimChain::parse_file(&self.name, &read_bytes(self.bytes)?)?;
                (Format::Holosim, holosim::read(&chain)?)
            }
            named => read_json(&read_text(self.bytes)?, named)?,
        };
        reading.import(format, ledger, how)
    }
}

/// Whether the file is ignored, here or in the repository that it lies in, or is a tool's own.
fn is_personal(file: &Path, workspace: &Workspace) -> bool {
    let Ok(real) = file.canonicalize() else { return false };
    let is_ignored = |workspace: &Workspace| {
        let path = real.to_str().and_then(|real| workspace.path(real).ok());
        path.is_some_and(|path| workspace.is_ignored(&path))
    };
    if real.starts_with(workspace.root()) {
        return is_ignored(workspace);
    }
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let folder = home.and_then(|home| real.strip_prefix(home).ok()?.iter().next()?.to_str());
    let is_ignored_from = |dir| Workspace::discover(dir).is_ok_and(|other| is_ignored(&other));
    folder.is_some_and(|folder| folder.starts_with('.'))
        || real.parent().is_some_and(is_ignored_from)
}

fn read_json(text: &str, named: Option<Format>) -> Result<(Format, Reading), Error> {
    let records = Records::parse(text)?;
    let list = &records.list[..];
    let format = named.or(records.format()).ok_or(Error::Unrecognised)?;
    if !list.is_empty() && !list.iter().any(|record| Format::of_record(record) == Some(format)) {
        return Err(Error::Mismatch(format));
    }
    let mut reading = match format {
        Format::McpMemory => mcp_memory::read(list),
        Format::Mem0 => mem0::read(list),
        Format::Letta => letta::read(list),
        Format::Graphiti => graphiti::read(list, Timestamp::now()),
        Format::LangGraph => langgraph::read(list),
        Format::Bulk | Format::Export | Format::Markdown | Format::AutoMemory | Format::Holosim => {
            return Err(Error::Mismatch(format));
        }
    };
    if records.is_partial {
        reading.warnings.push("this is one page of several: import the others too".to_owned());
    }
    Ok((format, reading))
}
