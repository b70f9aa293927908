//! Frames for sections that run from one heading to the next.

use super::{Frame, Text};
use crate::text::pattern;

#[derive(Clone, Copy)]
pub(in crate::layout) enum Sections {
    /// `[name]`, and TOML's `[[name]]`.
    Ini,
    /// `Host` and `Match`.
    Ssh,
    /// A Dockerfile's `FROM`.
    Stages,
    /// A statement, known by its verb and the table or function that it starts with.
    Sql,
}

impl Sections {
    pub(super) fn frames(self, text: &Text) -> Vec<Frame> {
        let pattern = match self {
            Self::Ini => pattern!(r"(?m)^[ \t]*(\[\[?[^\[\],\n]+\]\]?)[ \t]*$"),
            Self::Ssh => pattern!(r"(?m)^[ \t]*((?:Host|Match) .*)"),
            Self::Stages => pattern!(r"(?mi)^[ \t]*FROM (?:.* AS +(\S+))?"),
            Self::Sql => pattern!(
                r"(?i)(?:\A|;)\s*((?:(?:create|alter|drop|insert|update|delete|or|replace|unique|table",
                r#"|view|index|function|procedure|trigger|type|into|from|if|not|exists)\s+)*[\w."]+)"#
            ),
        };
        let mut frames: Vec<Frame> = Vec::new();
        for found in pattern.captures_iter(&text.bare) {
            let heading = found.get(1).map_or("", |heading| text.at(heading.range()));
            let start = found.get_match().start() + usize::from(found[0].starts_with(';'));
            if let Some(last) = frames.last_mut() {
                last.bytes.end = start;
            }
            let bytes = start..text.bare.len();
            frames.push(match self {
                Self::Ini if heading.starts_with("[[") => Frame::item(bytes, heading),
                Self::Ini | Self::Ssh => Frame::name(bytes, heading),
                Self::Stages => Frame::item(bytes, format!("--- {heading}")),
                Self::Sql => Frame::name(bytes, &heading.to_lowercase()),
            });
        }
        frames
    }
}
