//! A signature over a ledger's head. Each id covers all before it, so it vouches for the whole past.

use holo_chain::EntryId;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Envelope, PublicKey, Refusal, TrustedKeys, dsse};

/// The payload of a seal, signed in RFC 8785 form. It allows nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Seal {
    /// The head of the ledger, in ascending order.
    pub head: Vec<EntryId>,
    /// When the signer says it was sealed.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub time: Timestamp,
}

impl Seal {
    /// The payload type of a seal's envelope.
    pub const TYPE: &str = "application/vnd.holo.seal.v1+json";

    /// The seal in `envelope` and the trusted key that signed it.
    pub fn open(envelope: &Envelope, trusted: &TrustedKeys) -> Result<(Self, PublicKey), Refusal> {
        let opened = dsse::open(envelope, Self::TYPE, trusted)?;
        Ok((dsse::closed(&opened.payload)?, opened.signer))
    }
}
