//! The derived index: a SQLite file that says where entries are.
//!
//! It needs no journal, because it can be rebuilt; it only has to be distrusted at the right times.
//! A finished index is *sealed* by setting its modification time to a fixed instant. Any write, be
//! it ours cut short by a crash or anyone else's, moves that time, and the index is rebuilt.

mod catch_up;
mod head;
mod insertion;
mod lists;
mod pool;
mod postings;
mod query;
mod segment;
mod sketch;
mod tag;
mod words;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use holo_disk::{Disk, Op};
pub(crate) use insertion::LinkError;
use lists::Pending;
pub(crate) use pool::{IndexPool, PooledIndex};
pub(crate) use postings::{IndexedText, Posting};
pub(crate) use query::Row;
use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Params};
pub(crate) use segment::IndexedSegment;
pub use sketch::Sketch;
pub use tag::Tag;
pub(crate) use tag::key;
pub(crate) use words::{Token, Tokenizer, Word};

use crate::Error;
use crate::error::Result;
use crate::files::Layout;

/// Raise this whenever the schema, the tags, the tokens or the set of readable records changes.
const VERSION: i32 = 9;
/// A whole, even second, which every file system can store.
const SEALED: Duration = Duration::from_secs(1_000_000_000);
/// Bounds the memory of a bulk import. Small operations touch far fewer pages.
const CACHE_KIB: i32 = 128 << 10;

pub(crate) struct Index {
    db: Connection,
    disk: Disk,
    /// Absent for an index in memory, which is how a read-only store gets one.
    path: Option<PathBuf>,
    /// The identity of that file, and the count of others' commits to it, when it was opened.
    file: Option<String>,
    data_version: i64,
    /// By row id.
    segments: Vec<IndexedSegment>,
    changed: BTreeSet<usize>,
    /// Whether the seal was broken for the open transaction. One that only reads leaves it whole.
    is_writing: Cell<bool>,
    distrusted: Cell<bool>,
    /// Entries by kind, and the totals that ranking needs.
    counts: BTreeMap<String, u64>,
    tokenizer: RefCell<Tokenizer>,
    pending: RefCell<Pending>,
}

impl Index {
    /// Opens a store's index, if it has one that can be trusted.
    pub(crate) fn open(layout: &Layout) -> Option<Self> {
        is_sealed(&layout.index()).then(|| Self::open_unchecked(layout))?
    }

    /// Opens a store's index for whatever it may still know.
    pub(crate) fn open_unchecked(layout: &Layout) -> Option<Self> {
        let path = &layout.index();
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let db = configure(Connection::open_with_flags(path, flags).ok()?).ok()?;
        let version: i32 = db.pragma_query_value(None, "user_version", |row| row.get(0)).ok()?;
        (version == VERSION).then(|| Self::load(db, Some(path), layout.disk.clone()).ok())?
    }

    /// Starts an empty index, in memory if there is no `path`.
    pub(crate) fn create(path: Option<&Path>, disk: Disk) -> Result<Self> {
        path.into_iter().try_for_each(holo_disk::create_private)?;
        let db = configure(path.map_or_else(Connection::open_in_memory, Connection::open)?)?;
        db.execute_batch(include_str!("schema.sql"))?;
        db.pragma_update(None, "user_version", VERSION)?;
        let index = Self::load(db, path, disk)?;
        index.begin()?;
        Ok(index)
    }

    /// A copy that can be changed when the file cannot.
    pub(crate) fn in_memory(&self) -> Result<Self> {
        let mut copy = Connection::open_in_memory()?;
        Backup::new(&self.db, &mut copy)?.step(-1)?;
        Self::load(copy, None, Disk::default())
    }

    /// Commits what was inserted, and seals the file.
    pub(crate) fn save(&mut self) -> Result<()> {
        if self.changed.is_empty() && !self.is_writing.get() {
            return Ok(());
        }
        self.begin()?;
        self.store_lists()?;
        for id in std::mem::take(&mut self.changed) {
            self.segments[id].save(&self.db, id)?;
        }
        for (name, count) in &self.counts {
            self.db.prepare_cached("REPLACE INTO counts VALUES (?, ?)")?.execute((name, count))?;
        }
        self.finish("COMMIT")
    }

    /// Has the index rebuilt by whoever opens it next.
    pub(crate) fn distrust(&self) -> Result<()> {
        self.distrusted.set(true);
        self.unseal()
    }

    pub(crate) fn segments(&self) -> &[IndexedSegment] {
        &self.segments
    }

    pub(crate) fn segment_named(&self, name: &str) -> Option<&IndexedSegment> {
        self.segments.iter().rfind(|segment| segment.name == name)
    }

