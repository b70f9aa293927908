//! The user's configuration directory: trusted keys, and how often each permit was used.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use holo_disk::{Disk, Lock};
use holo_identity::Digest;
use holo_permits::{PublicKey, TrustedKeys};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Ledger;
use crate::error::{AuthorityError, Result};

const TRUSTED: &str = "trusted_keys";

/// The user's configuration directory.
#[derive(Debug, Clone)]
pub struct Config {
    dir: PathBuf,
}

/// What this user has seen become of one permit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fate {
    pub(crate) revoked: bool,
    pub(crate) used: u32,
}

impl Config {
    /// The configuration in `dir`, which need not exist yet.
    pub fn at(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into() }
    }

    /// The keys whose permits and seals count.
    pub fn trusted_keys(&self) -> Result<TrustedKeys> {
        let text = self.read(TRUSTED)?.unwrap_or_default();
        Ok(text.parse().map_err(|error| self.illegible(TRUSTED, error))?)
    }

    /// Trusts `key`. Returns whether that is news. Only a person should decide this.
    pub fn trust(&self, key: PublicKey) -> Result<bool> {
        let lock = self.lock()?;
        let mut trusted = self.trusted_keys()?;
        let is_new = trusted.insert(key);
        self.write(&lock, TRUSTED, &trusted.to_string())?;
        Ok(is_new)
    }

    /// Stops trusting the key with this fingerprint, and so everything that it signed.
    pub fn distrust(&self, id: &str) -> Result<()> {
        let lock = self.lock()?;
        let trusted = self.trusted_keys()?;
        let rest = trusted.keys().iter().filter(|key| key.id() != id).cloned();
        self.write(&lock, TRUSTED, &rest.collect::<TrustedKeys>().to_string())
    }

    pub(crate) fn fate(&self, permit: Digest) -> Result<Fate> {
        self.load(&fate_file(permit))
    }

    pub(crate) fn record(&self, lock: &Lock, permit: Digest, fate: Fate) -> Result<()> {
        self.save(lock, &fate_file(permit), &fate)
    }

    /// Keeps other writers out. A store's lock is always taken before this one.
    pub(crate) fn lock(&self) -> Result<Lock> {
        let locked = make_dir(&self.dir).and_then(|()| Lock::exclusive(&self.dir.join("lock")));
        Ok(locked.map_err(AuthorityError::from)?)
    }

    pub(crate) fn load<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let Some(text) = self.read(name)? else { return Ok(T::default()) };
        Ok(holo_identity::parse(text.as_bytes()).map_err(|error| self.illegible(name, error))?)
    }

    pub(crate) fn save(&self, lock: &Lock, name: &str, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string_pretty(value).map_err(|why| self.illegible(name, why))?;
        self.write(lock, name, &(json + "\n"))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.dir.join(name)
    }

    fn read(&self, name: &str) -> Result<Option<String>, AuthorityError> {
        let Some(bytes) = holo_disk::read_if_present(&self.path(name))? else { return Ok(None) };
        let text = holo_text::decode(&bytes).map_err(|error| self.illegible(name, error))?;
        Ok(Some(text.into_owned()))
    }

    fn write(&self, _: &Lock, name: &str, content: &str) -> Result<()> {
        let (disk, path) = (Disk::default().private(), self.path(name));
        let write = || {
            path.parent().into_iter().try_for_each(make_dir)?;
            disk.replace(&path, |_| content.into())?;
            disk.sync_parent(&path)
        };
        Ok(write().map_err(AuthorityError::Disk)?)
    }

    fn illegible(&self, name: &str, why: impl Display) -> AuthorityError {
        AuthorityError::Illegible { path: self.path(name), why: why.to_string() }
    }
}

impl Ledger {
    /// The keys that the user trusts: none, if the workspace has no configuration directory.
    pub fn trusted_keys(&self) -> Result<TrustedKeys> {
        self.config().map_or_else(|_| Ok(TrustedKeys::default()), |config| config.trusted_keys())
    }

    pub(crate) fn config(&self) -> Result<Config, AuthorityError> {
        self.workspace.config_dir().map(Config::at).ok_or(AuthorityError::NoConfig)
    }
}

fn make_dir(dir: &Path) -> Result<(), holo_disk::Error> {
    if dir.is_dir() { Ok(()) } else { Disk::default().private().create_dir(dir) }
}

fn fate_file(permit: Digest) -> String {
    format!("spent/{permit}.json")
}
