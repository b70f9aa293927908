//! Verifies a receipt of any kind from its bytes.

use holo_identity::{Digest, JsonError, parse};
use holo_receipts::receipt::{
    Completion, Kind, MemoryProposal, Observer, Provenance, Reopen, Settled, Transformation,
    Transition, VERSION, Validator,
};
use serde::{Deserialize, Serialize};

use super::{Receipt, ReceiptError};

macro_rules! verified {
    ($($body:ident)*) => {
        /// A checked receipt of any kind.
        #[derive(Debug, Clone, PartialEq, Eq, Serialize)]
        #[serde(untagged)]
        pub enum Verified {
            $(#[doc = concat!("See [`", stringify!($body), "`].")] $body(Box<Receipt<$body>>),)*
        }

        /// Checks the fields, type, version and id of a receipt, and recomputes all that it derives.
        ///
        /// A receipt that records a failure verifies too: ask [`Verified::passed`].
        pub fn verify(bytes: &[u8]) -> Result<Verified, ReceiptError> {
            Ok(match kind_of(bytes)? {
                $(Kind::$body => Receipt::<$body>::from_bytes(bytes)?.into(),)*
            })
        }

        impl Verified {
            /// Which kind it is.
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$body(_) => Kind::$body,)*
                }
            }

            /// The receipt's id.
            pub fn id(&self) -> Digest {
                match self {
                    $(Self::$body(receipt) => receipt.id(),)*
                }
            }
        }

        $(impl From<Receipt<$body>> for Verified {
            fn from(receipt: Receipt<$body>) -> Self {
                Self::$body(receipt.into())
            }
        })*
    };
}

verified!(Transformation Validator Transition Completion Reopen MemoryProposal Provenance Observer);

impl Verified {
    /// False if it records a run that did not pass, or a window that was not settled.
    pub fn passed(&self) -> bool {
        match self {
            Self::Transition(receipt) => receipt.passed,
            Self::Completion(receipt) => receipt.status == Settled::Complete,
            _ => true,
        }
    }

    /// What verification cannot show, and so has to be taken on trust from its writer.
    pub fn unverified(&self) -> &'static [&'static str] {
        const RUN: &str = "that the command ran, and ended as recorded";
        const FILES: &str = "that the repository was in the recorded state";
        const SNAPSHOTS: &str = "that the snapshots are true, and that none was left out";
        match self {
            Self::Transformation(_) => &["where the source came from"],
            Self::Validator(_) => &["where the source came from", RUN],
            Self::Transition(_) => &[RUN, FILES],
            Self::Completion(_) | Self::Reopen(_) => &[SNAPSHOTS],
            Self::MemoryProposal(_) => &["who made the edit, and that the block had that text"],
            Self::Provenance(_) => &[RUN, FILES, "who ran it, and that it made the artifact"],
            Self::Observer(_) => &["that the observer was given that packet, and so replied"],
        }
    }
}

/// Reads a receipt's kind. The version is checked first, since a later one may have other kinds.
pub(super) fn kind_of(bytes: &[u8]) -> Result<Kind, ReceiptError> {
    #[derive(Deserialize)]
    struct Label {
        r#type: String,
        version: u32,
    }
    let label: Label = parse(bytes).map_err(|error| match error {
        JsonError::Shape(_) => ReceiptError::NotAReceipt,
        other => other.into(),
    })?;
    if label.version != VERSION && label.r#type.ends_with("-receipt") {
        return Err(ReceiptError::Version(label.version));
    }
    let kind = Kind::ALL.iter().find(|kind| kind.name() == label.r#type);
    kind.copied().ok_or(ReceiptError::NotAReceipt)
}
