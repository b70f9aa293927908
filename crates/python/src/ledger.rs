//! The operations of a ledger, one for one. Nothing here can sign, or lower the screen for credentials.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use holo_codes::ErrorCode;
use holo_host::Location;
use holo_ledger::proposal::{Backed, Backing};
use holo_ledger::{
    Correct, Filter, Focus, Grounds, HandoffPlan, HandoffRef, Remember, Scope, Shown,
};
use pyo3::prelude::*;
use serde::Serialize;

use crate::call::{Reply, detached, reply};
use crate::evidence::{Evidence, named};
use crate::failure::Failure;
use crate::fork::{ForkSafeModel, PerProcess};

#[pyclass(frozen, module = "holo_invariant._native")]
pub(crate) struct Ledger {
    dir: PathBuf,
    location: Location,
    opened: PerProcess<holo_ledger::Ledger>,
}

/// A handoff's id, or the content of its file.
#[derive(FromPyObject)]
enum Handoff {
    Id(String),
    File(Vec<u8>),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Plan {
    objective: String,
    next: Option<String>,
    done: Vec<String>,
    constraints: Vec<String>,
    questions: Vec<String>,
}

/// A reply, with a text that its JSON leaves out.
#[derive(Serialize)]
struct WithText<T> {
    #[serde(flatten)]
    reply: T,
    text: String,
}

#[pymethods]
impl Ledger {
    #[new]
    fn new(py: Python<'_>, dir: PathBuf, store: Option<PathBuf>, create: bool) -> PyResult<Self> {
        detached(py, || {
            let location = location(store)?;
            let opened = if create { location.create(&dir) } else { location.open(&dir) }?;
            Ok(Self { dir, location, opened: PerProcess::new(fork_safe(opened)) })
        })
    }

    /// The store that was named, by the caller or the environment. A `Path` would spoil a URL.
    fn named_store(&self) -> Option<OsString> {
        match &self.location {
            Location::Own => None,
            Location::Directory(dir) => Some(dir.into()),
            Location::Url(url) => Some(url.into()),
        }
    }

    /// Where the store is, with no password, and where the workspace is.
    fn places(&self, py: Python<'_>) -> PyResult<(OsString, PathBuf)> {
        detached(py, || {
            let ledger = self.opened()?;
            let url = self.location.database()?.map(|database| database.to_string().into());
            Ok((url.unwrap_or_else(|| ledger.dir().into()), ledger.workspace().root().to_owned()))
        })
    }

