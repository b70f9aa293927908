use super::{check, declarations};
use crate::Kind::Setting;

#[test]
fn every_scalar_is_a_setting() {
    let source = "a: {b.c: [3.10, 'x'], d: ~, e: []} # f: 1";
    check(Setting, "a.yml", source, &[r#"a["b.c"][0]=3.10"#, r#"a["b.c"][1]=x"#, "a.d"]);
    check(Setting, "a.yml", "a: 1\n---\na: 2", &["[0].a=1", "[1].a=2"]);
    check(Setting, "a.toml.example", "[a]\nb = 3.10", &["a.b=3.10"]);
}

#[test]
fn a_huge_file_gives_its_outermost_settings() {
    let source = format!(r#"{{"data": [{}0], "port": 80}}"#, "0,".repeat(30_000));
    let found = declarations("a.json", &source).unwrap();
    assert_eq!(found[0].name, "port");
    assert!(found.len() <= 20_000);
}

#[test]
fn lines_give_keys_in_sections() {
    let ini = "a=1 # why\n; b=2\n[c]\n  d: \"e\"\n  f =\n    g\n    h = i";
    check(Setting, "tox.ini", ini, &["a=1", "c.d=e", "c.f=g\nh = i"]);
    check(Setting, ".editorconfig", "[*.{a,b}]\nindent_size = 2", &["*.{a,b}.indent_size=2"]);
    check(Setting, ".npmrc", "@a:registry=https://b", &["@a:registry=https://b"]);
    check(Setting, "a.properties", "a.b=c:d\\\n  e", &["a.b=c:d e"]);
    check(Setting, "nginx.conf", "server {\n  listen 80;\n}", &["listen=80"]);
    check(Setting, "Makefile", "A := 1 # why\nB = $(A)\nc:\n\tD=2", &["A=1", "B"]);
}
