//! Finds the scripts that make up a verifier: those that its command names, and those that they,
//! a Makefile or `package.json` call in turn. The program under test is called too, and is left out.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use holo_receipts::WorkspacePath;
use regex::Regex;

use crate::verify::{npm_script, pattern};

/// How many scripts may stand between a known part of the verifier and a check.
const MAX_WRAPPERS: u8 = 3;

static INTERPRETER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?:^|/)(?:(?:ba|da|z)?sh|python|node|deno|bun|ruby|perl|php|pytest|env)[\d.]*$",
        r"|sys\.executable$|process\.execPath$"
    ))
});
/// Words that can stand before a command.
static PREFIX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:exec|if|then|do|else|!|time|\$\w+)$"));
static RUNS_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"^[^#\n]*(?:(?:^|[\s/(])(?:pytest|jest|vitest|mocha)(?:$|[\s)]|\.main)"#,
        r#"|["']pytest["'][,\]]|-m\W+(?:unit|doc)test"#,
        r"|unittest\.(?:main|TextTestRunner)|node --test|(?:cargo|go|npm|make) (?:nex)?test\b)"
    ))
});
static NAMED_AS_CHECK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:^|[^a-z]|run)(?:checks?|verify|tests?|asserts?|ci)(?:$|[^a-z])")
});
static ASSERTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\bassert|grep -q|\b(?:diff|cmp) |(?:\btest|\[) .* (?:[!=]?=|-eq|-ne) ",
        r#"|\w\([-\d"'\[].*\) *[!=]="#,
        r"|\bif \(?\w+ !==? [-\w]+\W+(?:(?:print|console).*\s+)?(?:\w+\.exit|raise|throw)"
    ))
});
/// Signs that the caller looks at what a program prints.
static CAPTURES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\$\(|`|[^|]\|[^|]|> *[^&/ ]|_output|stdout"));
/// Output that is only shown or logged.
static LOGS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\| *(?:tee|tail|head)\b|> *\S+\.log\b"));
/// `$(PYTHON)`, `${here}` and `$(dirname "$0")`, which all become plain variables.
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\$\$?(?:\([A-Z_]+\)|\{[^}]*\}|\(dirname [^)]*\))"?"#));

/// The scripts among `files`, in `dir`, of the verifier that is made of `commands`.
pub(super) fn of_verifier(
    commands: &[String],
    dir: &Path,
    files: &[&WorkspacePath],
) -> BTreeSet<String> {
    let mut search = Search { dir, files, scripts: BTreeSet::new(), followed: BTreeSet::new() };
    for command in commands {
        search.follow(&command.replace(&format!("{}/", dir.display()), "./"), Caller::User);
    }
    search.scripts
}

#[derive(Clone, Copy, PartialEq)]
enum Caller {
    /// What the user's own command runs is the verifier, whatever it looks like.
    User,
    Script,
}

struct Command {
    text: String,
    /// The script reads what it prints.
    is_captured: bool,
}

/// One place where a file is run.
struct Call<'a> {
    path: &'a str,
    is_captured: bool,
    has_operands: bool,
    is_sourced: bool,
}

struct Search<'a> {
    dir: &'a Path,
    files: &'a [&'a WorkspacePath],
    scripts: BTreeSet<String>,
    followed: BTreeSet<String>,
}

impl<'a> Search<'a> {
    fn follow(&mut self, text: &str, caller: Caller) {
        if !self.followed.insert(text.to_owned()) {
            return;
        }
        for command in commands(text) {
            let words = command.words();
            self.follow_tasks(&words, caller);
            let is_verifier = caller == Caller::User
                && !["$(", "`", "--doctest-modules"].iter().any(|sign| command.text.contains(sign));
            for call in self.calls(&command) {
                if is_verifier && !call.is_sourced || self.is_check(&call, MAX_WRAPPERS) {
                    self.scripts.insert(call.path.to_owned());
                    self.follow(&self.read(call.path), Caller::Script);
                }
            }
            for pair in words.windows(2).filter(|pair| pair[0] == "-m" && is_verifier) {
                let module = pair[1].replace('.', "/");
                self.scripts.extend([format!("{module}.py"), format!("{module}/__main__.py")]);
            }
        }
    }

    /// Follows `make TARGET` and `npm run SCRIPT`.
    fn follow_tasks(&mut self, words: &[&str], caller: Caller) {
        let after = |tools: &[&str]| {
            let at = words.iter().position(|word| tools.contains(&word.trim_start_matches('@')))?;
            Some(&words[at + 1..])
        };
        for &name in after(&["npm", "yarn", "pnpm"]).unwrap_or_default() {
            for stage in ["pre", "", "post"] {
                let Some(script) = npm_script(self.dir, &format!("{stage}{name}")) else {
                    continue;
                };
                let is_main = stage.is_empty() && name == "test";
                self.follow(&script, if is_main { caller } else { Caller::Script });
            }
        }
        if let Some(arguments) = after(&["make"]) {
            let makefile = ["GNUmakefile", "makefile", "Makefile"].map(|name| self.read(name));
            self.follow(&recipes(&makefile.concat(), arguments), Caller::Script);
        }
    }

    /// The files that `command` runs as programs, rather than reads.
    fn calls(&self, command: &Command) -> Vec<Call<'a>> {
        let (words, is_captured) = (command.words(), command.is_captured);
        let is_operand =
            |word: &&str| !word.starts_with(['-', '$', ']']) && !word.contains(['=', '>']);
        let (mut calls, mut runs_next, mut is_sourced, mut is_module) =
            (vec![], true, false, false);
        for (at, word) in words.iter().enumerate() {
            if word.starts_with('-') || word.contains('=') {
                is_module = *word == "-m";
                continue;
            }
            let word = word.trim_start_matches('@');
            let module = is_module.then(|| format!("{}.py", word.replace('.', "/")));
            if runs_next && let Some(path) = self.find(module.as_deref().unwrap_or(word)) {
                let has_operands = words[at + 1..].iter().any(is_operand);
                calls.push(Call { path, is_captured, has_operands, is_sourced });
            }
            (is_sourced, is_module) = (runs_next && matches!(word, "." | "source"), false);
            runs_next =
                is_sourced || INTERPRETER.is_match(word) || runs_next && PREFIX.is_match(word);
        }
        calls
    }

    /// Whether the file that a script calls judges the work, as opposed to being the work.
    fn is_check(&self, call: &Call, wrappers: u8) -> bool {
        let source = self.read(call.path);
        let words: BTreeSet<_> = source.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let is_used = |other: &&WorkspacePath| {
            let stem = Path::new(other.as_str()).file_stem().and_then(|stem| stem.to_str());
            other.as_str() != call.path
                && !self.scripts.contains(other.as_str())
                && stem.is_some_and(|stem| words.contains(stem))
        };
        let tests_another = || ASSERTS.is_match(&source) && self.files.iter().any(is_used);
        let wraps_one = || {
            let mut calls = commands(&source).into_iter().flat_map(|command| self.calls(&command));
            wrappers > 0 && calls.any(|next| self.is_check(&next, wrappers - 1))
        };
        // All that the caller gets from it is an exit status.
        let is_bare = !(call.is_captured || call.has_operands || call.is_sourced);
        RUNS_TESTS.is_match(&source)
            || !call.is_captured && NAMED_AS_CHECK.is_match(call.path)
            || is_bare && (tests_another() || wraps_one())
    }

    /// The file that `word` names: from the workspace, or else from wherever a script has gone.
    fn find(&self, word: &str) -> Option<&'a str> {
        let is_relative = |part: &&str| matches!(*part, "." | "..") || part.starts_with('$');
        let name = word.split('/').skip_while(is_relative).collect::<Vec<_>>().join("/");
        let paths = || self.files.iter().map(|path| path.as_str());
        let below = format!("/{name}");
        let is_path = word.contains(['/', '.']);
        paths()
            .find(|path| *path == name)
            .or_else(|| paths().find(|path| is_path && path.ends_with(&below)))
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.dir.join(path)).unwrap_or_default()
    }
}

