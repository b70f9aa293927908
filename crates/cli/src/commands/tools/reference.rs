//! Shell completions, man pages and the command reference, all made from the command line's
//! own definition.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;
use holo_text::plain::line;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;

/// Print the completion script for a shell
///
/// For bash, add `source <(holo completions bash)` to ~/.bashrc.
#[derive(Args)]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

/// Print every command's help as Markdown, or write man pages
#[derive(Args)]
pub(crate) struct Manual {
    /// Write a man page for each command into this directory, such as ~/.local/share/man/man1
    #[arg(long, value_name = "DIR")]
    man: Option<PathBuf>,
}

/// What was generated, or where it was written.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Generated<'a> {
    Script(&'a str),
    Markdown(&'a str),
    Dir(&'a str),
}

impl Completions {
    pub(crate) fn run(self, context: &Context, mut holo: Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut holo, "holo", &mut script);
        let script = String::from_utf8_lossy(&script);
        context.reply(&Generated::Script(&script), |_| script.to_string())
    }
}

impl Manual {
    pub(crate) fn run(
        self,
        context: &Context,
        holo: Command,
        groups: &[(&str, &[&str])],
    ) -> Outcome {
        let Some(dir) = self.man else {
            let markdown = markdown(holo, groups);
            return context.reply(&Generated::Markdown(&markdown), |_| markdown.clone());
        };
        fs::create_dir_all(&dir)
            .and_then(|()| clap_mangen::generate_to(holo, &dir))
            .map_err(|error| Failure::unwritable(&dir, &error))?;
        let dir = dir.display().to_string();
        context.reply(&Generated::Dir(&dir), |_| format!("wrote the man pages to {}\n", line(&dir)))
    }
}

fn markdown(holo: Command, groups: &[(&str, &[&str])]) -> String {
    let mut holo = holo.disable_help_subcommand(true);
    holo.build();
    let mut page = String::from(
        "# Commands\n\nThis page is the output of `holo manual`. A command exits 0 for yes, 1 when \
         a check said no, 2 for bad input, and 3\nwhen the environment failed. These options go \
         with any command:\n",
    );
    page += &options(&holo, |_| true);
    let mut commands = holo.get_subcommands();
    for (heading, names) in groups {
        let _ = write!(page, "\n## {heading}\n");
        commands.by_ref().take(names.len()).for_each(|command| describe(command, &mut page));
    }
    page
}

fn describe(command: &Command, page: &mut String) {
    let about = command.get_long_about().or(command.get_about()).unwrap_or_default().to_string();
    let (summary, details) = about.split_once("\n\n").unwrap_or((&about, ""));
    let usage = command.clone().render_usage().to_string();
    let forms = usage.trim_start_matches("Usage:").lines().map(str::trim).collect::<Vec<_>>();
    let name = command.get_bin_name().unwrap_or_default();
    let about = format!("{summary}. {details}");
    let _ = write!(page, "\n### {name}\n\n{}\n\n    {}\n", about.trim(), forms.join("\n    "));
    *page += &options(command, |option| !option.is_global_set());
    for subcommand in command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set()) {
        describe(subcommand, page);
    }
}

fn options(command: &Command, wanted: fn(&clap::Arg) -> bool) -> String {
    let is_own = |arg: &&clap::Arg| !["help", "version"].contains(&arg.get_id().as_str());
    let shown =
        command.get_arguments().filter(is_own).filter(|arg| wanted(arg) && !arg.is_hide_set());
    let rows: String = shown.map(row).collect();
    if rows.is_empty() { rows } else { format!("\n{rows}") }
}

fn row(option: &clap::Arg) -> String {
    let help = option.get_long_help().or(option.get_help()).unwrap_or_default().to_string();
    let mut row = format!("- `{option}`: {}", help.replace("\n\n", ". "));
    if option.get_action().takes_values() {
        let values = option.get_possible_values();
        let values: Vec<_> = values.iter().map(|value| value.get_name().into()).collect();
        let defaults = option.get_default_values().iter().map(|value| value.to_string_lossy());
        for (label, list) in [("one of", values), ("default", defaults.collect())] {
            if !list.is_empty() {
                let _ = write!(row, " [{label}: {}]", list.join(", "));
            }
        }
    }
    row + "\n"
}
