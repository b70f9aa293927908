//! One ledger, and any number of hosts that use it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use holo_ledger::{Filter, Ledger, Remember, Workspace};
use holo_postgres::Database;
use holo_postgres::throwaway::Server;
use holo_store::Store;
use tempfile::TempDir;

pub(crate) struct Fleet {
    dir: TempDir,
    server: Option<Server>,
    hosts: AtomicUsize,
}

impl Fleet {
    pub(crate) fn on_files() -> Self {
        Self { dir: tempfile::tempdir().expect("a directory"), server: None, hosts: 0.into() }
    }

    pub(crate) fn on_postgres() -> Self {
        Self { server: Some(Server::start().expect("a server")), ..Self::on_files() }
    }

    pub(crate) fn server(&self) -> &Server {
        self.server.as_ref().expect("it is on PostgreSQL")
    }

    pub(crate) fn dir(&self) -> &Path {
        self.dir.path()
    }

    /// A handle that shares nothing with any other but the ledger.
    pub(crate) fn host(&self) -> Ledger {
        match &self.server {
            Some(server) => self.host_at(&server.url()).expect("a store"),
            None => self.ledger(Store::create(&self.dir().join("store")).expect("a store")),
        }
    }

    pub(crate) fn host_at(&self, url: &str) -> Result<Ledger, holo_ledger::Error> {
        let mirrors = self.dir().join(self.hosts.fetch_add(1, Ordering::Relaxed).to_string());
        Ok(self.ledger(url.parse::<Database>().expect("a URL").create(&mirrors)?))
    }

    /// Every byte that the ledger and its hosts keep.
    pub(crate) fn everything(&self) -> String {
        let rows = self.server.iter().map(|it| it.sql("SELECT line FROM holo_log").expect("rows"));
        let read = |path| String::from_utf8_lossy(&fs::read(path).expect("a file")).into_owned();
        rows.chain(files_under(self.dir()).into_iter().map(read)).collect()
    }

    /// Runs `work` on this many hosts at once.
    pub(crate) fn race<T: Send>(
        &self,
        hosts: usize,
        work: impl Fn(usize, &Ledger) -> T + Sync,
    ) -> Vec<T> {
        let work = &work;
        thread::scope(|scope| {
            let racers: Vec<_> =
                (0..hosts).map(|n| scope.spawn(move || work(n, &self.host()))).collect();
            racers.into_iter().map(|racer| racer.join().expect("it finishes")).collect()
        })
    }

    fn ledger(&self, store: Store) -> Ledger {
        Ledger::on(Workspace::at(self.dir()).expect("a workspace"), store)
    }
}

pub(crate) fn remember(ledger: &Ledger, text: &str) -> String {
    ledger.remember(&Remember::new(text)).expect("it is written").claim.id.to_string()
}

/// The texts of the live claims, sorted.
pub(crate) fn texts(ledger: &Ledger) -> Vec<String> {
    let claims = ledger.list(&Filter::default()).expect("a list");
    let mut texts: Vec<_> = claims.into_iter().filter_map(|claim| claim.text).collect();
    texts.sort();
    texts
}

pub(crate) fn files_under(dir: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(dir).expect("a directory").map(|it| it.expect("an entry").path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
