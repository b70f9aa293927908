//! The receipt that an IDX check returns.

use std::fmt::Display;
use std::num::NonZeroU64;

use serde::Serialize;

/// What checking a packet against a frozen IDX found. It changes nothing and permits nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Receipt(Form);

/// How a check ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Status {
    /// The packet is exactly what was frozen.
    Pass,
    /// It differs.
    Abort,
    /// The IDX or the packet could not be read.
    Error,
}

/// In each pair, the IDX's value comes before the packet's.
pub(super) enum Mismatch {
    Version(NonZeroU64, NonZeroU64),
    ActiveHash(String, String),
    Missing(String),
    Unexpected(String),
    Order(String, String),
    /// The slot, then the pair.
    Hash(String, String, String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, deny_unknown_fields)]
enum Form {
    /// Both documents were read and compared.
    Compared {
        #[cfg_attr(feature = "schema", schemars(with = "String", extend("enum" = ["PASS", "ABORT"])))]
        status: Status,
        /// `IDX_MATCH`, or the first way in which the packet differs.
        #[cfg_attr(feature = "schema", schemars(length(min = 1)))]
        code: &'static str,
        #[cfg_attr(feature = "schema", schemars(extend("const" = false)))]
        fused: bool,
        /// The slot that differs.
        slot: Option<String>,
        /// What the IDX has.
        expected: Option<String>,
        /// What the packet has.
        observed: Option<String>,
    },
    /// One of them could not be read.
    Unread {
        #[cfg_attr(feature = "schema", schemars(with = "String", extend("const" = "ERROR")))]
        status: Status,
        #[cfg_attr(feature = "schema", schemars(extend("const" = INVALID)))]
        code: &'static str,
        #[cfg_attr(feature = "schema", schemars(extend("const" = false)))]
        fused: bool,
        /// Why.
        #[cfg_attr(feature = "schema", schemars(length(min = 1)))]
        error: String,
    },
}

const INVALID: &str = "IDX_PACKET_INVALID";

impl Receipt {
    /// The receipt for an IDX or a packet that could not be read.
    pub fn error(error: &impl Display) -> Self {
        let error = error.to_string();
        Self(Form::Unread { status: Status::Error, code: INVALID, fused: false, error })
    }

    /// How the check ended.
    pub fn status(&self) -> Status {
        match self.0 {
            Form::Compared { status, .. } | Form::Unread { status, .. } => status,
        }
    }

    pub(super) fn of(mismatch: Option<Mismatch>) -> Self {
        let status = if mismatch.is_some() { Status::Abort } else { Status::Pass };
        let (code, slot, pair) = match mismatch {
            None => ("IDX_MATCH", None, None),
            Some(Mismatch::Version(frozen, given)) => {
                ("VERSION_MISMATCH", None, Some((frozen.to_string(), given.to_string())))
            }
            Some(Mismatch::ActiveHash(frozen, given)) => {
                ("ACTIVE_HASH_MISMATCH", None, Some((frozen, given)))
            }
            Some(Mismatch::Missing(slot)) => ("SLOT_MISSING", Some(slot), None),
            Some(Mismatch::Unexpected(slot)) => ("SLOT_UNEXPECTED", Some(slot), None),
            Some(Mismatch::Order(frozen, given)) => {
                ("SLOT_ORDER_MISMATCH", None, Some((frozen, given)))
            }
            Some(Mismatch::Hash(slot, frozen, given)) => {
                ("SLOT_HASH_MISMATCH", Some(slot), Some((frozen, given)))
            }
        };
        let (expected, observed) = pair.unzip();
        Self(Form::Compared { status, code, fused: false, slot, expected, observed })
    }
}
