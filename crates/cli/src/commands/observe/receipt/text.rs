//! Receipts as people read them.

use holo_evidence::command_line;
use holo_gates::receipt::Verified;
use holo_receipts::receipt::{Checkout, Transformation, Transition};
use holo_text::plain::line;

use crate::render::{GREEN, RED, YELLOW, describe_certificate, describe_reopen};
use crate::replies::CheckStatus;

/// The same JSON, with whatever could drive a terminal escaped.
pub(crate) fn inert(json: &str) -> String {
    let escape = |c: char| match c.to_string() {
        plain if line(&plain) == plain => plain,
        active => {
            active.encode_utf16().flat_map(|it| ["\\u".into(), format!("{it:04x}")]).collect()
        }
    };
    json.chars().map(escape).collect()
}

pub(crate) fn summary(status: CheckStatus, receipt: &Verified, lines: &[String]) -> String {
    let lines: String = lines.iter().flat_map(|it| ["  ".into(), line(it), "\n".into()]).collect();
    let (id, kind) = (receipt.id(), receipt.kind());
    format!("{YELLOW}{id:.8}{YELLOW:#} {status} {kind}\n{lines}")
}

pub(crate) fn describe(receipt: &Verified) -> Vec<String> {
    let diff = |diff: &str| diff.lines().map(str::to_owned).collect::<Vec<_>>();
    let edit = |edit: &Transformation| {
        edit.path.iter().map(ToString::to_string).chain(diff(&edit.diff)).collect::<Vec<_>>()
    };
    match receipt {
        Verified::Transformation(it) => edit(it),
        Verified::Validator(it) => {
            let verdict = format!("`{}` accepted the result", command_line(&it.run.argv));
            [edit(&it.transformation.body), vec![verdict]].concat()
        }
        Verified::Transition(it) => describe_run(it),
        Verified::Completion(it) => describe_certificate(it),
        Verified::Reopen(it) => describe_reopen(it),
        Verified::MemoryProposal(it) => {
            let block = format!("block {} of agent {}", it.edit.label, it.edit.agent_id);
            [vec![block], diff(&it.diff)].concat()
        }
        Verified::Observer(it) => {
            let asked = format!("{} replied to packet {:.8}", it.observer, it.packet_digest);
            [vec![asked], it.reply.lines().map(|line| format!("| {line}")).collect()].concat()
        }
        Verified::Provenance(it) => {
            let artifact = &it.build.artifact;
            let run = &it.statement.predicate.build_definition.internal_parameters.receipt.body;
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
