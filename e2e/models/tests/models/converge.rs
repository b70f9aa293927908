//! `holo converge`. Whether the model fixes a bug is printed; that holo tells the truth is judged.

use std::fs;
use std::process::Command;

use throwaway_ollama::SMALL;

use crate::support::{Workspace, ollama};

/// A request, the code with its one wrong line, and what must hold of it.
const BUGS: [[&str; 3]; 3] = [
    [
        "is_even must return True for even numbers",
        "def is_even(n):\n    return n % 2 == 1\n",
        "is_even(2) and not is_even(3)",
    ],
    [
        "last must return the last item of the list",
        "def last(xs):\n    return xs[len(xs)]\n",
        "last([1, 2, 3]) == 3",
    ],
    ["add must return the sum", "def add(a, b):\n    return a - b\n", "add(2, 3) == 5"],
];

#[test]
#[ignore = "needs Ollama and Python"]
fn the_files_change_only_if_a_real_model_makes_the_check_pass() {
    let server = ollama();
    for [request, code, holds] in BUGS {
        let workspace = Workspace::new();
        let source = workspace.root().join("lib.py");
        fs::write(&source, code).unwrap();
        let check = format!("from lib import *\nassert {holds}\n");
        fs::write(workspace.root().join("check.py"), check).unwrap();

        let mut holo =
            workspace.holo(&["--json", "converge", request, "--verify=python3 check.py"]);
        holo.args(["--model", SMALL, "--endpoint", server.url(), "--temperature=0"]);
        let output = holo.args(["--rounds=2", "--max-tokens=160"]).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        println!("{request}: {} {:#}", report["status"], report["cycles"]);

        let mut python = Command::new("python3");
        let checked = python.arg("check.py").current_dir(workspace.root()).output().unwrap();
        let passes = checked.status.success();
        assert_eq!(report["converged"], passes, "{output:?}");
        assert_eq!(output.status.success(), passes);
        assert_eq!(fs::read_to_string(&source).unwrap() != code, passes);
        let lineage =
            workspace.json(0, &["converge", "--lineage", report["run"].as_str().unwrap()]);
        assert_eq!(lineage["cycles"], report["cycles"]);
    }
}
