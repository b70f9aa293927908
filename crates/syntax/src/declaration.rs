//! The names that a file declares, which a note about the project might mention.
//!
//! Unlike an [`Outline`](crate::Outline), this computes no digests and includes members, so it is
//! cheap enough to run over many files and over old versions of them.

use std::cmp::Reverse;
use std::ops::Range;

use crate::SyntaxError;

/// One name that a file declares.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Declaration {
    /// What sort of thing it is.
    pub kind: Kind,
    /// Its name. A definition's is qualified (`Type.method`), and a setting's is its pointer.
    pub name: String,
    /// The literal or version that it is given, without quotes: `3`, `info`, `^4.18.0`.
    pub value: Option<String>,
    /// The bytes of the source that declare it, body included. Empty where that is not known.
    pub span: Range<usize>,
}

/// The sorts of thing that a file can declare.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A class, struct, enum, interface, trait, alias, module or namespace.
    Type,
    /// A function, method or macro.
    Function,
    /// A constant, or a variable outside any function.
    Constant,
    /// A field, property or enum variant.
    Member,
    /// A key in a configuration file.
    Setting,
    /// An environment variable that the file reads or sets.
    Variable,
    /// A package, image or action that the project depends on.
    Dependency,
    /// A language or package manager, by its usual lower-case name: `node`, `python`, `pnpm`.
    Toolchain,
    /// A script, target or task. In its name, `*` stands for any text.
    Script(Runner),
    /// Another file whose scripts this one includes, with the path as written.
    Include(Runner),
    /// A glob of the folders that are members of this manifest's workspace.
    Workspace,
    /// A program that the project installs, such as a Python entry point.
    Program,
    /// A subcommand of one of the project's programs.
    Subcommand,
}

/// A tool that runs named scripts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Runner {
    /// npm, pnpm, Yarn and Bun, which all read `package.json`.
    Npm,
    /// `deno task`.
    Deno,
    /// Composer.
    Composer,
    /// Make.
    Make,
    /// just.
    Just,
    /// Task, which reads a Taskfile.
    Task,
    /// `mise run`.
    Mise,
    /// Rake.
    Rake,
    /// Docker Compose, which runs services by name.
    Compose,
    /// Cargo's aliases.
    Cargo,
    /// Poe, PDM, Hatch and taskipy, which all read `pyproject.toml`.
    Python,
}

impl Kind {
    /// Whether this is a definition in source code.
    pub fn is_definition(self) -> bool {
        matches!(self, Self::Type | Self::Function | Self::Constant | Self::Member)
    }
}

impl Runner {
    /// The command that runs its scripts. Citations store this name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Deno => "deno",
            Self::Composer => "composer",
            Self::Make => "make",
            Self::Just => "just",
            Self::Task => "task",
            Self::Mise => "mise",
            Self::Rake => "rake",
            Self::Compose => "compose",
            Self::Cargo => "cargo",
            Self::Python => "python",
        }
    }
}

impl Declaration {
    /// Whether `name` can refer to it. A definition matches the end of its qualified name, and a
    /// script such as `build-*` matches any name that fits. A bare `*` matches only itself.
    pub fn answers_to(&self, name: &str) -> bool {
        match (self.kind, self.name.split_once('*')) {
            (Kind::Script(_), Some((start, end))) if self.name != "*" => {
                name.starts_with(start) && name.ends_with(end.rsplit('*').next().unwrap_or(end))
            }
            (kind, _) if kind.is_definition() => self
                .name
                .strip_suffix(name)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('.')),
            // Registries take `PyYAML` for `pyyaml`, and `a_b` for `a-b`.
            (Kind::Dependency, _) => {
                let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
                self.name.bytes().map(plain).eq(name.bytes().map(plain))
            }
            _ => self.name == name,
        }
    }
}

/// The definitions in the source file at `path`, as far as it parses, less those that are local
/// to a function. `source` has no byte order mark.
pub fn definitions(path: &str, source: &str) -> Result<Vec<Declaration>, SyntaxError> {
    let mut found = crate::code::declarations(path, source)?;
    found.sort_by_key(|declared| (declared.span.start, Reverse(declared.span.end)));
    let mut function = 0..0;
    found.retain(|declared| {
        let is_local = declared.span != function && declared.span.end <= function.end;
        if declared.kind == Kind::Function && !is_local {
            function = declared.span.clone();
        }
        // A member that a constructor assigns belongs to the class.
        !is_local || declared.kind == Kind::Member
    });
    Ok(found)
}
