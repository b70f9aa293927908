//! The output of a verifier that failed, and a signature that shows whether a failure is new.

use std::{env, fmt};

use holo_identity::Digest;
use holo_text::credential;
use holo_text::plain::clip;
use serde::Serialize;

/// Stands in for text that may be secret.
pub(crate) const WITHHELD: &str = "[withheld]";
/// How cargo begins lines that depend on what it had built before.
const PROGRESS: [&str; 7] =
    ["Compiling ", "Finished ", "Download", "Updating ", "Locking ", "Blocking ", "Adding "];
/// How pytest and go begin the lines that they add when asked to name every test.
const ROLL_CALL: [&str; 3] = ["PASSED ", "=== RUN ", "--- PASS: "];
/// How much of the output's end is kept.
const TAIL_BYTES: usize = 64 << 10;
/// Words that mark the line most worth quoting, best first.
const FAILURE_WORDS: [&str; 5] = ["assert", "error", "fail", "expected", "not ok"];

/// A verifier that did not pass.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The step of the plan that it checks, unless it is the final verifier.
    pub step: Option<String>,
    /// The command.
    pub command: String,
    /// How it ended, such as `exited 1`.
    pub ending: String,
    /// The end of what it printed, less any line that looks like a credential.
    pub output: String,
}

impl Failure {
    pub(crate) fn new(step: Option<String>, command: String, ending: String, output: &str) -> Self {
        let output: String =
            output.split_inclusive('\n').filter(|line| !is_progress(line)).collect();
        let output = without_secret_variables(&output);
        let tail = &output[output.ceil_char_boundary(output.len().saturating_sub(TAIL_BYTES))..];
        let mut output: String = (tail.lines())
            .flat_map(|line| [credential::find(line).map_or(line, |_| WITHHELD), "\n"])
            .collect();
        // A private key is recognised by its first line, but the rest is just as secret.
        if output.contains(WITHHELD) && output.contains("PRIVATE KEY-----") {
            output = format!("{WITHHELD}\n");
        }
        Self { step, command, ending, output }
    }

    /// Equal for two failures that differ only in times, addresses, line numbers and order.
    pub(crate) fn signature(&self) -> Digest {
        let mut lines: Vec<_> = self.output.lines().map(without_varying_numbers).collect();
        lines.sort();
        lines.dedup();
        Digest::of(format!("{}\n{}\n{}", self.command, self.ending, lines.join("\n")).as_bytes())
    }

    fn headline(&self) -> Option<&str> {
        let lines = || self.output.lines().map(str::trim).filter(|line| !line.is_empty());
        let with = |word: &&str| lines().rfind(|line| line.to_lowercase().contains(word));
        FAILURE_WORDS.iter().find_map(with).or_else(|| lines().next_back())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.step.iter().try_for_each(|step| write!(f, "the check of step {step} "))?;
        f.write_str(&self.ending)?;
        self.headline().iter().try_for_each(|line| write!(f, ": {}", clip(line, 160)))
    }
}

/// The verifier inherits the environment, and may print a value with no name to know it by.
fn without_secret_variables(output: &str) -> String {
    let mut output = output.to_owned();
    for (name, value) in env::vars_os() {
        let value = value.to_string_lossy();
        if credential::find(&format!("{}={value}", name.display())).is_some() {
            output = output.replace(&*value, WITHHELD);
        }
    }
    output
}

fn is_progress(line: &str) -> bool {
    let starts = |word: &&str| line.trim_start().starts_with(word);
    line.starts_with(' ') && PROGRESS.iter().any(starts) || ROLL_CALL.iter().any(starts)
}

/// `line` without the numbers that vary from run to run. Small counts and values stay.
fn without_varying_numbers(line: &str) -> String {
    let (mut kept, mut rest) = (String::new(), line);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        kept.push_str(&rest[..start]);
        rest = &rest[start..];
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '.').unwrap_or(rest.len());
        let is_count = end < 4 && rest[..end].bytes().all(|byte| byte.is_ascii_digit());
        let is_line_number = kept.ends_with(':') || kept.ends_with("line ");
        if is_count && !is_line_number && !rest[end..].starts_with(" ms") {
            kept.push_str(&rest[..end]);
        }
        rest = &rest[end..];
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(output: &str) -> Failure {
        Failure::new(None, "test".into(), "exited 1".into(), output)
    }

    #[test]
    fn a_signature_ignores_noise_but_not_counts() {
        let first = failure("   Compiling a\na.py:3: at 0x7f3a\nb ok\n2 failed in 0.31s (4411)");
        let again = failure("b ok\na.py:14: at 0x55e0\n2 failed in 1.02s (4519)");
        let fewer = failure("b ok\na.py:14: at 0x55e0\n1 failed in 1.02s (4519)");
        assert_eq!(first.signature(), again.signature());
        assert_ne!(first.signature(), fewer.signature());
    }

    #[test]
    fn a_credential_is_not_repeated() {
        let token = format!("error: ghp_{}", "aB3dE6gH9".repeat(4));
        assert_eq!(failure(&format!("one\n{token}")).output, "one\n[withheld]\n");
    }
}
