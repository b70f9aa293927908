//! A mention: a citation that holo made by itself, of something that a claim's text names.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::WorkspacePath;

/// A path that the text names, or something that the file at that path declares.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Mention {
    /// What is named within the file. With none, the path itself is.
    pub declared: Option<Declared>,
    /// The file or directory.
    pub path: WorkspacePath,
}

/// Something that a file declares, as a text names it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Declared {
    /// A fingerprint of the definitions, sections and conditions that its value stood in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<u32>,
    /// What sort of thing it is.
    pub kind: DeclaredKind,
    /// Its name. A definition answers to the end of its qualified name.
    pub name: String,
    /// The value or version that the text gives it.
    pub value: Option<String>,
}

/// The sorts of thing that a text can name within a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum DeclaredKind {
    /// A type, function, constant or member in source code.
    Definition,
    /// A key in a configuration file.
    Setting,
    /// An environment variable.
    Variable,
    /// A package or image that the project depends on.
    Dependency,
    /// A language or a package manager.
    Toolchain,
    /// A script of the tool with this name, such as `npm` or `make`.
    Script(String),
    /// A program that the project installs.
    Program,
    /// A subcommand of such a program.
    Subcommand,
}

impl Mention {
    /// The value that the text states. Without one, only existence is checked.
    pub fn value(&self) -> Option<&str> {
        self.declared.as_ref()?.value.as_deref()
    }

    /// Where it is: `src/net.ts`, `src/net.ts::retry` or `config.toml#server.port`.
    pub fn place(&self) -> String {
        match &self.declared {
            None => self.path.to_string(),
            Some(Declared { kind: DeclaredKind::Definition, name, .. }) => {
                format!("{}::{name}", self.path)
            }
            Some(Declared { name, .. }) => format!("{}#{name}", self.path),
        }
    }
}

impl DeclaredKind {
    /// What to call such a thing in a message.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Definition => "definition",
            Self::Setting => "setting",
            Self::Variable => "variable",
            Self::Dependency => "dependency",
            Self::Toolchain => "toolchain",
            Self::Script(_) => "script",
            Self::Program => "program",
            Self::Subcommand => "subcommand",
        }
    }
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.place())?;
        if self.value().is_none() { f.write_str(" exists") } else { Ok(()) }
    }
}
