//! The rules for scanning each type of file that has no grammar, chosen by the file's name.

use super::keys::Keys;
use super::nesting::{Blocks, Nesting, Sections};
use super::spacing::Spacing;
use crate::data::plain_path;
use crate::{Format, Language, text};

#[derive(Clone, Copy)]
pub(super) struct Notation {
    /// What starts a comment that ends with its line.
    pub(super) comments: &'static [&'static str],
    /// What starts such a comment only at the start of a line.
    pub(super) leading_comments: &'static [&'static str],
    pub(super) block_comments: &'static [(&'static str, &'static str)],
    /// Whether a block comment can open anywhere but at the start of a line.
    pub(super) has_inline_blocks: bool,
    pub(super) nests_comments: bool,
    /// Longer ones first.
    pub(super) quotes: &'static [Quote],
    pub(super) has_heredocs: bool,
    pub(super) nesting: &'static [Nesting],
    pub(super) keys: Keys,
    pub(super) spacing: Spacing,
}

pub(super) struct Quote {
    pub(super) open: &'static str,
    pub(super) close: &'static str,
    pub(super) is_multiline: bool,
}

const DOUBLE: Quote = Quote { open: "\"", close: "\"", is_multiline: false };
const SINGLE: Quote = Quote { open: "'", close: "'", is_multiline: false };
const TRIPLE_QUOTES: &[Quote] =
    &[multiline("\"\"\"", "\"\"\""), multiline("'''", "'''"), DOUBLE, SINGLE];
const C_COMMENT: (&str, &str) = ("/*", "*/");
const MARKUP_COMMENT: (&str, &str) = ("<!--", "-->");
const TEMPLATE_COMMENTS: &[(&str, &str)] =
    &[("{{/*", "*/}}"), ("{{- /*", "*/"), ("{# ", "#}"), ("{#\n", "#}")];
const TEMPLATE: Nesting = Nesting::Blocks(Blocks::Template);

/// A file of no known kind is taken to follow every common convention.
const UNKNOWN: Notation = Notation {
    comments: &["# "],
    leading_comments: &["#", "//", "--", ";", "%"],
    block_comments: &[C_COMMENT, MARKUP_COMMENT, ("{# ", "#}"), ("{#\n", "#}"), ("(*", "*)")],
    has_inline_blocks: false,
    nests_comments: false,
    quotes: TRIPLE_QUOTES,
    has_heredocs: false,
    nesting: &[Nesting::Sections(Sections::Ini), Nesting::Braces, Nesting::Headings, TEMPLATE],
    keys: Keys::Pairs,
    spacing: Spacing::Settings,
};
/// The defaults that the other notations build on.
const PLAIN: Notation = Notation {
    comments: &["#"],
    leading_comments: &[],
    block_comments: &[],
    has_inline_blocks: true,
    quotes: &[DOUBLE, SINGLE],
    nesting: &[],
    keys: Keys::None,
    ..UNKNOWN
};

const PROSE: Notation = Notation {
    comments: &[],
    leading_comments: UNKNOWN.leading_comments,
    block_comments: &[MARKUP_COMMENT],
    quotes: &[],
    nesting: &[Nesting::Markdown],
    spacing: Spacing::Prose,
    ..PLAIN
};
const MARKDOWN: Notation = Notation { leading_comments: &[], ..PROSE };
const RESTRUCTURED_TEXT: Notation = Notation {
    nesting: &[Nesting::Markdown, Nesting::Indentation],
    leading_comments: &[".. "],
    ..PROSE
};
const MARKUP: Notation = Notation {
    comments: &[],
    leading_comments: &["//"],
    block_comments: &[
        MARKUP_COMMENT,
        C_COMMENT,
        ("{# ", "#}"),
        ("{#\n", "#}"),
        ("{{!--", "--}}"),
        ("{{--", "--}}"),
        ("<%--", "--%>"),
        ("<%#", "%>"),
        ("@*", "*@"),
    ],
    has_inline_blocks: false,
    quotes: &[multiline("<![CDATA[", "]]>"), DOUBLE],
    nesting: &[Nesting::Tags, Nesting::Braces, TEMPLATE],
    spacing: Spacing::Markup,
    ..PLAIN
};
const COMPONENT: Notation = Notation {
    comments: &["//"],
    has_inline_blocks: true,
    quotes: &[multiline("`", "`"), DOUBLE, SINGLE],
    spacing: Spacing::Script,
    ..MARKUP
};
const STYLESHEET: Notation = Notation {
    comments: &["//"],
    block_comments: &[C_COMMENT],
    nesting: &[Nesting::Rules],
    keys: Keys::Pairs,
    spacing: Spacing::Stylesheet,
    ..PLAIN
};

