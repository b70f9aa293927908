//! A process together with whatever it starts.

use std::io;
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

/// Kills each process whose environment has the entry `$1`, where `/proc` can tell. One that was
/// forking meanwhile has left another, so it looks again.
#[cfg(unix)]
const SWEEP: &str = r#"
for round in 1 2 3 4 5; do
    found=$(grep -lszxF -e "$1" /proc/[0-9]*/environ)
    [ -n "$found" ] || break
    for file in $found; do
        file=${file#/proc/}
        kill -s KILL "${file%/environ}"
    done
done
"#;

/// A process that is killed when this is dropped.
///
/// On Unix its whole process group goes with it, even if this process is killed first. On Linux,
/// if it is stopped before its end, so do the descendants that left the group.
#[derive(Debug)]
pub struct Group {
    pub(crate) leader: Child,
    watchdog: Option<Child>,
    /// An entry in the environment of this group alone, which its descendants inherit.
    mark: String,
    is_stopped: bool,
}

impl Group {
    /// Starts `command` as the leader of a new group.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        command.process_group(0);
        let variable = unique_variable();
        let leader = command.env(&variable, "1").spawn()?;
        let mark = format!("{variable}=1");
        Ok(Self { watchdog: watchdog(&leader, &mark), leader, mark, is_stopped: false })
    }

    /// The leader's three streams, if all were piped and have not been taken.
    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        let Child { stdin, stdout, stderr, .. } = &mut self.leader;
        Some((stdin.take()?, stdout.take()?, stderr.take()?))
    }

    /// How the leader ended, if it has. The rest of the group is then stopped, since it could keep
    /// the pipes open.
    pub fn try_finish(&mut self) -> io::Result<Option<ExitStatus>> {
        Ok(self.leader.try_wait()?.inspect(|_| self.stop()))
    }

    /// Kills all of it, and waits for the leader.
    pub fn stop(&mut self) {
        // Once the group is empty its id can be reused, so it is signalled only once.
        if std::mem::replace(&mut self.is_stopped, true) {
            return;
        }
        // A daemon that a finished command meant to leave, such as a build server, may stay.
        let was_running = matches!(self.leader.try_wait(), Ok(None));
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        }
        for child in self.watchdog.iter_mut().chain([&mut self.leader]) {
            let _ = child.kill();
            let _ = child.wait();
        }
        if was_running {
            sweep(&self.mark);
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.stop();
    }
}

fn unique_variable() -> String {
    static STARTED: AtomicU64 = AtomicU64::new(0);
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    format!("HOLO_GROUP_{}_{time}_{}", std::process::id(), STARTED.fetch_add(1, Ordering::Relaxed))
}

/// Joins the group of `leader`, and kills it once its own input closes: when this process dies.
#[cfg(unix)]
fn watchdog(leader: &Child, mark: &str) -> Option<Child> {
    let script = format!("trap '' HUP INT TERM TTIN TTOU; read -r line {SWEEP} kill -s KILL 0");
    let mut shell = shell(&script, mark);
    shell.process_group(leader.id().try_into().ok()?);
    shell.stdin(std::process::Stdio::piped()).spawn().ok()
}

#[cfg(unix)]
fn sweep(mark: &str) {
    let _ = shell(SWEEP, mark).status();
}

#[cfg(unix)]
fn shell(script: &str, argument: &str) -> Command {
    use std::process::Stdio;

    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script, "sh", argument]);
    shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    shell
}

#[cfg(not(unix))]
fn watchdog(_: &Child, _: &str) -> Option<Child> {
    None
}

#[cfg(not(unix))]
fn sweep(_: &str) {}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::process::Stdio;

    use super::*;

    #[test]
    fn the_group_ends_when_its_owner_is_gone_without_a_drop() {
        let mut command = Command::new("sh");
        command.args(["-c", "sleep 600 & wait"]).stdout(Stdio::piped());
        let mut group = Group::spawn(&mut command).unwrap();
        // This is all that the watchdog sees of its owner's death.
        drop(group.watchdog.as_mut().unwrap().stdin.take());
        // The pipe ends once both the shell and the sleep have.
        io::read_to_string(group.leader.stdout.take().unwrap()).unwrap();
        assert!(!group.leader.wait().unwrap().success());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_descendant_that_left_the_group_is_stopped_with_it() {
        use std::io::{BufRead, BufReader};

        for is_owner_killed in [true, false] {
            let mut command = Command::new("sh");
            command.args(["-c", "setsid sh -c 'echo left; sleep 600' & wait"]);
            let mut group = Group::spawn(command.stdout(Stdio::piped())).unwrap();
            let mut output = BufReader::new(group.leader.stdout.take().unwrap()).lines();
            assert_eq!(output.next().unwrap().unwrap(), "left");
            if is_owner_killed {
                drop(group.watchdog.as_mut().unwrap().stdin.take());
            } else {
                group.stop();
            }
            assert!(output.next().is_none());
        }
    }
}
