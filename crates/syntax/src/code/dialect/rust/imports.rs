//! Sorts the imports inside a function or module, since rustfmt may reorder them.

use std::iter::successors;

use super::{Node, Writer};

/// The children of a block, with each run of imports sorted. Attributes stay with their item.
pub(super) fn in_order(block: Node<'_>) -> Vec<Node<'_>> {
    let children: Vec<_> = block.children().collect();
    if !block.has("use_declaration") {
        return children;
    }
    let mut items: Vec<_> =
        children.split_inclusive(|node| node.kind() != "attribute_item").collect();
    let path = |item: &[Node<'_>]| {
        let import = item.last().filter(|node| node.kind() == "use_declaration")?;
        import.field("argument").map(key)
    };
    for run in items.chunk_by_mut(|a, b| path(a).is_some() && path(b).is_some()) {
        run.sort_by_cached_key(|item| path(item));
    }
    items.concat()
}

pub(super) fn list<'t>(list: Node<'t>, out: &mut Writer<'t>) {
    let mut imports: Vec<_> = list.operands().collect();
    imports.sort_by_cached_key(|&import| key(import));
    match imports[..] {
        [only] => out.nodes([only]),
        _ => out.group(|out| {
            for import in imports {
                out.nodes([import]);
                out.word(",");
            }
        }),
    }
}

/// An import's path, as far as its first list of several.
fn key(import: Node<'_>) -> String {
    let tokens = successors(Some(import), |node| node.field("list").and_then(Node::only));
    // Real paths are short, and a bound keeps sorting linear in ones that are not.
    let paths = tokens.take(8).map(|node| node.text().split('{').next().unwrap_or_default());
    paths.flat_map(str::split_whitespace).collect()
}