    pub(crate) fn is_private(&self, row: &Row) -> bool {
        self.segments[row.segment].is_private()
    }

    pub(crate) fn len(&self) -> u64 {
        self.segments.iter().map(|segment| segment.lines).sum()
    }

    pub(crate) fn count(&self, name: &str) -> u64 {
        self.counts.get(name).copied().unwrap_or(0)
    }

    /// Makes the queries that follow one transaction, so that SQLite locks its file once for all.
    /// If this fails they are only slower.
    pub(crate) fn start_reading(&self) {
        if self.db.is_autocommit() {
            let _ = self.execute("BEGIN", []);
        }
    }

    pub(crate) fn execute(&self, sql: &str, params: impl Params) -> Result<()> {
        let done = self.db.prepare_cached(sql).and_then(|mut statement| statement.execute(params));
        done.map(drop).map_err(|error| self.failed(error))
    }

    /// Corruption on the disk leaves the seal intact, so break it when SQLite notices.
    pub(crate) fn failed(&self, error: rusqlite::Error) -> Error {
        if error.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt) {
            let _ = self.distrust();
        }
        error.into()
    }

    fn unseal(&self) -> Result<()> {
        // Every SQLite file starts with this byte. Unlike setting the time, anyone may write it.
        self.on_file(|path| Op::Overwrite(path, b"S"))?;
        self.on_file(Op::SyncAll)
    }

    fn stop_reading(&self) {
        if !self.db.is_autocommit() && !self.is_writing.get() {
            let _ = self.execute("COMMIT", []);
        }
    }

    /// Whether it is at rest, and nobody has committed to its file or replaced it.
    fn is_reusable(&self) -> bool {
        let is_ours = |path: &Path| is_sealed(path) && holo_disk::identify(path) == self.file;
        self.db.is_autocommit()
            && self.changed.is_empty()
            && self.path.as_deref().is_some_and(is_ours)
            && data_version(&self.db).is_ok_and(|version| version == self.data_version)
    }

    fn load(db: Connection, path: Option<&Path>, disk: Disk) -> Result<Self> {
        let segments = IndexedSegment::load_all(&db)?;
        let counts = db
            .prepare("SELECT name, count FROM counts")?
            .query_map([], |row| row.try_into())?
            .collect::<Result<_, _>>()?;
        Ok(Self {
            data_version: data_version(&db)?,
            db,
            disk,
            file: path.and_then(holo_disk::identify),
            path: path.map(Path::to_owned),
            segments,
            changed: BTreeSet::new(),
            is_writing: Cell::new(false),
            distrusted: Cell::new(false),
            counts,
            tokenizer: RefCell::default(),
            pending: RefCell::default(),
        })
    }

    /// The seal is durably broken before the first page changes.
    fn begin(&self) -> Result<()> {
        if !self.is_writing.get() {
            self.unseal()?;
            self.is_writing.set(true);
        }
        if self.db.is_autocommit() {
            self.db.execute_batch("BEGIN")?;
        }
        Ok(())
    }

    fn finish(&self, verb: &str) -> Result<()> {
        self.db.execute_batch(verb)?;
        self.is_writing.set(false);
        self.on_file(Op::Sync)?;
        if !self.distrusted.get() {
            // Only a file's owner may set its time. For anyone else, it stays unsealed.
            let _ = self.on_file(|path| Op::SetModified(path, UNIX_EPOCH + SEALED));
        }
        Ok(())
    }

    fn on_file<'a>(&'a self, op: impl FnOnce(&'a Path) -> Op<'a>) -> Result<()> {
        Ok(self.path.as_deref().map_or(Ok(()), |path| self.disk.apply(op(path)))?)
    }
}

impl Drop for Index {
    fn drop(&mut self) {
        if self.is_writing.get() {
            // If this fails the file stays unsealed, which is just as safe.
            let _ = self.finish("ROLLBACK");
        }
    }
}

fn data_version(db: &Connection) -> rusqlite::Result<i64> {
    db.prepare_cached("PRAGMA data_version")?.query_one([], |row| row.get(0))
}

fn is_sealed(path: &Path) -> bool {
    path.metadata().and_then(|file| file.modified()).is_ok_and(|time| time == UNIX_EPOCH + SEALED)
}

fn configure(db: Connection) -> rusqlite::Result<Connection> {
    db.execute_batch(&format!(
        "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY;
         PRAGMA cache_size = -{CACHE_KIB};"
    ))?;
    db.set_prepared_statement_cache_capacity(32);
    // Otherwise a statement with a bound range or limit is compiled anew for each value.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    Ok(db)
}
