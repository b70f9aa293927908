use super::Language::Python;
use super::{Outline, Within, frozen, names, part};

const BODY: Within = Within(Python, "async def f():\n @@\n");
const FILE: Within = Within(Python, "@@\n");

#[test]
fn names_definitions_but_not_locals() {
    let source = "
A = B = 1
c, (d, *e) = f.g = h[0] = x
type T[U] = list[U]
class K:
    n: int
    @property
    def p(self):
        local = 1
        def inner(): pass
    @p.setter
    def p(self, value): pass
if A:
    def twice(): pass
else:
    def twice(): pass
";
    assert_eq!(names(Python, source), "A B c d e T K K.n K.p K.p.inner K.p twice twice");
}

#[test]
fn formatting_changes_nothing() {
    BODY.same(&[
        ("'''doc'''\n a; b  # why", "a\n b"),
        ("x = a + \\\n  b", "x = (\n a\n + b\n )"),
        ("return a, b", "return (a, b,)"),
        ("return a,", "return (a,)"),
        ("for (a, b) in (c): (x) = 1", "for a, b in c:\n\t x = 1"),
        ("g(a),", "(g(a),)"),
        ("x[a,]", "x[(a,)]"),
        ("del a, b", "del (a, b,)"),
        ("x[a, b]", "x[(a, b)]"),
        ("g((a for a in b))", "g(a for a in b)"),
        ("with (a as b, c,): pass", "with a as b, c: pass"),
        ("from a import (b, c,)", "from a import b, c"),
        ("x = a is not b not in c", "x = (a is\n not b not  in c)"),
        ("x = 0XFF, 1E5, 1., .5, 1_000, 2J", "x = 0xff, 1e5, 1.0, 0.5, 1000, 2j"),
        ("x: A[b] | c | d = 1", "x: (A[b] | c | d) = 1"),
        ("match a, b:\n  case c, d: pass", "match (a, b):\n  case (c, d,): pass"),
    ]);
    FILE.same(&[("class A(): pass", "class A: pass"), ("def f[T,](): pass", "def f[T](): pass")]);
}

#[test]
fn strings_count_by_value() {
    BODY.same(&[
        (r"x = u'it\'s'", r#"x = "it's""#),
        (r#"x = r'\"'"#, r#"x = r"\"""#),
        (r"x = R'\d\\'", r"x = '\\d\\\\'"),
        (r"x = '\xE9\N{dash}'", r"x = 'é\N{DASH}'"),
        ("x = 'a' 'b'", "x = 'ab'"),
        ("x = '{' f'{a+b}'", "x = f'{{{a + b}'"),
    ]);
    BODY.differ(&[
        ("x = 'a b'", "x = 'a  b'"),
        ("x = 'a'", "x = b'a'"),
        (r"x = '\n'", r"x = r'\n'"),
        (r"x = b'\u0041'", "x = b'A'"),
        (r"x = r'\''", "x = r''"),
        ("x = '{a}'", "x = f'{a}'"),
        ("x = f'{a=}'", "x = f'{a = }'"),
        ("x = f'{a: >3}'", "x = f'{a:>3}'"),
        ("x = f'{a:>3 }'", "x = f'{a:>3}'"),
        ("x = '# a'", "x = '# b'"),
        ("f'{a()}'", "f'{b()}'"),
    ]);
}

#[test]
fn meaning_changes_the_digest() {
    BODY.differ(&[
        ("if a:\n  b\n  c", "if a:\n  b\n c"),
        ("if a:\n  if b: c\n  else: d", "if a:\n  if b: c\n else: d"),
        ("return\n a", "return a"),
        ("return (a)", "return (a,)"),
        ("(a,) = b", "(a) = b"),
        ("x[a,]", "x[a]"),
        ("x[(a,)]", "x[a]"),
        ("x: A[b,]", "x: A[b]"),
        ("g((a, b))", "g(a, b)"),
        ("assert (a, b)", "assert a, b"),
        ("(a + b) * c", "a + b * c"),
        ("(a < b) < c", "a < b < c"),
        ("(a | b).c", "a | b.c"),
        ("a | (b | c)", "a | b | c"),
        ("a & (b ^ c)", "a & b ^ c"),
        ("await (a ** b)", "await a ** b"),
        ("((a := b) if c else d)", "(a := b if c else d)"),
        ("match x:\n  case a | (b as c): pass", "match x:\n  case a | b as c: pass"),
        ("x = 1", "x = 1.0"),
    ]);
    FILE.differ(&[("@a\ndef f(): pass", "def f(): pass")]);
}

#[test]
fn trailing_comments_are_no_part_of_a_function() {
    let f = part(Python, "\n@a\ndef f(x):\n    pass\n    # later\n", "f");
    assert_eq!((f.lines, &*f.text), (2..=4, "@a\ndef f(x):\n    pass"));
    assert_eq!(f.signature_text, "@a\ndef f(x):");
}

#[test]
fn bad_indentation_is_an_error() {
    for source in ["def f():\nx = 1\n", "def f():\n  a\n    b\n", "a\n  b\n", "if a:\n    b\n  c\n"]
    {
        assert!(Outline::parse(Python, source).unwrap().error().is_some(), "{source:?}");
    }
}

#[test]
fn reads_what_the_grammar_stumbles_on() {
    FILE.differ(&[
        ("class A[T = int, U = str]: pass", "class A[T = int, U: str]: pass"),
        ("def f(): return *[a], b", "def f(): return -[a], b"),
    ]);
}

#[test]
fn digest_is_frozen() {
    let source = "@a(1.5)\ndef f(b, *c: int | None):\n if not b: return f'{b!r:>3}\\n', c[0] + 2\n";
    frozen(Python, source, "6f8a892837a581c4 e894985e09cef276");
}
