use super::Language::Php;
use super::declarations::check;
use super::{Within, frozen};

const BODY: Within = Within(Php, "<?php function f() {\n@@\n}\n");
const FILE: Within = Within(Php, "<?php\n@@\n");

#[test]
fn declares_classes_constants_and_properties() {
    check(
        "a.php",
        "<?php\nnamespace App;\nuse A\\B;\nconst N = -1, S = \"$a\";\ndefine('D', 'd');\n\
         class C { const K = ['k' => true]; private $a = 1, $b;\n\
         function __construct(private int $p, $q) { $v = 1; } }\nenum E: int { case V = 1; }\n",
        "Type App, Constant N=-1, Constant S, Constant D=d, Type C, Constant C.K, \
         Member C.K.k=true, Member C.a=1, Member C.b, Function C.__construct, Member C.p, Type E, \
         Member E.V=1",
    );
}

#[test]
fn formatting_changes_nothing() {
    BODY.same(&[
        ("g('a',array(1,TRUE,),); # why", "g(\"a\", [1, true]); /* how */"),
        ("g(<<<A\n a $b\n A);", "g(<<<A\n    a $b\n    A);"),
    ]);
}

#[test]
fn meaning_changes_the_digest() {
    BODY.differ(&[
        ("g('$a');", "g(\"$a\");"),
        ("g('\\n');", "g(\"\\n\");"),
        ("g(\"$a $b\");", "g(\"$a  $b\");"),
        ("g(<<<A\n a\n A);", "g(<<<A\n  a\n A);"),
        ("?> a b <?php", "?> a  b <?php"),
    ]);
    FILE.differ(&[
        ("if (A) { function f() {} }", "if (B) { function f() {} }"),
        ("if (A) { function f() {} }", "if (A) {} else { function f() {} }"),
        ("#[A] function f() {}", "#[B] function f() {}"),
    ]);
}

#[test]
fn digest_is_frozen() {
    frozen(
        Php,
        "<?php function f(?int $a = NULL): array { return array('x' => \"$a\",); }",
        "0bdc253eb6ef374a f627355d91c5e7a1",
    );
}
