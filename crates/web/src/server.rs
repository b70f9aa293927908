//! Listening on loopback until interrupted.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use holo_agent::chat::Assistant;
use holo_ledger::Ledger;

use crate::chat::{self, Chat};
use crate::guard::Guard;
use crate::{api, assets, holosim};

/// How long a turn that was cancelled by stopping gets to end its call to the model.
const GRACE: Duration = Duration::from_secs(2);

/// The page for one ledger. Connections queue from [`Server::bind`] until [`Server::run`].
#[derive(Debug)]
pub struct Server {
    ledger: Ledger,
    assistant: Option<Assistant>,
    listener: TcpListener,
    guard: Guard,
}

impl Server {
    /// Takes `port` on 127.0.0.1, or any free port for 0, and draws a new token.
    pub fn bind(ledger: Ledger, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let guard = Guard::new(listener.local_addr()?)?;
        Ok(Self { ledger, assistant: None, listener, guard })
    }

    /// Lets the page put questions to `assistant`.
    pub fn with_assistant(self, assistant: Assistant) -> Self {
        Self { assistant: Some(assistant), ..self }
    }

    /// The page's address. It holds the token, so whoever has it can read the ledger.
    pub fn url(&self) -> String {
        self.guard.url()
    }

    /// Asks the desktop to show the page, without waiting for it.
    pub fn open_browser(&self) -> io::Result<()> {
        open::that_detached(self.guard.launch_url())
    }

    /// Serves until the process is asked to stop, and then returns, so that the caller can tidy up.
    pub fn run(self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let ledger = Arc::new(self.ledger);
        let chat = Arc::new(Chat::new(Arc::clone(&ledger), self.assistant));
        let routes = assets::routes().merge(api::routes(ledger)).merge(chat::routes(&chat));
        let routes = self.guard.protect(routes.merge(holosim::idx::routes()));
        let outcome = runtime.block_on(until_stopped(self.listener, routes));
        chat.stop();
        runtime.shutdown_timeout(GRACE);
        outcome
    }
}

pub(crate) async fn until_stopped(listener: TcpListener, routes: Router) -> io::Result<()> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    tokio::select! {
        served = axum::serve(listener, routes) => served,
        stopped = stop_signal() => stopped,
    }
}

#[cfg(unix)]
async fn stop_signal() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted,
        _ = terminate.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn stop_signal() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}
