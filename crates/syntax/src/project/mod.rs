//! Reads a project's scripts, dependencies, toolchains and settings from its files.
//!
//! A file's name decides its `role`, and the role decides how it is read. Nothing is run or
//! evaluated, so a script whose name is computed is declared with `*` for the unknown part.

mod collector;
mod environment;
mod lines;
mod manifests;
mod role;
mod scripts;
mod settings;
mod source;
#[cfg(test)]
mod tests;

use self::collector::Collector;
use self::role::Role;
use crate::text::{self, pattern};
use crate::{Declaration, Document, Kind, SyntaxError};

/// A file with more values than this holds data rather than settings. The outermost are kept.
const MAX_VALUES: usize = 20_000;

/// Whether the file at `path` is a manifest or a configuration file. A lock file is neither.
pub fn is_configuration(path: &str) -> bool {
    !matches!(Role::of(path), None | Some(Role::Source(_))) || scripts::mise::is_task_file(path)
}

/// Everything but definitions that the file declares. A data file that does not parse is an error.
pub fn declarations(path: &str, source: &str) -> Result<Vec<Declaration>, SyntaxError> {
    let source = &*text::clean(source);
    let mut found = Collector::default();
    match Role::of(path) {
        Some(Role::Data(format, read)) => {
            let document = Document::parse(format, source)?;
            read(document.root(), &mut found);
            for (pointer, node) in document.nodes().take(MAX_VALUES) {
                environment::in_data(&pointer, node, &mut found);
                if node.is_scalar() {
                    found.add(Kind::Setting, pointer, node.text());
                }
            }
        }
        Some(Role::Xml(read)) => read(manifests::xml::parse(source)?.root_element(), &mut found),
        Some(Role::Text(read)) => read(source, &mut found),
        Some(Role::Pin(tool)) => manifests::pins::version_file(tool, source, &mut found),
        Some(Role::Source(family)) => source::read(family, source, &mut found),
        None => {}
    }
    scripts::mise::task_file(path, source, &mut found);
    Ok(found.into_declarations())
}
