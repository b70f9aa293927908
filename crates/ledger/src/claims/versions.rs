//! Looking up versions as they themselves stand, where [`Ledger::claim`] gives the latest.

use holo_claims::Event;
use holo_codes::ErrorClass;
use holo_gates::{Assessment, Reason};
use holo_receipts::Status;

use crate::Ledger;
use crate::error::Result;
use crate::read::{resolve, side_views, version_view};
use crate::view::ClaimView;

impl Ledger {
    /// For each of `ids`, the version that it names or confirms. One that was replaced has its own
    /// text, and is `superseded` or `retracted`. An id that names no version, or several entries,
    /// gives `None`.
    pub fn versions(&self, ids: &[impl AsRef<str>]) -> Result<Vec<Option<ClaimView>>> {
        let snapshot = self.store.read()?;
        let mut named = Vec::new();
        for id in ids {
            named.push(match resolve(&snapshot, id.as_ref()) {
                Err(error) if error.class() == ErrorClass::BadInput => None,
                event => Some(event?),
            });
        }
        let claims = self.load(&snapshot, named.iter().flatten().map(|event| event.roots()[0]))?;
        drop(snapshot);
        let assessment = self.assess(claims);
        Ok(named.iter().map(|event| view(&assessment, event.as_ref()?)).collect())
    }
}

fn view(assessment: &Assessment, event: &Event) -> Option<ClaimView> {
    let version = event.confirmed().or(event.is_version().then_some(event.id))?;
    // While its correction is pending, a replaced version still applies here.
    let mut offered = side_views(assessment, event.roots()[0]).filter_map(|side| side.offered);
    let offered = offered.find(|offered| offered.id == version);
    let mut view =
        offered.map(|offered| *offered).or_else(|| version_view(assessment, version).ok())?;
    if let [Reason::Retracted(_)] = assessment.standing(version)?.reasons[..] {
        view.status = Status::Retracted;
    }
    Some(view)
}
