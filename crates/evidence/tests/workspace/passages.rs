//! Lines and quotes in their own file.

mod edits;
#[rustfmt::skip]
mod samples;

use holo_evidence::{MAX_PASSAGE_BYTES, Request};
use holo_identity::Digest;
use holo_receipts::{Citation, Neighbour, Passage};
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
            ("x = 1;\n{\nretry = 3\n}\n{\nretry = 3\n}\n", "same", Some("3")),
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
            repo.write("f", format!("\n\t{}\n\n", before.join("  \r\n\t")));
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

#[test]
fn a_finding_says_why_the_same_text_no_longer_holds() {
    let source = "function f() {\n  a();\n  b('x y');\n  c();\n}\n";
    let repo = Repo::new(&[("f.js", source)]);
    let citation = repo.cite("f.js:3");
    let after = |line: &str| {
        repo.write("f.js", source.replace("  b('x y');\n", line));
        (repo.look(&citation), repo.afresh(&citation).starts_with("f.js:3 cannot"))
    };
    assert_eq!(after("/*\nb('x y');\n*/\n"), ("b('x y'); => in a comment".into(), true));
    assert_eq!(after("b('x  y');\n"), (r#""b('x y');" => "b('x  y');""#.into(), false));
    let wrapped = after("if (no) {\nb('x y');\n}\n");
    assert!(wrapped.0.contains("=> under another condition") && !wrapped.1, "{wrapped:?}");
    assert!(after("if (no) {{{\nb('x y');\n").0.contains("does not parse"));
}

#[test]
fn what_was_cited_in_a_comment_holds_there() {
    let repo = Repo::new(&[(
        "a.py",
        "# retry = 3 is a guess\ndef f():\n    \"Never blocks.\"\n    retry = 3\n",
    )]);
    let [comment, docstring] = [repo.cite("a.py:1"), repo.capture(&quote("a.py", "Never blocks"))];
    assert_eq!(repo.capture(&quote("a.py", "retry = 3")).to_string(), "quote in a.py:4");
    repo.write(
        "a.py",
        "import a\n#retry = 3 is a guess\ndef f():\n  \'\'\'Never\n  blocks.\'\'\'\n  go()\n",
    );
    assert_eq!([repo.look(&comment), repo.look(&docstring)], ["same"; 2]);
}

#[test]
fn nothing_stored_tells_one_uncited_secret_from_another() {
    let repo = Repo::new(&[]);
    let stored = |secret: &str| {
        repo.write("a.toml", format!("a = '{secret}'\nport = 80\nb = '{secret}'\n"));
        repo.write("a.sh", format!("if [ $PIN = '{secret}' ]; then\n  PORT=80\nfi\n"));
        let mut citations =
            ["a.toml:2", "a.toml#port", "a.sh::PORT"].map(|at| repo.cite(at)).to_vec();
        citations.push(repo.capture(&quote("a.toml", "port")));
        citations
    };
    // Among a few hundred guesses, some wrong one fits all that is stored.
    let real = stored("4821");
    assert!((1000..2000).any(|guess| stored(&guess.to_string()) == real));
}

/// Lines `first` to `last` of `text`, as release 0.1.0 stored them.
fn without_context(repo: &Repo, text: &str, lines: &str, [before, after]: [&str; 2]) -> Citation {
    let Citation::Lines(passage) = repo.cite(lines) else { panic!("{lines} is not lines") };
    let [before, after] =
        [before, after].map(|line| Neighbour::Digest(Digest::of(line.as_bytes())));
    let file = Some(Digest::of(text.as_bytes()));
    Citation::Lines(Passage { after, before, context: None, file, ..passage })
}

#[test]
fn a_passage_without_a_context_is_judged_by_gits_copy_or_its_own_text() {
    let source = "a()\nif on:\n    b('x y')\n    c()\nd()\n";
    let mut repo = Repo::new(&[("f.py", source)]);
    let citation = without_context(&repo, source, "f.py:3-4", ["if on:", "d()"]);
    let holds = |repo: &Repo, from, to| {
        repo.write("f.py", source.replace(from, to));
        repo.look(&citation) == "same"
    };
    for has_copy in [true, false] {
        assert!(holds(&repo, "a()", "import z\nz()") && holds(&repo, "    ", "\t"));
        assert!(!holds(&repo, "    c", "c") && !holds(&repo, "x y", "x  y"));
        assert!(!holds(
            &repo,
            "    b('x y')\n    c()\n",
            "    \"\"\"\n    b('x y')\n    c()\n    \"\"\"\n"
        ));
        assert_eq!(holds(&repo, "if on", "if not on"), !has_copy);
        repo.commit = String::new();
    }
}
