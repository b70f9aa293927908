//! Compares two observers' reports on the same claims. A disagreement is reported, not voted on.

use std::collections::BTreeMap;
use std::fmt;

use holo_chain::{EntryId, Strand};
use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use super::{Baseline, Refusal, Transition};

/// One observer's findings on a set of claims.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    /// The digest of the [`Baseline`] that was observed.
    pub baseline: Digest,
    /// Its finding for each claim. A claim that is left out counts as [`Mark::Unknown`].
    pub marks: BTreeMap<EntryId, Mark>,
    /// The copy of the ledger that made the report. Each copy counts as one observer.
    pub observer: Strand,
}

/// One observer's finding on one claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Mark {
    /// The claim holds.
    Support,
    /// The claim holds, and the observer has something to add.
    Extension {
        /// The entry that shows it.
        evidence: Option<EntryId>,
    },
    /// It should be replaced.
    Correction {
        /// The entry that shows it.
        evidence: Option<EntryId>,
        /// The digest of the replacement.
        value: Digest,
    },
    /// The observer cannot tell.
    Unknown,
}

/// How two findings on one claim relate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Accord {
    /// One of them cannot tell.
    Unknown,
    /// Both support it.
    Agreement,
    /// Both would correct it.
    Correction,
    /// Only one would correct it.
    Conflict,
    /// Neither would correct it, and at least one would extend it.
    Extension,
}

/// The overall result of a comparison: the first variant that applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Consensus {
    /// They conflict on some claim.
    Conflicted,
    /// Something is unknown, or neither would change anything.
    Insufficient,
    /// Some change names no evidence.
    Blocked,
    /// There is ground to propose a change.
    Justified,
}

/// Two reports on one set of claims. Only [`compare`] makes one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comparison {
    baseline: Baseline,
    marks: BTreeMap<EntryId, [Mark; 2]>,
}

/// Compares two different observers' reports on `baseline`. Their order does not matter.
pub fn compare(baseline: &Baseline, reports: [&Report; 2]) -> Result<Comparison, Refusal> {
    if reports.iter().any(|report| report.baseline != baseline.digest()) {
        return Err(Refusal::OtherBaseline);
    }
    if reports[0].observer == reports[1].observer {
        return Err(Refusal::SameObserver);
    }
    let mut marked = reports.iter().flat_map(|report| report.marks.keys());
    if let Some(&unknown) = marked.find(|claim| !baseline.0.contains_key(claim)) {
        return Err(Refusal::UnknownClaim(unknown));
    }
    let both =
        |claim| reports.map(|report| report.marks.get(claim).copied().unwrap_or(Mark::Unknown));
    let marks = baseline.0.keys().map(|claim| (*claim, both(claim))).collect();
    Ok(Comparison { baseline: baseline.clone(), marks })
}

/// Replaces exactly the claims that both observers would correct, with the values they both found.
pub fn propose(
    comparison: &Comparison,
    current: &Baseline,
    replacements: &Baseline,
) -> Result<Transition, Refusal> {
    if comparison.consensus() != Consensus::Justified {
        return Err(Refusal::Unjustified(comparison.consensus()));
    }
    if *current != comparison.baseline {
        return Err(Refusal::OtherBaseline);
    }
    let having = |wanted| {
        comparison.claims().filter_map(move |(claim, accord)| (accord == wanted).then_some(claim))
    };
    if let Some(claim) = having(Accord::Extension).next() {
        return Err(Refusal::Extension(claim));
    }
    if !having(Accord::Correction).eq(replacements.0.keys().copied()) {
        return Err(Refusal::OtherReplacements);
    }
    let transition = Transition::new(current.clone(), replacements)?;
    for (claim, new) in &replacements.0 {
        let proposes_new =
            |mark: &Mark| matches!(mark, Mark::Correction { value, .. } if value == new);
        if !comparison.marks[claim].iter().all(proposes_new) {
            return Err(Refusal::OtherValue(*claim));
        }
    }
    Ok(transition)
}

impl Comparison {
    /// How the findings on each claim relate, by ascending root.
    pub fn claims(&self) -> impl Iterator<Item = (EntryId, Accord)> {
        self.marks.iter().map(|(&claim, &marks)| (claim, accord(marks)))
    }

    /// The overall result.
    pub fn consensus(&self) -> Consensus {
        let any = |wanted| self.claims().any(|(_, accord)| accord == wanted);
        let lacks_evidence = |mark: &Mark| {
            matches!(
                mark,
                Mark::Extension { evidence: None } | Mark::Correction { evidence: None, .. }
            )
        };
        if any(Accord::Conflict) {
            Consensus::Conflicted
        } else if any(Accord::Unknown) || !(any(Accord::Correction) || any(Accord::Extension)) {
            Consensus::Insufficient
        } else if self.marks.values().flatten().any(lacks_evidence) {
            Consensus::Blocked
        } else {
            Consensus::Justified
        }
    }
}

impl fmt::Display for Consensus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

fn accord(marks: [Mark; 2]) -> Accord {
    use Mark::{Correction, Support, Unknown};
    match marks {
        [Unknown, _] | [_, Unknown] => Accord::Unknown,
        [Support, Support] => Accord::Agreement,
        [Correction { .. }, Correction { .. }] => Accord::Correction,
        [Correction { .. }, _] | [_, Correction { .. }] => Accord::Conflict,
        _ => Accord::Extension,
    }
}
