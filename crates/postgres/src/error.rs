//! The two errors of this crate: an invalid URL, and a failed request.

use tokio_postgres::error::{Severity, SqlState};

/// Why a URL is invalid. The message never repeats the URL, which may hold a password.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the PostgreSQL URL is invalid: {0}")]
pub struct InvalidUrl(pub(crate) String);

/// Why a request failed.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct Failure {
    cause: String,
    /// What the server said, if it refused this request and the connection lives on.
    pub(crate) refusal: Option<SqlState>,
}

impl Failure {
    pub(crate) fn new(cause: impl std::fmt::Display) -> Self {
        Self { cause: cause.to_string(), refusal: None }
    }
}

impl From<tokio_postgres::Error> for Failure {
    fn from(error: tokio_postgres::Error) -> Self {
        let refusal =
            error.as_db_error().filter(|error| error.parsed_severity() == Some(Severity::Error));
        Self { cause: root_cause(&error), refusal: refusal.map(|error| error.code().clone()) }
    }
}

/// The innermost error, which is the one that says what happened.
pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let root = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
    let refusal = root.downcast_ref::<tokio_postgres::error::DbError>();
    refusal.map_or_else(|| root.to_string(), |refusal| refusal.message().to_owned())
}
