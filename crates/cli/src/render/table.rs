//! Tables with aligned columns.

use holo_text::plain;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::style::BOLD;

/// Aligned columns under the headings in the first row. Cells are made plain here.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let plain = |row: &Vec<String>| row.iter().map(|cell| plain::line(cell)).collect();
    let rows: Vec<Vec<String>> = rows.iter().map(plain).collect();
    let width = |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.width())).max();
    let line = |(number, row): (usize, &Vec<String>)| {
        let padded = |(at, cell): (_, &String)| pad(cell, width(at).unwrap_or(0));
        let line = row.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ");
        let style = if number == 0 { BOLD } else { anstyle::Style::new() };
        format!("{style}{}{style:#}\n", line.trim_end())
    };
    rows.iter().enumerate().map(line).collect()
}

/// What JSON calls a variant, so that tables and scripts use the same word.
pub(crate) fn json_name(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// `text`, with spaces after it to fill `width` columns of a terminal.
pub(crate) fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_and_combining_characters_line_up() {
        let rows = ["name", "模型名", "e\u{301}"].map(|name| vec![name.to_owned(), "x".to_owned()]);
        let shown = anstream::adapter::strip_str(&table(&rows)).to_string();
        assert_eq!(shown, "name    x\n模型名  x\ne\u{301}       x\n");
    }
}
