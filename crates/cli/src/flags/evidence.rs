//! The flags that name a claim's evidence, and who approved a write.

use std::path::PathBuf;

use clap::Args;
use holo_ledger::proposal::{Backed, Backing};
use holo_ledger::{EnvFact, Expiry, Grounds, Ledger, Request};
use jiff::Timestamp;

use crate::context::Context;
use crate::failure::Failure;
use crate::flags::one_of;
use crate::input::read_permit;

#[derive(Args)]
#[command(next_help_heading = "Evidence")]
#[expect(clippy::doc_markdown, rustdoc::broken_intra_doc_links, reason = "this is help text")]
pub(crate) struct EvidenceArgs {
    /// The claim holds while this is unchanged: a file, a directory, path:10-14, path::Type.method or path#a.b[0]
    #[arg(long, value_name = "WHAT")]
    cite: Vec<String>,
    /// Cite only these words in the file given with --cite
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, requires = "cite")]
    quote: Vec<String>,
    /// Cite only the signatures of the definitions given with --cite
    #[arg(long, requires = "cite")]
    signature: bool,
    /// Holds while this path, symbol or value exists
    #[arg(long, value_name = "WHAT")]
    exists: Vec<String>,
    /// Holds while this path, symbol or value does not exist
    #[arg(long, value_name = "WHAT")]
    absent: Vec<String>,
    /// Holds while this fact about the environment is the same
    #[arg(long, value_name = "FACT", value_parser = one_of(&FACTS))]
    env: Vec<EnvFact>,
    /// Holds while this command exits 0; it runs only after `holo allow`
    #[arg(long, value_name = "COMMAND")]
    check: Vec<String>,
    /// The files that a check's result depends on [default: all]
    #[arg(long, value_name = "GLOB", requires = "check")]
    watch: Vec<String>,
    /// Holds while this version of another claim does
    #[arg(long, value_name = "ID")]
    depends: Vec<String>,
    /// When the claim goes stale: 30d, 12h, 2027-01-31 (UTC), a time with its zone, or never
    #[arg(long, value_name = "WHEN", value_parser = expiry)]
    expires: Option<Expiry>,
    /// Cite nothing automatically: neither what the text names, nor what an earlier version cited
    #[arg(long)]
    no_cite: bool,
}

#[derive(Args, Default)]
pub(crate) struct CredentialArgs {
    /// Write it even if it looks like a credential
    #[arg(long)]
    allow_credential: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Approval")]
pub(crate) struct ApprovalArgs {
    /// A permit for exactly this change, from `holo proposal approve --out`
    #[arg(long, value_name = "FILE")]
    permit: Option<PathBuf>,
    #[command(flatten)]
    review: ReviewArgs,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Approval")]
pub(crate) struct ReviewArgs {
    /// Record who reviewed it; this is only a note, and permits nothing
    #[arg(long, value_name = "NAME")]
    reviewer: Option<String>,
    /// Record where it was approved, such as a ticket; this is only a note, and permits nothing
    #[arg(long, value_name = "TEXT")]
    approval_reference: Option<String>,
}

const FACTS: [EnvFact; 4] = [EnvFact::Os, EnvFact::Arch, EnvFact::Host, EnvFact::Branch];

impl EvidenceArgs {
    pub(crate) fn into_grounds(self) -> Result<Grounds, Failure> {
        let mut grounds = Grounds::citing(self.cite, self.quote).ok_or_else(|| {
            Failure::usage("it is not clear which file each --quote is in")
                .with_hint("give one whole file with --cite, or one for each --quote, in order")
        })?;
        if self.signature && !grounds.narrow_to_signatures() {
            return Err(Failure::usage("--signature needs a --cite of the form path::symbol"));
        }
        let check = |command| Request::Check { command, watch: self.watch.clone() };
        grounds.cite.extend(self.exists.into_iter().map(Request::Exists));
        grounds.cite.extend(self.absent.into_iter().map(Request::Absent));
        grounds.cite.extend(self.env.into_iter().map(Request::Env));
        grounds.cite.extend(self.check.into_iter().map(check));
        (grounds.depends, grounds.exact) = (self.depends, self.no_cite);
        grounds.set_expiry(self.expires);
        Ok(grounds)
    }
}

impl CredentialArgs {
    /// The ledger, with its screen for credentials lowered if that was asked for.
    pub(crate) fn ledger(&self, context: &Context) -> Result<Ledger, Failure> {
        let ledger = context.ledger()?;
        Ok(if self.allow_credential { ledger.allowing_credentials() } else { ledger })
    }
}

impl ApprovalArgs {
    /// The writes of `ledger`, with these behind them.
    pub(crate) fn behind(self, ledger: &Ledger) -> Result<Backed<'_>, Failure> {
        let mut backing = Backing::from(self.review);
        backing.permit = self.permit.as_deref().map(read_permit).transpose()?;
        Ok(ledger.backed(backing))
    }

    pub(crate) fn are_given(&self) -> bool {
        let ReviewArgs { reviewer, approval_reference } = &self.review;
        self.permit.is_some() || reviewer.is_some() || approval_reference.is_some()
    }
}

impl From<ReviewArgs> for Backing {
    fn from(args: ReviewArgs) -> Self {
        let mut backing = Self::default();
        backing.review.reviewer = args.reviewer;
        backing.review.approval_reference = args.approval_reference;
        backing
    }
}

fn expiry(text: &str) -> Result<Expiry, &'static str> {
    Expiry::parse(text, Timestamp::now())
        .ok_or("expected a duration such as 30d, a date, a time with its zone, or never")
}
