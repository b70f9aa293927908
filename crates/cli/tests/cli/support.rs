//! A scratch repository in which to run `holo`, cut off from the machine's own settings.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

/// A disposable working directory, with a home directory of its own beside it.
pub(crate) struct Repo {
    scratch: TempDir,
}

impl Repo {
    /// A git repository on `main`, with one commit and an empty store.
    pub(crate) fn new() -> Self {
        let repo = Self::without_store();
        repo.ok(&["init"]);
        repo
    }

    /// The same with a committed `config.toml`, and the id of a claim that cites its port.
    pub(crate) fn with_port_claim() -> (Self, String) {
        Self::with_claim_on_the_port("The port is 8080")
    }

    /// The same with another text. One that spells no value can be confirmed when the port changes.
    pub(crate) fn with_claim_on_the_port(text: &str) -> (Self, String) {
        let repo = Self::new();
        repo.set_port(8080);
        repo.commit();
        let id = repo.remember(text, &["--cite", "config.toml#port"]);
        (repo, id)
    }

    /// A git repository on `main`, with one commit.
    pub(crate) fn without_store() -> Self {
        let repo = Self::without_git();
        repo.git(&["init", "--quiet", "--initial-branch=main"]);
        repo.commit();
        repo
    }

    /// An empty directory.
    pub(crate) fn without_git() -> Self {
        let scratch = tempfile::tempdir().expect("a scratch directory");
        let repo = Self { scratch };
        fs::create_dir(repo.root()).expect("a working directory");
        let identity = "[user]\nname = Tester\nemail = tester@example.com\n";
        repo.write("../home/.gitconfig", identity);
        repo
    }

    pub(crate) fn root(&self) -> PathBuf {
        self.scratch.path().join("work")
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }

    pub(crate) fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root().join(path)
    }

    /// The store of a git repository.
    pub(crate) fn store(&self) -> PathBuf {
        self.path(".git/holo")
    }

    /// Writes a file, and the directories it needs.
    pub(crate) fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().expect("a parent")).expect("directories");
        fs::write(path, content).expect("a written file");
    }

    pub(crate) fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).expect("a text file")
    }

    pub(crate) fn set_port(&self, port: u16) {
        self.write("config.toml", format!("port = {port}\n"));
    }

    /// Copies the store file by file, as a backup does.
    pub(crate) fn copy_store(&self, to: impl AsRef<Path>) {
        self.copy_in(&self.store(), to);
    }

    /// Copies every file below the directory `from`.
    pub(crate) fn copy_in(&self, from: &Path, to: impl AsRef<Path>) {
        for file in files_under(from) {
            let name = file.strip_prefix(from).expect("it is inside");
            self.write(to.as_ref().join(name), fs::read(&file).expect("a readable file"));
        }
    }

    /// The files of the log, by name.
    pub(crate) fn segments(&self) -> Vec<PathBuf> {
        files_under(&self.store().join("log"))
    }

    /// The whole log, to show that something wrote nothing.
    pub(crate) fn log(&self) -> String {
        self.segments().iter().map(|file| self.read(file)).collect()
    }

    /// Runs git, which must succeed, and returns what it printed.
    pub(crate) fn git(&self, args: &[&str]) -> String {
        let run = Run::of(self.program("git").args(args), b"").exits(0);
        run.stdout.trim_end().to_owned()
    }

    /// Commits everything in the working tree.
    pub(crate) fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message=Work"]);
    }

    /// Any program, set to run here. Of the machine's environment it sees only where programs are,
    /// and `holo` is installed.
    pub(crate) fn program(&self, program: &str) -> Command {
        let kept = ["SYSTEMROOT", "TMPDIR", "LLVM_PROFILE_FILE"];
        let mut command = Command::new(program);
        command
            .current_dir(self.root())
            .env_clear()
            .envs(kept.iter().filter_map(|&k| Some((k, env::var_os(k)?))))
            .env("PATH", path_with_holo())
            .env("HOME", self.home())
            .env("HOLO_CONFIG_DIR", self.home().join("holo"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.scratch.path());
        command
    }

    /// `holo`, set to run here, for tests that need more than [`Repo::run`].
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(HOLO);
        command.args(args);
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Run {
        self.pipe(args, "")
    }

    /// Runs `holo` with `input` on its standard input.
    pub(crate) fn pipe(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        Run::of(&mut self.command(args), input.as_ref())
    }

    /// What a command that must succeed prints for people.
    pub(crate) fn ok(&self, args: &[&str]) -> String {
        self.run(args).exits(0).stdout
    }

    /// What a command that must succeed prints with `--json`.
    pub(crate) fn json(&self, args: &[&str]) -> Value {
        self.json_exiting(0, args)
    }

    pub(crate) fn json_exiting(&self, exit: i32, args: &[&str]) -> Value {
        self.run(&[&["--json"], args].concat()).exits(exit).json()
    }

    /// Asserts that a command fails as given and leaves the log alone. Returns the message.
    #[track_caller]
    pub(crate) fn refuses(&self, args: &[&str], exit: i32, code: &str) -> String {
        let before = self.log();
        let error = &self.json_exiting(exit, args)["error"];
        assert_eq!(error["code"], code, "{error}");
        assert!(self.log() == before, "a refused command wrote to the log");
        text(&error["message"]).to_owned()
    }

    /// Remembers a claim and returns its id.
    pub(crate) fn remember(&self, claim: &str, options: &[&str]) -> String {
        self.id(&[&["remember", claim], options].concat())
    }

    /// Corrects a claim and returns the new version's id.
    pub(crate) fn correct(&self, id: &str, claim: &str, options: &[&str]) -> String {
        self.id(&[&["correct", id, claim, "--reason", "it changed"], options].concat())
    }

    /// The id of what a command wrote.
    pub(crate) fn id(&self, args: &[&str]) -> String {
        text(&self.json(args)["id"]).to_owned()
    }

    /// The ids that `holo list` gives.
    pub(crate) fn listed(&self, options: &[&str]) -> Vec<String> {
        self.ids("list", options, "claims")
    }

    /// The ids that `holo search` gives.
    pub(crate) fn found(&self, args: &[&str]) -> Vec<String> {
        self.ids("search", args, "hits")
    }

    /// The ids in one list of a command's reply.
    pub(crate) fn ids(&self, command: &str, args: &[&str], list: &str) -> Vec<String> {
        let reply = self.json(&[&[command], args].concat());
        each(&reply[list], "id").into_iter().map(str::to_owned).collect()
    }

    /// The status of the claim that `id` is a version of.
    pub(crate) fn status(&self, id: &str) -> String {
        text(&self.json(&["show", id])["status"]).to_owned()
    }
}

