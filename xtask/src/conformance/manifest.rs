//! A boundary's rules and the cases that show them. `fixtures/README.md` has the format.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{Name, ledger};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    pub(super) rules: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    says: String,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Case {
    pub(super) name: String,
    pub(super) input: Value,
    /// The whole answer.
    pub(super) expect: Value,
}

impl Manifest {
    pub(super) fn read(fixtures: &Path, name: Name) -> Result<Self> {
        let path = fixtures.join(name.to_string()).join("manifest.json");
        holo_identity::parse(&fs_err::read(&path)?).with_context(|| path.display().to_string())
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = &Case> {
        self.rules.iter().flat_map(|rule| &rule.cases)
    }

    /// What the rule says that `case` is there to show.
    pub(super) fn rule_of(&self, case: &Case) -> Option<&str> {
        let has_it = |rule: &&Rule| rule.cases.iter().any(|own| std::ptr::eq(own, case));
        self.rules.iter().find(has_it).map(|rule| rule.says.as_str())
    }
}

impl Rule {
    /// With cases on one side only, code that accepts everything, or nothing, would pass.
    pub(super) fn gap(&self) -> Option<String> {
        let (_, side) = [(true, "holds"), (false, "bites")]
            .into_iter()
            .find(|&(holds, _)| !self.cases.iter().any(|case| case.holds() == holds))?;
        Some(format!("the rule {:?} needs a case that {side}", self.says))
    }
}

impl Case {
    /// Whether its input is to be accepted. If not, the case bites.
    pub(super) fn holds(&self) -> bool {
        self.expect["ok"] == true
    }

    /// Its input, with the files of the ledger that it names in place of that name.
    pub(super) fn self_contained(&self, fixtures: &Path) -> Result<Value> {
        let mut input = self.input.clone();
        if let Some(store) = self.input["ledger"].as_str() {
            input["ledger"] = ledger::inline(&fixtures.join(store))?;
        }
        Ok(input)
    }
}
