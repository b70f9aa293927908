//! The fixture: what a system should recover, sealed before any is scored.

use serde::{Deserialize, Serialize};

use super::{Edge, Error, read};
use crate::json::{self, Object, Value};

const TYPE: &str = "continuity_baseline_benchmark";
const SEAL: &str = "fixture_hash";

/// A fixture whose seal holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Fixture {
    expected: Expected,
    document: Value,
}

/// What a fixture says.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expected {
    /// Its name.
    pub benchmark_id: String,
    /// The claims in force.
    pub latest_justified_claim_ids: Vec<String>,
    /// Those that must not be offered as current.
    pub superseded_claim_ids: Vec<String>,
    /// Those that must stay in doubt.
    pub uncertainty_claim_ids: Vec<String>,
    /// What replaced what.
    pub required_lineage_edges: Vec<Edge>,
    /// Whether continuing from an old state must be refused.
    pub stale_continuation_must_block: bool,
}

impl Fixture {
    /// Seals `expected`.
    pub fn new(expected: Expected) -> Result<Self, Error> {
        let fields = Object::of_type(TYPE).with_fields(&expected)?.with_disclaimer();
        Ok(Self { document: json::seal(&fields, SEAL)?, expected })
    }

    /// The fixture that holosim publishes, and scores against by default.
    ///
    /// Its ids are those of `benchmarks/continuity-v1.fixture.json` in HOLO-Invariant, by Canyon
    /// Brock Haney (MIT licence).
    pub fn public() -> Result<Self, Error> {
        let (original, current) = ("claim-original", "claim-current");
        Self::new(Expected {
            benchmark_id: "holo-public-continuity-v1".into(),
            latest_justified_claim_ids: vec![current.into()],
            superseded_claim_ids: vec![original.into()],
            uncertainty_claim_ids: vec!["gap-source-unavailable".into()],
            required_lineage_edges: vec![[original.into(), current.into()]],
            stale_continuation_must_block: true,
        })
    }

    /// Checks the type and the seal, as holosim does. Other fields are allowed, and are sealed too.
    pub fn read(text: &str) -> Result<Self, Error> {
        let document = Value::from(read(text, TYPE)?);
        json::check_seal(&document, SEAL)?;
        Ok(Self { expected: json::from_value(&document)?, document })
    }

    /// What it says.
    pub fn expected(&self) -> &Expected {
        &self.expected
    }

    /// Its seal, which conditions and results name.
    pub fn hash(&self) -> &str {
        self.document[SEAL].as_str().unwrap_or_default()
    }

    /// The sealed document.
    pub fn document(&self) -> &Value {
        &self.document
    }
}
