//! Listens on a loopback address, and serves guarded routes there until the process is asked to
//! stop.

use std::io;
use std::net::{SocketAddr, TcpListener};

use axum::{Router, middleware};
use tokio::runtime::Runtime;

use crate::guard::{self, Guard};

#[derive(Debug)]
pub(crate) struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    /// `None` if requests need no token.
    pub(crate) guard: Option<Guard>,
}

impl Listener {
    pub(crate) fn bind(address: SocketAddr) -> io::Result<Self> {
        if !address.ip().is_loopback() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a loopback address"));
        }
        let socket = TcpListener::bind(address)?;
        socket.set_nonblocking(true)?;
        let address = socket.local_addr()?;
        Ok(Self { socket, address, guard: Some(Guard::new(address)?) })
    }

    pub(crate) fn url(&self) -> String {
        self.guard.as_ref().map_or_else(|| format!("http://{}/", self.address), Guard::url)
    }

    pub(crate) fn open_browser(&self) -> io::Result<()> {
        open::that_detached(self.guard.as_ref().map_or_else(|| self.url(), Guard::launch_url))
    }

    /// `shut_down` gets the runtime once serving has stopped, when some requests may still be
    /// running.
    pub(crate) fn serve(self, routes: Router, shut_down: impl FnOnce(Runtime)) -> io::Result<()> {
        let routes = match self.guard {
            Some(guard) => guard.protect(routes),
            None => routes.layer(middleware::from_fn(guard::enforce_site)),
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let outcome = runtime.block_on(async {
            let socket = tokio::net::TcpListener::from_std(self.socket)?;
            tokio::select! {
                served = axum::serve(socket, routes) => served,
                stopped = stop_signal() => stopped,
            }
        });
        shut_down(runtime);
        outcome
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
