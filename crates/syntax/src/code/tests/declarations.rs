//! What each language declares, written as `Kind name=value`.

use crate::code::declarations;

#[track_caller]
pub(super) fn check(path: &str, source: &str, expected: &str) {
    for source in [source.to_owned(), source.replace('\n', "\r\n")] {
        let found = declarations(path, &source).expect("the work is within bounds");
        let shown = found.iter().map(|declared| {
            let word = declared.name.rsplit('.').next().unwrap_or_default().trim_end_matches('=');
            assert!(source[declared.span.clone()].contains(word), "{declared:?}");
            let value = declared.value.as_ref().map(|value| format!("={value}"));
            format!("{:?} {}{}", declared.kind, declared.name, value.unwrap_or_default())
        });
        assert_eq!(shown.collect::<Vec<_>>().join(", "), expected, "{source}");
    }
}

#[test]
fn python() {
    check(
        "a.py",
        "import os\nA = B = -1\nc, d = 'xy'\nE = f'{A}'\nF = {'k': {'j': True}, 1: g({'no': 1})}\n",
        "Constant A=-1, Constant B=-1, Constant c, Constant d, Constant E, Constant F, \
         Member F.k, Member F.k.j=True",
    );
    check(
        "a.py",
        "class A:\n  MAX = 2\n  size: int = 3\n  def f(self, p):\n    v = {'no': 1}\n    \
         self.x = r'''a'''\n    p.no = 1\n    def g(): pass\nclass E(Enum):\n  RED = ''\n",
        "Type A, Constant A.MAX=2, Member A.size=3, Function A.f, Member A.x=a, Function A.f.g, \
         Type E, Member E.RED=",
    );
}

#[test]
fn scripts() {
    check(
        "a.ts",
        "import { i } from 'i'\nexport { i, i as j }\nconst { r } = require('r')\n\
         export const A = { k: 1, n: { s: `x` }, f() {}, i } as const, T = `${A}`\n\
         const f = (p) => { const v = { no: 1 }; function g() {} }\nuse({ no: 1 })\n",
        "Constant j, Constant A, Member A.k=1, Member A.n, Member A.n.s=x, Function A.f, \
         Member A.i, Constant T, Function f, Function f.g",
    );
    check(
        "a.ts",
        "class A { static readonly M = 1; p = 'a'; constructor(private q: Q, no: N) { this.r = 2 } }\n\
         interface I { a: 1; m(): void }\ntype T = { b: string }\nenum E { X, Y = 2 }\n",
        "Type A, Constant A.M=1, Member A.p=a, Function A.constructor, Member A.q, Member A.r=2, \
         Type I, Member I.a, Function I.m, Type T, Member T.b, Type E, Member E.X, Member E.Y=2",
    );
    check("a.js", "exports.a = 1\nmodule.exports.b = () => {}\n", "Member a=1, Function b");
}

#[test]
fn scripts_within_components() {
    let vue = "<p>é const no = 1</p>\n<script setup lang=\"ts\">\nconst a = 1\n</script>\n<b/>";
    check("a.vue", vue, "Constant a=1");
    check("a.astro", "---\nlet a\n---\n<script>let b</script>", "Constant a, Constant b");
}

#[test]
fn rust() {
    check(
        "a.rs",
        "use a::B as No;\npub use a::{B as C};\nconst N: i8 = -1;\nstatic S: &str = r#\"s\"#;\n\
         struct A { x: u8 }\nenum E { V = 1, W { y: u8 } }\nimpl A { fn f(p: u8) { let v = 1; } }\n\
         trait T { fn g(); }\nmacro_rules! m { () => {} }\nconst M: u8 = 1 + 2;",
        "Type C, Constant N=-1, Constant S=s, Type A, Member A.x, Type E, Member E.V=1, \
         Member E.W, Member E.W.y, Function A.f, Type T, Function T.g, Function m, Constant M",
    );
}

#[test]
fn go() {
    check(
        "a.go",
        "package a\nconst A, B = 1, \"b\"\nconst (\n C = iota\n D\n)\ntype S struct { x, y int }\n\
         type I interface { M() }\nfunc (s *S) F(p int) { var v = 1 }\n",
        "Constant A=1, Constant B=b, Constant C, Constant D, Type S, Member S.x, Member S.y, \
         Type I, Function I.M, Function S.F",
    );
}

#[test]
fn java() {
    check(
        "A.java",
        "class A { static final long N = 1L; int x; void f(int p) { int v = 1; } }\n\
         record R(int c) {}\nenum E { V }",
        "Type A, Constant A.N=1L, Member A.x, Function A.f, Type R, Member R.c, Type E, Member E.V",
    );
}

#[test]
fn takes_what_parsed() {
    check("a.rs", "fn f() { ) }\nconst A: u8 = 1;", "Function f, Constant A=1");
    check("a.md", "fn f() {}", "");
}

#[test]
fn deep_nesting_is_bounded() {
    let parentheses = format!("A = {}1{}", "(".repeat(50_000), ")".repeat(50_000));
    check("a.py", &parentheses, "Constant A=1");
    let modules = "mod a {".repeat(20_000) + &"}".repeat(20_000);
    assert!(declarations("a.rs", &modules).is_err());
}
