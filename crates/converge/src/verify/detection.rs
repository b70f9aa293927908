//! Works out the command that runs a project's tests, when the user names none.

use std::fs;
use std::path::Path;

use holo_receipts::WorkspacePath;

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
    } else if npm_script(dir, "test").is_some() {
        Some("npm test".into())
    } else if any(&is_python_test) {
        let own = [".venv/bin/python", "venv/bin/python"].into_iter().find(|path| has(path));
        Some(format!("{} -m pytest -q", own.unwrap_or("python3")))
    } else {
        None
    }
}

/// What `npm run NAME` runs, unless that is the placeholder that `npm init` writes.
pub(crate) fn npm_script(dir: &Path, name: &str) -> Option<String> {
    let bytes = fs::read(dir.join("package.json")).ok()?;
    let package: serde_json::Value = serde_json::from_str(&holo_text::decode(&bytes).ok()?).ok()?;
    let script = package["scripts"][name].as_str()?;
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
