use super::Language::Swift;
use super::declarations::check;
use super::{Within, frozen};

const BODY: Within = Within(Swift, "func f() {\n@@\n}\n");
const FILE: Within = Within(Swift, "@@\n");

#[test]
fn declares_types_and_what_extends_them() {
    check(
        "a.swift",
        "import A\nlet N = -1, S: String = \"\\(N)\"\nstruct C {\n static let k = \"k\"\n \
         var x: Int { let v = 1; return v }\n init(p: Int) {}\n}\nextension C { func f() {} }\n\
         enum E: Int { case a = 1, b }\nprotocol P { func m() }\n",
        "Constant N=-1, Constant S, Type C, Constant C.k=k, Member C.x, Function C.init, \
         Function C.f, Type E, Member E.a=1, Member E.b, Type P, Function P.m",
    );
}

#[test]
fn formatting_changes_nothing() {
    BODY.same(&[
        ("a(); b();", "a() /* why */\nb() // how"),
        ("g([a,b,])", "g(\n  [a, b]\n)"),
        ("a.b().c()", "a\n  .b()\n  .c()"),
        ("g(\"\"\"\n a\n \"\"\")", "g(\"\"\"\n    a\n    \"\"\")"),
    ]);
}

#[test]
fn meaning_changes_the_digest() {
    BODY.differ(&[
        ("g(a)", "g\n(a)"),
        ("g(\"a \\(b)\")", "g(\"a  \\(b)\")"),
        ("g(#\"a b\"#)", "g(#\"a  b\"#)"),
        ("g(\"\"\"\n a\n \"\"\")", "g(\"\"\"\n  a\n \"\"\")"),
        ("a\n#if X\n.b()\n#endif", "a\n#if Y\n.b()\n#endif"),
    ]);
    FILE.differ(&[
        ("#if os(iOS)\nfunc f() {}\n#endif", "#if os(macOS)\nfunc f() {}\n#endif"),
        ("extension A where T: B { func f() {} }", "extension A where T: C { func f() {} }"),
        ("@MainActor func f() {}", "func f() {}"),
    ]);
}

#[test]
fn digest_is_frozen() {
    frozen(
        Swift,
        "func f(a b: Int?) throws -> String {\n  g { $0 + 1 }\n  return \"\\(b!)\"\n}\n",
        "eda3cbc6c26afbdc 5b959427c119c18e",
    );
}
