//! The fields with which holosim's documents say that they prove and permit nothing.
//!
//! Both types are meant for `#[serde(flatten)]`. Reading refuses any other values.

use serde::{Deserialize, Deserializer, Serialize, de};

use super::Object;

/// `truth_claimed: false, accepted: false, write_authority: "NONE"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disclaimer {
    #[serde(deserialize_with = "only_false")]
    truth_claimed: bool,
    #[serde(deserialize_with = "only_false")]
    accepted: bool,
    write_authority: Authority,
}

/// A [`Disclaimer`], then `execution_authority: "NONE"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FullDisclaimer {
    #[serde(deserialize_with = "only_false")]
    truth_claimed: bool,
    #[serde(deserialize_with = "only_false")]
    accepted: bool,
    write_authority: Authority,
    execution_authority: Authority,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Authority {
    #[default]
    #[serde(rename = "NONE")]
    None,
}

impl Object {
    /// This object, then the fields of a [`FullDisclaimer`].
    pub fn disclaimed(self) -> Self {
        self.with("truth_claimed", false)
            .with("accepted", false)
            .with("write_authority", "NONE")
            .with("execution_authority", "NONE")
    }
}

fn only_false<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    if bool::deserialize(deserializer)? {
        return Err(de::Error::invalid_value(de::Unexpected::Bool(true), &"false"));
    }
    Ok(false)
}
