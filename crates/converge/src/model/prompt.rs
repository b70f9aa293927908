//! Writes the prompt. It is one message, with the request last, where a small model heeds it most.

use std::fmt::{self, Display, Formatter};

use super::redaction::Redactor;
use super::relevance::ShownFile;
use crate::{Attempt, Failure, Plan};

/// Files up to this size are asked for whole: small models get replacements wrong.
const SHORT_FILE: usize = 2000;
const RECENT_ATTEMPTS: usize = 3;

const WHOLE_FILES: &str = "Reply with each file that you change: its path on one line, then its \
    whole new content in a fenced block.";
const REPLACEMENTS: &str = "Reply with one block for each change. The lines to find must stand \
    exactly once in the file; for a new file, leave them out. To see another file, name it.\n\n\
    path/of/the/file\n<<<<<<< SEARCH\nthe lines to find\n=======\nthe new lines\n>>>>>>> REPLACE";

pub(crate) struct Prompt<'a> {
    pub(crate) request: &'a str,
    pub(crate) plan: &'a Plan,
    pub(crate) context: &'a Redacted,
    /// What a person answered.
    pub(crate) advice: Option<&'a str>,
    pub(crate) files: &'a [ShownFile],
    pub(crate) failure: &'a Failure,
    /// The most bytes of an undone attempt.
    pub(crate) room: usize,
    pub(crate) last_attempt: Option<&'a Attempt>,
}

/// The parts of a prompt that could quote an ignored file, with any such quotation withheld.
pub(crate) struct Redacted {
    memory: String,
    output: String,
    attempts: String,
}

impl Redacted {
    /// `output` is cut to `room` bytes. What the user `typed` is no secret.
    pub(crate) fn new(
        redactor: &Redactor,
        typed: &str,
        memory: &str,
        output: &str,
        attempts: &[Attempt],
        room: usize,
    ) -> Self {
        let recent = &attempts[attempts.len().saturating_sub(RECENT_ATTEMPTS)..];
        let describe = |attempt: &Attempt| format!("Your attempt {}: {attempt}\n\n", attempt.round);
        let parts =
            [memory.to_owned(), start_and_end(output, room), recent.iter().map(describe).collect()];
        // They go as one text, since each costs a reading of every ignored file.
        let redacted = redactor.redact(&parts.join("\n"), typed);
        let mut lines = redacted.split('\n');
        let [memory, output, attempts] = parts.map(|part| {
            lines.by_ref().take(part.split('\n').count()).collect::<Vec<_>>().join("\n")
        });
        Self { memory, output, attempts }
    }
}

pub(crate) fn for_edits(prompt: &Prompt) -> String {
    let is_short =
        |file: &ShownFile| file.is_protected || file.is_whole && file.text.len() <= SHORT_FILE;
    let form = if prompt.files.iter().all(is_short) { WHOLE_FILES } else { REPLACEMENTS };
    format!("{prompt}Fix the code so that the command passes. Leave the tests alone. {form}\n")
}

pub(crate) fn for_plan(prompt: &Prompt) -> String {
    format!("{prompt}Do not write code yet. Reply with a short numbered list of steps.\n")
}

impl Display for Prompt<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Redacted { memory, output, attempts } = self.context;
        if !memory.is_empty() {
            writeln!(f, "{}\n", memory.trim_end())?;
        }
        for ShownFile { path, text, is_whole, is_protected } in self.files {
            let part = if *is_whole { "" } else { " (a part)" };
            let protected = if *is_protected { " (read only)" } else { "" };
            writeln!(f, "{path}{part}{protected}\n{}", Fenced(text))?;
        }
        let Failure { step, command, ending, .. } = self.failure;
        writeln!(f, "The command `{command}` {ending}:\n{}", Fenced(output))?;
        f.write_str(attempts)?;
        if let Some(last) = self.last_attempt.filter(|last| !last.kept && !last.diff.is_empty()) {
            let diff = start_and_end(&last.diff, self.room);
            writeln!(f, "It was this; try something else:\n{}", Fenced(&diff))?;
        }
        self.advice.iter().try_for_each(|advice| writeln!(f, "A person advises: {advice}\n"))?;
        writeln!(f, "Request: {}\n", self.request)?;
        write!(f, "{}", self.plan)?;
        step.iter().try_for_each(|step| writeln!(f, "Work on step {step} now.\n"))
    }
}

/// Text in a fence that nothing in it can close.
struct Fenced<'a>(&'a str);

impl Display for Fenced<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let longest = self.0.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        writeln!(f, "{fence}\n{}\n{fence}", self.0.trim_end_matches('\n'))
    }
}

/// The start and the end of `text`: compilers put what matters first, and test runners last.
fn start_and_end(text: &str, room: usize) -> String {
    if text.len() <= room {
        return text.to_owned();
    }
    let (head, tail) = (room / 3, text.len() - room * 2 / 3);
    let (head, tail) = (text.floor_char_boundary(head), text.ceil_char_boundary(tail));
    format!("{}...\n...{}", &text[..head], &text[tail..])
}
