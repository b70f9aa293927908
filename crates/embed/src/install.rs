//! Brings the model's files into a folder, and lets in only the pinned ones.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use holo_disk::Disk;

use crate::Error;
use crate::pins::{FILES, Pin, sha256};

/// How much is read between two reports of progress.
const STEP_BYTES: u64 = 256 << 10;

/// Where the model's files come from.
#[derive(Debug, Clone)]
pub enum Source {
    /// A server that lays out its files as Hugging Face does.
    #[cfg(feature = "hub")]
    Hub {
        /// Its address, such as `https://huggingface.co`.
        endpoint: String,
    },
    /// A folder with `model.safetensors` and `vocab.txt`, or links to them as in a hub's cache.
    Folder(PathBuf),
}

/// Puts the model in `folder`, for [`Model::open`](crate::Model::open).
///
/// A file that is already intact is kept, and `source` is not asked for it. Any other is replaced in
/// one durable step once it has been checked, so an install may be cut off or run beside another.
/// `progress` is told the bytes fetched and the bytes to fetch, and is not called if there are none.
#[expect(clippy::needless_pass_by_value, reason = "a source is made for one install")]
pub fn install(source: Source, folder: &Path, progress: impl FnMut(u64, u64)) -> Result<(), Error> {
    install_pinned(&FILES, &source, folder, progress)
}

/// Whether `folder` has the model's files, going by their sizes. [`install`] checks their content.
pub fn is_installed(folder: &Path) -> bool {
    FILES.iter().all(|pin| pin.has_its_size_in(folder))
}

impl Source {
    /// The hub that `HF_ENDPOINT` names, or else Hugging Face.
    #[cfg(feature = "hub")]
    pub fn hub() -> Self {
        let named = std::env::var("HF_ENDPOINT").ok().filter(|named| !named.trim().is_empty());
        Self::Hub { endpoint: named.unwrap_or_else(|| "https://huggingface.co".to_owned()) }
    }

    fn open(&self, name: &str) -> Result<Incoming, Error> {
        match self {
            #[cfg(feature = "hub")]
            Self::Hub { endpoint } => {
                crate::hub::request(endpoint, name, crate::hub::STALL_TIMEOUT)
            }
            Self::Folder(folder) => {
                let path = folder.join(name);
                let file = File::open(&path).map_err(Error::reading(&path))?;
                Ok(Incoming { origin: path.display().to_string(), reader: Box::new(file) })
            }
        }
    }
}

/// A file of the source's that has not been checked yet.
pub(crate) struct Incoming {
    pub(crate) origin: String,
    pub(crate) reader: Box<dyn Read>,
}

impl Incoming {
    /// The content, if it is the pinned one. It is held in memory, so that a process killed halfway
    /// leaves nothing on disk.
    pub(crate) fn read(self, pin: &Pin, mut progress: impl FnMut(u64)) -> Result<Vec<u8>, Error> {
        let (origin, expected) = (self.origin, pin.size);
        let mut reader = self.reader.take(expected + 1);
        let mut content = Vec::new();
        loop {
            let step = reader.by_ref().take(STEP_BYTES).read_to_end(&mut content);
            let found = content.len() as u64;
            match step {
                Err(error) => {
                    let cause = format!("it broke off after {found} of {expected} bytes: {error}");
                    return Err(Error::Fetch { origin, cause });
                }
                Ok(_) if found > expected => return Err(Error::TooLong { origin, expected }),
                Ok(0) if found < expected => {
                    return Err(Error::TooShort { origin, expected, found });
                }
                Ok(0) => break,
                Ok(_) => progress(found),
            }
        }
        let found = sha256(&content);
        if found != pin.sha256 {
            return Err(Error::WrongDigest { origin, expected: pin.sha256, found });
        }
        Ok(content)
    }
}

