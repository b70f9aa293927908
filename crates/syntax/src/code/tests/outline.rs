use super::Language::{Go, Java, JavaScript, Python, Rust, Tsx, TypeScript};
use super::{Language, Outline, outline, part};

#[test]
fn knows_a_language_by_its_extension() {
    assert_eq!(Language::of("a.rs/B.PY"), Some(Python));
    assert_eq!(Language::of("a.d.ts"), Some(TypeScript));
    assert_eq!(Language::of("a.rs/go"), None);
}

#[test]
fn an_exact_name_wins_over_a_suffix() {
    let outline =
        outline(Rust, "fn new() {} impl A { fn new() {} fn get() {} } impl B { fn get() {} }");
    let find = |name| outline.find(name).iter().map(|p| p.name.as_str()).collect::<Vec<_>>();
    assert_eq!(find("new"), ["new"]);
    assert_eq!(find("A::new"), ["A.new"]);
    assert_eq!(find("get"), ["A.get", "B.get"]);
    assert_eq!(find("et"), [""; 0]);
    assert_eq!(find(""), [""; 0]);
}

#[test]
fn a_name_with_a_path_in_it_is_found_as_it_was_listed() {
    let outline = outline(Rust, "impl T for [a::B] { fn f() {} }");
    assert_eq!(outline.lookup("[a::B].f").unwrap().len(), 1);
}

#[test]
fn a_signature_ignores_the_body_and_nothing_else() {
    for (language, template) in [
        (Go, "package p\nfunc f(HEAD int) { BODY() }\n"),
        (Java, "class C { void f(int HEAD) { BODY(); } }"),
        (JavaScript, "const f = (HEAD) => BODY"),
        (Python, "def f(a=HEAD): BODY"),
        (Rust, "#[HEAD] fn f() { BODY }"),
        (Tsx, "function f(): HEAD { BODY }"),
    ] {
        let f = |from, to| part(language, &template.replace(from, to), "f");
        let (original, body, head) = (f("", ""), f("BODY", "other"), f("HEAD", "other"));
        assert_eq!(original.signature, body.signature, "{template}");
        assert_eq!(original.signature_text, body.signature_text, "{template}");
        assert_ne!(original.digest, body.digest, "{template}");
        assert_ne!(original.signature, head.signature, "{template}");
    }
    let constant = part(Python, "PORT = 80", "PORT");
    assert_eq!(constant.signature, constant.digest);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let source = "def f():\n    return '''a\nb'''\n";
    let saved = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    assert_eq!(part(Python, &saved, "f"), part(Python, source, "f"));
}

#[test]
fn a_syntax_error_is_reported_by_line() {
    for (language, source) in [
        (Go, "package p\nfunc f( {}\n"),
        (Java, "class C {\nint a = ; }"),
        (Python, "a = 1\ndef f(:\n  pass\n"),
        (Rust, "fn f() {}\nfn g() { try!(a) + }"),
        (TypeScript, "let a = 1\nlet b = = 2"),
    ] {
        let error = Outline::parse(language, source).unwrap().error().unwrap();
        assert_eq!(error.to_string(), "invalid syntax at line 2", "{source}");
    }
}

#[test]
fn depth_does_not_reach_the_call_stack() {
    let depth = 20_000;
    let nested = format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    let chain = format!("1{}", " + 1".repeat(depth));
    for (language, template) in [
        (Go, "package p\nvar a = @@\n"),
        (Java, "class C { int a = @@; }"),
        (Python, "a = @@"),
        (Rust, "const a: u8 = @@;"),
        (TypeScript, "const a = @@"),
    ] {
        let a = |value: &str| part(language, &template.replace("@@", value), "a").digest;
        assert_eq!(a(&nested), a("1"));
        assert_ne!(a(&chain), a("1"));
    }
}

#[test]
fn quadratic_work_is_refused() {
    let nested = |depth| format!("{}{}", "mod a {".repeat(depth), "}".repeat(depth));
    assert_eq!(outline(Rust, &nested(100)).parts().len(), 100);
    let error = Outline::parse(Rust, &nested(5000)).unwrap_err();
    assert!(error.to_string().contains("limit of 64 times the file"), "{error}");
}
