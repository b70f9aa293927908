//! Decides which requests are served, and sets the headers that limit what a browser does with a
//! reply.
//!
//! The token is the first segment of every path. A cookie would not do: browsers send one to every
//! port of a host, so any other local server would be handed it.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, io};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use holo_identity::Hex;
use subtle::ConstantTimeEq;

/// The only routes that take a method other than GET and HEAD.
pub(crate) const APPLY_ROUTE: &str = "/api/apply";
pub(crate) const CHAT_ROUTE: &str = "/api/chat";
pub(crate) const IDX_CHECK_ROUTE: &str = "/api/idx-check";
pub(crate) const REHEARSE_ROUTE: &str = "/api/rehearse";

/// Trusted types make the browser refuse to parse a string as markup, should a script ever try.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    // Erased text must not live on in a browser's cache.
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

pub(crate) struct Guard {
    address: SocketAddr,
    token: String,
    /// A secret that redirects to the token, once. The browser is started with this, because
    /// other users can read its command line.
    ticket: String,
    is_ticket_spent: AtomicBool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
enum Refusal {
    #[error("this page is served only as 127.0.0.1 or localhost")]
    Host,
    #[error("this page answers no other site")]
    Origin,
    #[error("open the whole address that `holo serve` printed; it is new at each launch")]
    Token,
    #[error("this route only reads")]
    Method,
}

impl Guard {
    pub(crate) fn new(address: SocketAddr) -> io::Result<Self> {
        Ok(Self { address, token: secret()?, ticket: secret()?, is_ticket_spent: false.into() })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}{}", self.address, self.home())
    }

    /// An address that leads to [`url`](Self::url), and works only once.
    pub(crate) fn launch_url(&self) -> String {
        format!("http://{}/{}", self.address, self.ticket)
    }

    /// Puts `routes` below the token. Every request is checked, even one that matches no route.
    pub(crate) fn protect(self, routes: Router) -> Router {
        let home = self.home();
        Router::new()
            .nest(&home, routes)
            // The pages' links are relative, so they need the slash.
            .route(home.trim_end_matches('/'), get(Redirect::temporary(&home)))
            .layer(middleware::from_fn_with_state(Arc::new(self), enforce))
    }

    fn home(&self) -> String {
        format!("/{}/", self.token)
    }

    fn spends_ticket<B>(&self, request: &Request<B>) -> bool {
        admit_site(request).is_ok()
            && starts_with_secret(request, &self.ticket)
            && !self.is_ticket_spent.swap(true, Ordering::Relaxed)
    }

    fn admit<B>(&self, request: &Request<B>) -> Result<(), Refusal> {
        admit_site(request)?;
        if !starts_with_secret(request, &self.token) {
            return Err(Refusal::Token);
        }
        let is_for = |route: &str| request.uri().path() == format!("/{}{route}", self.token);
        // What runs a model or changes anything must say where it comes from.
        let with_origin = request.headers().get(header::ORIGIN).map(drop).ok_or(Refusal::Origin);
        match *request.method() {
            Method::GET | Method::HEAD => Ok(()),
            Method::POST if is_for(IDX_CHECK_ROUTE) => Ok(()),
            Method::POST if is_for(APPLY_ROUTE) || is_for(REHEARSE_ROUTE) => with_origin,
            Method::POST | Method::DELETE if is_for(CHAT_ROUTE) => with_origin,
            _ => Err(Refusal::Method),
        }
    }
}

async fn enforce(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    if guard.spends_ticket(&request) {
        return (HEADERS, Redirect::temporary(&guard.home())).into_response();
    }
    respond(guard.admit(&request), request, next).await
}

/// Checks only the host and the origin, for a server that has no token.
pub(crate) async fn enforce_site(request: Request, next: Next) -> Response {
    respond(admit_site(&request), request, next).await
}

fn admit_site<B>(request: &Request<B>) -> Result<(), Refusal> {
    let field = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    // A site that points its own name at 127.0.0.1 still arrives under that name.
    let host = field(header::HOST).filter(|host| is_loopback(host)).ok_or(Refusal::Host)?;
    if field(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Err(Refusal::Origin);
    }
    Ok(())
}

