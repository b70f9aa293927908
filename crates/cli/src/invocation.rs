//! Parsing the process's arguments into the command to run.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Subcommand};
use holo_text::credential::without_passwords;

use crate::commands::{ChainCli, ChainCommand, Cli, SHARED};
use crate::context::{Context, Global, Outcome, needs_store};
use crate::failure::Failure;
use crate::help;

/// A command line. After `--file`, holosim's commands take the place of holo's of the same name.
pub(crate) enum Invocation {
    Store(Box<Cli>),
    Chain(Box<ChainCli>, PathBuf),
}

impl Invocation {
    /// Parses the process's arguments. Help, and usage errors for people, exit here.
    pub(crate) fn read() -> Result<Self, Failure> {
        let mut args: Vec<_> = std::env::args_os().collect();
        let (chain, name) = peek(&args);
        let is_ours = |name: &str| Cli::command().find_subcommand(name).is_some();
        let is_holosims = ChainCommand::has_subcommand;
        match (chain, name.as_deref()) {
            (None, Some(name)) if is_holosims(name) && !is_ours(name) => {
                let message = format!("`{name}` works on a holosim chain");
                Err(Failure::usage(message)
                    .with_hint(format!("name one: `holo --file CHAIN {name}`")))
            }
            (None, Some(name)) if let Some(hint) = meant_by(name) => {
                Err(Failure::usage(format!("there is no `{name}`")).with_hint(hint))
            }
            (None, None | Some("help")) if args.iter().any(|arg| arg == "--all") => {
                parse(help::all_commands(), vec!["holo".into(), "--help".into()]).map(Self::Store)
            }
            (None, _) => parse(help::overview(), args).map(Self::Store),
            (Some(_), Some(name)) if SHARED.contains(&name) => {
                // That is all that holosim's `index` does.
                let implied = name == "index" && !args.iter().any(|arg| arg == "--markdown");
                args.extend(implied.then(|| "--markdown".into()));
                let mut cli: Box<Cli> = parse(Cli::command(), args)?;
                // holosim answers these two in JSON alone.
                cli.global.json |= matches!(name, "benchmark" | "local-converge");
                if name == "local-converge" {
                    // It records its cycles in the store, and has no use for a chain.
                    cli.global.chain = None;
                }
                Ok(Self::Store(cli))
            }
            (Some(_), Some(name)) if is_ours(name) && !is_holosims(name) => Err(needs_store()),
            (Some(chain), _) => Ok(Self::Chain(parse(ChainCli::command(), args)?, chain)),
        }
    }

    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Store(cli) => cli.command.run(&Context::enter(cli.global)?),
            Self::Chain(cli, chain) => cli.command.run(&Context::enter(cli.global)?, &chain),
        }
    }
}

/// What to use in place of a command that people guess, and whose spelling suggests the wrong one.
fn meant_by(guess: &str) -> Option<&'static str> {
    match guess {
        "forget" | "delete" | "remove" | "rm" => {
            Some("`holo retract` withdraws a claim, and `holo erase` destroys its text")
        }
        "status" => Some("`holo health` counts the claims, and `holo review` lists those in doubt"),
        "unpin" => Some("use `holo pin ID --remove`"),
        _ => None,
    }
}

/// The chain that `args` name, and their command. Errors are left for the real parse.
fn peek(args: &[OsString]) -> (Option<PathBuf>, Option<String>) {
    let lenient = Global::augment_args(clap::Command::new("holo"))
        .allow_external_subcommands(true)
        .disable_help_flag(true)
        .ignore_errors(true);
    let Ok(matches) = lenient.try_get_matches_from(args) else { return (None, None) };
    (matches.get_one("chain").cloned(), matches.subcommand_name().map(str::to_owned))
}

fn parse<T: FromArgMatches>(command: clap::Command, args: Vec<OsString>) -> Result<T, Failure> {
    let matches = command.try_get_matches_from(args);
    matches.and_then(|matches| T::from_arg_matches(&matches)).map_err(|error| {
        let said = error.render().to_string();
        let text = said.split('\n').map(without_passwords).collect::<Vec<_>>().join("\n");
        if !(error.use_stderr() && (wants_json() || text != said)) {
            error.exit();
        }
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        Failure::usage(cause.split_whitespace().collect::<Vec<_>>().join(" "))
    })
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
        help::overview().debug_assert();
        ChainCli::command().debug_assert();
    }

    #[test]
    fn no_command_is_taken_for_a_wrong_guess() {
        let command = Cli::command();
        let mut names =
            command.get_subcommands().flat_map(clap::Command::get_name_and_visible_aliases);
        assert_eq!(names.find_map(meant_by), None);
        assert!(meant_by("forget").is_some());
    }
}
