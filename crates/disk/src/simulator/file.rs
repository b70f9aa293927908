//! Models the contents that a file may have after a power cut.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::SystemTime;

use super::Dice;

/// What a disk writes whole or not at all.
pub(super) const SECTOR: usize = 512;

/// Every state that a file has been seen in since it was synced, the durable one first.
pub(super) struct History {
    contents: Vec<Vec<u8>>,
    times: Vec<SystemTime>,
}

impl History {
    /// A file that has just been created.
    pub(super) fn new() -> Self {
        Self { contents: vec![Vec::new()], times: vec![SystemTime::UNIX_EPOCH] }
    }

    pub(super) fn observe(&mut self, path: &Path) -> io::Result<()> {
        let (mut file, mut content) = (fs::File::open(path)?, Vec::new());
        file.read_to_end(&mut content)?;
        note(&mut self.contents, content);
        note(&mut self.times, file.metadata()?.modified()?);
        Ok(())
    }

    pub(super) fn sync_content(&mut self) {
        self.contents.drain(..self.contents.len() - 1);
    }

    pub(super) fn sync_all(&mut self) {
        self.sync_content();
        self.times.drain(..self.times.len() - 1);
    }

    /// Writes what survives to `path`. A file that is there keeps its identity.
    pub(super) fn restore(&self, path: &Path, dice: &mut Dice) -> io::Result<()> {
        let content = if dice.flip() { dice.pick(&self.contents).clone() } else { self.torn(dice) };
        let mut file =
            fs::OpenOptions::new().create(true).write(true).truncate(false).open(path)?;
        file.write_all(&content)?;
        file.set_len(content.len() as u64)?;
        file.set_modified(*dice.pick(&self.times))
    }

    /// Sectors of different ages. Where one was never written, there are zeros.
    fn torn(&self, dice: &mut Dice) -> Vec<u8> {
        let [one, other] = [&self.contents[self.contents.len() - 1], dice.pick(&self.contents)];
        let between = one.len().min(other.len()) + dice.below(one.len().abs_diff(other.len()) + 1);
        let mut content = vec![0; if dice.flip() { one.len() } else { between }];
        for (n, sector) in content.chunks_mut(SECTOR).enumerate() {
            let source = dice.pick(&self.contents).get(n * SECTOR..).unwrap_or_default();
            let len = source.len().min(sector.len());
            sector[..len].copy_from_slice(&source[..len]);
        }
        content
    }
}

fn note<T: PartialEq>(states: &mut Vec<T>, state: T) {
    if states.last() != Some(&state) {
        states.push(state);
    }
}
