//! `holo observe`: gives one packet to several models, and saves a receipt for each reply.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use holo_agent::panel::{Panel, PanelError};
use holo_codes::ErrorCode;
use holo_disk::Disk;
use holo_gates::receipt::Receipt;
use holo_identity::Digest;
use holo_ledger::Focus;
use holo_receipts::receipt::{Observer, Respondent};
use holo_text::plain;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::{ModelOptions, no_model_named};
use crate::input;
use crate::out_file::write_out;
use crate::render::{BOLD, DIM, YELLOW, counted, indented};

/// Give one packet to several models, and make a receipt for each reply
///
/// Every observer gets the same bytes, at the same time. Each reply gets a receipt, which grants
/// nothing and does not enter the ledger. Exits 3 if an observer failed; the other replies are
/// kept.
#[derive(Args)]
pub(crate) struct Observe {
    /// A file to give instead of what `holo resume` prints; `-` reads standard input
    packet: Option<PathBuf>,
    /// A model to ask; NAME@URL names one on another server than --endpoint [repeatable]
    #[arg(long, value_name = "NAME")]
    model: Vec<String>,
    /// A command to ask: it reads the packet and prints its reply [repeatable]
    #[arg(long, value_name = "COMMAND")]
    model_command: Vec<String>,
    /// A question to put after the packet
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = input::not_a_flag)]
    ask: Option<String>,
    /// Prefer the claims that are relevant to this task
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "packet")]
    about: Option<String>,
    /// The longest that the packet may be, in UTF-16 units
    #[arg(long, value_name = "CHARS", conflicts_with = "packet")]
    #[arg(default_value_t = Focus::default().budget)]
    budget: usize,
    /// Let the model see private notes too
    #[arg(long, conflicts_with = "packet")]
    private: bool,
    /// Keep the packet and each receipt in this directory
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Send and record text even if it looks like a credential
    #[arg(long)]
    allow_credential: bool,
    #[command(flatten)]
    options: ModelOptions,
}

#[derive(Serialize)]
struct PanelReplies {
    packet_digest: Digest,
    packet_bytes: usize,
    packet_file: Option<String>,
    observations: Vec<Observation>,
}

/// One that could not be saved has both a receipt and an error.
#[derive(Serialize)]
struct Observation {
    observer: Respondent,
    receipt: Option<Receipt<Observer>>,
    file: Option<String>,
    error: Option<Failure>,
}

impl Observe {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        if self.model.is_empty() && self.model_command.is_empty() {
            return Err(no_model_named());
        }
        let models =
            self.model.iter().map(|name| self.options.remote(name)).collect::<Result<_, _>>()?;
        let commands = self
            .model_command
            .iter()
            .map(|line| self.options.command(line))
            .collect::<Result<_, _>>()?;
        let packet = self.packet(context)?;
        let panel = Panel::new(models, commands, &packet, self.ask.clone(), self.allow_credential)?;
        let digest = Digest::of(packet.as_bytes());
        let packet_file =
            self.out.as_deref().map(|out| self.keep(out, &packet, digest)).transpose()?;
        let interrupt = input::watch_ctrl_c()?;
        let observations =
            panel.ask(&interrupt, |observer, receipt| self.record(observer, receipt));

