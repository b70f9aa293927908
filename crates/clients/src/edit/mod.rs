//! Edits the configuration files of other programs, leaving everything that is not holo's
//! unchanged.

mod allow_rules;
mod block;
mod file;
mod hook_command;
mod json;
mod json_hook;
mod json_server;
mod launcher;
mod plugin;
mod toml_server;

pub(crate) use allow_rules::AllowRules;
pub(crate) use block::Block;
pub(crate) use file::TextFile;
pub(crate) use hook_command::HookCommand;
pub(crate) use json_hook::{Dialect, JsonHook};
pub(crate) use json_server::JsonServer;
pub(crate) use launcher::{COPY_DIR, Launcher, SHELL, Target};
pub(crate) use plugin::Plugin;
pub(crate) use toml_server::TomlServer;

use crate::Flaw;

/// The command that clients run, and the name of its MCP server. It is found on the `PATH`,
/// because a committed file has to work on every teammate's machine.
pub(crate) const PROGRAM: &str = "holo";

/// One of holo's settings, which can be found in a file's text, added to it or removed from it.
/// Lines end in `\n`, and a missing file is empty.
pub(crate) trait Edit {
    fn find(&self, text: &str) -> Result<Option<Found>, Flaw>;

    /// Adding twice is the same as adding once.
    fn add(&self, text: &str) -> Result<String, Flaw>;

    /// Has a setting that starts holo by its bare name go through `launcher` instead.
    fn reroute(&self, text: &str, _launcher: &Launcher) -> Result<String, Flaw> {
        Ok(text.to_owned())
    }

    /// The result is empty if nothing else was in the text.
    fn remove(&self, text: &str) -> Result<String, Flaw>;
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Found {
    /// What the setting tells the client to run.
    pub(crate) target: Option<Target>,
    /// A hook's whole command line.
    pub(crate) command: Option<String>,
    /// Why the client will not act on it, in words that follow its name.
    pub(crate) defect: Option<&'static str>,
}

impl Found {
    /// A server's entry, which runs `words`.
    fn server(words: &[String], is_enabled: bool) -> Self {
        let started = Target::of_words(words);
        let defect = match &started {
            _ if !is_enabled => Some("is turned off"),
            None => Some("names no command"),
            Some((target, args)) if target.is_holo() && args.iter().all(|arg| arg != "mcp") => {
                Some("does not run `holo mcp`")
            }
            _ => None,
        };
        Self { target: started.map(|(target, _)| target), command: None, defect }
    }
}

/// Whether `word` names holo's program, by whatever path.
fn is_holo(word: &str) -> bool {
    word.trim_end_matches(".exe").rsplit(['/', '\\']).next() == Some(PROGRAM)
}

/// Checks the rules of [`Edit`] on a text that lacks it, and returns the text with it.
#[cfg(test)]
#[track_caller]
fn round_trip(edit: &dyn Edit, text: &str) -> String {
    assert_eq!(edit.find(text), Ok(None));
    assert_eq!(edit.remove(text).unwrap(), text);
    let added = edit.add(text).unwrap();
    assert!(edit.find(&added).unwrap().is_some(), "{added}");
    assert_eq!(edit.add(&added).unwrap(), added);
    assert_eq!(edit.remove(&added).unwrap(), text);

    let launcher = Launcher::portable();
    let rerouted = edit.reroute(&added, &launcher).unwrap();
    let found = edit.find(&rerouted).unwrap().unwrap();
    assert!(matches!(found.target, None | Some(Target::HoloOrCopy)), "{rerouted}");
    assert_eq!(found.defect, None);
    assert_eq!(edit.add(&rerouted).unwrap(), rerouted);
    assert_eq!(edit.reroute(&rerouted, &launcher).unwrap(), rerouted);
    assert_eq!(edit.find(&edit.remove(&rerouted).unwrap()), Ok(None));
    added
}
