//! Asks a model hub for one of the model's files. The caller checks what arrives.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use crate::install::Incoming;
use crate::{Error, MODEL};

/// How long the hub may stay silent. A download that keeps moving may take any time.
pub(crate) const STALL_TIMEOUT: Duration = Duration::from_mins(1);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

pub(crate) fn request(endpoint: &str, name: &str, stall: Duration) -> Result<Incoming, Error> {
    // Some mirrors serve only `main`, so the digest is the pin and not the revision.
    let endpoint = endpoint.trim().trim_end_matches('/');
    let url = format!("{endpoint}/sentence-transformers/{MODEL}/resolve/main/{name}");
    let origin = without_credentials(&url);
    let failed = |cause: String| Error::Fetch { origin: origin.clone(), cause };

    let is_http = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https"));
    let uri = url.parse().ok().filter(is_http);
    let uri = uri.ok_or_else(|| failed("it is not an http:// or https:// address".into()))?;
    let agent: Agent = Agent::config_builder()
        .proxy(Proxy::try_from_env().filter(|_| !is_loopback(&uri)))
        .tls_config(tls())
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(stall))
        .user_agent(concat!("holo/", env!("CARGO_PKG_VERSION")))
        .build()
        .into();
    match agent.get(uri).call() {
        Ok(response) => {
            Ok(Incoming { origin, reader: Box::new(response.into_body().into_reader()) })
        }
        Err(ureq::Error::StatusCode(status)) => {
            Err(failed(format!("the server answered with status {status}")))
        }
        Err(ureq::Error::Timeout(_)) => Err(failed("the server did not answer in time".into())),
        Err(ureq::Error::Io(error)) => Err(failed(error.to_string())),
        Err(other) => Err(failed(other.to_string())),
    }
}

/// A company's mirror may have a password in its address, which an error must not show.
fn without_credentials(url: &str) -> String {
    let Some((before, after)) = url.rsplit_once('@') else { return url.to_owned() };
    before.split_once("://").map_or(after.to_owned(), |(scheme, _)| format!("{scheme}://{after}"))
}

fn is_loopback(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Trusts what the system trusts, or what `SSL_CERT_FILE` and `SSL_CERT_DIR` name.
#[expect(deprecated, reason = "it lacks post-quantum key exchange, but builds in seconds")]
fn tls() -> TlsConfig {
    let roots = rustls_native_certs::load_native_certs().certs;
    TlsConfig::builder()
        .root_certs(RootCerts::from(roots.iter().map(|der| Certificate::from_der(der).to_owned())))
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build()
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpListener;
    use std::thread::{self, JoinHandle};

    use super::*;
    use crate::install::tests::ABC;

    /// Gives each answer to one connection, and returns the first lines of the requests. After an
    /// answer that ends in `...`, it keeps the connection open and says no more.
    fn serve(answers: &'static [&str]) -> (String, JoinHandle<Vec<String>>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let answer_one = move |answer: &&str| {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let mut request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            write!(stream, "HTTP/1.1 {}", answer.trim_end_matches("...")).unwrap();
            if answer.ends_with("...") {
                let _ = stream.read(&mut [0]);
            }
            request.remove(0)
        };
        (address, thread::spawn(move || answers.iter().map(answer_one).collect()))
    }

    fn download(endpoint: &str, stall: Duration) -> Result<Vec<u8>, String> {
        let content = request(endpoint, "abc", stall).and_then(|file| file.read(&ABC, |_| {}));
        content.map_err(|error| error.to_string())
    }

    #[test]
    fn a_file_is_asked_for_by_the_hubs_layout_and_a_redirect_is_followed() {
        let (address, server) = serve(&[
            "302 Found\r\nlocation: /blob\r\nconnection: close\r\ncontent-length: 0\r\n\r\n",
            "200 OK\r\ncontent-length: 3\r\n\r\nabc",
        ]);
        assert_eq!(download(&format!("http://{address}/"), STALL_TIMEOUT).unwrap(), b"abc");
        let first = "GET /sentence-transformers/all-MiniLM-L6-v2/resolve/main/abc HTTP/1.1";
        assert_eq!(server.join().unwrap(), [first, "GET /blob HTTP/1.1"]);
    }

    #[test]
    fn a_bad_answer_is_an_error_with_its_cause_and_url_but_no_password() {
        for (answers, cause) in [
            (&["404 Not Found\r\ncontent-length: 0\r\n\r\n"], "status 404"),
            (&["200 OK\r\ncontent-length: 3\r\n\r\nabd"], "its SHA-256 is"),
            (&["200 OK\r\ncontent-length: 3\r\n\r\nab"], "broke off after 2 of 3 bytes"),
            (&["200 OK\r\nconnection: close\r\n\r\nab"], "ends after 2 of its 3 bytes"),
            (&["200 OK\r\ncontent-length: 9999\r\n\r\nabcd..."], "more than 3 bytes"),
        ] {
            let (address, _) = serve(answers);
            let error =
                download(&format!("http://me:secret@{address}"), STALL_TIMEOUT).unwrap_err();
            assert!(error.contains(cause), "{error}");
            assert!(error.contains(&format!("http://{address}/sentence-transformers")), "{error}");
            assert!(!error.contains("secret"), "{error}");
        }
    }

    #[test]
    fn a_stalled_download_ends() {
        let (address, _) = serve(&["200 OK\r\ncontent-length: 3\r\n\r\nab..."]);
        let error = download(&format!("http://{address}"), Duration::from_millis(300)).unwrap_err();
        assert!(error.contains("timeout") || error.contains("in time"), "{error}");
    }

    #[test]
    fn an_endpoint_that_is_no_address_is_refused() {
        let error = download("not an address", STALL_TIMEOUT).unwrap_err();
        assert!(error.contains("not an http:// or https:// address"), "{error}");
    }
}
