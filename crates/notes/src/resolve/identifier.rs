//! Parses an identifier as a note spells it, and tells which definitions it could mean.

use holo_syntax::{Declaration, Kind};

use crate::paths::{file_name, parent};
use crate::terms::spelling::{is_compound, name_parts};

/// `Type.method` or `f()`, as a note spells it.
#[derive(Clone)]
pub(super) struct Identifier {
    pub(super) own: String,
    /// The part before the last dot: a type, a module or a variable.
    pub(super) owner: Option<String>,
    pub(super) is_called: bool,
}

impl Identifier {
    pub(super) fn parse(text: &str, is_called: bool) -> Option<Self> {
        let mut parts = name_parts(text)?.into_iter().rev().map(str::to_owned);
        let own = parts.next()?;
        let owner =
            parts.next().filter(|owner| !["self", "Self", "this"].contains(&owner.as_str()));
        Some(Self { own, owner, is_called })
    }

    /// The owner, if the name means nothing without it. Any object may have a `get`.
    pub(super) fn required_owner(&self) -> Option<&str> {
        self.owner.as_deref().filter(|_| !is_compound(&self.own))
    }

    /// Whether this name could mean the definition, which stands in the file at `path`.
    pub(super) fn means(&self, path: &str, definition: &Declaration) -> bool {
        let fits_use = !(self.is_called && definition.kind == Kind::Member);
        // The type of a variable is not known, so a distinctive name has to do.
        let fits_owner = self
            .owner
            .as_ref()
            .is_none_or(|owner| owner.starts_with(char::is_lowercase) && is_compound(&self.own));
        definition.answers_to(&self.own)
            && (self.is_owned_by(path, definition) || fits_use && fits_owner)
    }

    /// Whether a name of one common word can only have meant this definition.
    pub(super) fn surely_means(&self, path: &str, definition: &Declaration) -> bool {
        match self.owner {
            Some(_) => definition.kind != Kind::Member && self.is_owned_by(path, definition),
            None if self.is_called => definition.kind == Kind::Function,
            None => definition.kind == Kind::Type,
        }
    }

    /// Whether the owner is the definition's type or module. `mcpServer` is an `McpServer`.
    fn is_owned_by(&self, path: &str, definition: &Declaration) -> bool {
        let Some(owner) = self.owner.as_ref().map(|owner| owner.replace('_', "")) else {
            return false;
        };
        let is_owner = |name: &str| name.replace(['_', '-'], "").eq_ignore_ascii_case(&owner);
        match definition.name.rsplit('.').nth(1) {
            Some(enclosing) => is_owner(enclosing),
            None => {
                file_name(path).split('.').next().is_some_and(is_owner)
                    || is_owner(file_name(parent(path)))
            }
        }
    }

    /// As much of the definition's qualified name as the note gives.
    pub(super) fn cited_as(&self, definition: &Declaration) -> String {
        match definition.name.rsplit('.').nth(1).filter(|_| self.is_owned_by("", definition)) {
            Some(enclosing) => format!("{enclosing}.{}", self.own),
            None => self.own.clone(),
        }
    }
}
