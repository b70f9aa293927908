//! Tells which files stay on this machine, because git would not carry their content.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashMap;
use holo_git::Git;
use holo_receipts::WorkspacePath;
use ignore::gitignore::Gitignore;

use crate::{Workspace, tree};

/// Git is asked about this many paths one by one, and then lists them all.
const ASKED_SINGLY: usize = 8;

/// The files of a workspace whose content git would not carry. It remembers its answers, so
/// keep one for a single operation only.
#[derive(Debug)]
pub struct Unshared<'a> {
    workspace: &'a Workspace,
    answers: HashMap<WorkspacePath, bool>,
    all_carried: Option<BTreeSet<String>>,
}

impl Workspace {
    /// Whether git would not carry the content of `path`: it is ignored, encrypted or overlooked,
    /// or is a link to such a file. Where git cannot say, the `.gitignore` files decide.
    pub fn is_ignored(&self, path: &WorkspacePath) -> bool {
        self.unshared().contains(path)
    }

    /// The same question, for many paths.
    pub fn unshared(&self) -> Unshared<'_> {
        Unshared { workspace: self, answers: HashMap::default(), all_carried: None }
    }
}

impl Unshared<'_> {
    /// See [`Workspace::is_ignored`].
    pub fn contains(&mut self, path: &WorkspacePath) -> bool {
        if let Some(&answer) = self.answers.get(path) {
            return answer;
        }
        let root = self.workspace.root();
        let real = root.join(path.as_str()).canonicalize().ok();
        let real = real.and_then(|real| tree::citable(real.strip_prefix(root).ok()?.to_owned()));
        let answer = match real {
            Some(real) => self.ask_git(real.as_str()).unwrap_or_else(|| matches_rule(root, &real)),
            None => matches_rule(root, path),
        };
        self.answers.insert(path.clone(), answer);
        answer
    }

    fn ask_git(&mut self, path: &str) -> Option<bool> {
        let git = self.workspace.git()?;
        if self.all_carried.is_none() && self.answers.len() >= ASKED_SINGLY {
            self.all_carried = git.carried(".").ok();
        }
        is_left_behind(git, path, self.all_carried.as_ref())
    }
}

/// A file in a nested repository has to pass that one's rules, and the outer one's.
fn is_left_behind(git: &Git, path: &str, listed: Option<&BTreeSet<String>>) -> Option<bool> {
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    let nested = folders.find(|folder| git.root().join(folder).join(".git").exists());
    let own = nested.unwrap_or(path);
    let is_carried = match listed {
        Some(files) => has(files, own),
        None => has(&git.carried(own).ok()?, own),
    };
    match nested {
        Some(folder) if is_carried => {
            let inner = Workspace::at(&git.root().join(folder)).ok()?;
            is_left_behind(inner.git()?, &path[folder.len() + 1..], None)
        }
        _ => Some(!is_carried),
    }
}

/// Whether `path` is one of `files`, or a folder above one.
fn has(files: &BTreeSet<String>, path: &str) -> bool {
    let folder = format!("{path}/");
    let first_below = files.range(folder.clone()..).next();
    files.contains(path) || first_below.is_some_and(|file| file.starts_with(&folder))
}

fn matches_rule(root: &Path, path: &WorkspacePath) -> bool {
    let file = root.join(path.as_str());
    let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    let mut verdicts = folders.map(|folder| {
        let (rules, _) = Gitignore::new(folder.join(".gitignore"));
        let verdict = rules.matched_path_or_any_parents(&file, file.is_dir());
        (!verdict.is_none()).then(|| verdict.is_ignore())
    });
    verdicts.find_map(|verdict| verdict).unwrap_or(false)
}
