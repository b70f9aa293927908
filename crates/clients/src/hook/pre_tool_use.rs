//! The pre-tool-use hook, which denies a guarded command unless a permit for it can be redeemed.
//! Unlike the other hooks, it also denies when something goes wrong.

use std::path::Path;

use holo_evidence::command_line;
use holo_ledger::Ledger;
use holo_permits::Pattern;
use holo_permits::shell::Script;
use holo_text::plain::{clip, line, quote};

use super::duplicates::Marker;
use super::{Call, Event, Reply};

/// A command is repeated to the agent only if it is this short, as a cut one would mislead.
const QUOTED_CHARS: usize = 1000;

/// With these an agent could lift a guard or permit itself, so any guard on a command covers them.
const SELF_PERMITTING: [&str; 7] = [
    "holo guard remove",
    "holo key new",
    "holo permit issue",
    "holo setup --remove",
    "holo trust add",
    "export HOLO_CONFIG_DIR*",
    "unset HOLO_CONFIG_DIR",
];

/// `npx` and `uvx` take the package's name for the command's, perhaps with a version.
const PACKAGE: &str = "holo-invariant* ";

/// A command that a guard covers.
#[derive(Debug)]
pub struct Guarded<'a> {
    call: &'a Call,
    pattern: &'a str,
    /// What a permit must be for.
    argv: Vec<String>,
}

impl<'a> Guarded<'a> {
    /// The command in `call`, if one of `patterns` covers it. An invalid pattern covers everything.
    pub fn find(call: &'a Call, patterns: &'a [String]) -> Option<Self> {
        let text = call.command()?;
        let covers =
            |pattern: &str| pattern.parse().map_or(true, |parsed: Pattern| parsed.covers(&text));
        let covers_or_by_package =
            |pattern: &&str| covers(pattern) || covers(&pattern.replacen("holo ", PACKAGE, 1));
        let mut implied = SELF_PERMITTING.into_iter().filter(|_| !patterns.is_empty());
        let given = patterns.iter().map(String::as_str).find(|pattern| covers(pattern));
        let pattern = given.or_else(|| implied.find(covers_or_by_package))?;
        // Whatever else is on the line could change what runs, so a permit covers all of it.
        let argv = match Script::read(&text).literal() {
            Some(argv) => argv.to_vec(),
            None => vec!["sh".into(), "-c".into(), text],
        };
        Some(Self { call, pattern, argv })
    }

    /// Spends a permit kept for exactly this command, or else gives the denial.
    /// `open` gives the ledger as seen from the directory that the command would run in.
    pub fn redeem(&self, open: impl FnOnce(&Path) -> Result<Ledger, String>) -> Result<(), Reply> {
        let redeem = |ledger: Ledger| {
            let mut spent = Marker::open(&ledger, self.call, Event::PreToolUse);
            if !spent.is_set() {
                ledger
                    .permits()
                    .redeem_to_run(&self.argv, None)
                    .map_err(|error| error.to_string())?;
                spent.set();
            }
            Ok(())
        };
        let redeemed = open(&self.call.command_dir()).and_then(redeem);
        redeemed.map_err(|cause| self.denial(&cause))
    }

    /// Denies it for `cause`, and says how it could be allowed.
    pub fn denial(&self, cause: &str) -> Reply {
        if SELF_PERMITTING.contains(&self.pattern) {
            let reason = format!(
                "holo: the user has guarded some commands, so only the user runs {}, in a terminal \
                of their own.",
                quote(self.pattern)
            );
            return Reply::deny(self.call, &reason);
        }
        let command = Some(command_line(&self.argv)).filter(|text| text.len() <= QUOTED_CHARS);
        let command = command.unwrap_or_else(|| "COMMAND".to_owned());
        let reason = format!(
            "holo: the user has guarded commands like {}, and this one is not permitted: {}. \
            The user can allow it once by running, in the same directory:\n\
            holo permit issue -- {command}\n\
            The same command then passes. With a permit file, `holo run --permit FILE -- COMMAND` runs it.",
            quote(&clip(self.pattern, 200)),
            line(&clip(cause, 300)),
        );
        Reply::deny(self.call, &reason)
    }
}
