//! What a packet is asked to be about, and how long it may be.

use super::instructions::Instructions;

/// What a packet should favour, and how large it may be.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Focus {
    /// The task at hand. Claims that share its words come first, after pinned ones.
    pub about: Option<String>,
    /// The most UTF-16 units that the text may have. A few hundred go to its frame in any case.
    pub budget: usize,
    /// Only what this entry had seen. Evidence is still checked against today's workspace.
    pub as_of: Option<String>,
    /// What the reader has been given already. Usable claims that say the same are only counted.
    pub instructions: Instructions,
}

impl Default for Focus {
    /// The budget is one that coding agents' start-up hooks pass on whole.
    fn default() -> Self {
        Self { about: None, budget: 8000, as_of: None, instructions: Instructions::default() }
    }
}
