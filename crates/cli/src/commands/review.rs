//! Goes through what needs a person.

use std::process::ExitCode;

use clap::Args;
use holo_ledger::{ClaimView, Correct, Grounds, Ledger, Status, Written};
use jiff::SignedDuration;
use serde::Serialize;

use super::read::Claims;
use super::write::written;
use crate::context::{Context, Outcome, print};
use crate::failure::Failure;
use crate::input::prompt;
use crate::render::{self, BOLD};

/// Go through what needs a person: conflicted, stale and long unchecked claims
///
/// On a terminal it asks about each in turn.
#[derive(Args)]
pub(crate) struct Review {
    /// A claim that nothing checks comes up after this many days
    #[arg(long, value_name = "N", default_value_t = 30)]
    days: u32,
    /// Only list them, even on a terminal
    #[arg(long)]
    list: bool,
}

#[derive(Serialize)]
struct Item {
    #[serde(flatten)]
    claim: ClaimView,
    hint: String,
}

impl Review {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let claims = ledger.review(SignedDuration::from_hours(24 * i64::from(self.days)))?;
        if context.is_interactive() && !self.list && !claims.is_empty() {
            return walk(&ledger, &claims);
        }
        let item = |claim: &ClaimView| Item { hint: advice(claim, &claims), claim: claim.clone() };
        context.reply(&Claims { claims: claims.iter().map(item).collect() }, |Claims { claims }| {
            let row = |it: &Item| {
                render::row(&it.claim) + &render::details([format!("hint: {}", it.hint)])
            };
            let none = claims.is_empty().then(|| "nothing needs review\n".to_owned());
            claims.iter().map(row).chain(none).collect()
        })
    }
}

fn walk(ledger: &Ledger, claims: &[ClaimView]) -> Outcome {
    for (done, listed) in claims.iter().enumerate() {
        // An earlier answer may have settled this one too.
        let latest = ledger.claim(&listed.id.to_string())?;
        if latest.id != listed.id || (latest.status != listed.status && latest.status.is_usable()) {
            continue;
        }
        let others: Vec<_> = rivals(listed, claims).collect();
        let sides: String =
            [&latest].into_iter().chain(others.clone()).map(render::claim).collect();
        print(&format!("\n{BOLD}{} of {}{BOLD:#}\n{sides}", done + 1, claims.len()))?;
        let also: Vec<_> = others.iter().map(|other| other.id.to_string()).collect();
        loop {
            let choice = prompt("[y] still right  [c] correct  [r] retract  [s] skip  [q] quit: ")?;
            match choice.as_deref().map(str::to_lowercase).as_deref() {
                None | Some("q" | "quit") => return Ok(ExitCode::SUCCESS),
                Some("s" | "skip" | "") => break,
                Some(choice) => match apply(ledger, &latest, &also, choice) {
                    Ok(Some(reply)) => break print(&written(&reply))?,
                    Ok(None) => {}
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
    let ask = |question| Ok::<_, Failure>(prompt(question)?.filter(|answer| !answer.is_empty()));
    let text = match choice {
        "y" | "yes" | "confirm" if also.is_empty() => {
            return Ok(ledger.confirm(&[id], &Grounds::default())?.pop());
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
    Ok(Some(ledger.correct(&id, &correction)?))
}

fn rivals<'a>(claim: &'a ClaimView, all: &'a [ClaimView]) -> impl Iterator<Item = &'a ClaimView> {
    let conflicted = all.iter().take_while(|other| other.status == Status::Conflicted);
    conflicted.filter(|other| other.claim == claim.claim && other.id != claim.id)
}

fn advice(claim: &ClaimView, all: &[ClaimView]) -> String {
    let id = format!("{:.8}", claim.id);
    let also: Vec<_> = rivals(claim, all).map(|other| format!(" --also {:.8}", other.id)).collect();
    let correct = format!("`holo correct {id} TEXT --reason WHY{}`", also.concat());
    let has_check =
        claim.citations.iter().any(|it| it.kind == "check" && it.status != Some(Status::Holds));
    match claim.status {
        Status::Conflicted if also.is_empty() => {
            format!("{correct} or `holo retract`, whichever is wrong")
        }
        Status::Conflicted => format!("settle it with {correct}"),
        Status::Unknown if has_check => {
            format!("`holo allow` its command, then `holo recheck {id}`")
        }
        Status::Unknown => {
            format!("once the obstacle is gone, `holo recheck {id}`; or `holo confirm {id}`")
        }
        Status::Unchecked => {
            format!("if it is still right, `holo confirm {id} --cite PATH`; else {correct}")
        }
        _ => format!("if it is still right, `holo confirm {id}`; else {correct}"),
    }
}
