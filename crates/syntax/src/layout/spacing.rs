//! Decides which differences in spacing can change the meaning of a text.

use std::ops::Range;

use super::regions::Text;
use crate::text::is_word_char;

/// Two characters that are one token when they touch, and two when they do not.
const COMPOUNDS: &[&str] = &[
    "!=", "%=", "&&", "&=", "&>", "**", "*/", "*=", "++", "+=", "--", "-=", "->", "..", "/*", "//",
    "/=", "::", ":=", ";;", "<(", "<-", "<<", "<=", "==", "=>", ">&", ">=", "?.", "??", "|=", "||",
];
/// Words after which a line break ends a JavaScript statement.
const ENDED_BY_LINE_BREAK: &[&str] = &["async", "break", "continue", "return", "throw", "yield"];

/// The rules of a family of notations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spacing {
    /// Spacing only separates tokens, as in C.
    Free,
    /// JavaScript.
    Script,
    /// A line break ends a statement that is complete, as in Go.
    Statements,
    /// The same, and `f [1]` is not `f[1]`.
    Ruby,
    /// A line break counts outside brackets.
    Python,
    /// `a .b` is not `a.b`.
    Stylesheet,
    /// Spacing counts only within the text between tags.
    Markup,
    /// Every space separates two words, and every line is a command.
    Shell,
    /// The same, but for the spaces around `=` and `:` outside a recipe.
    Make,
    Yaml,
    /// Every line is a setting.
    Ini,
    /// The same, but lists and blocks may be reflowed.
    Settings,
    /// Lines may be wrapped anywhere.
    Prose,
    /// Code of any kind, within prose.
    Listing,
}

/// The spacing between two characters, and the text on either side.
struct Gap<'t> {
    before: &'t str,
    space: &'t str,
    after: &'t str,
}

impl Spacing {
    pub(super) fn is_indented(self) -> bool {
        matches!(self, Self::Python | Self::Make | Self::Yaml | Self::Ini | Self::Prose)
    }

    /// Whether it is a programming language, where `a-b` is two names and an operator.
    pub(super) fn has_expressions(self) -> bool {
        matches!(self, Self::Free | Self::Script | Self::Statements | Self::Ruby | Self::Python)
    }

    /// Whether one statement goes on across this stretch of spacing.
    pub(super) fn runs_on(self, text: &Text, space: Range<usize>) -> bool {
        let (before, after) = (&text.bare[..space.start], &text.bare[space.end..]);
        let gap = Gap { before, space: &text.bare[space], after };
        !(gap.space.contains('\n') && self.break_counts(&gap))
    }

    pub(super) fn reads_alike(self, text: &Text, cited: &str, found: &str, offset: usize) -> bool {
        gaps(cited).zip(gaps(found)).all(|(was, now)| {
            if was.space == now.space {
                return true;
            }
            let start = offset + now.before.len();
            let end = start + now.space.len();
            let is_comment =
                |at: usize| text.code.as_bytes().get(at).is_some_and(u8::is_ascii_whitespace);
            if text.is_in_string(start) {
                return without_trailing(was.space) == without_trailing(now.space);
            } else if is_comment(start - 1) || is_comment(end) {
                return true;
            }
            let gap =
                Gap { before: &text.bare[..start], space: now.space, after: &text.bare[end..] };
            let is_rebroken = was.space.contains('\n') != now.space.contains('\n');
            let is_rejoined = was.space.is_empty() != now.space.is_empty();
            !(is_rebroken && self.break_counts(&gap) || is_rejoined && self.space_counts(&gap))
        })
    }

    /// Whether it matters that there is a line break here, rather than a space.
    fn break_counts(self, gap: &Gap<'_>) -> bool {
        let is_enclosed = |brackets: &str| gap.open_bracket().is_some_and(|b| brackets.contains(b));
        let is_continued = || gap.touches("{[(,;", "{}])");
        match self {
            Self::Free | Self::Stylesheet | Self::Markup => gap.is_in_directive(),
            Self::Script => {
                ENDED_BY_LINE_BREAK.contains(&gap.last_word())
                    || gap.after.starts_with("++")
                    || gap.after.starts_with("--")
            }
            Self::Statements | Self::Ruby => {
                !(gap.touches("{[(,;=+-*/&|<>?:.", "{}]).?:&|") || is_enclosed("(["))
            }
            Self::Python => !(gap.touches(":;", "") || is_enclosed("([{")),
            Self::Shell | Self::Make => !gap.touches(";|&{", ""),
            Self::Yaml => !(gap.touches("", "[{") || is_enclosed("[{")),
            Self::Ini => true,
            Self::Settings | Self::Listing => {
                let is_hanging = gap.touches("=", "") && gap.space.ends_with([' ', '\t']);
                !(is_hanging || is_continued() || is_enclosed("(["))
            }
            Self::Prose => {
                ["- ", "* ", "+ ", "#", "|", "> "].iter().any(|m| gap.after.starts_with(m))
            }
        }
    }

