use std::fmt::Write;

use super::{check, declarations};
use crate::Kind::{Include, Script};
use crate::Runner::{Cargo, Composer, Deno, Just, Make, Mise, Npm, Python, Rake, Task};

#[track_caller]
fn make(source: &str, expected: &[&str]) {
    check(Script(Make), "Makefile", source, expected);
}

#[test]
fn make_rules_are_targets() {
    make("a b: c\n\techo d: e\nf::\ng \\\n  h &: ; i", &["a", "b", "f", "g", "h"]);
    make("ifeq ($(A),b:c)\na:\nelse\n  b: # c=d\nendif", &["a", "b"]);
    make("a:\n# why\n\n\tb: c\n.venv:\ndb\\:reset:", &["a", ".venv", "db:reset"]);
    make("export:\ninclude: a\ndefine :\nb: ; X=1 c", &["export", "include", "define", "b"]);
    make(".RECIPEPREFIX = >\na:\n> b: c", &["a"]);
    make("a.o b.o: %.o: %.c", &["a.o", "b.o"]);
}

#[test]
fn the_rest_of_a_makefile_is_not() {
    make("A := b:c\nD ::= e\nF ?= g:h\nexport I = j:k\n# l:\nvpath %.c m:n", &[]);
    make(".PHONY: a\n.DEFAULT_GOAL := a\nb: X = 1\n$(info c: d)", &[]);
    make("define A\nb:\n\tc\ndefine D\nendef\ne:\n\tendef\nf:", &["f"]);
    make("$(eval X := 1)\na:\n\t$(eval $(call b))", &["a"]);
}

#[test]
fn make_variables_expand_as_far_as_they_can() {
    make("A = $(B) c\nB := b\nA += d\n${A}:", &["b", "c", "d"]);
    make("A = a b\n$(addprefix x-,$(A)) $(A:%=%-y):", &["x-a", "x-b", "a-y", "b-y"]);
    make("C = $(wildcard *.c)\n$(C:.c=.o):", &["*.o"]);
    make("test-%:\nrun-$(WHAT):\n.c.o:", &["test-*", "run-*", "*.o"]);
    make("ifdef W\nE = .exe\nendif\napp$(E):", &["app*"]);
    make("include a.mk\nA += b\n$(A):", &["*", "b"]);
    make(".DEFAULT:", &["*"]);
    make("$(foreach a,b c,$(eval $(call rule,$(a))))", &["*"]);
    let includes = "D = mk\ninclude a.mk $(D)/b.mk\n-include $(X)/c.mk";
    check(Include(Make), "Makefile", includes, &["a.mk", "mk/b.mk", "*/c.mk"]);
}

#[test]
fn make_expansion_is_bounded() {
    make("A = $(A)\n$(A):", &["*"]);
    let mut doubling = "A0 := a\n".to_owned();
    for level in 0..64 {
        writeln!(doubling, "A{} := $(A{level})$(A{level})", level + 1).unwrap();
    }
    make(&format!("{doubling}$(A64):\nb:"), &["*", "b"]);
}

#[test]
fn a_script_has_its_command() {
    for (path, source) in [
        ("Makefile", "lint:\n\truff .\n\nX = 1"),
        ("justfile", "lint:\n  # why\n  ruff .\n\nx := '1'"),
        ("package.json", r#"{"scripts": {"lint": "ruff ."}}"#),
        ("Taskfile.yml", "tasks: {lint: {cmds: [ruff .]}}"),
    ] {
        let found = declarations(path, source).unwrap();
        let script = found.iter().find(|found| found.name == "lint").unwrap();
        assert_eq!(script.value.as_deref(), Some("ruff ."), "{path}");
    }
}

#[test]
fn just_has_recipes_aliases_and_modules() {
    let source = "set shell := ['sh']\nurl := 'a:b'\ntext := '''\nno:\n'''\n# it's not:\n\
        [group('a: b')]\n@build to='x:y' *rest: dep\n    echo it's: on\n\n    more:\n\
        alias b := build\nmod? docs\nimport 'ci.just'\nimport-data:\n_hidden $A=`b`:";
    let expected = ["build", "b", "docs", "docs::*", "import-data", "_hidden"];
    check(Script(Just), "justfile", source, &expected);
    check(Include(Just), "justfile", source, &["ci.just"]);
}

#[test]
fn a_taskfile_has_tasks_aliases_and_namespaces() {
    let source = "version: '3'\ntasks: {a: b, 'c:*': {aliases: [d]}}\n\
        includes: {e: ./e, f: {taskfile: g.yml, flatten: true}}";
    check(Script(Task), "Taskfile.dist.yaml", source, &["a", "c:*", "d", "e", "e:*"]);
    check(Include(Task), "tasks/any.yml", source, &["g.yml"]);
    check(Script(Task), "other.yml", "tasks: {a: b}", &[]);
}

#[test]
fn mise_has_entries_and_files() {
    let source = "[tasks]\na = 'b'\n'c:d' = { run = 'e', alias = ['f'] }";
    for path in [".mise.toml", "mise.ci.toml", ".config/mise/config.toml", "mise/conf.d/a.toml"] {
        check(Script(Mise), path, source, &["a", "c:d", "f"]);
    }
    check(Script(Mise), "promise.toml", source, &[]);
    check(Script(Mise), "mise-tasks/a/b.sh", "#MISE alias=\"c\"", &["a:b", "c"]);
    check(Script(Mise), "x/.config/mise/tasks/a/_default", "", &["a"]);
    check(Script(Mise), "tasks/a.sh", "", &[]);
}

#[test]
fn rake_tasks_take_their_namespaces() {
    let rake = |source, expected| check(Script(Rake), "Rakefile", source, expected);
    let source = "namespace :db do\n  namespace 'a' do\n    task b: :c do\n      task = 1\n\
        \x20   end\n  end\n\n  task :d, [:e] => :f\n  task name do\n  end\nend\n# task :g\ntask(\"h:#{i}\")";
    rake(source, &["db:a:b", "db:d", "db:*", "h:*"]);
    rake("namespace :a do\n  f <<-SQL\ntask :no\n  SQL\n  b.each { |c| task c }\nend", &["a:*"]);
    rake("namespace(:a) { task :b }\ntask 'c': :d", &["a:b", "c"]);
    rake("Rake::TestTask.new do |t|\nend\nX::RakeTask.new(:a)", &["test", "test:*", "a", "a:*"]);
    rake("require 'json'\nRails.application.load_tasks", &["*"]);
}

#[test]
fn manifests_have_tables_of_scripts() {
    check(Script(Npm), "package.json", r#"{"scripts": {"a:b": ""}, "c": {"d": ""}}"#, &["a:b"]);
    check(Script(Deno), "deno.jsonc", r#"{"tasks": {"a": {"command": "b"}}} // c"#, &["a"]);
    let composer = r#"{"scripts": {"a": ["b"]}, "scripts-aliases": {"a": ["c"]}}"#;
    check(Script(Composer), "composer.json", composer, &["a", "c"]);
    check(Script(Cargo), ".cargo/config", "[alias]\nxtask = ['run']", &["xtask"]);
    check(Script(Cargo), "config.toml", "[alias]\nxtask = 'run'", &[]);
    let pyproject = "project.scripts.z = 'z'\n[tool]\npoe.tasks.a = 'x'\npdm.scripts.b.cmd = 'x'\n\
        taskipy.tasks.c = 'x'\nhatch.envs.docs.scripts.d = ['x']";
    check(Script(Python), "pyproject.toml", pyproject, &["a", "b", "c", "d", "docs:d"]);
}
