//! The workarounds for each language's grammar.

use super::{Language, Workaround, always, on_error};

pub(super) fn of(language: Language) -> &'static [Workaround] {
    match language {
        Language::C | Language::Cpp => &C,
        Language::CSharp => &CSHARP,
        Language::Go => &GO,
        Language::Kotlin => &KOTLIN,
        Language::Python => &PYTHON,
        Language::Ruby => &RUBY,
        Language::Rust => &RUST,
        Language::Swift => &SWIFT,
        Language::JavaScript | Language::Tsx | Language::TypeScript => &SCRIPT,
        Language::Java | Language::Php | Language::Shell => &[],
    }
}

static GO: [Workaround; 1] = [
    // `new(1)`
    on_error(r"\b(new)\(", b'x'),
];

static PYTHON: [Workaround; 2] = [
    // `class A[T = int]`
    on_error(r"\b(?:def|class|type)\s+\w+\[[^=()]*(=)", b':'),
    // `*[a], *"bc"`, outside brackets or in a subscript
    on_error(r#"(?:[=,\[]|\breturn|\byield|\bin)\s*(\*)[\[({"']"#, b'-'),
];

static RUST: [Workaround; 6] = [
    // Macros that are named like a keyword or a type
    on_error(r"\b(try|str)!", b'x'),
    on_error(r"\b(safe)\s+(?:fn|static)\b", b' '),
    // A variable that is named `raw`
    on_error(r"&(raw)\s*[^\w\s]", b'x'),
    // Tokens in a macro that no expression has
    on_error(r"(\$)\s*[\])]", b'x'),
    on_error(r"(~)", b'-'),
    // An attribute on a field of a pattern
    on_error(r"[{,]\s*(#\[(?:cfg|allow|expect)\([^\]\n]*\])\s*(?:ref\s+|mut\s+)*\w+\s*[,:}]", b' '),
];

static SCRIPT: [Workaround; 6] = [
    // `import("a").B<C>` as a type, in two steps
    on_error(r#"\bimport(\(\s*["'][^"'\n]*["']\s*\))\s*\."#, b' '),
    on_error(r"\b(import)\s+\.", b'x'),
    // `interface A<in T, out U>`
    on_error(r"(?m)(?:^|[<,])\s*(in\s+out|in|out)\s+[A-Z]", b' '),
    on_error(r"\bexport\s+(type)\s*\*", b' '),
    // A generic call signature after a member that has no semicolon
    on_error(r"(?m)^[ \t]*([ \t])<[A-Z]\w*(?:[ ,][^\n]*)?>\(", b';'),
    // The query of a URL in JSX
    on_error(r"\w(&)\w+=", b'x'),
];

static C: [Workaround; 10] = [
    // The second of two headings for one block, between `#else` and `#endif`
    always(r"(?m-u)^[ \t]*#[ \t]*else\b.*\n([^{}#;/]*\{)\s*#[ \t]*endif\b", b' '),
    // A directive becomes a comment. The other choices pass over what only looks like one.
    always(
        r#"(?mx-u)
          /\* (?s:.*?) (?:\*/|\z) | // .* | R"\w*\( (?s:.*?) (?:\)\w*"|\z) | " (?:[^"\\\n]|\\.)* "? | '\\?"'
        | ^[\ \t]* (\# [\ \ta-z]
            (?: \\\r?\n | /\* (?s:.*?) (?:\*/|\z) | // (?:\\\r?\n|[^\r\n])* | '\\?"'
              | " (?:[^"\\\r\n]|\\\r?(?s:.))* "? | [^\r\n] )* )"#,
        b'/',
    ),
    // `class EXPORT A {`
    always(
        r"(?-u)\b(?:class|struct)\s+([A-Z][A-Z0-9_]{2,})\s+[A-Z]\w*\s*(?:final\s*)?(?:\{|:[^:])",
        b' ',
    ),
    // A macro that heads a block: `TEST_CASE("a") {`, `list_foreach(a, b) {`
    always(
        r#"(?mx-u) ^[\ \t]* (
            (?: [A-Z][A-Z0-9]*_[A-Z0-9_]+ | TEST | SECTION | SCENARIO | GIVEN | WHEN | THEN | BENCHMARK | \w+_for_?each\w* )
            \ ? \( (?: [^()";{}] | "(?:[^"\\\n]|\\.)*" | \([^()";{}]*\) )* \) ) \s*\{"#,
        b' ',
    ),
    // `void f(A a = {})`
    on_error(r"(?-u)=\s*(\{\})\s*[,)]", b'0'),
    // A type that is passed to a macro: `container_of(a, struct b, c)`
    on_error(r"(?-u)[,(]\s*(struct|union)\s+\w+\s*[,)]", b' '),
    // A calling convention
    on_error(r"(?-u)\b(WINAPI|WSAAPI|NTAPI|CALLBACK|PASCAL|__cdecl|__stdcall)\b", b' '),
    // A macro before a declaration: `EXPORT int f`
    on_error(
        r"(?m-u)^[ \t]*(?:(?:extern|inline|static) )*([A-Z_][A-Z0-9_]{2,})\s+[A-Za-z_]\w*[ *&]+[A-Za-z_]",
        b' ',
    ),
    // A macro after a declarator: `f(void) NORETURN;`
    on_error(r"(?-u)\w\([^;{}]*\)\s+([A-Z]+_[A-Z0-9_]+(?:\([^()]*\))?)\s*[;{]", b' '),
    // A macro alone on its line
    on_error(r"(?m-u)^[ \t]*([A-Z]+_[A-Z0-9_]+(?:\([^();]*\))?)[ \t\r]*$", b' '),
];

static RUBY: [Workaround; 1] = [
    // An anonymous block that is passed on without parentheses
    on_error(r"(?m-u),\s*(&)[ \t\r]*$", b'x'),
];

static CSHARP: [Workaround; 1] = [
    // A directive becomes a comment.
    always(r"(?m-u)^[ \t]*(#[ a-z])", b'/'),
];

static KOTLIN: [Workaround; 2] = [
    // Annotations that open a line, after which a declaration may be taken for an expression
    always(
        r#"(?mx-u) ^[\ \t]* ((?: @[\w.:]+
            (?:\( (?:[^()"]|"(?:[^"\\]|\\.)*"|\( (?:[^()"]|"(?:[^"\\]|\\.)*"|\([^()"]*\))* \))* \))?
            [\ \t]* )+)"#,
        b' ',
    ),
    // A class whose last member is on the line of its closing brace
    always(r"(?-u)\b(?:class|object|interface)\b[^\n{]*\{.*\b(?:fun|val|var)\b.*[^\s;]( )\}", b';'),
];

static SWIFT: [Workaround; 1] = [
    // A directive becomes a comment.
    always(r"(?m-u)^[ \t]*(#[ei])(?:f|lse|lseif|ndif)\b", b'/'),
];
