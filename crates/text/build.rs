//! Turns the gitleaks rules that `secrets_scanner` carries into a table, for `credential::catalog`.
//! Reading them when holo starts would take longer than most commands do.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use toml::{Table, Value};

/// Parts of the ids of rules that are left out.
const LEFT_OUT: [&str; 11] = [
    // These count on asking the provider whether a match is real.
    "kingfisher.",
    // These find what is public, or is only an example.
    "-id",
    "-pub-",
    "-public-",
    "my-internal-",
    // Our own rules find these, and know a placeholder from a value.
    "generic-",
    "curl-",
    "private-key",
    "-uri",
    "snowflake-",
    "jwt",
];

fn main() -> Result<(), Box<dyn Error>> {
    let bundle: Table = secrets_scanner::rules::BUNDLED_RULES.parse()?;
    let mut table = String::from("&[\n");
    for rule in bundle.get("rules").and_then(Value::as_array).ok_or("the bundle has no rules")? {
        let text = |key| rule.get(key).and_then(Value::as_str);
        let (Some(id), Some(pattern), None) = (text("id"), text("regex"), text("path")) else {
            continue;
        };
        if LEFT_OUT.iter().any(|part| id.contains(part)) {
            continue;
        }
        let keywords = rule.get("keywords").and_then(Value::as_array).into_iter().flatten();
        let keywords: Vec<_> = keywords.filter_map(Value::as_str).collect();
        let entropy = rule.get("entropy").and_then(Value::as_float).unwrap_or_default();
        let kind = format!("a secret ({})", id.replace('-', " "));
        writeln!(
            table,
            "Rule {{ kind: {kind:?}, keywords: &{keywords:?}, pattern: {pattern:?}, \
            entropy: {entropy:?} }},"
        )?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("catalog.rs"), table + "]")?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
