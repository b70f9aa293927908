//! Adds and removes one of holo's hooks in a client's JSON settings.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject};

use super::hook_command::{SYNC, hook_run_by, words};
use super::json::{self, Document};
use super::{Edit, Found, HookCommand, Launcher, Target};
use crate::Flaw;
use crate::trigger::Trigger;

/// Room to rebuild a large index, without holding up a session for a client's default ten minutes.
const TIMEOUT_SECONDS: u32 = 60;

pub(crate) struct JsonHook {
    dialect: Dialect,
    trigger: Trigger,
    command: HookCommand,
    /// The line that a new handler is to have, if it has to match one in another file.
    copied_line: Option<String>,
}

/// How a client lists the handlers of an event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// In groups that share a matcher: `[{"matcher", "hooks": [handler]}]`.
    Grouped,
    /// In such groups, with timeouts in milliseconds.
    Gemini,
    /// Directly, in a file that states its version: `[handler]`.
    Flat,
}

impl Edit for JsonHook {
    fn find(&self, text: &str) -> Result<Option<Found>, Flaw> {
        let document = Document::parse(text)?;
        let found = self.own_handlers(&self.list(&document)?).into_iter().map(|handler| {
            let line = line_of(&handler);
            Found {
                target: Target::of_line(&line),
                command: Some(line),
                defect: self.defect(&handler),
            }
        });
        Ok(found.min_by_key(|found| found.defect.is_some()))
    }

    fn add(&self, text: &str) -> Result<String, Flaw> {
        let document = Document::parse(text)?;
        let list = self.list(&document)?;
        if self.own_handlers(&list).is_empty() {
            let line = self.copied_line.clone();
            let line = line.unwrap_or_else(|| self.command.line(any_hook(&document).as_deref()));
            list.append(self.item(&line));
        }
        for handler in self.own_handlers(&list) {
            self.update_command(&handler);
            self.update_matcher(&handler);
        }
        if self.dialect == Dialect::Flat && document.top.get("version").is_none() {
            document.top.insert(0, "version", 1.into());
        }
        Ok(document.into_text())
    }

    fn reroute(&self, text: &str, launcher: &Launcher) -> Result<String, Flaw> {
        let document = Document::parse(text)?;
        let own_handlers = self.own_handlers(&self.list(&document)?);
        if own_handlers.is_empty() {
            return Ok(text.to_owned());
        }
        for handler in own_handlers {
            if handler.array_value("args").is_some() {
                json::reroute(&handler, launcher);
            } else if let Some(property) = handler.get("command")
                && let Some(line) = launcher.rewrite(&line_of(&handler))
            {
                property.set_value(line.into());
            }
        }
        Ok(document.into_text())
    }

    fn remove(&self, text: &str) -> Result<String, Flaw> {
        let document = Document::parse(text)?;
        let own_handlers = self.own_handlers(&self.list(&document)?);
        if own_handlers.is_empty() {
            return Ok(text.to_owned());
        }
        for handler in own_handlers {
            json::remove_and_prune(sole_group(&handler).unwrap_or(handler).into());
        }
        if let (Dialect::Flat, [only]) = (self.dialect, &document.top.properties()[..])
            && only.decoded_name().as_deref() == Some("version")
        {
            only.clone().remove();
        }
        Ok(document.into_text())
    }
}

impl JsonHook {
    pub(crate) fn new(dialect: Dialect, trigger: Trigger, command: HookCommand) -> Self {
        Self { dialect, trigger, command, copied_line: None }
    }

    /// The same hook for another file, with the very line that it has or will have in `original`.
    pub(crate) fn copying(self, original: &str) -> Self {
        let found = self.add(original).and_then(|text| self.find(&text));
        Self { copied_line: found.ok().flatten().and_then(|found| found.command), ..self }
    }

    /// The event's list, which is made if it is missing.
    fn list(&self, document: &Document) -> Result<CstArray, Flaw> {
        let (hooks, key) = (document.object(&["hooks"])?, self.trigger.name);
        json::property(&hooks, key)?;
        hooks.array_value_or_create(key).ok_or_else(|| Flaw::shape(key, "a list"))
    }

    fn item(&self, line: &str) -> CstInputValue {
        let matcher = Some(self.trigger.matcher).filter(|matcher| !matcher.is_empty());
        let matcher = matcher.map(|matcher| ("matcher", matcher.into()));
        let per_second = if self.dialect == Dialect::Gemini { 1000 } else { 1 };
        let handler = [
            ("type", "command".into()),
            ("command", line.into()),
            ("timeout", (TIMEOUT_SECONDS * per_second).into()),
        ];
        match self.dialect {
            Dialect::Grouped | Dialect::Gemini => json::object(
                matcher.into_iter().chain([("hooks", vec![json::object(handler)].into())]),
            ),
            Dialect::Flat => json::object(handler.into_iter().chain(matcher)),
        }
    }

