//! The two forms of the top-level help: `holo --help` and `holo help --all`.

use clap::{Command, CommandFactory};

use crate::commands::{Cli, GROUPS};
use crate::render::BOLD;

/// The commands of `holo --help`, in the order that a newcomer needs them.
const EVERYDAY: [&str; 11] = [
    "init", "setup", "remember", "resume", "search", "show", "correct", "confirm", "review",
    "check", "sync",
];

/// The command line, with a help that fits a screen of 24 lines by 80 columns.
pub(crate) fn overview() -> Command {
    let holo = Cli::command();
    let everyday = EVERYDAY.iter().filter_map(|name| holo.find_subcommand(name));
    let commands = section("Everyday commands", everyday, 9);
    holo.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{commands}\n{BOLD}Options:{BOLD:#}\n  \
         --json    Print the result as JSON\n  \
         -C DIR    Run as if started in DIR\n  \
         -V        Print the version\n\n\
         `holo help COMMAND` explains a command, and `holo help --all` lists them all."
    ))
}

/// The command line, with a help that lists every command under its heading, and every option.
pub(crate) fn all_commands() -> Command {
    let holo = Cli::command();
    let mut commands = holo.get_subcommands();
    let sections = GROUPS
        .iter()
        .map(|(heading, names)| section(heading, commands.by_ref().take(names.len()), 16));
    let sections: String = sections.collect();
    drop(commands);
    holo.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{sections}\n{BOLD}Options:{BOLD:#}\n{{options}}\n\n\
         `holo help COMMAND` explains a command, and `holo manual` explains them all.\n\
         Exit status: 0 success, 1 a check failed, 2 bad input, 3 the environment failed."
    ))
}

/// A heading and its commands, which clap cannot group by itself.
fn section<'a>(heading: &str, commands: impl Iterator<Item = &'a Command>, width: usize) -> String {
    let row = |command: &Command| {
        format!("  {:width$} {}\n", command.get_name(), command.get_about().unwrap_or_default())
    };
    format!("\n{BOLD}{heading}:{BOLD:#}\n{}", commands.map(row).collect::<String>())
}
