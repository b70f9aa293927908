//! Checks that a text and its evidence state the same value.

use std::mem::discriminant;

use holo_claims::Event;
use holo_notes::{Disagreement, disagreement};
use holo_receipts::Citation;

use super::grounds::Binding;
use crate::error::Result;
use crate::{Error, Ledger};

/// A claim's last text, and the entry that bound it to evidence.
pub(crate) type Earlier<'a> = (&'a str, &'a Event);

impl Ledger {
    /// Where a citation disagrees with `text`, cites the place as it would read if the text were
    /// true. The claim is then stale until the file agrees.
    pub(crate) fn cite_as_stated(
        &self,
        binding: &mut Binding,
        text: &str,
        earlier: Option<Earlier<'_>>,
    ) {
        for cited in std::mem::take(&mut binding.citations) {
            let before = counterpart(&cited, earlier);
            let Some(Disagreement { stated, found, is_ahead, .. }) =
                disagreement(text, &cited, before)
            else {
                binding.citations.push(cited);
                continue;
            };
            let agreeing = before.map(|(_, old)| old).filter(|old| {
                !is_ahead && old.captured().is_some_and(|captured| captured.contains(&stated))
            });
            let expected =
                agreeing.cloned().or_else(|| self.workspace.anticipate(&cited, &found, &stated));
            let outcome =
                if expected.is_some() { "it holds once they agree" } else { "it is not cited" };
            binding
                .warnings
                .push(format!("the text says {stated} and {cited} has {found}, so {outcome}"));
            binding.is_ahead |= is_ahead;
            binding.citations.extend(expected);
        }
    }
}

/// Refuses to vouch for `text` on a citation that disagrees with it.
pub(crate) fn refuse_disagreement(binding: &Binding, text: &str, before: &Event) -> Result<()> {
    for cited in &binding.citations {
        let earlier = counterpart(cited, Some((text, before)));
        if let Some(Disagreement { stated, found, .. }) = disagreement(text, cited, earlier) {
            let (cite, why) =
                (cited.to_string(), format!("it has {found}, and the text says {stated}"));
            let source = holo_evidence::Error::Gone { what: cite.clone(), why };
            return Err(Error::CannotRecapture { cite, source });
        }
    }
    Ok(())
}

/// The earlier text, with what it cited at the place of `cited`. Lines may have shifted since,
/// and evidence may have moved to another file.
fn counterpart<'a>(
    cited: &Citation,
    earlier: Option<Earlier<'a>>,
) -> Option<(&'a str, &'a Citation)> {
    let (text, binding) = earlier?;
    let name = |citation: &'_ Citation| citation.part().map(|part| part.name.clone());
    let alike = binding
        .citations()
        .iter()
        .filter(|old| discriminant(*old) == discriminant(cited) && name(old) == name(cited));
    let distance = |old: &&Citation| match (old, cited) {
        (
            Citation::Lines(old) | Citation::Quote(old),
            Citation::Lines(new) | Citation::Quote(new),
        ) => (old.path != new.path, old.first.abs_diff(new.first)),
        _ => (old.path() != cited.path(), 0),
    };
    alike.min_by_key(distance).map(|old| (text, old))
}
