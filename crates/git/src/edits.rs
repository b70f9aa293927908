//! Lists the commits that edited some files, and the files that differ between two commits.

use std::io::{self, BufRead, BufReader, Write};
use std::ops::ControlFlow;
use std::process::Stdio;

use crate::worktree::is_object_id;
use crate::{BlobId, Error, Git};

/// With more paths than this, it is quicker to list every edit than to match each against them.
const MAX_PATHSPECS: usize = 200;

/// One commit, and the files that it edited.
#[derive(Debug, Clone)]
pub struct Edit {
    /// The commit's full id.
    pub commit: String,
    /// The ids of its parents. The first commit of a shallow clone seems to have none.
    pub parents: Vec<String>,
    /// The files. For a merge, only those that differ from every parent.
    pub paths: Vec<String>,
}

/// A file that two commits do not have alike.
#[derive(Debug, Clone)]
pub struct Difference {
    /// The file.
    pub path: String,
    /// Its content in the older commit, if that has it.
    pub before: Option<BlobId>,
    /// Its content in the newer one.
    pub after: Option<BlobId>,
}

impl Git {
    /// Visits the commits after `start` and up to `end` that edit any of `paths`, newest first,
    /// until `visit` breaks. Edits of other files may be among them.
    ///
    /// Every side of a merge is followed, so a file's edits do not depend on the other paths.
    pub fn edits(
        &self,
        start: Option<&str>,
        end: &str,
        paths: &[&str],
        visit: impl FnMut(Edit) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        if !start.into_iter().chain([end]).all(is_object_id) {
            return Err(Error("it was not given the ids of commits".into()));
        }
        let range = start.map_or(end.to_owned(), |start| format!("{start}..{end}"));
        // Git reads the paths as lines, so one with a line break cannot be asked for.
        let can_filter = paths.len() <= MAX_PATHSPECS && !paths.concat().contains(['\n', '\r']);
        let lines = [&[range.as_str(), "--"][..], if can_filter { paths } else { &[] }].concat();
        let mut log = self.reader().command(&[
            "--literal-pathspecs",
            "-c",
            "log.follow=false",
            "log",
            "--stdin",
        ]);
        log.args(["--full-history", "-c", "--raw", "-z", "--no-renames", "--no-show-signature"]);
        log.args(["--no-color", "--format=%H %P"]);
        let mut child =
            log.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        // Git reads all of its input before it prints anything.
        let input = lines.join("\n") + "\n";
        let written = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
        let flow = child.stdout.take().map(|out| visit_each(BufReader::new(out), visit));
        let has_stopped = matches!(flow, Some(Ok(ControlFlow::Break(()))));
        if has_stopped {
            let _ = child.kill();
        }
        let has_finished = child.wait()?.success();
        written.transpose()?;
        flow.transpose()?;
        if has_stopped || has_finished {
            Ok(())
        } else {
            Err(Error("it could not read the history".into()))
        }
    }

    /// The files that differ between two commits.
    pub fn differences(&self, old: &str, new: &str) -> Result<Vec<Difference>, Error> {
        if !is_object_id(old) || !is_object_id(new) {
            return Err(Error("it was not given two commits to compare".into()));
        }
        let output = self.output(&["diff-tree", "-r", "-z", "--no-renames", old, new, "--"])?;
        // Each is two records: `:MODE MODE BEFORE AFTER STATUS`, and the path.
        let records: Vec<_> = output.split(|&byte| byte == 0).collect();
        let parse = |pair: &[&[u8]]| {
            let mut ids = str::from_utf8(pair[0]).ok()?.split(' ').skip(2).map(BlobId::parse);
            let path = str::from_utf8(pair[1]).ok()?.to_owned();
            Some(Difference { path, before: ids.next()?, after: ids.next()? })
        };
        Ok(records.chunks_exact(2).filter_map(parse).collect())
    }
}

// A commit is a record of ids. Each of its edits is a record that starts with `:`, then the path.
fn visit_each(
    output: impl BufRead,
    mut visit: impl FnMut(Edit) -> ControlFlow<()>,
) -> io::Result<ControlFlow<()>> {
    let mut records = output.split(0);
    let mut current: Option<Edit> = None;
    while let Some(record) = records.next().transpose()? {
        let record = String::from_utf8_lossy(record.trim_ascii());
        if record.starts_with(':') {
            let path = records.next().transpose()?.unwrap_or_default();
            if let Some(edit) = &mut current {
                edit.paths.extend(String::from_utf8(path));
            }
        } else if !record.is_empty() {
            let mut ids = record.split(' ').map(str::to_owned);
            let commit = ids.next().unwrap_or_default();
            let next = Edit { commit, parents: ids.collect(), paths: Vec::new() };
            if current.replace(next).is_some_and(|edit| visit(edit).is_break()) {
                return Ok(ControlFlow::Break(()));
            }
        }
    }
    Ok(current.map_or(ControlFlow::Continue(()), visit))
}
