//! Lists the files in a directory with their digests, from the work tree or from a commit.

use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use holo_git::{BlobId, Git, ListedKind, ListedPath, Objects};
use holo_identity::Digest;
use holo_receipts::WorkspacePath;
use holo_text::credential;
use serde::{Deserialize, Serialize};

use crate::files::stamp::Stamp;
use crate::files::{Content, DigestCache, WalkScope, git_markers};
use crate::{Error, MAX_LISTED, Workspace};

const TABLE: &str = "digests";
/// With more directories than this, git lists the whole work tree.
const MAX_PATHSPECS: usize = 64;

/// Each file below a directory, by its path from there, with the digest of its content.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DirectoryFiles(pub(crate) Vec<(String, [u8; 32])>);

/// Reads directories from commits. Each version of a file is read once.
pub(crate) struct CommittedDirectories<'a> {
    git: &'a Git,
    objects: &'a Objects<'a>,
    digests: RefCell<HashMap<BlobId, Option<Digest>>>,
}

impl DirectoryFiles {
    pub(crate) fn new(files: impl IntoIterator<Item = (String, Digest)>) -> Self {
        let mut files: Vec<_> =
            files.into_iter().map(|(name, digest)| (name, *digest.as_bytes())).collect();
        files.sort();
        Self(files)
    }

    // digest = SHA-256(tag, 0x00, then for each file in the order of names: name, 0x00, its digest)
    pub(crate) fn digest(&self) -> Digest {
        let mut bytes = Vec::new();
        for (name, digest) in &self.0 {
            bytes.extend(name.as_bytes());
            bytes.push(0);
            bytes.extend(digest);
        }
        Digest::tagged("holo.directory.v1", &bytes)
    }
}

impl Workspace {
    /// The contents of each directory, from one listing.
    pub(crate) fn directories(
        &self,
        paths: &[&WorkspacePath],
    ) -> Vec<Result<DirectoryFiles, Error>> {
        if paths.is_empty() {
            return Vec::new();
        }
        let listing = self.list_within(paths);
        let mut digests = self.digests();
        let read = |path: &&WorkspacePath| match &listing {
            Ok(listing) => self.contents(path, listing, &mut digests),
            Err(error) => Err(Error::Git { message: error.to_string() }),
        };
        paths.iter().map(read).collect()
    }

    pub(crate) fn directory(&self, path: &WorkspacePath) -> Result<DirectoryFiles, Error> {
        self.contents(path, &self.list_within(&[path])?, &mut self.digests())
    }

    /// The contents of a directory, unless a citation of them would mislead or give a secret away.
    pub(crate) fn citable_contents(&self, path: &WorkspacePath) -> Result<DirectoryFiles, Error> {
        let listing = self.list_within(&[path])?;
        let real = self.real_directory(path);
        let mut untracked = within(&listing, &real).iter().filter(|file| file.blob.is_none());
        if let Some(secret) = untracked.find(|file| self.looks_secret(&file.path)) {
            let why = format!(
                "{} seems to hold a credential, and git neither tracks nor ignores it",
                secret.path.display()
            );
            return Err(Error::invalid(path.as_str(), why));
        }
        let contents = self.contents(path, &listing, &mut self.digests())?;
        if contents.0.is_empty() && !self.disk.walk(&real, WalkScope::Everything).files.is_empty() {
            let why = "git ignores all that is in it; cite a file, or use --exists";
            return Err(Error::invalid(path.as_str(), why));
        }
        Ok(contents)
    }

