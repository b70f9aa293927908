//! The fields with which holosim's documents say that they prove and permit nothing.

use super::Object;

impl Object {
    /// This object, then `truth_claimed: false, accepted: false, write_authority: "NONE"`.
    pub(crate) fn with_disclaimer(self) -> Self {
        self.with("truth_claimed", false).with("accepted", false).with("write_authority", "NONE")
    }

    /// This object, then `truth_claimed` and `accepted` as `false`, and `write_authority` and
    /// `execution_authority` as `"NONE"`.
    pub fn disclaimed(self) -> Self {
        self.with_disclaimer().with("execution_authority", "NONE")
    }
}
