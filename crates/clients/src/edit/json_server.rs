//! Adds and removes holo's MCP server in a client's JSON settings.

use jsonc_parser::cst::CstObjectProp;

use super::json::{self, Document};
use super::{Edit, Found, PROGRAM};
use crate::Flaw;

pub(crate) struct JsonServer {
    /// The keys that lead to the object of servers.
    pub(crate) under: Vec<String>,
    pub(crate) args: Vec<String>,
}

impl Edit for JsonServer {
    fn find(&self, text: &str) -> Result<Option<Found>, Flaw> {
        let document = Document::parse(text)?;
        let program = |entry: CstObjectProp| json::string_at(&entry.object_value()?, "command");
        Ok(self.entry(&document)?.map(|entry| Found { program: program(entry) }))
    }

    fn add(&self, text: &str) -> Result<String, Flaw> {
        let document = Document::parse(text)?;
        if self.entry(&document)?.is_none() {
            let entry = json::object([
                ("type", "stdio".into()),
                ("command", PROGRAM.into()),
                ("args", self.args.clone().into()),
            ]);
            document.object(&self.under)?.append(PROGRAM, entry);
        }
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
    fn entry(&self, document: &Document) -> Result<Option<CstObjectProp>, Flaw> {
        json::property(&document.object(&self.under)?, PROGRAM)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::round_trip;

    fn server() -> JsonServer {
        JsonServer { under: vec!["servers".into()], args: vec!["mcp".into()] }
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
        let text = r#"{"servers": {"holo": {"command": "/opt/holo", "env": {"A": "b"}}}}"#;
        assert_eq!(server().add(text).unwrap(), text);
        assert_eq!(server().find(text), Ok(Some(Found { program: Some("/opt/holo".into()) })));
    }
}
