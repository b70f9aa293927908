//! Errors as people and scripts see them. The library states the fact; this adds the next step.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use holo_ledger::proposal::{ProposalError, ProposalView, Stage};
use holo_ledger::{ClaimView, Error, ErrorClass};
use holo_text::plain;
use serde::Serialize;

use crate::context::print_json;
use crate::render::{RED, hint};

#[derive(Debug, Serialize)]
pub(crate) struct Failure {
    pub(crate) code: &'static str,
    pub(crate) message: String,
    hint: String,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    near: Box<[String]>,
    /// What a guarded write became.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    proposals: Box<[ProposalView]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    current: Option<Box<ClaimView>>,
    #[serde(skip)]
    class: ErrorClass,
}

impl Failure {
    pub(crate) fn bad_input(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(ErrorClass::BadInput, code, message.into())
    }

    pub(crate) fn refused(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(ErrorClass::Refused, code, message.into())
    }

    pub(crate) fn environment(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(ErrorClass::Environment, code, message.into())
    }

    /// A path that the user named cannot be read.
    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::bad_input("unreadable_input", format!("cannot read {}: {error}", path.display()))
    }

    pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Self {
        Self::environment("io", format!("cannot write {}: {error}", path.display()))
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Tells the user, and gives the exit status.
    pub(crate) fn report(self, json: bool) -> ExitCode {
        #[derive(Serialize)]
        struct Reply<'a> {
            error: &'a Failure,
        }
        if !(json && print_json(&Reply { error: &self }).is_ok()) {
            // With standard error gone too, the status is all there is to say.
            let _ = anstream::stderr().write_all(self.text().as_bytes());
        }
        ExitCode::from(match self.class {
            ErrorClass::Refused => 1,
            ErrorClass::BadInput => 2,
            ErrorClass::Environment => 3,
        })
    }

    pub(crate) fn text(&self) -> String {
        format!("{RED}error:{RED:#} {}\n{}", plain::line(&self.message), hint(&self.hint))
    }

    fn new(class: ErrorClass, code: &'static str, message: String) -> Self {
        Self {
            code,
            message,
            hint: advice(code).to_owned(),
            near: Box::default(),
            proposals: Box::default(),
            current: None,
            class,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let mut failure = Self::new(error.class(), error.code(), error.to_string());
        failure.near = error.near().into();
        failure.proposals = error.proposals().into();
        failure.current = error.current().cloned().map(Box::new);
        match error.cause() {
            _ if failure.code == "ambiguous_citation" => failure.hint = "name one in full".into(),
            _ if !failure.near.is_empty() => {
                failure.hint = format!("did you mean {}?", failure.near.join(" or "));
            }
            Error::NotCurrent { current, .. } if current.offered.is_some() => {
                failure.hint = format!(
                    "its correction is pending: change it in a checkout that has the change; \
                     if that was given up, `holo correct {:.8}` back to this text",
                    current.id
                );
            }
            Error::NotCurrent { current, .. } if current.status.is_live() => {
                failure.hint = format!(
                    "read the current version; if you still mean this, name {:.8}",
                    current.id
                );
            }
            Error::Input(error) if error.kind() == io::ErrorKind::InvalidData => {
                failure.hint = "save it as UTF-8 text".into();
            }
            Error::Conflicted { others, .. } => {
                let flags: Vec<_> = others.iter().map(|id| format!("--also {id:.8}")).collect();
                failure.hint =
                    format!("read each side with `holo show`, then add `{}`", flags.join(" "));
            }
            Error::Proposal(ProposalError::Proposed { proposals, .. }) => {
                let open = proposals.iter().filter(|it| it.status == Stage::Open);
                let ids: Vec<_> = open.map(|it| format!("{:.8}", it.id)).collect();
                if !ids.is_empty() {
                    failure.hint =
                        format!("a person can run `holo proposal approve {}`", ids.join(" "));
                }
            }
            _ => {}
        }
        failure
    }
}

impl From<holo_evidence::Error> for Failure {
    fn from(error: holo_evidence::Error) -> Self {
        Error::from(error).into()
    }
}

