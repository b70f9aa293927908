//! Separating a model's answer from the tool calls that it wrote as text, while it is still streaming.

use super::tools::NAMES;

const TAG: &str = "<tool_call>";
const FENCE: &str = "```";

/// A whole reply, taken apart.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Parts {
    pub(super) prose: String,
    /// The calls that were written as text, well formed or not.
    pub(super) calls: Vec<String>,
}

pub(super) fn split(reply: &str) -> Parts {
    let holo_cycle::Reply { text, calls } = holo_cycle::Reply::split(reply);
    let mut calls: Vec<_> = calls.into_iter().map(str::to_owned).collect();
    if !holds_bare_call(&text) {
        return Parts { prose: text, calls };
    }
    // With words around it, it may be a quotation. It then fails to parse, and runs nothing.
    calls.push(unfenced(&text).into());
    Parts { prose: settled(&text).into(), calls }
}

/// The start of an unfinished reply that will be prose, whatever follows.
pub(super) fn settled(reply: &str) -> &str {
    let may_open_call = |(at, c): &(usize, char)| {
        let rest = &reply[*at..];
        *c == '{' || rest.starts_with(TAG) || TAG.starts_with(rest)
    };
    let end = reply.char_indices().find(may_open_call).map_or(reply.len(), |(at, _)| at);
    let is_lead_in = |c: char| c.is_whitespace() || c == '`' || c == '[';
    let prose = reply[..end].trim_start().trim_end_matches(is_lead_in);
    match prose.rsplit_once(FENCE) {
        Some((before, tag)) if "json".starts_with(tag) => before.trim_end_matches(is_lead_in),
        _ => prose,
    }
}

/// Models misspell calls in many ways, so quotes and spaces do not count.
fn holds_bare_call(text: &str) -> bool {
    let is_noise = |c| matches!(c, '"' | '\'') || char::is_whitespace(c);
    let bare = unfenced(text).replace(is_noise, "");
    let Some((before, object)) = bare.split_once('{') else { return false };
    let names = |tool| [',', '}'].iter().any(|end| object.contains(&format!("name:{tool}{end}")));
    let has_arguments = object.contains("arguments:") || object.contains("parameters:");
    (before.is_empty() && object.starts_with("name:"))
        || (object.contains("name:") && has_arguments)
        || NAMES.into_iter().any(names)
}

fn unfenced(text: &str) -> &str {
    let inner = text.strip_prefix(FENCE).map(|inner| inner.trim_start_matches("json"));
    inner.map_or(text, |inner| inner.trim_end_matches(FENCE)).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CALL: &str = r#"{"name": "search", "arguments": {"query": "port"}}"#;

    /// Also checks that however the reply arrives, only its prose is ever let out.
    #[track_caller]
    fn check(reply: &str, prose: &str, calls: &[&str]) {
        let calls = calls.iter().map(ToString::to_string).collect();
        assert_eq!(split(reply), Parts { prose: prose.into(), calls });
        for end in (0..=reply.len()).filter(|&end| reply.is_char_boundary(end)) {
            assert!(prose.starts_with(settled(&reply[..end])), "{:?}", &reply[..end]);
        }
    }

    #[test]
    fn prose_is_kept_whole() {
        for prose in ["é < 3 [4be1c0de]", r#"It has {"name": "app"}."#, "```json\n[1]\n```"] {
            check(prose, prose, &[]);
        }
        assert_eq!(settled(" It is 80 <tool"), "It is 80");
    }

    #[test]
    fn a_call_is_taken_out() {
        check(CALL, "", &[CALL]);
        check(&format!("```json\n{CALL}\n```"), "", &[CALL]);
        check(&format!("One <tool_call>{CALL}</tool_call>two"), "One two", &[CALL]);
        check("Wait. <tool_call>{\"na", "Wait.", &["{\"na"]);
    }

    #[test]
    fn a_botched_call_is_never_prose() {
        for call in ["{\"name\": \"sear", "{'name': 'read'}", &format!("[{CALL}]")] {
            check(call, "", &[call]);
        }
        let amid_words = format!("I will look:\n```json\n{CALL}\n```\nDone.");
        check(&amid_words, "I will look:", &[&amid_words]);
    }
}
