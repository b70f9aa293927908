//! GitHub's workflows and composite actions: the toolchains, actions and images that they use.

use super::container;
use crate::Kind;
use crate::data::Node;
use crate::project::{Collector, pattern};

const TOOLS: [&str; 15] = [
    "node", "python", "go", "rust", "ruby", "java", "kotlin", "swift", "php", "dotnet", "deno",
    "bun", "pnpm", "yarn", "npm",
];
/// Each step can name the whole matrix, so this cap keeps the work in proportion to the file.
const MAX_VERSIONS: usize = 64;

pub(in crate::project) fn read(root: Node<'_>, found: &mut Collector) {
    for job in root.get("jobs").values() {
        container::services(job.get("services"), found);
        container::image(job.at("container.image").or(job.get("container")), found);
        // A step may hand the matrix to a tool in some way that is not read here.
        for (axis, values) in job.at("strategy.matrix").entries() {
            let tool = axis.trim_end_matches("-version");
            if TOOLS.contains(&tool) {
                found.toolchain(tool, values.texts().take(MAX_VERSIONS));
            }
        }
        for step in job.get("steps").items() {
            read_step(step, job, root, found);
        }
    }
}

pub(in crate::project) fn action(root: Node<'_>, found: &mut Collector) {
    for step in root.at("runs.steps").items() {
        read_step(step, root.get("runs"), root, found);
    }
}

fn read_step(step: Node<'_>, job: Node<'_>, root: Node<'_>, found: &mut Collector) {
    let uses = step.get("uses").text().and_then(|uses| uses.split_once('@'));
    let (action, reference) = uses.unwrap_or_default();
    found.add(Kind::Dependency, action, Some(reference));
    if action == "dtolnay/rust-toolchain" && !step.at("with.toolchain").exists() {
        found.toolchain("rust", [reference]);
    }
    for (input, value) in step.get("with").entries() {
        let tool = match input {
            "toolchain" if action.contains("rust") || action.starts_with("actions-rs/") => "rust",
            "version" if action == "pnpm/action-setup" => "pnpm",
            _ => input.strip_suffix("-version").unwrap_or_default(),
        };
        if TOOLS.contains(&tool) {
            let values = value.texts().flat_map(|text| evaluate(text, job, root));
            let versions = values.flat_map(str::lines).map(str::trim).take(MAX_VERSIONS);
            found.toolchain(tool, versions.filter(|text| !text.is_empty() && !text.contains('$')));
        }
    }
}

/// Each value that an input can take, following `${{ matrix.x }}`, `env.X` and `inputs.x`.
fn evaluate<'d>(text: &'d str, job: Node<'d>, root: Node<'d>) -> Vec<&'d str> {
    let expression = pattern!(r"^\$\{\{\s*(matrix|env|inputs)\.([\w.-]+)\s*\}\}$");
    let Some((_, [context, keys])) = expression.captures(text).map(|c| c.extract()) else {
        return vec![text];
    };
    match context {
        "env" => {
            job.get("env").get(keys).or(root.get("env").get(keys)).text().into_iter().collect()
        }
        "inputs" => root.get("inputs").get(keys).get("default").text().into_iter().collect(),
        _ => {
            let matrix = job.at("strategy.matrix");
            let (axis, inner) = keys.split_once('.').unwrap_or((keys, ""));
            let listed = matrix.get(axis).items();
            let listed = listed.map(|value| if inner.is_empty() { value } else { value.at(inner) });
            let included = matrix.get("include").items().map(|row| row.at(keys));
            listed.chain(included).take(MAX_VERSIONS).filter_map(Node::text).collect()
        }
    }
}
