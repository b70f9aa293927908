//! The command line, and its help.

use std::fmt::Write;
use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser};

use crate::commands::{Command, GROUPS};
use crate::failure::Failure;
use crate::render::BOLD;

/// Memory for AI agents that can be checked, and that remembers having been wrong.
#[derive(Parser)]
#[command(name = "holo", version, arg_required_else_help = true, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(flatten)]
    pub(crate) global: Global,
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// Print one JSON document
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub(crate) dir: Option<PathBuf>,
    /// Use this directory or postgres:// URL as the store [env: HOLO_STORE]
    #[arg(long, global = true, value_name = "STORE")]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    pub(crate) store: Option<PathBuf>,
}

impl Cli {
    /// Parses the process's arguments. Help, and usage errors for people, exit here.
    pub(crate) fn read() -> Result<Self, Failure> {
        let matches = Self::grouped().try_get_matches();
        matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|error| {
            if !(error.use_stderr() && wants_json()) {
                error.exit();
            }
            let text = error.render().to_string();
            let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            Failure::bad_input("usage", cause.split_whitespace().collect::<Vec<_>>().join(" "))
        })
    }

    /// The command with its subcommands listed under headings, which clap does not do by itself.
    fn grouped() -> clap::Command {
        let command = Self::command();
        let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
        let mut subcommands = command.get_subcommands();
        for (heading, variants) in GROUPS {
            let _ = writeln!(template, "\n{BOLD}{heading}:{BOLD:#}");
            for subcommand in subcommands.by_ref().take(variants.len()) {
                let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
                let _ = writeln!(template, "  {:<11} {about}", subcommand.get_name());
            }
        }
        drop(subcommands);
        let _ = write!(template, "\n{BOLD}Options:{BOLD:#}\n{{options}}\n\n");
        template.push_str("Exit: 0 yes, 1 a check said no, 2 bad input, 3 the environment failed.");
        command.help_template(template)
    }
}

/// Whether `--json` was given, even on a command line that does not parse.
pub(crate) fn wants_json() -> bool {
    std::env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::grouped().debug_assert();
    }
}
