//! Preprocessor directives such as `#if` and `#define`, in C, C++, C# and Swift.
//!
//! They may stand between any two tokens, which no grammar allows for. So the grammar is shown a
//! comment in the place of each, and the tree keeps those comments.

use super::lexer::tokens;
use super::tree::Node;

#[derive(Clone, Copy)]
pub(super) struct Directive<'t>(Node<'t>);

impl<'t> Directive<'t> {
    pub(super) fn of(node: Node<'t>) -> Option<Self> {
        (node.kind() == "comment" && node.text().starts_with('#')).then_some(Self(node))
    }

    /// Whether the tree keeps a comment with this text. Regions and pragmas only address tools.
    pub(super) fn is_significant(text: &str) -> bool {
        let for_tools = ["region", "endregion", "pragma warning", "pragma mark"];
        text.strip_prefix('#').is_some_and(|rest| !for_tools.iter().any(|s| rest.starts_with(s)))
    }

    /// The word after `#`.
    pub(super) fn keyword(self) -> &'t str {
        tokens(self.0.text()).nth(1).unwrap_or_default()
    }

    /// The tokens after the keyword.
    pub(super) fn arguments(self) -> impl Iterator<Item = &'t str> {
        tokens(self.0.text()).skip(2)
    }

    /// The name that it defines, if it is a `#define`.
    pub(super) fn defined(self) -> Option<&'t str> {
        self.arguments().next().filter(|_| self.keyword() == "define")
    }

    /// The text `first` directly followed by `second`, if the directive contains it.
    pub(super) fn joined(self, first: &str, second: &str) -> Option<&'t str> {
        self.0.text().matches(&[first, second].concat()).next()
    }

    /// `#define F(a)` takes a parameter, and `#define F (a)` does not.
    pub(super) fn has_parameters(self) -> bool {
        let rest = self.defined().and_then(|name| {
            let (_, after_keyword) = self.0.text().split_once("define")?;
            after_keyword.split_once(name)
        });
        rest.is_some_and(|(_, rest)| rest.starts_with('('))
    }

    /// Whether it is the `#ifndef A_H` that opens a header, followed by `#define A_H`.
    pub(super) fn is_include_guard(self) -> bool {
        let next = self.0.next().and_then(Self::of).filter(|next| next.keyword() == "define");
        self.keyword() == "ifndef" && next.is_some_and(|next| next.arguments().eq(self.arguments()))
    }
}
