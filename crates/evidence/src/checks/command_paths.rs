//! Finds the paths in the workspace that a command line names, since its result depends on them.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use crate::Workspace;

/// What parts a file's name from the rest of an argument, a script's line or a list.
const SEPARATORS: &[char] =
    &[';', '&', '|', '<', '>', '(', ')', '=', ',', ':', '@', '\'', '"', '`', '\\'];

/// A script may run a shell in its turn.
const MAX_NESTING: usize = 3;

impl Workspace {
    /// Each path or glob, from the root, that a word of `argv` could be. Most will not exist.
    pub(crate) fn paths_named_by(&self, argv: &[String]) -> BTreeSet<PathBuf> {
        let mut words = BTreeSet::new();
        for argument in argv {
            collect_words(argument, MAX_NESTING, &mut words);
        }
        let from = |dir: &Path| {
            let paths = words.iter().filter_map(|word| self.below_root(dir, word).ok());
            let own = paths.filter(|path| self.disk.refuse_reserved(path).is_ok());
            own.filter(|path| !path.as_os_str().is_empty()).collect::<Vec<_>>()
        };
        let direct = from(self.root());
        // After `cd api` or `-C api`, the other words start from there.
        let entered = direct.iter().map(|path| self.root().join(path)).filter(|dir| dir.is_dir());
        entered.flat_map(|dir| from(&dir)).collect::<Vec<_>>().into_iter().chain(direct).collect()
    }

    /// The file in the workspace that `PATH` gives for `program`, as in a virtual environment.
    pub(crate) fn program_on_path(&self, program: &str) -> Option<PathBuf> {
        let folders = env::var_os("PATH")?;
        let mut files =
            env::split_paths(&folders).map(|folder| self.root().join(folder).join(program));
        self.below_root(self.root(), files.find(|file| file.is_file())?.to_str()?).ok()
    }
}

fn collect_words(text: &str, nesting: usize, words: &mut BTreeSet<String>) {
    let pieces = text.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
    // A name may itself hold a space or a separator.
    let wholes = [text].into_iter().chain(text.split_once('=').map(|(_, value)| value));
    for word in wholes.chain(pieces) {
        let rest = ["$PWD/", "${PWD}/"].iter().find_map(|start| word.strip_prefix(start));
        let attached = word.strip_prefix('-').filter(|flag| !flag.starts_with('-'));
        let spellings = [Some(word), rest, attached.and_then(|flag| flag.get(1..))];
        let spellings = spellings.into_iter().flatten().filter(|word| !word.is_empty());
        words.extend(spellings.map(str::to_owned));
    }
    if nesting > 0 && text.contains(['\'', '"', '\\']) {
        for word in shell_words::split(text).unwrap_or_default() {
            collect_words(word.trim_end_matches([';', ')']), nesting - 1, words);
        }
    }
}
