//! Destroys erased text wherever a store holds it.
//!
//! The erasure entry is durable first, and the log is stripped last. Until then the index shows
//! that bodies remain, so whoever writes next repeats whatever a crash left undone.

use std::collections::{BTreeSet, HashSet};

use holo_chain::{Entry, EntryId};
use holo_receipts::{Content, Record};

use super::writer::Writer;
use crate::error::Result;
use crate::files::log::without_newline;
use crate::files::{set_aside, vectors};
use crate::index::{Index, key};

/// A damaged line that shares this many bytes in a row with erased text is taken to hold it.
const MIN_DAMAGED_MATCH: usize = 12;

/// The same for a conversation. It is sound text, and shares shorter phrases by chance.
const MIN_QUOTED_MATCH: usize = 32;

impl Writer {
    /// Strips `awaiting_erasure` from the log, and all that lies under the erased roots from other files.
    pub(crate) fn purge(&mut self, awaiting_erasure: &[Entry]) -> Result<()> {
        let (layout, roots) = (self.store.layout.clone(), self.erased.clone());
        let traces = Traces::new(&roots, awaiting_erasure, MIN_DAMAGED_MATCH, all_text);
        set_aside::remove_unfinished(&layout)?;
        for path in set_aside::list(&layout)? {
            let bytes = holo_disk::read(&path)?;
            let scrubbed = rewrite(&bytes, |line| traces.scrub(line, &roots));
            if scrubbed != bytes {
                layout.disk.private().replace(&path, |_| scrubbed)?;
            }
        }
        if layout.set_aside().exists() {
            // Also if nothing changed: an attempt that died may have come this far.
            layout.disk.sync_dir(&layout.set_aside())?;
        }
        let quoted = Traces::new(&roots, awaiting_erasure, MIN_QUOTED_MATCH, statement);
        self.cut_conversations(&quoted)?;
        layout.empty_cache()?;
        self.erase_vectors(awaiting_erasure)?;

        let mut names = BTreeSet::new();
        for entry in awaiting_erasure {
            let row = self.index.find(entry.id())?;
            names.extend(row.map(|row| self.index.segments()[row.segment].name.clone()));
        }
        let ids: HashSet<_> = awaiting_erasure.iter().map(Entry::id).collect();
        let strip_if_erased = |line: &[u8]| {
            let entry = Entry::parse(line).ok().filter(|entry| ids.contains(&entry.id()))?;
            Some(entry.strip().line().to_owned())
        };
        for name in names {
            let bytes = holo_disk::read(&layout.segment(&name))?;
            self.view.batch.put(&name, &rewrite(&bytes, strip_if_erased))?;
        }
        // An index of words cannot be made to forget for certain, short of starting again.
        *self.view.index = Index::create(None, layout.disk.clone())?;
        layout.indexes()?.iter().try_for_each(|index| layout.disk.remove(index))?;
        layout.disk.sync_parent(&layout.index())?;
        self.view.batch.commit()?;
        *self.view.index = self.store.current_index(&self.store.files()?)?;
        Ok(())
    }

    /// Much of a text can be recovered from its vector.
    fn erase_vectors(&self, awaiting_erasure: &[Entry]) -> Result<()> {
        let (layout, mut kept) = (&self.store.layout, self.index.text_keys()?);
        for entry in awaiting_erasure {
            kept.remove(&key(&entry.id().0));
        }
        layout.other_vectors()?.iter().try_for_each(|path| layout.disk.remove(path))?;
        vectors::retain(layout, &kept)
    }

    /// Ends each conversation before its first line with a trace, since any later turn may put
    /// that one in other words.
    fn cut_conversations(&self, traces: &Traces) -> Result<()> {
        let (disk, dir) = (self.store.disk().private(), self.store.conversations_dir());
        // A replacement that was cut short may have the words, and not yet the ids behind them.
        let (unfinished, files): (Vec<_>, Vec<_>) = (holo_disk::list(&dir)?.into_iter())
            .map(|file| file.path())
            .partition(|path| path.extension().is_some_and(|extension| extension == "new"));
        unfinished.iter().try_for_each(|path| disk.remove(path))?;
        for path in files {
            // What cannot be read cannot be shown to be clean.
            let bytes = holo_disk::read(&path).unwrap_or_default();
            let lines = bytes.split_inclusive(|&byte| byte == b'\n');
            match lines.take_while(|line| !traces.occur_in(line)).map(<[u8]>::len).sum() {
                0 => disk.remove(&path)?,
                clean if clean < bytes.len() => disk.replace(&path, |_| bytes[..clean].into())?,
                _ => {}
            }
        }
        if dir.exists() {
            disk.sync_dir(&dir)?;
        }
        Ok(())
    }
}

/// Runs of bytes by which a line that is no entry can be told to belong to something erased.
struct Traces(HashSet<Vec<u8>>);

impl Traces {
    fn new(
        roots: &BTreeSet<EntryId>,
        entries: &[Entry],
        run_bytes: usize,
        texts: fn(&Record) -> Vec<&str>,
    ) -> Self {
        let mut fragments: Vec<_> = roots.iter().map(ToString::to_string).collect();
        for content in entries.iter().map(Content::of) {
            let Some(record) = content.body().map(|body| &body.record) else { continue };
            for text in texts(record) {
                let quoted = serde_json::Value::from(text).to_string();
                fragments.push(quoted[1..quoted.len() - 1].to_owned());
            }
        }
        let runs = fragments.iter().filter(|text| !text.is_empty()).flat_map(|text| {
            text.as_bytes().windows(run_bytes.min(text.len())).map(<[u8]>::to_vec)
        });
        Self(runs.collect())
    }

    /// What is to stand in place of a set-aside line, if it has to go.
    fn scrub(&self, line: &[u8], roots: &BTreeSet<EntryId>) -> Option<String> {
        if let Ok(entry) = Entry::parse(line) {
            let is_erased = entry.erased_by().any(|root| roots.contains(&root));
            return is_erased.then(|| entry.strip().line().to_owned());
        }
        self.occur_in(line).then(|| "(erased)".to_owned())
    }

    fn occur_in(&self, bytes: &[u8]) -> bool {
        let lengths: BTreeSet<_> = self.0.iter().map(Vec::len).collect();
        lengths.into_iter().flat_map(|len| bytes.windows(len)).any(|run| self.0.contains(run))
    }
}

fn all_text(record: &Record) -> Vec<&str> {
    let captured = record.citations().iter().filter_map(|citation| citation.captured());
    record.text().into_iter().chain(record.reason()).chain(captured).collect()
}

/// Leaves out reasons and captured values, which are often a word such as `true`.
fn statement(record: &Record) -> Vec<&str> {
    record.text().into_iter().collect()
}

/// `bytes`, with each line for which `edit` has a replacement replaced.
fn rewrite(bytes: &[u8], edit: impl Fn(&[u8]) -> Option<String>) -> Vec<u8> {
    let mut rewritten = Vec::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match edit(without_newline(line)) {
            Some(replacement) => rewritten.extend(replacement.bytes().chain([b'\n'])),
            None => rewritten.extend_from_slice(line),
        }
    }
    rewritten
}
