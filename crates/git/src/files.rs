//! Lists a work tree's files: all of them, the changed ones, or the ignored ones.

use std::path::PathBuf;

use foldhash::HashSet;

use crate::{Error, Git, records};

impl Git {
    /// The tracked files that have not been deleted, and the untracked ones that are not ignored.
    /// A file that a sparse checkout leaves out is listed, and a submodule is one entry.
    pub fn files(&self) -> Result<Vec<String>, Error> {
        let listing = self.output(&[
            "ls-files",
            "-z",
            "-t",
            "--cached",
            "--others",
            "--deleted",
            "--exclude-standard",
        ])?;
        // Each record is a letter, a space and the path. A deleted file has two, one with `R`.
        let deleted: HashSet<_> =
            records(&listing).filter_map(|record| record.strip_prefix("R ")).collect();
        let paths = records(&listing).filter_map(|record| record.get(2..));
        let present = paths.filter(|path| !deleted.contains(path));
        Ok(present.map(|path| path.trim_end_matches('/').to_owned()).collect())
    }

    /// The files with uncommitted changes, untracked ones included.
    pub fn changed_files(&self) -> Result<Vec<String>, Error> {
        let status = self.output(&[
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=dirty",
        ])?;
        // Each record is two status letters, a space and the path.
        let paths = records(&status).filter_map(|record| record.get(3..));
        Ok(paths.map(|path| path.trim_end_matches('/').to_owned()).collect())
    }

    /// The files of the commit or tree `id` that may be otherwise on disk. One that a sparse
    /// checkout leaves out is not among them.
    pub fn differing_on_disk(&self, id: &str) -> Result<HashSet<String>, Error> {
        let options = ["-z", "--name-only", "--no-renames", "--ignore-submodules"];
        let changed = self.output(&[&["diff-index"], &options[..], &[id, "--"]].concat())?;
        let mut differing: HashSet<_> = records(&changed).map(str::to_owned).collect();
        // Git does not look at a file marked `S`, skip-worktree, or `h`, assume-unchanged.
        for record in records(&self.output(&["ls-files", "-z", "-v"])?) {
            match record.split_once(' ') {
                Some(("S" | "s", path)) if !self.root().join(path).exists() => {
                    differing.remove(path);
                }
                Some(("S" | "s" | "h", path)) => {
                    differing.insert(path.to_owned());
                }
                _ => {}
            }
        }
        Ok(differing)
    }

    /// The files that are tracked although an ignore rule matches them.
    pub fn tracked_but_ignored(&self) -> Result<Vec<PathBuf>, Error> {
        let files = self.output(&["ls-files", "-z", "--cached", "-i", "--exclude-standard"])?;
        Ok(records(&files).map(PathBuf::from).collect())
    }

    /// The files of the checked-out commit that have `word`, even those that are not on disk.
    pub fn committed_files_with(&self, word: &str) -> Result<Vec<String>, Error> {
        let args =
            ["grep", "--no-color", "--no-recurse-submodules", "-lzIFw", "-e", word, "HEAD", "--"];
        let output = self.reader().command(&args).output()?;
        // It exits 1 both on finding nothing and on lacking a file, as in a partial clone.
        if !output.stderr.is_empty() {
            return Err(Error(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
        }
        let paths = records(&output.stdout).filter_map(|record| record.strip_prefix("HEAD:"));
        Ok(paths.map(str::to_owned).collect())
    }

    /// Those of `paths` that an ignore rule matches, as a file or as a directory.
    /// They need not exist, and must not lead through a symbolic link.
    pub fn ignored<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> HashSet<String> {
        // The `./` keeps a name that starts with `:` from being read as pathspec magic.
        let requests = paths.into_iter().flat_map(|path| ["./", path, "\0./", path, "/\0"]);
        let args = ["check-ignore", "--stdin", "-z", "--no-index"];
        let matched =
            self.reader().filter(&args, &requests.collect::<String>()).unwrap_or_default();
        let paths = records(&matched).filter_map(|path| path.strip_prefix("./"));
        paths.map(|path| path.trim_end_matches('/').to_owned()).collect()
    }
}
