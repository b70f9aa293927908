//! `holo resume` and `holo handoff`: print the packet, and save or close the state of some work.

use std::path::{Path, PathBuf};

use clap::Args;
use holo_codes::ErrorCode;
use holo_ledger::{Closed, Focus, GateStatus, HandoffPlan, HandoffRef, HandoffStatus, Packet};
use holo_text::plain::line;

use super::holosim_handoff::{holosim_handoff, resume_holosim};
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::{ApprovalArgs, CredentialArgs};
use crate::input;
use crate::out_file::check_out;
use crate::render::{YELLOW, counted, hint, note, notes};

/// An entry of the largest size, and its newline. holosim's handoffs may be larger.
const MAX_HANDOFF_BYTES: usize = (1 << 20) + 1;

/// Print what can be relied on here, and what is out of date
///
/// This summary is called the packet. With a handoff, holo also checks whether work may continue
/// from it: the exit status is 0 only if it is current. A holosim handoff needs no store, and gives
/// holosim's JSON.
#[derive(Args)]
pub(crate) struct Resume {
    /// A handoff's id, or its file
    handoff: Option<String>,
    /// Also count any later entry, and any other claim that has gone stale, as a change
    #[arg(long, requires = "handoff")]
    strict: bool,
    /// Accept what has changed, and write a successor to the handoff, even a closed one
    #[arg(long, requires = "handoff")]
    reopen: bool,
    /// Use the claims as they were at this entry, checked against today's files
    #[arg(long, value_name = "ID", conflicts_with = "handoff")]
    as_of: Option<String>,
    #[command(flatten)]
    focus: FocusArgs,
    #[command(flatten)]
    backing: ApprovalArgs,
}

/// Save the state of your work, with the claims it relies on
#[derive(Args)]
pub(crate) struct Handoff {
    /// What the work is for
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        required_unless_present = "close"
    )]
    objective: Option<String>,
    /// The next action
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    next: Option<String>,
    /// Something that is finished
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    done: Vec<String>,
    /// Something that must be respected
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    constraint: Vec<String>,
    /// Something that is still undecided
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    question: Vec<String>,
    /// Also write it to a file that can be passed on
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Close a handoff instead, by its id or file: its work is finished, and it leads no packet
    #[arg(
        long,
        value_name = "ID",
        conflicts_with_all = ["objective", "next", "done", "constraint", "question", "out", "about", "budget"]
    )]
    close: Option<String>,
    #[command(flatten)]
    focus: FocusArgs,
    #[command(flatten)]
    credential: CredentialArgs,
}

#[derive(Args)]
struct FocusArgs {
    /// Prefer the claims that are relevant to this task
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    about: Option<String>,
    /// The longest that the packet may be, in UTF-16 units
    #[arg(long, value_name = "CHARS", default_value_t = Focus::default().budget)]
    budget: usize,
}

impl Resume {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        if self.backing.are_given() && !self.reopen {
            return Err(Failure::usage("only --reopen takes a permit or a reviewer"));
        }
        let mut focus = Focus::from(self.focus);
        focus.as_of = self.as_of;
        let Some(name) = self.handoff else {
            return context.reply(&context.ledger()?.resume(&focus)?, |packet| packet.text.clone());
        };
        let file = handoff_file(&name)?;
        if let Some(text) = file.as_deref().and_then(holosim_handoff) {
            if self.reopen {
                return Err(Failure::usage("a holosim handoff cannot be reopened"));
            }
            return resume_holosim(Path::new(&name), &text, context.chain.as_deref());
        }
        let handoff = handoff_ref(&name, file.as_deref())?;
        let ledger = context.ledger()?;
        let packet = if self.reopen {
            self.backing.behind(&ledger)?.reopen(handoff, &focus)?
        } else {
            ledger.resume_handoff(handoff, self.strict, &focus)?
        };
        let status = packet.gate.as_ref().map(|gate| gate.status);
        let outcome = context
            .verdict(status == Some(GateStatus::Current), &packet, |packet| packet.text.clone());
        if !context.json {
            // Standard output is the packet and nothing else, so that it stays within its budget.
            anstream::eprint!("{}", next_step(&packet, status));
        }
        outcome
    }
}

