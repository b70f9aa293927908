//! A build that leaves out a language says `unknown` of claims about it, and never `stale`.

use std::error::Error;
use std::fs;
use std::path::Path;

use holo_ledger::{Filter, Ledger, Remember, Request, Status, Workspace};
use holo_syntax::Language;

#[test]
fn python_is_checked_only_by_a_build_that_has_its_grammar() -> Result<(), Box<dyn Error>> {
    let dir = tempfile::tempdir()?;
    let log = dir.path().join(".holo/log");
    fs::create_dir_all(&log)?;
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/context-1/log");
    for segment in fs::read_dir(frozen)? {
        let segment = segment?;
        fs::copy(segment.path(), log.join(segment.file_name()))?;
    }
    fs::write(dir.path().join("app.py"), "if live:\n    MAX_RETRIES = 3\n")?;
    fs::write(
        dir.path().join("routes.yaml"),
        "- to: z\n  weight: 1.10\n- to: a\n  weight: 1.10\n",
    )?;
    let ledger = Ledger::open(Workspace::at(dir.path())?, None)?;

    let has_python = Language::available().any(|language| language == Language::Python);
    let claims = ledger.list(&Filter::default())?;
    assert_eq!(claims.len(), 6);
    for claim in claims {
        let cite = &claim.citations[0].cite;
        let is_readable = has_python || cite.starts_with("routes.yaml");
        assert_eq!(
            claim.status,
            if is_readable { Status::Holds } else { Status::Unknown },
            "{cite}"
        );
    }

    let mut note = Remember::new("It tries three times");
    note.grounds.cite.push(Request::Cite("app.py:2".into()));
    assert_eq!(ledger.remember(&note).is_ok(), has_python);
    Ok(())
}
