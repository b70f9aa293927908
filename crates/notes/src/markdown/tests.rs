use super::*;

/// Each note as `[headings] text`, leaving out the brackets if there is no heading; then what was skipped.
#[track_caller]
fn check(source: &str, expected: &[&str]) {
    let windows = format!("\u{feff}{}\r\n", source.replace('\n', "\r\n"));
    for source in [source, &windows] {
        let Notes { list, skipped } = split(source, Lines::Joined);
        let notes = list.iter().map(|note| match note.headings.join("/").as_str() {
            "" => note.text.clone(),
            headings => format!("[{headings}] {}", note.text),
        });
        let skipped = skipped.iter().map(|reason| format!("skipped: {reason}"));
        assert_eq!(notes.chain(skipped).collect::<Vec<_>>(), expected);
    }
}

fn last(source: &str) -> Note {
    split(source, Lines::Joined).list.pop().unwrap()
}

#[test]
fn wrapped_lines_are_joined_and_markup_is_kept() {
    check(
        "> **See** __init__.py and\n> [the docs](docs/a.md), src/**/*.rs\n\n- a\n  b\n\n  c",
        &["**See** __init__.py and [the docs](docs/a.md), src/**/*.rs", "a b c"],
    );
    check("- [ ] ship\n  - [x] ~~tag~~", &["[ ] ship: [x] ~~tag~~"]);
}

#[test]
fn headings_are_kept_as_written() {
    check("top\n# A\n### `B`\n- one\n\nC\n=\ntwo", &["top", "[A/`B`] one", "[C] two"]);
}

#[test]
fn a_heading_that_negates_is_part_of_the_text() {
    check(
        "# Git\n## Forbidden\n- push\n## Fine\n- pull",
        &["[Git/Forbidden] Forbidden: push", "[Git/Fine] pull"],
    );
    check("# Do's and don’ts\n## Do\n- pull", &["[Do's and don’ts/Do] Do's and don’ts: Do: pull"]);
    check("# 禁止事项\n- push", &["[禁止事项] 禁止事项: push"]);
}

#[test]
fn an_item_governs_what_is_nested_in_it() {
    check(
        "- Do not\n  - edit:\n    - locks\n  - push\n- Use pnpm for every install\n  - it is faster",
        &[
            "Do not: edit: locks",
            "Do not: push",
            "Use pnpm for every install",
            "Use pnpm for every install: it is faster",
        ],
    );
    check("- Git\n  - pull\n\n  Never:\n  - push", &["Git: pull", "Git: Never: push"]);
}

#[test]
fn a_label_ends_the_one_before_it() {
    check("**Do:**\n- a\n**Don't:**\n- b", &["**Do:** a", "**Don't:** b"]);
    check("Never:\n1. a\nAlways:\n2. b", &["Never: 1. a", "Always: 2. b"]);
    check("- Never:\n  - a\n\n  Always:\n  - b", &["Never: a", "Always: b"]);
    assert_eq!(last("- Git\n\n  Skip:\n  - a\n\n  Run:\n  - b").text, "Git: Run: b");
    assert_eq!(last("- a\n**Never**\n- b").line, 3);
    check("- a line that\nwraps\n- b", &["a line that wraps", "b"]);
}

#[test]
fn a_long_parent_keeps_its_negation() {
    let filler = "It is a long story. ".repeat(15);
    let run_on = "and so on ".repeat(40);
    for parent in
        [format!("{filler}Never do these. {filler}"), format!("{run_on}never do these {run_on}")]
    {
        let text = last(&format!("- {parent}\n  - push")).text;
        assert!(text.contains("ever do these") && text.len() < parent.len() / 2, "{text}");
    }
}

#[test]
fn a_label_governs_up_to_the_next_thought() {
    check("**Never**\n\n- push\n\nAfter", &["**Never**: push", "After"]);
    check("**Old**\n\nOne.\n\nTwo.\n\n---\nThree.", &["**Old**: One.", "**Old**: Two.", "Three."]);
    check(
        "❌ **Bad**\n```\na\n```\n**Good**\n```\nb\n```",
        &["❌ **Bad**:\n```\na\n```", "**Good**:\n```\nb\n```"],
    );
    check(
        "Avoid:\n\n**Git**\n- a\n\n**SQL**\n- b\n\nAfter",
        &["Avoid: **Git**: a", "Avoid: **SQL**: b", "After"],
    );
    check("- **Never**\n- push\n- **Always**\n- pull", &["**Never**: push", "**Always**: pull"]);
    check("- **Never force push**\n- pull", &["**Never force push**", "pull"]);
    check("> [!CAUTION]\n>\n> Slow.\n\nAfter", &["[!CAUTION]: Slow.", "After"]);
    check("**Be brief**", &["**Be brief**"]);
}

