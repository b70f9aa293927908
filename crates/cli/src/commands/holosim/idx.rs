//! `holo idx-check`, and `holo idx` to make what it checks.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use holo_codes::ErrorCode;
use holo_holosim::documents::idx::{self, Packet, Receipt, Slot, Status};
use holo_holosim::json::Escape;
use holo_text::plain::line;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::holosim::{emit, invalid, text};
use crate::out_file::{refuse_to_overwrite, save};
use crate::render::counted;

/// Check that a packet of files matches a frozen IDX (a list of file hashes)
///
/// Prints holosim's receipt. The exit status is 0 for PASS, 1 for ABORT and 2 for ERROR.
#[derive(Args)]
pub(crate) struct IdxCheck {
    /// The frozen IDX
    #[arg(long, value_name = "FILE")]
    idx: PathBuf,
    /// The packet, or - for standard input
    #[arg(long, value_name = "FILE")]
    packet: PathBuf,
}

/// Record the hashes of files in an IDX, or build its packet
#[derive(Subcommand)]
#[command(after_help = "Example:
  holo idx freeze RULES.md notes=docs/notes.md --out frozen.idx
  holo idx packet --idx frozen.idx notes=docs/notes.md | holo idx-check --idx frozen.idx --packet -")]
pub(crate) enum Idx {
    Freeze(Freeze),
    Packet(Pack),
}

/// Write an IDX that admits these files as they are now
///
/// A file is hashed as UTF-8 with LF line ends, however it was saved.
#[derive(Args)]
pub(crate) struct Freeze {
    /// One slot each, in order. Without NAME=, the slot is named by the path
    #[arg(required = true, value_name = "[NAME=]FILE")]
    slots: Vec<String>,
    /// The IDX's version
    #[arg(long, value_name = "N", default_value = "1")]
    version: NonZeroU64,
    /// The label that a packet must repeat [default: derived from the slots]
    #[arg(long, value_name = "TEXT")]
    active_hash: Option<String>,
    /// Write it here instead of printing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// Print the packet of today's files for an IDX
#[derive(Args)]
pub(crate) struct Pack {
    /// The frozen IDX
    #[arg(long, value_name = "FILE")]
    idx: PathBuf,
    /// Where to find a slot whose name is not its path from this directory
    #[arg(value_name = "NAME=FILE")]
    slots: Vec<String>,
}

#[derive(Serialize)]
struct FrozenIdx<'a> {
    frozen_idx: &'a str,
}

impl IdxCheck {
    pub(crate) fn run(self, _: &Context) -> Outcome {
        let receipt = self.receipt().unwrap_or_else(|failure| Receipt::error(&failure.message));
        let exit = match receipt.status() {
            Status::Pass => 0,
            Status::Abort => 1,
            Status::Error => 2,
        };
        emit(&receipt, Escape::Ascii, exit)
    }

    fn receipt(&self) -> Result<Receipt, Failure> {
        let (idx, packet) = (frozen(&self.idx)?, Packet::parse(&text(&self.packet)?));
        Ok(idx.check(&packet.map_err(|error| invalid(&self.packet, &error))?))
    }
}

impl Idx {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Freeze(freeze) => freeze.run(context),
            Self::Packet(pack) => pack.run(),
        }
    }
}

impl Freeze {
    fn run(self, context: &Context) -> Outcome {
        let named = self.slots.iter().map(|argument| split(argument));
        let slots: Vec<_> = named.map(|(name, file)| slot(name, file)).collect::<Result<_, _>>()?;
        let texts = slots.iter().map(|slot| (slot.name.as_str(), slot.payload.as_str()));
        let idx = idx::Idx::freeze(self.version, self.active_hash.as_deref(), texts);
        let idx = idx.map(|idx| idx.to_string()).map_err(|error| {
            Failure::bad_input(ErrorCode::InvalidIdx, error.to_string())
                .with_hint("give a slot another name with NAME=FILE")
        })?;
        if let Some(path) = &self.out {
            for argument in &self.slots {
                refuse_to_overwrite(path, split(argument).1, "a file that it freezes")?;
            }
            save(path, idx.trim_end().as_bytes())?;
        }
        context.reply(&FrozenIdx { frozen_idx: &idx }, |_| match &self.out {
            Some(path) => {
                let slots = counted(slots.len(), "file", "files");
                format!("froze {slots} in {}\n", line(&path.to_string_lossy()))
            }
            None => idx.clone(),
        })
    }
}

impl Pack {
    fn run(self) -> Outcome {
        let idx = frozen(&self.idx)?;
        let given: Vec<_> = self.slots.iter().map(|argument| split(argument)).collect();
        if let Some((name, _)) = given.iter().find(|given| !idx.names().any(|name| name == given.0))
        {
            let names = idx.names().collect::<Vec<_>>().join(", ");
            let message = format!("the IDX has no slot {name}, only {names}");
            return Err(Failure::bad_input(ErrorCode::UnknownSlot, message));
        }
        let slots = idx.names().map(|name| match given.iter().rfind(|slot| slot.0 == name) {
            Some((_, file)) => slot(name, file),
            None => slot(name, local(name)?),
        });
        emit(&idx.packet(slots.collect::<Result<_, _>>()?), Escape::Raw, 0)
    }
}

fn frozen(path: &Path) -> Result<idx::Idx, Failure> {
    text(path)?.parse().map_err(|error| invalid(path, &error))
}

fn slot(name: &str, file: &Path) -> Result<Slot, Failure> {
    Ok(Slot { name: name.to_owned(), payload: text(file)? })
}

/// The name and the file of `[NAME=]FILE`.
fn split(argument: &str) -> (&str, &Path) {
    let named = argument.split_once('=').filter(|_| !Path::new(argument).is_file());
    let (name, file) = named.unwrap_or((argument, argument));
    (name, Path::new(file))
}

/// A slot's name as a path. An IDX may come from anyone, so it cannot lead out of this directory.
fn local(name: &str) -> Result<&Path, Failure> {
    let path = Path::new(name);
    let places = path.canonicalize().ok().zip(Path::new(".").canonicalize().ok());
    if places.is_some_and(|(file, here)| file.starts_with(here) && file.is_file()) {
        return Ok(path);
    }
    let message = format!("the slot {name} is not a file under this directory");
    Err(Failure::bad_input(ErrorCode::UnknownSlot, message).with_hint(format!("add {name}=FILE")))
}
