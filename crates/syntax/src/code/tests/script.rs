use super::Language::{JavaScript, Tsx, TypeScript};
use super::{Within, frozen, names, part};

const SCRIPT: Within = Within(JavaScript, "async function f() { @@ }");
const TYPED: Within = Within(TypeScript, "async function f() { @@ }");
const FILE: Within = Within(TypeScript, "@@");

#[test]
fn names_declarations_and_members() {
    let source = "
        export const A = 1, { b, c: [d = z] } = x
        export function f(a: string): void
        export function f(a: any) { const local = 1; const inner = () => 2 }
        class K { n = 1; get p() {} set p(v) {} #q() {} }
        interface I { m(): void; o: { hidden: 1 } }
        namespace N { export type T = 1; const v = 2 }
        enum E { X }
        export default function () {}";
    let expected = "A b d f f f.inner K K.n K.p K.p K.#q I I.m I.o N N.T N.v E default";
    assert_eq!(names(TypeScript, source), expected);
}

#[test]
fn names_what_is_assigned() {
    let source = "
        exports.a = 1
        K.prototype.b = function () { this.state = 1 }
        const api = { get() {}, 'put': () => {}, port: 80 }
        module.exports = { c() {} }";
    assert_eq!(names(JavaScript, source), "a K.b api api.get api.put module.exports c");
}

#[test]
fn formatting_changes_nothing() {
    for within in [SCRIPT, TYPED] {
        within.same(&[
            ("a()\nb() // why\n", "a();; b();"),
            (r"g('it\'s', { 'a': 1, '2': 2 })", r#"g("it's", { a: 1, 2: 2, },)"#),
            ("g(a => a, new B)", "g((a) => a, new B())"),
            ("return a && b || c", "return (\n(a && b) || c\n)"),
            ("a && (b && c)", "a && b && c"),
            ("g(0XAB, 1.50, .5, 1E+3, /a/ig)", "g(0xab, 1.5, 0.5, 1e3, /a/gi)"),
            ("(function () {}())", "(function () {})()"),
            ("g(`${a+b}`)", "g(`${a + b}`)"),
        ]);
    }
    TYPED.same(&[("g(a && b as T || c)", "g((a && (b as T)) || c)")]);
    FILE.same(&[
        ("type T = A | (B | C)", "type T =\n| A\n| B\n| C;"),
        ("interface I { a: 1, b(): 2 }", "interface I { a: 1; b(): 2; }"),
    ]);
}

#[test]
fn meaning_changes_the_digest() {
    for within in [SCRIPT, TYPED] {
        within.differ(&[
            ("return\na", "return a"),
            ("(a + b) * c", "a + b * c"),
            ("a + (b + c)", "a + b + c"),
            ("(a || b) && c", "a || b && c"),
            ("(a?.b).c", "a?.b.c"),
            ("new (a())()", "new a()()"),
            ("g((a, b))", "g(a, b)"),
            ("g(() => ({}))", "g(() => {})"),
            ("g([a,,])", "g([a,])"),
            ("if (a); b()", "if (a) b()"),
            ("for (a;;) {}", "for (;a;) {}"),
            ("g('a b', `c`)", "g('a  b', `c`)"),
            ("g(` ${a}`)", "g(`${a}`)"),
            ("g({ '1e3': a })", "g({ 1e3: a })"),
            ("g({ ['a']: b })", "g({ [a]: b })"),
            ("g(1n)", "g(1)"),
        ]);
    }
    TYPED.differ(&[
        ("g((a == b!).c)", "g(a == b!.c)"),
        ("g(a || (b + c)!)", "g(a || b + c!)"),
        ("g((a && b) as T)", "g(a && b as T)"),
        ("g(await (a as T))", "g(await a as T)"),
    ]);
    FILE.differ(&[
        ("type T = (A | B)[]", "type T = A | B[]"),
        ("export const a = 1", "const a = 1"),
        ("let a = 1", "const a = 1"),
        ("class K { static\na() {} }", "class K { static; a() {} }"),
    ]);
}

#[test]
fn jsx_counts_as_it_renders() {
    for language in [JavaScript, Tsx] {
        let view = Within(language, "const v = @@");
        view.same(&[
            ("<p a='b'>c d <i/> e</p>", "(<p a=\"b\">\n c\n d{' '}\n <i /> e\n</p>)"),
            ("<p>{/* why */}</p>", "<p></p>"),
        ]);
        view.differ(&[
            ("<p>a <i/></p>", "<p>a\n<i/></p>"),
            ("<p>a &amp; b</p>", "<p>a &lt; b</p>"),
            ("<p>// a</p>", "<p>// b</p>"),
            ("<p>/a?b=1&c=2</p>", "<p>/a?b=1xc=2</p>"),
        ]);
    }
}

#[test]
fn a_method_has_its_decorators() {
    for language in [JavaScript, TypeScript] {
        let m = |route| part(language, &format!("class K {{ @get({route}) m() {{}} }}"), "m");
        assert_ne!(m(1).signature, m(2).signature);
        assert_eq!(m(1).text, "@get(1) m() {}");
    }
}

#[test]
fn a_function_keeps_its_digest_when_its_file_turns_to_typescript() {
    let source = "export const f = (a, b = 1) => { for (const c of a) g(`${c}`, b) }";
    assert_eq!(part(JavaScript, source, "f"), part(TypeScript, source, "f"));
}

#[test]
fn reads_what_the_grammar_stumbles_on() {
    FILE.same(&[("let a: import('b').C<D>[]", "let a: import(\"b\").C<D>[];")]);
    FILE.differ(&[
        ("let a: import('b').C<D>[]", "let a: import('z').C<D>[]"),
        ("interface I<in T> {}", "interface I<out T> {}"),
        ("interface I {\n (): A\n <T>(): B\n}", "interface I {\n (): A\n <T>(): C\n}"),
    ]);
    assert_eq!(names(TypeScript, "export type * from 'a'\nconst b = 1"), "b");
}

#[test]
fn digests_are_frozen() {
    let script = "export function f(a) { return a?.b ? <p>c {a}</p> : { d: `e${1 + 2}` } }";
    frozen(JavaScript, script, "a91f1331fb225e15 cd0bb98a55705c99");
    frozen(Tsx, script, "a91f1331fb225e15 cd0bb98a55705c99");
    frozen(
        TypeScript,
        "class K<T> { @a m(b: T | 'c'): void { g(b as D) } }",
        "b3099a8ea778e404 a74b44aa6cddf5d6",
    );
}
