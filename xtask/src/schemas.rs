//! Keeps `schemas/` equal to what the types generate.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jsonschema::Validator;

pub(crate) fn write(directory: &Path) -> Result<()> {
    fs_err::create_dir_all(directory)?;
    let files = generate(directory)?;
    for (path, text) in &files {
        fs_err::write(path, text)?;
    }
    strays(directory, &files)?.into_iter().try_for_each(fs_err::remove_file)?;
    println!("schemas: wrote {} files", files.len());
    Ok(())
}

pub(crate) fn check(directory: &Path) -> Result<()> {
    let files = generate(directory)?;
    let mut drift = Vec::new();
    let mut note = |path: &Path, what| {
        drift.push(format!("{} {what}\nhint: run `cargo xtask schemas`", path.display()));
    };
    for (path, text) in &files {
        if !path.exists() {
            note(path, "is missing");
        } else if fs_err::read(path)? != text.as_bytes() {
            note(path, "differs from its type");
        }
    }
    for path in strays(directory, &files)? {
        note(&path, "comes from no type");
    }
    crate::refuse(&drift)?;
    println!("schemas: {} files match their types", files.len());
    Ok(())
}

pub(crate) fn path(directory: &Path, name: &str) -> PathBuf {
    directory.join(format!("{name}.schema.json"))
}

/// Compiles the files, not the types, since the files are what other implementations get.
pub(crate) fn compile(
    directory: &Path,
    names: impl Iterator<Item = &'static str>,
) -> Result<HashMap<&'static str, Validator>> {
    names.map(|name| Ok((name, validator(&path(directory, name))?))).collect()
}

pub(crate) fn validator(path: &Path) -> Result<Validator> {
    let schema = serde_json::from_slice(&fs_err::read(path)?)?;
    jsonschema::validator_for(&schema).with_context(|| path.display().to_string())
}

fn generate(directory: &Path) -> Result<BTreeMap<PathBuf, String>> {
    let mut files = BTreeMap::new();
    let mut signed = holo_permits::schemas();
    for (name, schema) in &mut signed {
        schema.insert("title".into(), format!("holo {name}").into());
        holo_receipts::schemas::tighten(schema);
    }
    let holosim = holo_holosim::documents::schemas();
    for (name, mut schema) in holo_receipts::schemas::all().into_iter().chain(signed).chain(holosim)
    {
        // Any crate in the build can turn on `preserve_order`, and the files must not notice.
        schema.ensure_object().sort_keys();
        schema.ensure_object().values_mut().for_each(serde_json::Value::sort_all_objects);
        files.insert(path(directory, name), serde_json::to_string_pretty(&schema)? + "\n");
    }
    Ok(files)
}

fn strays(directory: &Path, wanted: &BTreeMap<PathBuf, String>) -> Result<Vec<PathBuf>> {
    Ok(crate::list(directory)?.into_iter().filter(|path| !wanted.contains_key(path)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_edited_or_stray_file_is_drift_until_regenerated() {
        let directory = tempfile::tempdir().unwrap();
        let directory = directory.path();
        write(directory).unwrap();
        fs_err::remove_file(path(directory, "claim")).unwrap();
        fs_err::write(path(directory, "entry"), "{}").unwrap();
        fs_err::write(path(directory, "old"), "{}").unwrap();

        let drift = check(directory).unwrap_err().to_string();
        for (name, what) in [("claim", "is missing"), ("entry", "differs"), ("old", "comes from")] {
            assert!(drift.contains(&format!("{name}.schema.json {what}")), "{drift}");
        }
        write(directory).unwrap();
        check(directory).unwrap();
    }
}
