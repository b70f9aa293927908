//! Lines and quotes in their own file.

use holo_evidence::{MAX_PASSAGE_BYTES, Request};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::repo::{Repo, quote};

const GONE: &str = "gone: the text is no longer in the file";
const TWIN: &str = "gone: the text was removed; what remains is another copy of it";

/// Cites `lines` of `before`; each case is a later file, its finding, and the lines taken afresh.
#[track_caller]
fn check(before: &str, lines: &str, cases: &[(&str, &str, Option<&str>)]) {
    let repo = Repo::new(&[("f", before)]);
    let citation = repo.cite(&format!("f:{lines}"));
    for (after, finding, fresh) in cases {
        repo.write("f", after);
        assert_eq!(repo.look(&citation), *finding, "{after:?}");
        assert_eq!(repo.afresh(&citation).strip_prefix("f:").filter(|s| s.len() < 9), *fresh);
    }
}

#[test]
fn a_line_holds_anywhere_and_an_edit_is_shown() {
    check(
        "host = a\nport = 80\ndebug = no\n",
        "2",
        &[
            ("# new\n\nhost = a\n  port=80\ndebug = no\n", "same", Some("4")),
            ("port =\n  80\nother\n", "same", Some("1-2")),
            ("host = a\nport = 8080\ndebug = no\n", "port = 80 => port = 8080", Some("2")),
            ("host = a\n# port = 80\ndebug = no\n", "port = 80 => # port = 80", Some("2")),
            ("x\nhost = a\nlisten: any\ndebug = no\n", "port = 80 => listen: any", Some("3")),
            ("x\ny\nport = 90\nz\n", "port = 80 => port = 90", Some("3")),
            ("host = a\ndebug = no\nport = 22\n", GONE, None),
            ("", GONE, None),
        ],
    );
}

#[test]
fn a_range_is_relocated_when_it_grows() {
    check(
        "a\nif x {\n  one();\n}\n}\nb\n",
        "2-4",
        &[("z\na\nif x {\n  one();\n  two();\n}\n}\nb\n", "one(); => one(); two();", Some("3-6"))],
    );
}

#[test]
fn a_twin_does_not_keep_a_line_alive() {
    check(
        "[a]\non = true\n[b]\non = true\n",
        "2",
        &[
            ("[a]\non = false\n[b]\non = true\n", "on = true => on = false", Some("2")),
            ("[a]\non = no\n[b]\non = true\n[c]\non = true\n", "on = true => on = no", Some("2")),
            ("[a]\n[b]\non = true\n", TWIN, None),
            ("[b]\non = true\n", TWIN, None),
            ("[a]\non = true\n[b]\non = false\n", "same", Some("2")),
            ("[a]\n# why\non = true\n# so\n[b]\non = true\n", "same", Some("3")),
        ],
    );
}

#[test]
fn nor_does_a_twin_with_the_same_neighbours() {
    check(
        "{\nretry = 3\n}\n{\nretry = 3\n}\n",
        "2",
        &[
            ("{\nretry = 5\n}\n{\nretry = 3\n}\n", "retry = 3 => retry = 5", Some("2")),
            ("x\n{\nretry = 3\n}\n{\nretry = 3\n}\n", "same", Some("3")),
        ],
    );
}

#[test]
fn lines_that_cannot_be_cited() {
    let long = "x".repeat(MAX_PASSAGE_BYTES + 1);
    let repo = Repo::new(&[("f", "a\n\nb"), ("long", &long)]);
    let refusal = |typed: &str| repo.refusal(&Request::Cite(typed.into()));
    assert_eq!(repo.cite("f:2-3").to_string(), "f:3");
    assert_eq!([refusal("f:0"), refusal("f:3-1"), refusal("f:2")], ["invalid_citation"; 3]);
    assert_eq!(refusal("f:3-4"), "citation_not_found");
    assert_eq!(refusal("long:1"), "passage_too_large");
    assert_eq!(repo.refusal(&quote("long", &long)), "passage_too_large");
}

#[test]
fn a_quote_survives_rewrapping_but_not_rewording() {
    let repo = Repo::new(&[("a.md", "# Title\nAs agreed, we retry 3 times and then stop.\n")]);
    let citation = repo.capture(&quote("a.md", "we retry 3 times"));
    repo.write("a.md", "# Title\n\nAs agreed, we\nretry 3 times and give up.\n");
    assert_eq!(repo.look(&citation), "same");
    assert_eq!(repo.afresh(&citation), "quote in a.md:3");

    repo.write("a.md", "# Title\nAs agreed, we retry 30 times and then stop.\n");
    assert_eq!(repo.look(&citation), "we retry 3 times => we retry 30 times");
    assert!(repo.afresh(&citation).ends_with(r#"is now "we retry 30 times""#));
    assert_eq!(repo.refusal(&quote("a.md", "we retry 3")), "citation_not_found we retry 30");
    assert_eq!(repo.refusal(&quote("a.md", " \n")), "invalid_citation");
}

#[test]
fn whatever_the_edit_the_text_holds_only_if_it_is_there() {
    let repo = Repo::new(&[]);
    let file = || prop::collection::vec("(a|b|a b|é=1|\\}|)", 1..7);
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 200, ..<_>::default() };
    let property = |(before, after, at): (Vec<String>, Vec<String>, prop::sample::Index)| {
        repo.write("f", before.join("\n"));
        let at = at.index(before.len());
        if let Ok(citation) = repo.workspace.capture(&Request::Cite(format!("f:{}", at + 1))) {
            repo.write("f", format!("\n{}\n\n", before.join("  \r\n\t")));
            prop_assert_eq!(repo.look(&citation), "same");

            repo.write("f", after.join("\n"));
            let there = after.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
            prop_assert!(repo.look(&citation) != "same" || there.contains(&before[at]));
            prop_assert!(repo.afresh(&citation).starts_with("f:"));
        }
        Ok(())
    };
    TestRunner::new(config).run(&(file(), file(), any::<prop::sample::Index>()), property).unwrap();
}
