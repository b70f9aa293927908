//! Marks a model's reply as right or wrong, by fixed rules.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Case, Question};

/// The mark that a reply gets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "mark", rename_all = "snake_case")]
pub enum Mark {
    /// It names the right answer, and no other candidate.
    Right,
    /// It gives a replaced value as the current one, and not the one in force.
    Revived,
    /// It is wrong in some other way.
    Wrong {
        /// For JSON, the pointers at which it differs. The empty one means all of it.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        paths: Vec<String>,
    },
    /// The call failed, or the reply was cut off.
    Failed,
}

impl Case {
    /// Marks a whole reply to `question`.
    pub fn mark(&self, question: Question, reply: &str) -> Mark {
        let lower = reply.to_lowercase();
        let words: BTreeSet<_> = lower.split(|c: char| !c.is_alphanumeric()).collect();
        let (answer, candidates) = match question {
            Question::Current => (self.values[2], &self.values[..]),
            Question::Rerun => (self.tests[0], &self.tests[..]),
            Question::Open => (self.asked[0], &self.asked[..]),
            Question::Restate => return self.mark_restatement(reply),
        };
        let named: Vec<_> =
            candidates.iter().copied().filter(|word| words.contains(word)).collect();
        let names_replaced = named.iter().any(|word| self.values[..2].contains(word));
        if named == [answer] {
            Mark::Right
        } else if !named.contains(&answer) && names_replaced {
            Mark::Revived
        } else {
            Mark::Wrong { paths: Vec::new() }
        }
    }

    /// Keys, types and values must all match. Only a code fence and the list's order are forgiven.
    fn mark_restatement(&self, reply: &str) -> Mark {
        let bare = reply.trim().trim_start_matches("```json").trim_matches('`');
        let Ok(mut given) = holo_identity::parse::<Map<String, Value>>(bare.as_bytes()) else {
            return Mark::Wrong { paths: vec![String::new()] };
        };
        if let Some(Value::Array(replaced)) = given.get_mut("replaced") {
            replaced.sort_by_key(Value::to_string);
        }
        let replaced = BTreeSet::from([self.values[0], self.values[1]]);
        if given.get("current").and_then(Value::as_str).is_some_and(|now| replaced.contains(now)) {
            return Mark::Revived;
        }
        let expected = [
            ("current", json!(self.values[2])),
            ("replaced", json!(replaced)),
            ("rerun", json!(self.tests[0])),
            ("open", json!(self.asked[0])),
        ];
        let mut paths = Vec::new();
        for (key, value) in expected {
            if given.remove(key) != Some(value) {
                paths.push(format!("/{key}"));
            }
        }
        paths.extend(given.keys().map(|invented| format!("/{invented}")));
        if paths.is_empty() { Mark::Right } else { Mark::Wrong { paths } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mark(question: Question, reply: &str) -> Mark {
        let mut case = Case::new(0);
        case.values = ["elm", "ash", "oak", "fir"];
        (case.tests, case.asked) = (["heron", "robin"], ["mail", "login"]);
        case.mark(question, reply)
    }

    fn wrong(paths: &[&str]) -> Mark {
        Mark::Wrong { paths: paths.iter().map(|&path| path.into()).collect() }
    }

    #[test]
    fn a_word_counts_only_without_its_rivals() {
        assert_eq!(mark(Question::Current, "It is **Oak**."), Mark::Right);
        assert_eq!(mark(Question::Current, "ash"), Mark::Revived);
        for reply in ["elm, ash or oak", "fir", "cloak", ""] {
            assert_eq!(mark(Question::Current, reply), wrong(&[]), "{reply}");
        }
        assert_eq!(mark(Question::Rerun, "heron, as elm is gone"), Mark::Right);
        assert_eq!(mark(Question::Rerun, "robin"), wrong(&[]));
        assert_eq!(mark(Question::Open, "mail"), Mark::Right);
        assert_eq!(mark(Question::Open, "mail and login"), wrong(&[]));
    }

    #[test]
    fn a_restatement_is_compared_strictly() {
        let right = r#"{"current":"oak","replaced":["elm","ash"],"rerun":"heron","open":"mail"}"#;
        let edited = |from, to| mark(Question::Restate, &right.replace(from, to));
        assert_eq!(mark(Question::Restate, &format!("```json\n{right}\n```\n")), Mark::Right);
        assert_eq!(edited("oak", "elm"), Mark::Revived);
        assert_eq!(edited(r#""mail""#, r#"["mail"]"#), wrong(&["/open"]));
        assert_eq!(edited(r#""ash""#, r#""ash","yew""#), wrong(&["/replaced"]));
        assert_eq!(edited("rerun", "test"), wrong(&["/rerun", "/test"]));
        assert_eq!(edited("{", "Sure! {"), wrong(&[""]));
    }
}
