//! Files that pin the version of a tool, such as `.nvmrc` and `.tool-versions`.

use crate::project::{Collector, lines};

pub(in crate::project) fn version_file(tool: &str, source: &str, found: &mut Collector) {
    found.toolchain(tool, lines::significant(source));
}

pub(in crate::project) fn tool_versions(source: &str, found: &mut Collector) {
    for line in lines::significant(source) {
        let mut words = line.split_whitespace();
        if let Some(tool) = words.next() {
            // Later versions are fallbacks, of which there are never many.
            found.toolchain(usual_name(tool), words.take(16));
        }
    }
}

/// The usual name of a tool that version managers know by several.
pub(in crate::project) fn usual_name(tool: &str) -> &str {
    match tool.strip_prefix("core:").unwrap_or(tool) {
        "nodejs" => "node",
        "golang" => "go",
        "dotnet-core" => "dotnet",
        tool => tool,
    }
}
