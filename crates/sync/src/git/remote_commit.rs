//! Reads a remote's commit, trusting none of it, and finds what must be put right there.

use std::collections::BTreeSet;

use holo_chain::{Entry, EntryId};
use holo_receipts::Kind;
use holo_store::{Holdings, Snapshot};
use holo_text::plain::{clip, quote};

use super::format::MANIFEST;
use super::link::Link;
use super::objects::{File, Reader};
use super::{format, objects};
use crate::SyncError;
use crate::erased::Erased;
use crate::error::Result;
use crate::memo::Seen;
use crate::parcel::Parcel;

/// A commit that says it is a ledger.
pub(super) struct RemoteCommit {
    pub(super) commit: String,
    pub(super) head: Vec<EntryId>,
    objects: Reader,
}

/// What was read of a commit: all of it, or what it adds to one that was seen before.
pub(super) struct Survey {
    /// The sound chunks that were read.
    pub(super) parcel: Parcel,
    /// Their files, if they are all that the commit has.
    pub(super) files: Option<Vec<File>>,
    /// All that the commit soundly holds, read now or before.
    pub(super) holdings: Holdings,
    pub(super) faults: Vec<Fault>,
}

/// A file that is not a sound chunk.
pub(super) struct Fault {
    /// The entry that it is named for, unless it is mere junk.
    pub(super) tip: Option<EntryId>,
    pub(super) why: String,
}

/// The chunks of a survey that should read otherwise, as they should read.
pub(super) struct Revision {
    pub(super) parcel: Parcel,
    /// The erased roots whose text was there.
    pub(super) erased: BTreeSet<EntryId>,
    /// Those whose text is there and stays, because its erasure waits here.
    pub(super) spared: BTreeSet<EntryId>,
    /// How many entries lacked a body that no erasure covers and that we hold.
    pub(super) refilled: usize,
}

impl RemoteCommit {
    /// The commit `id`, if it has been fetched.
    pub(super) fn read(link: &Link, id: &str) -> Result<Option<Self>> {
        let not_ours = |why: String| SyncError::NotALedger { place: link.place(), why };
        let mut objects = Reader::start(&link.git)?;
        if objects.read(id)?.is_none() {
            return Ok(None);
        }
        let commit = objects.read(&format!("{id}^{{commit}}"))?;
        let commit = commit.ok_or_else(|| not_ours("it is not a commit".into()))?.id;
        let manifest =
            objects.read(&format!("{commit}:{MANIFEST}"))?.and_then(|object| object.bytes);
        let manifest = manifest.ok_or_else(|| not_ours(format!("it has no {MANIFEST}")))?;
        Ok(Some(Self { commit, head: format::read_manifest(&manifest, &link.place())?, objects }))
    }

    /// Reads into `parcel` the chunks added since `seen`; or all, if any other has changed.
    pub(super) fn survey(
        &mut self,
        link: &Link,
        seen: Option<&Seen>,
        parcel: Parcel,
    ) -> Result<Survey> {
        let since = seen.and_then(|seen| {
            let same = (seen.commit == self.commit).then(Vec::new);
            let added = same.or_else(|| objects::added(&link.git, &seen.commit, &self.commit))?;
            Some((added, seen.holdings.clone()))
        });
        let mut survey = Survey::of_nothing(parcel);
        let files = match since {
            Some((added, holdings)) => {
                (survey.files, survey.holdings) = (None, holdings);
                added
            }
            None => objects::list(&link.git, &self.commit)?,
        };
        for file in files {
            let tip = format::tip(&file.path).filter(|_| file.is_plain);
            let chunk = match tip {
                Some(tip) => match self.objects.blob(&file)? {
                    Some(bytes) => format::read_chunk(&bytes, tip),
                    None => Err("it is too large".into()),
                },
                None => Err("it is not a chunk".into()),
            };
            match chunk {
                Ok((run, entries)) => {
                    survey.parcel.add(run, &entries)?;
                    survey.files.iter_mut().for_each(|files| files.push(file.clone()));
                }
                Err(why) => {
                    let why = format!("{}: {why}", quote(&clip(&file.path, 20)));
                    survey.faults.push(Fault { tip, why });
                }
            }
        }
        survey.holdings = survey.holdings.with(survey.parcel.runs());
        Ok(survey)
    }
}

impl Survey {
    /// The survey of a remote that has no ledger.
    pub(super) fn of_nothing(parcel: Parcel) -> Self {
        Self { parcel, files: Some(Vec::new()), holdings: Holdings::default(), faults: Vec::new() }
    }

    /// Holds the chunks that were read against `ours`, which has merged them.
    ///
    /// An erasure that we hold back destroys nothing here, and so nothing there.
    pub(super) fn revise(&mut self, ours: &Snapshot, parcel: Parcel) -> Result<Revision> {
        let (erased, spared) = (BTreeSet::new(), BTreeSet::new());
        let mut revision = Revision { parcel, erased, spared, refilled: 0 };
        let mut chunks = self.parcel.chunks.clone();
        chunks.retain(|chunk| chunk.lacks_bodies || ours.count(Some(Kind::Erasure)) > 0);
        if chunks.is_empty() {
            return Ok(revision);
        }
        let erased = Erased::of(ours)?;
        for chunk in chunks {
            let (mut entries, mut changed) = (self.parcel.entries_in(chunk.bytes)?, false);
            for entry in &mut entries {
                let better = match (entry.body(), erased.root_of(entry)) {
                    (Some(_), Some(root)) if erased.due(entry).is_some() => {
                        revision.erased.insert(root);
                        Some(entry.clone().strip())
                    }
                    (Some(_), Some(root)) => {
                        revision.spared.insert(root);
                        None
                    }
                    (None, None) => {
                        let whole =
                            ours.entry(entry.id())?.filter(|stored| stored.body().is_some());
                        whole.inspect(|_: &Entry| revision.refilled += 1)
                    }
                    _ => None,
                };
                if let Some(better) = better {
                    (*entry, changed) = (better, true);
                }
            }
            if changed {
                revision.parcel.add(chunk.run, &entries)?;
            }
        }
        Ok(revision)
    }
}
