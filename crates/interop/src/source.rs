//! A file on its way into a ledger.

use std::io::{self, Chain, Cursor, Read};
use std::path::{Path, PathBuf};

use holo_holosim::chain::Chain as HolosimChain;
use holo_ledger::{Import, Imported, Ledger, Workspace, bulk_notes, read_ahead};
use jiff::Timestamp;
use serde::Serialize;

use crate::formats::markdown::Home;
use crate::formats::{graphiti, holosim, langgraph, letta, markdown, mcp_memory, mem0};
use crate::reading::Reading;
use crate::records::Records;
use crate::{AutoMemory, Error, Format, MAX_DOCUMENT_BYTES};

/// How much of a file is looked at to tell its format.
const HEAD_BYTES: u64 = 256 << 10;

/// Memory in any [`Format`]. holo's own two are streamed; the others are read whole.
#[derive(Debug)]
pub struct Source<R> {
    bytes: Chain<Cursor<Vec<u8>>, R>,
    name: PathBuf,
    format: Option<Format>,
}

/// The reply to [`Source::import`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// What the file was read as.
    pub format: Format,
    /// What became of it.
    #[serde(flatten)]
    pub tally: Imported,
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
                return Ok(Report::new(Format::Export, ledger.restore(self.bytes, how)?));
            }
            Some(Format::Markdown) => {
                let home = Home::of(&self.name, ledger.workspace().root());
                (Format::Markdown, markdown::read(&whole(self.bytes)?, &home))
            }
            Some(Format::AutoMemory) => {
                return AutoMemory::one(&self.name, &whole(self.bytes)?).import(ledger, how);
            }
            Some(Format::Holosim) => {
                let chain = HolosimChain::parse_file(&self.name, &bounded(self.bytes)?)?;
                (Format::Holosim, holosim::read(&chain)?)
            }
            named => read_json(&whole(self.bytes)?, named)?,
        };
        Ok(Report::new(format, reading.import(format, ledger, how)?))
    }
}

impl Report {
    pub(crate) fn new(format: Format, mut tally: Imported) -> Self {
        if tally.imported + tally.proposed + tally.skipped == 0 {
            tally.warnings.push("the file holds nothing".to_owned());
        }
        Self { format, tally }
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
    folder.is_some_and(|folder| folder.starts_with('.'))
        || real
            .parent()
            .and_then(|dir| Workspace::discover(dir).ok())
            .as_ref()
            .is_some_and(is_ignored)
}

/// Undecoded, so that a line that is torn inside a character can be named as torn.
fn bounded(source: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = source.take(MAX_DOCUMENT_BYTES + 1).read_to_end(&mut bytes)?;
    if read as u64 > MAX_DOCUMENT_BYTES { Err(Error::TooLarge) } else { Ok(bytes) }
}

pub(crate) fn whole(bytes: impl Read) -> Result<String, Error> {
    let mut decoded = Vec::new();
    let read = holo_text::Reader::new(bytes).take(MAX_DOCUMENT_BYTES + 1).read_to_end(&mut decoded);
    let nul = decoded.iter().position(|&byte| byte == 0);
    let unmarked = || io::Error::new(io::ErrorKind::InvalidData, "a NUL, as in unmarked UTF-16");
    if let Some(error) = nul.map(|_| unmarked()).or(read.err()) {
        let line = decoded[..nul.unwrap_or(decoded.len())].split(|&byte| byte == b'\n').count();
        return Err(holo_ledger::Error::Input(error).at(format!("line {line}")).into());
    }
    if decoded.len() as u64 > MAX_DOCUMENT_BYTES {
        return Err(Error::TooLarge);
    }
    Ok(String::from_utf8(decoded).map_err(io::Error::other)?)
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
