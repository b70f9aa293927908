//! The rules for JavaScript, TypeScript and JSX. What prettier may change is ignored.

mod definitions;
mod jsx;
mod precedence;
mod spelling;

use super::{Definition, Dialect, Node, Scope, Writer};

pub(super) struct Script;

impl Dialect for Script {
    fn define<'t>(&self, node: Node<'t>, local: bool) -> Vec<Definition<'t>> {
        definitions::define(node, local)
    }

    fn declare<'t>(&self, node: Node<'t>, scope: Scope<'t>) -> Vec<Definition<'t>> {
        Vec::from_iter(definitions::declare(node, scope))
    }

    fn is_import(&self, node: Node<'_>) -> bool {
        definitions::is_import(node)
    }

    fn spell<'t>(&self, node: Node<'t>, out: &mut Writer<'t>) {
        spelling::spell(node, out);
    }

    fn has_locals(&self, node: Node<'_>) -> Option<bool> {
        match node.kind() {
            "statement_block" => {
                Some(!node.is_in(&["internal_module", "module", "ambient_declaration"]))
            }
            "arrow_function" | "for_statement" => Some(true),
            _ => None,
        }
    }
}