async fn respond(admitted: Result<(), Refusal>, request: Request, next: Next) -> Response {
    let mut response = match admitted {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn secret() -> io::Result<String> {
    let mut bits = [0; 16];
    getrandom::fill(&mut bits)?;
    Ok(Hex(bits).to_string())
}

fn starts_with_secret<B>(request: &Request<B>, secret: &str) -> bool {
    let offered = request.uri().path().split('/').nth(1).unwrap_or_default();
    offered.as_bytes().ct_eq(secret.as_bytes()).into()
}

/// Any port will do, so that the page can be reached through a tunnel.
fn is_loopback(host: &str) -> bool {
    let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
    matches!(name, "127.0.0.1" | "localhost" | "[::1]") && port.parse::<u16>().is_ok()
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let text = format!("{self}\n");
        match self {
            Self::Method => (StatusCode::METHOD_NOT_ALLOWED, [(header::ALLOW, "GET, HEAD")], text)
                .into_response(),
            Self::Host | Self::Origin | Self::Token => {
                (StatusCode::FORBIDDEN, text).into_response()
            }
        }
    }
}

impl fmt::Debug for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guard").field("address", &self.address).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: (&str, &str) = ("host", "127.0.0.1:7000");

    fn guard() -> Guard {
        Guard::new(HERE.1.parse().unwrap()).unwrap()
    }

    fn admit(method: &str, path: &str, headers: &[(&str, &str)]) -> Result<(), Refusal> {
        let request = Request::builder().method(method).uri(path);
        let request = headers
            .iter()
            .fold(request, |request, &(name, value)| request.header(name, value.as_bytes()));
        Guard { token: "c0ffee".into(), ..guard() }.admit(&request.body(()).unwrap())
    }

    #[test]
    fn only_loopback_names_are_admitted() {
        for host in ["127.0.0.1:7000", "localhost:7000", "localhost:9000", "localhost", "[::1]:1"] {
            assert_eq!(admit("GET", "/c0ffee/", &[("host", host)]), Ok(()), "{host}");
        }
        for host in ["a.example:7000", "localhost.example", "localhost:1@a.example", "é", ""] {
            assert_eq!(admit("GET", "/c0ffee/", &[("host", host)]), Err(Refusal::Host), "{host}");
        }
        assert_eq!(admit("GET", "/c0ffee/", &[]), Err(Refusal::Host));
    }

    #[test]
    fn only_the_page_itself_is_an_origin() {
        let from = |origin| admit("GET", "/c0ffee/", &[HERE, ("origin", origin)]);
        assert_eq!(from("http://127.0.0.1:7000"), Ok(()));
        for origin in ["http://127.0.0.1:7001", "https://a.example", "null", "é"] {
            assert_eq!(from(origin), Err(Refusal::Origin), "{origin}");
        }
    }

    #[test]
    fn the_whole_token_comes_first() {
        assert_eq!(admit("GET", "/c0ffee/api/health", &[HERE]), Ok(()));
        for path in ["/", "/c0ffe/", "/c0ffee0/", "/api/c0ffee/", "//c0ffee/", "/?c0ffee", "*"] {
            assert_eq!(admit("GET", path, &[HERE]), Err(Refusal::Token), "{path}");
        }
    }

    #[test]
    fn only_reading_is_admitted() {
        assert_eq!(admit("HEAD", "/c0ffee/", &[HERE]), Ok(()));
        for method in ["POST", "PUT", "PATCH", "DELETE", "OPTIONS"] {
            assert_eq!(admit(method, "/c0ffee/", &[HERE]), Err(Refusal::Method), "{method}");
        }
    }

    #[test]
    fn only_the_page_itself_may_change_a_conversation() {
        let page = [HERE, ("origin", "http://127.0.0.1:7000")];
        for method in ["POST", "DELETE"] {
            assert_eq!(admit(method, "/c0ffee/api/chat", &page), Ok(()));
            assert_eq!(admit(method, "/c0ffee/api/chat", &[HERE]), Err(Refusal::Origin));
            assert_eq!(admit(method, "/c0ffee/api/claims", &page), Err(Refusal::Method));
        }
        assert_eq!(admit("PUT", "/c0ffee/api/chat", &page), Err(Refusal::Method));
    }

    #[test]
    fn only_the_page_itself_may_offer_a_draft() {
        let page = [HERE, ("origin", "http://127.0.0.1:7000")];
        assert_eq!(admit("POST", "/c0ffee/api/apply", &page), Ok(()));
        assert_eq!(admit("POST", "/c0ffee/api/apply", &[HERE]), Err(Refusal::Origin));
        assert_eq!(admit("POST", "/api/apply", &page), Err(Refusal::Token));
        assert_eq!(admit("DELETE", "/c0ffee/api/apply", &page), Err(Refusal::Method));
    }

    #[test]
    fn each_launch_has_its_own_token_and_does_not_log_it() {
        let (one, other) = (guard(), guard());
        assert_ne!(one.token, other.token);
        assert!(!format!("{one:?}").contains(&one.token));
    }

    #[test]
    fn the_browser_is_given_an_address_that_works_once() {
        let guard = guard();
        let visit = |url: String| {
            let request = Request::get(url).header(HERE.0, HERE.1).body(()).unwrap();
            (guard.spends_ticket(&request), guard.admit(&request))
        };
        assert!(!guard.launch_url().contains(&guard.token));
        assert_eq!(visit(guard.url()), (false, Ok(())));
        assert!(visit(guard.launch_url()).0);
        assert_eq!(visit(guard.launch_url()), (false, Err(Refusal::Token)));
    }
}
