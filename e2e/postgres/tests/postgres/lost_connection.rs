//! A connection that is cut at the worst moments, by a relay between holo and the server.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use holo_ledger::{Ledger, Remember};

use crate::fleet::{Fleet, remember, texts};

/// What the relay does with the next commit, given the bytes that hold it and the server.
type Mishap = Box<dyn FnOnce(&[u8], &mut TcpStream) + Send>;

struct Relay {
    port: u16,
    mishap: Arc<Mutex<Option<Mishap>>>,
}

impl Relay {
    fn to(server: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
        let relay =
            Self { port: listener.local_addr().expect("a port").port(), mishap: Arc::default() };
        let mishap = relay.mishap.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (server, mishap) = (TcpStream::connect(("127.0.0.1", server)), mishap.clone());
                thread::spawn(move || forward(client, server?, &mishap));
            }
        });
        relay
    }

    fn host(&self, fleet: &Fleet) -> Ledger {
        let url = fleet
            .server()
            .url()
            .replace(&fleet.server().port().to_string(), &self.port.to_string());
        fleet.host_at(&url).expect("a store")
    }

    /// Cuts holo off when it next commits, and then does `mishap`.
    fn cut(&self, mishap: impl FnOnce(&[u8], &mut TcpStream) + Send + 'static) {
        *self.mishap.lock().expect("a lock") = Some(Box::new(mishap));
    }

    fn has_cut(&self) -> bool {
        self.mishap.lock().expect("a lock").is_none()
    }
}

fn forward(
    mut client: TcpStream,
    mut server: TcpStream,
    mishap: &Mutex<Option<Mishap>>,
) -> std::io::Result<()> {
    let (mut answers, mut back) = (server.try_clone()?, client.try_clone()?);
    thread::spawn(move || std::io::copy(&mut answers, &mut back));
    let mut buffer = vec![0; 1 << 16];
    while let read @ 1.. = client.read(&mut buffer)? {
        let is_commit = buffer[..read].windows(7).any(|it| it == b"COMMIT\0");
        let mishap = mishap.lock().expect("a lock").take_if(|_| is_commit);
        if let Some(mishap) = mishap {
            client.shutdown(Shutdown::Both)?;
            mishap(&buffer[..read], &mut server);
            break;
        }
        server.write_all(&buffer[..read])?;
    }
    server.shutdown(Shutdown::Write)
}

fn rows(fleet: &Fleet) -> String {
    fleet.server().sql("SELECT count(*) FROM holo_log").expect("a count")
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_commit_is_written_once_whether_it_or_its_answer_is_lost() {
    let fleet = Fleet::on_postgres();
    let relay = Relay::to(fleet.server().port());
    let host = relay.host(&fleet);

    relay.cut(|_, _| {});
    remember(&host, "The commit was lost");
    assert_eq!((relay.has_cut(), rows(&fleet).as_str()), (true, "1"));

    relay.cut(|commit, server| server.write_all(commit).expect("it is sent"));
    remember(&host, "The answer was lost");
    assert_eq!((relay.has_cut(), rows(&fleet).as_str()), (true, "2"));

    // By now holo has connected again, and must not take the missing row for the outcome.
    relay.cut(|commit, server| {
        thread::sleep(Duration::from_millis(500));
        server.write_all(commit).expect("it is sent");
    });
    remember(&host, "The commit came late");
    assert_eq!((relay.has_cut(), rows(&fleet).as_str()), (true, "3"));
    assert_eq!(texts(&fleet.host()), texts(&host));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_lost_commit_is_not_made_again_once_its_preconditions_are_old() {
    let fleet = Arc::new(Fleet::on_postgres());
    let relay = Relay::to(fleet.server().port());
    let (host, rival, watcher) = (relay.host(&fleet), fleet.host(), fleet.clone());
    // The rival queues for the lock before the relay lets the first writer's next connection in.
    let (is_cut, was_cut) = std::sync::mpsc::channel();
    let gate = relay.mishap.clone();
    relay.cut(move |_, _| {
        let _closed = gate.lock();
        is_cut.send(()).expect("the rival listens");
        let waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted";
        while watcher.server().sql(waiting).expect("a count") == "0" {}
    });
    let rival = thread::spawn(move || was_cut.recv().map(|()| remember(&rival, "The same")));

    let error = host.remember(&Remember::new("The same")).expect_err("it was not written");
    assert_eq!(error.code(), "unavailable");
    rival.join().expect("it finishes").expect("it wrote");
    assert_eq!(texts(&host), ["The same"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_reader_misses_no_row_that_commits_late() {
    let fleet = Fleet::on_postgres();
    let relay = Relay::to(fleet.server().port());
    let (slow, quick, reader) = (relay.host(&fleet), fleet.host(), fleet.host());
    let ((is_held, was_held), (go, wait)) =
        (std::sync::mpsc::channel(), std::sync::mpsc::channel());
    relay.cut(move |commit, server| {
        is_held.send(()).expect("the test listens");
        wait.recv().expect("the test goes on");
        server.write_all(commit).expect("it is sent");
    });
    thread::scope(|scope| {
        scope.spawn(|| remember(&slow, "Began first"));
        was_held.recv().expect("the commit is held");
        scope.spawn(|| remember(&quick, "Began second"));
        thread::sleep(Duration::from_millis(200));
        assert!(texts(&reader).is_empty());
        go.send(()).expect("the relay listens");
    });
    assert_eq!(texts(&reader), ["Began first", "Began second"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_host_outlives_a_crash_of_the_server() {
    let fleet = Fleet::on_postgres();
    let host = fleet.host();
    remember(&host, "Before");
    fleet.server().crash().expect("it stops");
    assert_eq!(
        host.remember(&Remember::new("During")).expect_err("it is down").code(),
        "unavailable"
    );
    fleet.server().resume().expect("it starts");
    remember(&host, "After");
    assert_eq!(texts(&fleet.host()), ["After", "Before"]);
}
