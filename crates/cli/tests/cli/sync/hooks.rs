//! The sync that hooks start.

use std::thread;
use std::time::Duration;

use super::team::Hub;
use crate::support::{Repo, assert_has};

/// Waits for what happens in the background.
fn eventually(mut holds: impl FnMut() -> bool) {
    assert!((0..1200).any(|_| holds() || {
        thread::sleep(Duration::from_millis(50));
        false
    }));
}

fn start_session(repo: &Repo) -> String {
    repo.pipe(&["hook", "session-start", "--sync"], "{}").exits(0).stdout
}

#[test]
fn a_session_start_fills_a_fresh_clone_and_later_sends() {
    let hub = Hub::new();
    let (first, fresh) = (hub.member("The build uses make"), hub.join());
    first.ok(&["setup", "claude-code"]);
    first.ok(&["setup", "claude-code", "--sync"]);
    let settings = first.read(".claude/settings.json");
    assert_has(&settings, "holo hook session-start --sync");
    assert_has(&settings, "holo hook post-edit --sync");

    start_session(&fresh);
    eventually(|| fresh.run(&["list"]).stdout.contains("The build uses make"));

    let before = hub.tip();
    first.remember("The tests use pytest", &[]);
    start_session(&first);
    eventually(|| hub.tip() != before);
}

#[cfg(unix)]
#[test]
fn a_remote_that_does_not_answer_holds_up_no_session() {
    let repo = Hub::new().member("The build uses make");
    // It hangs until the test lets it go, which is after the hook has to have returned.
    let hang = "touch ../called; while [ -e ../hang ]; do sleep 0.1; done; false";
    repo.write("../hang", "");
    repo.git(&["config", "remote.origin.uploadpack", hang]);

    assert_has(&start_session(&repo), "The build uses make");
    eventually(|| repo.path("../called").exists());
    repo.remember("Work goes on", &[]);
    std::fs::remove_file(repo.path("../hang")).expect("it is let go");
}
