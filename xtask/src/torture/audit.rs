//! Holds the stores to what the writers were told.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::holo::Holo;
use super::load::{BATCH, Erasure, Identified, Record};

#[derive(Deserialize)]
struct Verified {
    head: Vec<String>,
}

#[derive(Deserialize)]
struct Replay {
    entries: Vec<Identified>,
}

#[derive(Deserialize)]
struct Listing {
    claims: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    text: Option<String>,
}

/// What one store holds.
#[derive(Default, PartialEq)]
struct Contents {
    head: Vec<String>,
    ids: HashSet<String>,
    /// How many live claims start with each word.
    labels: HashMap<String, usize>,
}

pub(super) fn run(stores: &[Holo; 2], record: &Record) -> Result<()> {
    ensure!(!record.claims.is_empty(), "no write was acknowledged, so nothing was tested");
    for (number, store) in stores.iter().enumerate() {
        let contents = Contents::of(store)?;
        crate::refuse(&contents.faults(record, |origin| origin == number))?;
        let erased = record.claims.iter().filter(|claim| claim.erasure == Erasure::Acknowledged);
        let texts: Vec<_> =
            erased.filter(|claim| claim.store == number).map(|claim| &*claim.text).collect();
        ensure_erased(Path::new(&store.store), &texts)?;
        store.ask::<IgnoredAny>(&["index"])?;
        ensure!(Contents::of(store)? == contents, "a new index answers differently");
        store.ask::<IgnoredAny>(&["remember", &format!("Store {number} still takes a write")])?;
    }
    stores[0].ask::<IgnoredAny>(&["sync", &stores[1].store])?;
    let merged = Contents::of(&stores[0])?;
    ensure!(merged == Contents::of(&stores[1])?, "the stores differ after a last sync");
    crate::refuse(&merged.faults(record, |_| true))
}

impl Contents {
    /// Fails unless the store verifies.
    fn of(store: &Holo) -> Result<Self> {
        let Verified { head } = store.ask(&["verify"])?;
        let Replay { entries } = store.ask(&["replay"])?;
        let Listing { claims } = store.ask(&["list"])?;
        let mut labels = HashMap::new();
        for text in claims.into_iter().filter_map(|claim| claim.text) {
            *labels.entry(text.split(' ').take(1).collect()).or_default() += 1;
        }
        Ok(Self { head, ids: entries.into_iter().map(|entry| entry.id).collect(), labels })
    }

    /// What is wrong, given that it must have all that was acknowledged by the stores it `covers`.
    fn faults(&self, record: &Record, covers: impl Fn(usize) -> bool) -> Vec<String> {
        let count = |label: &str| self.labels.get(label).copied().unwrap_or(0);
        let mut faults = Vec::new();
        for claim in record.claims.iter().filter(|claim| covers(claim.store)) {
            let (id, copies) = (&claim.id, count(&claim.text));
            let allowed = match claim.erasure {
                Erasure::NotTried => 1..=1,
                Erasure::Interrupted => 0..=1,
                Erasure::Acknowledged => 0..=0,
            };
            if !self.ids.contains(id) {
                faults.push(format!("{id} was acknowledged, and is lost"));
            } else if !allowed.contains(&copies) {
                faults.push(format!("the text of {id} is listed {copies} times"));
            }
        }
        for import in &record.imports {
            let (label, found) = (&import.label, count(&import.label));
            let is_due = import.is_acknowledged && covers(import.store);
            if found != BATCH && (is_due || found != 0) {
                faults.push(format!("the import {label} has {found} of its {BATCH} claims"));
            }
        }
        faults
    }
}

/// Fails if a file under `path` has one of `texts` in it. A store at a URL has no files.
fn ensure_erased(path: &Path, texts: &[&str]) -> Result<()> {
    if path.is_dir() {
        crate::list(path)?.iter().try_for_each(|path| ensure_erased(path, texts))?;
    } else if path.is_file() {
        let content = String::from_utf8_lossy(&fs_err::read(path)?).into_owned();
        for text in texts {
            ensure!(!content.contains(text), "{} holds the erased {text}", path.display());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::load::{Claim, Import};
    use super::*;

    fn faults(ids: &[&str], labels: &[(&str, usize)]) -> usize {
        let claim = |id: &str, erasure| Claim { store: 0, id: id.into(), text: id.into(), erasure };
        let mut record = Record::default();
        record.claims =
            vec![claim("kept", Erasure::NotTried), claim("gone", Erasure::Acknowledged)];
        record.imports = vec![Import { store: 0, label: "bulk".into(), is_acknowledged: false }];
        let ids = ids.iter().map(|&id| id.into()).collect();
        let labels = labels.iter().map(|&(label, count)| (label.into(), count)).collect();
        Contents { ids, labels, ..Contents::default() }.faults(&record, |_| true).len()
    }

    #[test]
    fn the_audit_notices_a_loss_a_copy_an_erased_text_and_half_an_import() {
        let both = ["kept", "gone"];
        assert_eq!(faults(&both, &[("kept", 1)]), 0);
        assert_eq!(faults(&both, &[("kept", 1), ("bulk", BATCH)]), 0);
        assert_eq!(faults(&["gone"], &[]), 1);
        assert_eq!(faults(&both, &[("kept", 2)]), 1);
        assert_eq!(faults(&both, &[("kept", 1), ("gone", 1)]), 1);
        assert_eq!(faults(&both, &[("kept", 1), ("bulk", 3)]), 1);
    }
}
