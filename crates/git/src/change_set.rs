//! The changes that a check is about: where they start, and whether they end in the work tree or
//! in what is staged.

use foldhash::HashSet;

use crate::{Error, Git, Staged};

/// The changes from some commits to the work tree, or to what is staged. The default has no start,
/// and so is all that ever happened.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ChangeSet {
    /// Where they start. What was already so in any of these is not their doing.
    pub bases: Vec<Base>,
    /// Where they end, unless that is the work tree.
    pub staged: Option<Staged>,
}

/// A commit that changes are counted from.
#[derive(Debug)]
#[non_exhaustive]
pub struct Base {
    /// Its id.
    pub commit: String,
    /// Where the checked-out work left its line, as far as this clone shows. Failing that, itself.
    pub fork: String,
    /// Whether a shallow clone lacks commits that lead from it to the checked-out one.
    pub is_cut_off: bool,
    /// The commits behind the changes' end that it does not have.
    pub(crate) later: HashSet<String>,
}

impl ChangeSet {
    /// The changes after all of `commits`, which are full ids.
    pub fn since(git: &Git, commits: impl IntoIterator<Item = String>) -> Result<Self, Error> {
        let bases = commits.into_iter().map(|commit| Base::new(git, commit));
        Ok(Self { bases: bases.collect::<Result<_, _>>()?, staged: None })
    }

    /// Ends them in what is staged. If they had no start, they are those of the next commit.
    pub fn until(mut self, git: &Git, staged: Staged) -> Result<Self, Error> {
        if self.bases.is_empty() {
            for commit in &staged.parents {
                let later = commits_after(git, commit, &staged.parents)?;
                let (commit, fork) = (commit.clone(), commit.clone());
                self.bases.push(Base { commit, fork, is_cut_off: false, later });
            }
        }
        Ok(Self { staged: Some(staged), ..self })
    }

    /// Whether `commit`, which is behind the checked-out one, is among them.
    pub fn includes(&self, commit: &str) -> bool {
        self.bases.iter().all(|base| base.later.contains(commit))
    }
}

impl Base {
    fn new(git: &Git, commit: String) -> Result<Self, Error> {
        let later = commits_after(git, &commit, &["HEAD"])?;
        let boundary = git.shallow_boundary();
        let is_cut_off = String::from_utf8_lossy(&boundary).lines().any(|id| later.contains(id));
        let fork = git.merge_base(&commit, "HEAD").unwrap_or_else(|| commit.clone());
        Ok(Self { commit, fork, is_cut_off, later })
    }
}

fn commits_after(
    git: &Git,
    base: &str,
    tips: &[impl AsRef<str>],
) -> Result<HashSet<String>, Error> {
    let tips: Vec<_> = tips.iter().map(AsRef::as_ref).collect();
    let listing =
        git.reader().text(&[&["rev-list"], &tips[..], &["--not", base, "--"]].concat())?;
    Ok(listing.lines().map(str::to_owned).collect())
}
