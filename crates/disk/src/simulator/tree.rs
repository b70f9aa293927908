//! Models the names that a directory tree may have after a power cut.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Dice;
use super::file::History;
use crate::Op;

/// A file or directory, whatever it is called: an index into [`Tree::nodes`].
type Id = usize;
/// A name in a directory.
type Place = (Id, OsString);
type Names = BTreeMap<Place, Id>;

const ROOT: Id = 0;

pub(super) struct Tree {
    root: PathBuf,
    nodes: Vec<Node>,
    /// As a running program sees them.
    names: Names,
    moves: Vec<Move>,
}

enum Node {
    Directory,
    File(History),
}

/// A creation, a removal or a rename. It survives whole or not at all.
struct Move {
    node: Id,
    from: Option<Place>,
    to: Option<Place>,
    is_durable: bool,
}

impl Tree {
    pub(super) fn new(root: &Path) -> io::Result<Self> {
        let (names, moves) = Default::default();
        let mut tree = Self { root: root.to_owned(), nodes: vec![Node::Directory], names, moves };
        tree.observe(ROOT, root)?;
        tree.moves.iter_mut().for_each(|change| change.is_durable = true);
        for node in &mut tree.nodes {
            if let Node::File(history) = node {
                history.sync_all();
            }
        }
        Ok(tree)
    }

    pub(super) fn apply(&mut self, op: Op<'_>) -> io::Result<()> {
        let root = self.root.clone();
        self.observe(ROOT, &root)?;
        match op {
            Op::Sync(path) => self.history(path)?.sync_content(),
            Op::SyncAll(path) => self.history(path)?.sync_all(),
            Op::SyncDir(path) if path.starts_with(&root) => {
                let dir = self.find(path)?;
                for change in &mut self.moves {
                    change.is_durable |=
                        change.from.iter().chain(&change.to).any(|place| place.0 == dir);
                }
            }
            Op::SyncDir(_) => {}
            Op::Rename(from, to) => {
                let (node, from, to) = (self.find(from)?, self.place(from)?, self.place(to)?);
                op.perform()?;
                self.record(node, Some(from), Some(to));
            }
            Op::Remove(_) => {
                op.perform()?;
                // At once, or a new file of that name would be taken for the old one.
                self.observe(ROOT, &root)?;
            }
            _ => op.perform()?,
        }
        Ok(())
    }

    pub(super) fn cut_power(&mut self, dice: &mut Dice) -> io::Result<()> {
        let root = self.root.clone();
        self.observe(ROOT, &root)?;
        let mut names = Names::new();
        self.moves
            .iter()
            .filter(|change| change.is_durable || dice.flip())
            .for_each(|change| change.make(&mut names));
        self.restore(ROOT, &root, &names, dice)?;
        *self = Self::new(&root)?;
        Ok(())
    }

    /// Notes whatever has changed under `path`, which is the directory `dir`.
    fn observe(&mut self, dir: Id, path: &Path) -> io::Result<()> {
        let present = entries(path)?;
        let mut gone = children(&self.names, dir);
        gone.retain(|(name, _)| !present.contains_key(name));
        for (name, node) in gone {
            self.unlink(node, (dir, name));
        }
        for (name, is_dir) in present {
            let (path, place) = (path.join(&name), (dir, name));
            let node = self.names.get(&place).copied().unwrap_or_else(|| {
                self.nodes.push(if is_dir { Node::Directory } else { Node::File(History::new()) });
                self.record(self.nodes.len() - 1, None, Some(place));
                self.nodes.len() - 1
            });
            match &mut self.nodes[node] {
                Node::File(history) => history.observe(&path)?,
                Node::Directory => self.observe(node, &path)?,
            }
        }
        Ok(())
    }

    fn unlink(&mut self, node: Id, place: Place) {
        for (name, child) in children(&self.names, node) {
            self.unlink(child, (node, name));
        }
        self.record(node, Some(place), None);
    }

    fn record(&mut self, node: Id, from: Option<Place>, to: Option<Place>) {
        let change = Move { node, from, to, is_durable: false };
        change.make(&mut self.names);
        self.moves.push(change);
    }

    fn restore(&self, dir: Id, path: &Path, names: &Names, dice: &mut Dice) -> io::Result<()> {
        for name in entries(path)?.into_keys() {
            let place = (dir, name);
            if names.get(&place) != self.names.get(&place) {
                Op::Remove(&path.join(place.1)).perform()?;
            }
        }
        for (name, node) in children(names, dir) {
            let path = path.join(name);
            match &self.nodes[node] {
                Node::File(history) => history.restore(&path, dice)?,
                Node::Directory => {
                    fs::create_dir_all(&path)?;
                    self.restore(node, &path, names, dice)?;
                }
            }
        }
        Ok(())
    }

    fn find(&self, path: &Path) -> io::Result<Id> {
        if path == self.root {
            return Ok(ROOT);
        }
        Ok(*self.names.get(&self.place(path)?).ok_or(io::ErrorKind::NotFound)?)
    }

    fn place(&self, path: &Path) -> io::Result<Place> {
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::NotFound)?;
        Ok((self.find(parent)?, name.to_owned()))
    }

    fn history(&mut self, path: &Path) -> io::Result<&mut History> {
        let node = self.find(path)?;
        match &mut self.nodes[node] {
            Node::File(history) => Ok(history),
            Node::Directory => Err(io::ErrorKind::IsADirectory.into()),
        }
    }
}

impl Move {
    fn make(&self, names: &mut Names) {
        if let Some(place) = &self.from {
            names.remove(place);
        }
        names.extend(self.to.clone().map(|place| (place, self.node)));
    }
}

fn children(names: &Names, dir: Id) -> Vec<(OsString, Id)> {
    let inside = names.range((dir, OsString::new())..(dir + 1, OsString::new()));
    inside.map(|((_, name), &node)| (name.clone(), node)).collect()
}

/// The names in a real directory, and whether each is a directory.
fn entries(dir: &Path) -> io::Result<BTreeMap<OsString, bool>> {
    let describe = |entry: fs::DirEntry| Ok((entry.file_name(), entry.file_type()?.is_dir()));
    fs::read_dir(dir)?.map(|entry| describe(entry?)).collect()
}
