//! Starting a local web server, and telling the user its address.

use std::io;
use std::process::ExitCode;

use holo_codes::ErrorCode;
use holo_web::Server;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::output::print;
use crate::render::{BOLD, DIM, hint};

#[derive(Serialize)]
struct Address<'a> {
    url: &'a str,
}

/// Serves the page until the process is interrupted. `browse` opens it in a browser first.
pub(crate) fn serve_page(context: &Context, server: io::Result<Server>, browse: bool) -> Outcome {
    let server = server.map_err(|error| cannot_listen(&error))?;
    let effect = if server.is_editing() {
        "Whoever has this address can change the ledger."
    } else {
        "The page writes nothing, unless you add --edit."
    };
    let open = || if browse { server.open_browser() } else { Ok(()) };
    announce(context, &server.url(), effect, open)?;
    server.run().map_err(|error| cannot_listen(&error))?;
    Ok(ExitCode::SUCCESS)
}

/// Prints a server's address and its `effect` on what it serves, and then tries to `open` it in a browser.
pub(crate) fn announce(
    context: &Context,
    url: &str,
    effect: &str,
    open: impl FnOnce() -> io::Result<()>,
) -> Result<(), Failure> {
    context.reply(&Address { url }, |_| {
        format!("{BOLD}{url}{BOLD:#}\n{DIM}{effect} Ctrl-C stops it.{DIM:#}\n")
    })?;
    open().or_else(|_| print(&hint("no browser could be started; open that address in one")))
}

pub(crate) fn cannot_listen(error: &io::Error) -> Failure {
    Failure::environment(ErrorCode::Io, format!("cannot listen on that local port: {error}"))
        .with_hint("choose another --port; 0 takes any free one")
}