        let whole = observations.iter().all(|observation| observation.error.is_none());
        let packet_bytes = packet.len();
        let report =
            PanelReplies { packet_digest: digest, packet_bytes, packet_file, observations };
        context
            .reply(&report, PanelReplies::text)
            .map(|ok| if whole { ok } else { ExitCode::from(3) })
    }

    fn packet(&self, context: &Context) -> Result<String, Failure> {
        let Some(path) = &self.packet else {
            let mut focus = Focus::default();
            (focus.about, focus.budget) = (self.about.clone(), self.budget);
            let ledger = context.ledger()?;
            let ledger = if self.private { ledger } else { ledger.shareable() };
            return Ok(ledger.resume(&focus)?.text);
        };
        let bytes = input::document(path)?;
        let decoded = input::decode(path, &bytes)?;
        if decoded.trim().is_empty() {
            return Err(Failure::bad_input(ErrorCode::Empty, "the packet is empty"));
        }
        // UTF-8 stays as it is, so that its digest is the file's.
        Ok(str::from_utf8(&bytes)
            .ok()
            .filter(|text| !text.contains('\0'))
            .unwrap_or(&decoded)
            .to_owned())
    }

    /// Saves a receipt at once, so that nothing which happens to a slower observer can lose it.
    fn record(
        &self,
        observer: &Respondent,
        receipt: Result<Receipt<Observer>, PanelError>,
    ) -> Observation {
        let observer = observer.clone();
        let receipt = match receipt {
            Ok(receipt) => receipt,
            Err(error) => {
                return Observation {
                    observer,
                    receipt: None,
                    file: None,
                    error: Some(error.into()),
                };
            }
        };
        let path = self.out.as_ref().map(|out| out.join(format!("{:.16}.json", receipt.id())));
        let line = [receipt.bytes(), b"\n"].concat();
        let error = path.as_ref().and_then(|path| self.save(path, &line).err());
        let file = path.filter(|_| error.is_none()).map(|path| path.display().to_string());
        Observation { observer, receipt: Some(receipt), file, error }
    }

    /// Writes the packet first, which also finds an unusable directory before anyone is asked.
    fn keep(&self, out: &Path, packet: &str, digest: Digest) -> Result<String, Failure> {
        fs::create_dir_all(out).map_err(|error| Failure::unwritable(out, &error))?;
        let path = out.join(format!("packet-{digest:.16}.txt"));
        self.save(&path, packet.as_bytes())?;
        Ok(path.display().to_string())
    }

    /// With private notes in the packet, it and the replies are for the user alone to read.
    fn save(&self, path: &Path, content: &[u8]) -> Result<(), Failure> {
        let disk = if self.private { Disk::default().private() } else { Disk::default() };
        write_out(&disk, path, content)
    }
}

impl PanelReplies {
    fn text(&self) -> String {
        let (digest, bytes) = (self.packet_digest, counted(self.packet_bytes, "byte", "bytes"));
        let replies =
            self.observations.iter().filter(|observation| observation.receipt.is_some()).count();
        let (asked, kept) = (self.observations.len(), kept(self.packet_file.as_deref()));
        let mut parts: Vec<_> = self.observations.iter().map(Observation::text).collect();
        parts.push(format!("{replies} of {asked} replied to packet {digest:.8} ({bytes}){kept}\n"));
        parts.join("\n")
    }
}

impl Observation {
    fn text(&self) -> String {
        let id =
            self.receipt.as_ref().map(|receipt| format!("{YELLOW}{:.8}{YELLOW:#} ", receipt.id()));
        let (observer, kept) =
            (plain::line(&self.observer.to_string()), kept(self.file.as_deref()));
        let mut text = format!("{}{BOLD}{observer}{BOLD:#}{kept}\n", id.unwrap_or_default());
        let reply = self.receipt.iter().flat_map(|receipt| receipt.reply.trim_end().lines());
        text += &indented("  | ", reply);
        text.extend(self.error.as_ref().map(Failure::text));
        text
    }
}

impl From<PanelError> for Failure {
    fn from(error: PanelError) -> Self {
        let message = error.to_string();
        match error {
            PanelError::Repeated(_) => Self::bad_input(ErrorCode::RepeatedObserver, message)
                .with_hint("name each once; run this again for another sample"),
            PanelError::Credential { .. } => Self::refused(ErrorCode::Credential, message),
            PanelError::Model(error) => error.into(),
            PanelError::Receipt(error) => {
                Self::from(error).with_hint("say what reply you want with --ask")
            }
        }
    }
}

fn kept(file: Option<&str>) -> String {
    file.map(|file| format!("  {DIM}{}{DIM:#}", plain::line(file))).unwrap_or_default()
}
