//! The commands that decide: finding one, and running them in order under their limits.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use holo_evidence::{Request, Workspace, command_line, process};
use holo_process::{Ending, Limits};
use holo_receipts::{Citation, WorkspacePath};

use crate::error::{Error, Result};
use crate::verify::confinement;
use crate::{Confinement, Failure, Host, Task};

const MAX_OUTPUT_BYTES: usize = 16 << 20;

/// The checks of the plan's steps, and last the verifier of the whole.
pub(crate) struct Verifier {
    checks: Vec<Check>,
    limits: Limits,
    writable: Vec<PathBuf>,
    pub(crate) confinement: Confinement,
}

struct Check {
    step: Option<String>,
    argv: Vec<String>,
}

/// Where a verifier runs, and what it gets there.
pub(crate) struct Site {
    pub(crate) dir: PathBuf,
    pub(crate) writable: Vec<PathBuf>,
    pub(crate) variables: Vec<(&'static str, OsString)>,
}

impl Verifier {
    pub(crate) fn new(workspace: &Workspace, task: &Task, command: &str) -> Result<Self> {
        let steps = task.plan.checks().map(|(step, command)| (Some(step), command));
        let mut checks = Vec::new();
        for (step, command) in steps.chain([(None, command)]) {
            let request = Request::Check { command: command.into(), watch: Vec::new() };
            if let Citation::Check { argv, .. } = workspace.capture(&request)? {
                checks.push(Check { step: step.map(str::to_owned), argv });
            }
        }
        let mut writable = confinement::tool_places(workspace.root());
        writable.extend_from_slice(&task.writable);
        let limits = Limits { time: task.timeout, output: MAX_OUTPUT_BYTES };
        Ok(Self { checks, limits, writable, confinement: Confinement::probe(task.confine)? })
    }

    /// The verifier of the whole.
    pub(crate) fn command(&self) -> String {
        self.commands().last().unwrap_or_default()
    }

    pub(crate) fn commands(&self) -> impl Iterator<Item = String> {
        self.checks.iter().map(|check| command_line(&check.argv))
    }

    /// The first check that fails, if any does.
    pub(crate) fn run(&self, site: &Site, host: &Host) -> Result<Option<Failure>> {
        let writable = [&self.writable[..], &site.writable].concat();
        let (limits, is_interrupted) = (self.limits, host.is_interrupted);
        for Check { step, argv } in &self.checks {
            let mut command = process::command(&argv[0], &argv[1..], &site.dir);
            command.envs(site.variables.iter().cloned());
            let supervise = || holo_process::supervise(command, limits, is_interrupted);
            let (ending, output) = (self.confinement.run(&writable, supervise)?)
                .map_err(|source| Error::CannotVerify { program: argv[0].clone(), source })?;
            let ending = match ending {
                Ending::Cancelled => return Err(Error::Interrupted),
                Ending::Exited(status) if status.success() => continue,
                Ending::Exited(status) => (status.code())
                    .map_or_else(|| format!("ended by {status}"), |code| format!("exited {code}")),
                Ending::TimedOut => format!("was stopped after {:?}", limits.time),
                Ending::TooMuchOutput => "was stopped after 16 MiB of output".into(),
            };
            let output = output.replace(&format!("{}/", site.dir.display()), "");
            return Ok(Some(Failure::new(step.clone(), command_line(argv), ending, &output)));
        }
        Ok(None)
    }
}

/// The command that runs the tests of the project in `dir`, if it has any among `files`.
pub(crate) fn detect(dir: &Path, files: &[&WorkspacePath]) -> Option<String> {
    let has = |name: &str| dir.join(name).is_file();
    let any = |is: &dyn Fn(&str) -> bool| files.iter().any(|path| is(path.as_str()));
    let is_rust_test = |path: &str| {
        let holds_one = |source: String| source.contains("#[test]") || source.contains("::test");
        path.rsplit('.').next() == Some("rs")
            && fs::read_to_string(dir.join(path)).is_ok_and(holds_one)
    };
    let is_python_test = |path: &str| {
        let stem = path.rsplit('/').next().and_then(|name| name.strip_suffix(".py"));
        stem.is_some_and(|stem| stem.starts_with("test_") || stem.ends_with("_test"))
    };
    if has("Cargo.toml") && any(&is_rust_test) {
        Some("cargo test".into())
    } else if has("go.mod") && any(&|path| path.ends_with("_test.go")) {
        Some("go test ./...".into())
    } else if npm_test(dir).is_some() {
        Some("npm test".into())
    } else if any(&is_python_test) {
        let own = [".venv/bin/python", "venv/bin/python"].into_iter().find(|path| has(path));
        Some(format!("{} -m pytest -q", own.unwrap_or("python3")))
    } else {
        None
    }
}

/// What `npm test` runs, unless that is the placeholder that `npm init` writes.
pub(crate) fn npm_test(dir: &Path) -> Option<String> {
    let bytes = fs::read(dir.join("package.json")).ok()?;
    let package: serde_json::Value = serde_json::from_str(&holo_text::decode(&bytes).ok()?).ok()?;
    let script = package["scripts"]["test"].as_str()?;
    (!script.trim().is_empty() && !script.contains("no test specified")).then(|| script.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detected(files: &[(&str, &str)]) -> Option<String> {
        let dir = tempfile::tempdir().unwrap();
        let write = |&(name, content): &(&str, &str)| {
            fs::write(dir.path().join(name), content).unwrap();
            WorkspacePath::try_from(name.to_owned()).unwrap()
        };
        let paths: Vec<_> = files.iter().map(write).collect();
        detect(dir.path(), &paths.iter().collect::<Vec<_>>())
    }

    #[test]
    fn a_project_has_a_verifier_only_if_it_has_tests() {
        let package = |script: &str| format!("\u{feff}{{\"scripts\": {{\"test\": {script:?}}}}}");
        assert_eq!(detected(&[("Cargo.toml", ""), ("a.rs", "#[test]")]).unwrap(), "cargo test");
        assert_eq!(detected(&[("go.mod", ""), ("a_test.go", "")]).unwrap(), "go test ./...");
        assert_eq!(detected(&[("package.json", &package("jest"))]).unwrap(), "npm test");
        assert_eq!(detected(&[("test_a.py", "")]).unwrap(), "python3 -m pytest -q");

        let placeholder = package("echo \"Error: no test specified\" && exit 1");
        assert_eq!(detected(&[("Cargo.toml", ""), ("a.rs", "fn a() {}")]), None);
        assert_eq!(detected(&[("go.mod", ""), ("a.py", ""), ("package.json", &placeholder)]), None);
    }
}
