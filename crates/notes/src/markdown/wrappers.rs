//! Finds the tags that wrap Markdown to say something of it: `<never>`, `<bad-example>`, `<details>`.
//!
//! The parser would take such a tag and the lines after it for one lump of HTML, so the tags are
//! taken out first.

use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;

use super::context::LeadIn;
use super::source::{CodeBlocks, LineIndex, without};

/// Tags that only lay text out. They stay HTML.
const LAYOUT: &str = "a b blockquote body br center code dd div dl dt em h1 h2 h3 h4 h5 h6 head \
    html i img kbd li ol p picture pre script span strong style sub sup svg table tbody td th \
    thead tr ul video";

/// How many open tags a closing one is tried against. This keeps the work linear.
const MAX_OPEN: usize = 32;

/// A tag, with the summary that may follow `<details>`.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x) < (?<slash>/?) (?<name>[A-Za-z][\w:-]*) (\s ("[^"\n]*" | [^<>"])*)? >
        (\s* <summary[^<>]*>
            (?<summary> ([^<] | </?(a|b|i|em|strong|code|span|h\d)(\s[^<>]*)?>)* )
        </summary>)?"#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub(super) enum Edge {
    /// A wrapper starts, and says this of what is in it.
    Open(Rc<LeadIn>),
    Close,
}

/// `source` with the same line numbers, less its wrappers; and the first line past each of their tags.
pub(super) fn unwrap(source: &str) -> (String, Vec<(usize, Edge)>) {
    let index = LineIndex::of(source);
    let tags = paired_tags(source, &index);
    let bare = without(source, tags.iter().map(|(range, _)| range.clone()));
    let edges = tags.into_iter().map(|(range, edge)| {
        let is_after_text = matches!(edge, Edge::Close) && !starts_line(source, range.start);
        (index.line(range.start) + usize::from(is_after_text), edge)
    });
    let edges: Vec<_> = edges.collect();
    (dedent(source, &bare, &edges), edges)
}

/// The tags that start a line and are closed on a later one, with their partners, in order.
fn paired_tags(source: &str, index: &LineIndex) -> Vec<(Range<usize>, Edge)> {
    let fences = CodeBlocks::fenced(source);
    let (mut open, mut paired) = (Vec::new(), Vec::new());
    for tag in TAG.captures_iter(source) {
        let range = tag.get_match().range();
        let name = tag["name"].to_lowercase();
        if fences.contains(range.start) || LAYOUT.split(' ').any(|layout| layout == name) {
            continue;
        }
        let is_first = starts_line(source, range.start);
        if tag["slash"].is_empty() {
            open.extend(is_first.then_some((name, tag)));
            continue;
        }
        let partner = open.iter().rev().take(MAX_OPEN).position(|(other, _)| *other == name);
        let Some(at) = partner.map(|depth| open.len() - 1 - depth) else { continue };
        let start = open[at].1.get_match().range();
        let is_last = source[range.end..].trim_start_matches([' ', '\t']).chars().next();
        if index.line(start.start) == index.line(range.start) {
            open.truncate(at);
        } else if is_first || is_last.is_none_or(|next| next == '\n') {
            paired.extend([(start, Edge::Open(label(&open[at].1))), (range, Edge::Close)]);
            open.truncate(at);
        }
    }
    paired.sort_by_key(|(range, _)| range.start);
    paired
}

fn label(tag: &regex::Captures<'_>) -> Rc<LeadIn> {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    match tag.name("summary") {
        Some(summary) => LeadIn::new(&one_line(&TAG.replace_all(summary.as_str(), "")), None),
        None => LeadIn::exact(one_line(&tag[0])),
    }
}

fn starts_line(source: &str, at: usize) -> bool {
    let before = source[..at].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// Moves what a wrapper indents back to the tag's own margin, or it would be read as code.
fn dedent(source: &str, bare: &str, edges: &[(usize, Edge)]) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let mut edges = edges.iter().peekable();
    // For each open wrapper: its margin, and how much to take off once its first line has shown that.
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    let mut kept = String::new();
    for (number, (line, written)) in (1..).zip(bare.lines().zip(source.lines())) {
        while let Some((_, edge)) = edges.next_if(|(at, _)| *at <= number) {
            match edge {
                Edge::Open(_) => {
                    let margin = open.last().map_or(indent(written), |&(outer, _)| outer);
                    open.push((margin, None));
                }
                Edge::Close => drop(open.pop()),
            }
        }
        let excess = match open.last_mut() {
            Some((margin, excess)) if !line.trim().is_empty() => {
                *excess.get_or_insert(indent(line).saturating_sub(*margin))
            }
            _ => 0,
        };
        kept.extend([&line[excess.min(indent(line))..], "\n"]);
    }
    kept
}
