//! Makes a damaged log verify again, deleting nothing and hiding nothing.
//!
//! Damaged segments are set aside whole. Their sound lines go back as new segments, with whatever
//! another copy can refill. What is still missing then is named, for good, in loss entries.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::PathBuf;

use holo_chain::{Draft, Entry, EntryId, Position, Problem, Report, Strand};
use holo_receipts::Kind;

use crate::error::Result;
use crate::files::log::{LogFile, SEGMENT_BYTES, without_newline};
use crate::files::{Batch, HeadFile, log, set_aside};
use crate::index::{Index, Tag};
use crate::segment_name::is_private;
use crate::write::{Mended, seal};
use crate::{Error, Store, segment_name};

/// Keeps a loss entry well below the size limit.
const IDS_PER_LOSS: usize = 4096;

/// What [`Store::repair_from`] did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Repair {
    /// What was wrong.
    pub problems: Vec<Problem>,
    /// Where the damaged segments are kept.
    pub set_aside: Vec<PathBuf>,
    /// How many entries came from the other copy.
    pub refilled: usize,
    /// The entries, or bodies, known to be gone.
    pub lost: Vec<EntryId>,
    /// The traces of interrupted writes that were cleared up.
    pub mended: Vec<Mended>,
}

/// What a loss entry is to name.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loss {
    /// The entries that are gone.
    pub lost: Vec<EntryId>,
    /// The claims that they may have borne on.
    pub roots: Vec<EntryId>,
}

impl Store {
    pub(crate) fn repair_files(
        &self,
        donors: &[&Store],
        fresh: Strand,
        draft_loss: impl FnMut(Loss) -> Result<Draft>,
    ) -> Result<Repair> {
        let lock = self.lock()?;
        self.layout.disk.create_dir(&self.layout.log())?;
        let report = log::verify(&self.files()?, &self.anchors(), &self.progress)?;
        let mut repair = Repair { problems: report.problems.clone(), ..Repair::default() };
        if !report.is_ok() || (!donors.is_empty() && !report.lost.is_empty()) {
            self.mend_log(&report, donors, fresh, draft_loss, &mut repair)?;
        }
        let head = self.rebuild()?.head();
        if !report.is_ok() {
            HeadFile::write(&self.layout, &head, None)?;
        }
        drop(lock);
        repair.mended = self.write_files(fresh)?.commit()?;
        Ok(repair)
    }

    fn mend_log(
        &self,
        report: &Report,
        donors: &[&Store],
        fresh: Strand,
        mut draft_loss: impl FnMut(Loss) -> Result<Draft>,
        repair: &mut Repair,
    ) -> Result<()> {
        let mut batch = Batch::new(self.layout.clone());
        let mut salvaged = Salvage::default();
        let wanted: BTreeSet<_> = report.missing.union(&report.lost).copied().collect();
        let offered = bodies_among(donors, &wanted)?;
        for file in self.files()? {
            self.progress.heartbeat.beat();
            let has_problem = report.problems.iter().any(|problem| problem.file == file.name);
            if salvaged.survey(&file, has_problem, &offered)? {
                let bytes = holo_disk::read(&file.path)?;
                repair.set_aside.push(set_aside::keep(&self.layout, &file.name, &bytes)?);
                batch.put(&file.name, b"")?;
            }
        }
        salvaged.loose.retain(|id, _| !salvaged.sound.contains(id));
        // A link leads to what came before it, but not past an entry that no donor has.
        let index = Index::open_unchecked(&self.layout);
        let once_here = wanted.into_iter().chain(index.iter().flat_map(indexed_ids));
        repair.refilled = salvaged.refill(donors, once_here.collect())?;
        let mut names = std::mem::take(&mut salvaged.names);
        write_runs(&mut batch, salvaged.loose.values().collect(), &mut names)?;

        let after = log::verify(&batch.preview()?, &self.anchors(), &self.progress)?;
        let Loss { lost, roots } = salvaged.loss(&after.missing, index.as_ref());
        repair.lost = lost.into_iter().filter(|id| !after.lost.contains(id)).collect();
        if !repair.lost.is_empty() {
            let (mut lost, mut roots) =
                (repair.lost.chunks(IDS_PER_LOSS), roots.chunks(IDS_PER_LOSS));
            // Other copies never had what is private, and are not told of its loss.
            let is_shared = |problem: &Problem| !is_private(&problem.file);
            let strand =
                if report.problems.iter().any(is_shared) { fresh } else { fresh.private() };
            let (mut at, mut head, mut entries) = (Position::start(strand), after.head, Vec::new());
            while lost.len() + roots.len() > 0 {
                let [lost, roots] =
                    [lost.next(), roots.next()].map(|ids| ids.unwrap_or_default().to_vec());
                let (merges, entry) =
                    seal(draft_loss(Loss { lost, roots })?, at, std::mem::take(&mut head))?;
                at = entry.next();
                entries.extend(merges.into_iter().chain([entry]));
            }
            write_runs(&mut batch, entries.iter().collect(), &mut names)?;
        }
        let outcome = log::verify(&batch.preview()?, &self.anchors(), &self.progress)?;
        if outcome.is_ok() { batch.commit() } else { Err(Error::Damaged(outcome.problems)) }
    }
}

