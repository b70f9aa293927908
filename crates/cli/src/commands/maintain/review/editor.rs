//! Rewording a group's claims in the person's editor, all in one file.

use std::fmt::Write;
use std::io;
use std::process::Command;

use holo_codes::ErrorCode;
use holo_ledger::review::{Answer, Choice, Group, Item};

use crate::config::variable;
use crate::failure::Failure;
use crate::input::read_text;

const USUAL_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

const INSTRUCTIONS: &str = "Reword the text under each line of equals signs, then save and quit.\n\
    A claim whose text is empty or unchanged stays as it is.\n\
    Everything above the first of those lines is ignored.";

/// The file to start from: each claim's draft, or else its text.
pub(super) fn form(group: &Group) -> String {
    let mut form = format!("{INSTRUCTIONS}\n\n{group}");
    for item in &group.claims {
        let text = item.draft().or(item.claim.text.as_deref()).unwrap_or_default();
        let _ = write!(form, "\n{}\n{text}\n", marker(item));
    }
    form
}

/// `form` as the person saved it.
pub(super) fn edit(form: &str) -> Result<String, Failure> {
    let named = variable("VISUAL").or_else(|| variable("EDITOR"));
    let editor = named.map_or(USUAL_EDITOR.into(), |name| name.to_string_lossy().into_owned());
    let failed = |why: &dyn ToString| {
        let message = format!("the editor {editor:?} failed: {}", why.to_string());
        Failure::environment(ErrorCode::CannotRun, message)
            .with_hint("nothing was changed; VISUAL or EDITOR names the editor")
    };
    let words = shell_words::split(&editor).map_err(|error| failed(&error))?;
    let (program, arguments) = words.split_first().ok_or_else(|| failed(&"it is blank"))?;
    let run = || -> io::Result<_> {
        let file = tempfile::Builder::new().prefix("holo-review-").suffix(".txt").tempfile()?;
        let path = file.into_temp_path();
        std::fs::write(&path, form)?;
        Ok((Command::new(program).args(arguments).arg(&path).status()?, path))
    };
    match run().map_err(|error| failed(&error))? {
        (status, path) if status.success() => read_text(&path),
        (status, _) => Err(failed(&status)),
    }
}

/// An answer for each claim of `group` that `saved` rewords.
pub(super) fn answers(group: &Group, saved: &str) -> Vec<(Group, Answer)> {
    let markers: Vec<_> = group.claims.iter().map(marker).collect();
    let is_marker = |line: &&str| markers.iter().any(|marker| marker == line.trim());
    let answer = |single: Group| {
        let (item, own) = (&single.claims[0], marker(&single.claims[0]));
        let after = saved.lines().skip_while(|line| line.trim() != own).skip(1);
        let text = after.take_while(|line| !is_marker(line)).collect::<Vec<_>>().join("\n");
        let text = text.trim();
        let reads_as =
            |other: Option<&str>| other.is_some_and(|other| other.trim().lines().eq(text.lines()));
        if text.is_empty() || reads_as(item.claim.text.as_deref()) {
            return None;
        }
        if reads_as(item.draft()) {
            return Some((single, Answer::new(Choice::Adopt)));
        }
        let mut answer = Answer::new(Choice::Correct);
        answer.text = Some(text.to_owned());
        Some((single, answer))
    };
    group.singles().filter_map(answer).collect()
}

fn marker(item: &Item) -> String {
    format!("======== {:.12} ========", item.claim.id)
}
