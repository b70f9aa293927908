use super::Language::Shell;
use super::declarations::check;
use super::{Within, frozen};

const BODY: Within = Within(Shell, "f() {\n@@\n}\n");
const FILE: Within = Within(Shell, "@@\n");

#[test]
fn declares_functions_and_variables() {
    check(
        "a.sh",
        "N=1\nexport A=\"a\" B='b' C=$N\nW=word\nNO=1 run\nf() {\n  local v=1\n}\nfunction g { :; }\n",
        "Constant N=1, Constant A=a, Constant B=b, Constant C, Constant W=word, Function f, \
         Function g",
    );
}

#[test]
fn formatting_changes_nothing() {
    BODY.same(&[
        ("a;b # why", "a\n  b"),
        ("a b|c >d", "a \\\n  b |\n  c > d"),
        ("if a\nthen b\nfi", "if a; then\n  b\nfi"),
        ("a=( b c ); d=$( e )", "a=(b c)\nd=$(e)"),
        ("a `b  c`", "a $(b c)"),
        ("case a in b) c\nesac", "case a in\nb)\n  c\n  ;;\nesac"),
        ("cat <<-A\n\ta\n\tA", "cat <<-A\n\t\ta\n\t\tA"),
    ]);
    FILE.same(&[("function f { a; }", "f() {\n  a\n}")]);
}

#[test]
fn meaning_changes_the_digest() {
    BODY.differ(&[
        ("a b", "a\nb"),
        ("a=b", "a= b"),
        ("a $b$c", "a $b $c"),
        ("a '$b'", "a \"$b\""),
        ("a \"$b $c\"", "a \"$b  $c\""),
        ("a ${b:-c d}", "a ${b:-c  d}"),
        ("a `b \\$c`", "a $(b \\$c)"),
        ("a 2>b", "a 2 >b"),
        ("a & b", "a; b"),
        ("[ a = b ]", "[a = b ]"),
        ("[[ $a == $b ]]", "[[ $a==$b ]]"),
        ("cat <<A\n a\nA", "cat <<A\n  a\nA"),
        ("cat <<A\na\nA", "cat <<A\n\na\nA"),
        ("cat <<A\na $b\nA", "cat <<A\nc $b\nA"),
        ("cat <<A\n# a\nA", "cat <<A\n# b\nA"),
        ("cat <<A\n$a\nA", "cat <<'A'\n$a\nA"),
    ]);
    FILE.differ(&[
        ("export A=1", "A=1"),
        ("if a; then B=1; fi", "if c; then B=1; fi"),
        ("a && B=1", "a || B=1"),
    ]);
}

#[test]
fn digest_is_frozen() {
    frozen(
        Shell,
        "f() {\n  local a=\"$1\"\n  [ -n \"$a\" ] && cat <<A | g x$a\n t\nA\n}\n",
        "1a64ecfb5b295dc2 ebbd3c96ad9164bb",
    );
}
