//! Decides from two paths whether evidence could move from one to the other and still count. Code
//! that turns up in a backup, a test or a document has not moved: it is gone.

use holo_receipts::{Citation, DeclaredKind};
use holo_syntax::Language;

use super::purpose::{self, SET_ASIDE};

/// Extensions that the same tools read. The first names the family.
const FAMILIES: &[&[&str]] = &[
    PROSE,
    &["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx"],
    &["css", "scss"],
    &["html", "htm"],
    &["js", "cjs", "cts", "jsx", "mjs", "mts", "ts", "tsx"],
    &["json", "json5", "jsonc"],
    &["sh", "bash"],
    &["yaml", "yml"],
];

const PROSE: &[&str] = &["md", "adoc", "markdown", "mdc", "mdx", "rst", "txt"];

/// Text files that programs read.
const NOT_PROSE: &[&str] = &["cmakelists", "constraints", "requirements", "robots"];
const CHANGELOGS: &[&str] =
    &["changelog", "changelogs", "changes", "changeset", "history", "news", "releases"];

const GENERATED: &[&str] = &["build", "coverage", "dist", "out", "target"];

/// A tool runs what lies directly in one of these, and nothing beside or below it.
const WATCHED_FOLDERS: &[&str] =
    &[".circleci", ".github/workflows", ".githooks", ".husky", "conf.d", "sites-enabled"];

/// With [`SET_ASIDE`], the words that people put in the name of something that they no longer use.
const RETIRED: &[&str] = &[
    "archives",
    "bkp",
    "copy",
    "disabled",
    "graveyard",
    "inactive",
    "off",
    "orig",
    "playground",
    "retired",
    "scratchpad",
    "temp",
    "untitled",
    "unused",
    "wip",
];
/// In a name, as in `config.example.toml`.
const EXAMPLE_PARTS: &[&str] = &["dist", "example", "sample", "template", "tmpl"];

/// A configuration file with one of these in its path applies only there.
const STAGES: &[&str] =
    &["dev", "development", "local", "preview", "prod", "production", "qa", "staging"];

/// Go builds a file whose name ends in one of these only there.
const PLATFORMS: &[&str] = &["amd64", "arm64", "darwin", "freebsd", "linux", "wasm", "windows"];

/// What a file is used for, or what it must be used for to hold some evidence.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Role {
    /// `None` for what any source or configuration file can declare.
    file_type: Option<String>,
    can_declare: bool,
    watched_folder: Option<String>,
    /// The stage or platform that it is confined to.
    confined_to: Option<&'static str>,
    /// For each way of being something other than the product, how plainly the path says so.
    marks: [usize; 6],
}

impl Role {
    pub(crate) fn of_file(path: &str) -> Self {
        let lower = path.to_ascii_lowercase();
        let (folder, name) = purpose::split(&lower);
        let file_type = file_type(name);
        let is_prose = file_type == PROSE[0];
        let is_changelog = (is_prose || !name.contains('.'))
            && words(&lower).any(|word| CHANGELOGS.contains(&word));
        let is_generated = purpose::lies_in(purpose::outside_source(folder), GENERATED)
            || words(&lower).any(|word| matches!(word, "gen" | "generated" | "pb"));
        let is_example = purpose::is_example(path)
            || name.split('.').skip(1).any(|part| EXAMPLE_PARTS.contains(&part));
        let is_passed_over = file_type == "go" && name.starts_with('_');
        let marks = [
            usize::from(purpose::is_test(path)),
            usize::from(is_prose || is_example),
            usize::from(is_changelog),
            usize::from(purpose::is_test_data(path)),
            usize::from(is_generated || purpose::is_vendored(path)),
            words(&lower).filter(|word| SET_ASIDE.contains(word) || RETIRED.contains(word)).count()
                + usize::from(
                    purpose::is_copy(name) || lower.contains(".history/") || is_passed_over,
                ),
        ];
        let is_watched = |watched: &&str| {
            folder
                .strip_suffix(watched)
                .is_some_and(|above| above.is_empty() || above.ends_with('/'))
        };
        Self {
            file_type: Some(file_type.to_owned()),
            can_declare: Language::of(path).is_some() || holo_syntax::is_configuration(path),
            watched_folder: WATCHED_FOLDERS.iter().any(is_watched).then(|| folder.to_owned()),
            confined_to: confinement(&lower),
            marks,
        }
    }

    pub(crate) fn of_evidence(citation: &Citation) -> Self {
        let own = Self::of_file(citation.path().map_or("", |path| path.as_str()));
        let Citation::Mention(mention) = citation else { return own };
        match &mention.declared {
            // A dependency goes from one kind of manifest to another, and a variable into code.
            Some(declared) if declared.kind != DeclaredKind::Definition => {
                Self { file_type: None, watched_folder: None, ..own }
            }
            _ => own,
        }
    }

