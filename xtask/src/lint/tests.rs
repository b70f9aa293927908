//! Each rule fails on an offender planted in a real, otherwise sound workspace.

use std::process::Command;

use tempfile::TempDir;

use super::rules::{self, PURITY};
use super::workspace::Workspace;

/// Directory, layer and dependencies.
const SOUND: [(&str, &str, &[&str]); 12] = [
    ("chain", "invariant", &[]),
    ("gates", "invariant", &["chain"]),
    ("permits", "authority", &["chain"]),
    ("verify", "authority", &["permits"]),
    ("keys", "authority", &["permits"]),
    ("cycle", "kernel", &["permits"]),
    ("ledger", "memory", &["gates", "permits"]),
    ("agent", "agent", &["cycle", "ledger"]),
    ("probe", "research", &["gates"]),
    ("lab", "research", &["chain"]),
    ("mcp", "edge", &["ledger", "lab"]),
    ("cli", "edge", &["agent", "keys", "mcp", "probe"]),
];

struct Planted(TempDir);

impl Planted {
    fn new() -> Self {
        let planted = Self(TempDir::new().unwrap());
        planted.edit("Cargo.toml", |_| "[workspace]\nmembers = ['crates/*']\nlints = {}".into());
        for (name, layer, dependencies) in SOUND {
            let manifest = format!(
                "lints.workspace = true\n[package]\nname = '{}'\nmetadata.holo.layer = '{layer}'\n",
                package(name)
            );
            planted.edit(&format!("crates/{name}/Cargo.toml"), |_| manifest);
            planted.edit(&format!("crates/{name}/src/lib.rs"), |_| PURITY.into());
            for dependency in dependencies {
                planted.depend(name, "dependencies", dependency);
            }
        }
        planted
    }

    fn edit(&self, path: &str, change: impl FnOnce(String) -> String) -> &Self {
        let path = self.0.path().join(path);
        fs_err::create_dir_all(path.parent().unwrap()).unwrap();
        fs_err::write(&path, change(fs_err::read_to_string(&path).unwrap_or_default())).unwrap();
        self
    }

    fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        self.edit(path, |text| text.replace(old, new))
    }

    /// Always under another name and optional, neither of which may hide it.
    fn depend(&self, from: &str, table: &str, to: &str) -> &Self {
        let (name, optional) = (package(to), table != "dev-dependencies");
        self.edit(&format!("crates/{from}/Cargo.toml"), |text| {
            format!("{text}[{table}.{to}]\npackage = '{name}'\npath = '../{to}'\noptional = {optional}\n")
        })
    }

    #[track_caller]
    fn check(&self, expected: &[&str]) {
        let offences = rules::check(&Workspace::read(self.0.path()).unwrap());
        assert_eq!(offences.iter().map(|offence| &offence.fact).collect::<Vec<_>>(), expected);
    }
}

fn package(directory: &str) -> String {
    format!("holo-{}", directory.replace("cli", "invariant"))
}

#[test]
fn a_sound_workspace_passes_and_its_tests_may_depend_on_anything() {
    Planted::new().depend("gates", "dev-dependencies", "keys").check(&[]);
}

#[test]
fn no_kind_of_dependency_climbs() {
    for table in ["dependencies", "build-dependencies", "target.'cfg(windows)'.dependencies"] {
        Planted::new()
            .depend("cycle", table, "ledger")
            .check(&["holo-cycle -> holo-ledger: kernel depends on memory, a higher layer"]);
    }
}

#[test]
fn each_layer_may_use_the_one_before_it_and_not_the_one_after() {
    for [lower, higher] in ["kernel", "system", "storage", "memory", "agent"].array_windows() {
        let planted = Planted::new();
        planted.replace("crates/cycle/Cargo.toml", "'kernel'", &format!("'{lower}'"));
        planted.replace("crates/ledger/Cargo.toml", "'memory'", &format!("'{higher}'"));
        planted.depend("ledger", "dependencies", "cycle").check(&[]);
        planted.depend("cycle", "dependencies", "ledger").check(&[&format!(
            "holo-cycle -> holo-ledger: {lower} depends on {higher}, a higher layer"
        )]);
    }
}

