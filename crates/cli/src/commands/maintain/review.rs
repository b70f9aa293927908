//! `holo review`: lists the doubtful claims and open proposals, or asks about each in turn.

use std::process::ExitCode;

use clap::Args;
use holo_codes::ErrorCode;
use holo_ledger::proposal::{ProposalView, Stage};
use holo_ledger::{
    Aside, CitationKind, ClaimView, Correct, Error, Grounds, Ledger, Request, Status, Written,
};
use holo_text::plain::line;
use jiff::SignedDuration;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input::prompt;
use crate::output::print;
use crate::render::{self, BOLD, YELLOW, proposal_row, written};

/// Go through the doubtful claims and the open proposals
///
/// A claim is doubtful if it is unapproved, conflicted, stale, unknown or long unchecked. On a
/// terminal it asks about each in turn.
#[derive(Args)]
pub(crate) struct Review {
    /// Include a claim with no evidence after this many days
    #[arg(long, value_name = "N", default_value_t = 30)]
    days: u32,
    /// Only list them, even on a terminal
    #[arg(long)]
    list: bool,
}

#[derive(Serialize)]
struct ReviewQueue {
    claims: Vec<HintedClaim>,
    proposals: Vec<ProposalView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unreviewed: Vec<Aside>,
}

#[derive(Serialize)]
struct HintedClaim {
    #[serde(flatten)]
    claim: ClaimView,
    hint: String,
}

impl Review {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let claims = ledger.review(SignedDuration::from_hours(24 * i64::from(self.days)))?;
        let proposals = ledger.proposals().list(Some(Stage::Open))?;
        let unreviewed = ledger.unreviewed()?;
        let to_approve =
            proposals.iter().map(waiting).chain(unreviewed.iter().filter_map(held_back));
        let to_approve: String = to_approve.collect();
        if context.is_interactive() && !self.list && !claims.is_empty() {
            print(&to_approve)?;
            return walk(&ledger, &claims);
        }
        let item =
            |claim: &ClaimView| HintedClaim { hint: advice(claim, &claims), claim: claim.clone() };
        let reply =
            ReviewQueue { claims: claims.iter().map(item).collect(), proposals, unreviewed };
        context.reply(&reply, |ReviewQueue { claims, .. }| {
            let row = |item: &HintedClaim| {
                render::row(&item.claim) + &render::details([format!("hint: {}", item.hint)])
            };
            let text = to_approve + &claims.iter().map(row).collect::<String>();
            if text.is_empty() { "nothing needs review\n".to_owned() } else { text }
        })
    }
}

fn waiting(view: &ProposalView) -> String {
    let hint = format!("hint: `holo proposal approve {:.8}`, or `holo proposal reject`", view.id);
    proposal_row(view) + &render::details([hint])
}

fn held_back(entry: &Aside) -> Option<String> {
    let Aside::Unreviewed { id, kind } = entry else { return None };
    let hint = format!("hint: `holo proposal approve {id:.8}` shows it, and lets it into packets");
    Some(format!("{YELLOW}{id:.8}{YELLOW:#} unreviewed  {kind}\n") + &render::details([hint]))
}

