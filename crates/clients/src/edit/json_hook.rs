//! Adds and removes one of holo's hooks in a client's JSON settings.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject};

use super::json::{self, Document};
use super::{Edit, Found, PROGRAM};
use crate::Flaw;
use crate::hook::Event;

/// Room to rebuild a large index, without holding up a session for a client's default ten minutes.
const TIMEOUT_SECONDS: u32 = 60;
const SYNC: &str = "--sync";

pub(crate) struct JsonHook {
    pub(crate) dialect: Dialect,
    pub(crate) event: Event,
    /// The tools that it follows.
    pub(crate) matcher: Option<String>,
    pub(crate) command: String,
    /// Whether the command is to have [`SYNC`], however the user has adjusted it.
    pub(crate) syncs: bool,
}

/// How a client lists the handlers of an event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// In groups that share a matcher: `[{"matcher", "hooks": [handler]}]`.
    Grouped,
    /// Directly: `[handler]`.
    Flat,
    /// Directly, under event names in camel case, in a file that states its version.
    Cursor,
}

impl Edit for JsonHook {
    fn find(&self, text: &str) -> Result<Option<Found>, Flaw> {
        let document = Document::parse(text)?;
        let own_handlers = self.own_handlers(&self.list(&document)?);
        Ok(own_handlers.first().map(|handler| Found { program: words(handler).into_iter().next() }))
    }

    fn add(&self, text: &str) -> Result<String, Flaw> {
        let document = Document::parse(text)?;
        let list = self.list(&document)?;
        if self.own_handlers(&list).is_empty() {
            list.append(self.item());
        }
        for handler in self.own_handlers(&list) {
            if self.syncs && words(&handler).iter().all(|word| word != SYNC) {
                self.add_sync(&handler);
            }
        }
        if self.dialect == Dialect::Cursor && document.top.get("version").is_none() {
            document.top.insert(0, "version", 1.into());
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
        if let (Dialect::Cursor, [only]) = (self.dialect, &document.top.properties()[..])
            && only.decoded_name().as_deref() == Some("version")
        {
            only.clone().remove();
        }
        Ok(document.into_text())
    }
}

impl JsonHook {
    /// The event's list, which is made if it is missing.
    fn list(&self, document: &Document) -> Result<CstArray, Flaw> {
        let key = match (self.dialect, self.event) {
            (Dialect::Cursor, Event::SessionStart) => "sessionStart",
            (Dialect::Cursor, Event::PostEdit) => "postToolUse",
            (Dialect::Cursor, Event::PreToolUse) => "preToolUse",
            (_, event) => event.trigger(),
        };
        let hooks = document.object(&["hooks"])?;
        json::property(&hooks, key)?;
        hooks.array_value_or_create(key).ok_or_else(|| Flaw::shape(key, "a list"))
    }

    fn item(&self) -> CstInputValue {
        let matcher = self.matcher.as_deref().map(|tools| ("matcher", tools.into()));
        let handler = [
            ("type", "command".into()),
            ("command", self.command.as_str().into()),
            ("timeout", TIMEOUT_SECONDS.into()),
        ];
        match self.dialect {
            Dialect::Grouped => json::object(
                matcher.into_iter().chain([("hooks", vec![json::object(handler)].into())]),
            ),
            Dialect::Flat | Dialect::Cursor => json::object(handler.into_iter().chain(matcher)),
        }
    }

    fn add_sync(&self, handler: &CstObject) {
        if let Some(args) = handler.array_value("args") {
            args.append(SYNC.into());
        } else if let Some((property, command)) =
            handler.get("command").zip(json::string_at(handler, "command"))
        {
            // Not at the end, where the user may have put `|| true`.
            let call = format!("hook {}", self.event.name());
            property.set_value(command.replacen(&call, &format!("{call} {SYNC}"), 1).into());
        }
    }

    /// The handlers in `list` that run this hook, by whatever path and with whatever flags.
    fn own_handlers(&self, list: &CstArray) -> Vec<CstObject> {
        let is_holo = |word: &String| {
            word.trim_end_matches(".exe").rsplit(['/', '\\']).next() == Some(PROGRAM)
        };
        let runs_it = |handler: &CstObject| {
            let words = words(handler);
            words.iter().any(is_holo)
                && words.windows(2).any(|pair| pair == ["hook", self.event.name()])
        };
        let handlers = objects(list).into_iter().flat_map(|item| match item.array_value("hooks") {
            Some(group) => objects(&group),
            None => vec![item],
        });
        handlers.filter(runs_it).collect()
    }
}

fn objects(list: &CstArray) -> Vec<CstObject> {
    list.elements().iter().filter_map(CstNode::as_object).collect()
}

/// The program and its arguments. With `args`, no shell splits the command.
fn words(handler: &CstObject) -> Vec<String> {
    let command = json::string_at(handler, "command").unwrap_or_default();
    match handler.array_value("args") {
        Some(args) => {
            [command].into_iter().chain(args.elements().iter().filter_map(json::string)).collect()
        }
        // Backslashes are far likelier to be a Windows path than an escape.
        None => shell_words::split(&command.replace('\\', "/")).unwrap_or_default(),
    }
}

/// The group that `handler` has to itself.
fn sole_group(handler: &CstObject) -> Option<CstObject> {
    let list = handler.parent()?.as_array().filter(|list| list.elements().len() == 1)?;
    let group = list.parent()?.parent()?.as_object()?;
    group.parent()?.is_array().then_some(group)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::edit::round_trip;

    fn hook(dialect: Dialect) -> JsonHook {
        let command = "holo hook post-edit".to_owned();
        JsonHook {
            dialect,
            event: Event::PostEdit,
            matcher: Some("Write".into()),
            command,
            syncs: false,
        }
    }

    fn parse(text: &str) -> Value {
        serde_json::from_str(text).unwrap()
    }

    #[test]
    fn each_dialect_has_its_shape() {
        let mut handler =
            json!({"type": "command", "command": "holo hook post-edit", "timeout": 60});
        assert_eq!(
            parse(&round_trip(&hook(Dialect::Grouped), "")),
            json!({"hooks": {"PostToolUse": [{"matcher": "Write", "hooks": [handler]}]}})
        );
        handler["matcher"] = "Write".into();
        assert_eq!(
            parse(&round_trip(&hook(Dialect::Flat), "")),
            json!({"hooks": {"PostToolUse": [handler]}})
        );
        assert_eq!(
            parse(&round_trip(&hook(Dialect::Cursor), "")),
            json!({"version": 1, "hooks": {"postToolUse": [handler]}})
        );
    }

    #[test]
    fn sync_is_added_once_to_a_hook_that_the_user_adjusted() {
        let syncing = JsonHook { syncs: true, ..hook(Dialect::Flat) };
        let file = |handler| json!({"hooks": {"PostToolUse": [handler]}});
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
