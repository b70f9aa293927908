//! Adds and removes one of holo's hooks in the plugin for `OpenCode`, which runs no hook commands
//! itself. The plugin's code is holo's. The user may adjust the object `SETUP` at its top.

use serde::Deserialize;

use super::{Edit, Found, HookCommand, Launcher, PROGRAM, Target};
use crate::{Flaw, settings};

const SOURCE: &str = include_str!("opencode_plugin.js");
const SETUP_START: &str = "const SETUP = ";
const SETUP_END: &str = "};\n";

pub(crate) struct Plugin {
    pub(crate) command: HookCommand,
}

#[derive(Deserialize)]
struct PluginSetup {
    /// The program, and the flags that every hook gets.
    command: Vec<String>,
    /// The name of each hook that is to run, followed by its own flags.
    hooks: Vec<Vec<String>>,
}

impl Edit for Plugin {
    fn find(&self, text: &str) -> Result<Option<Found>, Flaw> {
        let setup = self.setup_in(text)?;
        let target = Target::of_words(&setup.command).map(|(target, _)| target);
        let found = Found { target, ..Found::default() };
        Ok(setup.hooks.iter().any(|hook| self.is_own(hook)).then_some(found))
    }

    fn add(&self, text: &str) -> Result<String, Flaw> {
        let mut setup = self.setup_in(text)?;
        if !setup.hooks.iter().any(|hook| self.is_own(hook)) {
            let mut hook = vec![self.command.event.name().to_owned()];
            hook.extend(self.command.no_hint.then(|| "--no-hint".to_owned()));
            setup.hooks.push(hook);
        }
        for hook in setup.hooks.iter_mut().filter(|hook| self.is_own(hook)) {
            if self.command.syncs && hook.iter().all(|word| word != "--sync") {
                hook.push("--sync".to_owned());
            }
        }
        Ok(source_with(&setup))
    }

    fn reroute(&self, text: &str, launcher: &Launcher) -> Result<String, Flaw> {
        let mut setup = self.setup_in(text)?;
        if setup.hooks.is_empty() || setup.command.first().is_none_or(|word| word != PROGRAM) {
            return Ok(text.to_owned());
        }
        setup.command.splice(..1, launcher.words());
        Ok(source_with(&setup))
    }

    fn remove(&self, text: &str) -> Result<String, Flaw> {
        if self.find(text)?.is_none() {
            return Ok(text.to_owned());
        }
        let mut setup = self.setup_in(text)?;
        setup.hooks.retain(|hook| !self.is_own(hook));
        Ok(if setup.hooks.is_empty() { String::new() } else { source_with(&setup) })
    }
}

impl Plugin {
    fn is_own(&self, hook: &[String]) -> bool {
        hook.first().is_some_and(|name| name == self.command.event.name())
    }

    /// A file that is not holo's plugin is refused, so that it is never overwritten.
    fn setup_in(&self, text: &str) -> Result<PluginSetup, Flaw> {
        if text.trim().is_empty() {
            let store = self.command.store.iter().flat_map(|store| ["--store", store]);
            let command = [PROGRAM].into_iter().chain(store).map(str::to_owned).collect();
            return Ok(PluginSetup { command, hooks: Vec::new() });
        }
        let object =
            split(text).and_then(|(_, fields, _)| settings::parse_loosely(&format!("{fields}}}")));
        let setup = object.and_then(|object| serde_json::from_value(object).ok());
        setup.ok_or_else(|| Flaw::shape("SETUP", "an object with the lists `command` and `hooks`"))
    }
}

/// The text before `SETUP`, its object without the closing brace, and the text after it.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once(SETUP_START)?;
    let (fields, after) = rest.split_once(SETUP_END)?;
    Some((before, fields, after))
}

fn source_with(setup: &PluginSetup) -> String {
    let source = SOURCE.replace('\r', "");
    let (before, _, after) = split(&source).unwrap_or_default();
    let (command, hooks) = (serde_json::json!(setup.command), serde_json::json!(setup.hooks));
    format!("{before}{SETUP_START}{{\n  command: {command},\n  hooks: {hooks},\n{SETUP_END}{after}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::round_trip;
    use crate::hook::Event;

    fn plugin(event: Event) -> Plugin {
        Plugin { command: HookCommand::plain(event) }
    }

    #[test]
    fn the_code_is_renewed_and_the_users_command_stays() {
        let first = round_trip(&plugin(Event::Prompt), "");
        assert!(first.contains("export const"));
        round_trip(&plugin(Event::PreToolUse), &first);
        let older = "const SETUP = { command: ['/opt/holo'], hooks: [['prompt']] };\nolder();\n";
        let renewed = plugin(Event::Prompt).add(older).unwrap();
        assert_eq!(renewed, first.replace(r#"["holo"]"#, r#"["/opt/holo"]"#));
    }

    #[test]
    fn another_plugin_of_that_name_is_not_overwritten() {
        assert!(plugin(Event::Prompt).add("export const Mine = 1;\n").is_err());
    }
}
