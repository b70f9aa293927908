//! The hosts that a URL names, each with its port.

use tokio_postgres::Config;
use tokio_postgres::config::Host;

const DEFAULT_PORT: u16 = 5432;

/// The name of each host, or the directory of its socket, and its port.
pub(crate) fn hosts(config: &Config) -> impl Iterator<Item = (String, u16)> {
    let ports = config.get_ports();
    config.get_hosts().iter().enumerate().map(|(at, host)| {
        let name = match host {
            Host::Tcp(name) => name.clone(),
            #[cfg(unix)]
            Host::Unix(dir) => dir.display().to_string(),
        };
        (name, ports.get(at).or(ports.first()).copied().unwrap_or(DEFAULT_PORT))
    })
}
