//! `holo demo`: a tour in a temporary folder. Each step runs the real command and checks its result.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Args;
use holo_codes::ErrorCode;
use holo_evidence::command_line;
use holo_ledger::{Focus, HandoffPlan, Ledger, Remember, Request, Workspace};
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::output::print;
use crate::render::{BOLD, DIM};
use crate::server::serve_page;

const ORIGINAL: &str = "The API listens on port 8080";
const CORRECTED: &str = "The API listens on port 9090";

/// Take a tour of holo, in a temporary folder
///
/// On a terminal it ends by opening the result in a browser, until Ctrl-C.
#[derive(Args)]
pub(crate) struct Demo {
    /// Exit after the tour, without opening the page
    #[arg(long)]
    no_browser: bool,
}

struct Tour<'a> {
    context: &'a Context,
    dir: &'a Path,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    command: String,
    exit: Option<i32>,
    output: String,
}

#[derive(Serialize)]
#[serde(tag = "status", rename = "ok")]
struct Transcript {
    steps: Vec<Step>,
}

impl Demo {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let folder = tempfile::Builder::new().prefix("holo-demo-").tempdir().map_err(failed)?;
        let mut tour = Tour { context, dir: folder.path(), steps: Vec::new() };
        tour.walk()?;
        if context.is_interactive() && !self.no_browser {
            tour.say("Here it is as a page, with a few more claims and a handoff to look at.")?;
            serve_page(context, holo_web::Server::bind(tour.add_examples()?, 0), true)?;
        }
        context.reply(&Transcript { steps: tour.steps }, |_| {
            "\nThe folder is gone again. To start in a repository of your own: holo init\n"
                .to_owned()
        })
    }
}

impl Tour<'_> {
    fn walk(&mut self) -> Result<(), Failure> {
        self.say("Record a claim, and cite the value it rests on.")?;
        self.set_port(8080)?;
        self.holo(&["init"], 0, "created")?;
        let first =
            self.holo(&["remember", ORIGINAL, "--cite", "config.toml#server.port"], 0, "holds")?;

        self.say(
            "Someone edits config.toml. Nobody tells holo, yet the claim is no longer offered.",
        )?;
        self.set_port(9090)?;
        self.holo(&["resume"], 0, "was 8080, is now 9090")?;

        self.say("Correct it, and revalidate it against the file.")?;
        let second =
            self.holo(&["correct", &first, CORRECTED, "--reason", "moved off 8080"], 0, "holds")?;
        self.holo(&["confirm", &second], 0, "holds")?;

        self.say("Nothing was overwritten, and the old mistake cannot be learned again.")?;
        self.holo(&["show", &first], 0, ORIGINAL)?;
        self.holo(&["remember", ORIGINAL], 1, "corrected")?;
        self.holo(&["verify"], 0, "3 entries")?;

        self.say("Rewrite history in a copy of the store: 8080 becomes 8081.")?;
        forge(&self.dir.join(".holo"), &self.dir.join("copy")).map_err(failed)?;
        self.holo(&["--store", "copy", "verify"], 1, "does not hash")?;
        Ok(())
    }

    /// Adds what the page can show and the tour has not left behind: a dependent, a claim that is
    /// still stale, and a handoff that relied on it.
    fn add_examples(&self) -> Result<Ledger, Failure> {
        let ledger = Ledger::open(Workspace::at(self.dir)?, Some(&self.dir.join(".holo")))?;
        let pin_node = |version: u8| {
            fs::write(self.dir.join("tools.toml"), format!("node = {version}\n")).map_err(failed)
        };

        pin_node(22)?;
        let mut node = Remember::new("The front end builds on Node 22");
        node.grounds.cite.push(Request::Cite("tools.toml#node".into()));
        let mut probe = Remember::new("The health check calls localhost:9090");
        let port = ledger.search(CORRECTED, None, 1)?.hits;
        probe.grounds.depends.extend(port.iter().map(|claim| claim.id.to_string()));
        for note in [node, probe, Remember::new("Releases go out on Tuesdays")] {
            ledger.remember(&note)?;
        }
        let mut plan = HandoffPlan::new("Move the API off port 8080");
        plan.next = Some("Point the front end at the new port".into());
        ledger.handoff(&plan, &Focus::default())?;
        pin_node(24)?;
        Ok(ledger)
    }

    fn say(&self, text: &str) -> Result<(), Failure> {
        let gap = if self.steps.is_empty() { "" } else { "\n" };
        self.show(&format!("{gap}{DIM}# {text}{DIM:#}\n"))
    }

    fn show(&self, text: &str) -> Result<(), Failure> {
        if self.context.json { Ok(()) } else { print(text) }
    }

    fn set_port(&self, port: u16) -> Result<(), Failure> {
        fs::write(self.dir.join("config.toml"), format!("[server]\nport = {port}\n"))
            .map_err(failed)
    }

    /// Runs one command, which must exit and say as expected. Returns its first word: the id.
    fn holo(&mut self, args: &[&str], exit: i32, says: &str) -> Result<String, Failure> {
        let mut holo = Command::new(std::env::current_exe().map_err(failed)?);
        holo.args(args).current_dir(self.dir).env("HOLO_STORE", ".holo").stdin(Stdio::null());
        if io::stdout().is_terminal() {
            holo.env("CLICOLOR_FORCE", "1");
        }
        let run = holo.output().map_err(failed)?;
        let styled = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
        let words: Vec<_> = ["holo"].iter().chain(args).map(|&word| word.to_owned()).collect();
        let command = command_line(&words);
        self.show(&format!("{BOLD}$ {command}{BOLD:#}\n{styled}"))?;

        let output = anstream::adapter::strip_str(&styled).to_string();
        if run.status.code() != Some(exit) || !output.contains(says) {
            let message = format!("`{command}` should exit {exit} and say {says:?}");
            return Err(
                Failure::refused(ErrorCode::DemoFailed, message).with_hint("this is a bug in holo")
            );
        }
        let id = output.split(' ').next().unwrap_or_default().to_owned();
        self.steps.push(Step { command, exit: run.status.code(), output });
        Ok(id)
    }
}

/// Copies a store, changing the original claim on the way.
fn forge(store: &Path, copy: &Path) -> io::Result<()> {
    fs::create_dir_all(copy.join("log"))?;
    fs::copy(store.join("head.json"), copy.join("head.json"))?;
    for segment in fs::read_dir(store.join("log"))? {
        let name = PathBuf::from("log").join(segment?.file_name());
        let forged = fs::read_to_string(store.join(&name))?.replace("port 8080", "port 8081");
        fs::write(copy.join(name), forged)?;
    }
    Ok(())
}

#[expect(clippy::needless_pass_by_value, reason = "the shape that `map_err` wants")]
fn failed(error: io::Error) -> Failure {
    let message = format!("cannot run the demo in a temporary folder: {error}");
    Failure::environment(ErrorCode::Io, message)
}
