//! Tables with aligned columns.

use holo_text::plain;
use serde::Serialize;

use super::style::BOLD;

/// Aligned columns under the headings in the first row. Cells are made plain here.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let plain = |row: &Vec<String>| row.iter().map(|cell| plain::line(cell)).collect();
    let rows: Vec<Vec<String>> = rows.iter().map(plain).collect();
    let width = |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.chars().count())).max();
    let line = |(number, row): (usize, &Vec<String>)| {
        let padded = |(at, cell)| format!("{cell:0$}", width(at).unwrap_or(0));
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
