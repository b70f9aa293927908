//! Repairs an upstream log: lays it out as files, repairs those, and puts them back in one commit.

use holo_chain::{Draft, Strand};
use holo_disk::Op;

use super::audit::Runs;
use crate::error::Result;
use crate::files::{Batch, HeadFile, set_aside};
use crate::index::Tag;
use crate::read::Snapshot;
use crate::upstream::walk;
use crate::{Loss, Repair, Session, Store, Upstream};

impl Store {
    /// Refills from this host's mirror as well as from `donors`.
    pub(crate) fn repair_upstream(
        &self,
        upstream: &dyn Upstream,
        donors: &[&Store],
        fresh: Strand,
        draft_loss: impl FnMut(Loss) -> Result<Draft>,
    ) -> Result<Repair> {
        let (mut session, repair_dir) = (upstream.session()?, self.layout.repair_dir());
        let lock = self.lock_without_recovery()?;
        session.lock(u64::MAX)?;
        let (report, mut repair) = (self.audit(&mut *session)?, Repair::default());
        if !report.is_ok() || (!donors.is_empty() && !report.lost.is_empty()) {
            self.layout.disk.remove(&repair_dir)?;
            let (copy, donated) =
                (self.copy_rows_to_files(&mut *session)?, self.copy_donors(donors)?);
            let done = copy.repair_files(&[&donated], fresh, draft_loss)?;
            repair = Repair { problems: report.problems, set_aside: Vec::new(), ..done };
            for path in &done.set_aside {
                let rows = holo_disk::read(path)?;
                repair.set_aside.push(set_aside::keep(&self.layout, "rows", &rows)?);
            }
            session.clear()?;
            copy.read_files()?.push_all(&mut *session)?;
        }
        session.commit()?;
        self.layout.disk.remove(&repair_dir)?;
        drop(lock);
        if repair.refilled > 0 || !repair.problems.is_empty() {
            self.clear_mirror()?;
        }
        self.follow(&mut *upstream.session()?)?;
        Ok(repair)
    }

    /// The rows as they are, in a store that expects what this mirror has seen.
    fn copy_rows_to_files(&self, session: &mut dyn Session) -> Result<Store> {
        let copy =
            Store::create_on(self.layout.disk.clone(), &self.layout.repair_dir().join("copy"))?;
        let (mut batch, mut runs) = (Batch::new(copy.layout.clone()), Runs::default());
        let page = session.rows(0)?;
        walk(session, page, |row| {
            batch.push(&format!("run-{:010}.jsonl", runs.place(&row.line)), 0, &row.line)
        })?;
        batch.commit()?;
        HeadFile::write(&copy.layout, &self.anchors(), None)?;
        Ok(copy)
    }

    fn copy_donors(&self, donors: &[&Store]) -> Result<Store> {
        let donated =
            Store::create_on(self.layout.disk.clone(), &self.layout.repair_dir().join("spares"))?;
        let offered = donors.iter().chain([&self]).map(|store| store.files());
        for (number, file) in offered.collect::<Result<Vec<_>>>()?.iter().flatten().enumerate() {
            let name = format!("spare-{number:010}.jsonl");
            self.layout.disk.apply(Op::Copy(&file.path, &donated.layout.segment(&name)))?;
        }
        Ok(donated)
    }
}

impl Snapshot {
    /// Pushes every entry, each after those it links to.
    fn push_all(&self, session: &mut dyn Session) -> Result<()> {
        for (number, row) in (1..).zip(self.index.all(Tag::Any)?.iter().rev()) {
            self.entry(row.id)?.iter().try_for_each(|entry| session.push(number, entry))?;
        }
        Ok(())
    }
}
