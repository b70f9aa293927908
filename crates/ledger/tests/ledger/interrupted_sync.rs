//! A sync between two directories, with a fault at each of its operations and then a power cut.

use std::error::Error;
use std::fs;
use std::path::Path;

use holo_disk::simulator::{Dice, Fault, Simulator};
use holo_ledger::sync::{Options, Remote};
use holo_ledger::{Filter, Ledger, Remember, Workspace};
use holo_store::Store;
use tempfile::TempDir;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const SECRET: &str = "zebrafish";
const BEFORE: [&[&str]; 2] = [&["ours"], &["theirs 1", "theirs 2", SECRET]];
const AFTER: &[&str] = &["ours", "theirs 1", "theirs 2"];

/// Two stores on one disk. Each has news for the other, and the first has erased a shared claim.
struct Pair {
    simulator: Simulator,
    root: TempDir,
}

impl Pair {
    fn new(seed: u64) -> Result<Self> {
        let root = TempDir::new()?;
        let pair = Self { simulator: Simulator::new(root.path(), seed)?, root };
        let [ours, theirs] = pair.open()?;
        let secret = ours.remember(&Remember::new(SECRET))?.claim.id;
        pair.sync()?;
        ours.erase(&secret.to_string(), "a test")?;
        for (ledger, text) in [(&ours, "ours"), (&theirs, "theirs 1"), (&theirs, "theirs 2")] {
            ledger.remember(&Remember::new(text))?;
        }
        Ok(pair)
    }

    fn open(&self) -> Result<[Ledger; 2]> {
        let open = |name| -> Result<Ledger> {
            let store = Store::create_on(self.simulator.disk(), &self.root.path().join(name))?;
            Ok(Ledger::on(Workspace::at(self.root.path())?, store))
        };
        Ok([open("ours")?, open("theirs")?])
    }

    fn sync(&self) -> Result {
        let [ours, theirs] = self.open()?;
        ours.sync(&Remote::store("theirs", theirs.store().clone()), &Options::default(), |_| true)?;
        Ok(())
    }

    /// Each store has all that the other sent or, unless the sync `is_done`, none of it.
    fn check(&self, is_done: bool, fault: Fault) -> Result {
        assert!(!(is_done && holds_secret(self.root.path())?), "{fault:?} left erased text");
        for (ledger, before) in self.open()?.iter().zip(BEFORE) {
            assert!(ledger.verify()?.is_ok(), "{fault:?}");
            let claims = ledger.list(&Filter::default())?;
            let mut texts: Vec<_> =
                claims.iter().filter_map(|claim| claim.text.as_deref()).collect();
            texts.sort_unstable();
            assert!(texts == AFTER || (!is_done && texts == before), "{fault:?} left {texts:?}");
        }
        Ok(())
    }
}

fn holds_secret(path: &Path) -> Result<bool> {
    if path.is_file() {
        return Ok(String::from_utf8_lossy(&fs::read(path)?).contains(SECRET));
    }
    fs::read_dir(path)?.try_fold(false, |found, entry| Ok(found || holds_secret(&entry?.path())?))
}

#[test]
fn each_side_gets_all_or_none_and_the_next_sync_finishes() -> Result {
    let mut dice = Dice::new(std::env::var("HOLO_CRASH_SEED").map_or(Ok(1), |seed| seed.parse())?);
    for after in 0.. {
        let (pair, fault) = (Pair::new(dice.roll())?, *dice.pick(&Fault::each(after)));
        pair.simulator.inject(fault);
        let outcome = pair.sync();
        if pair.simulator.heal().is_none() {
            println!("{after} operations");
            outcome?;
            pair.simulator.cut_power()?;
            return pair.check(true, fault);
        }
        pair.simulator.cut_power()?;
        pair.check(outcome.is_ok(), fault)?;
        pair.sync()?;
        pair.simulator.cut_power()?;
        pair.check(true, fault)?;
    }
    Ok(())
}
