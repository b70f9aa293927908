use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Format::{Json, JsonOrYaml, Toml, Yaml};
use super::{Document, Format, Value};

#[track_caller]
fn get(format: Format, source: &str, pointer: &str) -> Option<Value> {
    Document::parse(format, source).unwrap().get(pointer)
}

#[track_caller]
fn text(format: Format, source: &str, pointer: &str) -> String {
    get(format, source, pointer).map_or("nothing".to_owned(), |value| value.text)
}

#[track_caller]
fn agree(format: Format, a: &str, b: &str) -> bool {
    get(format, a, "").unwrap().digest == get(format, b, "").unwrap().digest
}

#[track_caller]
fn refusal(format: Format, source: &str) -> String {
    Document::parse(format, source).unwrap_err().to_string()
}

#[test]
fn knows_a_format_by_its_name() {
    assert_eq!(Format::of("a/b.YML"), Some(Yaml));
    assert_eq!(Format::of("a/Cargo.lock"), Some(Toml));
    assert_eq!(Format::of("a.json/yarn.lock"), None);
    assert_eq!(Format::of("a/.prettierrc"), Some(JsonOrYaml));
    assert_eq!(Format::of(".cargo/config"), Some(Toml));
    assert_eq!(Format::of(".git/config"), None);
}

#[test]
fn a_template_has_the_format_of_the_file_it_makes() {
    for path in ["a.json.example", "a.example.json", "a.json.local.dist", ".swcrc.in"] {
        assert_eq!(Format::of(path), Some(Json), "{path}");
    }
    for path in ["a.example", "a.json/.local", "a.json.gz", "json.in"] {
        assert_eq!(Format::of(path), None, "{path}");
    }
}

#[test]
fn an_rc_file_is_json_or_yaml() {
    for source in ["// why\n{\"semi\": false, /* and */}", "# why\nsemi: false"] {
        assert_eq!(text(JsonOrYaml, source, "semi"), "false");
    }
    assert!(refusal(JsonOrYaml, "// why\n{semi").contains("invalid JSON"));
    assert!(refusal(JsonOrYaml, "semi: [").contains("invalid YAML"));
}

#[test]
fn yaml_may_be_indented_as_loosely_as_common_tools_allow() {
    let tidy = "a: {b: [x, 'y z'], c: {d: !!str 1, e: !T 2, f: null}, g: [x, 'y z']}";
    let loose =
        "a:\n  b: &b [\n  \"x\",\n'y\nz'\n  ]\n  c: {\n  d: !!str 1, e: !T 2, f:\n}\n  g: *b";
    assert!(agree(Yaml, tidy, loose));
    assert!(refusal(Yaml, "a: [\n'b'\n]\na: 1").ends_with("is repeated) at line 4"));
}

