//! Definitions, signatures and values in their own file.

use holo_evidence::Request;
use holo_identity::Digest;
use holo_receipts::{Citation, Part};
use holo_syntax::{Document, Format};

use crate::repo::Repo;

const CLASSES: &str = "\
class A:
    def run(self, n):
        return n + 1

    def stop(self):
        pass

class B:
    def run(self):
        pass
";

#[test]
fn a_definition_holds_until_its_code_changes() {
    let repo = Repo::new(&[("m.py", CLASSES)]);
    let symbol = repo.cite("m.py::A.run");
    let signature = repo.capture(&Request::Signature("m.py::A.run".into()));
    let both = |from: &str, to: &str| {
        repo.write("m.py", CLASSES.replace(from, to));
        [repo.look(&symbol), repo.look(&signature)]
    };
    assert_eq!(both("n + 1", "n+1  # next"), ["same", "same"]);
    assert_eq!(both("n + 1", "n + 2"), ["return n + 1 => return n + 2", "same"]);
    assert_eq!(repo.afresh(&symbol), "m.py::A.run");
    assert!(both("self, n", "self, m").iter().all(|found| found.contains("=> def run(self, m)")));
    assert_eq!(both("class A", "class C"), ["gone: the definition is no longer in the file"; 2]);
    assert!(repo.afresh(&symbol).ends_with("the definition is no longer in the file"));
    assert!(both("n + 1", "(n +")[0].starts_with("unavailable: m.py does not parse: "));
    assert!(repo.afresh(&symbol).starts_with("m.py does not parse"));
}

#[test]
fn a_syntax_error_costs_only_what_it_touches() {
    let repo = Repo::new(&[("m.py", CLASSES)]);
    let [run, stop, other] =
        ["A.run", "A.stop", "B.run"].map(|name| repo.cite(&format!("m.py::{name}")));
    let damaged = CLASSES.replace("n + 1", "n = = 1");
    repo.write("m.py", &damaged);
    assert!(repo.look(&run).starts_with("unavailable: m.py does not parse: "));
    assert_eq!([repo.look(&stop), repo.look(&other)], ["same"; 2]);
    assert_eq!(repo.cite("m.py::stop").to_string(), "m.py::A.stop");
    repo.write("m.py", damaged.replace("stop", "halt"));
    assert_eq!(repo.look(&stop), "gone: the definition is no longer in the file");
    repo.write("m.py", CLASSES.replace("def stop", "df stop"));
    assert!(repo.look(&stop).starts_with("unavailable: m.py does not parse: "));
}

#[test]
fn a_name_is_completed_or_refused() {
    let repo = Repo::new(&[("m.py", CLASSES), ("a.txt", "run\n")]);
    let refusal = |typed: &str| repo.refusal(&Request::Cite(typed.into()));
    assert_eq!(repo.cite("m.py::stop").to_string(), "m.py::A.stop");
    assert_eq!(repo.cite("m.py::B::run").to_string(), "m.py::B.run");
    assert_eq!(refusal("m.py::run"), "ambiguous_citation m.py::A.run m.py::B.run");
    assert_eq!(refusal("m.py::A.stopp"), "citation_not_found m.py::A.stop");
    assert_eq!([refusal("a.txt::run"), refusal("m.py#run")], ["unsupported_file"; 2]);
    assert_eq!(repo.refusal(&Request::Signature("m.py".into())), "invalid_citation");
}

#[test]
fn definitions_of_one_name_are_cited_together() {
    let twice = "#[cfg(unix)]\nfn f() { one() }\n#[cfg(windows)]\nfn f() { two() }\n";
    let repo = Repo::new(&[("a.rs", twice)]);
    let citation = repo.cite("a.rs::f");
    repo.write("a.rs", format!("fn g() {{}}\n{twice}"));
    assert_eq!(repo.look(&citation), "same");
    repo.write("a.rs", twice.replace("two", "three"));
    assert_eq!(repo.look(&citation), "fn f() { two() } => fn f() { three() }");
}

#[test]
fn a_change_past_the_excerpt_is_shown_from_git() {
    let long = format!("def f():\n{}    return 1\n", "    step()\n".repeat(200));
    let repo = Repo::new(&[("m.py", &long)]);
    let committed = repo.cite("m.py::f");
    assert!(committed.captured().unwrap().len() < 1100);
    repo.write("m.py", long.replace("return 1", "return 0"));
    let uncommitted = repo.cite("m.py::f");
    repo.write("m.py", long.replace("return 1", "return 2"));
    assert_eq!(repo.look(&committed), "return 1 => return 2");
    assert!(repo.look(&uncommitted).starts_with("digest "));
}

#[test]
fn a_value_holds_until_it_changes() {
    let repo = Repo::new(&[("c.toml", "[server]\nport = 8080\n")]);
    let citation = repo.cite("c.toml#server.port");
    let look = |text: &str| {
        repo.write("c.toml", text);
        repo.look(&citation)
    };
    assert_eq!(
        repo.refusal(&Request::Cite("c.toml#server.prot".into())),
        "citation_not_found c.toml#server.port"
    );
    assert_eq!(look("server = { host = 'a', port = 8_080 }"), "same");
    assert_eq!(look("[server]\nport = 9090\n"), "8080 => 9090");
    assert_eq!(look("[server]\n"), "gone: the value is no longer in the file");
    assert!(look("[server\n").starts_with("unavailable: c.toml does not parse"));
}

