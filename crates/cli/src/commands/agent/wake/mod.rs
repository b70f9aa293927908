//! `holo wake`: one round of upkeep, or one at every tick of a timer.

mod health;

use std::fmt::Write;
use std::num::NonZeroU64;
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use clap::Args;
use health::Health;
use holo_agent::wake::{self, Job, Notify, NotifyError, Tally, WakeReport};
use holo_codes::ErrorCode;
use holo_cycle::{Code, MAX_CANDIDATES, Selection};
use jiff::Timestamp;
use serde::Serialize;

use super::engine::{how_to_turn_on, with_waker};
use crate::config::config_dir;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::duration;
use crate::render::{self, DIM, counted};
use crate::server::cannot_listen;

/// Run checks, draft corrections and raise questions, once or on a timer
///
/// It does only what `holo policy` allows, and with no policy it only reports. It never
/// changes a claim: `holo inbox` has its questions.
#[derive(Args)]
pub(crate) struct Wake {
    /// Keep waking at this interval, such as 5m, with a health endpoint on 127.0.0.1
    #[arg(long, value_name = "INTERVAL", value_parser = interval)]
    every: Option<Duration>,
    /// The port of the health endpoint [default: any free one]
    #[arg(long, requires = "every")]
    port: Option<u16>,
    /// Stop after this many wakes
    #[arg(long, requires = "every", value_name = "N")]
    times: Option<NonZeroU64>,
    /// Give new questions to this command, on its standard input [default: the one in the file
    /// `notify` of holo's configuration directory]
    #[arg(long, value_name = "COMMAND")]
    notify: Option<String>,
}

#[derive(Serialize)]
struct HintedReport {
    #[serde(flatten)]
    woke: WakeReport,
    hints: Vec<String>,
}

#[derive(Serialize)]
struct HealthAddress {
    health: String,
}

impl Wake {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let Some(every) = self.every else {
            let reply = self.once(context)?;
            context.reply(&reply, HintedReport::text)?;
            return Ok(ExitCode::from(if reply.woke.failures.is_empty() { 0 } else { 3 }));
        };
        // What is wrong from the start is an error now, not a failure at every tick.
        context.ledger()?;
        self.notify()?;
        let health =
            Health::serve(self.port.unwrap_or(0)).map_err(|error| cannot_listen(&error))?;
        context.reply(&HealthAddress { health: health.url() }, |_| {
            format!("health: {}\n{DIM}Ctrl-C stops it.{DIM:#}\n", health.url())
        })?;
        let (mut exit, mut said) = (ExitCode::SUCCESS, String::new());
        for tick in 1.. {
            let started = Instant::now();
            let outcome = self.once(context);
            health.record(outcome.as_ref().map(|reply| &reply.woke));
            exit = match outcome {
                Ok(reply) => {
                    // A log of a quiet night is one entry, not a hundred.
                    let text = reply.text();
                    if context.json || text != said {
                        context.reply(&reply, |_| {
                            format!("\n{DIM}{:.0}{DIM:#}\n{text}", Timestamp::now())
                        })?;
                    }
                    said = text;
                    ExitCode::from(if reply.woke.failures.is_empty() { 0 } else { 3 })
                }
                Err(failure) => {
                    said.clear();
                    failure.report(context.json)
                }
            };
            if self.times.is_some_and(|times| times.get() == tick) {
                break;
            }
            thread::sleep(every.saturating_sub(started.elapsed()));
        }
        Ok(exit)
    }

    /// The engine is open only for this long, so answers and changes of policy get in between.
    fn once(&self, context: &Context) -> Result<HintedReport, Failure> {
        let (ledger, notify) = (context.ledger()?.with_client("holo-wake"), self.notify()?);
        let woke = with_waker(&ledger, &wake::home(&ledger)?, |waker| waker.wake(notify.as_ref()))?;
        let mut hints = Vec::new();
        if !woke.acted {
            hints.push(format!("no policy is set, so it only reported; {}", how_to_turn_on()));
        }
        if woke.waiting > 0 {
            hints.push("`holo inbox` has the questions".into());
        }
        if woke.tally.stale + woke.tally.conflicts + woke.tally.unknown > woke.waiting {
            hints.push("`holo review` lists everything that needs a person".into());
        }
        if woke.halted > 0 {
            hints.push("`holo cycles` shows the cycles that halted".into());
        }
        Ok(HintedReport { woke, hints })
    }

    fn notify(&self) -> Result<Option<Notify>, Failure> {
        let notify = match &self.notify {
            Some(command) => Notify::new(command).map(Some),
            None => config_dir().map_or(Ok(None), |dir| Notify::configured(&dir)),
        };
        notify.map_err(|error: NotifyError| {
            Failure::bad_input(ErrorCode::InvalidNotify, error.to_string())
                .with_hint("give one command, such as \"mail -s holo me\"; no shell reads it")
        })
    }
}

impl HintedReport {
    fn text(&self) -> String {
        let WakeReport { tally, kinds, failures, .. } = &self.woke;
        let mut text = found(*tally);
        for selection in kinds {
            if let Some(done) = self.done(selection) {
                let _ = writeln!(text, "  {:<8} {done}", selection.kind);
            }
        }
        text + &render::notes(failures)
            + &self.hints.iter().map(|hint| render::hint(hint)).collect::<String>()
    }

    fn done(&self, selection: &Selection) -> Option<String> {
        let WakeReport { drafted, raised, resolved, waiting, notified, .. } = &self.woke;
        let Selection { completed, excluded, found, kind, spawned } = selection;
        let said = |count: usize, text: String| (count > 0).then_some(text);
        let did = |verb, count, noun| {
            said(count, format!("{verb} {}", counted(count, noun, &format!("{noun}s"))))
        };
        let job = Job::named(kind)?;
        let mut parts = match job {
            Job::Check => vec![did("ran", *completed, "command")],
            Job::Observe => vec![did("took", *completed, "snapshot")],
            Job::Recheck => vec![did("closed", *resolved, "question")],
            Job::Draft => vec![did("proposed", drafted.len(), "correction")],
            Job::Raise => vec![
                did("asked", *raised, "question"),
                said(*waiting, format!("{waiting} in the inbox")),
                said(*notified, format!("{notified} sent to the notify command")),
            ],
        };
        let left = found - spawned;
        let left =
            if *found < MAX_CANDIDATES { left.to_string() } else { format!("at least {left}") };
        parts.push(match (excluded, job) {
            (None, _) | (Some(Code::NoPolicy), Job::Recheck) => None,
            (Some(Code::NoPolicy), Job::Raise) => Some("would ask about what matters most".into()),
            (Some(Code::NoPolicy), _) => Some(format!("{left} to do")),
            (Some(Code::NotAllowed), _) => Some("the policy does not allow it".into()),
            (Some(_), _) => Some(format!("{left} left for later wakes")),
        });
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

fn found(Tally { conflicts, stale, unknown, .. }: Tally) -> String {
    let parts = [
        (stale, counted(stale, "stale claim", "stale claims")),
        (conflicts, counted(conflicts, "conflict", "conflicts")),
        (unknown, format!("{unknown} that could not be checked")),
    ];
    let parts: Vec<_> = parts.into_iter().filter(|part| part.0 > 0).map(|part| part.1).collect();
    if parts.is_empty() {
        "nothing is stale or conflicted\n".into()
    } else {
        parts.join(", ") + "\n"
    }
}

fn interval(text: &str) -> Result<Duration, &'static str> {
    let interval = duration(text)?.try_into().ok().filter(|time: &Duration| !time.is_zero());
    interval.ok_or("expected a duration such as 30s, 5m or 1h")
}