    fn update_command(&self, handler: &CstObject) {
        let line = line_of(handler);
        if let Some(args) = handler.array_value("args") {
            if self.command.syncs && words(&line).iter().all(|word| word != SYNC) {
                args.append(SYNC.into());
            }
        } else if let Some(property) = handler.get("command") {
            let updated = self.command.updated(&line);
            if updated != line {
                property.set_value(updated.into());
            }
        }
    }

    /// A matcher that the user has changed, or shares with a hook of their own, is left alone.
    fn update_matcher(&self, handler: &CstObject) {
        let holder = match self.dialect {
            Dialect::Grouped | Dialect::Gemini => sole_group(handler),
            Dialect::Flat => Some(handler.clone()),
        };
        let Some(holder) = holder else { return };
        let matcher = json::string_at(&holder, "matcher").unwrap_or_default();
        if self.trigger.earlier_matcher != Some(&matcher) {
            return;
        }
        match holder.get("matcher") {
            Some(property) => property.set_value(self.trigger.matcher.into()),
            None => drop(holder.append("matcher", self.trigger.matcher.into())),
        }
    }

    /// Why the client would not run `handler`, or not wait for its reply.
    fn defect(&self, handler: &CstObject) -> Option<&'static str> {
        let (group, is_flat) = (group_of(handler), self.dialect == Dialect::Flat);
        let matcher = json::string_at(group.as_ref().unwrap_or(handler), "matcher");
        let timeout = handler.get("timeout").and_then(|timeout| timeout.value());
        let timeout = timeout.and_then(|timeout| timeout.to_string().parse::<f64>().ok());
        if !is_flat && group.is_none() {
            Some("is not inside a group's `hooks` list")
        } else if !is_flat && json::string_at(handler, "type").as_deref() != Some("command") {
            Some("lacks `\"type\": \"command\"`")
        } else if json::bool_at(handler, "async") == Some(true) {
            Some("is `async`, so the client does not wait for its reply")
        } else if self.dialect == Dialect::Gemini && timeout.is_some_and(|limit| limit < 1000.0) {
            Some("has a timeout of less than a second; the unit is milliseconds")
        } else if matcher.is_some_and(|matcher| self.misses_every_tool(&matcher)) {
            Some("has a matcher that names none of the tools it is for")
        } else {
            None
        }
    }

    /// A matcher that is more than a list of names gets the benefit of the doubt.
    fn misses_every_tool(&self, matcher: &str) -> bool {
        let is_list = matcher.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '|');
        let wanted = self.trigger.matcher.to_lowercase();
        let is_wanted = |name: &str| wanted.split('|').any(|tool| tool == name.to_lowercase());
        is_list && !matcher.is_empty() && !wanted.is_empty() && !matcher.split('|').any(is_wanted)
    }

    fn own_handlers(&self, list: &CstArray) -> Vec<CstObject> {
        handlers(list).filter(|handler| self.command.is_run_by(&line_of(handler))).collect()
    }
}

/// The line of the first of holo's hooks in the file, on whichever event.
fn any_hook(document: &Document) -> Option<String> {
    let events = document.top.object_value("hooks")?.properties();
    let lists = events.iter().filter_map(|event| event.value()?.as_array());
    let mut lines = lists.flat_map(|list| handlers(&list)).map(|handler| line_of(&handler));
    lines.find(|line| hook_run_by(line).is_some())
}

fn handlers(list: &CstArray) -> impl Iterator<Item = CstObject> + use<> {
    objects(list).into_iter().flat_map(|item| match item.array_value("hooks") {
        Some(group) => objects(&group),
        None => vec![item],
    })
}

fn objects(list: &CstArray) -> Vec<CstObject> {
    list.elements().iter().filter_map(CstNode::as_object).collect()
}

/// What `handler` runs, as a line for a shell. With `args`, no shell splits its command.
fn line_of(handler: &CstObject) -> String {
    let command = json::string_at(handler, "command").unwrap_or_default();
    if handler.array_value("args").is_none() {
        return command;
    }
    shell_words::join([command].into_iter().chain(json::strings_at(handler, "args")))
}

fn group_of(handler: &CstObject) -> Option<CstObject> {
    let group = handler.parent()?.parent()?.parent()?.as_object()?;
    group.parent()?.is_array().then_some(group)
}

