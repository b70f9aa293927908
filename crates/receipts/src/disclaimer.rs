//! The four fields, always `false`, with which a document says that it proves and permits nothing.

use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Says that a document accepts nothing, claims no truth and grants no authority.
///
/// It has one value, and a document that says otherwise does not parse. Embed it with
/// `#[serde(flatten)]`, so that the marks stand at the top of the document.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Observational {
    accepted: False,
    execution_authority: False,
    truth_claimed: False,
    write_authority: False,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct False;

impl Serialize for False {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bool(false)
    }
}

impl<'de> Deserialize<'de> for False {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if bool::deserialize(deserializer)? {
            return Err(Error::invalid_value(Unexpected::Bool(true), &"false: it grants nothing"));
        }
        Ok(Self)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for False {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "False".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"const": false})
    }
}
