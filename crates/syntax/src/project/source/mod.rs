//! Finds the environment variables that source code reads and the subcommands that it defines, by
//! matching the idioms of common libraries rather than by parsing.

mod subcommands;
pub(super) mod variables;

use std::borrow::Cow;
use std::cell::LazyCell;

use super::{Collector, pattern};

/// Languages that share their comments and their idioms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    C,
    DotNet,
    Elixir,
    Go,
    JavaScript,
    Jvm,
    Php,
    Python,
    Ruby,
    Rust,
    Shell,
    Swift,
}

pub(super) fn read(family: Family, source: &str, found: &mut Collector) {
    let code = LazyCell::new(|| family.without_comments(source));
    if variables::may_occur(family, source) {
        variables::read(family, &code, found);
    }
    if subcommands::may_occur(family, source) {
        subcommands::read(family, &code, found);
    }
}

/// Strings that end with their line, closed or not, so that a stray quote hides little.
const STRING: &str = r#""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"#;
const SLASH_COMMENT: &str = r"//.*|(?:^|[\s({])/\*(?s:.*?)(?:\*/|\z)";

impl Family {
    pub(super) fn of(extension: &str) -> Option<Self> {
        Some(match extension {
            "c" | "cc" | "cpp" | "cxx" | "h" | "hh" | "hpp" | "m" | "mm" => Self::C,
            "cs" | "fs" => Self::DotNet,
            "ex" | "exs" => Self::Elixir,
            "go" => Self::Go,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte"
            | "astro" => Self::JavaScript,
            "java" | "kt" | "kts" | "scala" | "groovy" => Self::Jvm,
            "php" => Self::Php,
            "py" | "pyi" | "pyw" => Self::Python,
            "rb" | "ru" | "erb" | "thor" => Self::Ruby,
            "rs" => Self::Rust,
            "sh" | "bash" | "zsh" => Self::Shell,
            "swift" => Self::Swift,
            _ => return None,
        })
    }

    /// The source without comments or docstrings.
    pub(super) fn without_comments(self, source: &str) -> Cow<'_, str> {
        // Strings are matched too, so that a comment cannot start inside one.
        let token = match self {
            Self::Python => {
                pattern!(r#"(?s:""".*?(?:"""|\z)|'''.*?(?:'''|\z))|#.*|("#, STRING, ")")
            }
            Self::Ruby | Self::Shell | Self::Elixir => {
                pattern!(
                    r"(?m)^=begin(?s:.*?)(?:^=end|\z)|(?:^|[ \t])#(?:[^{\n].*|$)|(",
                    STRING,
                    ")"
                )
            }
            Self::Php => pattern!(SLASH_COMMENT, r"|#[^\[\n].*|(", STRING, ")"),
            Self::Rust => pattern!(SLASH_COMMENT, r#"|('\\?"'|"(?:[^"\\\n]|\\.)*"?)"#),
            _ => pattern!(SLASH_COMMENT, r"|(`[^`\n]*`|", STRING, ")"),
        };
        token.replace_all(source, "$1")
    }
}
