//! Uses holo as a stranger would: from its packages alone, outside the checkout.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::MetadataCommand;

use crate::process;

const CLI: &str = "holo-invariant";
/// The crates that people depend on singly. Each must be enough for the example in its README.
const LIBRARIES: [&str; 4] = ["holo-verify", "holo-ledger", "holo-budget", "holo-probe"];
/// Between them, these need every file that is built into the binary, the page aside.
const TRIALS: [&str; 5] = ["demo", "test", "probe demo", "benchmark run", "manual --man man"];

/// A folder outside the checkout, in which cargo finds holo's crates only as they were packaged.
struct Outside {
    dir: tempfile::TempDir,
    /// Shared by its builds, and kept for the next run.
    target: PathBuf,
}

pub(crate) fn run(root: &Path) -> Result<()> {
    let outside = Outside::unpack(root)?;
    for library in LIBRARIES {
        outside.depend_on(library)?;
        println!("package: {library} works alone");
    }
    let holo = outside.install()?;
    let run = |line: &str| {
        let mut command = Command::new(&holo);
        command.args(line.split(' ')).current_dir(outside.path("")).env_remove("HOLO_STORE");
        command.env("HOLO_CONFIG_DIR", outside.path("config"));
        command
    };
    for trial in TRIALS.into_iter().chain(["init"]) {
        process::run(run(trial).stdout(Stdio::null())).with_context(|| format!("holo {trial}"))?;
    }
    let mut server = run("serve --port 0 --no-browser").stdout(Stdio::piped()).spawn()?;
    let page = fetch_page(server.stdout.take().context("no output")?);
    server.kill().and_then(|()| server.wait())?;
    ensure!(page?.contains("<html"), "the installed holo serves no page");
    println!("package: {CLI} installs and runs");
    Ok(())
}

impl Outside {
    fn unpack(root: &Path) -> Result<Self> {
        let metadata = MetadataCommand::new().current_dir(root).no_deps().exec()?;
        let target = metadata.target_directory.into_std_path_buf();
        let outside = Self { dir: tempfile::tempdir()?, target: target.join("outside") };
        // The builds below verify them, each dependency once.
        let package = ["package", "--workspace", "--locked", "--allow-dirty", "--no-verify"];
        process::run(Command::new(env!("CARGO")).args(package).current_dir(root))?;

        let mut config = String::from("[patch.crates-io]\n");
        for member in metadata.packages.iter().filter(|member| member.publish.is_none()) {
            let (name, dir) = (&member.name, outside.path(&member.name));
            let archive = target.join(format!("package/{name}-{}.crate", member.version));
            fs_err::create_dir(&dir)?;
            // Fresh times, or cargo would take an earlier run's builds for current.
            let unpack = ["--strip-components=1", "-xmzf"];
            process::run(Command::new("tar").args(unpack).arg(archive).current_dir(&dir))?;
            writeln!(config, "{name} = {{ path = '{name}' }}")?;
        }
        fs_err::create_dir(outside.path(".cargo"))?;
        fs_err::write(outside.path(".cargo/config.toml"), config)?;
        Ok(outside)
    }

    /// Runs the example of `library` in a project that has no other crate of holo's.
    fn depend_on(&self, library: &str) -> Result<()> {
        let project = self.path("project");
        let readme = fs_err::read_to_string(self.path(library).join("README.md"))?;
        let example = readme.split("```").nth(1).and_then(|block| block.strip_prefix("rust"));
        let example = example.context("its README has no example")?;
        fs_err::create_dir_all(project.join("src"))?;
        fs_err::write(
            project.join("src/main.rs"),
            format!("fn main() -> Result<(), Box<dyn std::error::Error>> {{{example}Ok(())}}"),
        )?;
        fs_err::write(
            project.join("Cargo.toml"),
            format!(
                "package = {{ name = 'project', edition = '2024' }}\n\
                 dependencies = {{ {library} = '*', serde_json = '1', tempfile = '3' }}\n"
            ),
        )?;
        process::run(self.cargo(&project).args(["run", "--quiet"]))
    }

    fn install(&self) -> Result<PathBuf> {
        let install = ["install", "--quiet", "--debug", "--path", CLI, "--root", "installed"];
        process::run(self.cargo(self.dir.path()).args(install))?;
        Ok(self.path("installed/bin/holo"))
    }

    fn cargo(&self, dir: &Path) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(dir).env("CARGO_TARGET_DIR", &self.target);
        cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
        cargo
    }

    fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }
}

/// Reads the server's address from what it prints, and asks it for the page.
fn fetch_page(printed: impl Read) -> Result<String> {
    let mut lines = BufReader::new(printed).lines().map_while(Result::ok);
    let address = lines.find_map(|line| Some(line.split_once("http://")?.1.to_owned()));
    let (host, path) = (address.as_deref().and_then(|address| address.split_once('/')))
        .context("holo serve printed no address")?;
    let (mut stream, mut reply) = (TcpStream::connect(host)?, String::new());
    write!(stream, "GET /{path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n")?;
    stream.read_to_string(&mut reply)?;
    Ok(reply)
}
