//! The context of a place in a file, and the short fingerprint of it that a citation stores.
//!
//! Fingerprints stay in ledgers for ever. A change to what goes into one turns citations stale.

use holo_identity::Digest;

use crate::text::pattern;

/// The headings above a place: definitions, sections and conditions, outermost first.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Context {
    /// Names and operators.
    structure: String,
    /// Strings, numbers, and whatever follows an `=`.
    literals: String,
}

impl Context {
    /// Enough to notice a change, and too little to confirm a guess at a literal in a heading.
    // fingerprint = two bytes of SHA-256("holo-context-1", 0x00, structure), checksum(literals)
    pub fn fingerprint(&self) -> u32 {
        let digest = Digest::tagged("holo-context-1", self.structure.as_bytes());
        let [high, low, ..] = *digest.as_bytes();
        u32::from_be_bytes([0, high, low, checksum(self.literals.bytes())])
    }

    /// Adds a heading. Its spacing, its commas and its choice of quotes do not count.
    pub fn push(&mut self, heading: &str) {
        let mut previous = "";
        for token in pattern!(r#""[^"]*"|'[^']*'|[^\s[:punct:]]+|[^\s,]"#).find_iter(heading) {
            let token = token.as_str();
            let is_literal = token.starts_with(['"', '\''])
                || token.contains(|c: char| c.is_ascii_digit())
                || previous == "=" && token.starts_with(char::is_alphanumeric);
            if is_literal {
                self.literals.extend([token.trim_matches(['"', '\'']), " "]);
            }
            self.structure.extend([if is_literal { "\"" } else { token }, " "]);
            previous = token;
        }
        self.structure.push('\n');
    }

    /// Adds the headings of another context.
    pub fn append(&mut self, other: &Self) {
        self.structure.extend([&other.structure, "\n"]);
        self.literals.push_str(&other.literals);
    }

    /// Adds a number to the structure. Unlike a literal, it reveals no text.
    pub(crate) fn count(&mut self, count: usize) {
        self.structure.extend([&count.to_string(), " "]);
    }
}

/// A checksum below 251. It changes with any one ASCII byte, and when two neighbours swap.
pub fn checksum(bytes: impl IntoIterator<Item = u8>) -> u8 {
    // 6 is a primitive root of the prime 251, so nearby positions never have the same weight.
    let sum = bytes.into_iter().fold(1, |sum: u16, byte| (sum * 6 + u16::from(byte)) % 251);
    sum.to_le_bytes()[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fingerprint(heading: &str) -> u32 {
        let mut context = Context::default();
        context.push(heading);
        context.fingerprint()
    }

    #[test]
    fn only_the_spelling_of_a_heading_may_change() {
        let cited = fingerprint("if env('DEV', 3) == on");
        assert_eq!(fingerprint("if env(\n  \"DEV\",\n  3,\n)==on"), cited);
        for other in
            ["if not env('DEV', 3) == on", "if env('DEV', 4) == on", "if env('CI', 3) == on"]
        {
            assert_ne!(fingerprint(other), cited, "{other}");
        }
    }

    #[test]
    fn many_guesses_at_a_literal_fit() {
        for spell in [|n| format!("if pin == {n:04}"), |n| format!("if check('{n:04}')")] {
            let stored = fingerprint(&spell(4821));
            assert!((0..10_000).filter(|&n| fingerprint(&spell(n)) == stored).count() > 20);
        }
    }
}
