//! Frames for blocks that one keyword opens and another closes, whatever their indentation.

use regex::Regex;

use super::{Frame, Text};
use crate::text::pattern;

#[derive(Clone, Copy)]
pub(crate) enum Blocks {
    /// `#if` and the related directives.
    Directives,
    Make,
    CMake,
    Shell,
    Lua,
    Elixir,
    Sql,
    /// The tags of Go's templates, Jinja, Liquid, Handlebars, Svelte, ERB and Blade.
    Template,
}

impl Blocks {
    pub(crate) fn frames(self, text: &Text) -> Vec<Frame> {
        let mut frames = Vec::new();
        // The branches so far of each open block. A later branch depends on all the earlier ones.
        let mut open: Vec<Vec<Frame>> = Vec::new();
        for found in self.pattern().captures_iter(&text.bare) {
            let keyword = found.get_match().range();
            let heading = text.at(keyword.clone()).replace("\\\n", " ");
            let bytes = keyword.end..text.bare.len();
            let branch = match found.name("named") {
                Some(name) => Frame::name(bytes, name.as_str()),
                None => Frame::condition(bytes, heading),
            };
            if found.name("close").is_some() {
                let branches = open.pop().into_iter().flatten();
                frames.extend(branches.map(|branch| branch.ending(keyword.start)));
            } else if found.name("middle").is_some() {
                if let Some(branches) = open.last_mut() {
                    branches.push(branch);
                }
            } else if matches!(self, Self::Directives)
                && is_include_guard(&text.bare[keyword.start..])
            {
                open.push(Vec::new());
            } else {
                open.push(vec![branch]);
            }
        }
        frames.extend(open.into_iter().flatten());
        frames
    }

    /// Matches the keywords. The groups `close` and `middle` end and continue a block. Any other
    /// match opens one: a definition if it has the group `named`, and otherwise a condition.
    fn pattern(self) -> &'static Regex {
        match self {
            Self::Directives => pattern!(
                r"(?m)^[ \t]*#[ \t]*(?:(?<close>endif)|(?<middle>el(?:se|seif|if|ifn?def))|if|ifn?def)\b",
                r"(?:[^\n\\/]|\\\n?|/[^/*\n])*"
            ),
            Self::Make => pattern!(
                r"(?m)^[ \t]*(?:(?<close>endif|endef)|(?<middle>else)|ifn?eq|ifn?def|define)(?:[ \t(].*)?$"
            ),
            Self::CMake => pattern!(
                r"(?mi)^[ \t]*(?:(?<close>end(?:if|foreach|while|function|macro))|(?<middle>else|elseif)",
                r"|if|foreach|while|function|macro)[ \t]*\([^)]*\).*"
            ),
            Self::Shell => pattern!(
                r"(?m)(?:^|[;&|]|RUN)[ \t@]*(?:(?<close>fi|done)\b|(?<middle>else\b|elif .*?(?:\bthen\b|$))",
                r"|if [^\n;]*;\s*then\b|if [^\n;]*\n\s*then\b|(?:for|while|until) [^\n;]*[;\n]\s*do\b)"
            ),
            Self::Lua => pattern!(
                r"\b(?:(?<close>end|until)\b|(?<middle>else\b|elseif\b.*?\bthen\b)",
                r"|(?:if|while|for)\b.*?\b(?:then|do)\b|(?:then|do|repeat)\b|(?<named>function\b[ \w.:]*))"
            ),
            Self::Elixir => pattern!(
                r"(?m)\b(?<close>end)\b|^[ \t]*(?<middle>else|rescue|catch|after)[ \t]*$|\bfn\b",
                r"|^[ \t]*(?<named>def[a-z]* [\w.?!]+)?.*\bdo[ \t]*$"
            ),
            Self::Sql => pattern!(
                r"(?i)\b(?:(?<close>end\s+(?:if|loop))\b|(?<middle>elsif\b.*?\bthen\b|else[ \t]*\n)",
                r"|if\b[^\n;]*?\bthen\b|(?:while|for)\b[^\n;]*?\bloop\b)"
            ),
            Self::Template => pattern!(
                r"(?<close>(?:\{\{|\{%|<%)[-~]?\s*end[a-z]*\b|\{/(?:if|unless|each|with)\}",
                r"|\B@end(?:if|unless|foreach|can|auth|guest)\b)",
                r"|(?:(?<middle>(?:\{\{|\{%|<%|\{:)[-~]?\s*el(?:se|if|sif)\b|\B@else(?:if\(.*|[ \t]*\n))",
                r"|\B@(?:(?:if|unless|foreach|can) ?\(.*\)|auth|guest)[ \t]*(?m:$)",
                r"|(?:\{\{|\{%|<%|\{#)[-~#]?\s*(?:if|unless|each|for|range|with|define|block|macro) )",
                r"[^\n{}%]*"
            ),
        }
    }
}

/// Whether `text` starts with `#ifndef A_H` and `#define A_H`.
fn is_include_guard(text: &str) -> bool {
    let found = pattern!(r"\A\s*#\s*ifndef\s+(\w+)\s+#\s*define\s+(\w+)[ \t]*\n").captures(text);
    found.is_some_and(|names| names[1] == names[2])
}