fn walk(ledger: &Ledger, claims: &[ClaimView]) -> Outcome {
    for (done, listed) in claims.iter().enumerate() {
        // An earlier answer may have settled this one too.
        let latest = ledger.claim(&listed.id.to_string())?;
        if latest.id != listed.id || (latest.status != listed.status && latest.status.is_usable()) {
            continue;
        }
        let others: Vec<_> = rivals(listed, claims).collect();
        let opposed = contradicting(ledger, &latest)?;
        let sides = [&latest].into_iter().chain(others.clone());
        let sides: String = sides.map(render::claim).chain(opposed.iter().map(against)).collect();
        print(&format!("\n{BOLD}{} of {}{BOLD:#}\n{sides}", done + 1, claims.len()))?;
        // None of the answers below would approve it: that takes a signature.
        if latest.status == Status::Unapproved {
            print(&render::hint(&advice(&latest, claims)))?;
            continue;
        }
        let also: Vec<_> = others.iter().map(|other| other.id.to_string()).collect();
        loop {
            let choice = prompt("[y] still right  [c] correct  [r] retract  [s] skip  [q] quit: ")?;
            match choice.as_deref().map(str::to_lowercase).as_deref() {
                None | Some("q" | "quit") => return Ok(ExitCode::SUCCESS),
                Some("s" | "skip" | "") => break,
                Some(choice) => match apply(ledger, &latest, &also, choice) {
                    Ok(Some(reply)) => break print(&written(&reply))?,
                    Ok(None) => {}
                    Err(failure) if failure.code == ErrorCode::Proposed => {
                        break print(&failure.text())?;
                    }
                    Err(failure) => print(&failure.text())?,
                },
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Carries out one choice. `None` means that it was not understood, or was backed out of.
fn apply(
    ledger: &Ledger,
    claim: &ClaimView,
    also: &[String],
    choice: &str,
) -> Result<Option<Written>, Failure> {
    let id = claim.id.to_string();
    let text = match choice {
        "y" | "yes" | "confirm" if also.is_empty() => {
            return on_evidence(|grounds| Ok(ledger.confirm(&[&id], &grounds)?.remove(0)));
        }
        // Of rival versions, keeping one takes a correction that replaces them all.
        "y" | "yes" | "confirm" => claim.text.clone(),
        "c" | "correct" => ask("new text: ")?,
        "r" | "retract" => {
            return Ok(ask("reason: ")?
                .map(|reason| ledger.retract(&id, &reason, also))
                .transpose()?);
        }
        _ => None,
    };
    let Some(text) = text else { return Ok(None) };
    let Some(reason) = ask("reason: ")? else { return Ok(None) };
    let mut correction = Correct::new(text, reason);
    correction.also = also.to_vec();
    on_evidence(|grounds| {
        correction.grounds = grounds;
        ledger.correct(&id, &correction)
    })
}

/// Writes on the old evidence or, if that is gone, on what the person cites instead.
fn on_evidence(
    mut write: impl FnMut(Grounds) -> Result<Written, Error>,
) -> Result<Option<Written>, Failure> {
    let mut grounds = Grounds::default();
    let gone = match write(grounds.clone()) {
        Err(gone @ (Error::CannotRecapture { .. } | Error::DependencyGone(_))) => gone,
        outcome => return Ok(Some(outcome?)),
    };
    grounds.exact = true;
    match ask(&format!("{}\ncite instead (`-` for nothing): ", line(&gone.to_string())))? {
        None => return Ok(None),
        Some(cite) if cite == "-" => {}
        Some(cite) => grounds.cite.push(Request::Cite(cite)),
    }
    Ok(Some(write(grounds)?))
}

/// An empty answer backs out.
fn ask(question: &str) -> Result<Option<String>, Failure> {
    Ok(prompt(question)?.filter(|answer| !answer.is_empty()))
}

/// The other claims that `claim` is recorded as contradicting.
fn contradicting(ledger: &Ledger, claim: &ClaimView) -> Result<Vec<ClaimView>, Error> {
    let open = ledger
        .contradictions()?
        .into_iter()
        .filter(|contradiction| contradiction.between.contains(&claim.id));
    let others = open.flat_map(|contradiction| contradiction.between).filter(|&id| id != claim.id);
    others.map(|id| ledger.claim(&id.to_string())).collect()
}

fn against(other: &ClaimView) -> String {
    render::details(other.text.iter().map(|text| format!("{:.8} says: {text}", other.id)))
}

fn rivals<'a>(claim: &'a ClaimView, all: &'a [ClaimView]) -> impl Iterator<Item = &'a ClaimView> {
    let conflicted = all.iter().take_while(|other| other.status <= Status::Conflicted);
    conflicted.filter(|other| other.claim == claim.claim && other.id != claim.id)
}

fn advice(claim: &ClaimView, all: &[ClaimView]) -> String {
    let id = format!("{:.8}", claim.id);
    let also: Vec<_> = rivals(claim, all).map(|other| format!(" --also {:.8}", other.id)).collect();
    let correct = format!("`holo correct {id} TEXT --reason WHY{}`", also.concat());
    let has_check = claim.citations.iter().any(|citation| {
        citation.kind == CitationKind::Check && citation.status != Some(Status::Holds)
    });
    let is_gone = claim
        .citations
        .iter()
        .any(|citation| citation.status == Some(Status::Stale) && citation.why.is_some());
    match claim.status {
        Status::Unapproved => {
            format!("accept it with `holo proposal approve {id}`; else {correct}")
        }
        Status::Conflicted if also.is_empty() => {
            format!("{correct} or `holo retract`, whichever is wrong")
        }
        Status::Conflicted => format!("settle it with {correct}"),
        Status::Unknown if has_check => {
            format!("`holo allow` its command, then `holo recheck {id}`")
        }
        Status::Unknown => {
            format!("once its evidence can be read, `holo recheck {id}`; or `holo confirm {id}`")
        }
        Status::Unchecked => {
            format!("if it is still right, `holo confirm {id} --cite PATH`; else {correct}")
        }
        // What is gone cannot be cited afresh, so a bare `confirm` or `correct` is refused.
        Status::Stale if is_gone => format!(
            "if it is still right, `holo confirm {id}` with --cite PATH or --no-cite; \
             else `holo retract {id} --reason WHY`, which applies on every branch"
        ),
        _ => format!("if it is still right, `holo confirm {id}`; else {correct}"),
    }
}
