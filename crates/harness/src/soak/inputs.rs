//! The six inputs that a soak repeats: the life of one service, with a new service in each lap.
//!
//! Applying one twice changes nothing, because a turn that was killed is run again from its start.

use std::fs;

use holo_lab::soak::RING;
use holo_ledger::proposal::{Backing, Stage};
use holo_ledger::{ClaimView, Grounds, Ledger, Remember, Request, Status};

use crate::Error;

/// What is done to the memory in each turn of a lap, and a word to ask it about afterwards.
const INPUTS: [(&str, &str); RING] = [
    ("remember a cited port", "listens"),
    ("pin a claim that depends on it", "gateway"),
    ("change the port", "listens"),
    ("record a contradiction", "retries"),
    ("take the drafted correction", "gateway"),
    ("settle the contradiction", "retries"),
];

/// The input of one turn.
#[derive(Clone, Copy)]
pub(super) struct Input(pub(super) usize);

impl Input {
    pub(super) fn name(self) -> &'static str {
        INPUTS[self.0 % RING].0
    }

    pub(super) fn question(self) -> String {
        format!("{} {}", self.service(), INPUTS[self.0 % RING].1)
    }

    pub(super) fn apply(self, ledger: &Ledger) -> Result<(), Error> {
        let (service, id) = (self.service(), |claim: ClaimView| claim.id.to_string());
        let file = format!("{service}.toml");
        let set_port = |port: u16| {
            let path = ledger.workspace().root().join(&file);
            fs::write(&path, format!("port = {port}\n")).map_err(Error::file(&path))
        };
        let remember = |text: &str, cite, depends| {
            let mut claim = Remember::new(format!("{service} {text}"));
            (claim.grounds.cite, claim.grounds.depends, claim.grounds.exact) =
                (cite, depends, true);
            ledger.remember(&claim).map(|remembered| id(remembered.claim))
        };
        let find = |word: &str| {
            let query = format!("{service} {word}");
            ledger.search(&query, None, 1)?.hits.pop().ok_or(holo_ledger::Error::UnknownId(query))
        };
        match self.0 % RING {
            0 => {
                set_port(8080)?;
                remember(
                    "listens on port 8080",
                    vec![Request::Cite(format!("{file}#port"))],
                    vec![],
                )?;
            }
            1 => {
                let port = id(find("listens")?);
                ledger
                    .pin(&remember("is reached through the gateway", vec![], vec![port])?, true)?;
            }
            2 => set_port(19090)?,
            3 => {
                let twice = remember("retries twice", vec![], vec![])?;
                let never = remember("never retries", vec![], vec![])?;
                ledger.contradict([&twice, &never], "it does one or the other")?;
            }
            4 => {
                for proposal in ledger.proposals().list(Some(Stage::Open))? {
                    ledger.apply_proposal(&proposal.id.to_string())?;
                }
                let dependent = find("gateway")?;
                if dependent.status == Status::Stale {
                    ledger.confirm(&[id(dependent)], &Grounds::default())?;
                }
            }
            _ => {
                let kept = find("twice")?;
                if kept.status == Status::Conflicted {
                    ledger.backed(Backing::default()).arbitrate(&id(kept), "the log shows two")?;
                }
            }
        }
        Ok(())
    }

    /// Of one width, so that no name is the start of another.
    fn service(self) -> String {
        format!("svc{:05}", self.0 / RING)
    }
}
