//! Finds the words in a claim whose text is a JSON object, as a program's memories often are.

use serde_json::Value;

/// A sentence with one of these is about a person, whose Python version is not the project's.
const PERSONAL: &str = "prefers, likes, loves, enjoys, dislikes, hates, favourite, favorite, \
    is learning, studies, my, he, she, his, her, user's, user is, user was, user has, user had, \
    user uses, user used, user knows, user wants, user works";

/// What the strings in `text` may say of the workspace, a paragraph each. `None` unless it is a JSON
/// object. Escapes would hide names, and keys are the program's own.
pub(super) fn prose_of(text: &str) -> Option<String> {
    let object = serde_json::from_str(text).ok().filter(Value::is_object)?;
    let paragraph = |string| sentences(string).filter(|sentence| !is_personal(sentence)).collect();
    Some(strings(&object).into_iter().map(paragraph).collect::<Vec<String>>().join("\n\n"))
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(values) => values.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n').flat_map(|line| line.split_inclusive(". "))
}

fn is_personal(sentence: &str) -> bool {
    let sentence = sentence.to_lowercase().replace('’', "'");
    let words = sentence.split_whitespace().map(|word| word.trim_end_matches([',', '.', ':']));
    let padded = format!(" {} ", words.collect::<Vec<_>>().join(" "));
    PERSONAL.split(", ").any(|phrase| padded.contains(&format!(" {phrase} ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_objects_strings_are_read() {
        let prose = prose_of(r#"{"a": ["One\n\"two\""], "b": {"port": 80, "c": "three"}}"#);
        assert_eq!(prose.as_deref(), Some("One\n\"two\"\n\nthree"));
        assert_eq!(prose_of(r#"["One"]"#).or(prose_of("{ is a brace")), None);
    }

    #[test]
    fn a_sentence_about_a_person_is_left_out() {
        let kept = |text: &str| prose_of(&serde_json::json!({ "text": text }).to_string()).unwrap();
        for personal in
            ["User is learning React 19", "Prefers Python 3.14.", "The user’s Go is 1.22"]
        {
            assert_eq!(kept(&format!("We use Go 1.22. {personal}")), "We use Go 1.22. ");
        }
        for other in ["The user service is on port 80", "The learning rate is 0.1", "See `my_app`"]
        {
            assert_eq!(kept(other), other);
        }
    }
}
