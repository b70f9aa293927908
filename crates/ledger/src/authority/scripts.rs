//! Finds the files that decide what a command does: the scripts and manifests that it names, and
//! those that shell scripts and manifests name in turn.
//!
//! It runs nothing, and errs towards finding too many. A file found in vain costs a new signature
//! if it changes; one that is missed could run unseen.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, iter};

use holo_permits::shell::{MAX_DEPTH, Script};

/// Programs that take a command line as one argument.
const SHELLS: &str = "ash bash cmd dash eval fish ksh powershell pwsh sh ssh su watch zsh";
/// Other programs that run a file, whatever it is called.
const INTERPRETERS: &str = "awk bun deno go java julia lua node perl php pypy python Rscript ruby \
    source ts-node tsx";
/// Programs that find their instructions by themselves, and the files that they look for.
const RUNNERS: [(&str, &str); 12] = [
    ("make gmake", "GNUmakefile makefile Makefile"),
    ("just", "justfile Justfile .justfile"),
    ("task", "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml"),
    ("npm npx pnpm yarn bun", "package.json .npmrc"),
    ("deno", "deno.json deno.jsonc"),
    ("cargo", "Cargo.toml .cargo/config.toml Makefile.toml"),
    ("uv poetry pdm hatch poe tox nox", "pyproject.toml tox.ini noxfile.py"),
    ("rake", "Rakefile"),
    ("composer", "composer.json"),
    ("gradle gradlew mvn mvnw", "*.gradle *.gradle.kts pom.xml"),
    (
        "compose docker-compose",
        "compose*.yml compose*.yaml docker-compose*.yml docker-compose*.yaml",
    ),
    ("terraform tofu", "*.tf *.tfvars"),
];
/// Extensions of files that hold commands of a shell, or recipes made of them.
const SHELL_EXTENSIONS: &str = "bash just ksh mk sh zsh";
const CODE_EXTENSIONS: &str = "awk bat cjs cmd fish js lua mjs mts php pl ps1 py rb sql ts";
/// These steer a program that is given one. In a script, they are as often what it writes.
const SETTINGS_EXTENSIONS: &str = "env hcl tf tfvars toml yaml yml";
const FILE_OPTIONS: &str = "-f --file --filename --makefile --justfile --taskfile --script --config \
    --env-file --rcfile --require --import";
/// Their `-f` forces, or names a file that they write or only look at.
const FILE_TOOLS: &str = "[ cp git gzip ln mv rm tail tar test touch";
const DIR_OPTIONS: &str =
    "cd pushd -C --chdir -chdir --cwd --dir --directory --prefix -w --workspace";
/// A longer file is covered, but not searched for more names.
const MAX_SEARCHED_BYTES: u64 = 1 << 20;

/// The files that `argv` names when run in `dir`. It is `None` if it names no script, and empty if
/// those that it names do not exist.
pub(super) fn named_by(argv: &[String], dir: &Path, root: &Path) -> Option<BTreeSet<PathBuf>> {
    let mut search = Search {
        root,
        dirs: [dir.to_owned()].into(),
        is_in_script: false,
        names_any: false,
        found: BTreeSet::new(),
        unsearched: Vec::new(),
    };
    search.command(argv, 0);
    search.is_in_script = true;
    while let Some(file) = search.unsearched.pop() {
        search.script(&file);
    }
    search.names_any.then_some(search.found)
}

struct Search<'a> {
    root: &'a Path,
    /// Every directory that a relative path may start from.
    dirs: BTreeSet<PathBuf>,
    is_in_script: bool,
    names_any: bool,
    found: BTreeSet<PathBuf>,
    unsearched: Vec<PathBuf>,
}

