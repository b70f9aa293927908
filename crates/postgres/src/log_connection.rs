//! A connection to the log's table, and all the SQL that holo sends.

use std::time::Duration;

use futures_util::future::{try_join, try_join4};
use holo_chain::{Entry, Strand};
use holo_identity::Digest;
use holo_store::Row;
use tokio_postgres::Statement;

use crate::address::Address;
use crate::connection::Connection;
use crate::error::Failure;

/// The first half of every advisory lock that holo takes: "holo" in ASCII.
const LOCK_CLASS: i32 = 0x686f_6c6f;
/// The comment on the table, before the random part of its identity. It names the layout.
const FORMAT: &str = "holo log 1 ";
/// How long the holder of the lock may sit idle, and the server may take to answer a commit.
const IDLE_TIMEOUT: Duration = Duration::from_mins(1);

pub(crate) struct LogConnection {
    connection: Connection,
    pub(crate) identity: Strand,
    table: String,
    begin: String,
    select: Statement,
    insert: Statement,
}

/// Rows to insert, as the columns that `unnest` takes.
#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) numbers: Vec<i64>,
    ids: Vec<Vec<u8>>,
    lines: Vec<String>,
}

/// Creates the table of the log, unless another process has just done so.
pub(crate) fn create_table(address: &Address) -> Result<(), Failure> {
    let (connection, table) = (Connection::open(address)?, address.table());
    // The lines are text, since `jsonb` would not keep the bytes that were hashed.
    let sql = format!(
        "DO $$ BEGIN
            PERFORM pg_advisory_xact_lock({LOCK_CLASS}, 0);
            CREATE TABLE {table} (
                n bigint PRIMARY KEY CHECK (n > 0), id bytea NOT NULL UNIQUE, line text NOT NULL
            );
            EXECUTE format('COMMENT ON TABLE {table} IS %L', '{FORMAT}' || gen_random_uuid());
        EXCEPTION WHEN duplicate_table THEN NULL;
        END $$"
    );
    connection.run(None, connection.client.batch_execute(&sql))
}

impl LogConnection {
    pub(crate) fn open(address: &Address) -> Result<Self, Failure> {
        let (connection, table) = (Connection::open(address)?, address.table());
        let settings = format!(
            "SET idle_in_transaction_session_timeout = {};
             SELECT set_config('synchronous_commit', 'on', false)
             WHERE current_setting('synchronous_commit') = 'off'",
            IDLE_TIMEOUT.as_millis()
        );
        // A restored dump has the same comment, but is another table in another database.
        let describe = format!(
            "SELECT obj_description(t, 'pg_class'), t::oid, d.oid
             FROM CAST('{table}' AS regclass) t, pg_database d WHERE datname = current_database()"
        );
        let select =
            format!("SELECT n, line FROM {table} WHERE n >= $1 ORDER BY n LIMIT {}", Row::PAGE);
        let insert = format!(
            "INSERT INTO {table} SELECT * FROM unnest($1::bigint[], $2::bytea[], $3::text[])"
        );
        let client = &connection.client;
        let requests = try_join4(
            client.batch_execute(&settings),
            client.query_typed_one(&describe, &[]),
            client.prepare(&select),
            client.prepare(&insert),
        );
        let ((), about, select, insert) = connection.run(Some(IDLE_TIMEOUT), requests)?;

        let (comment, oid, database): (Option<&str>, u32, u32) =
            (about.try_get(0)?, about.try_get(1)?, about.try_get(2)?);
        let comment = comment.unwrap_or_default();
        if comment.starts_with("holo log ") && !comment.starts_with(FORMAT) {
            return Err(Failure::new(format_args!("{table} was laid out by a newer holo")));
        }
        let name =
            Digest::tagged("holo/database", format!("{comment} {oid} {database}").as_bytes());
        // Each statement must see what was committed while the lock was waited for.
        let begin = format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({LOCK_CLASS}, {})",
            oid.cast_signed()
        );
        let identity = Strand::from_bytes(std::array::from_fn(|at| name.as_bytes()[at]));
        Ok(Self { connection, identity, table, begin, select, insert })
    }

    /// A page of rows, after taking the lock if asked to.
    pub(crate) fn rows(&self, from: u64, lock: bool) -> Result<Vec<Row>, Failure> {
        let (client, from) = (&self.connection.client, i64::try_from(from).unwrap_or(i64::MAX));
        self.connection.run(None, async {
            let begin =
                async { if lock { client.batch_execute(&self.begin).await } else { Ok(()) } };
            let ((), rows) = try_join(begin, client.query(&self.select, &[&from])).await?;
            let read = |row: &tokio_postgres::Row| {
                Ok(Row { number: row.try_get::<_, i64>(0)?.cast_unsigned(), line: row.try_get(1)? })
            };
            rows.iter().map(read).collect()
        })
    }

    /// Adds `rows`, then commits if asked to. If the first is refused, the second rolls back.
    pub(crate) fn insert(&self, rows: &Rows, commit: bool) -> Result<(), Failure> {
        let client = &self.connection.client;
        self.connection.run(Some(IDLE_TIMEOUT), async {
            let commit =
                async { if commit { client.batch_execute("COMMIT").await } else { Ok(()) } };
            try_join(client.execute(&self.insert, &[&rows.numbers, &rows.ids, &rows.lines]), commit)
                .await
        })?;
        Ok(())
    }

    pub(crate) fn strip(&self, entry: &Entry) -> Result<(), Failure> {
        let sql = format!("UPDATE {} SET line = $2 WHERE id = $1 AND line <> $2", self.table);
        let (id, stripped) = (entry.id().0, entry.clone().strip());
        let (id, line) = (id.as_bytes().as_slice(), stripped.line());
        self.connection
            .run(Some(IDLE_TIMEOUT), self.connection.client.execute(&sql, &[&id, &line]))?;
        Ok(())
    }

    pub(crate) fn clear(&self) -> Result<(), Failure> {
        let sql = format!("DELETE FROM {}", self.table);
        self.connection.run(None, self.connection.client.batch_execute(&sql))
    }

    pub(crate) fn roll_back(&self) -> Result<(), Failure> {
        self.connection.run(Some(IDLE_TIMEOUT), self.connection.client.batch_execute("ROLLBACK"))
    }
}

impl Rows {
    pub(crate) fn push(&mut self, number: u64, entry: &Entry) {
        self.numbers.push(number.cast_signed());
        self.ids.push(entry.id().0.as_bytes().to_vec());
        self.lines.push(entry.line().to_owned());
    }

    /// Whether `found` starts with these rows. Their bodies may have been erased since.
    pub(crate) fn are_start_of(&self, found: &[Row]) -> bool {
        let id =
            |row: &Row| Some(Entry::parse(row.line.as_bytes()).ok()?.id().0.as_bytes().to_vec());
        found.iter().map_while(id).take(self.ids.len()).eq(self.ids.iter().cloned())
    }

    pub(crate) fn last_entry(&self) -> Option<Entry> {
        Entry::parse(self.lines.last()?.as_bytes()).ok()
    }
}
