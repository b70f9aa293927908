//! Which files a commit and a push would carry, with the content that they have on disk.

use std::collections::BTreeSet;

use crate::{Error, Git, records};

/// The filters that encrypt a file on its way into a commit.
const ENCRYPTED: [&str; 3] = [
    ":(exclude,attr:filter=git-crypt)",
    ":(exclude,attr:filter=git-agecrypt)",
    ":(exclude,attr:filter=crypt)",
];

impl Git {
    /// The files at or below `path` that are tracked or could be added. Left out are those that
    /// are ignored or encrypted, and those whose local changes git was told to overlook.
    /// A nested repository is one entry. `.` is the whole work tree.
    pub fn carried(&self, path: &str) -> Result<BTreeSet<String>, Error> {
        let literal = format!(":(literal){path}");
        let list = ["ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard", "--"];
        let listing = self.output(&[&list[..], &[&literal], &ENCRYPTED].concat())?;
        // A record is a letter, a space and the path. `S` and the lower case mark the overlooked.
        let paths = records(&listing).filter_map(|record| match record.split_once(' ')? {
            ("H" | "M" | "?", path) => Some(path.trim_end_matches('/').to_owned()),
            _ => None,
        });
        Ok(paths.collect())
    }
}
