//! A git work tree, and what is checked out in it. What every command needs is read from git's
//! files; the rest takes one run of the user's `git`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Error, Runner};

/// What `HEAD` holds when the refs are in a reftable, which only git reads.
const REFTABLE_HEAD: &str = "ref: refs/heads/.invalid";

/// A git work tree.
#[derive(Debug)]
pub struct Git {
    root: PathBuf,
    common_dir: PathBuf,
    dir: PathBuf,
}

impl Git {
    /// The work tree at `root`, whose git directory is `dir`. Both are canonical.
    pub(crate) fn new(root: PathBuf, dir: PathBuf) -> Option<Self> {
        let common_dir = match read_line(&dir.join("commondir")) {
            Some(common) => dir.join(common).canonicalize().ok()?,
            None => dir.clone(),
        };
        Some(Self { root, common_dir, dir })
    }

    /// The top of the work tree.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The git directory that all the repository's work trees share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// Runs git in this work tree, also where `.git` in its root does not lead to its repository.
    pub fn runner(&self) -> Runner {
        let runner = Runner::new(&self.root);
        if repository_of(&self.root).as_ref() == Some(&self.dir) {
            return runner;
        }
        runner.with_variable("GIT_DIR", &self.dir).with_variable("GIT_WORK_TREE", &self.root)
    }

    /// Whether this is a shallow clone, which lacks the older commits.
    pub fn is_shallow(&self) -> bool {
        self.common_dir.join("shallow").is_file()
    }

    /// Where a shallow clone's history is cut off. It changes when the clone is deepened.
    pub fn shallow_boundary(&self) -> Vec<u8> {
        fs::read(self.common_dir.join("shallow")).unwrap_or_default()
    }

    /// Whether this is a partial clone, which fetches the content of files only when it needs it.
    pub fn is_partial_clone(&self) -> bool {
        let keys = r"^(remote\..*\.promisor|extensions\.partialclone)$";
        self.output(&["config", "--get-regexp", keys]).is_ok()
    }

    /// Whether there are signs of a sparse checkout or of submodules. It does not run git.
    pub fn may_leave_out_files(&self) -> bool {
        self.dir.join("info/sparse-checkout").exists() || self.root.join(".gitmodules").exists()
    }

    /// The branch that is checked out, even if it has no commit yet.
    pub fn branch(&self) -> Option<String> {
        let head = read_line(&self.dir.join("HEAD"))?;
        let branch = if head == REFTABLE_HEAD {
            self.line(&["symbolic-ref", "--quiet", "HEAD"])?
        } else {
            head.strip_prefix("ref: ")?.to_owned()
        };
        branch.strip_prefix("refs/heads/").map(str::to_owned)
    }

    /// The full id of the commit that is checked out.
    pub fn commit(&self) -> Option<String> {
        let head = read_line(&self.dir.join("HEAD"))?;
        let target = match head.strip_prefix("ref: ") {
            Some(name) if head != REFTABLE_HEAD => {
                read_line(&self.common_dir.join(name)).or_else(|| self.packed(name))?
            }
            _ => head,
        };
        if is_object_id(&target) { Some(target) } else { self.resolve("HEAD") }
    }

    /// The id of the commit that `revision` names.
    pub fn resolve(&self, revision: &str) -> Option<String> {
        let verify = |name: &str| {
            self.object_id(&["rev-parse", "--verify", "--quiet", "--end-of-options", name])
        };
        // In two steps, as a suffix would become part of a revision like `:/message`.
        verify(&format!("{}^{{commit}}", verify(revision)?))
    }

    /// The name and email that a commit made here would carry, where they are configured.
    pub fn user(&self) -> (Option<String>, Option<String>) {
        let settings = self.line(&["config", "-z", "--get-regexp", r"^user\.(name|email)$"]);
        let settings = settings.unwrap_or_default();
        let get = |variable, key| {
            let configured = settings.rsplit('\0').find_map(|entry| entry.strip_prefix(key));
            let value = env::var(variable).ok().or_else(|| configured.map(str::to_owned));
            value.filter(|value| !value.is_empty())
        };
        (get("GIT_AUTHOR_NAME", "user.name\n"), get("GIT_AUTHOR_EMAIL", "user.email\n"))
    }

    /// This work tree's own git directory.
    pub(crate) fn dir(&self) -> &Path {
        &self.dir
    }

    /// A runner that takes no optional lock and fetches nothing.
    pub(crate) fn reader(&self) -> Runner {
        self.runner().read_only()
    }

    /// What git prints when it is run with `args` and succeeds.
    pub fn output(&self, args: &[&str]) -> Result<Vec<u8>, Error> {
        self.reader().output(args)
    }

    /// The id that git prints when it is run with `args`.
    pub(crate) fn object_id(&self, args: &[&str]) -> Option<String> {
        self.line(args).filter(|id| is_object_id(id))
    }

    fn line(&self, args: &[&str]) -> Option<String> {
        Some(str::from_utf8(&self.output(args).ok()?).ok()?.trim_end().to_owned())
    }

    fn packed(&self, name: &str) -> Option<String> {
        let refs = fs::read(self.common_dir.join("packed-refs")).ok()?;
        let end = memchr::memmem::find(&refs, format!(" {name}\n").as_bytes())?;
        let id = refs[..end].rsplit(|&byte| byte == b'\n').next()?;
        String::from_utf8(id.to_vec()).ok()
    }
}

/// The git directory that `.git` in `root` is, or points to.
pub(crate) fn repository_of(root: &Path) -> Option<PathBuf> {
    let marker = root.join(".git");
    let dir = match read_line(&marker) {
        Some(pointer) => root.join(pointer.strip_prefix("gitdir: ")?),
        None => marker,
    };
    dir.canonicalize().ok().filter(|dir| is_repository(dir))
}

pub(crate) fn is_repository(dir: &Path) -> bool {
    let is_head = |head: String| head.starts_with("ref: refs/") || is_object_id(&head);
    read_line(&dir.join("HEAD")).is_some_and(is_head) && {
        let common = dir.join(read_line(&dir.join("commondir")).unwrap_or_default());
        common.join("objects").is_dir() && common.join("refs").is_dir()
    }
}

/// Whether `text` is a full SHA-1 or SHA-256 object id, and so safe to hand to git.
pub(crate) fn is_object_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The records of git's `-z` output that are UTF-8; other paths are passed over.
pub fn records(output: &[u8]) -> impl Iterator<Item = &str> {
    let records = output.split(|&byte| byte == 0).filter(|record| !record.is_empty());
    records.filter_map(|record| str::from_utf8(record).ok())
}

/// A path that git printed.
pub(crate) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

fn read_line(path: &Path) -> Option<String> {
    let text = path.is_file().then(|| fs::read_to_string(path))?.ok()?;
    Some(text.trim_end_matches(['\r', '\n']).to_owned())
}
