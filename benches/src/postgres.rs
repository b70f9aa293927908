//! Times sixteen writers on one PostgreSQL ledger, against bare inserts of rows of the same size.

use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};
use holo_ledger::{Ledger, Remember, Workspace};
use holo_postgres::Database;
use holo_postgres::throwaway::Server;
use postgres::{Client, NoTls};

use crate::ledger::text;
use crate::measure::{Sample, Target, interleave, median, own_peak, print_row};

const WRITERS: usize = 16;
const ROUNDS: usize = 5;

/// Each writer makes `writes` in a round. The times are for one write, all writers together.
pub(crate) fn run(writes: usize) -> Result<()> {
    let server = Server::start()?;
    server.sql(
        "CREATE TABLE bare (n bigserial PRIMARY KEY, id bytea NOT NULL UNIQUE, line text NOT NULL)",
    )?;
    for hosts in [1, WRITERS] {
        let (dir, url) = (tempfile::tempdir()?, format!("{}?ledger=on_{hosts}", server.url()));
        let mirror = |host: usize| {
            url.parse::<Database>()?
                .create(&dir.path().join(host.to_string()))
                .map_err(anyhow::Error::from)
        };
        let stores = (0..hosts).map(mirror).collect::<Result<Vec<_>>>()?;
        let ledger =
            |n: usize| Ok(Ledger::on(Workspace::at(dir.path())?, stores[n % hosts].clone()));
        let mut ledgers = (0..WRITERS).map(ledger).collect::<Result<Vec<_>>>()?;
        let mut remember = |round: usize| {
            race(&mut ledgers, writes, |ledger, n| {
                let written =
                    ledger.remember(&Remember::new(text(round * WRITERS * writes + n)))?;
                ensure!(!written.duplicate, "nothing was written");
                Ok(())
            })
        };
        remember(ROUNDS)?;
        let size = server
            .sql(&format!("SELECT avg(length(line))::int FROM holo_log_on_{hosts}"))?
            .parse()?;

        let name = format!("PostgreSQL: {WRITERS} writers, {writes} each, {hosts} mirror(s)");
        let mut free = Vec::new();
        let [ours, locked] = interleave(ROUNDS, remember, |_| {
            free.push(insert(&server, size, writes, false)?);
            insert(&server, size, writes, true)
        })?;
        print_row(&name, "one-row inserts under one lock", [ours, locked], Target::AtMost(2.0));
        print_row(&name, "the same with no lock", [ours, median(free)], Target::None);
    }
    Ok(())
}

fn insert(server: &Server, size: usize, writes: usize, locked: bool) -> Result<Sample> {
    let connect = |_| {
        let mut client = Client::connect(&server.url(), NoTls)?;
        let insert = client.prepare("INSERT INTO bare (id, line) VALUES ($1, $2)")?;
        Ok((client, insert))
    };
    let mut clients = (0..WRITERS).map(connect).collect::<Result<Vec<_>>>()?;
    race(&mut clients, writes, |(client, insert), _| {
        let id: Vec<u8> = std::iter::repeat_with(|| fastrand::u8(..)).take(32).collect();
        let line: String = std::iter::repeat_with(fastrand::alphanumeric).take(size).collect();
        if locked {
            client.batch_execute("BEGIN; SELECT pg_advisory_xact_lock(1)")?;
        }
        client.execute(&*insert, &[&id, &line])?;
        if locked {
            client.batch_execute("COMMIT")?;
        }
        Ok(())
    })
}

/// Has every writer `write` at once, each time with another number.
fn race<W: Send>(
    writers: &mut [W],
    turns: usize,
    write: impl Fn(&mut W, usize) -> Result<()> + Sync,
) -> Result<Sample> {
    let (start, write) = (Instant::now(), &write);
    thread::scope(|scope| {
        let spawn = |(at, writer): (usize, _)| {
            let writer: &mut W = writer;
            scope.spawn(move || (0..turns).try_for_each(|n| write(writer, at * turns + n)))
        };
        let running: Vec<_> = writers.iter_mut().enumerate().map(spawn).collect();
        running.into_iter().try_for_each(|writer| writer.join().expect("a writer does not panic"))
    })?;
    Ok(Sample { time: start.elapsed() / u32::try_from(WRITERS * turns)?, peak_bytes: own_peak() })
}