fn install_pinned(
    pins: &[Pin],
    source: &Source,
    folder: &Path,
    mut progress: impl FnMut(u64, u64),
) -> Result<(), Error> {
    let disk = Disk::default();
    let wanted: Vec<&Pin> = pins.iter().filter(|pin| !pin.is_intact_in(folder)).collect();
    let total = wanted.iter().map(|pin| pin.size).sum();
    let mut done = 0;
    for pin in wanted {
        progress(done, total);
        let content = source.open(pin.name)?.read(pin, |read| progress(done + read, total))?;
        disk.create_dir(folder)?;
        disk.write(&folder.join(pin.name), &content)?;
        done += pin.size;
    }
    Ok(())
}

#[cfg(test)]
pub(crate) mod tests {
    use std::{fs, io, thread};

    use tempfile::{TempDir, tempdir};

    use super::*;

    /// A file that holds `abc`.
    pub(crate) const ABC: Pin = Pin {
        name: "abc",
        size: 3,
        sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    };

    fn folder_with(content: &str) -> TempDir {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("abc"), content).unwrap();
        folder
    }

    fn copy(from: &Path, to: &Path) -> Result<Vec<(u64, u64)>, Error> {
        let mut reports = Vec::new();
        let source = Source::Folder(from.to_owned());
        install_pinned(&[ABC], &source, to, |done, total| reports.push((done, total)))?;
        Ok(reports)
    }

    #[test]
    fn a_file_is_fetched_if_it_is_missing_or_damaged_and_otherwise_kept() {
        let (from, to) = (folder_with("abc"), tempdir().unwrap());
        let folder = to.path().join("models/new");
        assert_eq!(copy(from.path(), &folder).unwrap(), [(0, 3), (3, 3)]);
        assert_eq!(copy(&from.path().join("absent"), &folder).unwrap(), []);

        fs::write(folder.join("abc"), "abd").unwrap();
        copy(from.path(), &folder).unwrap();
        assert_eq!(fs::read(folder.join("abc")).unwrap(), b"abc");
    }

    #[test]
    fn any_other_file_is_refused_by_name_and_leaves_nothing() {
        for (from, cause) in [
            (folder_with("abd"), "its SHA-256 is a52d159f"),
            (folder_with("ab"), "ends after 2 of its 3 bytes"),
            (folder_with("abcd"), "more than 3 bytes"),
            (tempdir().unwrap(), "is missing"),
        ] {
            let to = tempdir().unwrap();
            let error = copy(from.path(), to.path()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
            assert!(error.contains(from.path().join("abc").to_str().unwrap()), "{error}");
            assert_eq!(fs::read_dir(&to).unwrap().count(), 0);
        }
    }

    #[test]
    fn an_endless_file_is_not_read_to_its_end() {
        let endless = Incoming { origin: "endless".into(), reader: Box::new(io::repeat(0)) };
        assert!(matches!(endless.read(&ABC, |_| {}), Err(Error::TooLong { .. })));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_and_its_content_is_copied() {
        let (blobs, snapshot, to) = (folder_with("abc"), tempdir().unwrap(), tempdir().unwrap());
        std::os::unix::fs::symlink(blobs.path().join("abc"), snapshot.path().join("abc")).unwrap();
        copy(snapshot.path(), to.path()).unwrap();
        drop(blobs);
        assert!(ABC.is_intact_in(to.path()));
    }

    #[test]
    fn installs_at_the_same_time_all_succeed() {
        let (from, to) = (folder_with("abc"), tempdir().unwrap());
        let folder = to.path().join("models/new");
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| copy(from.path(), &folder).unwrap());
            }
        });
        assert!(ABC.is_intact_in(&folder));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_model_counts_as_installed_when_every_file_has_its_size() {
        let folder = tempdir().unwrap();
        for pin in FILES {
            let file = File::create(folder.path().join(pin.name)).unwrap();
            assert!(!is_installed(folder.path()));
            file.set_len(pin.size).unwrap();
        }
        assert!(is_installed(folder.path()));
    }
}
