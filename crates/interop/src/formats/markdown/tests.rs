use super::*;

fn read(source: &str) -> Reading {
    super::read(source, &Home::Outside("a.md".into()))
}

#[track_caller]
fn check(source: &str, expected: &[&str]) {
    assert_eq!(read(source).outline(), expected);
}

#[test]
fn headings_are_the_scope() {
    check(
        "top\n# A\n### `B`\n- one\n## CI/CD\n1. two\n\nC\n=\nthree",
        &["[] top", "[A/B] one", "[A/CI-CD] two", "[C] three"],
    );
}

#[test]
fn wrapped_lines_are_joined_and_markup_is_kept() {
    check(
        "> **See** __init__.py and\n> [the docs](docs/a.md), src/**/*.rs\n\n- a\n  b\n\n  c",
        &["[] **See** __init__.py and [the docs](docs/a.md), src/**/*.rs", "[] a b c"],
    );
}

#[test]
fn a_lead_in_goes_with_each_item_below_it() {
    check(
        "**Never:**\n- push\n- edit:\n  - locks\n- rebase\n  - it hurts\n\nAfter",
        &[
            "[] **Never:** push",
            "[] **Never:** edit: locks",
            "[] **Never:** rebase",
            "[] **Never:** it hurts",
            "[] After",
        ],
    );
}

#[test]
fn code_stays_with_what_introduces_it() {
    check(
        "Build with:\n```\n# no heading\n```\nDone.\n```\nls\n```",
        &["[] Build with:\n```\n# no heading\n```", "[] Done.", "[] ```\nls\n```"],
    );
}

#[test]
fn a_row_carries_its_column_names() {
    check(
        "| Task | Run |\n|-|-|\n| test | `make` |\n| lint | |",
        &["[] Task: test; Run: `make`", "[] Task: lint"],
    );
}

#[test]
fn what_is_no_note_is_counted() {
    check(
        "---\ndescription: x\n---\n<!-- a > b -->\n\n<b>\nkept\n</b>",
        &[
            "[] <b>\nkept\n</b>",
            "skipped: front matter",
            "skipped: a comment, or HTML with no text",
        ],
    );
}

#[test]
fn only_what_lies_between_two_real_markers_is_holos_own() {
    let source = "<!-- holo:begin -->\n## Memory\n- use holo\n<!-- holo:end -->\n- mine";
    check(source, &["[] mine", "skipped: written by holo itself"]);
    assert_eq!(read(source).items[0].identity, Identity::Text("a.md, line 5".into()));
    check(
        "<!-- holo:begin -->\n- mine `<!-- holo:end -->`",
        &["[] mine `<!-- holo:end -->`", "skipped: a comment, or HTML with no text"],
    );
}

#[test]
fn nothing_goes_missing_uncounted() {
    check(
        "# Rules\n## Never push to main\n## Later\n",
        &["[Rules] Never push to main", "skipped: a heading with nothing under it"],
    );
    check("| A | B |\n|-|-|\n| count | `ls | wc` |", &["[] A: count; B: `ls | wc`"]);
    check("[staging]: db:5432", &["skipped: a line of the form `[label]: target`"]);
    check("---\nUse pnpm.\n\n---\nBe brief.", &["[] Use pnpm.", "[] Be brief."]);
    check("one\n\n\u{feff}# B\ntwo", &["[] one", "[B] two"]);
}

#[test]
fn what_setup_writes_holds_no_note() {
    let reading = read(
        "<!-- holo: why -->\n@AGENTS.md\n\n<!-- holo:begin -->\n- use holo\n<!-- holo:end -->\n\
         - @types/node",
    );
    assert_eq!(reading.items.len(), 1);
    assert_eq!(reading.outline()[0], "[] @types/node");
    assert_eq!(reading.warnings, ["it includes AGENTS.md: import that too"]);
}

#[test]
fn nesting_has_no_limit() {
    check(&format!("{}deep", "- ".repeat(20_000)), &["[] deep"]);
}
