//! Valid code that a grammar stumbles on, and what to show the grammar in its place.
//!
//! A stand-in is as long as what it hides, and tokens are always read from the real text. So it
//! can make a file parse, and cannot keep an edit out of a digest.

use std::ops::Range;

use regex::bytes::{Captures, Regex};

use super::Language;

/// A pattern, and the byte to fill its first group with.
type StandIn = (&'static str, u8);

const GO: &[StandIn] = &[
    // `new(1)`
    (r"\b(new)\(", b'x'),
];

const PYTHON: &[StandIn] = &[
    // `class A[T = int]`
    (r"\b(?:def|class|type)\s+\w+\[[^=()]*(=)", b':'),
    // `*[a], *"bc"`, outside brackets or in a subscript
    (r#"(?:[=,\[]|\breturn|\byield|\bin)\s*(\*)[\[({"']"#, b'-'),
];

const RUST: &[StandIn] = &[
    // Macros that are named like a keyword or a type
    (r"\b(try|str)!", b'x'),
    (r"\b(safe)\s+(?:fn|static)\b", b' '),
    // A variable that is named `raw`
    (r"&(raw)\s*[^\w\s]", b'x'),
    // Tokens in a macro that no expression has
    (r"(\$)\s*[\])]", b'x'),
    (r"(~)", b'-'),
    // An attribute on a field of a pattern
    (r"[{,]\s*(#\[(?:cfg|allow|expect)\([^\]\n]*\])\s*(?:ref\s+|mut\s+)*\w+\s*[,:}]", b' '),
];

const SCRIPT: &[StandIn] = &[
    // `import("a").B<C>` as a type, in two steps
    (r#"\bimport(\(\s*["'][^"'\n]*["']\s*\))\s*\."#, b' '),
    (r"\b(import)\s+\.", b'x'),
    // `interface A<in T, out U>`
    (r"(?m)(?:^|[<,])\s*(in\s+out|in|out)\s+[A-Z]", b' '),
    (r"\bexport\s+(type)\s*\*", b' '),
    // A generic call signature after a member that has no semicolon
    (r"(?m)^[ \t]*([ \t])<[A-Z]\w*(?:[ ,][^\n]*)?>\(", b';'),
    // The query of a URL in JSX
    (r"\w(&)\w+=", b'x'),
];

/// Puts in a stand-in wherever one touches one of `places`, which are in order and apart.
/// Says whether there was any.
pub(super) fn apply(language: Language, text: &mut [u8], places: &[Range<usize>]) -> bool {
    let mut applied = false;
    for &(pattern, filler) in table(language) {
        let Ok(pattern) = Regex::new(pattern) else { continue };
        let touches = |found: &Captures<'_>| {
            let Range { start, end } = found.get_match().range();
            let next = places.partition_point(|place| place.end < start);
            places.get(next).is_some_and(|place| place.start <= end)
        };
        let found = pattern.captures_iter(text).filter(touches);
        let hidden: Vec<_> = found.filter_map(|groups| Some(groups.get(1)?.range())).collect();
        for range in hidden {
            text[range].fill(filler);
            applied = true;
        }
    }
    applied
}

fn table(language: Language) -> &'static [StandIn] {
    match language {
        Language::Go => GO,
        Language::Java => &[],
        Language::Python => PYTHON,
        Language::Rust => RUST,
        Language::JavaScript | Language::Tsx | Language::TypeScript => SCRIPT,
    }
}