    fn remember<'py>(
        &self,
        py: Python<'py>,
        text: String,
        scope: Option<&str>,
        again: bool,
        private: bool,
        evidence: Evidence,
    ) -> Reply<'py> {
        self.call(py, |ledger| {
            let mut request = Remember::new(text);
            (request.scope, request.grounds) = (parse_scope(scope)?, evidence.try_into()?);
            (request.again, request.private) = (again, private);
            Ok(ledger.remember(&request)?)
        })
    }

    #[expect(clippy::too_many_arguments, reason = "they are the command's flags")]
    fn correct<'py>(
        &self,
        py: Python<'py>,
        id: &str,
        text: String,
        reason: String,
        scope: Option<&str>,
        wrong: bool,
        also: Vec<String>,
        evidence: Evidence,
    ) -> Reply<'py> {
        self.call(py, |ledger| {
            let mut request = Correct::new(text, reason);
            (request.scope, request.grounds) = (parse_scope(scope)?, evidence.try_into()?);
            (request.wrong, request.also) = (wrong, also);
            Ok(ledger.correct(id, &request)?)
        })
    }

    fn confirm<'py>(&self, py: Python<'py>, ids: Vec<String>, evidence: Evidence) -> Reply<'py> {
        self.call(py, move |ledger| Ok(ledger.confirm(&ids, &evidence.try_into()?)?))
    }

    fn retract<'py>(
        &self,
        py: Python<'py>,
        id: &str,
        reason: &str,
        wrong: bool,
        also: Vec<String>,
    ) -> Reply<'py> {
        self.call(py, move |ledger| {
            let retract = if wrong { Backed::retract_as_wrong } else { Backed::retract };
            Ok(retract(&ledger.backed(Backing::default()), id, reason, &also)?)
        })
    }

    fn contradict<'py>(&self, py: Python<'py>, a: &str, b: &str, reason: &str) -> Reply<'py> {
        self.call(py, |ledger| Ok(ledger.contradict([a, b], reason)?))
    }

    fn pin<'py>(&self, py: Python<'py>, id: &str, pinned: bool) -> Reply<'py> {
        self.call(py, |ledger| Ok(ledger.pin(id, pinned)?))
    }

    fn erase<'py>(&self, py: Python<'py>, id: &str, reason: &str) -> Reply<'py> {
        self.call(py, |ledger| Ok(with_kind(ledger.erase(id, reason)?)))
    }

    fn ask<'py>(&self, py: Python<'py>, text: &str, scope: Option<&str>) -> Reply<'py> {
        self.call(py, |ledger| Ok(ledger.ask(text, parse_scope(scope)?.as_ref())?))
    }

    fn answer<'py>(&self, py: Python<'py>, id: &str, text: &str) -> Reply<'py> {
        self.call(py, |ledger| Ok(ledger.answer(id, text)?))
    }

    fn questions<'py>(&self, py: Python<'py>) -> Reply<'py> {
        self.call(py, |ledger| Ok(ledger.questions()?))
    }

    fn show<'py>(&self, py: Python<'py>, id: &str) -> Reply<'py> {
        self.call(py, |ledger| Ok(with_kind(ledger.show(id)?)))
    }

    fn list<'py>(
        &self,
        py: Python<'py>,
        status: Option<&str>,
        scope: Option<&str>,
        file: Option<String>,
        as_of: Option<String>,
        limit: Option<usize>,
    ) -> Reply<'py> {
        self.call(py, |ledger| {
            let mut filter = Filter::default();
            filter.status = status.map(|status| named("status", status)).transpose()?;
            (filter.scope, filter.file) = (parse_scope(scope)?, file);
            (filter.as_of, filter.limit) = (as_of, limit);
            Ok(ledger.list(&filter)?)
        })
    }

    fn search<'py>(
        &self,
        py: Python<'py>,
        query: &str,
        scope: Option<&str>,
        limit: usize,
    ) -> Reply<'py> {
        self.call(py, |ledger| Ok(ledger.search(query, parse_scope(scope)?.as_ref(), limit)?))
    }

    fn recheck<'py>(&self, py: Python<'py>, ids: Vec<String>, record: bool) -> Reply<'py> {
        self.call(py, move |ledger| Ok(ledger.recheck(&ids, record)?))
    }

    #[expect(clippy::too_many_arguments, reason = "they are the command's flags")]
    fn resume<'py>(
        &self,
        py: Python<'py>,
        handoff: Option<Handoff>,
        strict: bool,
        reopen: bool,
        about: Option<String>,
        budget: Option<usize>,
        as_of: Option<String>,
    ) -> Reply<'py> {
        self.call(py, move |ledger| {
            if handoff.is_none() && (strict || reopen) {
                return Err(Failure::usage("strict= and reopen= need a handoff"));
            }
            if handoff.is_some() && as_of.is_some() {
                return Err(Failure::usage("as_of= does not go with a handoff"));
            }
            let mut focus = focus(about, budget);
            focus.as_of = as_of;
            let packet = match handoff.as_ref().map(Handoff::as_ref) {
                None => ledger.resume(&focus),
                Some(handoff) if reopen => ledger.reopen(handoff, &focus),
                Some(handoff) => ledger.resume_handoff(handoff, strict, &focus),
            }?;
            Ok(WithText { text: packet.text.clone(), reply: packet })
        })
    }

    fn handoff<'py>(
        &self,
        py: Python<'py>,
        plan: Plan,
        about: Option<String>,
        budget: Option<usize>,
    ) -> Reply<'py> {
        self.call(py, |ledger| {
            let handed_off = ledger.handoff(&plan.into(), &focus(about, budget))?;
            Ok(WithText { text: handed_off.file.clone(), reply: handed_off })
        })
    }

    fn close_handoff<'py>(&self, py: Python<'py>, handoff: Handoff) -> Reply<'py> {
        self.call(py, move |ledger| Ok(ledger.close_handoff(handoff.as_ref())?))
    }

    fn verify<'py>(&self, py: Python<'py>) -> Reply<'py> {
        self.call(py, |ledger| Ok(ledger.verify()?))
    }

    fn health<'py>(&self, py: Python<'py>) -> Reply<'py> {
        self.call(py, |ledger| Ok(ledger.health()?))
    }

    fn put<'py>(&self, py: Python<'py>, key: &str, text: &str, no_cite: bool) -> Reply<'py> {
        self.call(py, |ledger| {
            let key = key.parse().map_err(|error| {
                Failure::bad_input(
                    ErrorCode::TooLarge,
                    format!("the namespace and key do not fit: {error}"),
                )
                .with_hint("use a shorter key, such as a hash of this one")
            })?;
            let mut grounds = Grounds::default();
            grounds.exact = no_cite;
            Ok(ledger.put(&key, text, &grounds)?)
        })
    }

    /// Here and in `items`, a key that could not be put has no item.
    fn delete<'py>(&self, py: Python<'py>, key: &str) -> Reply<'py> {
        self.call(py, |ledger| Ok(key.parse().map_or(Ok(()), |key| ledger.delete(&key))?))
    }

    fn items<'py>(&self, py: Python<'py>, scope: Option<&str>) -> Reply<'py> {
        self.call(py, |ledger| match parse_scope(scope) {
            Ok(scope) => Ok(ledger.items(scope.as_ref())?),
            Err(_) => Ok(Vec::new()),
        })
    }
}

