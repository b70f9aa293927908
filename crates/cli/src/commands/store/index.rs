//! `holo index`: rebuilds the index, and turns search by meaning on or off.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::embedder::install_model;
use crate::holosim::write_master_index;
use crate::render::counted;

/// Rebuild the search index, or turn on search by meaning
///
/// With --semantic, holo fetches an embedding model of 90 MB once, and from then on finds claims in
/// this store by their meaning as well as their words. The model runs on this machine, and no text
/// leaves it.
#[derive(Args)]
pub(crate) struct Index {
    /// Search by meaning in this store from now on
    #[arg(long)]
    semantic: bool,
    /// Take the model from this folder instead of the model hub
    #[arg(long, value_name = "DIR", requires = "semantic")]
    model: Option<PathBuf>,
    /// Go back to searching by words only, and delete the vectors
    #[arg(long, conflicts_with = "semantic")]
    no_semantic: bool,
    /// Instead, write holosim's list of the project's files and their hashes, Master_Index_Auto.md
    #[arg(long, conflicts_with_all = ["semantic", "no_semantic"])]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    markdown: bool,
}

#[derive(Serialize)]
struct Indexed {
    entries: u64,
    semantic: bool,
}

impl Index {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        if self.markdown {
            return write_master_index(context);
        }
        let ledger = context.ledger()?;
        let upkeep = ledger.upkeep();
        if self.semantic {
            install_model(self.model, &*context.progress)?;
        }
        let entries = upkeep.reindex()?;
        if self.semantic {
            upkeep.search_by_meaning()?;
        } else if self.no_semantic {
            upkeep.search_by_words_only()?;
        }
        let indexed = Indexed { entries, semantic: upkeep.searches_by_meaning() };
        context.reply(&indexed, |indexed| {
            let how = if indexed.semantic { ", to be searched by words and meaning" } else { "" };
            format!("indexed {}{how}\n", counted(entries, "entry", "entries"))
        })
    }
}
