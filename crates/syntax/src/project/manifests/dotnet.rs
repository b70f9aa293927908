//! .NET project files and `global.json`.

use super::xml;
use crate::Kind;
use crate::data::Node;
use crate::project::Collector;

pub(in crate::project) fn project(root: roxmltree::Node<'_, '_>, found: &mut Collector) {
    let properties = xml::properties(root, "PropertyGroup");
    for &(name, value) in &properties {
        found.add(Kind::Setting, name, Some(value));
        match name {
            "TargetFramework" | "TargetFrameworks" => {
                found.toolchain("dotnet", value.split(';').filter(|name| name.starts_with("net")));
            }
            "ToolCommandName" => found.add(Kind::Program, value, None),
            _ => {}
        }
    }
    let properties = properties.into_iter().collect();
    for item in root.descendants() {
        if let "PackageReference" | "PackageVersion" | "GlobalPackageReference" =
            item.tag_name().name()
            && let Some(name) = item.attribute("Include")
        {
            let version = item.attribute("Version").or_else(|| xml::child(item, "Version"));
            found.add(Kind::Dependency, name, version.and_then(|v| xml::resolved(v, &properties)));
        }
    }
}

pub(in crate::project) fn global(root: Node<'_>, found: &mut Collector) {
    found.toolchain("dotnet", root.at("sdk.version").text());
}
