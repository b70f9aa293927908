//! What embedding the verifier costs: everything that Cargo would build for it on this platform.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::rules::Offence;

const VERIFIER: &str = "holo-verify";
/// Few enough for one person to audit. The verifier itself, macros and build scripts all count.
const MAX_CRATES: usize = 45;
/// Parts of crate names, and what a crate with such a name is.
const UNWANTED: [(&str, &str); 8] = [
    ("sqlite", "a database"),
    ("tokio", "an async runtime"),
    ("async-", "an async runtime"),
    ("futures", "an async runtime"),
    ("smol", "an async runtime"),
    ("clap", "a command-line parser"),
    ("holo-keys", "code that signs"),
    ("ssh-key", "code that signs"),
];

/// Each crate as `name version`. `cargo metadata` would add what other members' features turn on.
pub(super) fn read(root: &Path) -> Result<BTreeSet<String>> {
    let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    let tree = Command::new(cargo)
        .args(["tree", "--package", VERIFIER, "--edges", "normal,build", "--prefix", "none"])
        .current_dir(root)
        .output()?;
    ensure!(tree.status.success(), "cargo tree failed: {}", String::from_utf8_lossy(&tree.stderr));
    let name = |line: &str| line.split(" (").next().unwrap_or(line).to_owned();
    Ok(String::from_utf8(tree.stdout)?.lines().map(name).collect())
}

pub(super) fn check(crates: &BTreeSet<String>) -> Vec<Offence> {
    let unwanted = crates.iter().filter_map(|name| {
        let (_, what) = UNWANTED.iter().find(|(part, _)| name.contains(part))?;
        Some(format!("{VERIFIER} pulls in {name}, which is {what}"))
    });
    let too_many = (crates.len() > MAX_CRATES).then(|| {
        format!("{VERIFIER} takes {} crates, and the limit is {MAX_CRATES}", crates.len())
    });
    let fix =
        format!("`cargo tree -p {VERIFIER}` shows the way in; drop it, or turn off a feature");
    unwanted.chain(too_many).map(|fact| Offence { fact, fix: fix.clone() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(crates: impl IntoIterator<Item = String>) -> Vec<String> {
        check(&crates.into_iter().collect()).into_iter().map(|offence| offence.fact).collect()
    }

    #[test]
    fn the_limit_is_exact() {
        let many = |count: usize| (0..count).map(|n| format!("crate{n} v1.0.0"));
        assert_eq!(facts(many(45)), [""; 0]);
        assert_eq!(facts(many(46)), ["holo-verify takes 46 crates, and the limit is 45"]);
    }

    #[test]
    fn each_unwanted_kind_is_named() {
        for name in ["libsqlite3-sys", "tokio", "clap_builder", "holo-keys"] {
            let facts = facts([format!("{name} v1.0.0"), "serde v1.0.0".to_owned()]);
            assert!(matches!(&facts[..], [fact] if fact.contains(name)), "{facts:?}");
        }
    }

    #[test]
    fn indirect_dependencies_count_and_those_of_tests_do_not() {
        let crates = read(crate::root()).unwrap();
        assert!(crates.iter().any(|name| name.starts_with("curve25519-dalek v")));
        assert_eq!(facts(crates), [""; 0]);
    }
}
