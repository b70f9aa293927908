//! Claims as the items of a key-value store.

use std::error::Error;
use std::fs;

use holo_ledger::{Grounds, Ledger, Scope, Status, Workspace};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn contents(ledger: &Ledger, scope: &Scope) -> Outcome<Vec<(String, Status)>> {
    Ok(ledger.items(Some(scope))?.into_iter().map(|item| (item.text, item.status)).collect())
}

#[test]
fn a_key_holds_one_claim_whatever_lies_within_it() -> Outcome {
    let dir = tempfile::tempdir()?;
    let ledger = Ledger::create(Workspace::at(dir.path())?, None)?;
    let (outer, inner) = ("user".parse()?, "user/theme".parse()?);
    for (key, text) in [(&outer, "one"), (&inner, "dark"), (&outer, "two"), (&outer, "two")] {
        ledger.put(key, text, &Grounds::default())?;
    }
    let unchecked = |text: &str| (text.to_owned(), Status::Unchecked);
    assert_eq!(contents(&ledger, &outer)?, [unchecked("two"), unchecked("dark")]);
    assert_eq!(ledger.verify()?.entries, 3);

    ledger.delete(&outer)?;
    ledger.delete(&outer)?;
    assert_eq!(contents(&ledger, &outer)?, [unchecked("dark")]);
    ledger.put(&outer, "two", &Grounds::default())?;
    assert_eq!(contents(&ledger, &outer)?, [unchecked("dark"), unchecked("two")]);
    Ok(())
}

#[test]
fn a_value_stays_stale_for_as_long_as_it_says_what_is_outdated() -> Outcome {
    let dir = tempfile::tempdir()?;
    let config = dir.path().join("app.toml");
    fs::write(&config, "port = 8080")?;
    let (ledger, key) = (Ledger::create(Workspace::at(dir.path())?, None)?, "api".parse()?);
    let put = |port: u16, reads: u8| -> Outcome<Status> {
        let note = format!("It is up.\nThe port in app.toml is {port}.");
        ledger.put(
            &key,
            &serde_json::json!({ "note": note, "reads": reads }).to_string(),
            &Grounds::default(),
        )?;
        Ok(contents(&ledger, &key)?[0].1)
    };
    assert_eq!(put(8080, 0)?, Status::Holds);
    fs::write(&config, "port = 9090")?;
    assert_eq!(put(8080, 1)?, Status::Stale);
    assert_eq!(put(9090, 2)?, Status::Holds);
    Ok(())
}
