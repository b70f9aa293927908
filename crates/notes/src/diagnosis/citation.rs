//! Reads and changes the path and the name in a citation of any kind.

use holo_evidence::{FileVersion, declared_kind};
use holo_receipts::{Citation, Mention, Subject, WorkspacePath};
use holo_syntax::{Declaration, Kind};

/// The same citation of the file or folder at `path`, and of the thing `name` in it if one is given.
pub(super) fn redirected(
    citation: &Citation,
    path: &WorkspacePath,
    name: Option<&str>,
) -> Citation {
    let mut citation = citation.clone();
    let (own_path, own_name) = match &mut citation {
        Citation::File { path, .. } | Citation::Directory { path, .. } => (path, None),
        Citation::Lines(passage) | Citation::Quote(passage) => (&mut passage.path, None),
        Citation::Symbol(part) | Citation::Signature(part) | Citation::Value(part) => {
            (&mut part.path, Some(&mut part.name))
        }
        Citation::Exists(subject) | Citation::Absent(subject) => match subject {
            Subject::Path(path) => (path, None),
            Subject::Symbol { name, path } | Subject::Value { name, path } => (path, Some(name)),
        },
        Citation::Mention(Mention { declared, path }) => {
            (path, declared.as_mut().map(|declared| &mut declared.name))
        }
        Citation::Env { .. } | Citation::Check { .. } => return citation,
    };
    own_path.clone_from(path);
    if let Some((own_name, name)) = own_name.zip(name) {
        name.clone_into(own_name);
    }
    citation
}

/// The name of what it cites within its file.
pub(super) fn name(citation: &Citation) -> Option<&str> {
    citation.names().nth(1)
}

/// The declarations in `file` that it cites.
pub(super) fn declarations<'f>(citation: &Citation, file: &'f FileVersion) -> Vec<&'f Declaration> {
    let Some(name) = name(citation) else { return Vec::new() };
    let is_of_its_kind = |kind: Kind| match citation {
        Citation::Mention(mention) => {
            mention.declared.as_ref().map(|declared| &declared.kind) == declared_kind(kind).as_ref()
        }
        Citation::Value(_) | Citation::Exists(Subject::Value { .. }) => kind == Kind::Setting,
        Citation::Symbol(_) | Citation::Signature(_) | Citation::Exists(_) => kind.is_definition(),
        Citation::File { .. }
        | Citation::Directory { .. }
        | Citation::Lines(_)
        | Citation::Quote(_)
        | Citation::Absent(_)
        | Citation::Env { .. }
        | Citation::Check { .. } => false,
    };
    let is_cited = |own: &&Declaration| is_of_its_kind(own.kind) && own.answers_to(name);
    file.declarations().filter(is_cited).collect()
}

/// Where a declaration is, spelled like a citation.
pub(super) fn place(path: &WorkspacePath, declaration: &Declaration) -> String {
    let separator = if declaration.kind.is_definition() { "::" } else { "#" };
    format!("{path}{separator}{}", declaration.name)
}