/// A damaged log, sorted into the segments that stay and the entries that are written again.
#[derive(Default)]
struct Salvage {
    /// The segments that stay, and the entries in them.
    names: HashSet<String>,
    sound: HashSet<EntryId>,
    /// The entries recovered from the other segments.
    loose: HashMap<EntryId, Entry>,
    /// The lines that are not even a header.
    unreadable: Vec<Vec<u8>>,
    /// The first versions of the surviving claims.
    claims: BTreeSet<EntryId>,
}

impl Salvage {
    /// Reads one segment. Returns whether it has to be rewritten: it `has_problem`, or lacks a body
    /// that is `offered` by a donor.
    fn survey(
        &mut self,
        file: &LogFile,
        has_problem: bool,
        offered: &HashSet<EntryId>,
    ) -> Result<bool> {
        let (mut entries, mut unreadable, mut lines) = (Vec::new(), Vec::new(), file.lines()?);
        while let Some(line) = lines.next()? {
            let line = holo_text::without_mark(without_newline(line).trim_ascii());
            // An editor that only reformatted a line has not changed what it says.
            let tidied = || Entry::parse(&holo_identity::canonicalize(line).ok()?).ok();
            match Entry::parse(line).ok().or_else(tidied).or_else(|| Entry::salvage(line)) {
                Some(entry) => entries.push(entry),
                None => unreadable.push(line.to_vec()),
            }
        }
        let is_wanted = |entry: &Entry| entry.body().is_none() && offered.contains(&entry.id());
        let claims = entries.iter().filter(|entry| Kind::of(entry) == Some(Kind::Claim));
        self.claims.extend(claims.map(Entry::id));
        let needs_rewrite = has_problem || entries.iter().any(is_wanted);
        if needs_rewrite {
            for entry in entries {
                self.keep(entry);
            }
            self.unreadable.extend(unreadable);
        } else {
            self.sound.extend(entries.iter().map(Entry::id));
            self.names.insert(file.name.clone());
        }
        Ok(needs_rewrite)
    }

    /// Keeps `entry`, unless a copy at least as whole is at hand.
    fn keep(&mut self, entry: Entry) -> bool {
        let known = self.loose.get(&entry.id());
        let better = known.is_none_or(|known| known.body().is_none() && entry.body().is_some());
        if better {
            self.loose.insert(entry.id(), entry);
        }
        better
    }

    /// Takes from `donors` what is `wanted`, and what that links to. Their newer entries stay there.
    fn refill(&mut self, donors: &[&Store], wanted: BTreeSet<EntryId>) -> Result<usize> {
        let mut offered: HashMap<EntryId, Entry> = HashMap::new();
        for_each_offered(donors, |entry| {
            let is_best = offered.get(&entry.id()).is_none_or(|known| known.body().is_none());
            if is_best && !self.sound.contains(&entry.id()) {
                offered.insert(entry.id(), entry);
            }
        })?;
        let mut frontier: Vec<_> = wanted.into_iter().chain(self.loose.keys().copied()).collect();
        let mut refilled = 0;
        while let Some(id) = frontier.pop() {
            if let Some(entry) = offered.remove(&id) {
                frontier.extend(entry.header().links());
                refilled += usize::from(self.keep(entry));
            }
        }
        Ok(refilled)
    }

