//! Guesses from its line whether a word in code is being defined or used, without parsing the file.

use memchr::memmem;

use crate::terms::DECLARING;
use crate::terms::spelling::is_word_char;

/// A file that declares a subcommand has one of these words.
pub(crate) const COMMAND_WORDS: [&str; 8] =
    ["command", "Command", "Subcommand", "add_parser", "add_typer", "add_command", "group", "Thor"];

/// The word after one of these is being used.
const USING: &[&str] = &[
    "and",
    "as",
    "assert",
    "await",
    "else",
    "extends",
    "from",
    "if",
    "implements",
    "import",
    "in",
    "is",
    "new",
    "not",
    "of",
    "or",
    "raise",
    "return",
    "throw",
    "try",
    "use",
    "with",
    "yield",
];

const TYPE_WORDS: &[&str] = &[
    "class",
    "const",
    "enum",
    "extension",
    "func",
    "impl",
    "interface",
    "mod",
    "module",
    "namespace",
    "object",
    "protocol",
    "record",
    "struct",
    "trait",
    "type",
];

/// How much of a line is looked at on each side of a word.
const CONTEXT_BYTES: usize = 200;

/// A word in a line of code, by what stands before and after it there.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence<'a> {
    before: &'a str,
    after: &'a str,
}

/// Each place outside a comment where `text` has the whole word `word`.
pub(crate) fn occurrences<'a>(
    text: &'a str,
    word: &'a str,
) -> impl Iterator<Item = Occurrence<'a>> {
    memmem::find_iter(text.as_bytes(), word).filter_map(|start| {
        let end = start + word.len();
        let before = &text[text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
        let after = &text[end..text.floor_char_boundary(end + CONTEXT_BYTES)];
        if before.ends_with(is_word_char) || after.starts_with(is_word_char) {
            return None;
        }
        let before = before.rsplit('\n').next()?.trim_start();
        let found = Occurrence { before, after: after.split('\n').next()? };
        (!found.is_in_comment()).then_some(found)
    })
}

/// Whether parsing `text` could turn up a definition of `name`.
pub(crate) fn could_define(text: &str, name: &str) -> bool {
    occurrences(text, name.trim_end_matches(['?', '!'])).any(Occurrence::could_be_definition)
}

/// Whether `text` has a line such as `def name` or `class name`, which leaves little doubt.
pub(crate) fn plainly_defines(text: &str, name: &str) -> bool {
    let keywords = ["class ", "def ", "enum ", "fn ", "fun ", "func ", "function ", "struct "];
    occurrences(text, name)
        .any(|found| keywords.iter().any(|keyword| found.before.ends_with(keyword)))
}

/// Whether a file is the module `owner`, or could define members of that type.
pub(crate) fn could_own(path: &str, text: &str, owner: &str) -> bool {
    is_module(path, owner) || opens_type(text, owner)
}

/// Whether the file at `path`, or its folder, has this name.
pub(crate) fn is_module(path: &str, name: &str) -> bool {
    let mut parts = path.rsplit('/').take(2);
    parts.any(|part| part.split('.').next() == Some(name))
}

pub(crate) fn opens_type(text: &str, owner: &str) -> bool {
    occurrences(text, &as_type(owner)).any(Occurrence::could_open_type)
}

/// The words of some code, as bytes, which are quicker to split.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &[u8]> {
    let is_gap = |&byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_';
    text.as_bytes().split(is_gap).filter(|word| !word.is_empty())
}

/// The type that a variable is named after: `McpServer` for `mcpServer` and `mcp_server`.
pub(crate) fn as_type(variable: &str) -> String {
    let capitalised = |part: &str| {
        let mut chars = part.chars();
        chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect::<String>()
    };
    variable.split('_').map(capitalised).collect()
}

/// Whether `text` uses `word` in a way that shows the name to be alive, wherever it is defined.
/// A file's own variable of that name shows nothing, and nor does a sentence in a string.
pub(crate) fn uses(text: &str, word: &str, is_called: bool) -> bool {
    let mut is_used = false;
    for found in occurrences(text, word) {
        if found.binds_locally() {
            return false;
        }
        is_used |= found.is_whole_string()
            || !found.is_in_string() && (!is_called || found.after.starts_with(['(', '<', '!']));
    }
    is_used
}

impl Occurrence<'_> {
    fn is_in_comment(self) -> bool {
        ["//", "/*", "* ", "# ", "-- ", "<!--"].iter().any(|start| self.before.starts_with(start))
            || self.before.contains(" // ")
            || self.before.contains("  # ")
    }

    fn could_be_definition(self) -> bool {
        let (before, after) = (self.before.trim_end(), self.after.trim_start());
        let previous = before.rsplit(|c| !is_word_char(c)).next().unwrap_or_default();
        match before.chars().last() {
            Some('.') => ["self.", "this.", "exports."].iter().any(|owner| before.ends_with(owner)),
            Some('{') if after.starts_with('(') || after.starts_with(char::is_alphabetic) => true,
            Some('(' | ',' | '{') => after.starts_with([':', '=', '?']) || before.contains("enum "),
            Some('=' | '[' | '<' | '!' | '+' | '|' | '"' | '\'') => false,
            Some(':') => {
                before.starts_with("attr_") || before.ends_with("::") && after.starts_with('(')
            }
            // A call or an item of a list, unless a body or a type follows.
            None => {
                !(after.starts_with(['.', '['])
                    || after.starts_with('(')
                        && after.ends_with([';', ')'])
                        && !after.contains(':'))
            }
            _ => !USING.contains(&previous) && !after.starts_with('.'),
        }
    }

    /// As in `class X`, `impl Trait for X`, `func (x *X) f` or `void X::f`.
    fn could_open_type(self) -> bool {
        let mut words = self.before.split(|c| !is_word_char(c));
        words.any(|word| TYPE_WORDS.contains(&word))
            || self.after.starts_with("::") && !self.after.ends_with([';', ','])
    }

    fn binds_locally(self) -> bool {
        let previous = self.before.split_whitespace().last().unwrap_or_default();
        let is_variable = ["const", "let", "mut", "val", "var"].contains(&previous);
        let is_assigned = self.before.is_empty()
            && (self.after.starts_with(" = ") || self.after.starts_with(" := "));
        let is_parameter = self.before.trim_end().ends_with(['(', ','])
            && DECLARING.iter().any(|word| self.before.split(' ').any(|own| own == *word))
            && self.after.starts_with([':', ',', ')', '='])
            && !self.before.contains('=');
        is_variable || is_assigned || is_parameter
    }

    fn is_whole_string(self) -> bool {
        self.before.ends_with(['"', '\'']) && self.after.starts_with(['"', '\''])
    }

    fn is_in_string(self) -> bool {
        let is_interpolated = self.before.trim_end().ends_with(['{', '$']);
        !is_interpolated
            && ['"', '`'].iter().any(|&quote| self.before.matches(quote).count() % 2 == 1)
    }
}
