//! What the engine's source must not contain.

use std::fs;

/// A forbidden fragment, and the files that alone may hold it.
const RULES: &[(&str, &[&str])] = &[
    // No time, and nothing that runs by itself.
    ("sleep", &[]),
    ("std::time", &[]),
    ("jiff", &[]),
    ("Timer", &[]),
    ("interval", &[]),
    ("cadence", &[]),
    ("thread::", &[]),
    ("async ", &[]),
    ("while ", &[]),
    ("loop {", &["outbox.rs"]),
    // One runner, one dispatcher, one resolver of identity.
    ("Lease::new", &["kernel.rs"]),
    ("Phase::", &["kernel.rs"]),
    ("Door {", &["dispatch.rs"]),
    ("key::ROOTS", &["kernel.rs", "view.rs"]),
    ("Workflow", &[]),
    // Nothing else moves a debt or touches the policy.
    (".flux =", &["kernel.rs"]),
    (".flux -=", &[]),
    (".coh =", &["kernel.rs"]),
    (".coh -=", &[]),
    ("key::POLICY", &["dispatch.rs", "engine.rs", "probe.rs", "view.rs"]),
    // No decision reads the projection, and nothing comes from a host.
    (".project(", &[]),
    ("holo_agent", &[]),
    ("holo_ledger", &[]),
    ("holo_store", &[]),
];

fn offences(file: &str, source: &str) -> Vec<&'static str> {
    let code: String = source.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let broken = RULES.iter().filter(|(text, only)| code.contains(text) && !only.contains(&file));
    broken.map(|&(text, _)| text).collect()
}

#[test]
fn the_source_is_clean() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap();
    let files: Vec<_> = files.map(Result::unwrap).collect();
    assert!(files.iter().any(|file| file.file_name() == "kernel.rs"));
    for file in files {
        let (name, source) = (file.file_name(), fs::read_to_string(file.path()).unwrap());
        assert_eq!(offences(name.to_str().unwrap(), &source), [""; 0], "in {name:?}");
    }
}

#[test]
fn a_planted_offender_is_caught() {
    let planted = "fn tick() { loop { std::thread::sleep(PERIOD); books.debts.flux -= 1; } }";
    let source = format!("{}{planted}", include_str!("../../src/root.rs"));
    assert_eq!(offences("root.rs", &source), ["sleep", "thread::", "loop {", ".flux -="]);
}