    fn contents(
        &self,
        directory: &WorkspacePath,
        listing: &[ListedPath],
        digests: &mut DigestCache<'_>,
    ) -> Result<DirectoryFiles, Error> {
        let real = self.real_directory(directory);
        let is_absent = |listed: &&ListedPath| listed.kind == ListedKind::Repository;
        if let Some(submodule) = within(listing, &real).iter().find(is_absent) {
            return Err(Error::AbsentSubmodule { path: submodule.path.display().to_string() });
        }
        let (mut files, mut named) = (Vec::new(), Vec::new());
        for ListedPath { path, kind, .. } in within(listing, &real) {
            match self.root().join(path).symlink_metadata() {
                Ok(file) if file.is_file() => files.push((path.as_path(), Stamp::of_std(file))),
                // As in git, a link's content is its target.
                Ok(_) => named.extend(self.disk.link(path).map(|target| {
                    let target = target.as_os_str().as_encoded_bytes();
                    (name(path, &real), digest(directory, target))
                })),
                Err(_) if *kind == ListedKind::Skipped => {
                    return Err(Error::Sparse { path: path.display().to_string() });
                }
                Err(error)
                    if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) => {}
                Err(error) => return Err(Error::io(path.display(), error)),
            }
        }
        let hash = |path: &Path| {
            let (bytes, stamp) = self.disk.bytes(path)?;
            Ok((digest(directory, &bytes), stamp))
        };
        for ((path, _), digest) in files.iter().zip(digests.of(&files, hash)) {
            named.push((name(path, &real), digest?));
        }
        Ok(DirectoryFiles::new(named))
    }

    /// All that is not ignored in these directories, sorted. Only an absent repository is listed
    /// as one: the others are listed by their files.
    fn list_within(&self, directories: &[&WorkspacePath]) -> Result<Vec<ListedPath>, Error> {
        let mut listing = if let Some(git) = &self.git {
            // Git lists nothing for a path inside a submodule.
            let outermost = |directory: &&WorkspacePath| {
                let real = self.real_directory(directory);
                let above = real.ancestors().filter(|above| !above.as_os_str().is_empty());
                let nested = above.filter(|above| self.root().join(above).join(".git").exists());
                Path::new(".").join(nested.last().unwrap_or(&real)).display().to_string()
            };
            let paths: Vec<_> = directories.iter().map(outermost).collect();
            let paths =
                paths.iter().map(String::as_str).filter(|_| directories.len() <= MAX_PATHSPECS);
            list_through_submodules(git, &paths.collect::<Vec<_>>())?
        } else {
            let files = self.disk.walk(Path::new(""), WalkScope::Unignored).complete()?;
            let untracked = |(path, _)| ListedPath { path, kind: ListedKind::File, blob: None };
            files.into_iter().map(untracked).collect()
        };
        listing.retain(|listed| self.disk.refuse_reserved(&listed.path).is_ok());
        listing.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(listing)
    }

    fn digests(&self) -> DigestCache<'_> {
        DigestCache::load(&self.cache, TABLE, MAX_LISTED)
    }

    fn real_directory(&self, path: &WorkspacePath) -> PathBuf {
        self.disk.real(path.as_str().as_ref()).unwrap_or_else(|| path.as_str().into())
    }

    pub(crate) fn looks_secret(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let has_credential = |(bytes, _): (Vec<u8>, _)| {
            holo_text::decode(&bytes).is_ok_and(|text| credential::find(&text).is_some())
        };
        name == ".env"
            || name.starts_with(".env.") && name.ends_with("local")
            || self.disk.bytes(path).is_ok_and(has_credential)
    }
}

impl<'a> CommittedDirectories<'a> {
    pub(crate) fn new(git: &'a Git, objects: &'a Objects<'a>) -> Self {
        Self { git, objects, digests: RefCell::default() }
    }

    /// The contents of `directory` in `commit`, which are empty if it is not there.
    pub(crate) fn contents(
        &self,
        commit: &str,
        directory: &WorkspacePath,
    ) -> Result<DirectoryFiles, Error> {
        let digest_of = |id: BlobId| {
            let read = || Some(digest(directory, &self.objects.blob(id)?));
            *self.digests.borrow_mut().entry(id).or_insert_with(read)
        };
        let read = |ListedPath { path, kind, blob }| {
            // A link to the directory is listed in place of it.
            let is_file = kind != ListedKind::Repository && path != Path::new(directory.as_str());
            match blob.filter(|_| is_file).and_then(digest_of) {
                Some(digest) => Ok((name(&path, directory.as_str().as_ref()), digest)),
                None => {
                    Err(Error::Git { message: format!("it has no copy of {}", path.display()) })
                }
            }
        };
        let files = self.git.committed(commit, directory.as_str())?.into_iter().map(read);
        Ok(DirectoryFiles::new(files.collect::<Result<Vec<_>, _>>()?))
    }
}

fn list_through_submodules(git: &Git, paths: &[&str]) -> Result<Vec<ListedPath>, Error> {
    let mut all = Vec::new();
    for listed in git.unignored(paths)? {
        let is_nested = listed.kind == ListedKind::Repository;
        match is_nested.then(|| Git::at(&git.root().join(&listed.path))).transpose()?.flatten() {
            Some(nested) => all.extend(
                (list_through_submodules(&nested, &[])?.into_iter())
                    .map(|file| ListedPath { path: listed.path.join(&file.path), ..file }),
            ),
            None => all.push(listed),
        }
    }
    Ok(all)
}

/// The part of a sorted listing that is at or below `directory`.
fn within<'a>(listing: &'a [ListedPath], directory: &Path) -> &'a [ListedPath] {
    let rest = &listing[listing.partition_point(|listed| listed.path.as_path() < directory)..];
    &rest[..rest.partition_point(|listed| listed.path.starts_with(directory))]
}

/// The path of `file` from `directory`, spelled alike on every system.
fn name(file: &Path, directory: &Path) -> String {
    let parts = file.strip_prefix(directory).unwrap_or(file).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The digest that a citation of the file alone would have.
fn digest(directory: &WorkspacePath, bytes: &[u8]) -> Digest {
    let content = Content::new(directory.clone(), bytes);
    git_markers::large_file(&content).unwrap_or(content.digest)
}
