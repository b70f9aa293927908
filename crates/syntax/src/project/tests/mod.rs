mod environment;
mod manifests;
mod scripts;
mod settings;
mod subcommands;

use super::{declarations, is_configuration};
use crate::{Declaration, Kind};

/// Asserts all that a file declares of one kind, in any order, each as `name` or `name=value`.
/// A script's value is left out. The file must read the same with a BOM and CRLF.
#[track_caller]
fn check(kind: Kind, path: &str, source: &str, expected: &[&str]) {
    let found = declarations(path, source).unwrap();
    let windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    assert_eq!(declarations(path, &windows).unwrap(), found);

    let spell = |found: &Declaration| match &found.value {
        Some(value) if !matches!(kind, Kind::Script(_)) => format!("{}={value}", found.name),
        _ => found.name.clone(),
    };
    let mut found: Vec<_> = found.iter().filter(|found| found.kind == kind).map(spell).collect();
    let mut expected = expected.to_vec();
    found.sort();
    expected.sort_unstable();
    assert_eq!(found, expected, "in {path}:\n{source}");
}

#[test]
fn configuration_is_known_by_name() {
    let configuration = "package.json a/Makefile GNUmakefile Makefile.am rules.mk .justfile \
        Dockerfile.web web.Dockerfile Gemfile Rakefile lib/a.rake a.gemspec build.gradle.kts \
        go.mod .env .env.production prod.env .nvmrc .editorconfig setup.cfg requirements.in \
        requirements/dev.txt mise-tasks/lint.sh App.csproj .prettierrc block.json \
        nginx.conf.template";
    for path in configuration.split(' ') {
        assert!(is_configuration(path), "{path}");
    }
    let others = "package-lock.json pnpm-lock.yaml Cargo.lock Gemfile.lock packages.lock.json \
        Package.resolved npm-shrinkwrap.json go.sum README.md notes.txt main.rs run.sh env.ts \
        dockerfile.go Makefile.PL Dockerfile.dockerignore docs/requirements.md mise-tasks/.keep";
    for path in others.split(' ') {
        assert!(!is_configuration(path), "{path}");
    }
}

#[test]
fn a_manifest_that_does_not_parse_is_an_error() {
    for (path, source) in [
        ("package.json", "{\n\"scripts\": "),
        ("Cargo.toml", "\n[package"),
        ("Taskfile.yml", "tasks:\n  a: *b"),
        ("pom.xml", "<project>\n</other>"),
    ] {
        assert_eq!(declarations(path, source).unwrap_err().line(), 2, "{path}");
    }
    assert_eq!(declarations("package-lock.json", "{"), Ok(Vec::new()));
}

#[test]
fn deep_xml_needs_no_deep_stack() {
    let source = format!("{}<module>b</module>{}", "<a>".repeat(50_000), "</a>".repeat(50_000));
    check(Kind::Workspace, "pom.xml", &source, &["b"]);
}
