//! `holo --file CHAIN serve`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::path::Path;
use std::process::ExitCode;

use clap::Args;
use holo_web::ChainServer;

use crate::context::{Context, Outcome};
use crate::holosim::{examine_chain, warn};
use crate::server::{announce, cannot_listen};

#[derive(Args)]
pub(crate) struct Serve {
    /// The loopback address to listen on
    #[arg(long, default_value = "127.0.0.1", value_parser = loopback)]
    host: IpAddr,
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 8765)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    /// Serve at holosim's own paths, where any user of this machine can read the chain
    #[arg(long)]
    no_token: bool,
}

impl Serve {
    pub(crate) fn run(self, context: &Context, chain: &Path) -> Outcome {
        // A damaged chain is still served, as in holosim: each request reads it anew.
        if let Err(damage) = examine_chain(chain)? {
            warn(&[damage.to_string()]);
        }
        let failed = |error| cannot_listen(&error);
        let server = ChainServer::bind(chain, (self.host, self.port).into()).map_err(failed)?;
        let server = if self.no_token { server.without_token() } else { server };
        let browse = !self.no_browser && context.is_interactive();
        let open = || if browse { server.open_browser() } else { Ok(()) };
        announce(context, &server.url(), "The page never writes to the chain.", open)?;
        server.run().map_err(failed)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn loopback(host: &str) -> Result<IpAddr, &'static str> {
    match host {
        "127.0.0.1" | "localhost" => Ok(Ipv4Addr::LOCALHOST.into()),
        "::1" => Ok(Ipv6Addr::LOCALHOST.into()),
        _ => Err("a chain is served only on 127.0.0.1, localhost or ::1"),
    }
}