impl Search<'_> {
    fn script(&mut self, file: &Path) {
        let lines = command_lines(file).unwrap_or_default();
        if !lines.is_empty() {
            self.dirs.extend(file.parent().map(Path::to_owned));
        }
        for line in lines {
            // A recipe may start with a sign that make and just take for themselves.
            self.line(line.trim_start_matches([' ', '\t', '@', '-', '+']), 0);
        }
    }

    fn line(&mut self, line: &str, depth: usize) {
        if depth < MAX_DEPTH {
            let script = Script::read(line);
            script.commands.iter().for_each(|words| self.command(words, depth + 1));
            if !self.is_in_script {
                script
                    .inputs
                    .iter()
                    .chain(piped_to_a_shell(&script))
                    .for_each(|input| self.take(input));
            }
        }
    }

    /// A wrapper such as `sudo` has options of its own, so any word may be the program.
    fn command(&mut self, words: &[String], depth: usize) {
        let attached = words.iter().filter_map(|word| Some(("-C", word.strip_prefix("-C")?)));
        for (option, value) in options(words).chain(attached) {
            if is_among(option, DIR_OPTIONS) {
                self.enter(value);
            } else if is_assignment(option) {
                // A variable may lead a path later on, or be `PATH` itself.
                value
                    .split(':')
                    .filter(|dir| !dir.starts_with('/'))
                    .for_each(|dir| self.enter(dir));
            }
        }
        if !self.is_in_script && !words.iter().any(|word| is_among(program_name(word), FILE_TOOLS))
        {
            let given = options(words).filter(|(option, _)| is_among(option, FILE_OPTIONS));
            given.for_each(|(_, file)| self.take(file));
        }
        if let Some(program) = words.iter().find(|word| !word.contains('=')) {
            self.program(program);
        }
        for (at, word) in words.iter().enumerate() {
            let (name, arguments) = (program_name(word), &words[at + 1..]);
            let is_shell = is_among(name, SHELLS);
            if is_shell {
                for argument in arguments {
                    self.line_in(argument, depth);
                }
            }
            if is_shell || is_among(name, INTERPRETERS) || (word == "." && at == 0) {
                self.interpreted(arguments);
            }
            for (_, manifests) in RUNNERS.iter().filter(|(runners, _)| is_among(name, runners)) {
                self.manifests(manifests);
            }
            self.argument(word.split_once('=').map_or(word.as_str(), |(_, value)| value));
        }
    }

    fn enter(&mut self, dir: &str) {
        let entered = self.places(dir).into_iter().filter(|place| place.is_dir());
        self.dirs.extend(entered.filter_map(|dir| dir.canonicalize().ok()));
    }

    fn line_in(&mut self, argument: &str, depth: usize) {
        if argument.contains([' ', '\t', '\n', ';', '&', '|', '<', '>', '(', '`', '"', '\'']) {
            self.line(argument, depth);
        }
    }

    fn program(&mut self, program: &str) {
        if program.contains(std::path::is_separator) {
            let is_installed = Path::new(program).is_absolute();
            if is_installed { self.argument(program) } else { self.take(program) }
        } else if let Some(path) = env::var_os("PATH") {
            let dirs = env::split_paths(&path).filter(|dir| !self.is_outside(dir));
            let names: Vec<_> = dirs.map(|dir| dir.join(program)).collect();
            names.iter().filter_map(|name| name.to_str()).for_each(|name| self.argument(name));
        }
    }

    /// The first of an interpreter's arguments that is a file, or the module that it is to run.
    fn interpreted(&mut self, arguments: &[String]) {
        for (at, argument) in arguments.iter().enumerate() {
            let module = match argument.strip_prefix("-m") {
                Some("") => arguments.get(at + 1).map(String::as_str),
                attached => attached,
            };
            let is_inline = argument.starts_with('-') && argument.ends_with('c');
            if is_inline && module.is_none() && !argument.starts_with("--") {
                return;
            }
            if let Some(module) = module {
                let module = module.replace('.', "/");
                for file in [format!("{module}.py"), format!("{module}/*.py")] {
                    self.take(&file);
                    self.take(&format!("src/{file}"));
                }
                return;
            }
            if !argument.starts_with('-') {
                self.take(argument);
                self.take(&format!("{argument}.js"));
                if !self.places(argument).is_empty() {
                    return;
                }
            }
        }
    }

    /// Any other word counts if it looks like a script, by its name or by its content.
    fn argument(&mut self, word: &str) {
        let is_code = [SHELL_EXTENSIONS, CODE_EXTENSIONS].iter().any(|all| has_ending(word, all));
        if is_code || (!self.is_in_script && has_ending(word, SETTINGS_EXTENSIONS)) {
            return self.take(word);
        }
        for file in self.places(word) {
            if shebang(&file).is_some() || (is_executable(&file) && !self.is_outside(&file)) {
                self.add(&file);
            }
        }
    }

    /// Runners look upward, and take the nearest.
    fn manifests(&mut self, names: &str) {
        self.names_any = true;
        for dir in self.dirs.clone() {
            let above = dir.ancestors().skip(1).take_while(|above| above.starts_with(self.root));
            let held_in = |dir| names.split(' ').flat_map(|name| matches(dir, name)).collect();
            let mut nearest = iter::once(dir.as_path()).chain(above).map(held_in);
            let files: Vec<_> =
                nearest.find(|files: &Vec<_>| !files.is_empty()).unwrap_or_default();
            for file in &files {
                self.add(file);
            }
        }
    }

    /// Covers what is at `word`, which may be nothing yet. A directory stands for its files.
    fn take(&mut self, word: &str) {
        self.names_any = true;
        for place in self.places(word) {
            if place.is_file() {
                self.add(&place);
            } else if !self.is_in_script && !self.is_outside(&place) {
                for file in matches(&place, "*") {
                    self.add(&file);
                }
            }
        }
    }

    /// Covers a file under the name that it was given, and behind any link.
    fn add(&mut self, file: &Path) {
        let given = file.parent().and_then(|dir| dir.canonicalize().ok()).zip(file.file_name());
        let names = [given.map(|(dir, name)| dir.join(name)), file.canonicalize().ok()];
        for name in names.into_iter().flatten().filter(|name| name.is_file()) {
            self.names_any = true;
            if self.found.insert(name.clone()) && !self.is_outside(&name) {
                self.unsearched.push(name);
            }
        }
    }

    /// What exists at `word`. A leading variable or substitution may stand for any of the `dirs`.
    fn places(&self, word: &str) -> Vec<PathBuf> {
        let variable = word.rsplit_once("}/").or_else(|| word.rsplit_once('$')?.1.split_once('/'));
        // The reader leaves a substitution out, so `$(dirname $0)/a` comes as `/a`.
        let after_substitution = word.strip_prefix('/');
        let names = [Some(word), variable.map(|(_, rest)| rest), after_substitution];
        let names = names.into_iter().flatten().filter(|name| !name.is_empty());
        names.flat_map(|name| self.dirs.iter().flat_map(move |dir| matches(dir, name))).collect()
    }

    fn is_outside(&self, path: &Path) -> bool {
        path.is_absolute() && !path.starts_with(self.root)
    }
}

