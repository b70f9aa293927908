//! Finding the claim ids that a model's answer mentions.

/// Shorter runs of hex digits are too often words or numbers.
const MIN_ID_DIGITS: usize = 8;

/// An id in an answer.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Mention<'t> {
    pub(super) id: &'t str,
    /// Whether it is written as a citation. Otherwise it may be a commit, or a number.
    pub(super) is_bracketed: bool,
}

pub(super) fn mentions(answer: &str) -> impl Iterator<Item = Mention<'_>> {
    let mut is_bracketed = false;
    answer.split_inclusive(|c: char| !c.is_ascii_alphanumeric()).filter_map(move |piece| {
        let id = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let mention = Mention { id, is_bracketed };
        is_bracketed = piece.ends_with('[') || is_bracketed && !piece.ends_with([']', '\n']);
        let is_hex = id.bytes().all(|byte| byte.is_ascii_hexdigit());
        (is_hex && (MIN_ID_DIGITS..=64).contains(&id.len())).then_some(mention)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_found_in_and_out_of_brackets() {
        let found =
            mentions("见4be1c0de, [12345678, 9abcdef0] but not cafe or x4be1c0de. 00000000");
        let found: Vec<_> = found.map(|mention| (mention.id, mention.is_bracketed)).collect();
        assert_eq!(
            found,
            [("4be1c0de", false), ("12345678", true), ("9abcdef0", true), ("00000000", false)]
        );
    }
}