impl Ledger {
    fn call<'py, T: Serialize + Send>(
        &self,
        py: Python<'py>,
        work: impl FnOnce(&holo_ledger::Ledger) -> Result<T, Failure> + Send,
    ) -> Reply<'py> {
        reply(py, || work(&*self.opened()?))
    }

    fn opened(&self) -> Result<Arc<holo_ledger::Ledger>, Failure> {
        Ok(self.opened.get(|| self.location.open(&self.dir).map(fork_safe))?)
    }
}

impl Handoff {
    fn as_ref(&self) -> HandoffRef<'_> {
        match self {
            Self::Id(id) => HandoffRef::Id(id),
            Self::File(content) => HandoffRef::File(content),
        }
    }
}

impl From<Plan> for HandoffPlan {
    fn from(given: Plan) -> Self {
        let mut plan = Self::new(given.objective);
        (plan.next, plan.done) = (given.next, given.done);
        (plan.constraints, plan.questions) = (given.constraints, given.questions);
        plan
    }
}

/// Where `store` is, in a form that a later change of directory does not move.
pub(crate) fn location(store: Option<PathBuf>) -> Result<Location, Failure> {
    match Location::new(store) {
        Location::Directory(dir) => {
            std::path::absolute(dir).map(Location::Directory).map_err(|error| {
                Failure::bad_input(
                    ErrorCode::NoStore,
                    format!("that is no path for a store: {error}"),
                )
            })
        }
        other => Ok(other),
    }
}

fn fork_safe(ledger: holo_ledger::Ledger) -> holo_ledger::Ledger {
    ledger.with_embedder(Arc::<ForkSafeModel>::default())
}

fn parse_scope(scope: Option<&str>) -> Result<Option<Scope>, Failure> {
    scope.map(str::parse).transpose().map_err(Failure::usage)
}

fn focus(about: Option<String>, budget: Option<usize>) -> Focus {
    let mut focus = Focus::default();
    (focus.about, focus.budget) = (about, budget.unwrap_or(focus.budget));
    focus
}

/// Its JSON does not say what it is.
fn with_kind(shown: Shown) -> (&'static str, Shown) {
    let kind = match shown {
        Shown::Claim(_) => "claim",
        Shown::Question(_) => "question",
        Shown::Handoff(_) => "handoff",
        Shown::Proposal(_) => "proposal",
        _ => "entry",
    };
    (kind, shown)
}
