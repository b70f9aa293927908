//! Receipts for a text replacement, for its validation, and for a proposed edit to a memory block.

use holo_identity::{Digest, to_canonical};
use holo_receipts::WorkspacePath;
use holo_receipts::receipt::{BlockEdit, MemoryProposal, Run, Transformation, Validator};

use super::transition::check_run;
use super::{Receipt, ReceiptError, Recompute};

/// Replaces `find`, which must occur in `source` exactly once, overlapping matches included.
pub fn transform(
    source: &str,
    find: &str,
    replace: &str,
    path: Option<WorkspacePath>,
) -> Result<Receipt<Transformation>, ReceiptError> {
    if find.is_empty() {
        return Err(ReceiptError::Empty("text to replace"));
    }
    let at = source.find(find).ok_or(ReceiptError::NoMatch)?;
    if source.rfind(find) != Some(at) {
        return Err(ReceiptError::SeveralMatches);
    }
    if find == replace {
        return Err(ReceiptError::NoChange);
    }
    let result = source.replacen(find, replace, 1);
    Receipt::issue(Transformation {
        diff: hunk(source, &result),
        find: find.to_owned(),
        path,
        replace: replace.to_owned(),
        result_digest: Digest::of(result.as_bytes()),
        result,
        source: source.to_owned(),
        source_digest: Digest::of(source.as_bytes()),
    })
}

/// Records that `run` accepted the text whose digest is `judged`, which must be the edit's result.
pub fn validate(
    transformation: &Receipt<Transformation>,
    run: Run,
    judged: Digest,
) -> Result<Receipt<Validator>, ReceiptError> {
    check_run(&run)?;
    if !run.ending.is_success() {
        return Err(ReceiptError::Rejected(run.ending));
    }
    if judged != transformation.result_digest {
        return Err(ReceiptError::OtherText);
    }
    Receipt::issue(Validator { judged, run, transformation: transformation.to_unchecked() })
}

/// Proposes `edit` to a block whose text is `current`, unless the edit was meant for other text.
pub fn propose(edit: BlockEdit, current: &str) -> Result<Receipt<MemoryProposal>, ReceiptError> {
    ReceiptError::require_text("agent's id", &edit.agent_id)?;
    ReceiptError::require_text("block's id", &edit.block_id)?;
    ReceiptError::require_text("block's label", &edit.label)?;
    ReceiptError::require_text("edit's source", &edit.source)?;
    if edit.prior != Digest::of(current.as_bytes()) {
        return Err(ReceiptError::PriorMismatch);
    }
    if edit.value == current {
        return Err(ReceiptError::NoChange);
    }
    let (diff, edit_id) = (hunk(current, &edit.value), Digest::of(&to_canonical(&edit)?));
    Receipt::issue(MemoryProposal { current: current.to_owned(), diff, edit, edit_id })
}

impl Recompute for Transformation {
    fn recompute(&self) -> Result<Receipt<Self>, ReceiptError> {
        transform(&self.source, &self.find, &self.replace, self.path.clone())
    }
}

impl Recompute for Validator {
    fn recompute(&self) -> Result<Receipt<Self>, ReceiptError> {
        validate(&Receipt::check(&self.transformation)?, self.run.clone(), self.judged)
    }
}

impl Recompute for MemoryProposal {
    fn recompute(&self) -> Result<Receipt<Self>, ReceiptError> {
        propose(self.edit.clone(), &self.current)
    }
}

/// A unified diff with one hunk: everything between the lines that both texts start and end with.
///
/// The receipt's id covers this, so it cannot depend on the heuristics of a diff library.
fn hunk(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);

    let range = |lines: &[&str]| format!("{},{}", start + lines.len().min(1), lines.len());
    let mut hunk = format!("@@ -{} +{} @@\n", range(old), range(new));
    for (sign, lines) in [("-", old), ("+", new)] {
        for line in lines {
            let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            hunk.extend([sign, line, end]);
        }
    }
    hunk
}
