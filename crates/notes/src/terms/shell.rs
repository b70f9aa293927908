//! Finds the terms in command lines: scripts, subcommands, variables and paths.
//!
//! People write these for a reader, with gaps and placeholders, so they are split at spaces and not
//! parsed as a shell would.

use std::ops::Range;

use holo_syntax::Runner;

use super::spelling::{has_extension, is_placeholder, is_upper_case};
use super::stance::Stance;
use super::term::{Form, Reading, ScriptTerm, Start, Term};
use super::{literal, stance};

/// These run the command that follows them.
const WRAPPERS: &[&[&str]] = &[
    &["$"],
    &[">"],
    &["sudo"],
    &["time"],
    &["env"],
    &["export"],
    &["npx"],
    &["uvx"],
    &["uv", "run"],
    &["poetry", "run"],
    &["bundle", "exec"],
];

/// The paths after these are made by the command, or lie somewhere else.
const MAKERS: &[&str] =
    &["mkdir", "touch", "rm", "echo", "git", "gh", "curl", "wget", "docker", "ssh", "scp", "tee"];

/// Options whose value says which folder or package a runner works on.
const TARGET_OPTIONS: &[&str] =
    &["-C", "--directory", "--dir", "--cwd", "--prefix", "--filter", "-F", "--workspace", "-w"];

const ON_SERVICES: &[&str] = &["build", "exec", "logs", "restart", "run", "start", "stop", "up"];

/// What npm's kin do themselves, whether or not a script has that name.
const BUILT_IN: &[&str] = &[
    "add",
    "audit",
    "bin",
    "cache",
    "ci",
    "config",
    "create",
    "dedupe",
    "deploy",
    "dlx",
    "exec",
    "i",
    "info",
    "init",
    "install",
    "link",
    "list",
    "outdated",
    "pack",
    "patch",
    "prune",
    "publish",
    "rebuild",
    "remove",
    "setup",
    "store",
    "up",
    "update",
    "upgrade",
    "version",
    "why",
    "workspaces",
    "x",
];

pub(super) fn is_shell(language: &str) -> bool {
    ["", "sh", "bash", "zsh", "fish", "shell", "console", "terminal", "powershell", "pwsh", "text"]
        .contains(&language)
}

pub(super) fn is_runner(word: &str) -> bool {
    ["npm", "pnpm", "yarn", "bun", "make", "just", "task", "mise", "rake"].contains(&word)
}

/// The terms in a block of commands.
pub(super) fn script(source: &str, block: Range<usize>) -> Vec<Term> {
    let text = &source[block];
    // Where commands follow a prompt, the other lines are output.
    let has_prompts = text.lines().any(|line| line.trim_start().starts_with("$ "));
    let (mut terms, mut entered, mut above) = (Vec::new(), None, Stance::Asserted);
    let mut document_end = None;
    for text in text.lines().map(str::trim) {
        if document_end.is_some() {
            document_end.take_if(|end| *end == text);
            continue;
        }
        document_end = text.split_once("<<").and_then(|(_, end)| end.split_whitespace().next());
        document_end = document_end.map(|end| end.trim_matches(['\'', '"', '-']));
        let (command, comment) = match text.strip_prefix('#') {
            Some(comment) => ("", comment),
            None => text.split_once(" #").unwrap_or((text, "")),
        };
        if command.is_empty() {
            above = stance::of_comment(comment);
        } else if !has_prompts || command.starts_with("$ ") {
            let stance = above.max(stance::of_comment(comment));
            let found = line(source, command, &mut entered).into_iter();
            terms.extend(found.map(|term| term.at_least(stance)));
        }
    }
    terms
}

/// The terms in one line. `entered` is the folder that a `cd` has led to.
pub(super) fn line(source: &str, text: &str, entered: &mut Option<String>) -> Vec<Term> {
    let words = text.split_whitespace().take_while(|word| !word.starts_with('#'));
    let words: Vec<_> = words.map(|word| word.trim_matches(['"', '\'', '(', ')', ';'])).collect();
    let mut terms = Vec::new();
    for mut command in words.split(|word| ["&&", "||", "|", ""].contains(word)) {
        loop {
            if let Some(wrapper) = WRAPPERS.iter().find(|wrapper| command.starts_with(wrapper)) {
                command = &command[wrapper.len()..];
            } else if let Some((name, value)) =
                command.first().and_then(|word| word.split_once('='))
            {
                let reading = Reading::Name { is_called: false };
                terms.extend(is_upper_case(name).then(|| {
                    // `API_KEY=your_key` may be a pattern for any variable.
                    let stance =
                        if is_placeholder(value) { Stance::Supposed } else { Stance::Asserted };
                    term(source, name, reading).at_least(stance)
                }));
                command = &command[1..];
            } else {
                break;
            }
        }
        terms.extend(paths(source, command, entered.as_deref()));
        match command {
            ["cd", folder, ..] => *entered = Some(enter(entered.as_deref(), folder)),
            [program, arguments @ ..] => match scripts_in(program, arguments) {
                Some((names, mut script)) => {
                    script.target = script.target.or_else(|| entered.clone());
                    for name in names {
                        terms.push(term(source, name, Reading::Script(script.clone())));
                    }
                }
                None => terms.extend(subcommands(source, program, arguments)),
            },
            [] => {}
        }
    }
    terms
}

fn enter(from: Option<&str>, folder: &str) -> String {
    // Each `cd` in a list of commands usually starts from the top again.
    from.filter(|_| folder.starts_with(".."))
        .map_or(folder.to_owned(), |from| format!("{from}/{folder}"))
}

