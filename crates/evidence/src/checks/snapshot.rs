//! Hashes the files that a check depends on, to tell whether its last result still counts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use holo_identity::Digest;

use crate::files::stamp::Stamp;
use crate::files::{DigestCache, Entry, WalkScope};
use crate::{Error, Workspace, files};

const TABLE: &str = "watched";
const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

type Files = BTreeMap<PathBuf, Stamp>;

/// The workspace's files at one time.
pub(crate) struct Snapshot<'a> {
    workspace: &'a Workspace,
    /// The files that git tracks or would track.
    files: Files,
    digests: DigestCache<'a>,
}

impl<'a> Snapshot<'a> {
    pub(crate) fn take(workspace: &'a Workspace) -> Result<Self, Error> {
        let disk = &workspace.disk;
        let mut files: Files =
            disk.walk(Path::new(""), WalkScope::Unignored).complete()?.into_iter().collect();
        let forced = workspace.git.as_ref().and_then(|git| git.tracked_but_ignored().ok());
        for path in forced.into_iter().flatten() {
            if let Ok(Entry::File(stamp)) = disk.entry(&path) {
                files.insert(path, stamp);
            }
        }
        let digests = DigestCache::load(&workspace.cache, TABLE, 4 * files.len() + 1_000);
        Ok(Self { workspace, files, digests })
    }

    /// Whether `glob` matches any file, ignored or not.
    pub(crate) fn has_match(&self, glob: &str) -> Result<bool, Error> {
        let globs = &[glob.to_owned()];
        Ok(!self.matching(globs)?.is_empty() || !self.ignored_beside(globs)?.is_empty())
    }

    /// The digest of the files that a check watches, which it must not change as it runs.
    pub(crate) fn watched(&mut self, globs: &[String]) -> Result<Digest, Error> {
        let files = self.matching(globs)?;
        Ok(self.digest(&files, &Files::new()))
    }

    /// The digest of the files that a check names, and of the ignored ones among those it watches.
    /// Some may be its own output.
    pub(crate) fn named(
        &mut self,
        named: &BTreeSet<PathBuf>,
        watch: &[String],
    ) -> Result<Digest, Error> {
        let disk = &self.workspace.disk;
        let (mut files, mut bulk, mut globs) = (Files::new(), Files::new(), watch.to_vec());
        for path in named {
            let real = disk.real(path).unwrap_or_else(|| path.clone());
            let spelled = files::citable(real.clone()).map(|path| path.to_string());
            match disk.root.join(&real).symlink_metadata() {
                Ok(file) if !file.is_dir() => drop(files.insert(path.clone(), Stamp::of_std(file))),
                Ok(_) if self.has_files_in(&real) => {
                    globs.extend(spelled.map(|dir| globset::escape(&dir)));
                }
                Ok(_) => bulk.extend(disk.walk(&real, WalkScope::Everything).complete()?),
                Err(_) => globs.extend(
                    spelled.filter(|glob| glob.contains(WILDCARDS) && compile(&[glob]).is_ok()),
                ),
            }
        }
        for glob in &globs[watch.len()..] {
            // A word that only looks like a glob is no reason to fail.
            bulk.extend(self.ignored_within(glob).unwrap_or_default());
        }
        files.extend(self.ignored_beside(&globs)?);
        Ok(self.digest(&files, &bulk))
    }

    /// The files that any of `globs` match; all of them, given none.
    fn matching(&self, globs: &[String]) -> Result<Files, Error> {
        let mut files = self.files.clone();
        if !globs.is_empty() {
            let set = compile(globs)?;
            files.retain(|path, _| set.is_match(path));
            for glob in globs {
                files.extend(self.ignored_within(glob)?);
            }
        }
        Ok(files)
    }

    /// What `glob` matches, if it spells out an ignored path such as `.env` or `build/*.js`.
    fn ignored_within(&self, glob: &str) -> Result<Vec<(PathBuf, Stamp)>, Error> {
        let (disk, literal) = (&self.workspace.disk, literal_start(glob));
        if self.has_files_in(&literal)
            || files::citable(literal.clone()).is_none()
            || disk.entry(&literal)? == Entry::Missing
        {
            return Ok(Vec::new());
        }
        let (set, mut files) =
            (compile(&[glob])?, disk.walk(&literal, WalkScope::Everything).complete()?);
        files.retain(|(path, _)| set.is_match(path));
        Ok(files)
    }

