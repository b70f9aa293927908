//! Finds a line of a pull request's merge in the pull request's own last commit.
//!
//! A workflow checks out the merge, but GitHub shows annotations on that commit. The lines differ
//! wherever the base branch has edited the file meanwhile.

use holo_evidence::Workspace;
use holo_git::{Object, Objects};
use holo_notes::Finding;
use similar::{DiffOp, TextDiff};

use crate::config::variable;

pub(super) struct PullRequest<'a> {
    workspace: &'a Workspace,
    objects: Objects<'a>,
    head: String,
}

impl<'a> PullRequest<'a> {
    /// The pull request whose merge a workflow has checked out, if this clone has its last commit.
    pub(super) fn checked_out(workspace: &'a Workspace) -> Option<Self> {
        let (git, name) = (workspace.git()?, variable("GITHUB_REF")?.into_string().ok()?);
        let is_merge = name.starts_with("refs/pull/")
            && name.ends_with("/merge")
            && variable("GITHUB_SHA")? == *git.commit()?;
        let head = is_merge.then(|| git.resolve("HEAD^2"))??;
        let objects = Objects::new(Some(git), holo_evidence::MAX_FILE_BYTES);
        Some(Self { workspace, objects, head })
    }

    /// The number of the finding's line there. `None` if only the base branch has that line.
    pub(super) fn line(&self, Finding { file, line, .. }: &Finding) -> Option<usize> {
        let own = match self.objects.get(&self.head, file.as_str()) {
            Ok(Object::File(bytes)) => bytes,
            Ok(_) => return None,
            // A partial clone cannot tell, and most files are the same in both.
            Err(_) => return Some(*line),
        };
        let merged = self.workspace.read(file.as_str()).ok()?;
        let texts = [&own, &merged].map(|bytes| holo_text::decode_lossy(bytes).0);
        let [own, merged] = texts.each_ref().map(|text| text.lines().collect::<Vec<_>>());
        TextDiff::from_slices(&own, &merged).ops().iter().find_map(|op| match *op {
            DiffOp::Equal { old_index, new_index, len }
                if (new_index..new_index + len).contains(&(line - 1)) =>
            {
                Some(old_index + line - new_index)
            }
            _ => None,
        })
    }
}
