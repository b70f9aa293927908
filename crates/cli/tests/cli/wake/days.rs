//! Wakes through the library, where a test can set the clock and fail the disk.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering};
use std::{fs, thread};

use holo_agent::host::Home;
use holo_agent::wake::{self, Error, Inbox, WakeReport, Waker, standard_policy};
use holo_cycle::Call;
use holo_disk::simulator::{Fault, Simulator};
use holo_identity::Digest;
use holo_keys::SigningKey;
use holo_ledger::authority::{Config, Terms};
use holo_ledger::episode::{Contract, EpisodePlan};
use holo_ledger::{Correct, Filter, Ledger, Remember, Request, Sources, Workspace};
use holo_store::Store;
use jiff::Timestamp;
use tempfile::TempDir;

#[derive(Default)]
struct Calendar {
    day: AtomicI64,
    drawn: AtomicU64,
}

impl Sources for Calendar {
    fn now(&self) -> Timestamp {
        let tick = i64::try_from(self.drawn.load(Ordering::Relaxed)).expect("few draws");
        Timestamp::from_millisecond(self.day.load(Ordering::Relaxed) * 86_400_000 + tick)
            .expect("a day")
    }

    fn random(&self) -> [u8; 16] {
        u128::from(self.drawn.fetch_add(1, Ordering::Relaxed) + 1).to_le_bytes()
    }
}

/// How many ports there are, so that as many claims can go stale for causes of their own.
const PORTS: usize = 16;

/// A workspace with some ports to cite, and a ledger under the standard policy.
struct Site {
    dir: TempDir,
    calendar: Arc<Calendar>,
    ledger: Ledger,
}

impl Site {
    fn new() -> Self {
        let (dir, calendar) =
            (tempfile::tempdir().expect("a directory"), Arc::<Calendar>::default());
        fs::create_dir(dir.path().join("work")).expect("a workspace");
        let store = Store::create(&dir.path().join("store")).expect("a store");
        let ledger = Ledger::on(workspace(dir.path()), store).with_sources(calendar.clone());
        let key = SigningKey::from_seed(&[1; 32], "test").expect("a key");
        Config::at(dir.path().join("config")).trust(key.public().clone()).expect("trust");
        let call = Call::StandingPolicy { policy: Some(standard_policy()) };
        let (action, target) = call.permit().expect("it needs one");
        let permit =
            key.issue(&ledger.permits().prepare(&Terms::new(action, target)).expect("terms"));
        let engine = wake::home(&ledger).expect("a home").open_when_free().expect("an engine");
        Waker::new(&ledger, engine).call(&call, permit.ok()).expect("a policy");
        let site = Self { dir, calendar, ledger };
        site.set_port(8080);
        site
    }

    fn set_port(&self, port: u16) {
        let others = (0..PORTS).map(|number| format!("port{number} = {port}\n"));
        let lines: Vec<_> = others.chain([format!("port = {port}\n")]).collect();
        fs::write(self.dir.path().join("work/app.toml"), lines.concat()).expect("a file");
    }

    fn remember(&self, text: &str, scope: Option<&str>) -> String {
        let mut claim = Remember::new(text);
        let number = self.ledger.list(&Filter::default()).expect("the claims").len();
        claim.grounds.cite.push(Request::Cite(format!("app.toml#port{number}")));
        claim.scope = scope.map(|scope| scope.parse().expect("a scope"));
        self.ledger.remember(&claim).expect("a claim").claim.id.to_string()
    }

    fn home(&self) -> Home {
        wake::home(&self.ledger).expect("a home")
    }

    fn wake_on(&self, day: i64) -> WakeReport {
        self.calendar.day.store(day, Ordering::Relaxed);
        wake(&self.ledger, &self.home()).expect("a wake")
    }

    fn inbox(&self) -> Inbox {
        let snapshot = self.home().read().expect("a state").expect("it has run");
        Inbox::read(&self.ledger, Some(snapshot.view())).expect("an inbox")
    }

    fn settle_inbox(&self) {
        for question in self.inbox().questions {
            self.ledger.retract(&question.id.to_string(), "over", &[]).expect("a retraction");
        }
    }
}

fn workspace(dir: &Path) -> Workspace {
    Workspace::at(&dir.join("work")).expect("a workspace").with_config(dir.join("config"))
}

fn wake(ledger: &Ledger, home: &Home) -> Result<WakeReport, Error> {
    let mut waker = Waker::new(ledger, home.open_when_free()?);
    let woke = waker.wake(None)?;
    waker.stop().map(|()| woke)
}

#[test]
fn the_allowance_lasts_a_day_across_restarts_and_a_clock_set_back() {
    let site = Site::new();
    for n in 0..PORTS {
        site.ledger.pin(&site.remember(&format!("Fact {n}"), None), true).unwrap();
    }
    site.set_port(9090);
    assert_eq!(site.wake_on(10).raised, 5);
    site.settle_inbox();
    assert_eq!(
        [site.wake_on(10).raised, site.wake_on(9).raised, site.wake_on(11).raised],
        [0, 0, 5]
    );
    // Those five are unanswered, and none of the rest matters more.
    assert_eq!((site.wake_on(12).raised, site.inbox().unasked), (0, 6));
}

