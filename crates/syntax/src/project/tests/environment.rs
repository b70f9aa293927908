use super::check;
use crate::Kind::Variable;

#[test]
fn configuration_sets_and_reads_variables() {
    let cases: &[(&str, &str, &[&str])] = &[
        (".env.example", "A=1 # why\n# B=2\nexport C=\"d\nE=f\"\nG=", &["A=1", "C=d\nE=f", "G"]),
        ("a.yml", "a: {environment: [A=1, B]}\nb: ${C:-2} ${d} # ${E}", &["A=1", "B", "C=2"]),
        ("a.yml", "env: {A: '${{ secrets.B }}'}\nenvironment: {c: {d: e}}", &["A", "B"]),
        ("a.yml", "env: [{name: A, value: '1'}, {name: B, valueFrom: {}}]", &["A=1", "B"]),
        ("a.yml", "environment: {name: production, url: x}", &[]),
        ("a.yml", "a: <%= ENV.fetch(\"A\") { 5 } %>", &["A=5"]),
        ("a.properties", "a=${A:80} ${B:?unset} ${C:0:7}", &["A=80", "B", "C"]),
        ("Makefile", "A ?= 1\nB = 2\nexport B\nC = 3\nd: export E = 4", &["A=1", "B=2", "E=4"]),
        ("justfile", "export A := '1'\nb := env('B', '2')", &["A=1", "B=2"]),
        ("package.json", r#"{"scripts": {"a": "A=1 b --c=d && E='f g' h"}}"#, &["A=1", "E=f g"]),
    ];
    for (path, source, expected) in cases {
        check(Variable, path, source, expected);
    }
}

#[test]
fn source_code_reads_variables() {
    let cases: &[(&str, &str, &[&str])] = &[
        (
            "a.ts",
            "f(process.env.A ?? 80, process.env['B'], Deno.env.get('C'))",
            &["A=80", "B", "C"],
        ),
        ("a.js", "const { A = 'x', B: b, ...c } = process.env", &["A=x", "B"]),
        ("a.js", "import.meta.env.A || 5 * 60; process.env.hasOwnProperty(b)", &["A"]),
        ("a.py", "os.environ['A']; os.getenv(\n'B', '1'); environ.get('C', d)", &["A", "B=1", "C"]),
        ("a.go", "os.Getenv(\"A\")\nB int `env:\"B,required\" envDefault:\"1\"`", &["A", "B=1"]),
        ("a.rs", "env::var(\"A\"); env!(\"B\"); #[arg(long, env = \"C\")]", &["A", "B", "C"]),
        ("a.rb", "ENV['A'] || 'x'\n\"#{ENV.fetch('B', 2)}\"", &["A=x", "B=2"]),
        ("a.py", "os.environ['A'] = '1'\nos.environ['B'] == '2'", &["A=1", "B"]),
        ("a.js", "process.env.A = '1'; process.env.B === '2';", &["A=1", "B"]),
        ("a.go", "os.Setenv(\"A\", \"1\")", &["A=1"]),
        ("a.kt", "System.getenv(\"A\") ?: \"x\"", &["A=x"]),
        ("a.cs", "Environment.GetEnvironmentVariable(\"A\");", &["A"]),
        ("a.swift", "ProcessInfo.processInfo.environment[\"A\"]", &["A"]),
        ("a.php", "env('A', true); $_ENV['B'];", &["A=true", "B"]),
        ("a.c", "getenv(\"A\");", &["A"]),
        ("a.ex", "System.get_env(\"A\", \"1\")", &["A=1"]),
        ("a.sh", "export A=1\nexport B=a$C\necho ${D:-x} ${E} ${#F}", &["A=1", "B", "D=x"]),
    ];
    for (path, source, expected) in cases {
        check(Variable, path, source, expected);
    }
}

#[test]
fn comments_read_nothing() {
    for (path, source) in [
        ("a.js", "/*\nprocess.env.B\n*/ f('//', '/*', process.env.A) // process.env.C"),
        ("a.py", "'''\nos.getenv('B')\n'''\nf('#', os.getenv('A')) # os.getenv('C')"),
        ("a.rs", "/// env!(\"B\")\nf('\"', env!(\"A\")); // env!(\"C\")"),
        ("a.rb", "=begin\nENV['B']\n=end\nENV['A'] # ENV['C']"),
    ] {
        check(Variable, path, source, &["A"]);
    }
}
