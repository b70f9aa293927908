//! Plays a page's `console` blocks in one scratch repository.
//! docs/design/contributing.md has the notation.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::env;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::support::{HOLO, Repo, Run};

static ID: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b[0-9a-f]{8,64}\b").expect("a valid pattern"));

struct Step<'a> {
    command: &'a str,
    /// `None` for a hidden step, whose output does not matter.
    output: Option<Vec<&'a str>>,
}

/// The ids that a page shows, and those that this run made in their place.
#[derive(Default)]
struct Ids(BTreeMap<String, String>);

/// Returns how many commands ran, or else the first difference.
pub(super) fn play(page: &str) -> Result<usize, String> {
    let steps = steps(page);
    if steps.is_empty() {
        return Ok(0);
    }
    let (repo, mut ids) = (Repo::without_store(), Ids::default());
    let inherited = env::var_os("PATH").unwrap_or_default();
    let ours = Path::new(HOLO).parent().map(Path::to_owned);
    let path = env::join_paths(ours.into_iter().chain(env::split_paths(&inherited)));
    let path = path.expect("a search path");
    for Step { command, output } in &steps {
        let script = format!("exec 2>&1; {}", ids.fill(command));
        let run = Run::of(repo.program("sh").args(["-c", &script]).env("PATH", &path), b"");
        let exit = command.split_once("# exit ").and_then(|(_, rest)| rest.get(..1)?.parse().ok());
        let as_shown = output.as_ref().is_none_or(|output| ids.learn(output, &run.stdout));
        if run.exit != exit.or(Some(0)) || !as_shown {
            return Err(format!("`{command}` exited {:?} and printed\n{}", run.exit, run.stdout));
        }
    }
    Ok(steps.len())
}

fn steps(page: &str) -> Vec<Step<'_>> {
    let (mut steps, mut inside) = (Vec::new(), false);
    for line in page.lines() {
        if line.starts_with("```") {
            inside = line == "```console";
        } else if let Some(command) = line.strip_prefix("<!-- $ ") {
            steps.push(Step { command: command.trim_end_matches("-->"), output: None });
        } else if let Some(command) = line.strip_prefix("$ ").filter(|_| inside) {
            steps.push(Step { command, output: Some(Vec::new()) });
        } else if inside && let Some(Step { output: Some(output), .. }) = steps.last_mut() {
            output.push(line);
        }
    }
    steps
}

impl Ids {
    fn fill(&self, text: &str) -> String {
        let actual = |id: &Captures| self.0.get(&id[0]).map_or(&id[0], String::as_str).to_owned();
        ID.replace_all(text, actual).into_owned()
    }

    /// Whether `printed` is what is `shown`, once each new id has taken the value in its place.
    fn learn(&mut self, shown: &[&str], printed: &str) -> bool {
        let lines = printed.lines().map(str::trim_end).filter(|line| !line.is_empty());
        let printed: String = lines.flat_map(|line| [line, "\n"]).collect();
        let (pattern, new) = self.pattern(shown);
        let Some(found) = pattern.captures(&printed) else { return false };
        let values = found.iter().skip(1).flatten().map(|value| value.as_str().to_owned());
        self.0.extend(new.into_iter().zip(values));
        // An id that is shown twice must have stood for the same one.
        self.pattern(shown).0.is_match(&printed)
    }

    /// A pattern with a group for each id that is not known yet, and those ids.
    fn pattern(&self, shown: &[&str]) -> (Regex, Vec<String>) {
        let mut new = Vec::new();
        let mut line = |line: &str| {
            if line == "..." {
                return r"(?:.*\n)*?".to_owned();
            }
            let id = |id: &Captures| {
                self.0.get(&id[0]).cloned().unwrap_or_else(|| {
                    new.push(id[0].to_owned());
                    format!("([0-9a-f]{{{}}})", id[0].len())
                })
            };
            ID.replace_all(&regex::escape(line), id).replace('…', ".*") + r"\n"
        };
        let lines = shown.iter().map(|line| line.trim_end()).filter(|line| !line.is_empty());
        let pattern: String = lines.map(&mut line).collect();
        (Regex::new(&format!(r"\A{pattern}\z")).expect("an escaped pattern"), new)
    }
}

#[test]
fn a_wrong_line_id_or_exit_status_fails() {
    let play =
        |block: &str| play(&format!("<!-- $ echo 12ab12ab >id -->\n```console\n{block}\n```"));
    assert_eq!(play("$ cat id id\ncafe0001\ncafe0001\n$ grep -c cafe0001 id\n1"), Ok(3));
    assert_eq!(play("$ seq 3; echo a b c; false  # exit 1\n...\na … c"), Ok(2));
    assert!(play("$ seq 3\n1\n3").is_err());
    assert!(play("$ echo 34cd34cd | cat id -\ncafe0001\ncafe0001").is_err());
    assert!(play("$ false").is_err());
}