fn paths(source: &str, command: &[&str], entered: Option<&str>) -> Vec<Term> {
    let Some(program) = command.first().filter(|program| !MAKERS.contains(program)) else {
        return Vec::new();
    };
    // What is installed is a package, whatever its name ends in.
    if command.get(1).is_some_and(|verb| ["i", "install", "add"].contains(verb))
        && !command.contains(&"-r")
    {
        return Vec::new();
    }
    let mut terms = Vec::new();
    for (at, word) in command.iter().enumerate() {
        let word = word.split_once('=').map_or(*word, |(_, value)| value.trim_matches(['"', '\'']));
        let is_output = at > 0 && [">", ">>", "-o", "--out", "--output"].contains(&command[at - 1])
            || ["cp", "mv"].contains(program) && at + 1 == command.len();
        // Go's `./pkg/...` is every package in that folder.
        let found = literal::path(source, word.trim_end_matches("..."), Form::InCode);
        if let Some(mut term) =
            found.filter(|term| term.text.contains('/') || has_extension(&term.text))
            && let [Reading::Path(path)] = &mut term.readings[..]
            && !is_output
        {
            path.start =
                entered.map_or(Start::Anywhere, |folder| Start::Entered(folder.to_owned()));
            terms.push(term);
        }
    }
    terms
}

/// The scripts that a command runs, if its program is a runner.
fn scripts_in<'a>(program: &str, arguments: &[&'a str]) -> Option<(Vec<&'a str>, ScriptTerm)> {
    let has_assignment = arguments.iter().any(|word| word.contains('='));
    let (mut target, mut words) = (None, Vec::new());
    let mut arguments = arguments.iter().copied().take_while(|word| *word != "--");
    while let Some(word) = arguments.next() {
        match word.split_once('=').unwrap_or((word, "")) {
            // For pnpm this means the root, and takes no value.
            ("-w", _) if program == "pnpm" => {}
            ("workspace", _) if program == "yarn" => target = arguments.next(),
            (option, "") if TARGET_OPTIONS.contains(&option) => target = arguments.next(),
            (option, value) if TARGET_OPTIONS.contains(&option) => target = Some(value),
            // Another file has the targets, or a script need not be there.
            ("-f" | "--file" | "--justfile" | "--taskfile" | "--if-present", _) => return None,
            _ if word.starts_with('-') || word.contains('=') => {}
            _ => words.push(word),
        }
    }
    let (runner, name, must_be_script) = match (program, &words[..]) {
        ("npm" | "pnpm", ["run" | "run-script", name, ..]) => (Runner::Npm, name, true),
        ("yarn" | "bun", ["run", name, ..]) => (Runner::Npm, name, name.contains(':')),
        ("npm", [name @ ("test" | "start"), ..]) => (Runner::Npm, name, *name == "test"),
        ("bun", ["test" | "build", ..]) => return None,
        ("pnpm" | "yarn" | "bun", [name, ..]) if !BUILT_IN.contains(name) => {
            (Runner::Npm, name, name.contains(':'))
        }
        ("deno", ["task", name, ..]) => (Runner::Deno, name, true),
        ("composer", ["run" | "run-script", name, ..]) => (Runner::Composer, name, true),
        ("composer", [name, ..]) => (Runner::Composer, name, false),
        ("make", [name, ..]) => (Runner::Make, name, !has_extension(name)),
        ("just", [name, ..]) => (Runner::Just, name, true),
        ("task", [name, ..]) => (Runner::Task, name, true),
        ("mise", ["run" | "r", name, ..]) => (Runner::Mise, name, true),
        ("rake" | "rails" | "bin/rake" | "bin/rails", [name, ..]) => (Runner::Rake, name, false),
        ("docker", ["compose", verb, name, ..]) | ("docker-compose", [verb, name, ..])
            if ON_SERVICES.contains(verb) =>
        {
            (Runner::Compose, name, false)
        }
        ("cargo", [name, ..]) => (Runner::Cargo, name, false),
        ("poe", [name, ..]) | ("pdm" | "hatch", ["run", name, ..]) => (Runner::Python, name, false),
        _ => return None,
    };
    let is_name = |name: &&str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || ":_-.".contains(c))
            && !name.ends_with([':', '.'])
            && !is_upper_case(name)
    };
    // Make takes several targets, but many words are prose, and those after `=` may be its value.
    let mut names = if runner == Runner::Make && words.len() <= 3 && !has_assignment {
        words.clone()
    } else {
        vec![*name]
    };
    names.retain(is_name);
    let script = ScriptTerm { runner, target: target.map(str::to_owned), must_be_script };
    (!names.is_empty()).then_some((names, script))
}

/// The program, and the first two words after it if they could be subcommands.
fn subcommands(source: &str, program: &str, arguments: &[&str]) -> Vec<Term> {
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let program = program.rsplit('/').next().unwrap_or(program);
    if !is_word(program) {
        return Vec::new();
    }
    let mut terms = vec![term(source, program, Reading::Program)];
    for word in arguments.iter().take_while(|word| is_word(word)).take(2) {
        let after = terms.iter().map(|term| term.text.clone()).collect();
        terms.push(term(source, word, Reading::Subcommand { after }));
    }
    terms
}

fn term(source: &str, text: &str, reading: Reading) -> Term {
    Term::new(source, text, Form::InCode, vec![reading])
}
