//! `holo serve`: the page, until interrupted.

use std::io;
use std::process::ExitCode;

use clap::Args;
use holo_agent::chat::Assistant;
use holo_codes::ErrorCode;
use holo_ledger::Ledger;
use holo_web::Server;
use serde_json::json;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::AssistantArgs;
use crate::output::print;
use crate::render::{BOLD, DIM, hint};

/// Look through the memory in a browser
///
/// The page is served on 127.0.0.1 only, at an address that is new at each launch. It never writes
/// to the ledger: a change drafted there is a file for `holo apply`. With --model, it also
/// answers questions, in the same conversations as `holo chat`.
#[derive(Args)]
#[command(visible_alias = "envpath")]
pub(crate) struct Serve {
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
        listen(context, context.ledger()?, self.assistant.optional()?, self.port, browse)
    }
}

pub(crate) fn serve(context: &Context, ledger: Ledger, port: Option<u16>, browse: bool) -> Outcome {
    listen(context, ledger, None, port, browse)
}

fn listen(
    context: &Context,
    ledger: Ledger,
    assistant: Option<Assistant>,
    port: Option<u16>,
    browse: bool,
) -> Outcome {
    let server = Server::bind(ledger, port.unwrap_or(0)).map_err(|error| {
        failed(&error).with_hint("choose another --port, or leave it out to take a free one")
    })?;
    let server = assistant.into_iter().fold(server, Server::with_assistant);
    let url = server.url();
    context.reply(&json!({"url": url}), |_| {
        format!("{BOLD}{url}{BOLD:#}\n{DIM}The page never writes to the ledger. Ctrl-C stops it.{DIM:#}\n")
    })?;
    if browse && server.open_browser().is_err() {
        print(&hint("no browser could be started; open that address in one"))?;
    }
    server.run().map_err(|error| failed(&error))?;
    Ok(ExitCode::SUCCESS)
}

fn failed(error: &io::Error) -> Failure {
    Failure::environment(ErrorCode::Io, format!("cannot serve the page on 127.0.0.1: {error}"))
}
