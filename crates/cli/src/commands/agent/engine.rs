//! Opening the agent's engine, for the commands that run or change it.

use holo_agent::host::{self, Engine, Home};
use holo_agent::wake::{Error, Waker};
use holo_codes::ErrorCode;
use holo_ledger::Ledger;

use crate::failure::Failure;
use crate::output::tell;
use crate::{config, render};

/// The one command that turns upkeep on.
pub(crate) fn how_to_turn_on() -> &'static str {
    if config::default_key().is_ok_and(|key| key.exists()) {
        "`holo policy set` turns upkeep on"
    } else {
        "`holo key new && holo policy set` turns upkeep on"
    }
}

pub(crate) fn unknown_agent(name: &str) -> Failure {
    Failure::bad_input(ErrorCode::UnknownAgent, format!("no agent called {name:?} has run here"))
        .with_hint("`holo cycles` names those that have")
}

/// Opens the engine for `work`, and stops it whatever comes of that.
pub(crate) fn with_waker<T>(
    ledger: &Ledger,
    home: &Home,
    work: impl FnOnce(&mut Waker<'_>) -> Result<T, Error>,
) -> Result<T, Failure> {
    let mut waker = Waker::new(ledger, open(home)?);
    let (done, stopped) = (work(&mut waker), waker.stop());
    Ok(done.and_then(|done| stopped.map(|()| done))?)
}

/// A wake ends by itself, so it is worth waiting for. Any other engine may be held for hours.
pub(crate) fn open(home: &Home) -> Result<Engine, Failure> {
    match home.open() {
        Err(host::Error::Busy(name)) if name == "wake" => {
            tell(&render::note("waiting for a wake to finish"));
            home.open_when_free()
        }
        opened => opened,
    }
    .map_err(Failure::from)
}
