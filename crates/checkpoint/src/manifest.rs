//! `manifest.json`, which lists the files of a generation with their checksums.

use std::collections::BTreeMap;
use std::path::Path;

use holo_identity::{Digest, parse, to_canonical};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::layout::{CURRENT, LOCK, MANIFEST, SCHEMA_VERSION};
use crate::{Checkpoint, Generation, Loaded};

/// From this schema on, a generation without checksums is corrupt.
const CHECKSUMMED_SINCE: u64 = 2;
/// Leaves room within any system's limit for the prefix and suffix of a temporary file.
const MAX_NAME_BYTES: usize = 200;

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// SHA-256 of the canonical manifest without this field.
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    engine: Option<String>,
    files: Option<BTreeMap<String, Checksum>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    predecessor: Option<String>,
    #[serde(default)]
    schema_version: u64,
    turn_count: u64,
    #[serde(default)]
    written_at_revision: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Checksum {
    sha256: Digest,
    size: usize,
}

/// The only field that is in every version of the schema.
#[derive(Deserialize)]
struct SchemaVersion {
    #[serde(default)]
    schema_version: u64,
}

impl Manifest {
    pub(crate) fn encode(checkpoint: &Checkpoint, schema_version: u64) -> Result<Vec<u8>> {
        if let Some(name) = checkpoint.files.keys().find(|name| !is_data_name(name)) {
            return Err(Error::BadName(name.clone()));
        }
        let files =
            checkpoint.files.iter().map(|(name, bytes)| (name.clone(), Checksum::of(bytes)));
        let mut manifest = Self {
            checksum: None,
            engine: checkpoint.engine.clone(),
            files: Some(files.collect()),
            predecessor: checkpoint.predecessor.clone(),
            schema_version,
            turn_count: checkpoint.turn_count,
            written_at_revision: checkpoint.revision.clone(),
        };
        manifest.checksum = Some(Digest::of(&to_canonical(&manifest)?));
        Ok(to_canonical(&manifest)?)
    }

    /// Reads the manifest in `dir`, which is `generation` or else the flat layout.
    pub(crate) fn read(dir: &Path, generation: Option<Generation>) -> Result<Self> {
        if !dir.is_dir() {
            return Err(Error::Missing(dir.to_owned()));
        }
        let path = dir.join(MANIFEST);
        let bytes = read_committed(&path)?;
        let corrupt = |error| Error::corrupt(&path, &error);
        let SchemaVersion { schema_version } = parse(&bytes).map_err(corrupt)?;
        if schema_version > SCHEMA_VERSION {
            return Err(Error::Newer(schema_version));
        }
        let mut manifest: Self = parse(&bytes).map_err(corrupt)?;
        let is_intact = match manifest.checksum.take() {
            Some(checksum) => checksum == Digest::of(&to_canonical(&manifest).map_err(corrupt)?),
            None => generation.is_none() || schema_version < CHECKSUMMED_SINCE,
        };
        if !is_intact {
            return Err(Error::corrupt(&path, "it does not match its checksum"));
        }
        if manifest.files.iter().flatten().any(|(name, _)| !is_data_name(name)) {
            return Err(Error::corrupt(&path, "it lists a name that no checkpoint can hold"));
        }
        Ok(manifest)
    }

    /// Reads the listed files. An old manifest without a list means every data file in `dir`.
    pub(crate) fn load(self, dir: &Path, generation: Option<Generation>) -> Result<Loaded> {
        let names = match &self.files {
            Some(listed) => listed.keys().cloned().collect(),
            None => data_names(dir)?,
        };
        let mut files = BTreeMap::new();
        for name in names {
            let path = dir.join(&name);
            let bytes = read_committed(&path)?;
            if self.files.as_ref().is_some_and(|listed| listed[&name] != Checksum::of(&bytes)) {
                let why = "its size or hash is not the one in the manifest";
                return Err(Error::corrupt(&path, why));
            }
            files.insert(name, bytes);
        }
        let Self { engine, predecessor, schema_version, turn_count, .. } = self;
        let revision = self.written_at_revision;
        let checkpoint = Checkpoint { turn_count, revision, engine, predecessor, files };
        Ok(Loaded { checkpoint, generation, schema_version })
    }
}

impl Checksum {
    fn of(bytes: &[u8]) -> Self {
        Self { sha256: Digest::of(bytes), size: bytes.len() }
    }
}

fn read_committed(path: &Path) -> Result<Vec<u8>> {
    holo_disk::read_if_present(path)?.ok_or_else(|| Error::corrupt(path, "it is missing"))
}

fn data_names(dir: &Path) -> Result<Vec<String>> {
    let files = holo_disk::list(dir)?.into_iter().filter(|entry| entry.path().is_file());
    let names = files.filter_map(|entry| entry.file_name().into_string().ok());
    Ok(names.filter(|name| is_data_name(name)).collect())
}

/// Lowercase only, so that two names never share a file where case is ignored.
fn is_data_name(name: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'_' | b'-'))
        && !name.starts_with('.')
        && ![MANIFEST, CURRENT, LOCK].contains(&name)
}
