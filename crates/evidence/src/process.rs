//! Starts a command in the workspace, without a shell.

use std::io;
use std::path::Path;
use std::process::Command;

use holo_git::HOOK_VARIABLES;
use holo_process::{Ending, Limits, supervise};

use crate::text::diff;

/// `program`, set to run in `dir` without the variables that tie git to another repository.
pub fn command(program: &str, args: &[String], dir: &Path) -> Command {
    // Platforms differ on where a relative program is looked for.
    let mut command = Command::new(match program {
        path if path.contains(std::path::is_separator) => dir.join(path),
        name => name.into(),
    });
    for variable in HOOK_VARIABLES {
        command.env_remove(variable);
    }
    command.args(args).current_dir(dir);
    command
}

/// Runs `program` in `dir`, and keeps only the last line that it prints.
pub(crate) fn run(
    program: &str,
    args: &[String],
    dir: &Path,
    limits: Limits,
) -> io::Result<(Ending, String)> {
    let (ending, tail) = supervise(command(program, args, dir), limits, &|| false)?;
    let last_line = tail.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    Ok((ending, diff::brief(last_line)))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn input_is_empty_and_the_last_line_is_kept() {
        let args = ["-c", "cat; seq 9000; echo broken >&2; echo; exit 3"].map(String::from);
        let limits = Limits { time: Duration::from_secs(30), output: 1 << 20 };
        let (ending, last_line) = run("sh", &args, Path::new("."), limits).unwrap();
        let Ending::Exited(status) = ending else { panic!("{ending:?}") };
        assert_eq!((status.code(), last_line.as_str()), (Some(3), "broken"));
    }
}
