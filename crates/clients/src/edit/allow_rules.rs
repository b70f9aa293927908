//! Adds and removes the rules that let Claude Code call holo's read-only tools without asking.
//! With nobody to ask, as under `claude -p`, it would refuse them.

use jsonc_parser::cst::{CstArray, CstNode};

use super::json::{self, Document};
use super::{Edit, Found};
use crate::Flaw;

const RULES: [&str; 5] = [
    "mcp__holo__search",
    "mcp__holo__show",
    "mcp__holo__resume",
    "mcp__holo__review",
    "mcp__holo__idx_check",
];

pub(crate) struct AllowRules;

impl Edit for AllowRules {
    fn find(&self, text: &str) -> Result<Option<Found>, Flaw> {
        let document = Document::parse(text)?;
        Ok(own_rules(&allowed(&document)?).first().map(|_| Found::default()))
    }

    /// A user who has kept only some of the rules is not given the others again.
    fn add(&self, text: &str) -> Result<String, Flaw> {
        let document = Document::parse(text)?;
        let list = allowed(&document)?;
        if own_rules(&list).is_empty() {
            if list.elements().is_empty() {
                list.ensure_multiline();
            }
            for rule in RULES {
                list.append(rule.into());
            }
        }
        Ok(document.into_text())
    }

    fn remove(&self, text: &str) -> Result<String, Flaw> {
        let document = Document::parse(text)?;
        let rules = own_rules(&allowed(&document)?);
        if rules.is_empty() {
            return Ok(text.to_owned());
        }
        rules.into_iter().for_each(json::remove_and_prune);
        Ok(document.into_text())
    }
}

/// The list of allowed tools, which is made if it is missing.
fn allowed(document: &Document) -> Result<CstArray, Flaw> {
    let permissions = document.object(&["permissions"])?;
    json::property(&permissions, "allow")?;
    permissions.array_value_or_create("allow").ok_or_else(|| Flaw::shape("allow", "a list"))
}

fn own_rules(list: &CstArray) -> Vec<CstNode> {
    let is_own = |node: &CstNode| json::string(node).is_some_and(|rule| RULES.contains(&&*rule));
    list.elements().into_iter().filter(is_own).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::round_trip;

    #[test]
    fn they_come_and_go_beside_the_users_rules() {
        for text in [
            "",
            "{\n  \"permissions\": {\n    \"allow\": [\n      \"Bash(ls)\"\n    ]\n  }\n}\n",
            "{\n  \"permissions\": {\n    \"allow\": [\"Bash(ls)\"]\n  }\n}\n",
        ] {
            assert!(round_trip(&AllowRules, text).contains("mcp__holo__search"));
        }
    }
}
