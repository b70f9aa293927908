//! The short help, the full list, and the references that must cover every command.

use std::collections::BTreeSet;

use crate::support::{Repo, assert_has};

/// The commands that a help lists.
fn listed(help: &str) -> BTreeSet<&str> {
    let commands = help.lines().take_while(|&line| line != "Options:");
    commands.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect()
}

#[test]
fn the_help_fits_a_screen_and_says_where_the_rest_is() {
    let repo = Repo::without_git();
    let help = repo.ok(&["--help"]);
    assert!(help.lines().count() < 24, "{help}");
    assert!(help.lines().all(|line| line.chars().count() <= 80), "{help}");
    assert_eq!(listed(&help).len(), 11, "{help}");
    assert!(listed(&help).is_superset(&["init", "remember", "resume", "check"].into()));
    assert_has(help.lines().last().unwrap(), "`holo help --all`");
    assert_eq!([repo.ok(&["-h"]), repo.ok(&["help"]), repo.run(&[]).exits(2).stderr], [&*help; 3]);
}

#[test]
fn the_full_list_and_each_reference_have_every_command() {
    let repo = Repo::without_git();
    let (all, manual) = (repo.ok(&["help", "--all"]), repo.ok(&["manual"]));
    assert_eq!(repo.ok(&["--help", "--all"]), all);
    assert_has(&all, "--store");
    let described = manual.lines().filter_map(|line| line.strip_prefix("### holo "));
    assert_eq!(listed(&all), described.filter(|name| !name.contains(' ')).collect());

    // Completions are made without the help's headings, so they would show a command left out.
    let completions = repo.ok(&["completions", "fish"]);
    let offered = completions.lines().filter(|line| line.contains("needs_command\" -f -a"));
    let offered = offered.filter_map(|line| line.split('"').nth(3));
    let aliases = ["append", "envpath", "help", "local-converge", "log"];
    assert_eq!(listed(&all), offered.filter(|name| !aliases.contains(name)).collect());
    repo.ok(&["manual", "--man", "man1"]);
    for name in listed(&all) {
        assert!(repo.path(format!("man1/holo-{name}.1")).exists(), "{name}");
    }
}
