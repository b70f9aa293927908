//! The health endpoint of `holo wake --every`. It is on loopback, and tells only counts and codes.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{io, thread};

use holo_agent::wake::{Tally, Woke};
use holo_codes::ErrorCode;
use holo_cycle::Debts;
use jiff::Timestamp;
use serde::Serialize;

use crate::failure::Failure;

const PATIENCE: Duration = Duration::from_secs(5);
const REQUEST_BYTES: u64 = 8 << 10;

pub(crate) struct Health {
    address: SocketAddr,
    report: Arc<Mutex<Report>>,
}

#[derive(Clone, Default, Serialize)]
struct Report {
    status: Status,
    wakes: u64,
    last_wake: Option<Timestamp>,
    error: Option<ErrorCode>,
    #[serde(flatten)]
    tally: Tally,
    waiting: usize,
    debts: Debts,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    #[default]
    Starting,
    Ok,
    Failing,
}

impl Health {
    /// Answers from now until the process ends.
    pub(crate) fn serve(port: u16) -> Result<Self, Failure> {
        let failed = |error: io::Error| {
            Failure::environment(
                ErrorCode::Io,
                format!("cannot listen on 127.0.0.1:{port}: {error}"),
            )
            .with_hint("choose another --port, or leave it out to take a free one")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        let health =
            Self { address: listener.local_addr().map_err(failed)?, report: Arc::default() };
        let report = health.report.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let report = report.lock().unwrap_or_else(PoisonError::into_inner).clone();
                // A client that stalls or leaves is its own concern.
                let _ = thread::Builder::new().spawn(move || respond(&stream, &report));
            }
        });
        Ok(health)
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}/health", self.address)
    }

    pub(crate) fn record(&self, outcome: Result<&Woke, &Failure>) {
        let mut report = self.report.lock().unwrap_or_else(PoisonError::into_inner);
        report.error = match outcome {
            Ok(woke) => {
                (report.tally, report.waiting, report.debts) =
                    (woke.tally, woke.waiting, woke.debts);
                (!woke.failures.is_empty()).then_some(ErrorCode::Incomplete)
            }
            Err(failure) => Some(failure.code),
        };
        report.status = if report.error.is_some() { Status::Failing } else { Status::Ok };
        report.wakes += 1;
        report.last_wake = Some(Timestamp::now());
    }
}

fn respond(mut stream: &TcpStream, report: &Report) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    // The headers are read too: closing on unread input would reset the connection.
    let lines = BufReader::new(stream.take(REQUEST_BYTES)).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let request: Vec<_> = head.iter().take(1).flat_map(|line| line.split([' ', '?'])).collect();
    let (status, body) = match request[..] {
        ["GET" | "HEAD", "/health" | "/", ..] => {
            let is_failing = report.status == Status::Failing;
            (
                if is_failing { "503 Service Unavailable" } else { "200 OK" },
                serde_json::to_string(report)? + "\n",
            )
        }
        _ => ("404 Not Found", String::new()),
    };
    let (length, body) = (body.len(), if request.first() == Some(&"HEAD") { "" } else { &body });
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\
         Cache-Control: no-store\r\nConnection: close\r\n\r\n{body}"
    );
    stream.write_all(response.as_bytes())
}
