use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Layout;

/// The fingerprint of the context of the word `here`.
fn fingerprint(path: &str, source: &str) -> u32 {
    let at = source.find("here").unwrap();
    Layout::of(path, source).context(&(at..at + 4)).fingerprint()
}

/// If this fails, citations in users' ledgers would turn stale. Fix the code, not the number.
#[test]
fn each_way_of_reading_gives_the_frozen_fingerprint() {
    let found = [
        ("a.py", "@a(1)\nclass A:\n  def f():\n    if x == 'y':\n      g(k=here)\n"),
        ("a.rs", "#[cfg(a)]\nimpl T for A { fn f() { match x { 1 => a && here, } } }"),
        ("a.yaml", "a: 1\n---\nname: b\nc:\n- id: d\n  if: e\n  f: here\n"),
        ("a.json", r#"{"a": [{"name": "b", "c": "here", "c": 1}]}"#),
        ("a.ini", "[a]\nb = here\n"),
        ("Makefile", "ifdef A\nelse\nb:\n\tc \\\n here\nendif\n"),
        ("a.xml", "<a><b id='c'><name>d</name><!-- here --></b></a>"),
        ("a.md", "# A\n## B\n- c\n  - here\n"),
    ];
    assert_eq!(
        found.map(|(path, source)| fingerprint(path, source)),
        [3_914_064, 5_473_135, 3_309_825, 9_326_447, 689_153, 10_277_377, 4_440_992, 475_649]
    );
}

#[test]
fn a_template_or_a_build_script_has_conditions_too() {
    for (path, cited, changed) in [
        ("a.yaml", "a:\n{{- if .on }}\n  b: here\n{{- end }}\n", ["if .on", "if not .on"]),
        ("a.html", "{% if a %}\nhere\n{% endif %}", ["here", "{% else %}here"]),
        ("CMakeLists.txt", "if(A)\nadd(here)\nendif()\n", ["(A", "(NOT A"]),
        ("a.ex", "def f(a) do\nif a do\nhere\nend\nend\n", ["if", "unless"]),
        ("a.zsh", "if [ a ]; then\nhere\nfi\n", ["[ a", "[ ! a"]),
        ("a.conf", "<Directory /a>\nAllow here\n</Directory>\n", ["/a", "/b"]),
        ("a.gradle", "if (a) {\n} else {\nhere\n}\n", ["(a", "(!a"]),
        ("a.svelte", "{#if a}\nhere\n{/if}\n", ["if a", "if !a"]),
        ("web.xml", "<a><b>/*</b><c>here</c></a>", ["<c>here</c>", "<d>here</d>"]),
        ("a.blade.php", "@if($a)\nhere\n@endif\n", ["$a", "$b"]),
        ("a.blade.php", "<p>\nhere\n</p>\n", ["here", "{{--\nhere\n--}}"]),
        ("a.c", "#define A here\nint b;\n", ["int b;", "#undef A"]),
        ("a.unheard-of", "a:\n  here\n", ["a:", "b:"]),
    ] {
        let own = fingerprint(path, cited);
        assert_eq!(fingerprint(path, &format!("\n\n{cited}\n")), own, "{path}");
        assert_ne!(fingerprint(path, &cited.replacen(changed[0], changed[1], 1)), own, "{path}");
    }
}

#[test]
fn more_of_the_same_expression_or_name_counts_and_the_next_statement_does_not() {
    for (path, cited, extended, harmless) in [
        ("a.py", "x = here\n", "x = here or y\n", "x = here\n*y, z = w\n"),
        ("a.py", "x = here\n", "x = not here\n", "from y import *\nx = here  # or not\n"),
        ("a.js", "x = here\n", "x = here\n  * 60\n", "x = here;\n++y\n"),
        ("a.js", "x = here-1\n", "x = !here-1\n", "x = here - 1\n"),
        (
            "a.go",
            "func f() {\nx = here\n}",
            "func f() {\nx = here / 2\n}",
            "func f() {\nx = here\n*y = 1\n}",
        ),
        (
            "a.sql",
            "delete from t\nWHERE here\n",
            "delete from t\nWHERE here\nOR 1=1\n",
            "delete from t\nWHERE here;\n",
        ),
        ("a.yaml", "a: here\n", "a: staging-here\n", "a: here\nb: 1\n"),
        ("a.yaml", "run: here\n", "run: here || true\n", "run: here && b\n"),
        ("a.md", "It is here\n", "It is not here\n", "Not so. It is\nhere\n"),
        (".gitignore", "here\n", "!here\n", "!a\nhere\n"),
        ("a.md", "It is here.\n", "It is non-here.\n", "Yes! It is here. Or so\n"),
    ] {
        let own = fingerprint(path, cited);
        assert_ne!(fingerprint(path, extended), own, "{extended}");
        assert_eq!(fingerprint(path, harmless), own, "{harmless}");
    }
}

#[test]
fn deep_or_endless_nesting_is_read_in_linear_time() {
    for (path, piece) in
        [("a.conf", "a {\n"), ("a.xml", "<a></b>"), ("a.js", "a && "), ("a.lua", "do ")]
    {
        fingerprint(path, &format!("{}here", piece.repeat(20_000)));
    }
}

const PATHS: &[&str] = &[
    "a",
    "a.c",
    "a.conf",
    "a.css",
    "a.hs",
    "a.ini",
    "a.json",
    "a.lua",
    "a.md",
    "a.php",
    "a.py",
    "a.rb",
    "a.sh",
    "a.sql",
    "a.tf",
    "a.toml",
    "a.vue",
    "a.xml",
    "a.yaml",
    "Dockerfile",
    "Makefile",
];
const PIECES: &str = "(?:[ \n\t\u{a0}é語a:=,;#\"'`<>/*\\\\{}()\\[\\]-]|\n- |if |else|end|<<A|\nA\n|<!--|```|---\n){0,40}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..<_>::default() })]

    #[test]
    fn any_text_has_a_layout(path in prop::sample::select(PATHS), source in PIECES) {
        let layout = Layout::of(path, &source);
        prop_assert_eq!(layout.code().len(), source.len());
        for (at, character) in source.char_indices() {
            layout.context(&(at..at + character.len_utf8()));
        }
        let squeezed: String = source.split_whitespace().collect();
        layout.reads_alike(&squeezed, &source, 0);
        prop_assert!(layout.reads_alike(&source, &source, 0));
    }
}
