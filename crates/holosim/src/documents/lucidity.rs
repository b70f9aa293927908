//! Extracts from an analysis the findings that its evidence contradicts, and nothing else.

use super::analysis::{Analysis, Finding, Relation, Status};
use super::sealed::fields;
use super::{Document, DocumentError, Sealed};
use crate::json::Object;

const NOTICE: &str = "Lucidity extracts only findings already derived as CONTRADICTED by the \
    supplied verified evidence-analysis receipt. It does not authenticate evidence, execute \
    methods, infer additional failures, establish truth, recommend corrections, accept results, or \
    grant selection, write, or execution authority.";

/// The failures that an analysis demonstrates.
#[derive(Debug, Clone, PartialEq)]
pub struct Extraction(Sealed<Analysis>);

impl Extraction {
    /// Extracts the contradicted findings of `analysis`.
    pub fn of(analysis: Sealed<Analysis>) -> Result<Sealed<Self>, DocumentError> {
        Sealed::new(Self(analysis))
    }

    fn failure(&self, finding: &Finding) -> Result<Object, DocumentError> {
        let (status, reason) = finding.status_and_reason();
        let assessed = finding.evidence_assessments.iter().zip(&self.0.evidence);
        let against =
            assessed.filter(|(assessment, _)| assessment.relation == Relation::Contradicts);
        Ok(fields! {
            "finding_id": finding.id,
            "statement": finding.statement,
            "status": status,
            "status_reason": reason,
            "contradicting_evidence_ids": finding.ids(Relation::Contradicts),
            "contradicting_evidence": against.map(|(_, evidence)| evidence).collect::<Vec<_>>(),
        })
    }
}

impl Document for Extraction {
    const TYPE: &'static str = "lucidity_failure_extraction_receipt";
    const SEAL: &'static str = "receipt_hash";

    fn fields(&self) -> Result<Object, DocumentError> {
        let Self(analysis) = self;
        let failed = analysis
            .findings
            .iter()
            .filter(|finding| finding.status_and_reason().0 == Status::Contradicted);
        let failures: Vec<_> =
            failed.map(|finding| self.failure(finding)).collect::<Result<_, _>>()?;
        let status = match failures.len() {
            0 => "NO_DEMONSTRATED_FAILURE",
            _ => "DEMONSTRATED_FAILURES_EXTRACTED",
        };
        Ok(fields! {
            "source_analysis_id": analysis.analysis_id,
            "source_receipt_hash": analysis.hash(),
            "source_evidence_set_hash": analysis.json()["evidence_set_hash"],
            "failures": failures,
            "failure_count": failures.len(),
            "status": status,
            "truth_claimed": false,
            "accepted": false,
            "selection_authority": "NONE",
            "write_authority": "NONE",
            "execution_authority": "NONE",
            "interpretation_notice": NOTICE,
        })
    }
}
