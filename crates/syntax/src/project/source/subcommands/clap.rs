//! The subcommands of clap, whether built or derived.

use heck::{ToKebabCase, ToSnakeCase};

use super::add;
use crate::Kind;
use crate::project::lines::{first_group, group};
use crate::project::{Collector, pattern};

/// A string, raw or not. Help texts are full of brackets and quotes.
const STRING: &str = r##"r#"(?s:.*?)"#|"(?s:[^"\\]|\\.)*""##;

pub(super) fn read(code: &str, found: &mut Collector) {
    // `std::process` has a `Command::new` too, so what stands around it must be clap's.
    let built = pattern!(
        r#"(?:\.subcommand\(\s*(?:clap::)?|clap::)Command::new\(("[^"]*")"#,
        r#"|Command::new\(("[^"]*")\)"#,
        r"\s*\.(?:about|long_about|alias|visible_alias|subcommand_required|arg\(\s*(?:Arg|arg!))",
    );
    for name in built.captures_iter(code).filter_map(|c| first_group(&c)) {
        add(name, None, found);
    }
    // The struct that holds a subcommand's arguments can give it aliases.
    let arguments = pattern!(r"derive\([^()]*\b(?:Args|Parser)\b[^()]*\)\]([^{};]*?)\bstruct ");
    for attributes in arguments.captures_iter(code).filter_map(|c| first_group(&c)) {
        aliases(attributes, None, found);
    }
    let derived = pattern!(
        r"derive\([^()]*\b(?:Subcommand|Parser)\b[^()]*\)\]([^{};]*?)\benum (\w+)[^{};]*\{"
    );
    let mut rest = code;
    while let Some(captures) = derived.captures(rest) {
        let is_snake_case = captures[1].contains("\"snake_case\"");
        rest = variants(&rest[captures.get_match().end()..], &captures[2], is_snake_case, found);
    }
}

/// Declares the variants of the enum whose body starts `code`, and returns what follows it.
fn variants<'c>(code: &'c str, owner: &str, is_snake_case: bool, found: &mut Collector) -> &'c str {
    let token = pattern!(
        r"#\[(?:command|clap)\(((?:",
        STRING,
        r#"|[^"\#])*?)\)\]|"#,
        STRING,
        r"|\w+|[\[\](){}]"
    );
    let mut depth = 0_usize;
    let mut attributes = String::new();
    for captures in token.captures_iter(code) {
        match &captures[0] {
            "}" | ")" | "]" if depth == 0 => return &code[captures.get_match().end()..],
            "}" | ")" | "]" => depth -= 1,
            "{" | "(" | "[" => depth += 1,
            _ if depth > 0 => {}
            name if name.starts_with(char::is_alphabetic) => {
                let name = if is_snake_case { name.to_snake_case() } else { name.to_kebab_case() };
                variant(name, &std::mem::take(&mut attributes), owner, found);
            }
            _ => attributes.extend([",", group(&captures, 1).unwrap_or_default()]),
        }
    }
    ""
}

fn variant(name: String, attributes: &str, owner: &str, found: &mut Collector) {
    if pattern!(r",\s*(?:flatten|external_subcommand|skip)\s*(?:,|$)").is_match(attributes) {
        return;
    }
    aliases(attributes, Some(owner), found);
    match pattern!(r#",\s*name\s*[=(]\s*("[^"]*")"#).captures(attributes) {
        Some(renamed) => add(&renamed[1], Some(owner), found),
        None => found.add(Kind::Subcommand, name, Some(owner)),
    }
}

fn aliases(attributes: &str, owner: Option<&str>, found: &mut Collector) {
    let alias = pattern!(r#"\b(?:visible_)?alias(?:es)?\s*[=(]\s*&?("[^"]*"|\[[^\[\]]*\])"#);
    for names in alias.captures_iter(attributes).filter_map(|c| first_group(&c)) {
        add(names, owner, found);
    }
}
