//! Errors as an agent sees them. The library states the fact; this adds the next step.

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
    code: &'static str,
    pub(crate) message: String,
    hint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    current: Option<Box<ClaimView>>,
    /// What a guarded write became.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    proposals: Vec<ProposalView>,
}

impl Refusal {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        let (message, hint) = (message.into(), advice(code).to_owned());
        Self { code, message, hint, current: None, proposals: Vec::new() }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let hint = match error.cause() {
            _ if !error.near().is_empty() => format!("did you mean {}?", error.near().join(" or ")),
            Error::NotCurrent { current, .. } if current.offered.is_some() => {
                advice("pending").to_owned()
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

fn advice(code: &str) -> &'static str {
    match code {
        "no_store" => "ask the user to run `holo init` in the project, then call again",
        "no_workspace" => "ask the user to start the server as `holo -C PROJECT mcp`",
        "not_a_worktree" => "leave `worktree` out, or give a path from `git worktree list`",
        "damaged" | "broken_link" => {
            "tell the user: `holo verify` lists the damage, and `holo repair` sets it aside"
        }
        "locked" => "nothing was written; call again in a while, and tell the user if it lasts",
        "io" => "tell the user to check free space and permissions, or to run `holo doctor`",
        "ignored_evidence" => {
            "cite a file that git tracks, or remember it as a new claim, which will be private"
        }
        "proposed" => {
            "do not call again: it is recorded, and only the user can decide on it, with \
             `holo proposal approve`; until then the memory is as it was"
        }
        "illegible_config" => "ask the user to mend that file; until then no guard can be applied",
        "newer_format" => "ask the user to upgrade holo",
        "unknown_id" | "wrong_kind" => "`search` and `resume` give ids; `show` says what one is",
        "invalid_json" => "send only whole characters, and no lists or objects inside others",
        "ambiguous_id" => "give more of the id",
        "too_large" | "passage_too_large" | "file_too_large" => {
            "split it up, or cite a smaller part"
        }
        "credential" => {
            "say where the secret is kept, not what it is; only a person can override this"
        }
        "not_current" => "`show` has its history; `remember` with `again` starts a new claim",
        "corrected_before" => {
            "`correct` the current version instead, or set `again` if the text is true again"
        }
        "conflicted" => "read each side with `show`, then name the other sides in `also`",
        "not_in_conflict" => "leave that id out of `also`",
        "pending" => "leave it: the earlier version applies here until the change arrives",
        "unchanged" => "`confirm` binds the same text to new evidence",
        "cannot_recite" => {
            "correct the text to what is true now, name other evidence in `cite`, or set `no_cite`"
        }
        "dependency_gone" => "name what it depends on now in `depends`, or set `no_cite`",
        "circular_dependency" => "leave that id out of `depends`",
        "question_closed" => "`show` has the answer; `ask` opens a new question",
        "outside_workspace" => "cite a file inside the workspace; in another, set `worktree`",
        "citation_not_found" | "invalid_citation" | "unsupported_file" | "not_a_file" => {
            "cite path, path:10-14, path::Type.method or path#a.b[0], from the project's directory"
        }
        "syntax_error" | "binary_file" => "cite the whole file, or lines of it, instead",
        _ => "mend the arguments as the tool's description says, and call again",
    }
}
