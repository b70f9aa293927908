//! One digest for the content of the files that a check's result depends on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::HashMap;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use holo_identity::Digest;
use rayon::prelude::*;

use crate::disk::{MAX_LISTED, Reach};
use crate::stamp::{self, Stamp};
use crate::tree::{self, Entry, Listing};
use crate::{Error, Workspace};

const TABLE: &str = "watched";
const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

/// The workspace's files at one time.
pub(crate) struct Snapshot<'a> {
    workspace: &'a Workspace,
    /// The files that git tracks or would track.
    files: BTreeMap<PathBuf, Stamp>,
}

impl<'a> Snapshot<'a> {
    pub(crate) fn take(workspace: &'a Workspace) -> Result<Self, Error> {
        let disk = &workspace.disk;
        let mut files: BTreeMap<_, _> =
            complete(disk.walk(Path::new(""), Reach::Unignored))?.into_iter().collect();
        let forced = workspace.git.as_ref().and_then(|git| git.tracked_but_ignored().ok());
        for path in forced.into_iter().flatten() {
            if let Ok(Entry::File(stamp)) = disk.entry(&path) {
                files.insert(path, stamp);
            }
        }
        Ok(Self { workspace, files })
    }

    /// The files that any of `globs` match; all of them, given none.
    ///
    /// Ignored files count only for a glob that spells out a path among them, such as `.env`.
    pub(crate) fn matching(&self, globs: &[String]) -> Result<BTreeMap<PathBuf, Stamp>, Error> {
        let mut files = self.files.clone();
        if globs.is_empty() {
            return Ok(files);
        }
        for glob in globs {
            let literal: PathBuf = glob.split('/').take_while(|p| !p.contains(WILDCARDS)).collect();
            let next = self.files.range(literal.clone()..).next();
            let disk = &self.workspace.disk;
            if !next.is_some_and(|(path, _)| path.starts_with(&literal))
                && tree::citable(literal.clone()).is_some()
                && disk.entry(&literal)? != Entry::Missing
            {
                files.extend(complete(disk.walk(&literal, Reach::Everything))?);
            }
        }
        let globs = compile(globs)?;
        files.retain(|path, _| globs.is_match(path));
        Ok(files)
    }

    // digest = SHA-256(path, 0x00, executable, SHA-256(bytes) for each file, in order)
    pub(crate) fn digest(&self, globs: &[String]) -> Result<Digest, Error> {
        let Workspace { disk, cache, .. } = self.workspace;
        let files = self.matching(globs)?;
        // By the hash of its path: a file's stamp, and the digest of its bytes.
        let mut table: HashMap<u128, (u128, [u8; 32])> = cache.load(TABLE);
        let moment = OnceLock::new();
        let look = |(path, listed): (&PathBuf, &Stamp)| {
            let key = stamp::key(path);
            if let Some((_, digest)) = table.get(&key).filter(|(id, _)| *id == listed.id) {
                return (*digest, None);
            }
            let moment = *moment.get_or_init(|| cache.moment());
            if let Ok((bytes, stamp)) = disk.bytes(path) {
                let digest = *Digest::of(&bytes).as_bytes();
                // A link is listed with its own stamp, which says nothing of its target.
                let lasting = stamp == *listed && stamp.is_settled(moment);
                return (digest, lasting.then_some((key, (stamp.id, digest))));
            }
            // What cannot be read counts as changed whenever it may have.
            let digest = match (disk.entry(path), disk.link(path)) {
                (Ok(Entry::File(stamp)), _) => Digest::tagged("stamp", &stamp.id.to_le_bytes()),
                (_, Some(to)) => Digest::tagged("link", to.as_os_str().as_encoded_bytes()),
                (_, None) => Digest::tagged("stamp", &listed.id.to_le_bytes()),
            };
            (*digest.as_bytes(), None)
        };
        let (digests, learned): (Vec<_>, Vec<_>) = files.par_iter().map(look).unzip();

        if learned.iter().any(Option::is_some) {
            // Forget deleted files once they outnumber the rest.
            if table.len() > 2 * (self.files.len() + files.len()) {
                table.clear();
            }
            table.extend(learned.into_iter().flatten());
            cache.save(TABLE, &table);
        }
        let mut all = Vec::new();
        for ((path, stamp), digest) in files.iter().zip(digests) {
            all.extend(path.as_os_str().as_encoded_bytes());
            all.extend([0, u8::from(stamp.executable)]);
            all.extend(digest);
        }
        Ok(Digest::of(&all))
    }
}

impl Workspace {
    /// A glob as a person typed it, from the root.
    pub(crate) fn glob(&self, typed: &str) -> Result<String, Error> {
        let spell = |path| tree::citable(path).map(|path| path.to_string());
        // The current directory is no pattern, whatever its name looks like.
        let here = spell(self.below_root(&self.dir, ".")?).unwrap_or_default();
        let glob = self.below_root(&self.root().join(globset::escape(&here)), typed)?;
        self.disk.refuse_reserved(&glob)?;
        Ok(spell(glob).unwrap_or_else(|| "**".to_owned()))
    }
}

/// As in git's pathspecs, `*` also matches `/`, and a directory stands for all that is in it.
fn compile(globs: &[String]) -> Result<GlobSet, Error> {
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        for pattern in [glob, &format!("{glob}/**")] {
            let built = GlobBuilder::new(pattern).build();
            set.add(built.map_err(|error| Error::invalid(glob, error.kind()))?);
        }
    }
    set.build().map_err(|error| Error::invalid(&globs.join(" "), error))
}

fn complete(listing: Listing) -> Result<Vec<(PathBuf, Stamp)>, Error> {
    if listing.cut_short {
        let why = format!("it has more than {MAX_LISTED} files to watch");
        return Err(Error::io("the workspace", std::io::Error::other(why)));
    }
    Ok(listing.files)
}