/// Each word with the next, and each `--option=value`.
fn options(words: &[String]) -> impl Iterator<Item = (&str, &str)> {
    let apart = words.iter().zip(words.iter().skip(1)).map(|(option, value)| (&**option, &**value));
    apart.chain(words.iter().filter_map(|word| word.split_once('=')))
}

/// `NAME` in `NAME=value`, or the sign in a makefile's `NAME := value`.
fn is_assignment(option: &str) -> bool {
    let is_variable = option.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    is_among(option, "= := ?=") || is_variable && !option.is_empty()
}

/// The files that `cat` reads, on a line where a shell may be given them.
fn piped_to_a_shell(script: &Script) -> impl Iterator<Item = &String> {
    let runs = |words: &[String], programs| is_among(program_name(&words[0]), programs);
    let has_shell = script.commands.iter().any(|words| runs(words, SHELLS));
    let cats = script.commands.iter().filter(move |words| has_shell && runs(words, "cat"));
    cats.flat_map(|words| &words[1..])
}

/// What exists at `name` in `dir`. Its last part may have one `*`.
fn matches(dir: &Path, name: &str) -> Vec<PathBuf> {
    let place = dir.join(name);
    let pattern = place.file_name().and_then(|last| last.to_str()?.split_once('*'));
    let Some(((prefix, suffix), folder)) = pattern.zip(place.parent()) else {
        return if place.exists() { vec![place] } else { Vec::new() };
    };
    let fits = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        name.to_str().is_some_and(|name| name.starts_with(prefix) && name.ends_with(suffix))
    };
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(fits)
        .map(|entry| entry.path())
        .collect()
}

