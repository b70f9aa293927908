//! Collects the declarations found in one file.

use std::collections::HashSet;

use crate::{Declaration, Kind};

/// One value can be given to many names, so this cap keeps the result in proportion to the file.
const MAX_VALUE: usize = 4096;

#[derive(Default)]
pub(super) struct Collector(Vec<Declaration>);

impl Collector {
    /// Adds a declaration, unless its name is empty. An empty value is no value.
    pub(super) fn add(&mut self, kind: Kind, name: impl Into<String>, value: Option<&str>) {
        let value = value.filter(|value| !value.is_empty());
        let value = value.map(|value| value[..value.floor_char_boundary(MAX_VALUE)].to_owned());
        let declaration = Declaration { kind, name: name.into(), value, span: 0..0 };
        if !declaration.name.is_empty() {
            self.0.push(declaration);
        }
    }

    /// Adds declarations that have no value.
    pub(super) fn add_all<'n>(&mut self, kind: Kind, names: impl IntoIterator<Item = &'n str>) {
        for name in names {
            self.add(kind, name, None);
        }
    }

    /// Adds a toolchain once for each version, and so not at all if there is none.
    pub(super) fn toolchain<'v>(
        &mut self,
        tool: &str,
        versions: impl IntoIterator<Item = &'v str>,
    ) {
        for version in versions {
            self.add(Kind::Toolchain, tool, Some(version));
        }
    }

    /// In the order they were added, without repeats.
    pub(super) fn into_declarations(mut self) -> Vec<Declaration> {
        let mut seen = HashSet::new();
        self.0.retain(|found| seen.insert((found.kind, found.name.clone(), found.value.clone())));
        self.0
    }
}
