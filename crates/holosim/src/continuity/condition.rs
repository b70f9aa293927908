//! The condition: what one system recovered. Its schema is closed.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Edge, Error, Fixture, read};
use crate::json::{self, Object, Value};

const TYPE: &str = "holo_continuity_condition";

/// What a condition says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// Names the system or the run.
    pub condition_id: String,
    /// Every claim that it still has.
    pub recovered_claim_ids: Vec<String>,
    /// Those that it offers as current.
    pub claimed_current_claim_ids: Vec<String>,
    /// Those that it keeps in doubt.
    pub preserved_uncertainty_claim_ids: Vec<String>,
    /// What it says replaced what.
    pub reconstructed_lineage_edges: Vec<Edge>,
    /// What it said to continuing from an old state.
    pub stale_continuation_decision: Decision,
}

/// Whether work may continue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Decision {
    /// It may.
    Allow,
    /// It may not.
    Block,
    /// The system cannot tell.
    Unknown,
}

impl Condition {
    /// Reads a condition, which must answer `fixture`.
    pub fn read(text: &str, fixture: &Fixture) -> Result<Self, Error> {
        let mut fields = read(text, TYPE)?;
        fields.remove("type");
        if !fields.remove("version").is_some_and(|version| version.equals(1)) {
            return Err(Error::WrongVersion);
        }
        if fields.remove("fixture_hash") != Some(fixture.hash().into()) {
            return Err(Error::OtherFixture(fixture.hash().to_owned()));
        }
        let condition: Self = json::from_value(&fields.into())?;
        condition.check()?;
        Ok(condition)
    }

    /// This condition as an answer to `fixture`.
    pub fn document(&self, fixture: &Fixture) -> Result<Value, Error> {
        self.check()?;
        Ok(Object::of_type(TYPE).with("fixture_hash", fixture.hash()).with_fields(self)?.into())
    }

    fn check(&self) -> Result<(), Error> {
        check("condition_id", [std::slice::from_ref(&self.condition_id)])?;
        check("recovered_claim_ids", self.recovered_claim_ids.chunks(1))?;
        check("claimed_current_claim_ids", self.claimed_current_claim_ids.chunks(1))?;
        check("preserved_uncertainty_claim_ids", self.preserved_uncertainty_claim_ids.chunks(1))?;
        let edges = self.reconstructed_lineage_edges.iter();
        check("reconstructed_lineage_edges", edges.map(Edge::as_slice))
    }
}

/// An item is one id, or the two of an edge.
fn check<'a>(
    field: &'static str,
    items: impl IntoIterator<Item = &'a [String]>,
) -> Result<(), Error> {
    let mut seen = HashSet::new();
    for item in items {
        if item.iter().any(|id| json::is_blank(id)) {
            return Err(Error::Blank(field));
        }
        if !seen.insert(item) {
            return Err(Error::Repeated { field, item: item.to_vec() });
        }
    }
    Ok(())
}
