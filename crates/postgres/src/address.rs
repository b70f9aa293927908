//! Parses a `postgres://` URL. Nothing that is displayed from it holds the password.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fmt};

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;

use crate::error::{InvalidUrl, root_cause};
use crate::hosts::hosts;
use crate::password;
use crate::tls::{Mode, Tls};

/// With its prefix, the name of a table must fit PostgreSQL's 63 bytes.
const MAX_LEDGER_NAME: usize = 40;
/// How long a server may leave a connection, or sent bytes, unanswered.
pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Address {
    pub(crate) config: Config,
    pub(crate) tls: Tls,
    /// Which of the database's ledgers; the unnamed one if absent.
    ledger: Option<String>,
    /// The URL as it was given, less any password.
    pub(crate) public: String,
}

impl Address {
    /// `variable` supplies libpq's environment, for what the URL leaves out.
    pub(crate) fn parse(
        url: &str,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, InvalidUrl> {
        let invalid = |why: &str| InvalidUrl(why.to_owned());
        let (_, rest) = url.split_once("://").ok_or_else(|| invalid("it has no postgres://"))?;
        // Otherwise a part of the password would be taken for the host, and shown as such.
        if rest.rsplit_once('@').is_some_and(|(user, _)| user.contains(['@', '/', '?'])) {
            return Err(invalid("write @, / and ? in a name or password as %40, %2F and %3F"));
        }
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let mut options: Vec<_> = query.split('&').filter(|option| !option.is_empty()).collect();
        let public = without_password(base, &options);
        let mut take = |name: &str| {
            let at = options.iter().position(|option| option.split('=').next() == Some(name))?;
            let value = options.remove(at).split_once('=').map_or("", |(_, value)| value);
            Some(percent_decode_str(value).decode_utf8_lossy().into_owned())
        };
        let ledger = take("ledger");
        let mut setting =
            |name: &str| take(name).or_else(|| variable(&format!("PG{}", name.to_uppercase())));
        let mode = setting("sslmode").map(|mode| mode.parse::<Mode>()).transpose()?;
        let [roots, certificate, key] =
            ["sslrootcert", "sslcert", "sslkey"].map(|name| setting(name).map(PathBuf::from));
        let tls = Tls::new(mode, roots, certificate, key)?;

        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        let is_name = |name: &String| {
            (1..=MAX_LEDGER_NAME).contains(&name.len()) && name.chars().all(is_plain)
        };
        if !ledger.iter().all(is_name) {
            return Err(invalid("a ledger's name is 1 to 40 of a-z, 0-9 and _"));
        }
        let config = format!("{base}?{}", options.join("&")).parse();
        let mut config: Config = config.map_err(|error| InvalidUrl(root_cause(&error)))?;
        if config.get_hosts().is_empty() {
            return Err(invalid("it names no host"));
        }
        if let (None, Some(user)) = (config.get_user(), variable("PGUSER")) {
            config.user(user);
        }
        if let (None, Some(password)) = (config.get_password(), password::find(&config, &variable))
        {
            config.password(password);
        }
        if config.get_connect_timeout().is_none() {
            config.connect_timeout(CONNECT_TIMEOUT);
        }
        if config.get_application_name().is_none() {
            config.application_name("holo");
        }
        config
            .ssl_mode(tls.negotiation())
            .keepalives_idle(CONNECT_TIMEOUT)
            .keepalives_interval(CONNECT_TIMEOUT);
        config.tcp_user_timeout(3 * CONNECT_TIMEOUT);
        Ok(Self { config, tls, ledger, public })
    }

    /// The table that holds the log. It is safe to put into SQL.
    pub(crate) fn table(&self) -> String {
        self.ledger.as_ref().map_or("holo_log".to_owned(), |name| format!("holo_log_{name}"))
    }
}

fn without_password(base: &str, options: &[&str]) -> String {
    let base =
        match base.split_once('@').and_then(|(who, host)| Some((who.split_once("://")?, host))) {
            Some(((scheme, user), host)) => {
                format!("{scheme}://{}@{host}", user.split(':').next().unwrap_or_default())
            }
            None => base.to_owned(),
        };
    let is_secret =
        |option: &&str| percent_decode_str(option).decode_utf8_lossy().starts_with("password=");
    let options: Vec<_> = options.iter().copied().filter(|option| !is_secret(option)).collect();
    if options.is_empty() { base } else { format!("{base}?{}", options.join("&")) }
}

pub(crate) fn environment(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { config, ledger, .. } = self;
        let place = |(name, port): (String, u16)| {
            if name.contains(':') {
                format!("[{name}]:{port}")
            } else {
                format!("{}:{port}", name.replace('/', "%2F"))
            }
        };
        let places: Vec<_> = hosts(config).map(place).collect();
        let user = config.get_user().map(|user| format!("{user}@")).unwrap_or_default();
        let database = config.get_dbname().unwrap_or_default();
        write!(f, "postgres://{user}{}/{database}", places.join(","))?;
        ledger.iter().try_for_each(|name| write!(f, "?ledger={name}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn show(url: &str) -> String {
        Address::parse(url, |_| None)
            .map_or_else(|error| error.to_string(), |address| address.to_string())
    }

    #[test]
    fn what_is_shown_names_the_ledger() {
        assert_eq!(show("postgresql://a:hunter2@db/mem"), "postgres://a@db:5432/mem");
        assert_eq!(show("postgres://[::1]:6/m?ledger=web"), "postgres://[::1]:6/m?ledger=web");
        assert_eq!(show("postgres://x:1,y:2/m?sslmode=require"), "postgres://x:1,y:2/m");
    }

    #[test]
    fn no_spelling_of_a_password_is_shown() {
        for url in [
            "postgres://a:hunter2@db/mem",
            "postgres://a@db/mem?password=hunter2",
            "postgres://a:x@hunter2@db/mem",
            "postgres://a:1/hunter2@db/mem",
            "postgres://a:1?hunter2@db/mem",
            "postgres://a:hunter2@db:port/mem",
            "postgres://a:hunter2@db/mem?nonsense=1",
            "postgres://a:hunter2",
        ] {
            assert!(!show(url).contains("hunter2"), "{url}: {}", show(url));
        }
    }

    #[test]
    fn the_public_url_keeps_everything_but_the_password() {
        let url = "postgres://a:hunter2@db/m?sslmode=require&password=hunter2&ledger=x";
        let public = Address::parse(url, |_| None).expect("it is valid").public;
        assert_eq!(public, "postgres://a@db/m?sslmode=require&ledger=x");
    }

    #[test]
    fn a_name_that_is_not_plain_never_reaches_sql() {
        assert!(show("postgres://db/m?ledger=a%22%3Bdrop").contains("a ledger's name"));
        assert!(show("postgres://db/m?ledger=").contains("a ledger's name"));
    }

    #[test]
    fn the_environment_fills_in_what_the_url_leaves_out() {
        let variable = |name: &str| (name == "PGPASSWORD").then(|| "outer".to_owned());
        let password = |url| {
            let address = Address::parse(url, variable).expect("it is valid");
            address.config.get_password().map(<[u8]>::to_vec)
        };
        assert_eq!(password("postgres://a@db/m"), Some(b"outer".to_vec()));
        assert_eq!(password("postgres://a:inner@db/m"), Some(b"inner".to_vec()));
    }
}