    /// Whether it matters that there is any spacing here, rather than none.
    fn space_counts(self, gap: &Gap<'_>) -> bool {
        let follows_word = |marks| !gap.last_word().is_empty() && gap.touches("", marks);
        let is_compound = COMPOUNDS.iter().any(|token| {
            let (left, right) = token.split_at(1);
            gap.before.ends_with(left) && gap.after.starts_with(right)
        });
        is_compound
            || match self {
                Self::Free => follows_word("(") && gap.line().trim_start().starts_with("#define"),
                Self::Script | Self::Statements | Self::Python => false,
                Self::Ruby => follows_word("[("),
                Self::Stylesheet => follows_word(".:#[("),
                Self::Markup => !gap.touches("<>=(){},;:", "<>/=(){},;:"),
                Self::Shell => !gap.touches(";|&<>", ";|&{"),
                Self::Make if gap.line().starts_with('\t') => Self::Shell.space_counts(gap),
                Self::Make => !gap.touches("=:", "=:?+"),
                Self::Yaml => !gap.touches("[{,", "]},:"),
                Self::Ini => !gap.touches("=:,", "=:,"),
                Self::Settings => !gap.touches("=:,;[]{}()", "=:,;[]{}()"),
                Self::Listing => !gap.touches(",;[]{}()", ",;[]{}()"),
                // Scripts without spaces are wrapped between any two letters.
                Self::Prose => {
                    let is_ascii = |c: char| c.is_ascii();
                    let is_spaced =
                        gap.before.ends_with(is_ascii) && gap.after.starts_with(is_ascii);
                    is_spaced && !gap.touches("|=", "|=")
                }
            }
    }
}

impl<'t> Gap<'t> {
    /// Whether one of `left` comes before it, or one of `right` after it.
    fn touches(&self, left: &str, right: &str) -> bool {
        self.before.ends_with(|c| left.contains(c)) || self.after.starts_with(|c| right.contains(c))
    }

    fn last_word(&self) -> &'t str {
        let rest = self.before.trim_end_matches(is_word_char);
        &self.before[rest.len()..]
    }

    /// The text of its line before the gap.
    fn line(&self) -> &'t str {
        self.before.rsplit('\n').next().unwrap_or_default()
    }

    fn is_in_directive(&self) -> bool {
        let line = self.line().trim_start();
        ["#define", "#if", "#el", "#endif", "#include"].iter().any(|word| line.starts_with(word))
    }

    /// The innermost bracket that is open, if it is within a screenful or so.
    fn open_bracket(&self) -> Option<char> {
        let mut closed = 0_usize;
        self.before.chars().rev().take(8 << 10).find(|&character| {
            match character {
                ')' | ']' | '}' => closed += 1,
                '(' | '[' | '{' if closed == 0 => return true,
                '(' | '[' | '{' => closed -= 1,
                _ => {}
            }
            false
        })
    }
}

/// The gap after each character of `text` that is not a space, but the last.
fn gaps(text: &str) -> impl Iterator<Item = Gap<'_>> {
    let marks = text.char_indices().filter(|(_, character)| !character.is_whitespace());
    marks.filter_map(|(at, character)| {
        let (before, rest) = text.split_at(at + character.len_utf8());
        let (space, after) = rest.split_at(rest.len() - rest.trim_start().len());
        (!after.is_empty()).then_some(Gap { before, space, after })
    })
}

/// Spacing without that at the ends of lines, which editors strip.
fn without_trailing(space: &str) -> (usize, &str) {
    (space.matches('\n').count(), space.rsplit('\n').next().unwrap_or_default())
}
