//! Chooses the reader for a file, by its name alone.

use super::manifests::{
    container, dotnet, go, javascript, jvm, php, pins, python, ruby, rust, swift, workflow,
};
use super::scripts::{just, make, mise, rake, taskfile};
use super::source::Family;
use super::{Collector, environment, settings};
use crate::data::{Node, plain_path};
use crate::{Format, text};

type DataReader = fn(Node<'_>, &mut Collector);

#[derive(Clone, Copy)]
pub(super) enum Role {
    /// A data file, with the reader for anything it declares beyond settings and variables.
    Data(Format, DataReader),
    /// A manifest in XML.
    Xml(fn(roxmltree::Node<'_, '_>, &mut Collector)),
    /// A file with a syntax of its own.
    Text(fn(&str, &mut Collector)),
    /// A file that holds only the version of this tool.
    Pin(&'static str),
    /// Source code.
    Source(Family),
}

impl Role {
    pub(super) fn of(path: &str) -> Option<Self> {
        let plain = plain_path(path);
        let (name, extension) = text::name_and_extension(&plain);
        if is_lock_file(&name, &extension) {
            return None;
        }
        if let Some(format) = Format::of(path) {
            return Some(Self::Data(format, data_reader(&plain, &name, format)));
        }
        // `dockerfile.go` is source code, and `Dockerfile.web` is not.
        Self::of_name(&name, &extension)
            .or_else(|| Family::of(&extension).map(Self::Source))
            .or_else(|| Self::of_variant(&plain, &name, &extension))
    }

    fn of_name(name: &str, extension: &str) -> Option<Self> {
        Some(match (name, extension) {
            (_, "mk" | "mak" | "make") => Self::Text(make::read),
            (_, "just" | "justfile") | ("justfile", _) => Self::Text(just::read),
            (_, "rake") | ("rakefile" | "rakefile.rb", _) => Self::Text(rake::read),
            (_, "gemspec" | "gemfile") | ("gemfile" | "gems.rb", _) => Self::Text(ruby::read),
            ("go.mod" | "go.work", _) => Self::Text(go::read),
            ("setup.cfg", _) => Self::Text(python::setup_cfg),
            ("package.swift", _) => Self::Text(swift::read),
            (_, "gradle") => Self::Text(jvm::gradle),
            (_, "kts") if name.ends_with(".gradle.kts") => Self::Text(jvm::gradle),
            ("pom.xml", _) => Self::Xml(jvm::pom),
            (_, "csproj" | "fsproj" | "vbproj")
            | ("directory.packages.props" | "directory.build.props", _) => {
                Self::Xml(dotnet::project)
            }
            (".tool-versions", _) => Self::Text(pins::tool_versions),
            ("rust-toolchain", _) => Self::Text(rust::bare_toolchain),
            (".nvmrc" | ".node-version", _) => Self::Pin("node"),
            (".python-version", _) => Self::Pin("python"),
            (".ruby-version", _) => Self::Pin("ruby"),
            (".go-version", _) => Self::Pin("go"),
            (".java-version", _) => Self::Pin("java"),
            (".swift-version", _) => Self::Pin("swift"),
            (".php-version", _) => Self::Pin("php"),
            (".bun-version", _) => Self::Pin("bun"),
            (".dvmrc", _) => Self::Pin("deno"),
            (_, "ini" | "cfg" | "cnf" | "conf" | "properties" | "xcconfig" | "editorconfig")
            | (".npmrc" | ".yarnrc" | ".flake8" | ".pylintrc" | "pylintrc" | ".coveragerc", _) => {
                Self::Text(settings::read)
            }
            _ => return None,
        })
    }

    /// Files that come in variants, such as `Dockerfile.web`, `web.Dockerfile` and `.env.staging`.
    fn of_variant(path: &str, name: &str, extension: &str) -> Option<Self> {
        let stem = name.split(['.', '-', '_']).next().unwrap_or(name);
        let is = |word| stem == word || extension == word;
        let is_requirements = name.contains("requirements") || path.contains("/requirements/");
        Some(Self::Text(match extension {
            "md" | "mdx" | "rst" | "html" | "pl" | "dockerignore" | "bak" | "orig" => return None,
            // `requirements.in` has lost its suffix, as if it were a template.
            "txt" if is_requirements || stem == "constraints" => python::requirements,
            "" if name.contains("requirements") => python::requirements,
            _ if is("makefile") || is("gnumakefile") => make::read,
            _ if is("dockerfile") || is("containerfile") => container::dockerfile,
            _ if name.starts_with(".env") || matches!(name, "env" | ".flaskenv" | ".dev.vars") => {
                environment::dotenv
            }
            "env" => environment::dotenv,
            _ => return None,
        }))
    }
}

fn data_reader(path: &str, name: &str, format: Format) -> DataReader {
    match name {
        "package.json" | "package.json5" => javascript::package,
        "pnpm-workspace.yaml" => javascript::pnpm_workspace,
        "deno.json" | "deno.jsonc" => javascript::deno,
        "composer.json" => php::composer,
        "cargo.toml" => rust::manifest,
        "rust-toolchain.toml" => rust::toolchain,
        "pyproject.toml" => python::pyproject,
        "hatch.toml" => python::hatch,
        "pipfile" => python::pipfile,
        "global.json" => dotnet::global,
        "action.yml" | "action.yaml" => workflow::action,
        _ if name.ends_with(".versions.toml") => jvm::catalog,
        _ if path.ends_with("/.cargo/config.toml") || path.ends_with("/.cargo/config") => {
            rust::config
        }
        _ if format == Format::Toml && mise::is_task_file(path) => mise::tasks,
        _ if format == Format::Toml && mise::is_config(path) => mise::config,
        _ if format == Format::Yaml && name.contains("taskfile") => taskfile::read,
        _ if format == Format::Yaml => any_yaml,
        _ => |_, _| {},
    }
}

/// Workflows, Compose files and included Taskfiles can have any name, so their keys tell.
fn any_yaml(root: Node<'_>, found: &mut Collector) {
    workflow::read(root, found);
    container::compose(root, found);
    if root.get("version").text().is_some_and(|version| version.starts_with('3')) {
        taskfile::read(root, found);
    }
}

fn is_lock_file(name: &str, extension: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    matches!(extension, "lock" | "lockfile" | "resolved")
        || stem == "npm-shrinkwrap"
        || stem.strip_suffix("lock").is_some_and(|rest| rest.ends_with(['-', '.']))
}
