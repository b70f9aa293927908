//! Says which model this is: its name, and the size and digest of each of its files.

use std::path::Path;

use sha2::{Digest, Sha256};

/// The model's name, which also suits the folder that holds it.
pub const MODEL: &str = "all-MiniLM-L6-v2";

pub(crate) const VOCABULARY: Pin = Pin {
    name: "vocab.txt",
    size: 231_508,
    sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
};

pub(crate) const WEIGHTS: Pin = Pin {
    name: "model.safetensors",
    size: 90_868_376,
    sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
};

/// The small file comes first, so that a wrong source is found out early.
pub(crate) const FILES: [Pin; 2] = [VOCABULARY, WEIGHTS];

/// One file, as its publisher released it.
pub(crate) struct Pin {
    pub(crate) name: &'static str,
    pub(crate) size: u64,
    pub(crate) sha256: &'static str,
}

impl Pin {
    pub(crate) fn has_its_size_in(&self, folder: &Path) -> bool {
        folder.join(self.name).metadata().is_ok_and(|metadata| metadata.len() == self.size)
    }

    pub(crate) fn is_intact_in(&self, folder: &Path) -> bool {
        self.has_its_size_in(folder)
            && std::fs::read(folder.join(self.name))
                .is_ok_and(|content| sha256(&content) == self.sha256)
    }
}

pub(crate) fn sha256(content: &[u8]) -> String {
    const_hex::encode(Sha256::digest(content))
}
