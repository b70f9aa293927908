//! Signing at a person's request: show exactly what is signed, then ask for the passphrase.

use std::path::{Path, PathBuf};

use clap::Args;
use holo_codes::ErrorCode;
use holo_keys::{KeyError, KeyFile, SigningKey, Zeroizing};
use holo_ledger::Ledger;
use holo_ledger::authority::{Permit, Terms};
use holo_permits::Envelope;
use holo_text::plain::line;

use crate::config::default_key;
use crate::context::Context;
use crate::failure::Failure;
use crate::input::{agrees, secret};
use crate::out_file::write_signed;
use crate::output::tell;
use crate::render::{BOLD, YELLOW, describe, field, indented, notes};

const PASSPHRASE_TRIES: usize = 3;

/// Which key signs. Flatten it into any command that does.
#[derive(Args, Default, PartialEq)]
pub(crate) struct Signer {
    /// The OpenSSH Ed25519 private key to sign with [default: the one `holo key new` made]
    #[arg(long, value_name = "PATH")]
    key: Option<PathBuf>,
    /// Read the key's passphrase from this file, or `-`, instead of asking
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
}

impl Signer {
    /// Signs a permit on `terms`. `description` tells the person what its target is, and is not kept.
    pub(crate) fn permit(
        &self,
        context: &Context,
        ledger: &Ledger,
        terms: &Terms,
        description: &str,
    ) -> Result<Permit, Failure> {
        let statement = ledger.permits().prepare(terms)?;
        let mut shown = describe(&statement);
        for given in &statement.given {
            let text = ledger.claim(&given.version.to_string())?.text.unwrap_or_default();
            shown += &field("", &format!("{:.8} says: {text}", given.version));
        }
        let key = self.unlock(context, &(indented("  ", description.lines()) + &shown))?;
        key.issue(&statement).map_err(Failure::from)
    }

    /// Shows `what` is about to be signed, and gets the person's consent and the key.
    /// `what` is printed as it is, so stored text in it must have been made plain.
    pub(crate) fn unlock(&self, context: &Context, what: &str) -> Result<SigningKey, Failure> {
        let path = self.key.clone().map_or_else(existing_default_key, Ok)?;
        let file = KeyFile::parse(&secret(&path)?).map_err(|error| {
            let message = format!("cannot sign with {}: {error}", path.display());
            Failure::bad_input(error.code(), message)
                .with_hint("name a private key made by `holo key new` or `ssh-keygen -t ed25519`")
        })?;
        tell(&format!("{BOLD}To be signed{BOLD:#}\n{what}{}", field("key", &file.public().id())));

        let unlocked = match &self.passphrase_file {
            Some(source) => file.unlock(&passphrase_in(source)?),
            None if file.is_locked() => ask_until_unlocked(&file, &path)?,
            // Typing a passphrase is consent. Without one, the person must still get to say no.
            None if context.is_interactive() && !agrees("Sign it? [y/N] ")? => {
                return Err(Failure::refused(ErrorCode::Declined, "nothing was signed")
                    .with_hint("run it again to sign"));
            }
            None => file.unlock(""),
        };
        unlocked.map_err(Failure::from)
    }
}

/// A warning, if what `envelope` holds would not count on this machine.
pub(crate) fn untrusted(ledger: &Ledger, envelope: &Envelope) -> Result<Vec<String>, Failure> {
    let trusted = ledger.trusted_keys()?;
    let strangers =
        envelope.signatures.iter().filter(|signature| trusted.get(&signature.keyid).is_none());
    Ok(strangers
        .map(|signature| format!("{} is not trusted here; see `holo trust add`", signature.keyid))
        .collect())
}

/// Asks at the terminal itself, so that no pipe can answer.
pub(crate) fn ask_passphrase(question: &str) -> Result<Zeroizing<String>, Failure> {
    rpassword::prompt_password(question).map(Zeroizing::new).map_err(|_| {
        let message = "there is no terminal at which to ask for the passphrase";
        Failure::bad_input(ErrorCode::NoTerminal, message)
            .with_hint("a person should run this in a terminal, or give --passphrase-file")
    })
}

/// The first line of a file.
pub(crate) fn passphrase_in(path: &Path) -> Result<Zeroizing<String>, Failure> {
    Ok(Zeroizing::new(secret(path)?.lines().next().unwrap_or_default().to_owned()))
}

fn ask_until_unlocked(
    file: &KeyFile,
    path: &Path,
) -> Result<Result<SigningKey, KeyError>, Failure> {
    let question = format!("Passphrase for {}: ", line(&path.display().to_string()));
    for _ in 1..PASSPHRASE_TRIES {
        match file.unlock(&ask_passphrase(&question)?) {
            Err(KeyError::WrongPassphrase) => tell("That is not the passphrase.\n"),
            unlocked => return Ok(unlocked),
        }
    }
    Ok(file.unlock(&ask_passphrase(&question)?))
}

fn existing_default_key() -> Result<PathBuf, Failure> {
    Some(default_key()?).filter(|path| path.exists()).ok_or_else(|| {
        Failure::bad_input(ErrorCode::NoKey, "there is no key to sign with")
            .with_hint("make one with `holo key new`, or name one with --key")
    })
}

/// Writes `permit` to `out`, or else keeps it for `kept_for`. Returns what to tell the user, and
/// the warnings among that.
pub(crate) fn hand_over(
    ledger: &Ledger,
    permit: &Permit,
    out: Option<&Path>,
    kept_for: &str,
) -> Result<(String, Vec<String>), Failure> {
    let warnings = untrusted(ledger, permit.envelope())?;
    let place = if let Some(path) = out {
        write_signed(path, permit.envelope())?;
        format!("is in {}", line(&path.display().to_string()))
    } else {
        ledger.permits().keep(permit)?;
        format!("is kept for {kept_for}")
    };
    Ok((
        format!("permit {YELLOW}{:.8}{YELLOW:#} {place}\n{}", permit.id(), notes(&warnings)),
        warnings,
    ))
}