const JSON: Notation =
    Notation { nesting: &[Nesting::Brackets], spacing: Spacing::Free, ..STYLESHEET };
const YAML: Notation = Notation {
    block_comments: TEMPLATE_COMMENTS,
    has_inline_blocks: false,
    nesting: &[Nesting::Yaml, TEMPLATE],
    keys: Keys::Pairs,
    spacing: Spacing::Yaml,
    ..PLAIN
};
const TOML: Notation = Notation {
    quotes: TRIPLE_QUOTES,
    nesting: &[Nesting::Sections(Sections::Ini), Nesting::Brackets],
    keys: Keys::Pairs,
    ..PLAIN
};
const INI: Notation = Notation {
    comments: &["#", ";"],
    leading_comments: &["//", "!"],
    nesting: &[
        Nesting::Sections(Sections::Ini),
        Nesting::Indentation,
        Nesting::Continuations,
        TEMPLATE,
    ],
    keys: Keys::Pairs,
    spacing: Spacing::Ini,
    ..PLAIN
};
/// nginx, Apache, OpenSSH, HOCON and plain INI all go by `.conf`.
const SERVER: Notation = Notation {
    leading_comments: &[";", "//"],
    block_comments: &[C_COMMENT],
    has_inline_blocks: false,
    nesting: &[
        Nesting::Sections(Sections::Ini),
        Nesting::Sections(Sections::Ssh),
        Nesting::Braces,
        Nesting::Tags,
        TEMPLATE,
    ],
    keys: Keys::Directives,
    ..PLAIN
};
const HCL: Notation = Notation {
    comments: &["#", "//"],
    quotes: &[DOUBLE],
    has_heredocs: true,
    spacing: Spacing::Statements,
    ..JSON
};
const NIX: Notation =
    Notation { comments: &["#"], quotes: &[multiline("''", "''"), DOUBLE], ..JSON };

const SHELL: Notation = Notation {
    has_heredocs: true,
    nesting: &[Nesting::Blocks(Blocks::Shell), Nesting::Braces, Nesting::Continuations],
    keys: Keys::Pairs,
    spacing: Spacing::Shell,
    ..PLAIN
};
const DOTENV: Notation = Notation { quotes: &[multiline("\"", "\""), SINGLE], ..SHELL };
const DOCKERFILE: Notation = Notation {
    nesting: &[
        Nesting::Sections(Sections::Stages),
        Nesting::Continuations,
        Nesting::Blocks(Blocks::Shell),
    ],
    keys: Keys::Directives,
    ..SHELL
};
const MAKEFILE: Notation = Notation {
    has_heredocs: false,
    nesting: &[
        Nesting::Recipes,
        Nesting::Continuations,
        Nesting::Blocks(Blocks::Make),
        Nesting::Blocks(Blocks::Shell),
    ],
    keys: Keys::Make,
    spacing: Spacing::Make,
    ..SHELL
};
const JUSTFILE: Notation = Notation { nesting: &[Nesting::Indentation], ..MAKEFILE };
const BATCH: Notation = Notation {
    comments: &[],
    leading_comments: &["::", "REM ", "rem ", "@REM ", "@rem "],
    nesting: &[Nesting::Brackets],
    ..SHELL
};
const POWERSHELL: Notation = Notation {
    block_comments: &[("<#", "#>")],
    quotes: &[multiline("@\"", "\"@"), multiline("@'", "'@"), DOUBLE, SINGLE],
    nesting: &[Nesting::Brackets],
    ..PLAIN
};
const CMAKE: Notation = Notation {
    block_comments: &[("#[[", "]]")],
    nesting: &[Nesting::Blocks(Blocks::CMake), Nesting::Brackets],
    ..PLAIN
};

