//! A process together with whatever it starts.

use std::io;
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};

/// A process that is killed when this is dropped.
///
/// On Unix its whole process group goes with it, even if this process is killed first.
#[derive(Debug)]
pub struct Group {
    leader: Child,
    watchdog: Option<Child>,
    is_stopped: bool,
}

impl Group {
    /// Starts `command` as the leader of a new group.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        command.process_group(0);
        let leader = command.spawn()?;
        Ok(Self { watchdog: watchdog(&leader), leader, is_stopped: false })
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
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        }
        for child in self.watchdog.iter_mut().chain([&mut self.leader]) {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Joins the group of `leader`, and kills it once its own input closes: when this process dies.
#[cfg(unix)]
fn watchdog(leader: &Child) -> Option<Child> {
    use std::process::Stdio;

    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"]);
    shell.process_group(leader.id().try_into().ok()?);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}

#[cfg(not(unix))]
fn watchdog(_: &Child) -> Option<Child> {
    None
}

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
}
