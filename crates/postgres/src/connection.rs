//! One connection, used from blocking code. Requests that are awaited together share a round trip.

use std::thread;
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime};
use tokio_postgres::Client;
use tokio_postgres::error::{Severity, SqlState};

use crate::address::{Address, PATIENCE, root_cause};

pub(crate) struct Connection {
    pub(crate) client: Client,
    driver: Driver,
}

/// Present until the drop.
struct Driver(Option<Runtime>);

/// Why a request failed.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct Failure {
    cause: String,
    /// What the server said, if it refused this request and the connection lives on.
    pub(crate) refusal: Option<SqlState>,
}

impl Connection {
    pub(crate) fn open(address: &Address) -> Result<Self, Failure> {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(Failure::new)?;
        let (driver, tls) = (Driver(Some(runtime)), address.tls.connector().map_err(Failure::new)?);
        let each = address.config.get_connect_timeout().unwrap_or(&PATIENCE);
        let limit = address.config.get_hosts().iter().map(|_| *each).sum();
        let client = driver.run(Some(limit), async {
            let (client, connection) = address.config.connect(tls).await?;
            tokio::spawn(connection);
            Ok(client)
        })?;
        Ok(Self { client, driver })
    }

    /// Runs `requests` to their end, or for as long as `limit`.
    pub(crate) fn run<T: Send>(
        &self,
        limit: Option<Duration>,
        requests: impl Future<Output = Result<T, tokio_postgres::Error>> + Send,
    ) -> Result<T, Failure> {
        self.driver.run(limit, requests)
    }
}

impl Driver {
    fn run<T: Send>(
        &self,
        limit: Option<Duration>,
        requests: impl Future<Output = Result<T, tokio_postgres::Error>> + Send,
    ) -> Result<T, Failure> {
        let runtime = self.0.as_ref().expect("it is only taken on drop");
        let block = || {
            runtime.block_on(async {
                let Some(limit) = limit else { return Ok(requests.await?) };
                let late = |_| Failure::new(format_args!("no answer in {} s", limit.as_secs()));
                Ok(tokio::time::timeout(limit, requests).await.map_err(late)??)
            })
        };
        if Handle::try_current().is_err() {
            return block();
        }
        // A thread that serves one runtime may not block on another.
        thread::scope(|scope| scope.spawn(block).join())
            .unwrap_or_else(|it| std::panic::resume_unwind(it))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // A plain drop would wait, which an async caller may not.
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Failure {
    pub(crate) fn new(cause: impl std::fmt::Display) -> Self {
        Self { cause: cause.to_string(), refusal: None }
    }
}

impl From<tokio_postgres::Error> for Failure {
    fn from(error: tokio_postgres::Error) -> Self {
        let refusal =
            error.as_db_error().filter(|it| it.parsed_severity() == Some(Severity::Error));
        Self { cause: root_cause(&error), refusal: refusal.map(|it| it.code().clone()) }
    }
}
