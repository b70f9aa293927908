//! `holo serve`: serves the memory as a local web page.

use clap::Args;
use holo_web::Server;

use crate::context::{Context, Outcome};
use crate::flags::AssistantArgs;
use crate::server::serve_page;

/// Browse the memory in a web page
///
/// The page is served on 127.0.0.1 only, at an address that is new at each launch. With --edit it
/// writes to the ledger, through the same guards as any command; otherwise a change made there is a
/// file for `holo apply`. With --model, it also answers questions, in the same conversations as
/// `holo chat`.
#[derive(Args)]
#[command(visible_alias = "envpath")]
pub(crate) struct Serve {
    /// Let the page correct, confirm and retract claims itself
    #[arg(long)]
    edit: bool,
    /// The port to listen on [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    #[command(flatten)]
    assistant: AssistantArgs,
}

impl Serve {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let browse = !self.no_browser && context.is_interactive();
        let ledger = context.ledger_at_root()?;
        let assistant = self.assistant.optional()?;
        let server = Server::bind(ledger, self.port.unwrap_or(0));
        let server = server.map(|server| server.editing(self.edit));
        serve_page(
            context,
            server.map(|server| assistant.into_iter().fold(server, Server::with_assistant)),
            browse,
        )
    }
}
