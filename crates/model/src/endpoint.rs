//! A model server's URL, and the API key that may be sent to it.

use std::net::IpAddr;
use std::str::FromStr;
use std::{env, fmt};

use ureq::http::Uri;

use crate::Error;

const DEFAULT: &str = "http://127.0.0.1:11434";

/// Each provider's usual variable, which is read for that provider alone.
const PROVIDERS: [(&str, &str); 2] =
    [("https://api.openai.com", "OPENAI_API_KEY"), ("https://ollama.com", "OLLAMA_API_KEY")];

/// The base URL of a model server. A key is bound to one, and so can go to no other.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Endpoint {
    origin: String,
    /// Without a final slash.
    path: String,
    loopback: bool,
    key: Option<Key>,
}

#[derive(Clone, PartialEq, Eq)]
struct Key(String);

impl Endpoint {
    /// Adds the key in the environment variable `named`. With no name, only a provider's own
    /// endpoint gets a key, from that provider's variable.
    pub fn with_key_from_env(self, named: Option<&str>) -> Result<Self, Error> {
        self.with_key_from(named, |name| env::var(name).ok())
    }

    pub(crate) fn with_key_from(
        self,
        named: Option<&str>,
        read: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, Error> {
        let usual = PROVIDERS.iter().find(|(origin, _)| *origin == self.origin);
        let Some(variable) = named.or(usual.map(|(_, variable)| *variable)) else {
            return Ok(self);
        };
        let key = read(variable).map(|key| key.trim().to_owned());
        match key.filter(|key| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic())) {
            None if named.is_some() => Err(Error::MissingKey),
            Some(_) if !self.loopback && !self.is_https() => Err(Error::InsecureKey(self.origin)),
            key => Ok(Self { key: key.map(Key), ..self }),
        }
    }

    /// The last part of its path, such as `v1`; empty if it has none.
    pub(crate) fn last_segment(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub(crate) fn is_loopback(&self) -> bool {
        self.loopback
    }

    pub(crate) fn is_https(&self) -> bool {
        self.origin.starts_with("https:")
    }

    pub(crate) fn authorization(&self) -> Option<String> {
        self.key.as_ref().map(|Key(key)| format!("Bearer {key}"))
    }

    /// A server's `message`, without the key that it may repeat.
    pub(crate) fn redact(&self, message: &str) -> String {
        self.key.as_ref().map_or_else(|| message.into(), |Key(key)| message.replace(key, "[key]"))
    }
}

impl Default for Endpoint {
    /// Ollama on this machine.
    fn default() -> Self {
        Self { origin: DEFAULT.into(), path: String::new(), loopback: true, key: None }
    }
}

impl FromStr for Endpoint {
    type Err = Error;

    fn from_str(url: &str) -> Result<Self, Error> {
        let invalid = |why| Err(Error::InvalidEndpoint(why));
        let Ok(uri) = url.trim().parse::<Uri>() else { return invalid("is not a URL") };
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (uri.scheme_str(), uri.authority())
        else {
            return invalid("must start with http:// or https://");
        };
        if url.contains(['?', '#']) || authority.as_str().contains('@') {
            return invalid("must have no user, password, query or fragment");
        }
        let host = authority.host().to_ascii_lowercase();
        let port = match (authority.port_u16(), scheme) {
            (None, _) if host.is_empty() || host.len() != authority.as_str().len() => {
                return invalid("has no valid host and port");
            }
            (None, _) | (Some(80), "http") | (Some(443), "https") => String::new(),
            (Some(port), _) => format!(":{port}"),
        };
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        Ok(Self {
            origin: format!("{scheme}://{host}{port}"),
            path: uri.path().trim_end_matches('/').into(),
            loopback: host == "localhost" || address.is_ok_and(|address| address.is_loopback()),
            key: None,
        })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.origin, self.path)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[key]")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With every variable set to its own name. Nothing is contacted.
    fn key(url: &str, named: Option<&str>) -> Result<Option<String>, Error> {
        let endpoint = url.parse::<Endpoint>()?.with_key_from(named, |name| Some(name.into()))?;
        assert!(!format!("{endpoint} {endpoint:?}").contains("_KEY"));
        Ok(endpoint.authorization())
    }

    #[test]
    fn a_providers_key_is_for_that_provider_alone() {
        let usual = Ok(Some("Bearer OPENAI_API_KEY".into()));
        assert_eq!(key("https://api.openai.com/v1", None), usual);
        assert_eq!(key("https://API.openai.com:443", None), usual);
        for other in [
            DEFAULT,
            "http://api.openai.com/v1",
            "https://api.openai.com:8443/v1",
            "https://api.openai.com.example/v1",
            "https://models.example/api.openai.com",
        ] {
            assert_eq!(key(other, None), Ok(None), "{other}");
        }
    }

    #[test]
    fn a_named_key_never_crosses_a_network_in_the_clear() {
        for safe in ["https://models.example", "http://localhost:1", "http://[::1]:1", DEFAULT] {
            assert_eq!(key(safe, Some("MY_KEY")), Ok(Some("Bearer MY_KEY".into())), "{safe}");
        }
        for open in ["http://models.example", "http://127.0.0.1.example"] {
            assert_eq!(key(open, Some("MY_KEY")), Err(Error::InsecureKey(open.into())));
        }
    }

    #[test]
    fn a_named_key_must_be_there() {
        for value in [None, Some(" "), Some("two\nlines")] {
            let found = Endpoint::default().with_key_from(Some("K"), |_| value.map(Into::into));
            assert_eq!(found, Err(Error::MissingKey));
        }
    }

    #[test]
    fn only_a_plain_base_url_is_an_endpoint() {
        assert_eq!(format!("{DEFAULT}/").parse(), Ok(Endpoint::default()));
        for url in [
            "",
            "localhost:11434",
            "ftp://models.example",
            "http://models.example:99999",
            "https://me:secret@models.example",
            "https://models.example/v1?key=secret",
        ] {
            let error = url.parse::<Endpoint>().unwrap_err();
            assert_eq!(error.code(), "invalid_endpoint", "{url}");
            assert!(!error.to_string().contains("secret"));
        }
    }
}
