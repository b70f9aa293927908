//! Finds out which process holds a lock, to tell a person who waits for it.

use std::path::Path;
use std::{env, fmt, fs, process};

/// The options of `holo` that may stand before its command, and take a value.
const OPTIONS_WITH_A_VALUE: [&str; 3] = ["-C", "--store", "--file"];

/// The process that holds a lock, as far as that can be told. It displays as its id and command,
/// without the arguments, which may hold a private note or a password.
#[derive(Debug, Clone)]
pub struct Holder(Option<String>);

impl Holder {
    /// Asks the system, which also knows readers and other programs; or else the lock's file.
    pub(crate) fn of(lock: &Path) -> Self {
        let signed = || Some(fs::read_to_string(lock).ok()?.lines().next()?.to_owned());
        let is_signature = |line: &String| line.starts_with("process ") && line.is_ascii();
        Self(listed_by_the_kernel(lock).or_else(|| signed().filter(is_signature)))
    }

    /// What this process writes in the file of a lock that it holds alone.
    pub(crate) fn signature() -> String {
        let arguments = env::args_os().map(|argument| argument.to_string_lossy().into_owned());
        describe(process::id(), arguments) + "\n"
    }
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_deref().unwrap_or("another process"))
    }
}

#[cfg(target_os = "linux")]
fn listed_by_the_kernel(lock: &Path) -> Option<String> {
    let inode = format!(":{}", std::os::unix::fs::MetadataExt::ino(&lock.metadata().ok()?));
    // A holder's line reads `1: FLOCK ADVISORY WRITE 4242 08:01:1234 0 EOF`; a waiter's has `->`.
    fs::read_to_string("/proc/locks").ok()?.lines().find_map(|line| {
        let [_, "FLOCK", _, _, pid, file, ..] = line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let pid: u32 = pid.parse().ok().filter(|_| file.ends_with(&inode))?;
        let command = fs::read(format!("/proc/{pid}/cmdline")).ok()?;
        Some(describe(pid, String::from_utf8_lossy(&command).split('\0').map(str::to_owned)))
    })
}

#[cfg(not(target_os = "linux"))]
fn listed_by_the_kernel(_: &Path) -> Option<String> {
    None
}

fn describe(pid: u32, mut arguments: impl Iterator<Item = String>) -> String {
    let program = arguments.next().unwrap_or_default();
    let mut command = Path::new(&program).file_name().unwrap_or_default().display().to_string();
    while let Some(argument) = arguments.next() {
        if OPTIONS_WITH_A_VALUE.contains(&argument.as_str()) {
            arguments.next();
        } else if !argument.starts_with('-') {
            if argument.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-') {
                command = format!("{command} {argument}");
            }
            break;
        }
    }
    format!("process {pid} ({})", command.trim_end().escape_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_program_and_its_command_are_shown() {
        for (line, shown) in [
            ("/bin/holo --json remember secret", "holo remember"),
            ("holo -C work --store postgres://me:pw@db import -", "holo import"),
            ("flock /tmp/lock sleep", "flock"),
        ] {
            let arguments = line.split(' ').map(str::to_owned);
            assert_eq!(describe(7, arguments), format!("process 7 ({shown})"));
        }
    }
}
