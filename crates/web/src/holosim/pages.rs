//! The HTML pages for a chain. Any text from the chain passes through [`escaped`].

use axum::response::Html;
use holo_holosim::chain::{Chain, Lineage, Warning, text_of};
use holo_holosim::json::Value;
use holo_text::plain::{clip, line};
use jiff::Timestamp;

/// A page shows this many entries, and this much of each. The API has everything.
const ROWS: usize = 1000;
const CELL_CHARS: usize = 400;

pub(super) fn overview(chain: &Chain, file: &str) -> Html<String> {
    let notes = Warning::summary(chain.warnings());
    let notes = notes.iter().map(|note| element("p", &escaped(&format!("Note: {note}"))));
    let health = ["total_entries", "chain_age_days", "compression_ratio", "recommendation"];
    let rows = chain.entries().iter().map(|entry| {
        [entry.idx.into(), entry.stored["timestamp"].clone(), entry.statement().clone()]
    });
    let sections = [
        element("p", &escaped(&format!("Every hash and link of {file} verifies."))),
        notes.collect(),
        table_of(&Value::Array(vec![chain.health(Timestamp::now())]), health),
        element("h2", "Entries"),
        table(["idx", "timestamp", "content"], rows),
    ];
    page("Chain", &sections.concat())
}

pub(super) fn topology(lineage: &Lineage<'_>) -> Html<String> {
    let claims = ["idx", "status", "correction_history", "revalidation_history", "content"];
    let nodes = ["idx", "kind", "target_idx", "outcome", "content"];
    let sections = [
        element("h2", "Claims, as corrected"),
        table_of(&lineage.claim_index(), claims),
        element("h2", "Entries, and what they are about"),
        table_of(&lineage.topology()["nodes"], nodes),
    ];
    page("Topology", &sections.concat())
}

pub(super) fn playground() -> Html<String> {
    let form = r#"<form>
<label>Frozen IDX <textarea name="idx" rows="6" required></textarea></label>
<label>Packet, as JSON <textarea name="packet" rows="10" required></textarea></label>
<button>Check</button>
</form>
<pre role="status"></pre>
<script type="module" src="playground.js"></script>"#;
    page("Check a packet against an IDX", form)
}

fn page(title: &'static str, body: &str) -> Html<String> {
    Html(format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<link rel="stylesheet" href="style.css">
<nav><a href="./">Chain</a> <a href="topology">Topology</a> <a href="playground">IDX check</a></nav>
<h1>{title}</h1>
{body}
"#
    ))
}

/// The fields `keys` of each object in `rows`.
fn table_of<const N: usize>(rows: &Value, keys: [&'static str; N]) -> String {
    let rows = rows.as_array().unwrap_or_default().iter();
    table(keys, rows.map(|row| keys.map(|key| row[key].clone())))
}

fn table<const N: usize>(
    keys: [&'static str; N],
    rows: impl ExactSizeIterator<Item = [Value; N]>,
) -> String {
    let hidden = rows.len().saturating_sub(ROWS);
    let caption = (hidden > 0).then(|| element("caption", &format!("The last {ROWS}")));
    let heads = keys.map(|key| element("th", &key.replace('_', " "))).concat();
    let rows = rows.skip(hidden).map(|row| element("tr", &row.each_ref().map(cell).concat()));
    let parts = caption.into_iter().chain([element("tr", &heads)]).chain(rows);
    element("table", &parts.collect::<String>())
}

fn cell(value: &Value) -> String {
    let text = if *value == Value::Null { String::new() } else { text_of(value) };
    element("td", &escaped(&clip(&text, CELL_CHARS)))
}

fn element(tag: &'static str, html: &str) -> String {
    format!("<{tag}>{html}</{tag}>")
}

/// `text` as the content of an element, with what cannot be seen spelled out.
fn escaped(text: &str) -> String {
    line(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