/// The group that `handler` has to itself.
fn sole_group(handler: &CstObject) -> Option<CstObject> {
    let is_alone = handler.parent()?.as_array()?.elements().len() == 1;
    group_of(handler).filter(|_| is_alone)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::edit::round_trip;
    use crate::hook::Event;

    fn hook(dialect: Dialect) -> JsonHook {
        let trigger = Trigger::new(Event::PostEdit, "PostToolUse", "Write").replacing("Edit");
        JsonHook::new(dialect, trigger, HookCommand::plain(Event::PostEdit))
    }

    fn parse(text: &str) -> Value {
        serde_json::from_str(text).unwrap()
    }

    #[test]
    fn each_dialect_has_its_shape() {
        let command = "holo hook post-edit ; exit 0";
        let mut handler = json!({"type": "command", "command": command, "timeout": 60});
        assert_eq!(
            parse(&round_trip(&hook(Dialect::Grouped), "")),
            json!({"hooks": {"PostToolUse": [{"matcher": "Write", "hooks": [handler]}]}})
        );
        let gemini = parse(&round_trip(&hook(Dialect::Gemini), ""));
        assert_eq!(gemini["hooks"]["PostToolUse"][0]["hooks"][0]["timeout"], 60_000);
        handler["matcher"] = "Write".into();
        assert_eq!(
            parse(&round_trip(&hook(Dialect::Flat), "")),
            json!({"version": 1, "hooks": {"PostToolUse": [handler]}})
        );
    }

    #[test]
    fn an_earlier_matcher_is_replaced_unless_the_user_changed_or_shares_it() {
        let ours = json!({"command": "/bin/holo hook post-edit"});
        for (matcher, handlers, expected) in [
            ("Edit", json!([ours]), "Write"),
            ("Edit|Mine", json!([ours]), "Edit|Mine"),
            ("Edit", json!([ours, {"command": "fmt"}]), "Edit"),
        ] {
            let file = json!({"hooks": {"PostToolUse": [{"matcher": matcher, "hooks": handlers}]}});
            let added = parse(&hook(Dialect::Grouped).add(&file.to_string()).unwrap());
            assert_eq!(added["hooks"]["PostToolUse"][0]["matcher"], expected);
        }
    }

    #[test]
    fn sync_is_added_once_to_a_hook_that_the_user_adjusted() {
        let mut syncing = hook(Dialect::Flat);
        syncing.command.syncs = true;
        let file = |handler| json!({"version": 1, "hooks": {"PostToolUse": [handler]}});
        for (before, after) in [
            (
                json!({"command": "/bin/holo hook post-edit || true"}),
                json!({"command": "/bin/holo hook post-edit --sync || true"}),
            ),
            (
                json!({"command": "holo", "args": ["hook", "post-edit"]}),
                json!({"command": "holo", "args": ["hook", "post-edit", "--sync"]}),
            ),
        ] {
            let once = syncing.add(&file(before).to_string()).unwrap();
            assert_eq!(parse(&once), file(after));
            assert_eq!(syncing.add(&once).unwrap(), once);
        }
    }

    #[test]
    fn a_hook_with_a_list_of_arguments_is_rerouted_too() {
        let handler = json!({"command": "holo", "args": ["hook", "post-edit"]});
        let text = json!({"hooks": {"PostToolUse": [handler]}}).to_string();
        let rerouted = hook(Dialect::Flat).reroute(&text, &Launcher::portable()).unwrap();
        let found = hook(Dialect::Flat).find(&rerouted).unwrap().unwrap();
        assert_eq!(found.target, Some(Target::HoloOrCopy));
    }

    #[test]
    fn other_hooks_are_not_taken_for_ours() {
        for command in ["fmt", "other hook post-edit", "holo hook session-start", "holo check"] {
            let theirs = json!({"hooks": {"PostToolUse": [{"hooks": [{"command": command}]}]}});
            round_trip(&hook(Dialect::Grouped), &format!("{theirs:#}\n"));
        }
    }

    #[test]
    fn ours_is_known_after_the_user_moved_and_adjusted_it() {
        let group = |handlers| json!({"hooks": {"PostToolUse": [{"hooks": handlers}]}});
        for own_handlers in [
            json!({"command": "'/my tools/holo' -C api hook post-edit"}),
            json!({"command": r"C:\bin\holo.exe hook post-edit"}),
            json!({"command": "holo", "args": ["hook", "post-edit"]}),
        ] {
            let text = group(json!([{"command": "fmt"}, own_handlers])).to_string();
            assert_eq!(hook(Dialect::Grouped).add(&text).unwrap(), text);
            let left = hook(Dialect::Grouped).remove(&text).unwrap();
            assert_eq!(parse(&left), group(json!([{"command": "fmt"}])));
        }
    }
}
