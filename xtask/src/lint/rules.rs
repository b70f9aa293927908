//! The rules, one function each. Every offence names its fix.

use std::fmt;

use super::workspace::{Crate, Layer, Workspace};

/// Turns the lists in `clippy.toml` on, in a way that no inner `allow` can undo.
pub(super) const PURITY: &str = "#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]";

const CLI: &str = "holo-invariant";
const KEYS: &str = "holo-keys";
const PURE_AUTHORITY: [&str; 2] = ["holo-permits", "holo-verify"];

pub(super) struct Offence {
    pub(super) fact: String,
    pub(super) fix: String,
}

pub(super) fn check(workspace: &Workspace) -> Vec<Offence> {
    let mut offences = Vec::new();
    for member in workspace.crates() {
        offences.extend(named_after_its_directory(member));
        offences.extend(has_a_layer(member));
        offences.extend(depends_downwards(member, workspace));
        offences.extend(research_stays_apart(member, workspace));
        offences.extend(only_the_cli_signs(member, workspace));
        offences.extend(takes_the_workspace_lints(member));
        offences.extend(declares_its_purity(member));
    }
    offences
}

/// Other rules know crates by name, so a renamed crate would slip past them.
fn named_after_its_directory(member: &Crate) -> Option<Offence> {
    let expected = match member.directory.strip_prefix("crates/")? {
        "cli" => CLI.to_owned(),
        name => format!("holo-{name}"),
    };
    (member.name != expected).then(|| Offence {
        fact: format!("{} holds the package {}", member.directory, member.name),
        fix: format!("name the package {expected}"),
    })
}

fn has_a_layer(member: &Crate) -> Option<Offence> {
    member.layer.is_none().then(|| Offence {
        fact: format!("{} has no known layer", member.name),
        fix: format!(
            "under [package.metadata.holo] in {}/Cargo.toml, set `layer` to invariant, authority, \
             kernel, system, storage, memory, agent, research or edge",
            member.directory
        ),
    })
}

/// Direct dependencies suffice: any path that climbs has a step that climbs.
fn depends_downwards(member: &Crate, workspace: &Workspace) -> impl Iterator<Item = Offence> {
    workspace.dependencies(member).filter_map(|other| {
        let (ours, theirs) = member.layer.zip(other.layer)?;
        (theirs > ours).then(|| Offence {
            fact: format!(
                "{} -> {}: {ours} depends on {theirs}, a higher layer",
                member.name, other.name
            ),
            fix: "move the shared type down, or pass it in".into(),
        })
    })
}

fn research_stays_apart(member: &Crate, workspace: &Workspace) -> impl Iterator<Item = Offence> {
    workspace.reach(member).into_iter().filter_map(|reach| {
        let fact = match member.layer.zip(reach.target.layer)? {
            (Layer::Edge, _) | (_, Layer::Invariant) => return None,
            (_, Layer::Research) => "only the edge may reach a research crate",
            (Layer::Research, _) => "a research crate may reach the invariant layer only",
            _ => return None,
        };
        Some(Offence {
            fact: format!("{}: {fact}", reach.path),
            fix: "let an edge crate call both sides and hand the data over".into(),
        })
    })
}

fn only_the_cli_signs(member: &Crate, workspace: &Workspace) -> Option<Offence> {
    let reach = workspace.reach(member).into_iter().find(|reach| reach.target.name == KEYS)?;
    (member.name != CLI).then(|| Offence {
        fact: format!("{}: only the CLI may reach code that signs", reach.path),
        fix: "sign in crates/cli and pass the signed permit down; holo-permits checks it".into(),
    })
}

fn takes_the_workspace_lints(member: &Crate) -> Option<Offence> {
    (!member.inherits_lints).then(|| Offence {
        fact: format!("{} does not take the workspace's lints", member.name),
        fix: format!("put `workspace = true` under [lints] in {}/Cargo.toml", member.directory),
    })
}

fn declares_its_purity(member: &Crate) -> impl Iterator<Item = Offence> {
    let pure = matches!(member.layer, Some(Layer::Invariant | Layer::Kernel))
        || PURE_AUTHORITY.contains(&member.name.as_str());
    let declares = |source: &str| source.lines().any(|line| line == PURITY);
    member.roots.iter().filter(move |(_, source)| pure && !declares(source)).map(|(path, _)| {
        Offence {
            fact: format!("{} must be pure, and nothing holds it to that", member.name),
            fix: format!("add `{PURITY}` to {path}"),
        }
    })
}

impl fmt::Display for Offence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\nhint: {}", self.fact, self.fix)
    }
}
