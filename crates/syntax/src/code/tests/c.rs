use super::Language::{C, Cpp};
use super::declarations::check;
use super::{Within, frozen, names, part};

const BODY: Within = Within(C, "int f(void) {\n@@\n}\n");
const FILE: Within = Within(Cpp, "@@\n");

#[test]
fn declares_macros_tags_and_declarators() {
    check(
        "a.c",
        "#include <a.h>\n#define N (-1) // why\n#define S \"s\"\n#define F(a) \\\n a /* b\n */ + 1\n\
         static int a = 2, *g(void), (*p)(int);\ntypedef struct { int x; } T;\nstruct no;\n\
         enum E { A, B = 3 };\nint main(int argc) {\n#define IN 1\n int v = 1; }\n",
        "Constant N=-1, Constant S=s, Function F, Constant a=2, Function g, Constant p, Type T, \
         Member T.x, Type E, Member E.A, Member E.B=3, Function main, Constant IN=1",
    );
    check(
        "a.hpp",
        "namespace n { template <class T> class LIB_API A : B { A(); static const int M = 1; \
         int x = 2; virtual void f() = 0; friend void no(); using U = T; }; }\n\
         template <> void n::A<int>::f() {}\nauto R = R\"x(r)x\";\n",
        "Type n, Type n.A, Function n.A.A, Constant n.A.M=1, Member n.A.x=2, Function n.A.f, \
         Type n.A.U, Function n.A.f, Constant R=r",
    );
}

#[test]
fn a_class_wins_over_its_constructor() {
    assert_eq!(part(Cpp, "namespace n { struct A { A() {} }; }", "A").name, "n.A");
}

#[test]
fn formatting_changes_nothing() {
    BODY.same(&[
        ("a=b*c;/* why */", "a = b\n  * c;  // how"),
        ("int a[] = {1, 2,};", "int a[] = { 1, 2 };"),
        ("g(\"a b\");", "g(\"a \"\n  \"b\");"),
        ("#if A&&B // why\ng();\n#endif", "#  if A && \\\n  B\ng();\n#  endif /* A */"),
    ]);
    FILE.same(&[
        ("#define F(a,b) a+b", "#define F(a, b) \\\n  a /* why */ + b"),
        ("A<B<int> > a;", "A<B<int>> a;"),
        ("#if A\n#endif\nint a;", "int a;"),
    ]);
    assert_eq!(
        part(C, "#ifndef G\n#define G\nint a;\n#endif\n", "a").digest,
        FILE.digest("int a;")
    );
}

#[test]
fn meaning_changes_the_digest() {
    BODY.differ(&[
        ("g(\"a b\");", "g(\"a  b\");"),
        ("g(\"\\x1\" \"2\");", "g(\"\\x12\");"),
        ("g(' ');", "g('\t');"),
        ("a = b - -c;", "a = b-- - c;"),
        ("#if A\ng();\n#endif\nh();", "#if A\ng();\nh();\n#endif"),
        ("LIST_FOREACH(a, b) {}", "LIST_FOREACH(a, c) {}"),
    ]);
    FILE.differ(&[
        ("#define F(a) a", "#define F (a) a"),
        ("#define U \"http://a\"", "#define U \"http://b\""),
        ("#ifdef A\nint a;\n#endif", "#ifdef B\nint a;\n#endif"),
        ("#if A\nint a;\n#else\n#endif", "#if A\n#else\nint a;\n#endif"),
        ("#ifndef N\n#define N 1\n#endif", "#define N 1"),
        ("template <class T> void f();", "template <int T> void f();"),
        ("A_API int f(void);", "B_API int f(void);"),
        ("auto a = R\"(\n#if a  b\n)\";", "auto a = R\"(\n#if a b\n)\";"),
    ]);
}

#[test]
fn an_enumerator_depends_on_what_it_counts_from() {
    let b = |members: &str| part(C, &format!("enum {{ {members} }};"), "B").digest;
    assert_eq!(b("A, B"), b("Z, B, C"));
    assert_ne!(b("A, B"), b("A, Z, B"));
    assert_ne!(b("A = 1, B"), b("A = 2, B"));
}

#[test]
fn reads_what_the_grammar_stumbles_on() {
    for source in [
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f();\n#ifdef __cplusplus\n}\n#endif",
        "/*\n#define A 1 */ int f();",
        "void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} }",
        "TEST_CASE(\"a\", \"[b]\") {\n SECTION(\"c\") {} }\nint f();",
        "void f(const A& a = {});",
        "void f() { a = container_of(b, struct c, d); }",
        "static DWORD WINAPI f(void* a);",
        "void f(const char*, ...) PRINTF_LIKE(1, 2);",
        "BEGIN_DECLS\n\ntypedef int f;",
    ] {
        assert_eq!(names(Cpp, source), "f", "{source}");
    }
}

#[test]
fn digests_are_frozen() {
    frozen(
        C,
        "#if A\nstatic int f(char *a) { return g(\"x\" \"y\", 'c', a[1]); }\n#endif\n",
        "954b2711b6765ccb 405b82eb8f838add",
    );
    frozen(
        Cpp,
        "template <class T> T A<T>::f(T &&a) const { return std::move(a) + 1; }",
        "d0e6b06e195cf97b 5fc720b0e4ccda01",
    );
}
