//! The health endpoint of `holo wake --every`. It is on loopback, and tells only counts and codes.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};
use std::{io, thread};

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use holo_agent::wake::{Tally, WakeReport};
use holo_codes::ErrorCode;
use holo_cycle::Debts;
use jiff::Timestamp;
use serde::Serialize;
use tokio::net::TcpListener;

use crate::failure::Failure;

pub(crate) struct Health {
    address: SocketAddr,
    report: Arc<Mutex<HealthReport>>,
}

#[derive(Clone, Default, Serialize)]
struct HealthReport {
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
    pub(super) fn serve(port: u16) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port)))?;
        let health = Self { address: listener.local_addr()?, report: Arc::default() };
        let routes = Router::new().route("/", get(respond)).route("/health", get(respond));
        let server = axum::serve(listener, routes.with_state(health.report.clone()));
        thread::spawn(move || runtime.block_on(server.into_future()));
        Ok(health)
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}/health", self.address)
    }

    pub(crate) fn record(&self, outcome: Result<&WakeReport, &Failure>) {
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

async fn respond(State(report): State<Arc<Mutex<HealthReport>>>) -> impl IntoResponse {
    let report = report.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let is_failing = report.status == Status::Failing;
    let status = if is_failing { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK };
    (status, [("cache-control", "no-store"), ("connection", "close")], Json(report))
}
