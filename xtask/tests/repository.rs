//! `cargo test` holds the repository to its own checks.

use std::process::Command;

fn check(arguments: &[&str]) {
    let xtask = Command::new(env!("CARGO_BIN_EXE_xtask")).args(arguments).output();
    let output = xtask.expect("xtask starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_crates_keep_their_layers() {
    check(&["lint"]);
}

#[test]
fn the_schemas_match_the_types() {
    check(&["schemas", "--check"]);
}

#[test]
fn the_readmes_match_the_crates() {
    check(&["readmes", "--check"]);
}

#[test]
fn every_boundary_conforms() {
    check(&["conformance"]);
}
