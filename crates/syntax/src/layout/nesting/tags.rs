//! Frames for the elements of XML and HTML, and the containers of Apache's configuration.

use super::{Frame, Text};
use crate::text::pattern;

/// Elements whose text names the element that they are in.
const NAME_ELEMENTS: &[&str] = &["artifactId", "id", "key", "name", "param-name", "servlet-name"];
/// How many elements that were never closed, such as `<br>`, a closing tag looks past.
const MAX_UNCLOSED: usize = 256;

struct Element<'t> {
    tag: &'t str,
    frame: Frame,
    /// Where its content starts.
    content: usize,
}

pub(super) fn frames(text: &Text) -> Vec<Frame> {
    let mut frames = Vec::new();
    let mut open: Vec<Element<'_>> = Vec::new();
    for found in pattern!(r"<(/?)([A-Za-z][\w:.-]*)([^<>]*)>").captures_iter(&text.bare) {
        let (whole, (_, [slash, tag, rest])) = (found.get_match().range(), found.extract());
        if slash.is_empty() {
            let attributes = text.at(whole.end - 1 - rest.len()..whole.end - 1);
            let frame = Frame::item(whole.clone(), heading(tag, attributes));
            if rest.ends_with('/') && rest.contains('=') || rest.trim() == "/" || is_void(tag) {
                frames.push(frame);
            } else {
                open.push(Element { tag, frame, content: whole.end });
            }
        } else if let Some(unclosed) =
            open.iter().rev().take(MAX_UNCLOSED).position(|e| e.tag == tag)
            && let Some(element) = { open.drain(open.len() - 1 - unclosed..).next() }
        {
            // The root is the only one of its kind, whatever its name.
            if let [_, .., parent] = &mut open[..]
                && NAME_ELEMENTS.contains(&tag)
                && !parent.frame.heading.contains('#')
            {
                parent.frame.heading.extend([" # ", text.at(element.content..whole.start)]);
            }
            frames.push(element.frame.ending(whole.end));
        }
    }
    frames
}

/// The tag, with the attributes that name the element or make it conditional.
fn heading(tag: &str, attributes: &str) -> String {
    if !attributes.contains('=') {
        return format!("{tag} {}", attributes.trim_end_matches('/'));
    }
    let significant = pattern!(
        r"(?i)(?:^|\s)(id|name|key|include|path|condition|if|unless|test|v-if|v-else-if|v-show|\*ngIf",
        r#"|android:name)\s*=\s*("[^"]*"|'[^']*'|\S+)|\s(v-else|hidden|disabled)\b"#
    );
    let mut found: Vec<_> =
        significant.find_iter(attributes).map(|found| found.as_str().trim()).collect();
    found.sort_unstable();
    format!("{tag} {}", found.join(" "))
}

fn is_void(tag: &str) -> bool {
    ["br", "hr", "img", "input", "meta"].contains(&tag)
}
