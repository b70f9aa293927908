//! Withdraws a proof if the thing may still be in a file that a sparse checkout leaves out.

use holo_evidence::Purpose;

use super::question::{Fate, Proof};
use crate::project::{Project, Role, own_key};

/// Whether the thing may still be in a file that this checkout leaves out. Git lists the paths of
/// those files, so only what they declare is in doubt.
pub(super) fn may_be_left_out(project: &Project<'_>, proof: &Proof) -> bool {
    let (Some(declared), Some(git)) = (&proof.mention.declared, project.workspace.git()) else {
        return false;
    };
    let could_declare = |path: &String| {
        project.is_left_out(path)
            && Role::of(path) != Role::None
            && Purpose::of(path) != Purpose::Unused
    };
    let may_be_elsewhere = || {
        let files = git.committed_files_with(own_key(&declared.name));
        files.map_or(true, |files| files.iter().any(could_declare))
    };
    let is_missing = !matches!(proof.fate, Fate::Changed(_) | Fate::Diverged(_));
    project.is_left_out(proof.mention.path.as_str())
        || is_missing && project.left_out().iter().any(could_declare) && may_be_elsewhere()
}
