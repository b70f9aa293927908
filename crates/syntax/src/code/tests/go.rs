use super::Language::Go;
use super::{Within, frozen, names, part};

const BODY: Within = Within(Go, "package p\nfunc f() { @@ }\n");
const FILE: Within = Within(Go, "package p\n@@\n");

#[test]
fn names_methods_by_receiver() {
    let source = "package p
        const ( A, B = 1, 2; _ = 3; )
        var ( c int; )
        type S[T any] struct { field T }
        type I interface { M() }
        func (s *S[T]) Get() { var local int }
        func init() {}
        func init() {}\n";
    assert_eq!(names(Go, source), "A B c S I I.M S.Get init init");
}

#[test]
fn formatting_changes_nothing() {
    BODY.same(&[
        ("a(); b();; // why\n", "a()\nb()"),
        ("g(a, []int{1})", "g(\na,\n[]int{1,},\n)"),
        ("if (a) { x = ((0XFF + 1E3)) }", "if a { x = 0xFF + 1e3 }"),
        ("for ; a; {}", "for a {}"),
    ]);
    FILE.same(&[
        ("func f() (int) {}", "func f() int {}"),
        ("func f() () {}", "func f() {}"),
        ("const A = 1", "const (\nA = 1\n)"),
        ("var a = 1", "var (\na = 1\n)"),
        ("type S struct { a int; b int }", "type S struct {\na int\nb int\n}"),
        ("//go:generate a\nfunc f() {}", "func f() {}"),
    ]);
}

#[test]
fn meaning_changes_the_digest() {
    BODY.differ(&[
        ("x = (a + b) * c", "x = a + b*c"),
        ("x = (*a).b", "x = *a.b"),
        ("x = a\n(b)()", "x = a(b)()"),
        ("for a(); ; {}", "for ; ; a() {}"),
        ("switch a(); {}", "switch a() {}"),
        ("x = `a b`", "x = `a  b`"),
        ("x = 010", "x = 10"),
        ("x = new(1)", "x = new(2)"),
    ]);
    FILE.differ(&[
        ("const A = 1", "var A = 1"),
        ("func (s S) f() {}", "func (s *S) f() {}"),
        ("type S struct { A; B }", "type S struct { A B }"),
        ("//go:embed a\nvar v string", "//go:embed b\nvar v string"),
    ]);
}

#[test]
fn a_constant_depends_on_its_place_only_through_iota() {
    let b = |list: &str| part(Go, &format!("package p\nconst ({list};)\n"), "B").digest;
    assert_eq!(b("A = 1; B = 2"), b("B = 2"));
    assert_eq!(b("A = iota; B"), b("Z = iota; B; C"));
    assert_ne!(b("A = iota; B"), b("A = iota; Z; B"));
    assert_ne!(b("A = iota; B"), b("A = 1 << iota; B"));
}

#[test]
fn digest_is_frozen() {
    let source = "package p\nfunc (s *S) f(a int) error { if b := -a + 1; b > 0 { g(\"c\") } }\n";
    frozen(Go, source, "81cffbabf0f55873 1c8184e836de54ae");
}
