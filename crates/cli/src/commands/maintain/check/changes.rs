//! Turns `--since` and `--staged` into the changes that a check is about.

use holo_codes::ErrorCode;
use holo_evidence::{Error, Workspace};
use holo_git::{ChangeSet, Git};

use crate::failure::Failure;

pub(super) fn select(
    workspace: &Workspace,
    since: &[String],
    is_staged: bool,
) -> Result<ChangeSet, Failure> {
    let changes = workspace.changes_since(since.iter().map(String::as_str));
    let changes = changes.map_err(|error| match &error {
        Error::UnknownRevision { revision } if workspace.git().is_some_and(Git::is_shallow) => {
            let hint = format!("this is a shallow clone; run `{}`", fetch_command(revision));
            Failure::from(error).with_hint(hint)
        }
        _ => error.into(),
    })?;
    if !is_staged {
        return Ok(changes);
    }
    let git = workspace.git().ok_or_else(|| {
        Failure::usage("nothing is staged here, as this is not a git repository")
            .with_hint("leave out --staged to check the files as they are")
    })?;
    let staged = git.staged().map_err(Error::from)?.ok_or_else(|| {
        Failure::bad_input(ErrorCode::UnreadableInput, "the staged files have unresolved conflicts")
            .with_hint("resolve them, and `git add` the files")
    })?;
    Ok(changes.until(git, staged).map_err(Error::from)?)
}

/// What brings `revision` into a shallow clone. That usually has only one branch, so that
/// `--unshallow` would not bring another.
fn fetch_command(revision: &str) -> String {
    let is_commit_id =
        revision.len() >= 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    let wanted = match revision.strip_prefix("origin/") {
        _ if revision.contains(['~', '^']) => return "git fetch --unshallow".to_owned(),
        _ if is_commit_id => revision.to_owned(),
        Some(branch) => format!("{branch}:refs/remotes/{revision}"),
        None => format!("{revision}:{revision}"),
    };
    format!("git fetch --depth=1 origin {}", shell_words::quote(&wanted))
}
