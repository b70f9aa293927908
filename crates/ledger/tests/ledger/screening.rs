//! Fields that only a program can fill are screened like any other text.

use std::error::Error;

use holo_ledger::{Act, Identity, Import, Item, Ledger, SourceCheck, Status, Step, Workspace};

#[test]
fn an_imported_id_is_kept_unless_it_is_a_credential() -> Result<(), Box<dyn Error>> {
    // Put together here, so that no scanner takes this file for a leak.
    let secret = format!("postgres://app:{}@db/main", "hunter");
    for (id, is_kept) in [("version-7", true), (&*secret, false)] {
        let dir = tempfile::tempdir()?;
        let ledger = Ledger::create(Workspace::at(dir.path())?, None)?;
        let account = "looked".to_owned();
        let check = SourceCheck { id: id.to_owned(), time: None, found: Status::Holds, account };
        let step = Step::new(Act::Say("Prefers tabs".to_owned()), None);
        let step = Step { id: Some(id.to_owned()), checks: vec![check], ..step };
        let item = Item {
            identity: Identity::Id("m1".to_owned()),
            scope: None,
            headings: Vec::new(),
            steps: vec![step],
            expires: None,
            is_local: false,
        };
        assert_eq!(ledger.adopt("test", vec![item], &Import::default())?.imported, 1);

        let mut log = Vec::new();
        ledger.upkeep().export(&mut log)?;
        assert_eq!(String::from_utf8(log)?.matches(id).count(), if is_kept { 2 } else { 0 });
    }
    Ok(())
}
