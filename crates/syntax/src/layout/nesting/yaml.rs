//! Frames for YAML's documents, keys and list items. Templates and broken files are read too.

use std::ops::Range;

use super::indentation::IndentStack;
use super::{Frame, Text};
use crate::text::pattern;

pub(super) fn frames(text: &Text) -> Vec<Frame> {
    let mut frames = documents(text);
    let mut stack = IndentStack::default();
    for line in text.lines().filter(|line| !pattern!(r"\A\{[{%]").is_match(line.bare)) {
        // Depths count in halves, since a list may start in the column of its key.
        let mut column = line.margin.len();
        let (mut rest, end) = (line.bare, line.bytes.end);
        let is_item = |rest: &str| rest == "-" || rest.starts_with("- ");
        stack.line(2 * column + usize::from(is_item(rest)), end);
        while is_item(rest) {
            stack.open(2 * column + 1, Frame::item(end - rest.len()..end, "-"));
            let content = rest[1..].trim_start();
            (column, rest) = (column + rest.len() - content.len(), content);
        }
        let written = text.at(end - rest.len()..end);
        let frame =
            match pattern!(r#"\A([\w"./<$@*-][^\s]*?) *:(?: +[&!]\S*)*(?: +([|>])[-+0-9]*$| |$)"#)
                .captures(rest)
            {
                Some(found) => {
                    let key = written.get(..found[1].len()).unwrap_or_default();
                    let style = found.get(2).map_or("", |style| style.as_str());
                    Frame::name(end..end, &format!("{key} {style}"))
                }
                // A line of a script, or of a long text.
                None => Frame::condition(end..end, written),
            };
        stack.open(2 * column, frame);
    }
    frames.extend(stack.finish());
    frames
}

/// A lone document has no frame, unless it is a Kubernetes resource, which others may join.
fn documents(text: &Text) -> Vec<Frame> {
    let mut documents: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    let markers = pattern!(r"(?m)^---(?:\s|$)").find_iter(&text.bare).map(|marker| marker.range());
    for marker in markers.chain(std::iter::once(text.bare.len()..text.bare.len())) {
        if !text.bare[start..marker.start].trim().is_empty() {
            documents.push(start..marker.start);
        }
        start = marker.end;
    }
    let is_alone = documents.len() == 1;
    let frames = documents.into_iter().filter_map(|bytes| {
        let document = text.at(bytes.clone());
        let name = format!("--- {}", identity(document)).replace(['"', '\''], "");
        let is_resource =
            pattern!(r"(?m)^apiVersion:").is_match(document) && document.contains("kind:");
        (!is_alone || is_resource).then(|| Frame::item(bytes, name))
    });
    frames.collect()
}

/// A document's kind and name, and the name and namespace in its metadata.
fn identity(document: &str) -> String {
    let own = pattern!(r"(?m)^(?:kind|name|id):.*").find_iter(document);
    let mut lines: Vec<_> = own.map(|line| line.as_str()).collect();
    if let Some(found) =
        pattern!(r"(?m)^metadata: *\n(?: *\n)*(( +).*\n(?: .*\n|\n)*)").captures(document)
    {
        let (_, [block, margin]) = found.extract();
        let entries = block.lines().filter_map(|line| line.strip_prefix(margin));
        lines.extend(
            entries.filter(|line| line.starts_with("name:") || line.starts_with("namespace:")),
        );
    }
    lines.sort_unstable();
    lines.join(" ")
}