/// The binary under test.
pub(crate) const HOLO: &str = env!("CARGO_BIN_EXE_holo");

fn path_with_holo() -> OsString {
    let others = env::var_os("PATH").unwrap_or_default();
    let own = Path::new(HOLO).parent().map(Path::to_owned);
    env::join_paths(own.into_iter().chain(env::split_paths(&others))).expect("a valid PATH")
}

/// A process that has ended.
#[derive(Debug)]
pub(crate) struct Run {
    #[expect(dead_code, reason = "it is there to be shown when a test fails")]
    command: String,
    /// `None` if a signal ended it.
    pub(crate) exit: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command, input: &[u8]) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = piped.stderr(Stdio::piped()).spawn().expect("a process");
        let mut stdin = child.stdin.take().expect("a pipe");
        let output = thread::scope(|scope| {
            // A command may refuse its input before it has read all of it.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().expect("an exit")
        });
        Self {
            command: format!("{:?}", command.get_args().collect::<Vec<_>>()),
            exit: output.status.code(),
            stdout: String::from_utf8(output.stdout).expect("UTF-8 on stdout"),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, exit: i32) -> Self {
        assert_eq!(self.exit, Some(exit), "{self:#?}");
        self
    }

    /// Standard output, which must be exactly one JSON document.
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

#[track_caller]
pub(crate) fn text(value: &Value) -> &str {
    (value.as_str()).unwrap_or_else(|| panic!("not a string: {value}"))
}

#[track_caller]
pub(crate) fn items(value: &Value) -> &[Value] {
    (value.as_array()).unwrap_or_else(|| panic!("not a list: {value}"))
}

/// One string field of each object in a list.
#[track_caller]
pub(crate) fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    items(list).iter().map(|item| text(&item[field])).collect()
}

#[track_caller]
pub(crate) fn assert_has(output: &str, part: &str) {
    assert!(output.contains(part), "no {part:?} in:\n{output}");
}

#[track_caller]
pub(crate) fn assert_lacks(output: &str, part: &str) {
    assert!(!output.contains(part), "{part:?} in:\n{output}");
}

/// Every file below a directory, sorted. None if there is no such directory.
pub(crate) fn files_under(directory: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).into_iter().flatten() {
        let path = entry.expect("a directory entry").path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// A file or directory among the workspace's fixtures.
pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}
