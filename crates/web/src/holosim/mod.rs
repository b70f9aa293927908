//! holosim's routes, for one of its chain files. The chain is verified anew for each request.

pub(crate) mod idx;
mod pages;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use axum::{Router, middleware};
use holo_interop::holosim::chain::{Chain, Error};
use holo_interop::holosim::json::{Escape, Object, Value};
use jiff::Timestamp;

use crate::{guard, server};

/// Serves a holosim chain. Like holosim's own server it asks for no token, so any program on this
/// machine can read the chain through it; other sites cannot.
#[derive(Debug)]
pub struct ChainServer {
    chain: PathBuf,
    listener: TcpListener,
    address: SocketAddr,
}

impl ChainServer {
    /// Takes `address`, which must be on loopback. Port 0 stands for any free one.
    pub fn bind(chain: &Path, address: SocketAddr) -> io::Result<Self> {
        if !address.ip().is_loopback() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a loopback address"));
        }
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok(Self { chain: chain.to_owned(), address: listener.local_addr()?, listener })
    }

    /// The address of the front page.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Asks the desktop to show it, without waiting.
    pub fn open_browser(&self) -> io::Result<()> {
        open::that_detached(self.url())
    }

    /// Serves until the process is asked to stop.
    pub fn run(self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let outcome = runtime.block_on(server::until_stopped(self.listener, routes(self.chain)));
        runtime.shutdown_background();
        outcome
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
        .layer(middleware::from_fn(guard::enforce_site))
}

/// A route that answers with what `make` makes of the chain and its file's name.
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

fn ok(body: impl Into<Value>) -> Response {
    document(StatusCode::OK, body)
}

fn document(status: StatusCode, body: impl Into<Value>) -> Response {
    let json = body.into().spaced(Escape::Ascii);
    (status, [(CONTENT_TYPE, "application/json")], json).into_response()
}
