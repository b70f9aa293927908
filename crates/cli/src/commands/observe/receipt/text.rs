//! Receipts as people read them.

use holo_evidence::command_line;
use holo_gates::receipt::Verified;
use holo_receipts::receipt::{Checkout, Transformation, Transition};
use holo_text::plain::line;

use crate::render::{YELLOW, describe_certificate, describe_reopen, indented};
use crate::replies::CheckStatus;

/// The same JSON, with whatever could drive a terminal escaped.
pub(crate) fn terminal_safe(json: &str) -> String {
    let escape = |c: char| match c.to_string() {
        plain if line(&plain) == plain => plain,
        active => {
            active.encode_utf16().flat_map(|unit| ["\\u".into(), format!("{unit:04x}")]).collect()
        }
    };
    json.chars().map(escape).collect()
}

pub(crate) fn summary(status: CheckStatus, receipt: &Verified, lines: &[String]) -> String {
    let (id, kind) = (receipt.id(), receipt.kind());
    format!("{YELLOW}{id:.8}{YELLOW:#} {status} {kind}\n") + &indented("  ", lines)
}

pub(crate) fn describe(receipt: &Verified) -> Vec<String> {
    let diff = |diff: &str| diff.lines().map(str::to_owned).collect::<Vec<_>>();
    let edit = |edit: &Transformation| {
        edit.path.iter().map(ToString::to_string).chain(diff(&edit.diff)).collect::<Vec<_>>()
    };
    match receipt {
        Verified::Transformation(body) => edit(body),
        Verified::Validator(body) => {
            let verdict = format!("`{}` accepted the result", command_line(&body.run.argv));
            [edit(&body.transformation.body), vec![verdict]].concat()
        }
        Verified::Transition(body) => describe_run(body),
        Verified::Completion(body) => describe_certificate(body),
        Verified::Reopen(body) => describe_reopen(body),
        Verified::MemoryProposal(body) => {
            let block = format!("block {} of agent {}", body.edit.label, body.edit.agent_id);
            [vec![block], diff(&body.diff)].concat()
        }
        Verified::Observer(body) => {
            let asked = format!("{} replied to packet {:.8}", body.observer, body.packet_digest);
            [vec![asked], body.reply.lines().map(|line| format!("| {line}")).collect()].concat()
        }
        Verified::Provenance(body) => {
            let artifact = &body.build.artifact;
            let run = &body.statement.predicate.build_definition.internal_parameters.receipt.body;
            let built = format!("built {} ({:.8})", artifact.name, artifact.digest);
            [vec![built], describe_run(run)].concat()
        }
    }
}

fn describe_run(Transition { before, faults, run, .. }: &Transition) -> Vec<String> {
    let ran = format!("`{}` {} on {}", command_line(&run.argv), run.ending, state(before));
    std::iter::once(ran).chain(faults.iter().map(ToString::to_string)).collect()
}

pub(crate) fn state(checkout: &Checkout) -> String {
    let tree = &checkout.tree;
    match &checkout.commit {
        Some(commit) if checkout.is_clean() => format!("commit {commit:.8}"),
        Some(commit) => format!("commit {commit:.8} with uncommitted changes (tree {tree:.8})"),
        None => format!("tree {tree:.8}, before any commit"),
    }
}
