//! A connection that blocking code can use. Requests that are awaited together share a round trip.

use std::thread;
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime};
use tokio_postgres::Client;

use crate::address::{Address, CONNECT_TIMEOUT};
use crate::error::Failure;

pub(crate) struct Connection {
    pub(crate) client: Client,
    driver: Driver,
}

/// The runtime that drives the connection. It is `None` only while being dropped.
struct Driver(Option<Runtime>);

impl Connection {
    pub(crate) fn open(address: &Address) -> Result<Self, Failure> {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(Failure::new)?;
        let (driver, tls) = (Driver(Some(runtime)), address.tls.connector().map_err(Failure::new)?);
        let each = address.config.get_connect_timeout().unwrap_or(&CONNECT_TIMEOUT);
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
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // A plain drop would wait, which an async caller may not.
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
