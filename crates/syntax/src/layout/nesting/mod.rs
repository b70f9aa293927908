//! The ways in which a scanned file nests lines under a heading. A notation combines several.

mod blocks;
mod brackets;
mod indentation;
mod markdown;
mod sections;
mod tags;
mod yaml;

pub(crate) use blocks::Blocks;
pub(super) use sections::Sections;

use super::frame::Frame;
use super::regions::Text;

#[derive(Clone, Copy)]
pub(super) enum Nesting {
    /// Between keywords, such as `ifeq` and `endif`.
    Blocks(Blocks),
    /// From one heading line to the next.
    Sections(Sections),
    /// Between `{` and `}`.
    Braces,
    /// Between `{` and `}` in a stylesheet, where even a one-word heading is a name.
    Rules,
    /// Between brackets of any shape.
    Brackets,
    /// Under the nearest line that is indented less.
    Indentation,
    /// Like `Indentation`, but a complete `key = value` line is not a heading.
    Headings,
    /// The lines that start with a tab, under their target.
    Recipes,
    /// After a line that ends in a backslash.
    Continuations,
    Markdown,
    /// Between the tags of an element.
    Tags,
    Yaml,
}

impl Nesting {
    pub(super) fn frames(self, text: &Text) -> Vec<Frame> {
        match self {
            Self::Blocks(blocks) => blocks.frames(text),
            Self::Sections(sections) => sections.frames(text),
            Self::Braces => brackets::frames(text, "{", Frame::item),
            Self::Rules => brackets::frames(text, "{", |bytes, word| Frame::name(bytes, &word)),
            Self::Brackets => brackets::frames(text, "{[(", Frame::item),
            Self::Indentation => indentation::frames(text, |_| true),
            Self::Headings => indentation::frames(text, |line| {
                line.ends_with(':') || !line.contains(['=', '{', '}', '[', ']'])
            }),
            Self::Recipes => indentation::recipes(text),
            Self::Continuations => indentation::continuations(text),
            Self::Markdown => markdown::frames(text),
            Self::Tags => tags::frames(text),
            Self::Yaml => yaml::frames(text),
        }
    }
}