#[test]
fn a_lead_in_governs_the_block_after_it() {
    let never = "Never do any of the following.";
    for (block, note) in [
        ("- push", " push"),
        ("```\nrm\n```", "\n```\nrm\n```"),
        ("| Run |\n|-|\n| rm |", " Run: rm"),
        ("> push", " push"),
    ] {
        check(&format!("{never}\n\n{block}\n\nAfter"), &[&format!("{never}{note}"), "After"]);
    }
    check("Never:\n\npush\n\nAfter", &["Never: push", "After"]);
    check("Build with:\n```\n# no heading\n```", &["Build with:\n```\n# no heading\n```"]);
    check("We use pnpm.\n- Be brief", &["We use pnpm.", "Be brief"]);
}

#[test]
fn steps_keep_their_numbers() {
    check("1. stop\n1. copy\n   - twice\n1. start", &["1. stop", "2. copy: twice", "3. start"]);
    check("To ship:\n1. Never:\n- push\n2. tag", &["To ship: 1. Never: push", "To ship: 2. tag"]);
}

#[test]
fn a_wrapper_governs_what_is_in_it() {
    check(
        "<never>\n- push\n- rebase\n</never>\n- pull",
        &["<never> push", "<never> rebase", "pull"],
    );
    check(
        "<important if=\"a > b\">\n\n# Old\none\n</important>\ntwo",
        &["[Old] <important if=\"a > b\"> one", "two"],
    );
    check(
        "<rules>\n    <bad>\n        - a\n    </bad>\n    b\n</rules>",
        &["<rules> <bad> a", "<rules> b"],
    );
    check(
        "<bad-example>one\n\ntwo</bad-example>\n\nthree",
        &["<bad-example> one", "<bad-example> two", "three"],
    );
    check("<details>\n<summary><b>Old</b> way</summary>\n\n- make\n</details>", &["Old way: make"]);
    check("<never>push</never>", &["<never>push</never>"]);
    check("```\n<a-b>\nx\n</a-b>\n```", &["```\n<a-b>\nx\n</a-b>\n```"]);
}

#[test]
fn globs_limit_every_note() {
    check(
        "---\nglobs: *.ts,*.tsx\n---\n- a",
        &["In files matching `*.ts`, `*.tsx`: a", "skipped: front matter"],
    );
}

#[test]
fn a_row_carries_its_column_names() {
    check(
        "| Task | Run |\n|-|-|\n| test | `make` |\n| lint | |",
        &["Task: test; Run: `make`", "Task: lint"],
    );
    check("| A | B |\n|-|-|\n| count | `ls | wc` |", &["A: count; B: `ls | wc`"]);
}

#[test]
fn a_generated_block_holds_no_note_and_captures_none() {
    let source = "# Mine\n<claude-mem-context>\n# Recent\n- x\n</claude-mem-context>\n- a";
    check(source, &["[Mine] a", "skipped: generated by another tool"]);
    assert_eq!(last(source).line, 6);
    check(
        "<!-- holo:begin -->\n- x\n<!-- holo:end -->\n- a",
        &["a", "skipped: written by holo itself"],
    );
}

#[test]
fn nothing_goes_missing_uncounted() {
    check(
        "# Rules\n## Never push to main\n## Later\n",
        &["[Rules] Never push to main", "skipped: a heading with nothing under it"],
    );
    check(
        "<!-- a > b -->\n\n<b>\nkept\n</b>",
        &["<b>\nkept\n</b>", "skipped: a comment, or HTML with no text"],
    );
    check("[staging]: db:5432", &["skipped: a line of the form `[label]: target`"]);
    check("---\nUse pnpm.\n\n---\nBe brief.", &["Use pnpm.", "Be brief."]);
    check("one\n\n\u{feff}# B\ntwo", &["one", "[B] two"]);
}

#[test]
fn a_note_knows_its_former_text() {
    for (source, former) in [
        ("Never:\n- Git\n  1. push", "Never: push"),
        ("# Forbidden\n**Git**\n- push", "push"),
        ("<never>\n- pull\n- push\n</never>", "<never>\n- pull\n- push\n</never>"),
    ] {
        let note = last(source);
        assert_eq!((note.own.as_str(), note.former.as_deref()), ("push", Some(former)));
    }
}

#[test]
fn nesting_has_no_limit_and_loses_no_negation() {
    check(&format!("{}deep", "- ".repeat(20_000)), &["deep"]);
    let levels = (1..400).map(|depth| format!("{}- level {depth}\n", "  ".repeat(depth)));
    let text = last(&format!("- Never\n{}", levels.collect::<String>())).text;
    assert!(
        text.starts_with("Never: ") && text.ends_with("level 398: level 399") && text.len() < 2100
    );
}
