//! Colours, and the labelled and indented lines that all output is made of.

use anstyle::{AnsiColor, Style};
use holo_text::plain::line;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();

/// Lines up details under the text of a row.
const INDENT: &str = "                     ";

pub(crate) fn details(lines: impl IntoIterator<Item = String>) -> String {
    indented(INDENT, lines)
}

/// Each of `lines`, made plain, on a line of its own after `indent`.
pub(crate) fn indented(indent: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().flat_map(|text| [indent.into(), line(text.as_ref()), "\n".into()]).collect()
}

pub(crate) fn notes(notes: &[String]) -> String {
    notes.iter().map(|text| note(text)).collect()
}

pub(crate) fn note(text: &str) -> String {
    labelled(YELLOW, "note", text)
}

/// A row for each of `items`, or the line `empty` if there are none.
pub(crate) fn list<T>(items: &[T], row: impl Fn(&T) -> String, empty: &str) -> String {
    if items.is_empty() { format!("{empty}\n") } else { items.iter().map(row).collect() }
}

pub(crate) fn hint(text: &str) -> String {
    labelled(BOLD, "hint", text)
}

/// `count` with the noun that fits it.
pub(crate) fn counted(count: impl TryInto<u64>, one: &str, many: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {}", if count == 1 { one } else { many })
}

fn labelled(style: Style, label: &str, text: &str) -> String {
    format!("{style}{label}:{style:#} {}\n", line(text))
}
