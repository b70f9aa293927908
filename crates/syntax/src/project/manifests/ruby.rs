//! Gemfiles and gemspecs.

use crate::Kind;
use crate::project::source::Family;
use crate::project::{Collector, lines, pattern};

/// Strings separated by commas, perhaps in a list, as one group.
const STRINGS: &str = r#"((?:[\s,\[]*["'][^"'\n]*["'](?:\.freeze)?)+)"#;

pub(in crate::project) fn read(source: &str, found: &mut Collector) {
    let code = Family::Ruby.without_comments(source);
    let gem =
        pattern!(r"(?m)(?:^[ \t]*gem|\.add_(?:runtime_|development_)?dependency)[ (]", STRINGS);
    for (_, [arguments]) in gem.captures_iter(&code).map(|c| c.extract()) {
        if let [name, versions @ ..] = &lines::strings(arguments).collect::<Vec<_>>()[..] {
            found.add(Kind::Dependency, *name, Some(&versions.join(", ")));
        }
    }
    let ruby =
        pattern!(r"(?m)(?:^ruby[ (]|\.required_ruby_version\s*=\s*(?:[\w:]+\.new\()?)", STRINGS);
    for (_, [versions]) in ruby.captures_iter(&code).map(|c| c.extract()) {
        found.toolchain("ruby", [&*lines::strings(versions).collect::<Vec<_>>().join(", ")]);
    }
    let executables =
        pattern!(r"\.executables?\s*(?:\+?=|<<)\s*(?:%w[\[(]([\w\s.-]*)|", STRINGS, ")");
    for captures in executables.captures_iter(&code) {
        found.add_all(Kind::Program, lines::group(&captures, 1).unwrap_or("").split_whitespace());
        found.add_all(Kind::Program, lines::strings(lines::group(&captures, 2).unwrap_or("")));
    }
}