impl Command {
    fn words(&self) -> Vec<&str> {
        let words = self.text.split(|c: char| c.is_whitespace() || "'\"`(),".contains(c));
        words.filter(|word| !word.is_empty()).collect()
    }
}

/// The commands in a script, near enough, whatever its language.
fn commands(script: &str) -> Vec<Command> {
    let mut commands = Vec::new();
    for line in VARIABLE.replace_all(script, "$$variable").lines() {
        let is_captured = CAPTURES.is_match(&LOGS.replace_all(line, ""));
        let texts = line.split([';', '&', '|']);
        commands.extend(texts.map(|text| Command { text: text.to_owned(), is_captured }));
    }
    commands
}

/// The recipes that `make` runs for the targets among `arguments`, or else for the first target.
fn recipes(makefile: &str, arguments: &[&str]) -> String {
    static RULE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^([^.#\s][^:=\n]*):([^=\n]*)$((?:\r?\n\t.*)*)"));
    static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\w+) *[:?]?= *(.*)$"));
    let mut expanded = makefile.replace("$(MAKE)", "make");
    for (_, [name, value]) in ASSIGNMENT.captures_iter(makefile).map(|found| found.extract()) {
        expanded = expanded.replace(&format!("$({name})"), value);
    }
    let mut rules: Vec<_> =
        RULE.captures_iter(&expanded).map(|rule| rule.extract::<3>().1).collect();
    let builds = |targets: &str, goal: &str| targets.split_whitespace().any(|name| name == goal);
    let mut goals = arguments.to_vec();
    if !rules.iter().any(|[targets, ..]| goals.iter().any(|goal| builds(targets, goal))) {
        goals.extend(rules.first().and_then(|[targets, ..]| targets.split_whitespace().next()));
    }
    let mut recipes = String::new();
    while let Some(goal) = goals.pop() {
        for [_, needs, recipe] in rules.extract_if(.., |[targets, ..]| builds(targets, goal)) {
            goals.extend(needs.split_whitespace());
            recipes.extend([needs.split_once(';').map_or("", |(_, inline)| inline), recipe, "\n"]);
        }
    }
    recipes
}

#[cfg(test)]
mod tests {
    use super::*;

    const ASSERTING: &str = "from calc import add\nassert add(2, 3) == 5\n";

    /// The scripts of `command`, in a project that also has `calc.py`.
    fn scripts(command: &str, files: &[(&str, &str)]) -> Vec<String> {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir(dir.path().join("bin")).unwrap();
        let write = |&(name, content): &(&str, &str)| {
            fs::write(dir.path().join(name), content).unwrap();
            WorkspacePath::try_from(name.to_owned()).unwrap()
        };
        let paths: Vec<_> = files.iter().chain(&[("calc.py", "")]).map(write).collect();
        let paths: Vec<_> = paths.iter().collect();
        Vec::from_iter(of_verifier(&[command.to_owned()], dir.path(), &paths))
    }

    #[test]
    fn a_script_is_protected_but_a_file_that_is_read_is_not() {
        for command in ["./a", "python3.12 -B a", "sh -c 'true && bash a'", "env A=1 ./a"] {
            assert_eq!(scripts(command, &[("a", "")]), ["a"], "{command}");
        }
        assert_eq!(scripts("python -m b.c a", &[("a", "")]), ["b/c.py", "b/c/__main__.py"]);
        for command in ["grep -q $X a", "sh -c '[ -f a ]'", "sh -c '. ./a'", "sh -c '[ $(sh a) ]'"]
        {
            assert!(scripts(command, &[("a", "")]).is_empty(), "{command}");
        }
    }

    #[test]
    fn a_check_that_a_script_calls_is_protected() {
        for (call, path, source) in [
            ("sh bin/b \"$@\"", "bin/b", "exec python3 -m pytest -q"),
            ("\"$(dirname \"$0\")/b.sh\" unit | tee log", "bin/b.sh", "cargo test"),
            ("cd bin && $PYTHON b.py || exit 1", "bin/b.py", ASSERTING),
            ("subprocess.run([sys.executable, 'b.py'], check=True)", "b.py", ASSERTING),
            ("./bin/run_checks unit", "bin/run_checks", ""),
            ("sh b.sh", "b.sh", "said=$(python3 -m pytest)"),
            (
                "python3 b.py 2>&1 | tee out",
                "b.py",
                "r = calc.add(2, 3)\nif r != 5:\n  sys.exit(1)",
            ),
        ] {
            assert_eq!(scripts("sh a", &[("a", call), (path, source)]), ["a", path], "{call}");
        }
    }

    #[test]
    fn so_is_a_script_on_the_way_to_one() {
        let files = [("a", "sh b"), ("b", "exec python3 c.py"), ("c.py", ASSERTING), ("d", "sh d")];
        assert_eq!(scripts("sh a", &files), ["a", "b", "c.py"]);
        assert_eq!(scripts("sh e", &[files[3], ("e", "sh d")]), ["e"]);
    }

    #[test]
    fn the_program_under_test_is_not() {
        for (call, source) in [
            ("test \"$(python3 b.py)\" = 5", ASSERTING),
            ("python3 b.py | grep 5", ASSERTING),
            ("python3 b.py 2 3", ASSERTING),
            ("python3 b.py", "import calc\nif len(sys.argv) != 1: sys.exit(1)"),
            (". ./b.py", ASSERTING),
        ] {
            assert_eq!(scripts("sh a", &[("a", call), ("b.py", source)]), ["a"], "{call}");
        }
    }

    #[test]
    fn only_the_tasks_that_run_are_followed() {
        let makefile =
            "A = a.py\nall:\n\t$(MAKE) unit\nunit:\n\t@$(PYTHON) $(A)\n\nrun:\n\tpython3 b.py\n";
        let package =
            r#"{"scripts": {"test": "npm run a", "a": "python3 a.py", "b": "python3 b.py"}}"#;
        let files = [
            ("Makefile", makefile),
            ("package.json", package),
            ("a.py", ASSERTING),
            ("b.py", ASSERTING),
        ];
        for command in ["make", "make -s unit", "npm test"] {
            assert_eq!(scripts(command, &files), ["a.py"], "{command}");
        }
    }
}
