//! holo's licences, and the notices that a binary owes to the crates that it was built from.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;

use super::contents::Contents;

pub(super) const THIRD_PARTY: &str = "THIRD-PARTY-NOTICES";

/// How the names of the files that hold notices begin.
const NOTICES: [&str; 6] = ["COPYING", "COPYRIGHT", "LICENCE", "LICENSE", "NOTICE", "UNLICENSE"];
/// Folders that some crates ship, and that no build reads.
const UNUSED: [&str; 4] = ["bindings", "node_modules", "test_data", "tests"];

pub(super) fn own(root: &Path) -> Result<Contents> {
    let mut contents = Contents::default();
    for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
        contents.add_file(name, &root.join(name))?;
    }
    Ok(contents)
}

/// holo's own licences, and one file with those of `dependencies`, in which each text appears once.
pub(super) fn collect<'a>(
    root: &Path,
    dependencies: impl Iterator<Item = &'a Package>,
) -> Result<Contents> {
    let mut users = BTreeMap::<String, Vec<String>>::new();
    for package in dependencies {
        let Package { name, version, authors, manifest_path, .. } = package;
        let licence = package.license.as_deref().unwrap_or("a licence of its own");
        let texts = notices(manifest_path.with_file_name("").as_std_path(), licence, authors)
            .with_context(|| format!("cannot give the notices of {name} {version}"))?;
        for text in texts {
            users.entry(text).or_default().push(format!("{name} {version} ({licence})"));
        }
    }
    let mut sections: Vec<_> = users.into_iter().map(|(text, users)| (users, text)).collect();
    sections.sort_unstable();

    let mut all = fs_err::read_to_string(root.join("packaging/notices.txt"))?;
    for (mut users, text) in sections {
        users.dedup();
        writeln!(all, "\n{:=<80}\n{}\n{:-<80}\n{text}", "", users.join("\n"), "")?;
    }
    let mut contents = own(root)?;
    contents.add(THIRD_PARTY, all);
    Ok(contents)
}

/// The notices in a crate's folder, at any depth: code that it copied keeps its own.
fn notices(dir: &Path, licence: &str, authors: &[String]) -> Result<Vec<String>> {
    let mut walk = ignore::WalkBuilder::new(dir);
    walk.standard_filters(false);
    walk.filter_entry(|entry| !UNUSED.iter().any(|name| entry.file_name() == *name));
    let mut texts = Vec::new();
    for entry in walk.build() {
        let path = entry?.into_path();
        if is_notice(&path) {
            texts.push(String::from_utf8_lossy(&fs_err::read(path)?).trim_end().to_owned());
        }
    }
    if texts.is_empty() {
        let offers_mit = licence.split(" OR ").any(|choice| choice == "MIT");
        ensure!(offers_mit, "it has no licence file, and {licence} cannot be met with MIT's terms");
        let holders = if authors.is_empty() { "its authors".into() } else { authors.join(", ") };
        texts.push(format!(
            "Copyright (c) {holders}\n\nIt comes with no licence file. LICENSE-MIT has its terms."
        ));
    }
    Ok(texts)
}

fn is_notice(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    NOTICES.iter().any(|start| name.starts_with(start))
        && path.extension().is_none_or(|extension| extension != "rs")
        && path.is_file()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The notices of a crate with these files, each of which holds its own name.
    fn notices_of(licence: &str, files: &[&str]) -> Result<Vec<String>> {
        let (dir, mut contents) = (tempfile::tempdir()?, Contents::default());
        for &file in files {
            contents.add(file, file);
        }
        contents.write_into(dir.path())?;
        let mut texts = notices(dir.path(), licence, &["Ada".into()])?;
        texts.sort_unstable();
        Ok(texts)
    }

    #[test]
    fn copied_code_keeps_its_notice() -> Result<()> {
        let kept = ["LICENSE-APACHE-2.0", "NOTICE", "license.md", "third_party/fiat/LICENSE"];
        let left_out = ["README.md", "node_modules/which/LICENSE", "src/license.rs"];
        assert_eq!(notices_of("Apache-2.0", &[&kept[..], &left_out].concat())?, kept);
        Ok(())
    }

    #[test]
    fn a_crate_without_a_file_is_credited_under_mit() -> Result<()> {
        assert!(notices_of("MIT OR Apache-2.0", &[])?[0].starts_with("Copyright (c) Ada\n"));
        Ok(())
    }

    #[test]
    fn other_terms_need_a_file() {
        for licence in ["BSD-3-Clause", "MIT AND Unicode-3.0"] {
            let error = notices_of(licence, &[]).expect_err("its terms cannot be given");
            assert!(error.to_string().contains(licence), "{error}");
        }
    }
}
