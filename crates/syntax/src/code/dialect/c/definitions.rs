//! Finds the names that C and C++ declarations and macros define.

use std::iter::successors;

use crate::Kind;
use crate::code::dialect::common::enumerators;
use crate::code::dialect::{Definition, Owner};
use crate::code::directive::Directive;
use crate::code::tree::Node;

const TAGS: &[&str] = &["class_specifier", "enum_specifier", "struct_specifier", "union_specifier"];

pub(super) fn define(node: Node<'_>, local: bool) -> Vec<Definition<'_>> {
    match node.kind() {
        "declaration" if local || node.is_in(&["friend_declaration"]) => Vec::new(),
        "declaration" | "field_declaration" | "type_definition" => declarators(node),
        "enumerator_list" => enumerators(node),
        _ => Vec::from_iter(named_definition(node)),
    }
}

/// The name of a namespace that has one.
pub(super) fn namespace(node: Node<'_>) -> Option<String> {
    (node.kind() == "namespace_definition").then(|| node.field("name").map(dotted)).flatten()
}

/// Whether a "function" has no parameters, as when a macro stands before the name of a class.
pub(super) fn is_misread(node: Node<'_>) -> bool {
    node.kind() == "function_definition"
        && node.field("declarator").is_some_and(|declarator| !is_function(declarator))
}

fn named_definition(node: Node<'_>) -> Option<Definition<'_>> {
    let (kind, name) = match node.kind() {
        "comment" => return macro_definition(node),
        "namespace_definition" => return Some(Definition::qualifier(namespace(node)?, node)),
        "function_definition" => {
            (Kind::Function, nested_declarators(node.field("declarator")?).last()?)
        }
        "alias_declaration" | "concept_definition" => (Kind::Type, node.field("name")?),
        _ if node.is(TAGS) => (Kind::Type, node.field("body").and(node.field("name"))?),
        _ => return None,
    };
    let whole = with_template(node);
    let definition = Definition::new(kind, dotted(name), whole).with_body(node.field("body"));
    Some(definition.with_leading(whole, &[""]))
}

fn macro_definition(node: Node<'_>) -> Option<Definition<'_>> {
    let directive = Directive::of(node)?;
    let name = directive.defined()?;
    let kind = if directive.has_parameters() { Kind::Function } else { Kind::Constant };
    let definition = Definition::new(kind, name, node).with_value(Some(node));
    Some(Definition { owner: Owner::File, encloses: false, ..definition })
}

/// One definition for each name in `static int a = 1, *b, f(void);`.
fn declarators(declaration: Node<'_>) -> Vec<Definition<'_>> {
    let whole = with_template(declaration);
    // The members of an anonymous struct go by the name that is declared with it.
    let tag = declaration.field("type").filter(|ty| ty.is(TAGS));
    let mut encloses = tag.is_some_and(|tag| tag.field("name").is_none());
    let is_constant = declaration.kind() == "declaration"
        || declaration.operands().any(|word| matches!(word.text(), "static" | "constexpr"));

    let declarators = declaration.children().filter(|child| child.role() == "declarator");
    let define = |declarator: Node<'_>| {
        let name = dotted(nested_declarators(declarator).last().unwrap_or(declarator));
        let kind = match declaration.kind() {
            "type_definition" => Kind::Type,
            _ if is_function(declarator) => Kind::Function,
            _ if is_constant => Kind::Constant,
            _ => Kind::Member,
        };
        Definition::new(kind, name, whole).with_leading(whole, &[""])
    };
    let mut found = Vec::new();
    for declarator in declarators {
        let definition = define(declarator);
        let default =
            declarator.next().and_then(Node::next).filter(|n| n.role() == "default_value");
        let value = declarator.field("value").or(default);
        let value = value.filter(|_| definition.kind != Kind::Function);
        found.push(Definition { value, encloses, ..definition });
        encloses = false;
    }
    found.retain(|definition| !definition.name.is_empty());
    found
}

/// A declarator and those within it, down to the name.
fn nested_declarators(declarator: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    successors(Some(declarator), |outer| match outer.kind() {
        "attributed_declarator" => outer.first(),
        "parenthesized_declarator" | "reference_declarator" => outer.operands().last(),
        kind if kind.ends_with("_declarator") => outer.field("declarator"),
        _ => None,
    })
}

/// `*f(void)` is a function, and `(*f)(void)` a pointer to one.
fn is_function(declarator: Node<'_>) -> bool {
    let shapes = ["array_declarator", "function_declarator", "pointer_declarator"];
    let is_cast = || declarator.leaves().any(|leaf| leaf.kind() == "operator");
    let innermost = nested_declarators(declarator).filter(|link| link.is(&shapes)).last();
    innermost.map_or_else(is_cast, |shape| shape.kind() == "function_declarator")
}

/// The declaration with its `template <...>` and `extern "C"`.
fn with_template(node: Node<'_>) -> Node<'_> {
    node.outermost(&["template_declaration", "linkage_specification"])
}

/// `a.C.f` for `a::C<int>::f`, and `operator bool` for `operator bool() const`.
fn dotted(name: Node<'_>) -> String {
    let (mut dotted, mut pending) = (String::new(), vec![name]);
    while let Some(node) = pending.pop() {
        match node.kind() {
            "template_argument_list" | "abstract_function_declarator" => {}
            "::" if dotted.is_empty() => {}
            "::" => dotted.push('.'),
            _ if node.first().is_some() => {
                let earlier = pending.len();
                pending.extend(node.children());
                pending[earlier..].reverse();
            }
            _ => {
                if dotted.ends_with(char::is_alphanumeric)
                    && node.text().starts_with(char::is_alphabetic)
                {
                    dotted.push(' ');
                }
                dotted.push_str(node.text());
            }
        }
    }
    dotted
}
