//! The workspace's crates as `cargo metadata` describes them.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::fmt;
use std::path::Path;

use anyhow::Result;
use cargo_metadata::{DependencyKind, MetadataCommand, Package};
use serde::{Deserialize, Serialize};

pub(super) struct Workspace(BTreeMap<String, Crate>);

pub(super) struct Crate {
    pub(super) name: String,
    /// Its directory, relative to the workspace's root.
    pub(super) directory: String,
    pub(super) layer: Option<Layer>,
    pub(super) inherits_lints: bool,
    /// The path and text of each library or binary root.
    pub(super) roots: Vec<(String, String)>,
    /// Optional, build and platform dependencies count. Those of tests do not: they never ship.
    dependencies: Vec<String>,
}

/// Lowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Layer {
    Invariant,
    Authority,
    Kernel,
    System,
    Storage,
    Memory,
    Agent,
    Research,
    Edge,
}

/// A crate that another one depends on, directly or not.
pub(super) struct Reach<'a> {
    pub(super) target: &'a Crate,
    /// A shortest way there, as `a -> b -> c`.
    pub(super) path: String,
}

impl Workspace {
    pub(super) fn read(root: &Path) -> Result<Self> {
        // No outside crate can lead back in, so the members' own manifests are the whole graph.
        let metadata = MetadataCommand::new().current_dir(root).no_deps().exec()?;
        let read = |package: &Package| {
            Ok((package.name.to_string(), Crate::read(package, metadata.workspace_root.as_ref())?))
        };
        metadata.packages.iter().map(read).collect::<Result<_>>().map(Self)
    }

    pub(super) fn crates(&self) -> impl Iterator<Item = &Crate> {
        self.0.values()
    }

    pub(super) fn dependencies(&self, of: &Crate) -> impl Iterator<Item = &Crate> {
        self.crates().filter(|other| of.dependencies.contains(&other.name))
    }

    /// Every crate that `from` depends on, nearest first.
    pub(super) fn reach(&self, from: &Crate) -> Vec<Reach<'_>> {
        let (mut found, mut visited) = (Vec::new(), HashSet::new());
        let mut queue = VecDeque::from([(from, from.name.clone())]);
        while let Some((at, path)) = queue.pop_front() {
            for target in self.dependencies(at).filter(|target| visited.insert(&target.name)) {
                let path = format!("{path} -> {}", target.name);
                queue.push_back((target, path.clone()));
                found.push(Reach { target, path });
            }
        }
        found
    }
}

impl Crate {
    fn read(package: &Package, root: &Path) -> Result<Self> {
        let relative = |path: &Path| {
            path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/")
        };
        // Cargo reports nothing about lints, so the manifest itself is asked.
        let manifest: serde_json::Value =
            toml::from_str(&fs_err::read_to_string(&package.manifest_path)?)?;
        let mut roots = Vec::new();
        for target in package.targets.iter().filter(|target| target.is_lib() || target.is_bin()) {
            let path = target.src_path.as_std_path();
            roots.push((relative(path), fs_err::read_to_string(path)?));
        }
        let shipped = package
            .dependencies
            .iter()
            .filter(|dependency| dependency.kind != DependencyKind::Development);
        Ok(Self {
            name: package.name.to_string(),
            directory: relative(package.manifest_path.as_std_path().parent().unwrap_or(root)),
            layer: Layer::deserialize(&package.metadata["holo"]["layer"]).ok(),
            inherits_lints: manifest["lints"]["workspace"] == true,
            roots,
            dependencies: shipped.map(|dependency| dependency.name.clone()).collect(),
        })
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
