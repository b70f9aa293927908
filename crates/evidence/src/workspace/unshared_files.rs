//! Tells which files stay on this machine, because a commit would not include their content.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use foldhash::HashMap;
use holo_git::Tracking;
use holo_receipts::WorkspacePath;
use ignore::gitignore::Gitignore;

use crate::{Workspace, files};

/// Git is asked about this many paths one by one, and then lists them all.
const ASKED_SINGLY: usize = 8;

type Carried = BTreeMap<String, Tracking>;

/// The files of a workspace whose content a commit would not include. It remembers its answers, so
/// keep one for a single operation only.
#[derive(Debug)]
pub struct Unshared<'a> {
    workspace: &'a Workspace,
    answers: HashMap<WorkspacePath, bool>,
    all_carried: Option<Carried>,
    filters: OnceLock<Vec<String>>,
}

impl Workspace {
    /// Whether a commit would leave out the content of `path`: it is ignored, filtered or
    /// overlooked, is untracked and seems to hold a credential, or is a link to such a file. Where
    /// git cannot say, the `.gitignore` files decide.
    pub fn is_ignored(&self, path: &WorkspacePath) -> bool {
        self.unshared().contains(path)
    }

    /// Answers [`is_ignored`](Self::is_ignored) for many paths, with fewer runs of git.
    pub fn unshared(&self) -> Unshared<'_> {
        Unshared {
            workspace: self,
            answers: HashMap::default(),
            all_carried: None,
            filters: OnceLock::new(),
        }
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
        let real = real.and_then(|real| files::citable(real.strip_prefix(root).ok()?.to_owned()));
        let answer = match real {
            Some(real) => self.ask_git(real.as_str()).unwrap_or_else(|| matches_rule(root, &real)),
            None => matches_rule(root, path),
        };
        self.answers.insert(path.clone(), answer);
        answer
    }

    /// A file in a nested repository has to pass that one's rules, and the outer one's.
    fn ask_git(&mut self, path: &str) -> Option<bool> {
        let git = self.workspace.git()?;
        let filters = self.filters.get_or_init(|| git.filters());
        if self.all_carried.is_none() && self.answers.len() >= ASKED_SINGLY {
            self.all_carried = git.carried(".", filters).ok();
        }
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        let nested = folders.find(|folder| git.root().join(folder).join(".git").exists());
        let own = nested.unwrap_or(path);
        let is_among = |files: &Carried| match files.get(own) {
            // Someone has forgotten to ignore it, and does not mean to commit it.
            Some(Tracking::Untracked) => !self.workspace.looks_secret(Path::new(own)),
            Some(Tracking::Tracked) => true,
            None => has_below(files, own),
        };
        let is_carried = match &self.all_carried {
            Some(files) => is_among(files),
            None => is_among(&git.carried(own, filters).ok()?),
        };
        match nested {
            Some(folder) if is_carried => {
                let inner = Workspace::at(&git.root().join(folder)).ok()?;
                inner.unshared().ask_git(&path[folder.len() + 1..])
            }
            _ => Some(!is_carried),
        }
    }
}

fn has_below(files: &Carried, folder: &str) -> bool {
    let folder = format!("{folder}/");
    files.range(folder.clone()..).next().is_some_and(|(file, _)| file.starts_with(&folder))
}

fn matches_rule(root: &Path, path: &WorkspacePath) -> bool {
    let file = root.join(path.as_str());
    let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    let answer = folders.find_map(|folder| {
        let (rules, _) = Gitignore::new(folder.join(".gitignore"));
        let matched = rules.matched_path_or_any_parents(&file, file.is_dir());
        (!matched.is_none()).then(|| matched.is_ignore())
    });
    answer.unwrap_or(false)
}