const LIKE_C: Notation = Notation {
    quotes: TRIPLE_QUOTES,
    nesting: &[Nesting::Brackets, Nesting::Blocks(Blocks::Directives)],
    keys: Keys::None,
    ..JSON
};
/// Like C, but a line's end can end a statement.
const LIKE_GROOVY: Notation =
    Notation { spacing: Spacing::Statements, keys: Keys::Outermost, ..LIKE_C };
const LIKE_PERL: Notation = Notation {
    block_comments: &[
        ("=pod", "\n=cut"),
        ("=begin", "\n=cut"),
        ("=head", "\n=cut"),
        ("__END__", "\0"),
    ],
    has_inline_blocks: false,
    has_heredocs: true,
    nesting: &[Nesting::Brackets],
    spacing: Spacing::Statements,
    ..PLAIN
};
const LIKE_PYTHON: Notation = Notation {
    block_comments: &[("#=", "=#"), ("#[", "]#"), ("###\n", "###")],
    quotes: TRIPLE_QUOTES,
    nesting: &[Nesting::Indentation],
    keys: Keys::Outermost,
    spacing: Spacing::Python,
    ..PLAIN
};
const ELIXIR: Notation = Notation {
    block_comments: &[],
    nesting: &[Nesting::Blocks(Blocks::Elixir), Nesting::Brackets],
    spacing: Spacing::Statements,
    keys: Keys::None,
    ..LIKE_PYTHON
};
const HASKELL: Notation = Notation {
    comments: &["--"],
    block_comments: &[("{-", "-}")],
    nests_comments: true,
    quotes: &[DOUBLE],
    nesting: &[Nesting::Indentation, Nesting::Blocks(Blocks::Directives)],
    keys: Keys::None,
    ..LIKE_PYTHON
};
const ML: Notation =
    Notation { comments: &["//"], block_comments: &[("(*", "*)"), C_COMMENT], ..HASKELL };
const LISP: Notation = Notation {
    comments: &[";"],
    block_comments: &[("#|", "|#")],
    quotes: &[multiline("\"", "\"")],
    ..HASKELL
};
const PERCENT: Notation = Notation { comments: &["%"], block_comments: &[("%{", "%}")], ..HASKELL };
const BASIC: Notation = Notation { comments: &["'"], block_comments: &[], ..HASKELL };
const LUA: Notation = Notation {
    comments: &["--"],
    block_comments: &[("--[[", "]]"), ("--[=[", "]=]"), ("--[==[", "]==]")],
    quotes: &[multiline("[[", "]]"), multiline("[=[", "]=]"), DOUBLE, SINGLE],
    nesting: &[Nesting::Blocks(Blocks::Lua), Nesting::Brackets],
    keys: Keys::Outermost,
    spacing: Spacing::Free,
    ..PLAIN
};
const SQL: Notation = Notation {
    comments: &["--", "# "],
    quotes: &[multiline("'", "'"), DOUBLE],
    nesting: &[Nesting::Sections(Sections::Sql), Nesting::Blocks(Blocks::Sql), Nesting::Brackets],
    ..LIKE_C
};