impl Handoff {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = self.credential.ledger(context)?;
        if let Some(name) = &self.close {
            let file = handoff_file(name)?;
            let handoff = handoff_ref(name, file.as_deref())?;
            return context.reply(&ledger.close_handoff(handoff)?, closed);
        }
        self.out.as_deref().map_or(Ok(()), check_out)?;
        let mut plan = HandoffPlan::new(self.objective.unwrap_or_default());
        (plan.next, plan.done) = (self.next, self.done);
        (plan.constraints, plan.questions) = (self.constraint, self.question);
        let handoff = ledger.handoff(&plan, &self.focus.into())?;
        if let Some(path) = self.out {
            let recorded = format!("the handoff is recorded all the same, as {:.8}", handoff.id);
            let written = std::fs::write(&path, &handoff.file);
            written.map_err(|error| Failure::unwritable(&path, &error).with_hint(recorded))?;
        }
        context.reply(&handoff, |handoff| {
            let (id, carried) = (handoff.id, counted(handoff.carried, "claim", "claims"));
            format!("{YELLOW}{id:.8}{YELLOW:#} handoff, carrying {carried}\n")
                + &notes(&handoff.warnings)
                + &hint(&format!("`holo resume {id:.8}` continues from it"))
        })
    }
}

impl From<FocusArgs> for Focus {
    fn from(args: FocusArgs) -> Self {
        let mut focus = Self::default();
        (focus.about, focus.budget) = (args.about, args.budget);
        focus
    }
}

/// What the file `name` holds, unless that is an id.
fn handoff_file(name: &str) -> Result<Option<Vec<u8>>, Failure> {
    let is_id = name.bytes().all(|byte| byte.is_ascii_hexdigit()) && !Path::new(name).is_file();
    (!is_id).then(|| input::large_document(Path::new(name))).transpose()
}

fn handoff_ref<'a>(name: &'a str, file: Option<&'a [u8]>) -> Result<HandoffRef<'a>, Failure> {
    if file.is_some_and(|file| file.len() > MAX_HANDOFF_BYTES) {
        let message = format!("{name} is larger than the limit of 1 MiB");
        return Err(Failure::bad_input(ErrorCode::TooLarge, message));
    }
    Ok(file.map_or(HandoffRef::Id(name), HandoffRef::File))
}

fn closed(Closed { handoff, duplicate, warnings, .. }: &Closed) -> String {
    let state = match (handoff.status == HandoffStatus::Closed, duplicate) {
        (true, false) => "closed",
        (true, true) => "was closed already",
        (false, _) => "is not closed yet",
    };
    let (id, objective) = (handoff.id, line(&handoff.plan.objective));
    format!("{YELLOW}{id:.8}{YELLOW:#} handoff {state}: {objective}\n") + &notes(warnings)
}

fn next_step(packet: &Packet, status: Option<GateStatus>) -> String {
    match (status, &packet.reopened) {
        (_, Some(parent)) if parent.status == GateStatus::Closed => {
            note("reopened a handoff that was closed, on the claims as they are now")
        }
        (_, Some(parent)) => {
            let changes = counted(parent.changes.len(), "change", "changes");
            note(&format!("reopened a handoff that was {}, accepting {changes}", parent.status))
        }
        (Some(GateStatus::Stale), _) => {
            hint("read what changed, then add --reopen to go on from here")
        }
        (Some(GateStatus::Closed), _) => {
            hint("there is nothing to continue; if it was closed by mistake, add --reopen")
        }
        (Some(GateStatus::Unknown), _) => {
            hint("fetch the entries of the store that it was made in")
        }
        (Some(GateStatus::Invalid), _) => {
            hint("do not continue from it; `holo resume` without it prints the current state")
        }
        _ => String::new(),
    }
}
