//! A syntax error loses only the definitions it touches, and never misleads about the others.

use super::Language::{self, Go, Java, Python, Rust, TypeScript};
use super::Outline;

/// Each name with what is known of it: `name:found`, `name:absent` or `name:unknown`.
#[track_caller]
fn check(language: Language, source: &str, expected: &str) {
    let outline = Outline::parse(language, source).unwrap();
    assert!(outline.error().is_some(), "{source}");
    let known = expected.split(' ').map(|case| {
        let name = case.split_once(':').unwrap().0;
        match outline.lookup(name).as_deref() {
            Ok([]) => format!("{name}:absent"),
            Ok(_) => format!("{name}:found"),
            Err(_) => format!("{name}:unknown"),
        }
    });
    assert_eq!(known.collect::<Vec<_>>().join(" "), expected, "{source}");
}

#[test]
fn a_construct_that_the_grammar_lacks_costs_one_definition() {
    let limit = "export function limit() {\n  return 3;\n}\n";
    let source = format!("const real = await load<typeof import('./a.js')>();\n\n{limit}");
    check(TypeScript, &source, "real:unknown limit:found other:absent");
    let digest = |source| Outline::parse(TypeScript, source).unwrap().find("limit")[0].digest;
    assert_eq!(digest(&source), digest(limit));
}

#[test]
fn an_error_in_a_method_spares_its_siblings() {
    let expected = "A:unknown A.f:unknown f:unknown A.g:found g:found h:absent";
    check(Java, "class A {\n  void f() {\n    a = ;\n  }\n  void g() {}\n}\n", expected);
    check(Python, "class A:\n  def f():\n    a = = 1\n\n  def g(): pass\n", expected);
}

#[test]
fn a_twin_may_be_damaged_or_hidden() {
    check(Rust, "fn f() {}\n\nfn f() {\n  a +\n}\n", "f:unknown");
    check(
        Rust,
        "fn f() {}\nfn g() {}\nfn ff() {}\n\nfn pub ff ) 1\n",
        "f:found g:found ff:unknown",
    );
}

#[test]
fn what_may_belong_to_a_definition_counts_against_it() {
    check(Python, "def g(): pass\n\ndef f():\n  a()\n  ? ?\n", "f:unknown g:found");
    check(Python, "def g(): pass\n\n@ ?\ndef f(): pass\n", "f:unknown g:found");
}

#[test]
fn a_name_that_may_be_misplaced_is_not_absent() {
    check(
        Go,
        "package p\nfunc f() {}\n\nfunc g() {\nif a {\n}\nfunc h() {}\n",
        "f:found g:unknown h:unknown",
    );
    check(TypeScript, "class A {\n  f() {}}\n  g() {}\n}\n", "A:unknown A.g:unknown");
    check(
        Python,
        "class A:\n  def f(): pass\n\nclass B(:\n  def g(): pass\n",
        "B.g:unknown A.g:unknown",
    );
}

#[test]
fn an_end_too_many_or_too_few_leaves_no_name_certain() {
    for end in ["", "end\n  end"] {
        let source = format!("class A\n  def f\n  {end}\n  def g\n  end\nend\n");
        check(Language::Ruby, &source, "A:unknown A.g:unknown g:unknown h:absent");
    }
}

#[test]
fn the_error_that_is_reported_is_the_one_in_the_way() {
    let outline = Outline::parse(Rust, "fn f() { a + }\n\nfn g() { b + }\n").unwrap();
    assert_eq!(outline.lookup("g").unwrap_err().line(), 3);
}
