//! `holo permit`: issues, shows and revokes permits.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use holo_codes::{ErrorClass, ErrorCode};
use holo_identity::Digest;
use holo_ledger::authority::{
    Action, AuthorityError, Permit as Signed, Statement, Terms, TrustedKeys,
};
use holo_ledger::{Error, Ledger};
use holo_permits::PublicKey;
use holo_text::plain::{clip, line, quote};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::config::config;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::{duration, one_of};
use crate::input::read_permit;
use crate::out_file::check_out;
use crate::render::{self, GREEN, RED, YELLOW, describe, field, json_name};
use crate::signing::{Signer, hand_over};

/// Sign, inspect or revoke a permit for one exact action
#[derive(Subcommand)]
pub(crate) enum Permit {
    /// Sign a permit to run one command in this directory, or for any other action
    ///
    /// It covers the scripts and manifests that the command names, as they are now. It can be used
    /// only with this copy of the store. Without --out it is kept for you, and is spent when an
    /// agent's hook or `holo run` meets that command.
    Issue(Box<Issue>),
    /// Say what a permit allows, and whether it can be used now; exit 1 unless a trusted key signed it
    Show {
        /// A permit file, or the id of a kept one
        permit: String,
    },
    /// List the permits that are kept for you
    List,
    /// Revoke a permit permanently; this needs no key
    Revoke {
        /// A permit file, or its id
        permit: String,
        /// Why
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
}

#[derive(Args)]
pub(crate) struct Issue {
    #[command(flatten)]
    signer: Signer,
    /// How long it lasts, such as 90s, 2h or 1d
    #[arg(long, default_value = "10m", value_parser = duration, value_name = "DURATION")]
    ttl: SignedDuration,
    /// When it starts: a time with its zone, or a duration from now
    #[arg(long, value_parser = moment, value_name = "WHEN")]
    not_before: Option<Timestamp>,
    /// How many times it can be used
    #[arg(long, default_value = "1", value_name = "N")]
    uses: NonZeroU32,
    /// Valid only while this claim and its evidence are unchanged
    #[arg(long, value_name = "ID")]
    given: Vec<String>,
    /// Valid only until something more is written to the ledger
    #[arg(long)]
    at_head: bool,
    /// Write the permit to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Allow this action instead of a command
    #[arg(long, value_parser = one_of(Action::ALL), requires_all = ["target", "out"])]
    action: Option<Action>,
    /// The digest of that action's target
    #[arg(long, requires = "action", value_name = "DIGEST")]
    target: Option<Digest>,
    /// The command, exactly as it will be run
    #[arg(last = true, required_unless_present = "action", conflicts_with = "action")]
    command: Vec<String>,
}

#[derive(Serialize)]
struct PermitView {
    id: Digest,
    status: Usability,
    reason: Option<String>,
    uses_left: Option<u32>,
    /// Absent unless it is trusted and the signature is sound.
    signer: Option<PublicKey>,
    statement: Statement,
    /// The files whose content it covers, as far as this store knows.
    scripts: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Usability {
    Usable,
    /// Its signature is valid, and there is no store to say whether it was used.
    Genuine,
    #[serde(untagged)]
    Refused(ErrorCode),
}

#[derive(Serialize)]
struct KeptPermits {
    permits: Vec<PermitView>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename = "revoked")]
struct Revocation {
    changed: bool,
    id: Digest,
}

impl Permit {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = || context.optional_ledger();
        let trusted = || config()?.trusted_keys().map_err(Failure::from);
        match self {
            Self::Issue(issue) => issue.run(context),
            Self::Show { permit } => {
                let shown = PermitView::new(&find(&permit)?, &trusted()?, ledger()?.as_ref())?;
                context.verdict(shown.signer.is_some(), &shown, PermitView::text)
            }
            Self::List => {
                let (ledger, trusted, kept) = (ledger()?, trusted()?, config()?.kept()?);
                let show =
                    |(permit, _): &(_, _)| PermitView::new(permit, &trusted, ledger.as_ref());
                let permits = kept.iter().map(show).collect::<Result<Vec<_>, _>>()?;
                context.reply(&KeptPermits { permits }, |kept| {
                    render::list(&kept.permits, PermitView::row, "no permit is kept")
                })
            }
            Self::Revoke { permit, reason } => {
                let id = permit.parse().or_else(|_| find(&permit).map(|permit| permit.id()))?;
                let is_new = context.ledger()?.permits().revoke(id, reason.as_deref())?;
                context.reply(&Revocation { changed: is_new, id }, |_| {
                    format!(
                        "permit {id:.8} {} revoked\n",
                        if is_new { "is" } else { "already was" }
                    )
                })
            }
        }
    }
}

