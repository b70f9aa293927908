//! The languages whose definitions can be cited.

use super::dialect::{
    C, CSharp, Dialect, Go, Java, Kotlin, Php, Python, Ruby, Rust, Script, Shell, Swift,
};
use crate::text;

/// A programming language. Those from `C` on are each behind a cargo feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// Go.
    Go,
    /// Java.
    Java,
    /// JavaScript, with JSX.
    JavaScript,
    /// Python.
    Python,
    /// Rust.
    Rust,
    /// TypeScript with JSX.
    Tsx,
    /// TypeScript.
    TypeScript,
    /// C.
    C,
    /// C++. A header that ends in `.h` is read as this, which takes in nearly all of C.
    Cpp,
    /// C#.
    CSharp,
    /// Kotlin.
    Kotlin,
    /// PHP.
    Php,
    /// Ruby.
    Ruby,
    /// POSIX shell and Bash.
    Shell,
    /// Swift.
    Swift,
}

impl Language {
    /// The language that a file's extension announces, if this build has its grammar.
    pub fn of(path: &str) -> Option<Self> {
        let language = match text::name_and_extension(path).1.as_str() {
            "go" => Self::Go,
            "java" => Self::Java,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "py" | "pyi" | "pyw" => Self::Python,
            "rs" => Self::Rust,
            "tsx" => Self::Tsx,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "c" => Self::C,
            "h" if !cfg!(feature = "cpp") => Self::C,
            "cc" | "cpp" | "cxx" | "h" | "hh" | "hpp" | "hxx" => Self::Cpp,
            "cs" => Self::CSharp,
            "kt" | "kts" => Self::Kotlin,
            "php" => Self::Php,
            "rb" | "rake" | "gemspec" => Self::Ruby,
            "sh" | "bash" => Self::Shell,
            "swift" => Self::Swift,
            _ => return None,
        };
        language.grammar().map(|_| language)
    }

    pub(super) fn grammar(self) -> Option<tree_sitter::Language> {
        Some(tree_sitter::Language::new(match self {
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            #[cfg(feature = "c")]
            Self::C => tree_sitter_c::LANGUAGE,
            #[cfg(feature = "cpp")]
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            #[cfg(feature = "csharp")]
            Self::CSharp => tree_sitter_c_sharp::LANGUAGE,
            #[cfg(feature = "kotlin")]
            Self::Kotlin => tree_sitter_kotlin_ng::LANGUAGE,
            #[cfg(feature = "php")]
            Self::Php => tree_sitter_php::LANGUAGE_PHP,
            #[cfg(feature = "ruby")]
            Self::Ruby => tree_sitter_ruby::LANGUAGE,
            #[cfg(feature = "shell")]
            Self::Shell => tree_sitter_bash::LANGUAGE,
            #[cfg(feature = "swift")]
            Self::Swift => tree_sitter_swift::LANGUAGE,
            #[allow(unreachable_patterns, reason = "it is reached when a feature is off")]
            _ => return None,
        }))
    }

    pub(super) fn dialect(self) -> &'static dyn Dialect {
        match self {
            Self::Go => &Go,
            Self::Java => &Java,
            Self::Python => &Python,
            Self::Rust => &Rust,
            Self::JavaScript | Self::Tsx | Self::TypeScript => &Script,
            Self::C | Self::Cpp => &C,
            Self::CSharp => &CSharp,
            Self::Kotlin => &Kotlin,
            Self::Php => &Php,
            Self::Ruby => &Ruby,
            Self::Shell => &Shell,
            Self::Swift => &Swift,
        }
    }
}
