//! The holosim boundary: its JSON, its chain and its documents, hashed as the Python package does.

mod documents;
mod vectors;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use holo_holosim::chain::{Append, Chain, Warning, fixed_point};
use holo_holosim::documents::analysis::Analysis;
use holo_holosim::documents::lucidity::Extraction;
use holo_holosim::documents::spine::{MARKER, RailValidation};
use holo_holosim::documents::{Sealed, schemas};
use holo_holosim::json as python;
use holo_holosim::json::{Escape, Object};
use jsonschema::Validator;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Boundary, Case, refused};

pub(super) struct Holosim {
    schemas: HashMap<&'static str, Validator>,
    samples: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Input {
    Canonical(String),
    Chain { text: String, show: Vec<View> },
    Benchmark { fixture: Value, condition: Value },
    Idx { frozen_idx: String, packet: Value },
    Rail { text: String, minimum_depth: usize },
    Head { binding: Value, contract: Value, current: Option<documents::Current> },
    Gate(Value),
    Lucidity(Value),
    Resume(Value),
    Schema { name: String, document: Value },
    Constant(Constant),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
enum View {
    EffectiveState,
    ClaimIndex,
    Corrections,
    Revalidations,
    Density,
}

/// The fixed point, and the notices that enter hashes.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Constant {
    Specification,
    FixedPointHash,
    OperationalAuthorization,
    RailValidation,
    EvidenceAnalysis,
    Lucidity,
}

impl Holosim {
    pub(super) fn new(root: &Path) -> Result<Self> {
        let names = schemas().into_iter().map(|(name, _)| name);
        let schemas = crate::schemas::compile(&root.join("schemas"), names)?;
        Ok(Self { schemas, samples: root.join("fixtures/holosim") })
    }

    /// Each is taken from a document that holo makes.
    fn constant(&self, constant: &Constant) -> Result<python::Value> {
        let analysis = || {
            let text = fs_err::read_to_string(self.samples.join("analysis.json"))?;
            anyhow::Ok(Sealed::<Analysis>::parse(&text)?)
        };
        let document = match constant {
            Constant::Specification => return Ok(fixed_point::specification()),
            Constant::FixedPointHash => {
                return Ok(fixed_point::verification(0, None)?["computed_hash"].clone());
            }
            Constant::OperationalAuthorization => {
                let directory = tempfile::tempdir()?;
                let append = Append::new("text", "reviewer", "reference");
                let appended =
                    append.to(&directory.path().join("chain"), jiff::Timestamp::now())?;
                appended.reply["operational_authorization"].clone()
            }
            Constant::RailValidation => {
                python::to_value(&RailValidation::of(MARKER.as_bytes(), 2)?)?
            }
            Constant::EvidenceAnalysis => analysis()?.json().clone(),
            Constant::Lucidity => Extraction::of(analysis()?)?.json().clone(),
        };
        Ok(document["interpretation_notice"].clone())
    }
}

impl Boundary for Holosim {
    fn answer(&self, input: &Value) -> Result<Value> {
        let answer = match Input::deserialize(input)? {
            Input::Canonical(text) => canonical(&text),
            Input::Chain { text, show } => chain(&text, &show),
            Input::Benchmark { fixture, condition } => documents::benchmark(&fixture, &condition),
            Input::Idx { frozen_idx, packet } => Ok(documents::idx(&frozen_idx, &packet)),
            Input::Rail { text, minimum_depth } => documents::rail(&text, minimum_depth),
            Input::Head { binding, contract, current } => {
                documents::head(&binding, &contract, current)
            }
            Input::Gate(check) => documents::gate(&check),
            Input::Lucidity(analysis) => documents::lucidity(&analysis),
            Input::Resume(handoff) => documents::resume(&handoff),
            Input::Schema { name, document } => {
                let schema = self.schemas.get(&*name).context("no such schema")?;
                Ok(json!({"ok": schema.is_valid(&document)}))
            }
            Input::Constant(name) => Ok(json!({"ok": true, "value": self.constant(&name)?})),
        };
        // holosim has no codes for its errors, so one stands for all.
        Ok(answer.unwrap_or_else(|_| refused("invalid")))
    }

    fn vectors(&self, directory: &Path) -> Result<Vec<Case>> {
        vectors::read(&directory.join("holosim"))
    }
}

fn canonical(text: &str) -> Result<Value> {
    let value = python::parse(text)?;
    Ok(json!({"ok": true, "canonical": value.canonical()?, "sha256": python::hash(&value)?}))
}

fn chain(text: &str, show: &[View]) -> Result<Value> {
    let chain = Chain::parse(text.as_bytes())?;
    if chain.warnings().iter().any(|warning| matches!(warning, Warning::Record(..))) {
        return Ok(refused("malformed_record"));
    }
    let lineage = chain.lineage()?;
    let by_original = |records: &dyn Fn(usize) -> python::Value| -> python::Value {
        let lists = chain.entries().iter().map(|entry| (entry.idx, records(entry.idx)));
        let lists = lists.filter(|(_, list)| list.as_array().is_some_and(|list| !list.is_empty()));
        lists.fold(Object::new(), |all, (idx, list)| all.with(&idx.to_string(), list)).into()
    };
    let view = |view| match view {
        View::EffectiveState => lineage.effective_state(),
        View::ClaimIndex => lineage.claim_index(),
        View::Corrections => by_original(&|idx| lineage.corrections(idx)),
        View::Revalidations => by_original(&|idx| lineage.revalidations(idx)),
        View::Density => chain.density(),
    };
    let shown: BTreeMap<_, _> = show.iter().map(|&name| (name, exact(&view(name)))).collect();
    let (entries, head) = (chain.entries().len(), chain.head().map(|head| &head.hash));
    Ok(json!({"ok": true, "entries": entries, "head_hash": head, "shown": shown}))
}

/// As text, which keeps `1.0`, `NaN` and lone surrogates apart from their look-alikes.
fn exact(value: &python::Value) -> String {
    value.sorted().compact(Escape::Ascii)
}