impl Issue {
    fn run(self, context: &Context) -> Outcome {
        self.out.as_deref().map(check_out).transpose()?;
        if let [only] = &self.command[..]
            && only.contains(' ')
            && !Path::new(only).is_file()
        {
            return Err(Failure::usage(format!("no program is called {only:?}"))
                .with_hint("give the command's words after --, without quotes around them all"));
        }
        let ledger = context.ledger()?;
        let (mut terms, description) = self.subject(&ledger);
        (terms.ttl, terms.not_before, terms.uses) = (self.ttl, self.not_before, self.uses);
        (terms.given, terms.at_head) = (self.given, self.at_head);
        let permit = self.signer.permit(context, &ledger, &terms, &description)?;
        let (text, _) =
            hand_over(&ledger, &permit, self.out.as_deref(), "an agent's hook or `holo run`")?;
        context.reply(&permit.unverified()?, |_| text)
    }

    /// The terms before any condition, and what to tell the signer of their target.
    fn subject(&self, ledger: &Ledger) -> (Terms, String) {
        if let Some((action, target)) = self.action.zip(self.target) {
            return (Terms::new(action, target), String::new());
        }
        let command = line(&holo_evidence::command_line(&self.command));
        let dir = line(&ledger.workspace().dir().display().to_string());
        let terms = ledger.permits().terms_to_run(&self.command);
        let mut lines = vec![format!("run      {command}"), format!("in       {dir}")];
        lines.extend(terms.scripts().map(|path| format!("covers   {}, as it is now", line(path))));
        (terms, lines.join("\n"))
    }
}

impl PermitView {
    fn new(
        permit: &Signed,
        trusted: &TrustedKeys,
        ledger: Option<&Ledger>,
    ) -> Result<Self, Failure> {
        let verified = permit.verify(trusted);
        let statement = permit
            .unverified()
            .map_err(|malformed| verified.as_ref().err().cloned().unwrap_or(malformed))?;
        let signer = verified.as_ref().ok().map(|genuine| genuine.signer().clone());
        let scripts =
            ledger.map(|ledger| ledger.permits().scripts_of(statement.target)).unwrap_or_default();
        let examine = |ledger: &Ledger| {
            let left = ledger.permits().examine(permit, statement.action, statement.target)?;
            let changed = scripts.iter().filter(|(_, is_changed)| *is_changed);
            let changed: Vec<_> = changed.map(|(path, _)| path.clone()).collect();
            if changed.is_empty() {
                Ok(left)
            } else {
                Err(AuthorityError::ScriptChanged(changed).into())
            }
        };
        let left = verified.map_err(Error::from).and_then(|_| ledger.map(examine).transpose());
        let (status, reason, uses_left) = match left {
            Ok(left) => (left.map_or(Usability::Genuine, |_| Usability::Usable), None, left),
            Err(error) if error.class() == ErrorClass::Refused => {
                (Usability::Refused(error.code()), Some(error.to_string()), None)
            }
            Err(error) => return Err(error.into()),
        };
        let scripts = scripts.into_iter().map(|(path, _)| path).collect();
        Ok(Self { id: permit.id(), status, reason, uses_left, signer, statement, scripts })
    }

    fn text(&self) -> String {
        let signer = self.signer.as_ref().map(|key| format!("{} {}", key.id(), key.comment()));
        let standing = match (&self.reason, self.uses_left) {
            (Some(reason), _) => {
                format!("{RED}{}{RED:#}: {}", json_name(self.status), line(reason))
            }
            (None, Some(left)) => format!("{GREEN}usable{GREEN:#}, uses left: {left}"),
            (None, None) => {
                "its signature is valid; only its store knows whether it was used".to_owned()
            }
        };
        let signer = field(
            "key",
            signer.as_deref().unwrap_or("not verified, so none of this can be trusted"),
        );
        let scripts: String = self.scripts.iter().map(|path| field("covers", path)).collect();
        format!(
            "permit {YELLOW}{}{YELLOW:#}\n{}{scripts}{signer}{standing}\n",
            self.id,
            describe(&self.statement)
        )
    }

    fn row(&self) -> String {
        let Statement { summary, expires, .. } = &self.statement;
        let summary = line(&clip(summary.as_deref().unwrap_or("(no summary)"), 100));
        format!(
            "{YELLOW}{:.8}{YELLOW:#} {:<11} until {expires:.0}  {summary}\n",
            self.id,
            json_name(self.status)
        )
    }
}

/// The permit in a file, or else the kept one whose id starts with `name`.
fn find(name: &str) -> Result<Signed, Failure> {
    let is_id = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !is_id || Path::new(name).exists() {
        return read_permit(Path::new(name));
    }
    let kept = config()?.kept()?.into_iter().map(|(permit, _)| permit);
    let mut named = kept.filter(|permit| permit.id().to_string().starts_with(name));
    let (code, how_many) = match (named.next(), named.next()) {
        (Some(permit), None) => return Ok(permit),
        (None, _) => (ErrorCode::UnknownId, "no file and no kept permit"),
        (Some(_), Some(_)) => (ErrorCode::AmbiguousId, "more than one kept permit"),
    };
    Err(Failure::bad_input(code, format!("{} names {how_many}", quote(name)))
        .with_hint("`holo permit list` shows the kept ones"))
}

fn moment(text: &str) -> Result<Timestamp, &'static str> {
    let from_now = || Timestamp::now().checked_add(duration(text).ok()?).ok();
    text.parse()
        .ok()
        .or_else(from_now)
        .ok_or("expected a time with its zone, or a duration such as 2h")
}
