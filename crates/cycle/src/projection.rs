//! Renders the engine's state as context for a model. The engine itself never reads the result.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde_json::json;

use crate::{Debts, Error, Policy, Receipt, Ruling, View};

/// The engine's state as text for a model. Equal states display as equal bytes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Projection {
    /// Always the same sections, in the same order.
    pub sections: Vec<Section>,
}

/// One section of a projection, read from one part of the state.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Section {
    /// Whether the source could be read.
    pub health: Health,
    /// Its rows, or what is wrong with it. Stored text is quoted, so it cannot pose as a heading.
    pub lines: Vec<String>,
    /// The source.
    pub source: &'static str,
}

/// The state of a section's source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    /// It was read.
    Ok,
    /// It could not be read.
    Degraded,
    /// It holds nothing.
    Absent,
}

impl View<'_> {
    /// Renders the projection. A source that fails degrades only its own section.
    pub fn project(self) -> Projection {
        let texts = |table: BTreeMap<String, String>| {
            table.iter().map(|(name, text)| format!("{}: {}", json!(name), json!(text))).collect()
        };
        let rulings = |rows: Vec<Ruling>| rows.iter().map(row).collect();
        let policy = |policy: Option<Policy>| policy.iter().map(row).collect();
        let debts = |Debts { coh, flux }| vec![format!("flux {flux}, coh {coh}")];
        let cycle =
            |receipt: &Receipt| format!("{} {}: {}", receipt.cycle, receipt.kind, receipt.outcome);
        let sections = vec![
            section("continuity", self.continuity().map(|record| vec![row(&record)])),
            section("standing_policy", self.policy().map(policy)),
            section("reasoning_mutation", self.instructions().map(texts)),
            section("body_schema_completion", self.body().map(texts)),
            section("arbitration", self.rulings().map(rulings)),
            section("adoption", self.adoptions().map(rulings)),
            section("debts", self.debts().map(debts)),
            section("chain", self.books().map(|books| books.recent.iter().map(cycle).collect())),
        ];
        Projection { sections }
    }
}

impl fmt::Display for Projection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sections.iter().try_for_each(|Section { health, lines, source }| {
            writeln!(f, "## {source} ({health})")?;
            lines.iter().try_for_each(|line| writeln!(f, "- {line}"))
        })
    }
}

fn section(source: &'static str, lines: Result<Vec<String>, Error>) -> Section {
    let (health, lines) = match lines {
        Ok(lines) if lines.is_empty() => (Health::Absent, lines),
        Ok(lines) => (Health::Ok, lines),
        Err(error) => (Health::Degraded, vec![row(&error.to_string())]),
    };
    Section { health, lines, source }
}

fn row(value: &impl Serialize) -> String {
    json!(value).to_string()
}
