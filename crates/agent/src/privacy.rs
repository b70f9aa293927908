//! Deciding whether a claim quotes an ignored file, and so must not be sent to a model or in a notice.

use holo_evidence::Unshared;
use holo_ledger::ClaimView;

/// Whether what was found of `claim`'s evidence quotes a file that git would not carry.
pub(crate) fn quotes_ignored_file(claim: &ClaimView, unshared: &mut Unshared<'_>) -> bool {
    let changed = claim.citations.iter().filter(|citation| citation.was.is_some());
    changed.filter_map(|citation| citation.path.as_ref()).any(|path| unshared.contains(path))
}
