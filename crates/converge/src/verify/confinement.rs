//! Limits where the verifier may write. It may still read anything, and use the network.

use std::path::{Path, PathBuf};
use std::{env, thread};

use serde::Serialize;

use crate::error::{Error, Result};

const DEVICES: [&str; 7] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm"];
/// Not all of cargo's home, which also holds programs and credentials.
const IN_CARGO_HOME: [&str; 5] =
    ["registry", "git", ".package-cache", ".package-cache-mutate", ".global-cache"];
const IN_CACHE_HOME: [&str; 8] =
    ["go-build", "pip", "uv", "node", "yarn", "deno", "sccache", "ccache"];

/// Whether the verifier's writes are limited.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Confinement {
    /// Whether they are.
    pub confined: bool,
    /// Why not, or what the limit misses.
    pub caveat: Option<&'static str>,
}

impl Confinement {
    /// What this system can do, if it is `wanted`.
    pub(crate) fn probe(wanted: bool) -> Result<Self> {
        if wanted { confined(&[], Clone::clone) } else { Ok(Self::none("it was turned off")) }
    }

    /// Does `work`. What it spawns can write only under `writable`, if there is confinement.
    pub(crate) fn run<T: Send>(
        &self,
        writable: &[PathBuf],
        work: impl FnOnce() -> T + Send,
    ) -> Result<T> {
        if self.confined { confined(writable, |_| work()) } else { Ok(work()) }
    }

    fn none(why: &'static str) -> Self {
        Self { confined: false, caveat: Some(why) }
    }
}

/// The devices and caches that test runners write to, less any that would expose `workspace`.
pub(crate) fn tool_dirs(workspace: &Path) -> Vec<PathBuf> {
    let cargo = dir_from_env("CARGO_HOME", ".cargo");
    let mut places: Vec<_> = DEVICES.iter().map(PathBuf::from).collect();
    places.extend(IN_CARGO_HOME.map(|name| cargo.join(name)));
    places.extend(IN_CACHE_HOME.map(|name| dir_from_env("XDG_CACHE_HOME", ".cache").join(name)));
    places.extend([
        dir_from_env("npm_config_cache", ".npm"),
        dir_from_env("GOPATH", "go").join("pkg"),
    ]);
    places.extend([go_cache()].into_iter().chain(env::var_os("GOMODCACHE").map(PathBuf::from)));
    places.retain(|place| place.canonicalize().is_ok_and(|place| !workspace.starts_with(place)));
    places
}

pub(crate) fn go_cache() -> PathBuf {
    let usual = || dir_from_env("XDG_CACHE_HOME", ".cache").join("go-build");
    env::var_os("GOCACHE").map_or_else(usual, PathBuf::from)
}

fn dir_from_env(variable: &str, in_home: &str) -> PathBuf {
    let usual = || env::home_dir().unwrap_or_default().join(in_home);
    env::var_os(variable).filter(|value| !value.is_empty()).map_or_else(usual, PathBuf::from)
}

/// A restriction cannot be lifted, and child processes inherit it, so `work` gets its own thread.
fn confined<T: Send>(
    writable: &[PathBuf],
    work: impl FnOnce(&Confinement) -> T + Send,
) -> Result<T> {
    let restricted = || restrict(writable).map(|confinement| work(&confinement));
    let joined = thread::scope(|scope| scope.spawn(restricted).join());
    joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(Error::Confine)
}

#[cfg(target_os = "linux")]
fn restrict(writable: &[PathBuf]) -> Result<Confinement, String> {
    use landlock::{
        ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules,
    };

    // The first version that covers truncation.
    let writes = AccessFs::from_write(ABI::V3);
    let status = Ruleset::default()
        .handle_access(writes)
        .and_then(Ruleset::create)
        .and_then(|rules| rules.add_rules(path_beneath_rules(writable, writes)))
        .and_then(landlock::RulesetCreated::restrict_self)
        .map_err(|error| error.to_string())?;
    Ok(match status.ruleset {
        RulesetStatus::FullyEnforced => Confinement { confined: true, caveat: None },
        RulesetStatus::PartiallyEnforced => Confinement {
            confined: true,
            caveat: Some("this kernel's Landlock cannot stop a file being truncated"),
        },
        RulesetStatus::NotEnforced => Confinement::none("this kernel has no Landlock"),
    })
}

#[cfg(not(target_os = "linux"))]
#[expect(clippy::unnecessary_wraps, reason = "on Linux it can fail")]
fn restrict(_: &[PathBuf]) -> Result<Confinement, String> {
    Ok(Confinement::none("only Linux has Landlock"))
}
