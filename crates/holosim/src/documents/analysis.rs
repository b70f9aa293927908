//! An evidence analysis: findings, how each piece of evidence bears on each, and what follows.
//!
//! The relations are declared by its author. Nothing here looks at the evidence itself.

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use super::error::require;
use super::sealed::fields;
use super::{Document, DocumentError};
use crate::json::{self, Object, is_blank};

const MAX_ITEMS: usize = 10_000;
const MAX_ID_CHARS: usize = 256;
const MAX_TEXT_BYTES: usize = 16_384;
const NOTICE: &str = "Finding statuses are deterministic consequences of supplied evidence \
    relations and exclusions. The receipt does not authenticate evidence, execute the declared \
    method, establish truth, recommend action, accept results, or grant authority.";

/// The inputs of a `bounded_evidence_analysis_receipt`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[expect(clippy::struct_field_names, reason = "they are the format's")]
pub struct Analysis {
    pub(super) analysis_id: Id,
    scope: Prose,
    method: Method,
    pub(super) evidence: Vec<Evidence>,
    pub(super) findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Id(String);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Prose(String);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Method {
    #[serde(rename = "method_id")]
    id: Id,
    #[serde(rename = "method_version")]
    version: Id,
    description: Prose,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Evidence {
    #[serde(rename = "evidence_id")]
    id: Id,
    content_sha256: Digest,
    source_reference: Prose,
    availability: Availability,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Availability {
    Verified,
    Declared,
    Unavailable,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Finding {
    #[serde(rename = "finding_id")]
    pub(super) id: Id,
    pub(super) statement: Prose,
    /// One for each piece of evidence, in the same order.
    pub(super) evidence_assessments: Vec<Assessment>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Assessment {
    evidence_id: Id,
    disposition: Disposition,
    pub(super) relation: Relation,
    rationale: Prose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Disposition {
    Included,
    Excluded,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(super) enum Relation {
    Supports,
    Contradicts,
    Neutral,
    Unknown,
    NotApplied,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Status {
    Supported,
    Contradicted,
    Unresolved,
}

impl Document for Analysis {
    const TYPE: &'static str = "bounded_evidence_analysis_receipt";
    const SEAL: &'static str = "receipt_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        require_ordered("evidence", self.evidence.iter().map(|evidence| &evidence.id))?;
        require_ordered("findings", self.findings.iter().map(|finding| &finding.id))?;
        let mut results = Vec::new();
        for (index, finding) in self.findings.iter().enumerate() {
            finding.check(&format!("findings[{index}].evidence_assessments"), &self.evidence)?;
            results.push(finding.result()?);
        }
        Ok(fields! {
            "analysis_id": self.analysis_id,
            "scope": self.scope,
            "method": self.method,
            "evidence": self.evidence,
            "evidence_set_hash": json::hash(&self.evidence)?,
            "findings": self.findings,
            "finding_results": results,
            "analysis_status": "DERIVED_FROM_DECLARED_RELATIONS",
            "method_executed": false,
            "truth_claimed": false,
            "recommended_action": (),
            "accepted": false,
            "selection_authority": "NONE",
            "write_authority": "NONE",
            "execution_authority": "NONE",
            "interpretation_notice": NOTICE,
        })
    }
}

impl Finding {
    pub(super) fn status_and_reason(&self) -> (Status, &'static str) {
        let relations = [Relation::Supports, Relation::Contradicts, Relation::Unknown];
        match relations.map(|relation| !self.ids(relation).is_empty()) {
            [true, false, false] => (Status::Supported, "SUPPORT_WITHOUT_CONTRADICTION_OR_UNKNOWN"),
            [false, true, false] => {
                (Status::Contradicted, "CONTRADICTION_WITHOUT_SUPPORT_OR_UNKNOWN")
            }
            [true, true, _] => (Status::Unresolved, "CONFLICTING_EVIDENCE"),
            [_, _, true] => (Status::Unresolved, "UNKNOWN_EVIDENCE_REMAINS"),
            [false, false, false] => (Status::Unresolved, "NO_DIRECTIONAL_EVIDENCE"),
        }
    }

    pub(super) fn ids(&self, relation: Relation) -> Vec<&Id> {
        let related =
            self.evidence_assessments.iter().filter(|assessment| assessment.relation == relation);
        related.map(|assessment| &assessment.evidence_id).collect()
    }

    fn check(&self, path: &str, evidence: &[Evidence]) -> Result<(), DocumentError> {
        let assessed = self.evidence_assessments.iter().map(|assessment| &assessment.evidence_id);
        let covers = assessed.eq(evidence.iter().map(|evidence| &evidence.id));
        require(covers, path, "must assess each piece of evidence once, in order")?;
        self.evidence_assessments.iter().zip(evidence).try_for_each(|(assessment, evidence)| {
            let Assessment { evidence_id: Id(id), disposition, relation, .. } = assessment;
            let path = format!("{path}, {id}");
            let pairs =
                (*disposition == Disposition::Excluded) == (*relation == Relation::NotApplied);
            require(pairs, &path, "EXCLUDED and NOT_APPLIED go only with each other")?;
            let is_known = *relation != Relation::Unknown;
            let is_unfounded = is_known && evidence.availability == Availability::Unavailable;
            require(!is_unfounded, &path, "unavailable evidence must be INCLUDED and UNKNOWN")
        })
    }

    fn result(&self) -> Result<Object, DocumentError> {
        let (status, reason) = self.status_and_reason();
        Ok(fields! {
            "finding_id": self.id,
            "status": status,
            "status_reason": reason,
            "supporting_evidence_ids": self.ids(Relation::Supports),
            "contradicting_evidence_ids": self.ids(Relation::Contradicts),
            "unknown_evidence_ids": self.ids(Relation::Unknown),
            "neutral_evidence_ids": self.ids(Relation::Neutral),
            "excluded_evidence_ids": self.ids(Relation::NotApplied),
        })
    }
}

impl TryFrom<String> for Id {
    type Error = &'static str;

    fn try_from(id: String) -> Result<Self, Self::Error> {
        let is_valid = id.len() <= MAX_ID_CHARS
            && id.starts_with(|c: char| c.is_ascii_alphanumeric())
            && id.chars().all(|c| c.is_ascii_alphanumeric() || "._:/-".contains(c));
        is_valid.then_some(Self(id)).ok_or("must match [A-Za-z0-9][A-Za-z0-9._:/-]{0,255}")
    }
}

impl TryFrom<String> for Prose {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_valid = !is_blank(&text) && text.len() <= MAX_TEXT_BYTES;
        is_valid.then_some(Self(text)).ok_or("must not be blank, or longer than 16,384 bytes")
    }
}

fn require_ordered<'a>(
    path: &str,
    ids: impl ExactSizeIterator<Item = &'a Id>,
) -> Result<(), DocumentError> {
    require((1..=MAX_ITEMS).contains(&ids.len()), path, "must have 1 to 10,000 items")?;
    require(ids.is_sorted_by(|a, b| a < b), path, "must be sorted by id, with none repeated")
}
