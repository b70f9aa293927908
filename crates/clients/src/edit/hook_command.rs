//! Writes the command line of a hook, and reads one that is already in a client's settings.

use super::{PROGRAM, is_holo};
use crate::Client;
use crate::hook::Event;

pub(super) const SYNC: &str = "--sync";
const NO_HINT: &str = "--no-hint";
const STORE: &str = "--store";

/// Where holo is missing or too old to know the hook, the line would fail, and some clients then
/// block the prompt. Unlike `|| true`, this also works in every version of PowerShell.
const NEVER_FAIL: &str = " ; exit 0";

/// What setup wants a hook to run.
#[derive(Clone)]
pub(crate) struct HookCommand {
    pub(crate) event: Event,
    pub(crate) no_hint: bool,
    pub(crate) store: Option<String>,
    /// Whether it is to have [`SYNC`], however the user has adjusted it.
    pub(crate) syncs: bool,
    /// The client to name, so that the hook knows who calls.
    pub(crate) client: Option<Client>,
}

impl HookCommand {
    /// The line for a new hook. It reaches holo and the store in the same way as `sibling`, another
    /// of holo's hooks in the file, which the user may have adjusted.
    pub(super) fn line(&self, sibling: Option<&str>) -> String {
        let (program, rest) =
            sibling.and_then(|line| line.split_once(" hook ")).unwrap_or((PROGRAM, ""));
        let mut args = vec!["hook", self.event.name()];
        args.extend(self.syncs.then_some(SYNC));
        args.extend(self.no_hint.then_some(NO_HINT));
        let store = match &self.store {
            Some(_) if program.contains(STORE) => String::new(),
            Some(store) => format!(" {STORE} {}", shell_words::quote(store)),
            None => place_flags(rest),
        };
        format!("{program} {}{store}{}", args.join(" "), self.ending())
    }

    /// `line`, brought up to date if it is just as an earlier release wrote it.
    pub(super) fn updated(&self, line: &str) -> String {
        let call = format!("hook {}", self.event.name());
        let mut line = line.to_owned();
        if self.syncs && words(&line).iter().all(|word| word != SYNC) {
            // Not at the end, where there may be more than flags.
            line = line.replacen(&call, &format!("{call} {SYNC}"), 1);
        }
        let flags = line.strip_prefix(&format!("{PROGRAM} {call}")).map(words);
        if flags.is_some_and(|flags| are_only_setup_flags(&flags)) {
            line += &self.ending();
        }
        line
    }

    /// Whether `line` runs this hook, by whatever path and with whatever flags.
    pub(super) fn is_run_by(&self, line: &str) -> bool {
        hook_run_by(line).is_some_and(|name| name == self.event.name())
    }

    fn ending(&self) -> String {
        let client = self.client.map(|client| format!(" --client {client}")).unwrap_or_default();
        if self.event == Event::PreToolUse { client } else { client + NEVER_FAIL }
    }
}

/// The name of the holo hook that `line` runs, if it runs one.
pub(super) fn hook_run_by(line: &str) -> Option<String> {
    let words = words(line);
    let mut after_holo = words.iter().skip_while(|word| !is_holo(word));
    let name = after_holo.by_ref().skip_while(|&word| word != "hook").nth(1)?;
    Some(name.trim_end_matches(';').to_owned())
}

pub(super) fn words(line: &str) -> Vec<String> {
    // Backslashes are far likelier to be a Windows path than an escape.
    shell_words::split(&line.replace('\\', "/")).unwrap_or_default()
}

/// The flags among `args` that say where the store or the workspace is, each after a space.
fn place_flags(args: &str) -> String {
    let words = words(args);
    let mut flags = String::new();
    for (at, word) in words.iter().enumerate() {
        let (flag, value) = match word.split_once('=') {
            Some((flag, value)) => (flag, Some(value)),
            None => (word.as_str(), words.get(at + 1).map(String::as_str)),
        };
        if let (STORE | "-C", Some(value)) = (flag, value) {
            let value = value.trim_end_matches(';');
            // The user means a variable or `~` to be expanded.
            let quoted = match value.strip_prefix('~') {
                Some(rest) => format!("\"$HOME{rest}\""),
                None if value.contains('$') => format!("\"{value}\""),
                None => shell_words::quote(value).into_owned(),
            };
            flags.extend([" ", flag, " ", &quoted]);
        }
    }
    flags
}

fn are_only_setup_flags(flags: &[String]) -> bool {
    match flags {
        [] => true,
        [flag, rest @ ..] if flag == SYNC || flag == NO_HINT => are_only_setup_flags(rest),
        [flag, _, rest @ ..] if flag == STORE => are_only_setup_flags(rest),
        _ => false,
    }
}

#[cfg(test)]
impl HookCommand {
    pub(super) fn plain(event: Event) -> Self {
        Self { event, no_hint: false, store: None, syncs: false, client: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_hook_reaches_holo_and_the_store_as_its_sibling_does() {
        for (sibling, line) in [
            ("holo hook session-start --sync --no-hint", "holo hook prompt ; exit 0"),
            (
                "'/my tools/holo' -C api hook post-edit || true",
                "'/my tools/holo' -C api hook prompt ; exit 0",
            ),
            ("holo hook post-edit --store '/a b'", "holo hook prompt --store '/a b' ; exit 0"),
            ("holo hook post-edit --store=$S/x", "holo hook prompt --store \"$S/x\" ; exit 0"),
        ] {
            assert_eq!(HookCommand::plain(Event::Prompt).line(Some(sibling)), line);
        }
    }

    #[test]
    fn only_a_line_that_setup_wrote_is_rewritten() {
        let command =
            HookCommand { client: Some(Client::Codex), ..HookCommand::plain(Event::PostEdit) };
        let updated = command.updated("holo hook post-edit --sync --store '/a b'");
        assert_eq!(updated, "holo hook post-edit --sync --store '/a b' --client codex ; exit 0");
        for kept in [&*updated, "/opt/holo hook post-edit", "holo hook post-edit 2>>log"] {
            assert_eq!(command.updated(kept), kept);
        }
    }
}
