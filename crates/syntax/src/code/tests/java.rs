use super::Language::Java;
use super::{Within, frozen, names, part};

const BODY: Within = Within(Java, "class C { void f() { @@ } }");
const CLASS: Within = Within(Java, "class C { @@ }");

#[test]
fn names_members_and_overloads() {
    let source = "class C {
        static final int A = 1, B = 2;
        C() { int local; }
        void f() {}
        void f(int a) {}
        enum E { X }
        record R(int a) {}
    }";
    assert_eq!(names(Java, source), "C C.A C.B C.C C.f C.f C.E C.E.X C.R");
}

#[test]
fn formatting_changes_nothing() {
    BODY.same(&[
        ("int[] a = {(1), 0XFFl,}; // why\n", "int[] a = {1, 0xffL};"),
        (r#"g("a b");"#, r#"g("a" + " b");"#),
        (r#"g(x + "a b" + y);"#, r#"g(x + "a" + " b" + y);"#),
        ("g(\"\"\"\n  a\n   b\"\"\");", "g(\"\"\"\n      a\n       b\\\n      \"\"\");"),
    ]);
    CLASS.same(&[
        ("/** Why. */ final static @A public int a;", "@A public static final int a;"),
        ("enum E { A, B, ; };", "enum E { A, B }"),
    ]);
}

#[test]
fn meaning_changes_the_digest() {
    BODY.differ(&[
        ("x = (a + b) * c;", "x = a + b * c;"),
        (r#"x = "s" + (a + b);"#, r#"x = "s" + a + b;"#),
        ("x = ((A) b).c;", "x = (A) b.c;"),
        ("x = (new int[1])[0];", "x = new int[1][0];"),
        ("if (a); b();", "if (a) b();"),
        (r#"g("a b");"#, r#"g("a  b");"#),
        ("g(\"\"\"\n  a\n  \"\"\");", "g(\"\"\"\n   a\n  \"\"\");"),
        ("x = 1;", "x = 1L;"),
    ]);
    CLASS.differ(&[("@A void f() {}", "void f() {}"), ("enum E { A, B }", "enum E { B, A }")]);
}

#[test]
fn a_field_has_its_type_and_not_its_neighbour() {
    let b = |field: &str| part(Java, &format!("class C {{ {field}; }}"), "b").digest;
    assert_eq!(b("int a = 1, b = 2"), b("int b = 2"));
    assert_ne!(b("long a = 1, b = 2"), b("int b = 2"));
}

#[test]
fn digest_is_frozen() {
    let source = r#"@A public class C<T> { int f(T a) { return g(b -> "c" + b) * 0x1F; } }"#;
    frozen(Java, source, "c7dd5dedf8e97119 f7c2101f8168d294");
}
