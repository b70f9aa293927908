//! The English words and phrases that show a note's stance towards a term.

/// The sentence is about something that has gone.
pub(super) const GONE: &[&str] = &[
    "no longer",
    "anymore",
    "not exist",
    "doesn't exist",
    "don't exist",
    "deprecated",
    "obsolete",
    "formerly",
    "previously",
    "originally",
    "used to be",
    "used to live",
    "is gone",
    "are gone",
    "in favor of",
    "in favour of",
    "superseded",
    "renamed",
    "retired",
    "replaced by",
    "replaced with",
    "moved from",
    "migrated from",
    "migrating from",
    "moved to",
];

/// The same, unless it is an adjective, as in "skips deleted rows".
pub(super) const PARTICIPLES: &[&str] =
    &["removed", "deleted", "dropped", "replaced", "merged", "moved"];

pub(super) const AUXILIARIES: &[&str] =
    &["", "(", ":", "-", "—", "was", "were", "been", "is", "are", "got", "now", "we", "i", "have"];

/// The term after one of these is what took the place of the thing that went.
pub(super) const SUCCESSOR: &[&str] =
    &["to", "by", "with", "into", "use", "now", "favor of", "favour of"];

/// The term after one of these is what went.
pub(super) const PREDECESSOR: &[&str] =
    &["old", "former", "legacy", "was", "replaces", "replacing", "unlike"];

/// These deny what follows in the clause.
pub(super) const NEGATIONS: &[&str] = &[
    "no",
    "not",
    "never",
    "don't",
    "doesn't",
    "avoid",
    "without",
    "nor",
    "instead of",
    "rather than",
    "over",
    "❌",
    "✗",
    "🚫",
];

/// "Never edit X" takes X to exist.
pub(super) const PRESUMING: &[&str] = &[
    "edit", "modify", "change", "touch", "delete", "remove", "forget", "skip", "bypass", "only",
    "just", "in", "under", "until", "before", "see",
];

pub(super) const CLAUSE_ENDS: &[&str] =
    &[";", "—", "–", "-", "|", "→", "✅", "but", "because", "so", "unless"];

/// What follows in the sentence is only supposed.
pub(super) const EXAMPLES: &[&str] = &[
    "e.g",
    "eg",
    "example",
    "examples",
    "such as",
    "like",
    "instance",
    "say",
    "would",
    "could",
    "instead",
    "todo",
    "planned",
    "other repo",
    "another repo",
    "other repository",
    "another repository",
];

/// What follows closely may not be there yet, or may be of another time.
pub(super) const MAKING: &[&str] = &[
    "create",
    "creates",
    "created",
    "new",
    "write",
    "writes",
    "written",
    "generate",
    "generates",
    "generated",
    "output",
    "outputs",
    "produces",
    "saves",
    "saved",
    "named",
    "if",
    "optional",
    "against",
    "since",
    "until",
];

pub(super) const MAY_BE_ABSENT: &[&str] =
    &["if it exists", "if present", "when present", "if any", "optional", "generated"];

/// A section with such a title shows what is gone, or what not to do.
pub(super) const GONE_HEADINGS: &[&str] = &[
    "removed",
    "deleted",
    "deprecated",
    "obsolete",
    "legacy",
    "changelog",
    "history",
    "bad",
    "wrong",
    "incorrect",
    "avoid",
    "forbidden",
    "anti-patterns",
    "anti-pattern",
    "❌",
    "recent changes",
    "breaking changes",
    "migration guide",
    "old",
];

pub(super) const PLANNED_HEADINGS: &[&str] =
    &["example", "examples", "todo", "planned", "future", "roadmap", "proposed", "template"];

/// Words that a key may have and a sentence lack, or the other way round.
pub(crate) const FILLER: &[&str] = &[
    "a", "all", "an", "and", "at", "but", "its", "with", "by", "byte", "count", "current",
    "default", "each", "every", "for", "in", "is", "limit", "max", "maximum", "milli", "min",
    "minimum", "most", "ms", "num", "number", "of", "on", "my", "our", "own", "per", "sec",
    "second", "the", "thi", "to", "up", "use", "value",
];

/// A clause that starts with one of these is about the project, whatever its keys are called.
pub(crate) const SUBJECTS: &[&str] = &[
    "allow",
    "api",
    "app",
    "application",
    "backend",
    "build",
    "ci",
    "cli",
    "client",
    "code",
    "config",
    "container",
    "dev",
    "development",
    "docker",
    "format",
    "frontend",
    "http",
    "it",
    "job",
    "keep",
    "listen",
    "local",
    "locally",
    "production",
    "project",
    "request",
    "run",
    "serve",
    "server",
    "service",
    "start",
    "test",
    "there",
    "we",
    "web",
    "wrap",
];