    /// What is gone, and which claims it bore on, going by the old index and the unreadable lines.
    /// Without this, losing a correction would quietly bring back the text it replaced.
    fn loss(&self, missing: &BTreeSet<EntryId>, index: Option<&Index>) -> Loss {
        let survives = |id: &EntryId| self.sound.contains(id) || self.loose.contains_key(id);
        let mut roots: BTreeSet<_> =
            self.unreadable.iter().flat_map(|line| named_roots(line)).collect();
        let mut gone = HashMap::new();
        if let Some(index) = index {
            let scanned = index.scan(Tag::Any, i64::MAX, |row| {
                gone.extend((!survives(&row.id)).then_some((row.n, row.id)));
                ControlFlow::Continue(())
            });
            match scanned.and_then(|()| index.tags_of(|n| gone.contains_key(&n))) {
                Ok(tags) => {
                    roots.extend(
                        self.claims.iter().filter(|&&id| tags.contains(&Tag::Root(id).key())),
                    );
                }
                Err(_) => gone.clear(),
            }
        }
        let gone: BTreeSet<_> = gone.into_values().collect();

        // An entry of which nothing at all is left could have borne on any claim.
        let unindexed = missing.iter().filter(|id| !survives(id) && !gone.contains(id));
        let has_refs = |line: &&Vec<u8>| String::from_utf8_lossy(line).contains("\"refs\":{");
        let legible = self.unreadable.iter().filter(has_refs);
        if unindexed.count() > legible.count() {
            roots.extend(&self.claims);
        }
        Loss {
            lost: missing.union(&gone).copied().collect(),
            roots: roots.into_iter().filter(survives).collect(),
        }
    }
}

/// As many of its entries as an index that may be damaged still gives.
fn indexed_ids(index: &Index) -> Vec<EntryId> {
    let mut ids = Vec::new();
    let _ = index.scan(Tag::Any, i64::MAX, |row| {
        ids.push(row.id);
        ControlFlow::Continue(())
    });
    ids
}

/// Those of the entries `wanted` that some donor has with their body.
fn bodies_among(donors: &[&Store], wanted: &BTreeSet<EntryId>) -> Result<HashSet<EntryId>> {
    let mut offered = HashSet::new();
    for_each_offered(donors, |entry| {
        if entry.body().is_some() && wanted.contains(&entry.id()) {
            offered.insert(entry.id());
        }
    })?;
    Ok(offered)
}

fn for_each_offered(donors: &[&Store], mut visit: impl FnMut(Entry)) -> Result<()> {
    for donor in donors {
        donor.files()?.iter().try_for_each(|file| file.for_each_entry(&mut visit))?;
    }
    Ok(())
}

/// The ids that follow `"roots"` or `"replaces"` in what is left of a line.
fn named_roots(line: &[u8]) -> Vec<EntryId> {
    let text = String::from_utf8_lossy(line);
    let refs = ["\"replaces\"", "\"roots\""].iter().filter_map(|role| text.split_once(role));
    let ids = refs.flat_map(|(_, rest)| rest.split(']').next().unwrap_or_default().split('"'));
    ids.filter_map(|id| id.parse().ok()).collect()
}

/// Stages `entries` as new segments, each a run of one strand.
fn write_runs(
    batch: &mut Batch,
    mut entries: Vec<&Entry>,
    names: &mut HashSet<String>,
) -> Result<()> {
    entries.sort_by_key(|entry| (entry.header().strand, entry.header().seq, entry.id()));
    let mut open: HashMap<EntryId, (String, u64)> = HashMap::new();
    for entry in entries {
        let continued = entry.header().prev.and_then(|prev| open.remove(&prev));
        let (name, offset) =
            continued.filter(|&(_, len)| len < SEGMENT_BYTES).unwrap_or_else(|| {
                let name = segment_name::name_for(entry, |name| names.contains(name));
                names.insert(name.clone());
                (name, 0)
            });
        batch.push(&name, offset, entry.line())?;
        open.insert(entry.id(), (name, offset + entry.line().len() as u64 + 1));
    }
    Ok(())
}
