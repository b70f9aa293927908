//! The server for a holosim chain file, with holosim's own routes. Each request verifies the chain
//! anew.

pub(crate) mod idx;
mod pages;
mod reply;

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use holo_holosim::chain::{Chain, Error};
use holo_holosim::json::Object;
use jiff::Timestamp;
use tokio::runtime::Runtime;

use self::reply::{document, ok};
use crate::listener::Listener;

/// Serves a holosim chain, at an address that holds a token.
#[derive(Debug)]
pub struct ChainServer {
    chain: PathBuf,
    listener: Listener,
}

impl ChainServer {
    /// Listens on `address`, which must be on loopback. Port 0 stands for any free one.
    pub fn bind(chain: &Path, address: SocketAddr) -> io::Result<Self> {
        Ok(Self { chain: chain.to_owned(), listener: Listener::bind(address)? })
    }

    /// Asks for no token, like holosim's own server. Any program or user on this machine can then
    /// read the chain; other sites cannot.
    pub fn without_token(mut self) -> Self {
        self.listener.guard = None;
        self
    }

    /// The address of the front page.
    pub fn url(&self) -> String {
        self.listener.url()
    }

    /// Asks the desktop to show it, without waiting.
    pub fn open_browser(&self) -> io::Result<()> {
        self.listener.open_browser()
    }

    /// Serves until the process is asked to stop.
    pub fn run(self) -> io::Result<()> {
        self.listener.serve(routes(self.chain), Runtime::shutdown_background)
    }
}

fn routes(chain: PathBuf) -> Router {
    let healthy = Object::new().with("status", "ok").with("write_authority", "NONE");
    let asset = |media_type: &'static str, content: &'static str| {
        get(([(CONTENT_TYPE, media_type)], content))
    };
    Router::new()
        .route("/", view(|chain, file| Ok(pages::overview(chain, file).into_response())))
        .route("/topology", view(|chain, _| Ok(pages::topology(&chain.lineage()?).into_response())))
        .route("/api/topology", view(|chain, _| Ok(ok(chain.lineage()?.topology()))))
        .route("/api/snapshot", view(|chain, file| Ok(ok(chain.snapshot(file, Timestamp::now())))))
        .with_state(Arc::from(chain))
        .route("/healthz", get(move || std::future::ready(ok(healthy))))
        .route("/playground", get(pages::playground()))
        .route("/playground.js", asset("text/javascript", include_str!("playground.js")))
        .route("/style.css", asset("text/css", include_str!("style.css")))
        .merge(idx::routes())
        .fallback(|uri: Uri| async move {
            let missing = Object::new().with("status", "not_found").with("path", uri.path());
            document(StatusCode::NOT_FOUND, missing)
        })
}

/// A route that answers with what `make` builds from the chain and its file's name.
fn view(make: fn(&Chain, &str) -> Result<Response, Error>) -> MethodRouter<Arc<Path>> {
    get(move |State(path): State<Arc<Path>>| async move {
        let read = move || make(&Chain::open(&path)?, &path.to_string_lossy());
        let error = match tokio::task::spawn_blocking(read).await {
            Ok(Ok(response)) => return response,
            Ok(Err(error)) => error.to_string(),
            Err(error) => error.to_string(),
        };
        let failure = Object::new().with("status", "error").with("error", error).disclaimed();
        document(StatusCode::INTERNAL_SERVER_ERROR, failure)
    })
}
