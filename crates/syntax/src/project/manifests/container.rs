//! Dockerfiles, and the images that Compose files and workflows run.

use std::collections::{HashMap, HashSet};

use regex::Captures;

use crate::data::Node;
use crate::project::lines::{self, group};
use crate::project::{Collector, environment, pattern};
use crate::{Kind, Runner};

/// Arguments can be made of arguments, so a longer value is taken as unknown.
const MAX_ARGUMENT: usize = 256;

pub(in crate::project) fn dockerfile(source: &str, found: &mut Collector) {
    let mut variables = HashMap::new();
    let mut stages = HashSet::from(["scratch".to_owned()]);
    let code: Vec<_> = lines::code(source).map(str::trim).collect();
    for line in lines::joined(&code.join("\n")).lines() {
        let Some((instruction, rest)) = line.trim().split_once([' ', '\t']) else { continue };
        let words = rest.split_whitespace().filter(|word| !word.starts_with("--"));
        let mut words = words.map(|word| substituted(word, &variables));
        match instruction.to_ascii_uppercase().as_str() {
            "FROM" => {
                let base = words.next().filter(|base| !stages.contains(&base.to_lowercase()));
                if let Some((name, tag)) = base.as_deref().and_then(split_image) {
                    found.add(Kind::Dependency, name, tag);
                    base_toolchain(name, tag, found);
                }
                stages.extend(words.nth(1).map(|stage| stage.to_lowercase()));
            }
            "EXPOSE" => {
                for port in words {
                    let port = port.split('/').next().filter(|port| !port.contains('$'));
                    found.add(Kind::Setting, "EXPOSE", port);
                }
            }
            keyword @ ("ARG" | "ENV") => {
                for (name, value) in assignments(keyword, rest.trim()) {
                    let value = value.map(|value| substituted(lines::unquoted(value), &variables));
                    environment::set(name, value.as_deref(), found);
                    let known = value.filter(|value| value.len() <= MAX_ARGUMENT);
                    variables.extend(known.map(|value| (name.to_owned(), value)));
                }
            }
            _ => {}
        }
    }
}

/// The images of a table of services.
pub(in crate::project) fn compose(root: Node<'_>, found: &mut Collector) {
    services(root.get("services"), found);
    // Other files have a table of services too, with neither of these keys.
    let is_container =
        |service: Node<'_>| service.entries().any(|(key, _)| ["image", "build"].contains(&key));
    let containers = root.get("services").entries().filter(|&(_, service)| is_container(service));
    found.add_all(Kind::Script(Runner::Compose), containers.map(|(name, _)| name));
}

pub(super) fn services(table: Node<'_>, found: &mut Collector) {
    for service in table.values() {
        image(service.get("image"), found);
    }
}

pub(super) fn image(reference: Node<'_>, found: &mut Collector) {
    let reference = reference.text().map(|reference| substituted(reference, &HashMap::new()));
    if let Some((name, tag)) = reference.as_deref().and_then(split_image) {
        found.add(Kind::Dependency, name, tag);
    }
}

/// The names and values of `A=1 B="2"`, `ARG A`, or the older `ENV A 1`.
fn assignments<'a>(keyword: &str, text: &'a str) -> Vec<(&'a str, Option<&'a str>)> {
    if let Some((name, value)) = text.split_once([' ', '\t'])
        && keyword == "ENV"
        && !name.contains('=')
    {
        return vec![(name, Some(value))];
    }
    let assignment = pattern!(r#"([^\s=]+)(?:=("(?:[^"\\]|\\.)*"|'[^']*'|\S*))?"#);
    assignment.captures_iter(text).filter_map(|c| Some((group(&c, 1)?, group(&c, 2)))).collect()
}

/// The text with known variables and defaults put in. An unknown one leaves a `$`.
fn substituted(text: &str, variables: &HashMap<String, String>) -> String {
    let reference = pattern!(r"\$(?:(\w+)|\{\{[^}]*\}\}|\{(\w+)(?::?-([^{}]*)|:?\?[^{}]*)?\})");
    let value = |captures: &Captures<'_>| {
        let known = lines::first_group(captures).and_then(|name| variables.get(name));
        known.map(String::as_str).or(group(captures, 3)).unwrap_or("$").to_owned()
    };
    reference.replace_all(text, value).into_owned()
}

/// An image's name without its registry, and its tag.
fn split_image(reference: &str) -> Option<(&str, Option<&str>)> {
    let reference = reference.split('@').next()?;
    let path = match reference.split_once('/') {
        Some((host, path)) if host.contains(['.', ':', '$']) || host == "localhost" => path,
        _ => reference,
    };
    let path = path.strip_prefix("library/").unwrap_or(path);
    let (name, tag) = path.split_once(':').map_or((path, None), |(name, tag)| (name, Some(tag)));
    (!name.contains('$')).then_some((name, tag.filter(|tag| !tag.contains('$'))))
}

fn base_toolchain(image: &str, tag: Option<&str>, found: &mut Collector) {
    let tool = match image {
        "node" | "python" | "rust" | "ruby" | "swift" | "php" => image,
        "golang" => "go",
        "openjdk" | "eclipse-temurin" | "amazoncorretto" | "azul/zulu-openjdk" => "java",
        "dotnet/sdk" | "dotnet/aspnet" | "dotnet/runtime" => "dotnet",
        "denoland/deno" => "deno",
        "oven/bun" => "bun",
        _ => return,
    };
    found.add(Kind::Toolchain, tool, tag);
}
