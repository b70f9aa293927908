//! A text file that is written back as it was saved: same encoding, line endings, mode and links.

use std::fs::{self, Permissions};
use std::io;
use std::path::{Path, PathBuf};

use holo_disk::Disk;
use holo_text::{SavedAs, decode_verbatim};
use similar::{Algorithm, DiffTag};

use crate::{Error, Flaw};

/// As many links as Linux follows before it reports a loop.
const MAX_LINKS: usize = 40;

#[derive(Debug)]
pub(crate) struct TextFile {
    path: PathBuf,
    /// Where `path` leads. Replacing `path` itself would turn a link into a copy.
    target: PathBuf,
    saved: Option<Saved>,
    encoding: SavedAs,
    /// The text, with the line endings it was saved with.
    raw: String,
    disk: Disk,
}

#[derive(Debug, PartialEq, Eq)]
struct Saved {
    bytes: Vec<u8>,
    permissions: Permissions,
}

impl TextFile {
    /// A file that does not exist reads as empty.
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let path = path.to_owned();
        let target = follow(&path);
        let saved = Saved::read(&path)?;
        let bytes = saved.as_ref().map_or(&[][..], |saved| &saved.bytes);
        // UTF-16 without its mark passes for UTF-8, but for its NULs.
        let Some(raw) = decode_verbatim(bytes).ok().filter(|text| !text.contains('\0')) else {
            return Err(Error::Flawed { path, flaw: Flaw::Encoding });
        };
        let (encoding, raw) = (SavedAs::of(bytes), raw.into_owned());
        Ok(Self { path, target, saved, encoding, raw, disk: Disk::default() })
    }

    /// If it has to be created, only its owner may read it.
    pub(crate) fn private(self) -> Self {
        if self.exists() { self } else { Self { disk: self.disk.private(), ..self } }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn target(&self) -> &Path {
        &self.target
    }

    pub(crate) fn exists(&self) -> bool {
        self.saved.is_some()
    }

    pub(crate) fn is_link(&self) -> bool {
        self.path.is_symlink()
    }

    pub(crate) fn is_read_only(&self) -> bool {
        self.saved.as_ref().is_some_and(|saved| saved.permissions.readonly())
    }

    /// The text, with `\n` line endings.
    pub(crate) fn text(&self) -> String {
        self.raw.replace("\r\n", "\n")
    }

    /// Readers see the old text or the new, never a part.
    pub(crate) fn replace(&self, text: &str) -> Result<(), Error> {
        let bytes = self.encoding.encode(&with_endings_of(&self.raw, text));
        let unwritable = |error: holo_disk::Error| self.unwritable(error.source);
        let dir = self.target.parent().unwrap_or(&self.target);
        fs::create_dir_all(dir).map_err(|source| self.unwritable(source))?;
        let replacement = self.disk.stage(&self.target, &bytes).map_err(unwritable)?;
        self.ensure_unchanged()?;
        replacement.commit().map_err(unwritable)
    }

    pub(crate) fn delete(&self) -> Result<(), Error> {
        self.ensure_unchanged()?;
        fs::remove_file(&self.target).map_err(|source| self.unwritable(source))
    }

    /// A running client rewrites some of these files itself.
    fn ensure_unchanged(&self) -> Result<(), Error> {
        let is_same = Saved::read(&self.path)? == self.saved;
        if is_same { Ok(()) } else { Err(Error::Raced(self.path.clone())) }
    }

    fn unwritable(&self, source: io::Error) -> Error {
        Error::Unwritable { path: self.path.clone(), source }
    }
}

impl Saved {
    fn read(path: &Path) -> Result<Option<Self>, Error> {
        let read = fs::metadata(path).and_then(|metadata| {
            if !metadata.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            Ok(Self { bytes: fs::read(path)?, permissions: metadata.permissions() })
        });
        match read {
            Ok(saved) => Ok(Some(saved)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(source) => Err(Error::Unreadable { path: path.to_owned(), source }),
        }
    }
}

/// Where `path` leads, even if nothing is there yet.
fn follow(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS);
    path.canonicalize().ok().or_else(|| chain.last()).unwrap_or_else(|| path.to_owned())
}

/// `text`, where each line that `raw` has keeps its ending and new lines get the commonest.
fn with_endings_of(raw: &str, text: &str) -> String {
    let usual =
        if 2 * raw.matches("\r\n").count() > raw.matches('\n').count() { "\r\n" } else { "\n" };
    let normal = raw.replace("\r\n", "\n");
    let [saved, old, new] =
        [raw, &normal, text].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let steps = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let pieces = steps.iter().map(|step| match step.as_tag_tuple() {
        (DiffTag::Equal, kept, _) => saved[kept].concat(),
        (_, _, written) => new[written].concat().replace('\n', usual),
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn appended(saved: &[u8]) -> Result<Vec<u8>, Error> {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("notes");
        fs::write(&path, saved).unwrap();
        let file = TextFile::read(&path)?;
        file.replace(&(file.text() + "z\n"))?;
        Ok(fs::read(path).unwrap())
    }

    #[test]
    fn is_written_back_as_it_was_saved() {
        let cases: [(&[u8], &[u8]); 5] = [
            (b"a\n", b"z\n"),
            (b"\xef\xbb\xbfa\r\n", b"z\r\n"),
            (b"a\r\nb\nc\r\n", b"z\r\n"),
            (b"\xff\xfea\0\r\0\n\0", b"z\0\r\0\n\0"),
            (b"\xfe\xff\0a\0\n", b"\0z\0\n"),
        ];
        for (saved, added) in cases {
            assert_eq!(appended(saved).unwrap(), [saved, added].concat());
        }
    }

    #[test]
    fn an_unknown_encoding_is_refused() {
        for saved in [&b"caf\xe9\n"[..], b"a\0\n\0", b"\xff\xfea"] {
            assert!(matches!(appended(saved), Err(Error::Flawed { flaw: Flaw::Encoding, .. })));
        }
    }

    #[test]
    fn a_write_by_someone_else_is_not_lost() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("notes");
        let file = TextFile::read(&path).unwrap();
        fs::write(&path, "theirs").unwrap();
        assert!(matches!(file.replace("ours"), Err(Error::Raced(_))));
        assert_eq!(fs::read_to_string(path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(&dir).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_modes_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let dir = tempfile::tempdir().unwrap();
        let (link, real) = (dir.path().join("link"), dir.path().join("real"));
        symlink("real", &link).unwrap();
        TextFile::read(&link).unwrap().private().replace("one").unwrap();
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
        TextFile::read(&link).unwrap().replace("two").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "two");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
