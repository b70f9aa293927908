//! Finds the top-level definitions in source code, by their first line and their indentation.
//!
//! Asked for a file, a small model often answers with the one function that it changed.

const MODIFIERS: [&str; 6] = ["pub", "pub(crate)", "export", "default", "async", "const"];
const KEYWORDS: [&str; 7] = ["def", "class", "fn", "struct", "enum", "function", "func"];

struct Definition<'a> {
    name: &'a str,
    text: &'a str,
}

/// For each definition in `snippet` that `source` has once: the old text and the new.
pub(super) fn counterparts<'a>(source: &'a str, snippet: &'a str) -> Vec<(&'a str, &'a str)> {
    let (old, new) = (definitions(source), definitions(snippet));
    let pair = |old_one: &Definition<'a>| {
        let is_unique = old.iter().filter(|other| other.name == old_one.name).count() == 1;
        // A model that quotes the fault first gives its fix last.
        let new_one = new.iter().rfind(|other| other.name == old_one.name).filter(|_| is_unique)?;
        Some((old_one.text, new_one.text))
    };
    old.iter().filter_map(pair).collect()
}

/// Whether `snippet` has nothing but new versions of definitions in `source`.
pub(super) fn is_excerpt(source: &str, snippet: &str) -> bool {
    let visible = |text: &str| text.split_whitespace().map(str::len).sum::<usize>();
    let matched: usize = counterparts(source, snippet).iter().map(|(_, new)| visible(new)).sum();
    matched > 0 && matched == visible(snippet)
}

fn definitions(text: &str) -> Vec<Definition<'_>> {
    let mut found = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let is_inner = |line: &&str| line.starts_with([' ', '\t', '\r', '\n', '{', '}', ')', ']']);
        let mut lines = rest.split_inclusive('\n');
        let first = lines.next().unwrap_or(rest);
        let (chunk, after) =
            rest.split_at(first.len() + lines.take_while(is_inner).map(str::len).sum::<usize>());
        found.extend(name(first).map(|name| Definition { name, text: chunk.trim_end() }));
        rest = after;
    }
    found
}

fn name(line: &str) -> Option<&str> {
    let mut words = line.split(' ').skip_while(|word| MODIFIERS.contains(word));
    let first = words.next()?;
    let named =
        first.strip_suffix("()").or_else(|| words.next().filter(|_| KEYWORDS.contains(&first)))?;
    named.split(|c: char| !c.is_alphanumeric() && c != '_').next().filter(|name| !name.is_empty())
}
