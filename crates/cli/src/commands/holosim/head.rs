//! `holo head`: makes and checks holosim's documents that tie a contract to a chain's latest entry.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use holo_codes::ErrorCode;
use holo_holosim::documents::head::{self, Binding, Check, Contract, Gate, Status};
use holo_holosim::documents::{Distinct, NonBlank, Sealed};
use holo_holosim::json::{self, Escape};

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::holosim::{chain_hashes, emit, invalid, sealed, text};

/// Tie a holosim contract to a chain's latest entry, and check it later
///
/// Each step prints one of holosim's sealed documents, and reads - as standard input. The head is
/// that of the chain after --file, or the one that --head-hash and --head-idx give.
#[derive(Subcommand)]
#[command(after_help = "Example:
  holo head contract --id c1 --subject agent --kernel kernel.json > contract.json
  holo --file CHAIN head bind --id b1 --contract contract.json > binding.json
  holo --file CHAIN head check --binding binding.json --contract contract.json | holo head gate -")]
pub(crate) enum Head {
    /// Make a contract: what whoever continues the work must recall
    Contract(Terms),
    /// Bind a contract to a head
    Bind {
        /// The binding's name
        #[arg(long)]
        id: NonBlank,
        /// What `holo head contract` printed
        #[arg(long, value_name = "FILE")]
        contract: PathBuf,
        #[command(flatten)]
        at: At,
    },
    /// Say whether a binding is CURRENT (exit 0), or STALE, INVALID or UNKNOWN (exit 1)
    Check {
        /// What `holo head bind` printed
        #[arg(long, value_name = "FILE")]
        binding: PathBuf,
        /// The contract that it should bind
        #[arg(long, value_name = "FILE")]
        contract: PathBuf,
        #[command(flatten)]
        at: At,
    },
    /// Decide on a check: ALLOW (exit 0) or BLOCK (exit 1)
    Gate {
        /// What `holo head check` printed
        check: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct Terms {
    /// The contract's name
    #[arg(long)]
    id: NonBlank,
    /// What it is about
    #[arg(long, value_name = "ID")]
    subject: NonBlank,
    /// A JSON object of what is to be recalled
    #[arg(long, value_name = "FILE")]
    kernel: PathBuf,
    /// A key of the kernel that has proved necessary
    #[arg(long, value_name = "KEY")]
    require: Vec<NonBlank>,
    /// A limit on authority
    #[arg(long, value_name = "TEXT")]
    limit: Vec<NonBlank>,
    /// An unresolved gap
    #[arg(long, value_name = "ID")]
    gap: Vec<NonBlank>,
    /// A condition for looking again
    #[arg(long, value_name = "ID")]
    recheck: Vec<NonBlank>,
}

#[derive(Args)]
pub(crate) struct At {
    /// The hash of a head that you have verified
    #[arg(long, value_name = "HASH", requires = "head_idx")]
    head_hash: Option<NonBlank>,
    /// Its index
    #[arg(long, value_name = "N", requires = "head_hash")]
    head_idx: Option<NonZeroU64>,
}

enum Source {
    Chain(Vec<String>),
    Given(Option<head::Head>),
}

impl Head {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Contract(terms) => emit(&terms.seal()?, Escape::Ascii, 0),
            Self::Bind { id, contract, at } => {
                let origin = match at.source(context)? {
                    Source::Chain(hashes) => head::Head::last_of(&hashes),
                    Source::Given(head) => head,
                };
                let origin = origin.ok_or_else(|| {
                    Failure::bad_input(ErrorCode::NoHead, "there is no head to bind to")
                        .with_hint("name a chain with entries, as in `holo --file CHAIN head bind`")
                })?;
                emit(&Binding::of(id, &sealed(&contract)?, origin)?, Escape::Ascii, 0)
            }
            Self::Check { binding, contract, at } => {
                let (binding, contract) = (sealed(&binding)?, sealed(&contract)?);
                let check = match at.source(context)? {
                    Source::Chain(hashes) => Check::on_chain(&binding, &contract, &hashes)?,
                    Source::Given(head) => Check::of(&binding, &contract, head)?,
                };
                emit(&check, Escape::Ascii, (check.status() != Status::Current).into())
            }
            Self::Gate { check } => {
                let gate = Gate::of(sealed(&check)?)?;
                emit(&gate, Escape::Ascii, (!gate.allows()).into())
            }
        }
    }
}

impl Terms {
    fn seal(self) -> Result<Sealed<Contract>, Failure> {
        let kernel = json::parse(&text(&self.kernel)?).and_then(|value| json::from_value(&value));
        let distinct = |texts| Distinct::try_from(texts).map_err(Failure::usage);
        Ok(Sealed::new(Contract {
            contract_id: self.id,
            subject_id: self.subject,
            recall_kernel: kernel.map_err(|error| invalid(&self.kernel, &error))?,
            observed_required_fields: distinct(self.require)?,
            authority_limits: distinct(self.limit)?,
            unresolved_gap_ids: distinct(self.gap)?,
            recheck_condition_ids: distinct(self.recheck)?,
        })?)
    }
}

impl At {
    fn source(self, context: &Context) -> Result<Source, Failure> {
        let given = self.head_hash.zip(self.head_idx).map(|(hash, idx)| head::Head { hash, idx });
        match (&context.chain, given) {
            (Some(_), Some(_)) => Err(Failure::usage("give a chain or a head, not both")),
            (Some(chain), None) => chain_hashes(chain).map(Source::Chain),
            (None, given) => Ok(Source::Given(given)),
        }
    }
}
