use super::Language::CSharp;
use super::declarations::check;
use super::{Within, frozen, part};

const MEMBERS: Within = Within(CSharp, "class C {\n@@\n}\n");

#[test]
fn declares_types_and_members_in_every_branch() {
    check(
        "a.cs",
        "using X;\nnamespace A.B;\nclass C {\n#if DEBUG\n const int N = -1, M = 2;\n#else\n\
         string P { get; } = @\"p\";\n#endif\n string q = $\"{N}\"; C() {} \
         void F(int p) { var v = 1; int L() => 1; } }\nrecord R(int X);\nenum E { V = 1 }\n",
        "Type A.B, Type A.B.C, Constant A.B.C.N=-1, Constant A.B.C.M=2, Member A.B.C.P=p, \
         Member A.B.C.q, Function A.B.C.C, Function A.B.C.F, Function A.B.C.F.L, Type A.B.R, \
         Member A.B.R.X, Type A.B.E, Member A.B.E.V=1",
    );
}

#[test]
fn formatting_changes_nothing() {
    MEMBERS.same(&[
        ("/// <b/>\nint[] a={1,2,};", "#region A\nint[] a = { 1, 2 };\n#endregion"),
        ("int[] a = [1,];", "int[] a = [1];"),
        ("string a = \"\"\"\n  x\n  \"\"\";", "string a = \"\"\"\n    x\n    \"\"\";"),
    ]);
    let class = |source| part(CSharp, source, "A.C").digest;
    assert_eq!(class("namespace A; class C {}"), class("namespace A { class C {} }"));
}

#[test]
fn meaning_changes_the_digest() {
    MEMBERS.differ(&[
        ("int[,] a;", "int[] a;"),
        ("string a = $\"{b:x y}\";", "string a = $\"{b:x  y}\";"),
        ("string a = @\"\n#if  a\";", "string a = @\"\n#if a\";"),
        ("string a = \"\"\"\n  x\n  \"\"\";", "string a = \"\"\"\n   x\n  \"\"\";"),
        ("#if A\n#else\nint a = 1;\n#endif", "#if A\n#else\nint a = 2;\n#endif"),
    ]);
    let field = |members: &str| part(CSharp, &format!("class C {{\n{members}\n}}"), "a").digest;
    assert_ne!(field("#if A\nint a;\n#endif"), field("#if B\nint a;\n#endif"));
    assert_ne!(field("[A] int a;"), field("int a;"));
    assert_eq!(field("int a, b;"), field("int a;"));
}

#[test]
fn digest_is_frozen() {
    frozen(
        CSharp,
        "[A] class C<T> { int F(T a) => G($\"{a}\", \"x\", new[] { 1, }); }",
        "c56828d10760250a d9283e681b574903",
    );
}