/// Extensions, and whole names.
const BY_NAME: &[(&str, Notation)] = &[
    ("markdown md mdc mdx qmd rmd", MARKDOWN),
    ("adoc asciidoc org text txt authors changelog license notice readme", PROSE),
    ("rst", RESTRUCTURED_TEXT),
    (
        "config cshtml csproj ejs erb fsproj hbs htm html jsp liquid njk nuspec plist props razor resx storyboard svg targets twig vbproj wsdl xaml xhtml xml xsd xsl xslt",
        MARKUP,
    ),
    ("astro svelte vue", COMPONENT),
    ("css less pcss scss", STYLESHEET),
    ("jsonl ndjson", JSON),
    (
        "cfg cnf desktop editorconfig flake8 gitconfig gitmodules ini mount npmrc properties pylintrc service socket timer",
        INI,
    ),
    ("caddyfile conf hocon htaccess nginx ssh_config sshd_config vhost", SERVER),
    ("gql graphql hcl nomad prisma rego tf tfvars", HCL),
    ("nix", NIX),
    ("bash bashrc bats fish ksh procfile profile sh zsh zshrc", SHELL),
    (
        "codeowners dockerignore gitattributes gitignore",
        Notation { nesting: &[], keys: Keys::None, ..SHELL },
    ),
    ("env envrc", DOTENV),
    ("containerfile dockerfile", DOCKERFILE),
    ("gnumakefile mak make makefile mk", MAKEFILE),
    ("just justfile", JUSTFILE),
    ("bat cmd", BATCH),
    ("ps1 psd1 psm1", POWERSHELL),
    ("cmake cmakelists.txt", CMAKE),
    (
        "c cc cjs cpp cs cu cxx d dart glsl h hh hlsl hpp java js jsonnet jsx m mjs mm php proto rs sol sv thrift ts tsx v wgsl zig",
        LIKE_C,
    ),
    ("go go.mod gradle groovy jenkinsfile kt kts sbt scala swift", LIKE_GROOVY),
    ("awk pl pm r tcl", LIKE_PERL),
    ("bazel bzl coffee cr gd jl nim py pyx rb star", LIKE_PYTHON),
    ("ex exs", ELIXIR),
    ("cabal elm hs purs", HASKELL),
    ("fs fsx haml jade ml mli pug sass slim styl", ML),
    ("clj cljc cljs edn el lisp rkt scm", LISP),
    ("erl hrl tex", PERCENT),
    ("bas vb vbs", BASIC),
    ("lua luau", LUA),
    ("ddl pgsql psql sql", SQL),
];

impl Notation {
    pub(super) fn of(path: &str, source: &str) -> Self {
        let (name, extension) = text::name_and_extension(&plain_path(path));
        let listed = |word: &str| {
            let entry = BY_NAME.iter().find(|(names, _)| text::is_listed(names, word));
            entry.map(|&(_, notation)| notation)
        };
        // `Dockerfile.web` and `.env.staging` are variants of what they start with.
        let stem = name.trim_start_matches('.').split('.').next().unwrap_or_default();
        let is_json = source.trim_start().starts_with(['{', '/']);
        match Format::of(path) {
            Some(Format::Json) => JSON,
            Some(Format::JsonOrYaml) if is_json => JSON,
            Some(Format::Toml) => TOML,
            Some(_) => YAML,
            None if is_blade(path) => MARKUP,
            None if extension == "txt" && name.contains("requirements") => INI,
            None if name == "config" || extension == "config" && !source.contains("</") => SERVER,
            None => (name.len() > 2)
                .then(|| listed(&name))
                .flatten()
                .or_else(|| listed(&extension))
                .or_else(|| listed(stem).filter(|_| stem == "env" || stem.ends_with("file")))
                .unwrap_or(UNKNOWN),
        }
    }
}

/// The language of a source file, by its extension, its usual name or its first line.
pub(super) fn language(path: &str, source: &str) -> Option<Language> {
    Language::of(path).filter(|_| !is_blade(path)).or_else(|| {
        let (name, _) = text::name_and_extension(path);
        let interpreter = source.lines().next().and_then(|line| line.strip_prefix("#!"));
        let runs = |program| interpreter.is_some_and(|line| line.contains(program));
        Language::of(match name.as_str() {
            "fastfile" | "gemfile" | "podfile" | "rakefile" | "vagrantfile" => ".rb",
            _ if runs("ruby") => ".rb",
            _ if runs("python") => ".py",
            _ if runs("node") => ".js",
            _ if runs("bash") || runs("/sh") || runs(" sh") => ".sh",
            _ => return None,
        })
    })
}

/// Laravel's templates end in `.php`, and are markup.
fn is_blade(path: &str) -> bool {
    path.ends_with(".blade.php")
}

const fn multiline(open: &'static str, close: &'static str) -> Quote {
    Quote { open, close, is_multiline: true }
}
