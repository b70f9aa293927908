//! Signing at a person's request: show exactly what is signed, then ask for the passphrase.

use std::fs::File;
use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use holo_codes::ErrorCode;
use holo_disk::Disk;
use holo_identity::Digest;
use holo_keys::{KeyError, KeyFile, SigningKey, Zeroizing};
use holo_ledger::authority::{Action, AuthorityError, Config, Permit, Statement, Terms};
use holo_ledger::{Error, Ledger};
use holo_permits::Envelope;
use holo_text::plain::line;

use crate::context::{Context, config_dir};
use crate::failure::Failure;
use crate::input;
use crate::render::{BOLD, DIM};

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
    /// A permit for one use of `action` on `target`, here and within ten minutes.
    /// `description` tells the person what the target is. It is shown, and not kept.
    pub(crate) fn permit(
        &self,
        context: &Context,
        ledger: &Ledger,
        action: Action,
        target: Digest,
        description: &str,
    ) -> Result<Permit, Failure> {
        self.permit_on(context, ledger, &Terms::new(action, target), description)
    }

    /// The same on any terms.
    pub(crate) fn permit_on(
        &self,
        context: &Context,
        ledger: &Ledger,
        terms: &Terms,
        description: &str,
    ) -> Result<Permit, Failure> {
        let statement = ledger.permits().prepare(terms).map_err(advised)?;
        let mut shown = describe(&statement);
        for given in &statement.given {
            let text = ledger.claim(&given.version.to_string())?.text.unwrap_or_default();
            shown += &field("", &format!("{:.8} says: {text}", given.version));
        }
        let key = self.unlock(context, &format!("{}{shown}", paragraph(description)))?;
        key.issue(&statement).map_err(|error| key_failure(&error))
    }

    /// Shows `what` is about to be signed, and gets the person's consent and the key.
    /// `what` is printed as it is, so stored text in it must have been made plain.
    pub(crate) fn unlock(&self, context: &Context, what: &str) -> Result<SigningKey, Failure> {
        let path = self.key.clone().map_or_else(existing_default_key, Ok)?;
        let file = KeyFile::parse(&secret(&path)?).map_err(|error| {
            Failure::bad_input(
                error.code(),
                format!("cannot sign with {}: {error}", path.display()),
            )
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
        unlocked.map_err(|error| key_failure(&error))
    }
}

/// Reads a permit file, or standard input for `-`. The permit is not yet checked.
pub(crate) fn read_permit(path: &Path) -> Result<Permit, Failure> {
    Permit::parse(&read_signed(path)?).map_err(|refusal| advised(refusal.into()))
}

/// A signed document as UTF-8, however it was saved.
pub(crate) fn read_signed(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = input::document(path)?;
    Ok(holo_text::decode(&bytes).map(|text| text.into_owned().into_bytes()).unwrap_or(bytes))
}

/// Refuses an `--out` that is a slip. Call it before asking a person for anything.
pub(crate) fn check_out(path: &Path) -> Result<(), Failure> {
    if path == "-" {
        return Err(Failure::bad_input(ErrorCode::Usage, "--out takes a file, and `-` is none")
            .with_hint("name a file; ./- is one of that name"));
    }
    if let Some(dir) = path.parent().filter(|dir| *dir != "" && !dir.is_dir()) {
        let why = io::Error::other(format!("there is no directory {}", dir.display()));
        return Err(
            Failure::unwritable(path, &why).with_hint("make it, or give --out another path")
        );
    }
    // Opening a pipe to look would wait for ever.
    if path.is_file() && secret(path).is_ok_and(|text| text.contains("PRIVATE KEY-----")) {
        return Err(would_overwrite(path, "a private key"));
    }
    Ok(())
}

/// Refuses an `--out` that is the file `kept`, by any name. `what` says what that file is.
pub(crate) fn spare(out: &Path, kept: &Path, what: &str) -> Result<(), Failure> {
    match (out.canonicalize(), kept.canonicalize()) {
        (Ok(real), Ok(kept)) if real == kept => Err(would_overwrite(out, what)),
        _ => Ok(()),
    }
}

/// Finds out, before any work is done, whether [`write_out`] would fail.
pub(crate) fn check_writable(path: &Path) -> Result<(), Failure> {
    check_replaceable(path)?;
    let trial = Disk::default().stage(path, b"");
    trial.map(drop).map_err(|error| Failure::unwritable(path, &error.source))
}

/// Writes a file that the user named, whole and durably, or leaves it as it was.
pub(crate) fn write_out(disk: &Disk, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    check_replaceable(path)?;
    disk.write(path, bytes).map_err(|error| Failure::unwritable(path, &error.source))
}

fn check_replaceable(path: &Path) -> Result<(), Failure> {
    check_out(path)?;
    if path.exists() && !path.is_file() {
        return Err(Failure::unwritable(path, &io::Error::other("it is not a regular file")));
    }
    Ok(())
}

/// Writes a permit, a seal or any other envelope, and makes it durable.
pub(crate) fn write_signed(path: &Path, envelope: &Envelope) -> Result<(), Failure> {
    check_out(path)?;
    let write = || {
        let mut file = File::create(path)?;
        writeln!(file, "{}", serde_json::to_string(envelope)?)?;
        if file.metadata()?.is_file() { file.sync_all() } else { Ok(()) }
    };
    write().map_err(|error| Failure::unwritable(path, &error))
}

/// A warning, if what `envelope` holds would not count on this machine.
pub(crate) fn untrusted(ledger: &Ledger, envelope: &Envelope) -> Result<Vec<String>, Failure> {
    let trusted = ledger.trusted_keys().map_err(advised)?;
    let strangers = envelope.signatures.iter().filter(|it| trusted.get(&it.keyid).is_none());
    Ok(strangers
        .map(|it| format!("{} is not trusted here; see `holo trust add`", it.keyid))
        .collect())
}

/// The user's trusted keys and guards.
pub(crate) fn config() -> Result<Config, Failure> {
    config_dir().map(Config::at).ok_or_else(no_config)
}

/// Where the key is that signs when none is named.
pub(crate) fn default_key() -> Result<PathBuf, Failure> {
    Ok(config_dir().ok_or_else(no_config)?.join("key"))
}

/// Every term of a statement, a line each.
pub(crate) fn describe(statement: &Statement) -> String {
    let Statement {
        action,
        expires,
        given,
        head,
        nonce,
        not_before,
        redeemer,
        summary,
        target,
        uses,
    } = statement;
    let mut fields = vec![("action", action.to_string())];
    fields.extend(summary.clone().map(|summary| ("summary", summary)));
    fields.push(("target", target.to_string()));
    fields.push(("store", format!("copy {redeemer}")));
    fields.push(("valid", format!("{not_before:.0} to {expires:.0}")));
    fields.push(("uses", uses.to_string()));
    fields.push(("nonce", nonce.to_string()));
    fields.extend(head.iter().map(|head| {
        let ids: Vec<_> = head.iter().map(|id| format!("{id:.8}")).collect();
        ("head", if ids.is_empty() { "an empty ledger".into() } else { ids.join(" ") })
    }));
    let given = given.iter().map(|it| format!("{:.8} on evidence {:.8}", it.version, it.evidence));
    fields.extend(given.map(|given| ("given", given)));
    fields.iter().map(|(name, value)| field(name, value)).collect()
}

/// One aligned line of a signed document.
pub(crate) fn field(name: &str, value: &str) -> String {
    format!("  {DIM}{name:<8}{DIM:#} {}\n", line(value))
}

/// `error`, with the next step if it concerns a permit, a key or a guard.
pub(crate) fn advised(error: Error) -> Failure {
    let hint = match error.code() {
        _ if !matches!(error.cause(), Error::Authority(_)) => return error.into(),
        ErrorCode::UnknownKey => {
            "`holo trust list` shows whose signatures count; `holo trust add` adds one"
        }
        ErrorCode::MalformedEnvelope
        | ErrorCode::ExtraField
        | ErrorCode::BadSignature
        | ErrorCode::WrongType => {
            "use the file exactly as `holo permit issue` or `holo seal` wrote it"
        }
        ErrorCode::WrongAction | ErrorCode::WrongTarget => {
            "`holo permit show` says what it allows; a command's directory counts too"
        }
        ErrorCode::WrongStore => {
            "issue it here: a clone, a copy and a repaired store each have a new name"
        }
        ErrorCode::TooEarly => "wait, or check this machine's clock",
        ErrorCode::NoPermit | ErrorCode::Expired | ErrorCode::Used | ErrorCode::Revoked => {
            "a person can sign one with `holo permit issue`"
        }
        ErrorCode::GivenFails => "`holo show` says how that claim stands",
        ErrorCode::HeadMoved => "`holo replay` shows what was added; then ask for a new permit",
        ErrorCode::IllegibleConfig => {
            "mend that file or remove it; until then nothing guarded is allowed"
        }
        ErrorCode::NoConfig => "set HOLO_CONFIG_DIR",
        ErrorCode::InvalidWindow => "give a --ttl such as 10m",
        _ => return error.into(),
    };
    Failure::from(error).with_hint(hint)
}

pub(crate) fn key_failure(error: &KeyError) -> Failure {
    match error {
        KeyError::WrongPassphrase => Failure::refused(error.code(), error.to_string())
            .with_hint("nothing was signed; try again, or name another key with --key"),
        _ => Failure::environment(error.code(), error.to_string()),
    }
}

/// Asks at the terminal itself, so that no pipe can answer.
pub(crate) fn ask_passphrase(question: &str) -> Result<Zeroizing<String>, Failure> {
    rpassword::prompt_password(question).map(Zeroizing::new).map_err(|_| {
        Failure::bad_input(
            ErrorCode::NoTerminal,
            "there is no terminal at which to ask for the passphrase",
        )
        .with_hint("a person should run this in a terminal, or give --passphrase-file")
    })
}

/// The first line of a file.
pub(crate) fn passphrase_in(path: &Path) -> Result<Zeroizing<String>, Failure> {
    Ok(Zeroizing::new(secret(path)?.lines().next().unwrap_or_default().to_owned()))
}

pub(crate) fn agrees(question: &str) -> Result<bool, Failure> {
    let answer = input::prompt(question)?.unwrap_or_default();
    Ok(["y", "yes"].iter().any(|yes| answer.eq_ignore_ascii_case(yes)))
}

/// Writes beside the reply, which may be JSON.
pub(crate) fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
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

/// The text of a small file, wiped when dropped.
pub(crate) fn secret(path: &Path) -> Result<Zeroizing<String>, Failure> {
    let bytes = Zeroizing::new(input::document(path)?);
    let text = holo_text::decode(&bytes).map_err(|error| io::Error::other(error.to_string()));
    Ok(Zeroizing::new(text.map_err(|error| Failure::unreadable(path, &error))?.into_owned()))
}

fn would_overwrite(path: &Path, what: &str) -> Failure {
    let message = format!("{} is {what}, and would be overwritten", path.display());
    Failure::bad_input(ErrorCode::Exists, message).with_hint("give --out another path")
}

fn paragraph(text: &str) -> String {
    text.lines().flat_map(|text| ["  ".into(), line(text), "\n".into()]).collect()
}

fn no_config() -> Failure {
    advised(AuthorityError::NoConfig.into())
}
