//! Errors as an agent sees them. The library states the fact; this adds the next step.

use holo_codes::ErrorCode;
use holo_ledger::proposal::ProposalView;
use holo_ledger::{ClaimView, Error};
use holo_text::plain::{clip, line};
use serde::Serialize;
use serde_json::json;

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
    /// What a guarded write became.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    proposals: Vec<ProposalView>,
}

impl Refusal {
    pub(crate) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        let (message, hint) = (message.into(), advice(code).to_owned());
        Self { code, message, hint, current: None, proposals: Vec::new() }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let hint = match error.cause() {
            _ if !error.near().is_empty() => format!("did you mean {}?", error.near().join(" or ")),
            Error::NotCurrent { current, .. } if current.offered.is_some() => {
                advice(ErrorCode::Pending).to_owned()
            }
            Error::NotCurrent { current, .. } if current.status.is_live() => {
                format!("if that needs changing too, call again with id {:.8}", current.id)
            }
            _ => advice(error.code()).to_owned(),
        };
        let current = error.current().cloned().map(Box::new);
        let proposals = error.proposals().to_vec();
        Self { code: error.code(), message: error.to_string(), hint, current, proposals }
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        let (message, hint) = (clip(&line(&refusal.message), MESSAGE_CHARS), line(&refusal.hint));
        Self::new(&json!({"error": refusal}), format!("error: {message}\nhint: {hint}\n")).refused()
    }
}

fn advice(code: ErrorCode) -> &'static str {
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
            "ask the user to mend that file; until then no guard can be applied"
        }
        ErrorCode::NewerFormat => "ask the user to upgrade holo",
        ErrorCode::UnknownId | ErrorCode::WrongKind => {
            "`search` and `resume` give ids; `show` says what one is"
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
            "`show` has its history; `remember` with `again` starts a new claim"
        }
        ErrorCode::CorrectedBefore => {
            "`correct` the current version instead, or set `again` if the text is true again"
        }
        ErrorCode::Conflicted => "read each side with `show`, then name the other sides in `also`",
        ErrorCode::NotInConflict => "leave that id out of `also`",
        ErrorCode::Pending => "leave it: the earlier version applies here until the change arrives",
        ErrorCode::Unchanged => "`confirm` binds the same text to new evidence",
        ErrorCode::CannotRecite => {
            "correct the text to what is true now, name other evidence in `cite`, or set `no_cite`"
        }
        ErrorCode::DependencyGone => "name what it depends on now in `depends`, or set `no_cite`",
        ErrorCode::CircularDependency => "leave that id out of `depends`",
        ErrorCode::QuestionClosed => "`show` has the answer; `ask` opens a new question",
        ErrorCode::OutsideWorkspace => {
            "cite a file inside the workspace; in another, set `worktree`"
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
        _ => "mend the arguments as the tool's description says, and call again",
    }
}
