use super::Language::Rust;
use super::{Within, frozen, names, part};

const BODY: Within = Within(Rust, "fn f() { @@ }");
const FILE: Within = Within(Rust, "@@");

#[test]
fn names_items_by_module_and_type() {
    let source = "
        const A: u8 = 1;
        struct S<T>(T);
        impl<T> S<T> { fn new() { let local = 1; } }
        impl<T> Display for &a::S<T> { fn fmt() {} }
        impl<T> Debug for S<T> { fn fmt() {} }
        trait R { type Item; fn next(); }
        mod m { #[cfg(unix)] fn os() {} #[cfg(windows)] fn os() {} }
        macro_rules! mac { () => {} }";
    assert_eq!(names(Rust, source), "A S S.new S.fmt S.fmt R R.Item R.next m m.os m.os mac");
}

#[test]
fn formatting_changes_nothing() {
    BODY.same(&[
        ("g(a, [b], S { c }) // why\n", "g(a, /* why */ [b,], S { c, },)"),
        ("g(|a| a + 1)", "g(|a| { a + 1 })"),
        ("match a { | B => c, D => return, }", "match a { B => { c } D => { return; } }"),
        ("let a = ((b));; while c {};", "let a = (b); while c {}"),
        ("use b::{y, x}; use a::{z};", "use a::z; use b::{x, y};"),
        ("\"a\\\n  b\"", "\"a\\\n      b\""),
        ("m!(g(a), |b| c); vec!(1)", "m!(g(a,), |b| { c },); vec![1]"),
    ]);
    FILE.same(&[
        ("/// Why.\n#[doc = \"a\"] fn f<T>() where T: A, {}", "fn f<T,>() where T: A {}"),
        ("#[derive(A)] #[derive(B)] struct S;", "#[derive(A, B,)] struct S;"),
        ("pub(in crate) extern fn f() {}", "pub(crate) extern \"C\" fn f() {}"),
    ]);
    Within(Rust, "macro_rules! m { @@ }").same(&[
        ("() => ( A<B<C>> )", "() => { A<B<C,>,> };"),
        ("() => { fn f() where A: B {} }", "() => { fn f() where A: B, {} }"),
        ("() => { match a { B => return c, } }", "() => { match a { B => { return c; } } }"),
    ]);
}

#[test]
fn meaning_changes_the_digest() {
    BODY.differ(&[
        ("a", "a;"),
        ("g(|| { a; })", "g(|| a)"),
        ("if a { b } else { c }", "if a { b } else { c };"),
        ("(a,)", "(a)"),
        ("let (a,) = b;", "let (a) = b;"),
        ("m!((a,))", "m!((a))"),
        ("m!(a, { b })", "m!(a { b })"),
        ("m! { a => { b } }", "m! { a => b }"),
        ("(a + b) * c", "a + b * c"),
        ("(*a).b", "*a.b"),
        ("(a.b)()", "a.b()"),
        ("\"a b\"", "\"a  b\""),
        ("r#\" a\"#", "r#\"a\"#"),
        ("\"a\\\\\n b\"", "\"a\\\\\nb\""),
        ("' '", "'_'"),
        ("#[cfg(a)] use b; use c;", "use b; #[cfg(a)] use c;"),
    ]);
    FILE.differ(&[
        ("#[inline] // why\nfn f() {}", "fn f() {}"),
        ("impl Debug for S { fn fmt() {} }", "impl Display for S { fn fmt() {} }"),
        ("macro_rules! m { ($($a:tt),*) => {} }", "macro_rules! m { ($($a:tt);*) => {} }"),
        ("macro_rules! m { (a,) => {} }", "macro_rules! m { (a) => {} }"),
    ]);
}

#[test]
fn text_has_the_attributes() {
    let f = part(Rust, "/// Why.\n#[test]\nfn f() {\n}\n", "f");
    assert_eq!((f.lines, &*f.signature_text), (2..=4, "#[test]\nfn f()"));
}

#[test]
fn reads_what_the_grammar_stumbles_on() {
    BODY.differ(&[
        ("let a = try!(b);", "let a = str![b];"),
        ("m!([$]); m!(~);", "m!([$]); m!(-);"),
        ("let S { #[cfg(a)] b, c } = d;", "let S { #[cfg(z)] b, c } = d;"),
    ]);
    FILE.differ(&[("unsafe extern \"C\" { safe fn f(); }", "unsafe extern \"C\" { fn f(); }")]);
}

#[test]
fn digest_is_frozen() {
    let source = "#[a] fn f<T>(b: &T) -> u8 { match g(|c| c + 1) { (d,) => m!(\"e\", d), } }";
    frozen(Rust, source, "74b3eda1a038607f deed789217704e49");
}
