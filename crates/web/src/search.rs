//! The reply of `/api/search`: what the query names as an id or a path, then what has its words.

use std::collections::HashSet;

use holo_ledger::{CitationView, ClaimView, Error, ErrorClass, Ledger};
use holo_receipts::WorkspacePath;
use serde::Serialize;

use crate::paging::{Page, WITH_LOOKAHEAD, offset};
use crate::subject::Subject;

/// Fewer digits are taken for an id only if no claim has them as a word, as with `8080`.
const SURE_ID_DIGITS: usize = 6;
const MIN_ID_DIGITS: usize = 4;

#[derive(Serialize)]
pub(crate) struct Found {
    #[serde(flatten)]
    page: Page<ClaimView>,
    /// What the query is the id of, if that is not a claim.
    #[serde(skip_serializing_if = "Option::is_none")]
    named: Option<Subject>,
    partial: bool,
    warnings: Vec<String>,
}

impl Found {
    pub(crate) fn search(ledger: &Ledger, query: &str, page: u16) -> Result<Self, Error> {
        let by_words = ledger.search(query, None, offset(page) + WITH_LOOKAHEAD)?;
        let digits = if by_words.hits.is_empty() { MIN_ID_DIGITS } else { SURE_ID_DIGITS };
        let (mut hits, named) = match by_id(ledger, query.trim_matches([' ', '[', ']']), digits)? {
            Some(Subject::Claim { version, claim, .. }) => {
                (version.map(|version| *version).into_iter().chain([claim.claim]).collect(), None)
            }
            other => (by_path(ledger, query.trim())?, other),
        };
        let partial = by_words.partial && hits.is_empty() && named.is_none();
        hits.extend(by_words.hits);
        let mut seen = HashSet::new();
        hits.retain(|hit| seen.insert(hit.id));
        Ok(Self {
            page: Page::of(hits.into_iter().skip(offset(page))),
            named: named.filter(|_| page == 0),
            partial,
            warnings: by_words.warnings,
        })
    }
}

fn by_id(ledger: &Ledger, query: &str, digits: usize) -> Result<Option<Subject>, Error> {
    if query.len() < digits {
        return Ok(None);
    }
    match Subject::find(ledger, query) {
        Err(error) if error.class() == ErrorClass::BadInput => Ok(None),
        found => found.map(Some),
    }
}

/// The claims that cite a path. Those that cite the very value, lines or definition come first.
fn by_path(ledger: &Ledger, query: &str) -> Result<Vec<ClaimView>, Error> {
    let cite = query.trim_start_matches("./");
    let path = cite.split(['#', ':']).next().unwrap_or_default().trim_end_matches('/');
    let Ok(path) = WorkspacePath::try_from(path.to_owned()) else { return Ok(Vec::new()) };
    // A bare `api` is more likely a word than the folder of that name.
    let may_be_folder = query.contains('/');
    let is_there = |citation: &CitationView| {
        citation.path.as_ref() == Some(&path) || may_be_folder && citation.overlaps(&path)
    };
    let mut claims = ledger.affected_by(std::slice::from_ref(&path))?;
    claims.retain(|claim| claim.citations.iter().any(is_there));
    claims.sort_by_key(|claim| claim.citations.iter().all(|citation| citation.cite != cite));
    Ok(claims)
}
