//! `Package.swift`.

use crate::Kind;
use crate::project::source::Family;
use crate::project::{Collector, lines, pattern};

pub(in crate::project) fn read(source: &str, found: &mut Collector) {
    let tools = pattern!(r"(?m)^//\s*swift-tools-version:\s*([0-9.]+)").captures(source);
    found.toolchain("swift", tools.and_then(|captures| lines::group(&captures, 1)));

    let code = Family::Swift.without_comments(source);
    let package =
        pattern!(r#"\.package\(\s*(?:name:[^,()]*,\s*)?(?:url|path):\s*"([^"]+)"([^)]*)"#);
    for (_, [location, requirement]) in package.captures_iter(&code).map(|c| c.extract()) {
        let name = location.trim_end_matches('/').rsplit('/').next().unwrap_or(location);
        let version = lines::strings(requirement).next();
        found.add(Kind::Dependency, name.trim_end_matches(".git"), version);
    }
    let executable = pattern!(r#"\.executable(?:Target)?\(\s*name:\s*"([^"]+)""#);
    let names = executable.captures_iter(&code).filter_map(|c| lines::first_group(&c));
    found.add_all(Kind::Program, names);
}
