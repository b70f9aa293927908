//! Adds and removes holo's MCP server in a client's JSON settings.

use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp};

use super::json::{self, Document};
use super::{Edit, Found, Launcher, PROGRAM};
use crate::Flaw;

type Field = (&'static str, CstInputValue);

pub(crate) struct JsonServer {
    /// The keys that lead to the object of servers.
    pub(crate) under: Vec<String>,
    /// What a new entry starts with.
    pub(crate) fields: Vec<Field>,
    /// What any entry gets that lacks it, whether it is new or not.
    pub(crate) additions: Vec<Field>,
}

impl Edit for JsonServer {
    fn find(&self, text: &str) -> Result<Option<Found>, Flaw> {
        let document = Document::parse(text)?;
        let describe = |entry: CstObject| {
            let words = [json::strings_at(&entry, "command"), json::strings_at(&entry, "args")];
            let is_off = json::bool_at(&entry, "enabled") == Some(false)
                || json::bool_at(&entry, "disabled") == Some(true);
            Found::server(&words.concat(), !is_off)
        };
        let entry = self.entry(&document)?;
        Ok(entry.map(|entry| entry.object_value().map_or(Found::server(&[], true), describe)))
    }

    fn add(&self, text: &str) -> Result<String, Flaw> {
        let document = Document::parse(text)?;
        let entry = match self.entry(&document)? {
            Some(entry) => entry,
            None => {
                document.object(&self.under)?.append(PROGRAM, json::object(self.fields.clone()))
            }
        };
        if let Some(entry) = entry.object_value() {
            for (key, value) in self.additions.iter().filter(|(key, _)| entry.get(key).is_none()) {
                entry.append(key, value.clone());
            }
        }
        Ok(document.into_text())
    }

    fn reroute(&self, text: &str, launcher: &Launcher) -> Result<String, Flaw> {
        let document = Document::parse(text)?;
        let Some(entry) = self.entry(&document)?.and_then(|entry| entry.object_value()) else {
            return Ok(text.to_owned());
        };
        json::reroute(&entry, launcher);
        Ok(document.into_text())
    }

    fn remove(&self, text: &str) -> Result<String, Flaw> {
        let document = Document::parse(text)?;
        let Some(entry) = self.entry(&document)? else { return Ok(text.to_owned()) };
        json::remove_and_prune(entry.into());
        Ok(document.into_text())
    }
}

impl JsonServer {
    /// The entry as most clients spell it.
    pub(crate) fn stdio(under: &[&str], args: Vec<String>) -> Self {
        Self {
            under: under.iter().map(|&key| key.to_owned()).collect(),
            fields: vec![
                ("type", "stdio".into()),
                ("command", PROGRAM.into()),
                ("args", args.into()),
            ],
            additions: Vec::new(),
        }
    }

    fn entry(&self, document: &Document) -> Result<Option<CstObjectProp>, Flaw> {
        json::property(&document.object(&self.under)?, PROGRAM)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::{Target, round_trip};

    fn server() -> JsonServer {
        JsonServer::stdio(&["servers"], vec!["mcp".into()])
    }

    #[test]
    fn comes_and_goes_without_a_trace() {
        let added: serde_json::Value = serde_json::from_str(&round_trip(&server(), "")).unwrap();
        let entry = serde_json::json!({"type": "stdio", "command": "holo", "args": ["mcp"]});
        assert_eq!(added["servers"]["holo"], entry);
        for text in [
            "// mine\n{\n\t\"servers\": {\n\t\t\"db\": {\"n\": 1.0e3}, // why\n\t},\n}",
            "{\n    \"servers\": {\n        \"db\": {} // why\n    }\n}\n",
            "{\n  \"servers\": {\n    // none yet\n  }\n}\n",
            "{\n  \"inputs\": []\n}\n",
        ] {
            round_trip(&server(), text);
        }
    }

    #[test]
    fn an_entry_that_the_user_adjusted_stays() {
        let text =
            r#"{"servers": {"holo": {"command": "/opt/holo", "args": [], "env": {"A": "b"}}}}"#;
        assert_eq!(server().add(text).unwrap(), text);
        assert_eq!(server().reroute(text, &Launcher::portable()).unwrap(), text);
        let target = server().find(text).unwrap().unwrap().target;
        assert_eq!(target, Some(Target::Program("/opt/holo".into())));
    }
}
