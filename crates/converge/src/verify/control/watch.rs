//! Watches Python and Node from inside, for an added line that ends the process or skips a test.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use holo_receipts::WorkspacePath;
use serde::Deserialize;
use serde_json::json;

use super::{JAVASCRIPT, Sources, added_lines};
use crate::error::Result;
use crate::files::Changes;
use crate::files::listing::extension;
use crate::verify::Environment;
use crate::verify::runner::with_option;

/// The lines to watch, and the directory for what the watchers need and write.
pub(crate) struct Watch {
    python: Lines,
    node: Lines,
    dir: PathBuf,
}

type Lines = BTreeMap<WorkspacePath, BTreeSet<usize>>;

/// What a watcher saw an added line of `file` do.
#[derive(Deserialize)]
#[serde(tag = "act", rename_all = "snake_case")]
pub(crate) enum Sighting {
    Skip {
        file: String,
    },
    /// It ended a process with success.
    Exit {
        file: String,
        /// The file that the process was started on, unless its code was given inline.
        program: Option<PathBuf>,
    },
}

impl Watch {
    pub(crate) fn new(changes: &Changes, dir: &Path) -> Self {
        let lines = |extensions: &[&str]| {
            let changes = changes.iter().filter(|(path, _)| extensions.contains(&extension(path)));
            let lines = changes.map(|(path, change)| {
                let before = change.before.as_deref().unwrap_or_default();
                (path.clone(), added_lines(before, &change.after))
            });
            lines.collect()
        };
        Self { python: lines(&["py"]), node: lines(&JAVASCRIPT), dir: dir.to_owned() }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.python.is_empty() && self.node.is_empty()
    }

    /// Has each edited Python file among `sources` start the watcher, as a script may well replace
    /// `PYTHONPATH`. Node's is started through the `environment`.
    pub(crate) fn install(
        &self,
        sources: &mut Sources,
        environment: &mut Environment,
    ) -> Result<()> {
        let disk = holo_disk::Disk::default();
        disk.remove(&self.log())?;
        let log = json!(self.log().to_string_lossy());
        let watcher = format!("{}\nwatch({}, {log})", include_str!("watch.py"), json!(self.python));
        for (path, source) in sources.iter_mut().filter(|(path, _)| self.python.contains_key(*path))
        {
            // A JSON string is a Python string too.
            let (watcher, text) = (json!(watcher), json!(source.trim_start_matches('\u{feff}')));
            let shebang = source.lines().next().filter(|line| line.starts_with("#!"));
            let (shebang, name) = (shebang.unwrap_or_default(), json!(format!("edited:{path}")));
            *source = format!(
                "{shebang}\nexec({watcher}, {{}})\nexec(compile({text}, {name}, 'exec'))\n"
            );
        }
        if !self.node.is_empty() {
            let (lines, root) = (json!(self.node), json!(environment.dir.to_string_lossy()));
            let watcher = format!("{}\nwatch({lines}, {root}, {log});", include_str!("watch.cjs"));
            let file = self.dir.join("holo-watch.cjs");
            disk.replace(&file, |_| watcher.clone().into_bytes())?;
            let option = format!("--require {}", json!(file.to_string_lossy()));
            environment.variables.push(with_option("NODE_OPTIONS", &option));
        }
        Ok(())
    }

    pub(crate) fn sightings(&self) -> Vec<Sighting> {
        let log = fs::read_to_string(self.log()).unwrap_or_default();
        log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    fn log(&self) -> PathBuf {
        self.dir.join("holo-sightings.jsonl")
    }
}
