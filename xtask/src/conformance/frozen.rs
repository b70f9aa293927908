//! The files that format 1 keeps beside its log still open: `fixtures/files-1/`.

use std::path::{Path, PathBuf};

use holo_identity::{Digest, parse};
use holo_ledger::authority::{Action, Config};
use holo_ledger::{Filter, Ledger, Remember, Status, Workspace};
use holo_permits::{Envelope, dsse};
use holo_receipts::receipt::Kind;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Where the frozen configuration says that its workspace was.
const WAS_AT: &str = "/srv/app";

/// A copy of the store and the configuration, as if they had been written where they now are.
struct Restored {
    dir: TempDir,
    ledger: Ledger,
}

impl Restored {
    fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path().canonicalize().unwrap();
        let (app, config) = (root.join("app"), root.join("config"));
        copy(&frozen("store"), &app.join(".holo"));
        copy(&frozen("config"), &config);

        let here = app.to_str().unwrap();
        let guards = fs_err::read_to_string(config.join("guards.json")).unwrap();
        fs_err::write(config.join("guards.json"), guards.replace(WAS_AT, here)).unwrap();
        let checks = |of: &str| config.join(format!("checks/{:.32}", Digest::of(of.as_bytes())));
        fs_err::rename(checks(WAS_AT), checks(here)).unwrap();
        let ledger = Ledger::open(Workspace::at(&app).unwrap().with_config(config), None).unwrap();
        Self { dir, ledger }
    }

    fn config(&self) -> Config {
        Config::at(self.dir.path().join("config"))
    }

    fn shared_log(&self) -> String {
        let files = crate::list(&self.ledger.dir().join("log")).unwrap();
        files.iter().map(|file| fs_err::read_to_string(file).unwrap()).collect()
    }
}

#[test]
fn a_private_note_is_read_and_stays_out_of_the_shared_log() {
    let restored = Restored::new();
    let claims = restored.ledger.list(&Filter::default()).unwrap();
    let private: Vec<_> =
        claims.iter().filter(|claim| claim.private).map(|claim| claim.text.as_deref()).collect();
    assert_eq!(private, [Some("Ask before touching the billing tests")]);
    restored.ledger.remember(&Remember::new("Written by a later release")).unwrap();
    assert!(!restored.shared_log().contains("billing"));
    assert!(restored.ledger.verify().unwrap().is_ok());
}

#[test]
fn a_held_erasure_hides_its_text_and_only_the_hold_keeps_it() {
    for is_held in [true, false] {
        let restored = Restored::new();
        let held = restored.ledger.dir().join("held.json");
        let [root]: [String; 1] = parse(&fs_err::read(&held).unwrap()).unwrap();
        if !is_held {
            fs_err::remove_file(held).unwrap();
        }
        restored.ledger.remember(&Remember::new("Written by a later release")).unwrap();
        let claim = restored.ledger.claim(&root).unwrap();
        assert_eq!((claim.status, claim.text), (Status::Erased, None));
        assert_eq!(restored.shared_log().contains("The staging host"), is_held);
    }
}

#[test]
fn guards_and_allowed_commands_are_still_in_force() {
    let Restored { dir: _dir, ledger } = Restored::new();
    let guards = ledger.guards().unwrap();
    assert_eq!(guards.writes.iter().map(|guard| guard.action).collect::<Vec<_>>(), [Action::Erase]);
    assert_eq!(guards.commands, ["git push"]);
    assert_eq!(ledger.workspace().allowed().unwrap(), ["true"]);
}

#[test]
fn a_kept_permit_is_genuine_and_its_use_is_remembered() {
    let restored = Restored::new();
    let [(permit, _)] = &restored.config().kept().unwrap()[..] else { panic!("one was kept") };
    let genuine = permit.verify(&restored.config().trusted_keys().unwrap()).unwrap();
    assert_eq!(genuine.statement().uses.get(), 2);
    assert_signed_fits("permit", permit.envelope());

    // Revoking reads the count, and writes it back.
    restored.ledger.permits().revoke(permit.id(), None).unwrap();
    let spent =
        fs_err::read(restored.dir.path().join(format!("config/spent/{}.json", permit.id())));
    assert_eq!(parse::<Value>(&spent.unwrap()).unwrap(), json!({"revoked": true, "used": 1}));
}

#[test]
fn the_seal_vouches_for_the_store() {
    let (restored, seal) = (Restored::new(), fs_err::read(frozen("seal.json")).unwrap());
    let sealed = restored.ledger.permits().verify_sealed("seal.json", &seal).unwrap();
    assert!(sealed.verified.is_ok() && sealed.signer.is_some(), "{sealed:?}");
    assert_signed_fits("seal", &dsse::parse(&seal).unwrap());
}

#[test]
fn a_receipt_of_each_kind_verifies() {
    for &kind in Kind::ALL {
        let bytes = fs_err::read(frozen(&format!("receipts/{kind}.json"))).unwrap();
        assert_eq!(holo_verify::receipt(&bytes).unwrap().kind(), kind);
        assert_fits(kind.name(), parse(&bytes).unwrap());
    }
}

fn assert_signed_fits(schema: &str, envelope: &Envelope) {
    assert_fits("envelope", json!(envelope));
    assert_fits(schema, parse(&dsse::payload(envelope).unwrap()).unwrap());
}

/// The published schema accepts `document`, and not one field more.
fn assert_fits(name: &str, mut document: Value) {
    let path = crate::schemas::path(&crate::root().join("schemas"), name);
    let schema = crate::schemas::validator(&path).unwrap();
    schema.validate(&document).unwrap();
    document["approved"] = true.into();
    assert!(!schema.is_valid(&document), "the {name} schema is open");
}

fn frozen(name: &str) -> PathBuf {
    crate::root().join("fixtures/files-1").join(name)
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs_err::create_dir_all(to).unwrap();
        for path in crate::list(from).unwrap() {
            copy(&path, &to.join(path.file_name().unwrap()));
        }
    } else {
        fs_err::copy(from, to).unwrap();
    }
}
