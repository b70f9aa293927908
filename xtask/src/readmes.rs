//! Makes each library's README from its crate documentation, so that its example is a doctest.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Result, ensure};

const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
const FOOTER: &str = "This crate is part of holo, memory for AI agents that can be checked. It is \
                      licensed under [MIT](LICENSE-MIT) or\n[Apache-2.0](LICENSE-APACHE), at your \
                      choice.\n";

pub(crate) fn run(root: &Path, check: bool) -> Result<()> {
    let mut problems = Vec::new();
    for dir in crate::list(&root.join("crates"))? {
        let absent = LICENCES.iter().map(|name| dir.join(name)).filter(|path| !path.exists());
        problems.extend(absent.map(|path| format!("{} must link to the root's", path.display())));

        // The binary's README is the repository's, and the Python package's is about Python.
        let source = fs_err::read_to_string(dir.join("src/lib.rs")).ok();
        let Some(source) = source.filter(|_| !dir.join("pyproject.toml").exists()) else {
            continue;
        };
        let (name, path) = (dir.file_name().unwrap_or_default().display(), dir.join("README.md"));
        match readme(&format!("holo-{name}"), &source) {
            Ok(text) if !check => fs_err::write(path, text)?,
            Ok(text) if fs_err::read_to_string(&path).is_ok_and(|found| found == text) => {}
            Ok(_) => problems.push(format!(
                "{} is out of date\nhint: run `cargo xtask readmes`",
                path.display()
            )),
            Err(error) => problems.push(error.to_string()),
        }
    }
    crate::refuse(&problems)
}

/// The documentation as far as the end of its first example, less what only rustdoc understands.
fn readme(name: &str, source: &str) -> Result<String> {
    let docs = source.lines().map_while(|line| line.strip_prefix("//!"));
    let mut docs = docs.map(|line| line.strip_prefix(' ').unwrap_or(line));
    let mut text = format!("# {name}\n\n");
    for line in docs.by_ref().take_while(|line| !["```", "```no_run"].contains(line)) {
        writeln!(text, "{}", without_links(line))?;
    }
    let example =
        docs.take_while(|&line| line != "```").filter(|line| !line.starts_with("# Ok::<"));
    let example: Vec<_> = example.map(|line| line.trim_start_matches("# ")).collect();
    ensure!(!example.is_empty(), "the crate documentation of {name} has no example");
    Ok(format!("{text}```rust\n{}\n```\n\n{FOOTER}", example.join("\n")))
}

fn without_links(line: &str) -> String {
    let mut parts = line.split("`](");
    let first = parts.next().unwrap_or_default().to_owned();
    let after_target =
        |part: &str| format!("`{}", part.split_once(')').map_or(part, |halves| halves.1));
    let joined = first + &parts.map(after_target).collect::<String>();
    joined.replace("[`", "`").replace("`]", "`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_the_prose_and_the_first_example() {
        let source =
            "//! [`A`] or [`b`](A::b).\n//!\n//! ```\n//! # hidden\n//! shown\n//! ```\n//! More.";
        let expected = format!("# x\n\n`A` or `b`.\n\n```rust\nhidden\nshown\n```\n\n{FOOTER}");
        assert_eq!(readme("x", source).unwrap(), expected);
    }

    #[test]
    fn a_crate_without_an_example_or_with_an_old_readme_is_refused() {
        assert!(readme("x", "//! Only prose.\nmod a;\n//! ```").is_err());

        let root = tempfile::tempdir().unwrap();
        let dir = root.path().join("crates/x");
        fs_err::create_dir_all(dir.join("src")).unwrap();
        fs_err::write(dir.join("src/lib.rs"), "//! ```\n//! shown\n//! ```").unwrap();
        let refusal = run(root.path(), true).unwrap_err().to_string();
        assert!(refusal.contains("out of date") && refusal.contains("LICENSE-MIT"), "{refusal}");

        LICENCES.iter().try_for_each(|name| fs_err::write(dir.join(name), "")).unwrap();
        run(root.path(), false).and_then(|()| run(root.path(), true)).unwrap();
    }
}
