//! Gradle's scripts and version catalogs, and Maven's `pom.xml`. A library is `group:name`.

use super::xml;
use crate::Kind;
use crate::data::Node;
use crate::project::lines::{first_group, group};
use crate::project::source::{Family, variables};
use crate::project::{Collector, pattern};

pub(in crate::project) fn gradle(source: &str, found: &mut Collector) {
    let code = Family::Jvm.without_comments(source);
    variables::read(Family::Jvm, &code, found);
    // A task's path looks much the same, but starts with a colon or follows `dependsOn`.
    let library = pattern!(
        r"(?:(?i:implementation|api|only|classpath|platform|processor|compile|kapt|ksp)[ (]+",
        r#"["']([\w.-]+:[\w.-]+)(?::([^"':@\s]+))?|["']([\w-]+\.[\w.-]+:[\w.-]+):([^"':@\s]+))"#,
    );
    for captures in library.captures_iter(&code) {
        let version = group(&captures, 2).or(group(&captures, 4)).filter(|v| !v.contains('$'));
        found.add(Kind::Dependency, first_group(&captures).unwrap_or_default(), version);
    }
    let plugin = pattern!(r#"\b(id|kotlin)[ (]+["']([\w.-]+)["'][ )]+version[ (]+["']([^"'$]+)"#);
    for (_, [function, id, version]) in plugin.captures_iter(&code).map(|c| c.extract()) {
        if function == "id" {
            found.add(Kind::Dependency, id, Some(version));
        }
        if function == "kotlin" || id.starts_with("org.jetbrains.kotlin.") {
            found.toolchain("kotlin", [version]);
        }
    }
    let java = pattern!(
        r"(?:jvmToolchain\(|JavaLanguageVersion\.of\(|JavaVersion\.VERSION_",
        r#"|sourceCompatibility\s*=\s*["']?)([0-9][0-9_.]*)"#,
    );
    for captures in java.captures_iter(&code) {
        found.toolchain("java", [&*captures[1].replace('_', ".")]);
    }
}

pub(in crate::project) fn catalog(root: Node<'_>, found: &mut Collector) {
    let versions = root.get("versions");
    for (key, version) in versions.entries() {
        found.add(Kind::Dependency, key, rich_version(version));
    }
    found.toolchain("kotlin", rich_version(versions.get("kotlin")));
    for entry in root.get("libraries").values().chain(root.get("plugins").values()) {
        if let Some(coordinates) = entry.text() {
            let parts = coordinates.rsplit_once(':');
            match parts.filter(|(_, last)| last.starts_with(|c: char| c.is_ascii_digit())) {
                Some((name, version)) => found.add(Kind::Dependency, name, Some(version)),
                None => found.add(Kind::Dependency, coordinates, None),
            }
            continue;
        }
        let keys = ["module", "id", "group", "name"];
        let name: Vec<_> = keys.iter().filter_map(|key| entry.get(key).text()).collect();
        let reference = entry.at("version.ref").text();
        let version = reference.map_or(entry.get("version"), |key| versions.get(key));
        found.add(Kind::Dependency, name.join(":"), rich_version(version));
    }
}

pub(in crate::project) fn pom(root: roxmltree::Node<'_, '_>, found: &mut Collector) {
    let listed = xml::properties(root, "properties");
    let properties = listed.iter().copied().collect();
    for (name, value) in listed {
        found.add(Kind::Setting, name, Some(value));
        match name {
            "java.version" | "maven.compiler.release" | "maven.compiler.source" => {
                found.toolchain("java", xml::resolved(value, &properties));
            }
            "kotlin.version" => found.toolchain("kotlin", xml::resolved(value, &properties)),
            _ => {}
        }
    }
    for element in root.descendants() {
        let text = |name| xml::child(element, name);
        match element.tag_name().name() {
            "dependency" | "plugin" | "parent" => {
                let name: Vec<_> = text("groupId").into_iter().chain(text("artifactId")).collect();
                let version = text("version").and_then(|text| xml::resolved(text, &properties));
                found.add(Kind::Dependency, name.join(":"), version);
            }
            "module" => found.add_all(Kind::Workspace, element.text().map(str::trim)),
            _ => {}
        }
    }
}

/// A version, written plainly or as a table of constraints.
fn rich_version(version: Node<'_>) -> Option<&str> {
    version.get("strictly").or(version.get("require")).or(version.get("prefer")).or(version).text()
}
