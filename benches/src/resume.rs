//! Times `holo resume` against `git status`, which also has to look at every file.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::measure::{Sample, Target, interleave, print_row};
use crate::repository::{Repository, source_path};

/// Five citations a file: all of it, one line, three lines and two definitions.
const SELECTORS: [&str; 5] = ["", ":2", ":5-7", "::handler_3", "::handler_9"];
const ROUNDS: usize = 31;

pub(crate) fn warm(holo: &Path, files: usize) -> Result<()> {
    let (usual, tenfold) =
        (cited_tree(holo, files, files, 1)?, cited_tree(holo, files, files, 10)?);
    let claims = files * SELECTORS.len();
    let name = format!("`resume`, {claims} claims over {files} files");
    let samples = interleave(ROUNDS, |_| resume(&usual), |_| usual.git("status"))?;
    print_row(&name, "`git status`", samples, Target::AtMost(10.0));
    let samples = interleave(7, |_| resume(&tenfold), |_| resume(&usual))?;
    print_row("the same with ten times the claims", "the row above", samples, Target::AtMost(10.0));

    (0..files).step_by(20).try_for_each(|n| write(&usual, n, 1))?;
    settle(&usual)?;
    ensure!(usual.json(&["resume"])?["recheck"][0].is_object(), "nothing went stale");
    let samples = interleave(ROUNDS, |_| resume(&usual), |_| usual.git("status"))?;
    print_row(&format!("{name}, 5% of them edited"), "`git status`", samples, Target::AtMost(10.0));
    Ok(())
}

/// Each switch rewrites a tenth of the files, and moves one in a hundred of the cited ones.
pub(crate) fn after_switch(holo: &Path, cited: usize, files: usize) -> Result<()> {
    let tree = cited_tree(holo, cited, files, 1)?;
    tree.git("switch -qc other")?;
    (0..files).step_by(10).try_for_each(|n| write(&tree, n, 1))?;
    for n in (1..cited).step_by(100) {
        fs::rename(tree.path(&source_path(n)), tree.path(&format!("moved_{n}.py")))?;
    }
    tree.git("add -A")?;
    tree.git("commit -qm other")?;
    let there_and_back = || {
        tree.git("switch -q main")?;
        resume(&tree)?;
        tree.git("switch -q other")
    };
    let samples = interleave(
        3,
        |_| there_and_back().and_then(|_| resume(&tree)),
        |_| there_and_back().and_then(|_| tree.git("status")),
    )?;
    let name = format!(
        "`resume`, {} claims in {files} files, just after a switch",
        cited * SELECTORS.len()
    );
    print_row(&name, "`git status`, likewise", samples, Target::None);
    Ok(())
}

fn resume(tree: &Repository) -> Result<Sample> {
    tree.holo(&["resume"])
}

/// A committed tree of `files`, with `copies` claims for each selector in the first `cited` of them.
fn cited_tree(holo: &Path, cited: usize, files: usize, copies: usize) -> Result<Repository> {
    let tree = Repository::new(holo)?;
    (0..files).try_for_each(|n| write(&tree, n, 0))?;
    tree.git("add -A")?;
    tree.git("commit -qm files")?;
    let targets = (0..cited).flat_map(|n| SELECTORS.map(|selector| source_path(n) + selector));
    let notes = targets.flat_map(|cite| std::iter::repeat_n(cite, copies)).enumerate().map(|(n, cite)| {
        json!({"text": format!("Handler {n} checks the request before it touches the database"), "cite": [cite]})
    });
    tree.import(notes)?;
    settle(&tree)?;
    Ok(tree)
}

/// Neither git nor holo trusts the stamp of a file that has only just been written.
fn settle(tree: &Repository) -> Result<()> {
    thread::sleep(Duration::from_millis(2100));
    tree.git("status")?;
    resume(tree).map(drop)
}

/// Twenty functions, of which `edit` changes the fourth.
fn write(tree: &Repository, n: usize, edit: usize) -> Result<()> {
    let function = |f: usize| {
        let limit = n * 100 + f + if f == 3 { edit * 50 } else { 0 };
        format!(
            "def handler_{f}(request):\n    check(request, limit={limit})\n    return save(request, {f})\n\n"
        )
    };
    fs::create_dir_all(tree.path(&format!("src/{}", n / 20)))?;
    Ok(fs::write(tree.path(&source_path(n)), (0..20).map(function).collect::<String>())?)
}