fn advice(code: &str) -> &'static str {
    match code {
        "no_store" => {
            "run `holo init`, or `holo sync` to fetch your team's; or name a store with --store"
        }
        "damaged" => "`holo verify` lists the damage; `holo repair` sets it aside",
        "io" => "check the free space and the permissions; `holo doctor` looks at the store",
        "locked" => "wait for that process or end it, then try again; nothing was written",
        "overtaken" => "export again, and discard what was written",
        "unknown_id" | "wrong_kind" => "`holo list`, `holo search` and `holo replay` show ids",
        "ambiguous_id" => "type more of the id",
        "too_large" | "passage_too_large" | "file_too_large" => {
            "split it up, or cite a smaller part"
        }
        "credential" => {
            "say where the secret is kept instead; if it is none, add --allow-credential"
        }
        "not_current" => "`holo show` has its history; `holo remember --again` starts a new claim",
        "corrected_before" => {
            "correct the current version instead, or add --again if it is true again"
        }
        "pending" => {
            "confirm it in a checkout that has the change, or name its evidence with --cite"
        }
        "private" => "add --private to this one too, or remember the other without it",
        "ignored_evidence" => {
            "leave that evidence out with --no-cite; or erase the claim and remember it again, which makes it private"
        }
        "no_private_log" => "keep it in the repository's own store: leave out --store",
        "unavailable" => "nothing was written; check the server and the URL, and try again",
        "in_doubt" => "once the server is back, `holo show` that entry before you write it again",
        "unchanged" => "`holo confirm` binds the same text to new evidence",
        "cannot_recite" => {
            "correct the text to what is true now, name other evidence with --cite, or give none with --no-cite"
        }
        "dependency_gone" => {
            "name what it depends on now with --depends, or nothing with --no-cite"
        }
        "circular_dependency" => "cite the evidence that both rest on instead",
        "empty" => "if it came from a variable or a pipe, check that it has a value",
        "already_expired" => "give a time to come, such as 30d",
        "not_absent" => "use --exists or --cite for what is there",
        "foreign_repository" => "holo runs git, so git's own check applies to it too",
        "bad_repository" => "`git status` fails here in the same way; mend that first",
        "not_checked_out" => "cite it from a full checkout",
        "reserved_path" => "cite a file of the working tree",
        "unknown_revision" => "name a commit, branch or tag; in a shallow clone, fetch it first",
        "not_a_handoff" => "give a handoff's id, or a file that `holo handoff --out` wrote",
        "not_in_conflict" => "`holo show` lists what a claim conflicts with",
        "proposed" => "a person can open it again with `holo proposal reject ID --undo`",
        "permit_required" => "a person can sign and apply it with `holo proposal approve`",
        "wrong_target" => "`holo proposal approve ID --out FILE` signs a permit for one proposal",
        "not_open" | "nothing_to_approve" => "`holo review` shows what waits for a person",
        "unverified" => "`holo proposal verify` shows each check",
        "evidence_changed" => "`holo proposal approve` checks again, and signs for what it finds",
        "one_observer" => "sync, run `holo proposal verify` on another copy, and sync again",
        "no_consensus" => "`holo proposal compare` shows what each found",
        "not_verified" | "not_the_head" => "`holo recheck` checks the claim as it is now",
        "part_of_claim" => "erase the claim, or turn the proposal down with `holo proposal reject`",
        "newer_format" => "upgrade holo",
        "reason_repeats_text" => "give a reason that does not quote it",
        "question_closed" => "`holo show` has the answer; `holo ask` opens a new question",
        "outside_workspace" => {
            "cite a file inside the repository; links that lead out do not count"
        }
        "unsupported_file" => {
            "path::name cites a definition in code, path#key a value in data, path:10-14 any lines"
        }
        "citation_not_found" | "invalid_citation" | "not_a_file" => {
            "cite path, path:10-14, path::Type.method or path#a.b[0], from the current directory"
        }
        "syntax_error" | "binary_file" => "cite the whole file, or lines of it, instead",
        "unreadable_input" => "check the path and its permissions",
        "invalid_json" | "duplicate_key" | "unsafe_integer" | "too_deep" | "wrong_shape"
        | "invalid_utf8" => "mend the input and run this again; nothing was written",
        _ => "`holo help COMMAND` describes each command",
    }
}
