//! The rules of each language: what is a definition, and what is only formatting.
//!
//! Digests stay in ledgers for ever. A change to any `spell` here turns stored citations stale.

mod c;
mod common;
mod csharp;
mod definition;
mod go;
mod java;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;
mod script;
mod shell;
mod swift;

pub(super) use definition::{Definition, Owner};

use super::Language;
use super::scope::Scope;
use super::spelling::Writer;
use super::tree::Node;
use crate::Kind;

pub(super) trait Dialect {
    /// What `node` defines. `local` says that it is inside a function.
    fn define<'t>(&self, node: Node<'t>, local: bool) -> Vec<Definition<'t>>;

    /// What else `node` declares: names that a note may use, but that have no digest of their own.
    fn declare<'t>(&self, _node: Node<'t>, _scope: Scope<'t>) -> Vec<Definition<'t>> {
        Vec::new()
    }

    /// Whether what `node` defines only stands for something that another file declares.
    fn is_import(&self, _node: Node<'_>) -> bool {
        false
    }

    /// Writes `node` without anything that a formatter may change. A dialect that drops parentheses
    /// must group every expression that they could have held together.
    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>);

    /// Whether variables within `node` are local, if that differs from around it.
    fn has_locals(&self, _node: Node<'_>) -> Option<bool> {
        None
    }

    /// Whether to keep a node that the grammar treats like a comment, such as a directive.
    fn is_significant(&self, _kind: &str, _text: &str) -> bool {
        false
    }

    /// The conditions on the definitions inside `node` that are part of their digests. `frames`
    /// finds all other conditions.
    fn guards<'t>(&self, _node: Node<'t>) -> Vec<Node<'t>> {
        Vec::new()
    }

    /// The parts of `node` that the grammar accepts although they are invalid or misread.
    fn faults<'t>(&self, _node: Node<'t>) -> Vec<Node<'t>> {
        Vec::new()
    }
}

impl Language {
    pub(super) fn dialect(self) -> &'static dyn Dialect {
        match self {
            Self::Go => &go::Go,
            Self::Java => &java::Java,
            Self::Python => &python::Python,
            Self::Rust => &rust::Rust,
            Self::JavaScript | Self::Tsx | Self::TypeScript => &script::Script,
            Self::C | Self::Cpp => &c::C,
            Self::CSharp => &csharp::CSharp,
            Self::Kotlin => &kotlin::Kotlin,
            Self::Php => &php::Php,
            Self::Ruby => &ruby::Ruby,
            Self::Shell => &shell::Shell,
            Self::Swift => &swift::Swift,
        }
    }
}

/// Kinds of node, and what each defines.
type Kinds = &'static [(&'static str, Kind)];

fn kind_of(node: Node<'_>, kinds: Kinds) -> Option<Kind> {
    kinds.iter().find(|(name, _)| *name == node.kind()).map(|&(_, kind)| kind)
}

/// A parameter of a record in Java or C#, which declares a member.
fn record_member<'t>(node: Node<'t>, kind: &str) -> Option<Definition<'t>> {
    let list = node.parent().filter(|_| node.kind() == kind)?;
    Definition::named(Kind::Member, node, node).filter(|_| list.is_in(&["record_declaration"]))
}

/// Whether this comma ends its list.
fn is_trailing(comma: Node<'_>) -> bool {
    comma.next().is_none_or(|next| next.is(&[")", "]", "}", ">", "|"]))
}

/// Whether this trailing comma is the only one in its list, as in a tuple of one.
fn is_only_comma(comma: Node<'_>) -> bool {
    !comma.before().any(|node| node.kind() == ",")
}