#[test]
fn ordinary_questions_leave_room_and_do_not_pile_up() {
    let site = Site::new();
    let ids: Vec<_> = (0..12).map(|n| site.remember(&format!("Fact {n}"), None)).collect();
    site.set_port(9090);
    assert_eq!([1, 1, 2, 3].map(|day| site.wake_on(day).raised), [3, 0, 2, 0]);
    site.ledger.pin(&ids[0], true).unwrap();
    assert_eq!(site.wake_on(3).raised, 1);
    assert_eq!(site.inbox().questions[0].id.to_string(), ids[0]);
}

#[test]
fn one_noisy_scope_leaves_a_question_for_another() {
    let site = Site::new();
    let quiet = site.remember("The docs name it", Some("docs"));
    for n in 0..9 {
        site.remember(&format!("Fact {n}"), Some(&format!("api/{n}")));
    }
    site.set_port(9090);
    assert_eq!(site.wake_on(1).raised, 3);
    assert_eq!(site.inbox().questions[2].id.to_string(), quiet);
}

#[test]
fn a_key_files_once_whatever_has_changed_since() {
    let site = Site::new();
    let id = site.remember("The port is 8080", None);
    let file = |key: &[u8], text| {
        site.ledger
            .propose_once(Digest::of(key), &id, &Correct::new(text, "moved"))
            .unwrap()
            .is_some()
    };
    let filed = [
        file(b"a", "It is 1"),
        file(b"a", "It is 2"),
        file(b"b", "It is 1"),
        file(b"b", "It is 2"),
    ];
    assert_eq!(filed, [true, false, false, true]);
}

/// How many snapshots an episode has after a wake on each of `days`, with the port of that wake.
fn snapshots(contract: Contract, days: &[(i64, u16)]) -> Vec<usize> {
    let site = Site::new();
    let cite = vec![Request::Cite("app.toml#port".into())];
    let plan = EpisodePlan { name: "Port".into(), cite, contract };
    let episode = site.ledger.open_episode(&plan).expect("an episode").id.to_string();
    let after = |&(day, port): &(i64, u16)| {
        site.set_port(port);
        assert!(site.wake_on(day).failures.is_empty());
        site.ledger.episode(&episode).expect("an episode").episode.snapshots
    };
    days.iter().map(after).collect()
}

#[test]
fn a_quiet_episode_rests_for_a_day_at_most_and_a_change_ends_the_rest() {
    let quiet = [5, 5, 5, 5, 7, 7].map(|day| (day, 8080));
    let days = [&quiet[..], &[(9, 9090); 2]].concat();
    assert_eq!(snapshots(Contract::default(), &days), [2, 3, 3, 3, 4, 4, 5, 6]);
}

#[test]
fn an_episode_does_not_rest_while_its_terms_need_snapshots() {
    let usual = Contract::default;
    for terms in [
        Contract { max_gap: Some(600), ..usual() },
        Contract { min_snapshots: 9, ..usual() },
        Contract { min_stable: 9, ..usual() },
        Contract { min_window: 9 * 86_400, ..usual() },
    ] {
        assert_eq!(snapshots(terms.clone(), &[(5, 8080); 3]), [2, 3, 4], "{terms:?}");
    }
}

/// Fails the disk for good at one operation of a wake, and wakes again. Returns whether that
/// operation was reached.
fn survives_a_crash(after: usize) -> bool {
    let site = Site::new();
    site.remember("The port is 8080", None);
    site.remember("Clients dial 8080", None);
    let contract = Contract { min_snapshots: 2, ..Contract::default() };
    let plan = EpisodePlan {
        name: "Port".into(),
        cite: vec![Request::Cite("app.toml#port".into())],
        contract,
    };
    let episode = site.ledger.open_episode(&plan).expect("an episode").id.to_string();
    site.set_port(9090);

    let root = site.dir.path().join("store");
    let simulator = Simulator::new(&root, after as u64).expect("a simulator");
    let store = Store::create_on(simulator.disk(), &root).expect("a store");
    let doomed = Ledger::on(workspace(site.dir.path()), store).with_sources(site.calendar.clone());
    simulator.inject(Fault { lasting: true, ..Fault::each(after)[after % 6] });
    let outcome = wake(&doomed, &site.home().on(simulator.disk()));
    drop(doomed);
    let Some(at) = simulator.heal() else { return outcome.map(|_| false).expect("a wake") };

    let turns =
        || site.home().read().expect("a state").expect("it has run").view().turns().expect("books");
    let was_committed = turns() == 2;
    let woke = site.wake_on(0);
    assert_eq!(site.ledger.proposals().list(None).expect("proposals").len(), 2, "{at}");
    assert_eq!((woke.waiting, woke.raised), (2, if was_committed { 0 } else { 2 }), "{at}");
    // The opening one, and one for each wake that counts. A wake can commit without its own.
    let snapshots = site.ledger.episode(&episode).expect("an episode").episode.snapshots;
    assert!((2..=2 + usize::from(was_committed)).contains(&snapshots), "{at}: {snapshots}");
    assert!(site.ledger.verify().expect("a verdict").is_ok(), "{at}");
    true
}

#[test]
fn results_reach_the_ledger_exactly_once_across_a_crash_at_any_operation() {
    const LANES: usize = 4;
    let lane =
        |first| (first..).step_by(LANES).take_while(|&after| survives_a_crash(after)).count();
    let crashes: usize = thread::scope(|scope| {
        let lanes: Vec<_> = (0..LANES).map(|first| scope.spawn(move || lane(first))).collect();
        lanes.into_iter().map(|lane| lane.join().unwrap()).sum()
    });
    assert!(crashes > 100, "{crashes}");
}
