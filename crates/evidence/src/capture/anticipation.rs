//! Cites a place as it will read after an edit that has not been made yet.

use holo_receipts::Citation;

use super::recapture::recapture_in;
use crate::Workspace;
use crate::files::Content;

/// Each try parses the file again.
const MAX_TRIES: usize = 32;

impl Workspace {
    /// What `citation` would be with `new` written in place of `old`. It is stale until the file
    /// has that edit. `None` if the cited place does not spell `old`.
    pub fn anticipate(&self, citation: &Citation, old: &str, new: &str) -> Option<Citation> {
        let (path, cited) = (citation.path()?, citation.captured()?);
        let content = self.content(path, self.disk.entry(path.as_str()).ok()?).ok()?;
        let text = content.text().ok()?;
        let is_whole = |&start: &usize| {
            let is_word = |c: char| c.is_ascii_digit() || c == '_';
            !text[..start].ends_with(is_word) && !text[start + old.len()..].starts_with(is_word)
        };
        let starts = text.match_indices(old).map(|(start, _)| start).filter(is_whole);
        starts.take(MAX_TRIES).find_map(|start| {
            let edited = [&text[..start], new, &text[start + old.len()..]].concat();
            let edited =
                recapture_in(citation, &Content::new(path.clone(), edited.as_bytes())).ok()??;
            edited.captured().is_some_and(|now| now != cited && now.contains(new)).then_some(edited)
        })
    }
}
