//! `holo mcp`: runs the Model Context Protocol server.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use holo_codes::ErrorCode;
use holo_host::InstalledModel;
use holo_mcp::Config;

use crate::config::{config_dir, variable};
use crate::context::{Context, Outcome};
use crate::failure::Failure;

/// Run the Model Context Protocol server, on standard input and output
///
/// The workspace is the directory given with -C, or else the project directory that Claude Code
/// names, or else the current one. `holo setup` tells a client to start this.
#[derive(Args)]
pub(crate) struct Mcp;

impl Mcp {
    #[expect(clippy::unused_self, reason = "commands all look alike")]
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let project = variable("CLAUDE_PROJECT_DIR").filter(|_| !context.dir_was_given);
        let dir = project.map_or_else(|| ".".into(), PathBuf::from);
        let (store, database) = (context.store_dir().map(Into::into), context.database_store()?);
        let config = Config { dir, store, database, user_config: config_dir() };
        Ok(match holo_mcp::serve_with(config, Arc::<InstalledModel>::default()) {
            Ok(()) => ExitCode::SUCCESS,
            // Reported here, since not even `--json` may put it among the protocol's messages.
            Err(error) => Failure::environment(ErrorCode::Io, error.to_string())
                .with_hint("an MCP client starts this command; see `holo setup`")
                .report(false),
        })
    }
}
