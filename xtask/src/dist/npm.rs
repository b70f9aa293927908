//! The npm packages: a launcher for all platforms, which depends optionally on one binary for each.
//! npm installs only the binary that fits, so no script has to run or download anything.

use anyhow::Result;
use serde_json::{Value, json};

use super::contents::Contents;
use super::platform::{Os, PLATFORMS, Platform};
use super::{Artifact, NAME, Release};

pub(super) fn pack_launcher(Release { root, package, .. }: &Release) -> Result<Artifact> {
    let source = root.join("packaging/npm");
    let mut contents = super::licences::own(root)?;
    for name in ["README.md", "holo.js"] {
        contents.add_file(name, &source.join(name))?;
    }
    let binaries = PLATFORMS.iter().map(|platform| (binary_name(platform), json!(package.version)));
    let manifest = json!({
        "name": NAME,
        "version": package.version,
        "description": package.description,
        "keywords": package.keywords,
        "license": package.license,
        "type": "commonjs",
        "bin": { "holo": "holo.js" },
        "engines": { "node": ">=20" },
        "optionalDependencies": binaries.collect::<Value>(),
    });
    pack(format!("{NAME}-{}.tgz", package.version), &manifest, contents)
}

pub(super) fn pack_binary(release: &Release) -> Result<Artifact> {
    let Release { package, platform, binaries, licences, .. } = release;
    let mut contents = licences.clone();
    contents.add_program(platform.holo(), &binaries.holo)?;
    let mut manifest = json!({
        "name": binary_name(platform),
        "version": package.version,
        "description": format!("The binary of {NAME} for {}", platform.target),
        "license": package.license,
        "os": [node_os(platform)],
        "cpu": [platform.cpu],
        // Yarn would otherwise keep it in a zip file, from which it cannot be run.
        "preferUnplugged": true,
    });
    if platform.os == Os::Linux {
        manifest["libc"] = json!(["glibc"]);
    }
    let file = format!("{NAME}-{}-{}-{}.tgz", node_os(platform), platform.cpu, package.version);
    pack(file, &manifest, contents)
}

fn pack(name: String, manifest: &Value, mut contents: Contents) -> Result<Artifact> {
    contents.add("package.json", format!("{manifest:#}\n"));
    Ok(Artifact { name, bytes: contents.to_tarball("package")? })
}

/// In a scope, so that nobody else can publish the name of a platform that is added later.
fn binary_name(platform: &Platform) -> String {
    format!("@{NAME}/{}-{}", node_os(platform), platform.cpu)
}

fn node_os(platform: &Platform) -> &'static str {
    match platform.os {
        Os::Linux => "linux",
        Os::Mac => "darwin",
        Os::Windows => "win32",
    }
}
