use super::Language::Kotlin;
use super::declarations::check;
use super::{Within, frozen, names};

const BODY: Within = Within(Kotlin, "fun f() {\n@@\n}\n");
const FILE: Within = Within(Kotlin, "@@\n");

#[test]
fn declares_classes_properties_and_extensions() {
    check(
        "a.kt",
        "import a.B\nconst val N = -1\nval s = \"$N\"\nval (x, y) = no\n\
         class C(val p: Int = 1, q: Int) {\n var m = \"m\"\n companion object {\n \
         const val K = true\n }\n fun f() { val v = 1 }\n}\nfun String.`a b`() = 1\nenum class E { V }\n",
        "Constant N=-1, Constant s, Type C, Member C.p=1, Member C.m=m, Constant C.K=true, \
         Function C.f, Function String.a b, Type E, Member E.V",
    );
}

#[test]
fn formatting_changes_nothing() {
    BODY.same(&[
        ("a(); b();", "a() // why\nb()"),
        ("g(a,b,)", "g(\n  a,\n  b\n)"),
        ("a.b().c()", "a\n  .b()\n  .c()"),
    ]);
    FILE.same(&[
        ("@A(1,) @B fun f() {}", "@A(\n  1\n)\n@B\nfun f() {}"),
        ("fun f(@A(\"x\") a: Int) {}", "fun f(\n  @A(\"x\") a: Int,\n) {}"),
        ("class A { fun f() {} }", "class A {\n  fun f() {}\n}"),
    ]);
}

#[test]
fn meaning_changes_the_digest() {
    BODY.differ(&[
        ("return g()", "return\ng()"),
        ("val a = b - c", "val a = b\n- c"),
        ("g(a)", "g\n(a)"),
        ("g(\"a $b\")", "g(\"a  $b\")"),
        ("g('a')", "g('b')"),
        ("g(\"\"\"\n a\"\"\")", "g(\"\"\"\n  a\"\"\")"),
    ]);
    FILE.differ(&[("@A(\"a \\\" b\")\nfun f() {}", "@A(\"a \\\"  b\")\nfun f() {}")]);
}

#[test]
fn an_annotated_declaration_is_no_expression() {
    assert_eq!(names(Kotlin, "@A(\"a\")\n@B\nclass C\n@D(\"d\")\nprivate fun f() {\n}\n"), "C f");
}

#[test]
fn digest_is_frozen() {
    frozen(
        Kotlin,
        "@A(1)\nfun f(a: Int = 1): String {\n  g { it + 1 }\n  return \"$a\"\n}\n",
        "e8609cf176036c63 c0c6c11b6adfe0b9",
    );
}
