//! A ledger as a case carries it: the bytes of each file under `log/`, in hexadecimal, by name.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use anyhow::{Result, ensure};
use holo_chain::{Anchor, Entry, Report};
use holo_claims::Claim;
use holo_store::Store;
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize)]
#[serde(try_from = "BTreeMap<String, String>")]
pub(super) struct Ledger {
    /// Names and contents, in order of name.
    segments: Vec<(String, Vec<u8>)>,
}

/// The frozen store in the directory `store`, as a case carries it.
pub(super) fn inline(store: &Path) -> Result<Value> {
    let (log, mut files) = (store.join("log"), Map::new());
    for path in crate::list(&log)? {
        let name = path.strip_prefix(&log)?.display().to_string();
        files.insert(name, const_hex::encode(fs_err::read(&path)?).into());
    }
    ensure!(!files.is_empty(), "{} is empty", log.display());
    Ok(files.into())
}

/// Creates `directory` with these files in it, and none outside it.
pub(super) fn lay_out<'a>(
    directory: &Path,
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> Result<()> {
    fs_err::create_dir_all(directory)?;
    for (name, bytes) in files {
        let parts: Vec<_> = Path::new(name).components().collect();
        ensure!(matches!(parts[..], [Component::Normal(_)]), "{name:?} is not a file's name");
        fs_err::write(directory.join(name), bytes)?;
    }
    Ok(())
}

impl Ledger {
    pub(super) fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.segments.iter().map(|(name, bytes)| (&**name, &**bytes))
    }

    pub(super) fn verify(&self, anchors: &[Anchor]) -> Report {
        holo_chain::verify(self.files(), anchors)
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &[u8]> {
        let lines = self.files().flat_map(|(_, bytes)| bytes.split(|&byte| byte == b'\n'));
        lines.filter(|line| !line.is_empty())
    }

    /// Makes it a store in `directory`.
    pub(super) fn open_in(&self, directory: &Path) -> Result<Store> {
        lay_out(&directory.join("log"), self.files())?;
        Ok(Store::open(directory)?)
    }

    /// Its claims by ascending root. A real store reads them, as that is what orders entries.
    pub(super) fn claims(&self) -> Result<Vec<Claim>> {
        let mut roots = Vec::new();
        for line in self.lines() {
            let entry = Entry::parse(line)?;
            roots.extend(entry.header().refs.roots.is_empty().then(|| entry.id()));
        }
        let directory = tempfile::tempdir()?;
        let histories = self.open_in(directory.path())?.read()?.histories(roots)?;
        let mut claims: Vec<_> = histories.into_iter().filter_map(Claim::fold).collect();
        claims.sort_by_key(Claim::root);
        Ok(claims)
    }
}

impl TryFrom<BTreeMap<String, String>> for Ledger {
    type Error = anyhow::Error;

    fn try_from(files: BTreeMap<String, String>) -> Result<Self> {
        let decoded = files.into_iter().map(|(name, hex)| Ok((name, const_hex::decode(hex)?)));
        Ok(Self { segments: decoded.collect::<Result<_>>()? })
    }
}
