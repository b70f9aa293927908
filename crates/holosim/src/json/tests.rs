use serde::{Deserialize, Serialize};

use super::encode::float;
use super::*;

fn read(text: &str) -> Value {
    parse(text).unwrap()
}

#[test]
fn floats_are_written_as_python_writes_them() {
    for (number, python) in [
        (0.0, "0.0"),
        (-0.0, "-0.0"),
        (250.0, "250.0"),
        (12.5, "12.5"),
        (0.000_25, "0.00025"),
        (0.000_025, "2.5e-05"),
        (9e15, "9000000000000000.0"),
        (-2e16, "-2e+16"),
        (5e-324, "5e-324"),
        (f64::MAX, "1.7976931348623157e+308"),
        (1.0 / 33_554_432.0, "2.9802322387695312e-08"),
        (f64::NEG_INFINITY, "-Infinity"),
        (f64::NAN, "NaN"),
    ] {
        assert_eq!(float(number), python);
    }
}

#[test]
fn each_layout_keeps_or_sorts_the_keys() {
    let value = read(r#"{"😀": [1, {}], "～": [], "😀": [-0, {"k": 1E1}]}"#);
    assert_eq!(value.canonical().unwrap(), r#"{"～":[],"😀":[0,{"k":10.0}]}"#);
    assert_eq!(value.spaced(Escape::Raw), r#"{"😀": [0, {"k": 10.0}], "～": []}"#);
    assert_eq!(
        value.indented(Escape::Ascii),
        "{\n  \"\\ud83d\\ude00\": [\n    0,\n    {\n      \"k\": 10.0\n    }\n  ],\n  \"\\uff5e\": []\n}"
    );
}

#[test]
fn delete_is_escaped_only_in_ascii() {
    let value = read(r#""\u007f\u0001\/\b""#);
    assert_eq!(value.compact(Escape::Raw), "\"\u{7f}\\u0001/\\b\"");
    assert_eq!(value.compact(Escape::Ascii), r#""\u007f\u0001/\b""#);
}

#[test]
fn what_only_python_reads_is_kept_but_is_not_canonical() {
    for (text, refusal) in [
        ("[NaN]", Error::NotFinite),
        (r#""a\ud800\u0001\udc00""#, Error::LoneSurrogate),
        (r#"{"\udfff":1}"#, Error::LoneSurrogate),
    ] {
        assert_eq!(read(text).compact(Escape::Raw), text);
        assert_eq!(read(text).canonical(), Err(refusal));
    }
}

#[test]
fn malformed_text_is_refused_with_its_place() {
    for text in [
        "",
        "01",
        "1.",
        "-",
        "1e",
        "[1,]",
        "[,1]",
        r#"{"a":1,}"#,
        "{a:1}",
        "\"\t\"",
        r#""\u+123""#,
        r#""\é""#,
        r#""\u00é""#,
        "nan",
        "1 2",
    ] {
        assert!(matches!(parse(text), Err(Error::Syntax { .. })), "{text}");
    }
    let error = parse("[\n \"é\" 2]").unwrap_err();
    assert_eq!(error.to_string(), "expected `,` or `]` at line 2 column 6");
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |depth| parse(&format!("{}{}", "[".repeat(depth), "]".repeat(depth)));
    let deepest = nested(MAX_DEPTH).unwrap();
    assert_eq!(from_value(&to_value(&[&deepest]).unwrap()), Ok([deepest]));
    assert_eq!(nested(MAX_DEPTH + 1), Err(Error::TooDeep));
}

#[test]
fn trimming_takes_the_separators_too() {
    assert_eq!(trim("\u{1c}\u{a0} a\u{200b}\u{1f}\n"), "a\u{200b}");
}

#[test]
fn one_has_three_spellings() {
    assert!(["1", "1.0", "true"].iter().all(|text| read(text).equals(1)));
    assert!(!["1.25", "\"1\"", "false", "NaN"].iter().any(|text| read(text).equals(1)));
}

#[derive(Debug, Serialize, Deserialize)]
struct Note {
    title: String,
    body: Value,
    #[serde(flatten)]
    marks: Marks,
}

#[derive(Debug, Serialize, Deserialize)]
struct Marks {
    truth_claimed: bool,
    accepted: bool,
    write_authority: Authority,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Authority {
    None,
}

const NOTE: &str = r#"{"title":"t","body":[123456789012345678901234567890,-1,NaN,"\ud800",2.0],"truth_claimed":false,"accepted":false,"write_authority":"NONE"}"#;

#[test]
fn a_struct_loses_nothing_on_the_way_through() {
    let note: Note = from_value(&read(NOTE)).unwrap();
    assert_eq!(to_value(&note).unwrap().compact(Escape::Raw), NOTE);
}

#[test]
fn a_struct_refuses_other_shapes() {
    let refusal = |from, to| from_value::<Note>(&read(&NOTE.replace(from, to))).unwrap_err();
    assert!(refusal("\"t\"", "7").to_string().starts_with("title: invalid type"));
    assert!(refusal("false", "0").to_string().contains("expected a boolean"));
    assert!(refusal("NONE", "ALL").to_string().contains("NONE"));
}

#[test]
fn a_seal_covers_every_other_field() {
    let sealed = seal(&read(r#"{"seal": 0, "b": 1, "a": 2}"#), "seal").unwrap();
    let digest = sha256(r#"{"a":2,"b":1}"#);
    assert_eq!(sealed.compact(Escape::Raw), format!(r#"{{"b":1,"a":2,"seal":"{digest}"}}"#));
    assert_eq!(check_seal(&sealed, "seal"), Ok(digest.as_str()));

    let altered = sealed.as_object().unwrap().clone().with("b", 1.0).into();
    assert_eq!(check_seal(&altered, "seal"), Err(Error::BrokenSeal("seal".into())));
    assert_eq!(check_seal(&sealed, "other"), Err(Error::Unsealed("other".into())));
}
