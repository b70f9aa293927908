//! The error that a tool returns to an agent: the library's message, and a hint at the next step.

use holo_codes::ErrorCode;
use holo_ledger::proposal::ProposalView;
use holo_ledger::{ClaimView, Error};
use holo_text::plain::{clip, line};
use serde::Serialize;

use crate::reply::Reply;

/// A message may quote a whole claim, and must leave room for the hint.
const MESSAGE_CHARS: usize = 2000;

#[derive(Debug, Serialize)]
pub(crate) struct Refusal {
    code: ErrorCode,
    pub(crate) message: String,
    hint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    current: Option<Box<ClaimView>>,
    /// The proposals that were recorded in place of a guarded write.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    proposals: Vec<ProposalView>,
}

#[derive(Serialize)]
struct ErrorReply {
    error: Refusal,
}

impl Refusal {
    pub(crate) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        let (message, hint) = (message.into(), hint_for(code).to_owned());
        Self { code, message, hint, current: None, proposals: Vec::new() }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let hint = match error.cause() {
            _ if !error.near().is_empty() => format!("did you mean {}?", error.near().join(" or ")),
            Error::NotCurrent { current, .. } if current.offered.is_some() => {
                hint_for(ErrorCode::Pending).to_owned()
            }
            Error::NotCurrent { current, .. } if current.status.is_live() => {
                format!("if that needs changing too, call again with id {:.8}", current.id)
            }
            _ => hint_for(error.code()).to_owned(),
        };
        let current = error.current().cloned().map(Box::new);
        let proposals = error.proposals().to_vec();
        Self { code: error.code(), message: error.to_string(), hint, current, proposals }
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        let (message, hint) = (clip(&line(&refusal.message), MESSAGE_CHARS), line(&refusal.hint));
        let text = format!("error: {message}\nhint: {hint}\n");
        Self::new(&ErrorReply { error: refusal }, text).refused()
    }
}

fn hint_for(code: ErrorCode) -> &'static str {
    match code {
        ErrorCode::NoStore => "ask the user to run `holo init` in the project, then call again",
        ErrorCode::NoWorkspace => "ask the user to start the server as `holo -C PROJECT mcp`",
        ErrorCode::NotAWorktree => "leave `worktree` out, or give a path from `git worktree list`",
        ErrorCode::Damaged | ErrorCode::BrokenLink => {
            "tell the user: `holo verify` lists the damage, and `holo repair` sets it aside"
        }
        ErrorCode::Locked => {
            "nothing was written; call again in a while, and tell the user if it lasts"
        }
        ErrorCode::Io => {
            "tell the user to check free space and permissions, or to run `holo doctor`"
        }
        ErrorCode::IgnoredEvidence => {
            "cite a file that git tracks, or remember it as a new claim, which will be private"
        }
        ErrorCode::Proposed => {
            "do not call again: it is recorded, and only the user can decide on it, with \
             `holo proposal approve`; until then the memory is as it was"
        }
        ErrorCode::IllegibleConfig => {
            "ask the user to fix that file; until then no guard can be applied"
        }
        ErrorCode::NewerFormat => "ask the user to upgrade holo",
        ErrorCode::UnknownId | ErrorCode::WrongKind => {
            "take an id from `search` or `resume`; `show` says what an id belongs to"
        }
        ErrorCode::InvalidJson => {
            "send only whole characters, and no lists or objects inside others"
        }
        ErrorCode::AmbiguousId => "give more of the id",
        ErrorCode::TooLarge | ErrorCode::PassageTooLarge | ErrorCode::FileTooLarge => {
            "split it up, or cite a smaller part"
        }
        ErrorCode::Credential => {
            "say where the secret is kept, not what it is; only a person can override this"
        }
        ErrorCode::NotCurrent => {
            "read its history with `show`; to start a new claim, call `remember` with `again`"
        }
        ErrorCode::CorrectedBefore => {
            "`correct` the current version instead, or set `again` if the text is true again"
        }
        ErrorCode::Conflicted => "read each side with `show`, then name the other sides in `also`",
        ErrorCode::NotInConflict => "leave that id out of `also`",
        ErrorCode::Pending => {
            "do nothing: the earlier version applies in this checkout until the change is merged"
        }
        ErrorCode::Unchanged => "the text is the same; to mark it as still true, use `confirm`",
        ErrorCode::CannotRecite => {
            "correct the text to what is true now, name other evidence in `cite`, or set `no_cite`"
        }
        ErrorCode::DependencyGone => "name what it depends on now in `depends`, or set `no_cite`",
        ErrorCode::CircularDependency => "leave that id out of `depends`",
        ErrorCode::QuestionClosed => {
            "read the answer with `show`, or open a new question with `ask`"
        }
        ErrorCode::OutsideWorkspace => {
            "cite a file inside the workspace; for another git worktree, set `worktree`"
        }
        ErrorCode::CitationNotFound
        | ErrorCode::InvalidCitation
        | ErrorCode::UnsupportedFile
        | ErrorCode::NotAFile => {
            "cite path, path:10-14, path::Type.method or path#a.b[0], from the project's directory"
        }
        ErrorCode::SyntaxError | ErrorCode::BinaryFile => {
            "cite the whole file, or lines of it, instead"
        }
        _ => "fix the arguments as the tool's description says, and call again",
    }
}
