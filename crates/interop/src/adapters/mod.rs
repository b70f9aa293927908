//! Adapters that make other agent frameworks wait for one of holo's permits.
//!
//! An adapter reads what the framework wrote, in the framework's own format, and answers whether it
//! may go on. Nothing here signs, and nothing here calls a framework.

mod error;
pub mod langgraph;
pub mod letta;
pub mod temporal;

pub use error::AdapterError;
use holo_identity::{Digest, JsonError};
use holo_ledger::Ledger;
use holo_ledger::authority::{Action, Permit, Redeemed};
use serde::de::DeserializeOwned;

type Result<T> = std::result::Result<T, AdapterError>;

/// Parses strictly. If the JSON is sound and is something else, the error says `what` was wanted.
fn parse<T: DeserializeOwned>(what: &str, json: &[u8]) -> Result<T> {
    holo_identity::parse(json).map_err(|error| match error {
        JsonError::Shape(why) => JsonError::Shape(format!("it is not {what}: {why}")).into(),
        other => other.into(),
    })
}

/// Spends `permit`, or else one that is kept for this target.
fn redeem(
    ledger: &Ledger,
    permit: Option<&Permit>,
    action: Action,
    target: Digest,
) -> Result<Redeemed> {
    Ok(match permit {
        Some(permit) => ledger.redeem(permit, action, target),
        None => ledger.permits().redeem_kept(action, target),
    }?)
}

/// Refuses the first field that is blank.
fn filled<const N: usize>(fields: [(&'static str, &str); N]) -> Result<()> {
    let blank = fields.into_iter().find(|(_, text)| text.trim().is_empty());
    blank.map_or(Ok(()), |(name, _)| Err(AdapterError::Blank(name)))
}