/// The lines of `file` that a shell may be given, if it is of a kind that has any.
fn command_lines(file: &Path) -> Option<Vec<String>> {
    file.metadata().ok().filter(|metadata| metadata.len() <= MAX_SEARCHED_BYTES)?;
    let (name, bytes) = (file.file_name()?.to_str()?.to_lowercase(), fs::read(file).ok()?);
    let content = holo_text::decode(&bytes).ok()?;
    if name == "package.json" {
        let package: serde_json::Value = serde_json::from_str(&content).ok()?;
        let scripts = package["scripts"].as_object()?.values();
        return Some(scripts.filter_map(|line| line.as_str().map(str::to_owned)).collect());
    }
    let is_recipes = ["makefile", "justfile", "taskfile"].iter().any(|kind| name.contains(kind));
    let is_shell = shebang(file).map_or(!name.contains('.'), |line| line.contains("sh"));
    (is_recipes || is_shell || has_ending(&name, SHELL_EXTENSIONS))
        .then(|| content.lines().map(|line| line.replace("$(MAKE)", "make")).collect())
}

/// What follows the `#!` that `file` starts with.
fn shebang(file: &Path) -> Option<String> {
    let mut start = Vec::new();
    // Opening a pipe would wait for ever.
    File::open(file.is_file().then_some(file)?).ok()?.take(128).read_to_end(&mut start).ok()?;
    Some(String::from_utf8_lossy(start.strip_prefix(b"#!")?).lines().next()?.to_owned())
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"))
}

/// `python` for `/usr/bin/python3.12`.
fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word).trim_end_matches(".exe");
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

fn has_ending(word: &str, extensions: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, extension)| is_among(extension, extensions))
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|other| other == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [(&str, &str); 17] = [
        ("deploy.sh", "echo deployed >> log"),
        ("outer.sh", "# see deploy.sh\n. \"$(dirname \"$0\")/lib/inner\"\nrm -f log"),
        ("lib/inner", "python \"${HERE}/x.py\""),
        ("lib/x.py", ""),
        ("bare", ""),
        ("tool", "#!/usr/bin/env ruby\n"),
        ("log", ""),
        ("q.txt", ""),
        ("k8s/a.json", ""),
        ("api/Makefile", "deploy:\n\t@./up.sh\n"),
        ("api/up.sh", ""),
        ("web/package.json", r#"{"scripts": {"deploy": "node ship"}}"#),
        ("web/ship.js", ""),
        ("web/src/a", ""),
        ("justfile", ""),
        ("beside.sh", ". \"${0%/*}/bare\""),
        ("all.mk", "L := lib\nall:\n\t$(MAKE) -Capi\n\t$(L)/x.py\n"),
    ];

    #[test]
    fn finds_what_a_command_would_run() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        for (name, content) in FILES {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), content).unwrap();
        }
        let found = |line: &str| {
            let files = named_by(&Script::read(line).commands[0], &root, &root)?;
            let names =
                files.iter().map(|file| file.strip_prefix(&root).unwrap().to_str().unwrap());
            Some(names.collect::<Vec<_>>().join(" ").replace('\\', "/"))
        };
        for (line, expected) in [
            ("./deploy.sh log", "deploy.sh"),
            ("./bare log", "bare"),
            ("sudo -u ci bash -o pipefail bare log", "bare"),
            ("timeout 5 ./tool", "tool"),
            ("python3.12 -m lib.x", "lib/x.py"),
            ("sh -c './bare && sh deploy.sh > log'", "bare deploy.sh"),
            ("sh -c 'psql < q.txt'", "q.txt"),
            ("sh -c 'for s in api/*.sh; do sh $s; done'", "api/up.sh"),
            ("psql --file=q.txt", "q.txt"),
            ("kubectl apply -f k8s", "k8s/a.json"),
            ("sh outer.sh", "lib/inner lib/x.py outer.sh"),
            ("make -C api deploy", "api/Makefile api/up.sh"),
            ("sh -c 'cd web/src && npm run deploy'", "web/package.json web/ship.js"),
            ("just deploy", "justfile"),
            ("sh beside.sh", "bare beside.sh"),
            ("make -f all.mk", "all.mk api/Makefile api/up.sh lib/x.py"),
            ("python -mlib.x", "lib/x.py"),
            ("sh -c 'cat bare | sh'", "bare"),
            ("sh later", ""),
        ] {
            assert_eq!(found(line).as_deref(), Some(expected), "{line}");
        }
        for line in ["git push origin main", "rm -f log", "sh -c 'echo 1 >> log'", "/bin/ls ."] {
            assert_eq!(found(line), None, "{line}");
        }
    }
}