/// The lenient parser reads the first differently and refuses the second.
#[test]
fn the_strict_yaml_parser_has_the_first_word() {
    assert_eq!(text(Yaml, "|+\n a\n ", ""), r#""a\n\n""#);
    assert_eq!(text(Yaml, "[>1]", ""), r#"[">1"]"#);
}

/// If this fails, citations in users' ledgers would turn stale. Fix the code, not the digest.
#[test]
fn every_format_gives_the_frozen_digest() {
    for (format, source) in [
        (Json, r#"{"b": [8080, true], "a": {"c": "é"}}"#),
        (Toml, "b = [8080, true]\na.c = 'é'"),
        (Yaml, "b: [8080, true]\na:\n  c: é"),
    ] {
        let root = get(format, source, "").unwrap();
        assert_eq!(root.text, r#"{"a":{"c":"é"},"b":[8080,true]}"#);
        assert_eq!(format!("{:.16}", root.digest), "1231d3403cb83ef1");
    }
}

#[test]
fn formatting_and_key_order_change_nothing() {
    for (format, a, b) in [
        (Json, r#"{"a": 1, "b": ["\u00e9"]}"#, "\u{feff}{ // why\r\n\"b\": [\"é\",], \"a\": 1.0,}"),
        (Json, r#"{"a": 1, "a": 2}"#, r#"{"a": 2}"#),
        (Toml, "[a]\nb = 0xFF\nc = 1e3\n[[d]]", "d = [{}]\na = { c = 1_000.0, b = +255 }"),
        (Toml, "a = 2020-01-02 03:04:05z", "a = 2020-01-02T03:04:05Z"),
        (Yaml, "a: >-\n  b\n  c\nd:\n  - ~\n  - True", "{d: [null, true], 'a': \"b c\"}"),
        (Yaml, "a: &x [1]\nb: *x", "a: [1]\nb: [1]"),
        (Yaml, "a: !!str 1", "a: '1'"),
        (Yaml, "", "# nothing"),
    ] {
        assert!(agree(format, a, b), "{a:?} and {b:?}");
    }
}

#[test]
fn meaning_changes_the_digest() {
    for (format, a, b) in [
        (Json, "9007199254740993", "9007199254740992"),
        (Json, &"9".repeat(50), &format!("{}8", "9".repeat(49))),
        (Json, "1", "\"1\""),
        (Json, "[1, 2]", "[2, 1]"),
        (Json, "[]", "{}"),
        (Json, r#"{"a": "bc"}"#, r#"{"ab": "c"}"#),
        (Toml, "a = 1", "a = 1.0"),
        (Toml, "a = 0x10", "a = 10"),
        (Toml, "a = 2020-01-02", "a = '2020-01-02'"),
        (Yaml, "a: no", "a: 'no'"),
        (Yaml, "a: 22:22", "a: '22:22'"),
        (Yaml, "a: 0755", "a: 755"),
        (Yaml, "a: !Ref b", "a: !Sub b"),
        (Yaml, "a: |\n  b\n", "a: |-\n  b\n"),
        (Yaml, "[a]: b", "[c]: b"),
    ] {
        assert!(!agree(format, a, b), "{a:?} and {b:?}");
    }
}

#[test]
fn a_key_with_dots_needs_quotes_only_where_it_could_be_misread() {
    let source =
        r#"{"a": {"b.c": [1], "d": {"e": 2}, "d.e": 3, "f.g": {"h": 4}, "f": {"g.h": 5}}}"#;
    assert_eq!(get(Json, source, "a.b.c[0]").unwrap().name, r#"a["b.c"][0]"#);
    for (pointer, expected) in [
        (r#"a["b.c"][0]"#, "1"),
        (r#"a."b.c".0"#, "1"),
        ("a['b.c']", "[1]"),
        ("a.d.e", "2"),
        (r#"a["d.e"]"#, "3"),
        ("a.f.g.h", "nothing"),
        ("a.b", "nothing"),
        ("a.b.c[1]", "nothing"),
        ("a[", "nothing"),
        ("a.", "nothing"),
    ] {
        assert_eq!(text(Json, source, pointer), expected, "{pointer}");
    }
}

#[test]
fn own_keys_win_a_merge_and_then_the_earliest() {
    let source = "x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {<<: [*x, *y], a: 3, '<<': 4}";
    assert_eq!(text(Yaml, source, "z"), r#"{"<<":4,"a":3,"b":1,"c":2}"#);
    assert!(refusal(Yaml, "<<: 1").contains("only mappings can be merged"));
}

#[test]
fn several_documents_make_a_list() {
    let source = "kind: a\n---\nkind: b\nport: 80\n";
    assert_eq!(text(Yaml, source, "[1].kind"), "\"b\"");
    assert_eq!(text(Yaml, source, "kind"), "nothing");
    assert_eq!(Document::parse(Yaml, source).unwrap().readings("kind"), ["[0].kind", "[1].kind"]);
    assert_eq!(get(Yaml, source, "port").unwrap().name, "[1].port");
    assert_eq!(text(Yaml, "- port: 80", "port"), "nothing");
}

#[test]
fn a_broken_file_is_refused_by_line() {
    for (format, source) in [
        (Json, "{\n\"a\": }"),
        (Json, "[\n1 2]"),
        (Toml, "a = 1\na = 2"),
        (Yaml, "a: 1\na: 2"),
        (Yaml, "a: 1\nb: *c"),
        (Yaml, "a: &a\n  - *a"),
    ] {
        assert!(refusal(format, source).ends_with("at line 2"), "{}", refusal(format, source));
    }
}

#[test]
fn depth_is_bounded() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    for (format, prefix) in [(Json, ""), (Toml, "a = "), (Yaml, "")] {
        assert!(Document::parse(format, &format!("{prefix}{}", nested(50))).is_ok());
        assert!(Document::parse(format, &format!("{prefix}{}", nested(100_000))).is_err());
    }
    assert!(refusal(Json, &nested(200)).contains("limit of 128 levels"));
    assert!(refusal(Yaml, &"- ".repeat(100_000)).contains("limit of 128 levels"));
    assert!(Document::parse(Toml, &format!("{}a = 1", "a.".repeat(100_000))).is_err());
}

#[test]
fn aliases_are_bounded() {
    let chain = |levels, copies| {
        (0..levels).fold("- &a0 text\n".to_owned(), |mut source, n: usize| {
            writeln!(source, "- &a{} [{}]", n + 1, format!("*a{n},").repeat(copies)).unwrap();
            source
        })
    };
    assert_eq!(text(Yaml, &chain(2, 2), "[2][1]"), r#"["text","text"]"#);
    assert!(refusal(Yaml, &chain(30, 9)).contains("limit of 16 MiB"));
    assert!(refusal(Yaml, &chain(200, 1)).contains("limit of 128 levels"));
}

fn json() -> impl Strategy<Value = serde_json::Value> {
    const AWKWARD: &str = r#"[a1é.\[\]"' \\]{0,3}"#;
    let leaf = prop_oneof![any::<i64>().prop_map(Into::into), AWKWARD.prop_map(Into::into)];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Into::into),
            prop::collection::vec((AWKWARD, inner), 0..4).prop_map(serde_json::Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_listed_pointer_leads_to_a_value_that_its_text_renders(value in json()) {
        let document = Document::parse(Json, &format!("[{value:#}]")).unwrap();
        prop_assert!(agree(Yaml, &value.to_string(), &document.get("[0]").unwrap().text));
        for pointer in document.pointers() {
            let found = document.get(&pointer).unwrap();
            prop_assert_eq!(get(Json, &found.text, "").unwrap().digest, found.digest);
            prop_assert_eq!(found.name, pointer);
        }
    }
}
