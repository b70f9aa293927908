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
use holo_holosim::chain::{Chain, Error};
use holo_holosim::json::{Escape, Object, Value};
use jiff::Timestamp;

use crate::guard::{self, Guard};
use crate::server;

/// Serves a holosim chain, at an address that holds a token.
#[derive(Debug)]
pub struct ChainServer {
    chain: PathBuf,
    listener: TcpListener,
    address: SocketAddr,
    guard: Option<Guard>,
}

impl ChainServer {
    /// Takes `address`, which must be on loopback. Port 0 stands for any free one.
    pub fn bind(chain: &Path, address: SocketAddr) -> io::Result<Self> {
        if !address.ip().is_loopback() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a loopback address"));
        }
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        Ok(Self { chain: chain.to_owned(), listener, address, guard: Some(Guard::new(address)?) })
    }

    /// Asks for no token, like holosim's own server. Any program or user on this machine can then
    /// read the chain; other sites cannot.
    pub fn without_token(self) -> Self {
        Self { guard: None, ..self }
    }

    /// The address of the front page.
    pub fn url(&self) -> String {
        self.guard.as_ref().map_or_else(|| format!("http://{}/", self.address), Guard::url)
    }

    /// Asks the desktop to show it, without waiting.
    pub fn open_browser(&self) -> io::Result<()> {
        open::that_detached(self.guard.as_ref().map_or_else(|| self.url(), Guard::launch_url))
    }

    /// Serves until the process is asked to stop.
    pub fn run(self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let routes = match self.guard {
            Some(guard) => guard.protect(routes(self.chain)),
            None => routes(self.chain).layer(middleware::from_fn(guard::enforce_site)),
        };
        let outcome = runtime.block_on(server::until_stopped(self.listener, routes));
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
