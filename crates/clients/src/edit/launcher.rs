//! How an entry starts holo on a machine where it is not installed.

use std::path::Path;

use super::{PROGRAM, hook_command, is_holo};

/// The folder of holo's copy of itself, from the home directory. No variable moves it, because the
/// entries that name it are the same for a whole team.
pub(crate) const COPY_DIR: &str = ".local/share/holo/bin";

/// Clients differ in which variables they expand in a server's entry, so a shell does that.
pub(crate) const SHELL: &str = "sh";

/// What stands in an entry in place of the bare name `holo`.
pub(crate) struct Launcher {
    /// In a line for a shell.
    line: String,
    /// Where the client runs a program with a list of arguments.
    pub(super) program: String,
    pub(super) args: Vec<String>,
}

/// What an entry starts.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Program(String),
    /// The `holo` on the `PATH`, or else the copy.
    HoloOrCopy,
}

impl Launcher {
    /// One that reaches the `copy` on this platform.
    pub(crate) fn new(copy: &Path) -> Self {
        if cfg!(windows) { Self::by_path(copy) } else { Self::portable() }
    }

    /// Looks in the copy's folder last, so that an installed holo wins, a teammate's or a later one.
    pub(super) fn portable() -> Self {
        let search = format!(r#"PATH="$PATH:$HOME/{COPY_DIR}""#);
        let script = format!(r#"{search} exec {PROGRAM} "$@""#);
        Self {
            line: format!("{search} {PROGRAM}"),
            program: SHELL.to_owned(),
            args: vec!["-c".to_owned(), script, PROGRAM.to_owned()],
        }
    }

    /// On Windows each client has a shell of its own, and a path is all that they have in common.
    fn by_path(copy: &Path) -> Self {
        let program = copy.display().to_string().replace('\\', "/");
        Self { line: shell_words::quote(&program).into_owned(), program, args: Vec::new() }
    }

    /// `line` by way of this launcher, if it starts with the bare name.
    pub(super) fn rewrite(&self, line: &str) -> Option<String> {
        let args = line.strip_prefix(PROGRAM)?.strip_prefix(' ')?;
        Some(format!("{} {args}", self.line))
    }

    pub(super) fn words(&self) -> Vec<String> {
        [&self.program].into_iter().chain(&self.args).cloned().collect()
    }
}

impl Target {
    /// What a program and its arguments start, and the arguments that it gets.
    pub(super) fn of_words(words: &[String]) -> Option<(Self, &[String])> {
        if let Some(args) = words.strip_prefix(&Launcher::portable().words()[..]) {
            return Some((Self::HoloOrCopy, args));
        }
        let (program, args) = words.split_first()?;
        Some((Self::Program(program.clone()), args))
    }

    /// What a line for a shell starts.
    pub(super) fn of_line(line: &str) -> Option<Self> {
        if line.starts_with(&Launcher::portable().line) {
            return Some(Self::HoloOrCopy);
        }
        Self::of_words(&hook_command::words(line)).map(|(target, _)| target)
    }

    pub(super) fn is_holo(&self) -> bool {
        match self {
            Self::Program(program) => is_holo(program),
            Self::HoloOrCopy => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bare_name_is_replaced() {
        let launcher = Launcher::portable();
        let line = launcher.rewrite("holo -C api hook prompt").unwrap();
        assert_eq!(line, r#"PATH="$PATH:$HOME/.local/share/holo/bin" holo -C api hook prompt"#);
        assert_eq!(Target::of_line(&line), Some(Target::HoloOrCopy));
        for kept in [&*line, "/opt/holo hook prompt", "holo-wrapper hook prompt"] {
            assert_eq!(launcher.rewrite(kept), None);
        }
    }

    #[test]
    fn a_windows_path_is_written_so_that_no_shell_takes_it_for_escapes() {
        let launcher = Launcher::by_path(Path::new(r"C:\Users\me\holo.exe"));
        let line = launcher.rewrite("holo hook prompt").unwrap();
        assert_eq!(line, "C:/Users/me/holo.exe hook prompt");
        assert_eq!(Target::of_line(&line), Some(Target::Program(launcher.program)));
    }
}