#[test]
fn parts_exist_or_are_absent() {
    let repo = Repo::new(&[("m.py", CLASSES), ("c.json", r#"{"a": 1}"#)]);
    let exists =
        ["m.py::stop", "c.json#a"].map(|typed| repo.capture(&Request::Exists(typed.into())));
    let absent =
        ["m.py::halt", "c.json#b"].map(|typed| repo.capture(&Request::Absent(typed.into())));
    assert_eq!(repo.refusal(&Request::Absent("m.py::run".into())), "not_absent");
    assert_eq!(repo.refusal(&Request::Absent("mm.py::x".into())), "citation_not_found m.py");
    assert_eq!(repo.refusal(&Request::Exists("m.py:1".into())), "invalid_citation");

    repo.write("m.py", CLASSES.replace("pass", "return"));
    repo.write("c.json", r#"{"a": 2}"#);
    assert!(exists.iter().chain(&absent).all(|citation| repo.look(citation) == "same"));
    repo.write("m.py", CLASSES.replace("stop", "halt"));
    repo.write("c.json", r#"{"b": 2}"#);
    assert!(exists.iter().all(|citation| repo.look(citation).starts_with("gone")));
    assert!(absent.iter().all(|citation| repo.look(citation) == "absent => present"));
    repo.write("c.json", "{");
    assert!(repo.look(&absent[1]).starts_with("unavailable"));
}

#[test]
fn a_value_stays_with_its_document() {
    let (api, worker) = ("name: api\nreplicas: 1\n", "name: worker\nreplicas: 4\nqueue: a\n");
    let repo = Repo::new(&[("k.yaml", &[api, worker].join("---\n"))]);
    let refusal = repo.refusal(&Request::Cite("k.yaml#replicas".into()));
    assert_eq!(refusal, "ambiguous_citation k.yaml#[0].replicas k.yaml#[1].replicas");
    assert_eq!(repo.cite("k.yaml#queue").to_string(), "k.yaml#[1].queue");

    let citation = repo.cite("k.yaml#[0].replicas");
    let look = |documents: &[&str]| {
        repo.write("k.yaml", documents.join("---\n"));
        repo.look(&citation)
    };
    assert_eq!([look(&[api]), look(&[worker, api])], ["same"; 2]);
    assert_eq!(look(&["name: cron\nreplicas: 1\n", &api.replace('1', "5")]), "1 => 5");
    assert_eq!(repo.afresh(&citation), "k.yaml#[1].replicas");
    assert!(look(&["name: cron\nreplicas: 1\n", worker]).starts_with("gone"));
    assert!(repo.afresh(&citation).contains("cannot be cited afresh"));
}

#[test]
fn an_item_with_nothing_but_the_cited_value_is_known_by_that() {
    let repo = Repo::new(&[("ci.yml", "steps:\n- run: lint\n- run: test\n")]);
    let citation = repo.cite("ci.yml#steps[1].run");
    repo.write("ci.yml", "steps:\n- run: lint\n- run: install\n- run: test\n");
    assert_eq!(repo.look(&citation), "same");
    repo.write("ci.yml", "steps:\n- run: test\n- run: skip\n");
    assert_eq!(repo.look(&citation), r#""test" => "skip""#);
}

#[test]
fn an_item_is_followed_unless_its_position_is_what_was_cited() {
    let repo = Repo::new(&[("c.yaml", "- {name: a, n: 1}\n- {to: b, n: 1}\n")]);
    let cited = ["[0].name", "[0].n", "[1].n"].map(|name| repo.cite(&format!("c.yaml#{name}")));
    let holds = |text: &str| {
        repo.write("c.yaml", text);
        cited.each_ref().map(|citation| repo.look(citation) == "same")
    };
    assert_eq!(
        holds("- {name: z, n: 2}\n- {name: a, n: 1}\n- {to: b, n: 1}\n"),
        [false, true, true]
    );
    assert_eq!(holds("- {name: a, n: 1}\n- {to: c, n: 1}\n"), [true; 3]);
    assert_eq!(holds("- {name: a, n: 1}\n- {to: c, n: 1}\n- {to: d, n: 2}\n"), [true, true, false]);
    assert!(repo.look(&cited[2]).contains("none is plainly the cited one"));
}

#[test]
fn a_part_without_a_context_is_judged_by_gits_copy_or_its_excerpt() {
    let (code, data) = ("if dev:\n    DEBUG = True\n", "version: 1.10\n");
    let mut repo = Repo::new(&[("s.py", code), ("c.yaml", data)]);
    let (Citation::Symbol(symbol), Citation::Value(value)) =
        (repo.cite("s.py::DEBUG"), repo.cite("c.yaml#version"))
    else {
        panic!("these are a symbol and a value");
    };
    let older =
        |part, text: &str| Part { context: None, file: Some(Digest::of(text.as_bytes())), ..part };
    let digest = Document::parse(Format::Yaml, data).unwrap().get("version").unwrap().digest;
    let symbol = Citation::Symbol(older(symbol, code));
    let value = Citation::Value(Part { digest, ..older(value, data) });
    for has_copy in [true, false] {
        repo.write("s.py", format!("import os\n{code}"));
        repo.write("c.yaml", format!("name: a\n{data}"));
        assert_eq!([repo.look(&symbol), repo.look(&value)], ["same"; 2]);
        repo.write("s.py", code.replace("dev", "not dev"));
        repo.write("c.yaml", "version: 1.1\n");
        assert_eq!(repo.look(&symbol) == "same", !has_copy);
        assert_eq!(repo.look(&value), "1.10 => 1.1");
        repo.commit = String::new();
    }
}