#[test]
fn a_layer_is_declared_and_known() {
    for (old, new) in [("metadata.holo.layer", "#"), ("'kernel'", "'kernal'")] {
        let expected = ["holo-cycle has no known layer"];
        Planted::new().replace("crates/cycle/Cargo.toml", old, new).check(&expected);
    }
}

#[test]
fn research_reaches_the_invariant_layer_only() {
    Planted::new().depend("lab", "dependencies", "cycle").check(&[
        "holo-lab -> holo-cycle: a research crate may reach the invariant layer only",
        "holo-lab -> holo-cycle -> holo-permits: a research crate may reach the invariant layer only",
    ]);
}

#[test]
fn only_the_edge_reaches_research() {
    Planted::new().depend("agent", "dependencies", "probe").check(&[
        "holo-agent -> holo-probe: agent depends on research, a higher layer",
        "holo-agent -> holo-probe: only the edge may reach a research crate",
    ]);
    Planted::new()
        .depend("lab", "dependencies", "probe")
        .check(&["holo-lab -> holo-probe: only the edge may reach a research crate"]);
}

#[test]
fn only_the_cli_reaches_keys_by_any_path() {
    Planted::new().depend("ledger", "dependencies", "keys").check(&[
        "holo-agent -> holo-ledger -> holo-keys: only the CLI may reach code that signs",
        "holo-ledger -> holo-keys: only the CLI may reach code that signs",
        "holo-mcp -> holo-ledger -> holo-keys: only the CLI may reach code that signs",
    ]);
}

#[test]
fn a_new_name_is_no_way_out() {
    Planted::new()
        .replace("crates/verify/Cargo.toml", "holo-verify", "verifier")
        .check(&["crates/verify holds the package verifier"]);
}

#[test]
fn every_crate_takes_the_workspace_lints() {
    Planted::new()
        .replace("crates/mcp/Cargo.toml", "lints.workspace = true", "")
        .check(&["holo-mcp does not take the workspace's lints"]);
}

#[test]
fn exactly_the_pure_crates_must_say_so() {
    let planted = Planted::new();
    for (name, ..) in SOUND {
        planted.replace(&format!("crates/{name}/src/lib.rs"), "#!", "// #!");
    }
    let expected = ["chain", "cycle", "gates", "permits", "verify"]
        .map(|name| format!("holo-{name} must be pure, and nothing holds it to that"));
    planted.check(&expected.each_ref().map(String::as_str));
}

#[test]
fn clippy_refuses_each_kind_of_effect_in_a_pure_crate() {
    let effects = [
        ("std::fs::read", "('a'.to_string())"),
        ("std::path::Path::exists", "(\"a\".as_ref())"),
        ("std::process::Command", "::new(\"a\")"),
        ("std::net::TcpStream", "::connect(\"a\")"),
        ("std::env::var", "(\"A\")"),
        ("std::time::SystemTime::now", "()"),
        ("std::hash::RandomState", "::new()"),
    ];
    let calls = effects.map(|(item, call)| format!("let _ = {item}{call};\n")).concat();
    let directory = TempDir::new().unwrap();
    let source = format!("{PURITY}\npub fn offend() {{\n{calls}}}");
    fs_err::write(directory.path().join("offender.rs"), source).unwrap();
    // The offender is only ever linted, never run.
    let clippy = Command::new("clippy-driver")
        .args(["--crate-type=lib", "--emit=metadata", "--out-dir"])
        .args([directory.path(), &directory.path().join("offender.rs")])
        .env("CLIPPY_CONF_DIR", crate::root())
        .output()
        .unwrap();
    let complaints = String::from_utf8_lossy(&clippy.stderr);
    assert!(!clippy.status.success(), "{complaints}");
    for (item, _) in effects {
        assert!(complaints.contains(&format!("`{item}`")), "{item} passed:\n{complaints}");
    }
    assert!(!complaints.contains("clippy.toml"), "a listed path names nothing:\n{complaints}");
}