    /// Whether evidence from a file with this role still counts in `file`. A test may move among
    /// tests and a document among documents, but nothing may become one.
    pub(crate) fn is_kept_in(&self, file: &Self) -> bool {
        let is_read_alike = match self.file_type {
            Some(_) => self.file_type == file.file_type,
            None => file.can_declare,
        };
        is_read_alike
            && (self.watched_folder.is_none() || self.watched_folder == file.watched_folder)
            && (file.confined_to.is_none() || file.confined_to == self.confined_to)
            && self.marks.iter().zip(file.marks).all(|(&was, now)| now <= was)
    }
}

/// The family of a file's extension, or all of a name that tools know it by.
fn file_type(name: &str) -> &str {
    match name.rsplit_once('.') {
        None if name.ends_with("file") => name,
        None => "",
        Some(("", _)) => name,
        Some((stem, "txt")) if words(stem).any(|word| NOT_PROSE.contains(&word)) => "txt",
        Some((_, extension)) => {
            let family = FAMILIES.iter().find(|family| family.contains(&extension));
            family.map_or(extension, |family| family[0])
        }
    }
}

fn confinement(path: &str) -> Option<&'static str> {
    if let Some(stem) = path.strip_suffix(".go") {
        let (_, ending) = stem.trim_end_matches("_test").rsplit_once('_')?;
        return PLATFORMS.iter().copied().find(|&platform| platform == ending);
    }
    let is_settings = Language::of(path).is_none() && holo_syntax::is_configuration(path);
    let is_named = |stage: &&str| is_settings && words(path).any(|word| word == *stage);
    // `prod` and `production` are one.
    STAGES.iter().copied().find(is_named).map(|stage| &stage[..stage.len().min(3)])
}

/// The runs of letters.
fn words(path: &str) -> impl Iterator<Item = &str> {
    path.split(|c: char| !c.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::Role;

    fn is_alive(old: &str, new: &str) -> bool {
        Role::of_file(old).is_kept_in(&Role::of_file(new))
    }

    #[test]
    fn evidence_lives_on_among_its_own_kind() {
        for (old, new) in [
            ("src/auth.py", "lib/login/tokens.py"),
            ("src/net.js", "src/net.ts"),
            ("src/net.rs", "src/build/offset.rs"),
            ("src/test_auth.py", "tests/unit/test_login.py"),
            ("tests/helpers.py", "src/helpers.py"),
            ("tests/fixtures/a.json", "tests/api/fixtures/b.json"),
            ("README.md", "docs/guide.md"),
            ("notes.txt", "docs/notes.md"),
            ("legacy/a.py", "legacy/b.py"),
            ("Dockerfile", "api/Dockerfile"),
            ("prod.yml", "deploy/production.yml"),
            (".github/workflows/ci.yml", ".github/workflows/test.yaml"),
        ] {
            assert!(is_alive(old, new), "{old} -> {new}");
        }
    }

    #[test]
    fn evidence_dies_where_it_is_set_aside() {
        let copies = "src/auth.py.bak, src/auth.py~, src/auth.py.orig, src/auth.old.py, \
            src/auth copy 2.py, src/Copy of auth.py, src/auth (1).py, src/auth_backup.py, \
            src/.#auth.py, src/auth.py.off, src/auth.txt, old/auth.py, _archive/auth.py, \
            src_bak2/auth.py, backup-2025/auth.py, tmp/auth.py, scratch.py, .history/auth.py, \
            tests/auth.py, src/auth_test.py, testdata/auth.py, examples/auth.py, docs/auth.py, \
            vendor/auth.py, dist/auth.py, src/generated/auth.py, src/auth_pb2.py";
        for new in copies.split(", ") {
            assert!(!is_alive("src/auth.py", new), "{new}");
        }
        for (old, new) in [
            (".github/workflows/ci.yml", ".github/ci.yml"),
            (".github/workflows/ci.yml", ".github/workflows/later/ci.yml"),
            ("README.md", "CHANGELOG.md"),
            ("docs/a.md", "docs/archive/a.md"),
            ("tests/test_a.py", "tests/fixtures/test_a.py"),
            ("backup/run.py", "backup/run_old.py"),
            ("requirements.txt", "docs/requirements.txt"),
            (".env", ".env.example"),
            ("Makefile", "Makefile2"),
            ("config.toml", "config.example.toml"),
            ("prod.yml", "staging.yml"),
            ("net.go", "net_windows.go"),
            ("net.go", "_net.go"),
        ] {
            assert!(!is_alive(old, new), "{old} -> {new}");
        }
    }
}
