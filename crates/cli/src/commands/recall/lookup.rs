//! `holo search`, `show`, `list` and `replay`: look up claims and entries.

use clap::Args;
use holo_ledger::{Filter, Scope, Status};

use crate::context::{Context, Outcome};
use crate::flags::one_of;
use crate::render::{self, notes, shown};
use crate::replies::Listing;

/// Find claims by their words, best match first
///
/// The query is plain words, with no operators. If an old version matches, the version that
/// replaced it is shown.
#[derive(Args)]
pub(crate) struct Search {
    /// The words
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// More words
    #[arg(hide = true)]
    more: Vec<String>,
    /// Only claims in this scope
    #[arg(long)]
    scope: Option<Scope>,
    /// At most this many
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
}

/// Show a claim, its evidence, and who changed it and why
#[derive(Args)]
pub(crate) struct Show {
    /// Any version of a claim, or a question, handoff or proposal
    id: String,
}

/// List the current claims, latest first
#[derive(Args)]
pub(crate) struct List {
    /// Only versions with this status, including old ones
    #[arg(long, value_parser = one_of(&Status::ALL))]
    status: Option<Status>,
    /// Only claims in this scope
    #[arg(long)]
    scope: Option<Scope>,
    /// Only claims that cite this file, or something in this directory
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
    /// Use the claims as they were at this entry, checked against today's files
    #[arg(long, value_name = "ID")]
    as_of: Option<String>,
    /// At most this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

/// Print the ledger's entries, earliest first
#[derive(Args)]
#[command(visible_alias = "log")]
pub(crate) struct Replay {
    /// Only the last N
    #[arg(long, value_name = "N")]
    last: Option<usize>,
    /// Only entries whose text or reason contains this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    search: Option<String>,
}

impl Search {
    pub(crate) fn run(mut self, context: &Context) -> Outcome {
        self.more.insert(0, self.query);
        let found =
            context.ledger()?.search(&self.more.join(" "), self.scope.as_ref(), self.limit)?;
        context.reply(&found, |found| {
            let partial =
                found.partial.then(|| "no claim has all the words; these come closest".to_owned());
            let caveats: Vec<_> =
                partial.into_iter().chain(found.warnings.iter().cloned()).collect();
            render::rows(&found.hits, "no claim matches") + &notes(&caveats)
        })
    }
}

impl Show {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        context.reply(&context.ledger()?.show(&self.id)?, shown)
    }
}

impl List {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let mut filter = Filter::default();
        (filter.status, filter.scope, filter.file) = (self.status, self.scope, self.file);
        (filter.as_of, filter.limit) = (self.as_of, self.limit);
        let claims = context.ledger()?.list(&filter)?;
        context.reply(&Listing::Claims(&claims), |_| render::rows(&claims, "no claims"))
    }
}

impl Replay {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let entries = context.ledger()?.replay(self.last, self.search.as_deref())?;
        context.reply(&Listing::Entries(&entries), |_| {
            render::list(&entries, render::entry, "no entries")
        })
    }
}