    /// The ignored files that `globs` match in the project's own directories. A directory that is
    /// ignored whole is a cache or a build's output, and is not entered.
    fn ignored_beside(&self, globs: &[String]) -> Result<Files, Error> {
        let (disk, set) = (&self.workspace.disk, compile(globs)?);
        let mut folders = BTreeSet::new();
        for start in globs.iter().map(|glob| literal_start(glob)) {
            let above = self.files_in(&start).flat_map(|file| file.ancestors().skip(1));
            folders.extend(above.filter(|folder| folder.starts_with(&start)));
        }
        let entries = folders.into_iter().flat_map(|folder| {
            let entries = fs::read_dir(disk.root.join(folder)).into_iter().flatten().flatten();
            entries.map(move |entry| (folder.join(entry.file_name()), entry))
        });
        let ignored = entries.filter(|(path, _)| {
            !self.files.contains_key(path)
                && set.is_match(path)
                && disk.refuse_reserved(path).is_ok()
        });
        let stamped = ignored.filter_map(|(path, entry)| {
            let file = entry.metadata().ok().filter(|file| !file.is_dir())?;
            Some((path, Stamp::of_std(file)))
        });
        Ok(stamped.collect())
    }

    fn files_in<'s>(&'s self, start: &Path) -> impl Iterator<Item = &'s PathBuf> + use<'s> {
        let start = start.to_owned();
        let rest = self.files.range(start.clone()..).map(|(path, _)| path);
        rest.take_while(move |path| path.starts_with(&start))
    }

    fn has_files_in(&self, start: &Path) -> bool {
        self.files_in(start).next().is_some()
    }

    /// `bulk` may be too large to read, so its files count by their stamps.
    // digest = SHA-256(path, 0x00, executable, SHA-256(bytes) for each file, in order)
    fn digest(&mut self, files: &Files, bulk: &Files) -> Digest {
        let disk = &self.workspace.disk;
        let listed: Vec<_> = files.iter().map(|(path, stamp)| (path.as_path(), *stamp)).collect();
        let read = |path: &Path| disk.bytes(path).map(|(bytes, stamp)| (Digest::of(&bytes), stamp));
        let by_stamp = |stamp: Stamp| Digest::tagged("stamp", &stamp.id.to_le_bytes());
        // What cannot be read counts as changed whenever it may have.
        let unread = |path: &Path, listed| match (disk.root.join(path).metadata(), disk.link(path))
        {
            (Ok(file), _) if file.is_file() => by_stamp(Stamp::of_std(file)),
            (_, Some(target)) => Digest::tagged("link", target.as_os_str().as_encoded_bytes()),
            (_, None) => by_stamp(listed),
        };
        let digests = self.digests.of(&listed, read).into_iter().zip(&listed);
        let digests =
            digests.map(|(digest, &(path, stamp))| digest.unwrap_or_else(|_| unread(path, stamp)));
        let digests = digests.chain(bulk.values().copied().map(by_stamp));
        let mut all = Vec::new();
        for ((path, stamp), digest) in files.iter().chain(bulk).zip(digests) {
            all.extend(path.as_os_str().as_encoded_bytes());
            all.extend([0, u8::from(stamp.executable)]);
            all.extend(digest.as_bytes());
        }
        Digest::of(&all)
    }
}

impl Workspace {
    /// A glob as a person typed it, from the root.
    pub(crate) fn glob(&self, typed: &str) -> Result<String, Error> {
        let spell = |path| files::citable(path).map(|path| path.to_string());
        // The current directory is no pattern, whatever its name looks like.
        let here = spell(self.below_root(&self.dir, ".")?).unwrap_or_default();
        let glob = self.below_root(&self.root().join(globset::escape(&here)), typed)?;
        self.disk.refuse_reserved(&glob)?;
        Ok(spell(glob).unwrap_or_else(|| "**".to_owned()))
    }
}

/// As in git's pathspecs, `*` also matches `/`, and a directory stands for all that is in it.
fn compile(globs: &[impl AsRef<str>]) -> Result<GlobSet, Error> {
    let globs: Vec<_> = globs.iter().map(AsRef::as_ref).collect();
    let mut set = GlobSetBuilder::new();
    for &glob in &globs {
        for pattern in [glob, &format!("{glob}/**")] {
            let built = GlobBuilder::new(pattern).build();
            set.add(built.map_err(|error| Error::invalid(glob, error.kind()))?);
        }
    }
    set.build().map_err(|error| Error::invalid(&globs.join(" "), error))
}

/// The parts of a glob before its first wildcard.
fn literal_start(glob: &str) -> PathBuf {
    glob.split('/').take_while(|part| !part.contains(WILDCARDS)).collect()
}
