//! Tells which folder an agent's instruction file applies to.

/// Files that agents read for the folder that they lie in, in lower case.
const FILES: [&str; 9] = [
    ".clinerules",
    ".cursorrules",
    ".windsurfrules",
    "agent.md",
    "agents.md",
    "agents.override.md",
    "claude.local.md",
    "claude.md",
    "gemini.md",
];

/// Where agents keep the instructions for the folder above.
const HOMES: [&str; 11] = [
    ".agents/",
    ".claude/",
    ".clinerules/",
    ".codex/",
    ".cursor/",
    ".gemini/",
    ".github/copilot-instructions.md",
    ".github/instructions/",
    ".kiro/",
    ".roo/",
    ".windsurf/",
];

/// The folder that the file at `path`, from the repository's root, applies to.
///
/// There is none if it applies everywhere, or is no instruction file.
pub fn governed_folder(path: &str) -> Option<&str> {
    let is_home = |rest: &str| HOMES.iter().any(|home| rest.starts_with(home));
    if is_home(path) {
        return None;
    }
    let mut splits = path.match_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
    let found = splits.find(|(_, rest)| is_home(rest) || FILES.contains(&&*rest.to_lowercase()));
    found.map(|(folder, _)| folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_nested_instruction_file_has_a_folder() {
        for (path, folder) in [
            ("api/AGENTS.md", Some("api")),
            ("apps/web/.claude/CLAUDE.md", Some("apps/web")),
            ("api/.cursor/rules/db/style.mdc", Some("api")),
            (".github/workflows/CLAUDE.md", Some(".github/workflows")),
            ("CLAUDE.md", None),
            (".claude/CLAUDE.md", None),
            ("docs/notes.md", None),
        ] {
            assert_eq!(governed_folder(path), folder, "{path}");
        }
    }
}
