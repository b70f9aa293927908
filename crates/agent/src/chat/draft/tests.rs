//! Drafts against a real ledger.

use holo_codes::ErrorCode;
use holo_ledger::{Correct, Grounds, Remember, Request, Shown, Status, Workspace};
use serde_json::{Value, json};

use super::*;

/// A ledger with one claim.
struct Desk {
    ledger: Ledger,
    id: String,
    dir: tempfile::TempDir,
}

impl Desk {
    fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("app.toml"), "port = 8080").unwrap();
        let ledger = Ledger::create(Workspace::at(dir.path()).unwrap(), None).unwrap();
        let mut note = Remember::new("The port is the usual one");
        note.grounds.cite.push(Request::Cite("app.toml".into()));
        let id = ledger.remember(&note).unwrap().claim.id.to_string();
        Self { ledger, id, dir }
    }

    fn draft(&self, change: &Value) -> Draft {
        self.draft_of(&json!([change]))
    }

    fn draft_of(&self, changes: &Value) -> Draft {
        let head = self.ledger.health().unwrap().head;
        let file = json!({"format": "holo-draft/2", "head": head, "changes": changes});
        Draft::parse(&file.to_string()).unwrap()
    }

    fn target(&self) -> Target {
        let Ok(Shown::Claim(lineage)) = self.ledger.show(&self.id) else { panic!("no claim") };
        Target::of(&lineage)
    }

    /// A change that answers the first group of the queue.
    fn settlement(&self, option: &str) -> Value {
        let key = self.ledger.review(None).unwrap().groups[0].key;
        json!({"kind": "settlement", "key": key, "option": option})
    }

    /// Remembers another claim on the same evidence, and returns its id.
    fn remember(&self, text: &str) -> String {
        let mut note = Remember::new(text);
        note.grounds.cite.push(Request::Cite("app.toml".into()));
        self.ledger.remember(&note).unwrap().claim.id.to_string()
    }

    fn write(&self, content: &str) {
        std::fs::write(self.dir.path().join("app.toml"), content).unwrap();
    }

    fn status(&self) -> Status {
        self.ledger.claim(&self.id).unwrap().status
    }

    fn correction(&self) -> Draft {
        let target = self.target();
        self.draft(
            &json!({"kind": "correction", "target": target, "text": "8080", "reason": "typo"}),
        )
    }

    fn entries(&self) -> u64 {
        self.ledger.health().unwrap().entries
    }
}

#[test]
fn a_note_is_filed_and_cited() {
    let desk = Desk::new();
    let note =
        json!({"kind": "note", "text": "Mind it", "scope": "api", "cite": ["app.toml#port"]});
    let Ok(Applied::Note(note)) = desk.draft(&note).apply(&desk.ledger) else { panic!() };
    assert_eq!((note.claim.status, note.claim.scope), (Status::Holds, "api".parse().ok()));
}

#[test]
fn a_correction_outlasts_other_claims_and_pins() {
    let desk = Desk::new();
    let draft = desk.correction();
    desk.ledger.remember(&Remember::new("Something else")).unwrap();
    desk.ledger.pin(&desk.id, true).unwrap();
    draft.apply(&desk.ledger).unwrap();
    assert_eq!(desk.ledger.claim(&desk.id).unwrap().text.as_deref(), Some("8080"));
}

#[test]
fn a_correction_is_refused_once_its_target_has_changed() {
    let changes: [fn(&Ledger, &str); 5] = [
        |ledger, id| drop(ledger.correct(id, &Correct::new("81", "moved")).unwrap()),
        |ledger, id| {
            let mut uncited = Grounds::default();
            uncited.exact = true;
            ledger.confirm(&[id], &uncited).unwrap();
        },
        |ledger, id| drop(ledger.retract(id, "gone", &[]).unwrap()),
        |ledger, id| drop(ledger.erase(id, "private").unwrap()),
        |ledger, id| {
            let other = ledger.remember(&Remember::new("No port")).unwrap().claim.id;
            ledger.contradict([id, &other.to_string()], "not both").unwrap();
        },
    ];
    for change in changes {
        let desk = Desk::new();
        let draft = desk.correction();
        change(&desk.ledger, &desk.id);
        let before = desk.entries();
        assert!(matches!(draft.apply(&desk.ledger), Err(DraftError::TargetChanged(_))));
        assert_eq!(desk.entries(), before);
    }
}

#[test]
fn a_draft_is_refused_by_another_ledger() {
    let (ours, theirs) = (Desk::new(), Desk::new());
    let draft = ours.draft(&json!({"kind": "note", "text": "Ours"}));
    assert!(matches!(draft.apply(&theirs.ledger), Err(DraftError::UnknownHead(_))));
    assert_eq!(theirs.entries(), 1);
}

#[test]
fn the_format_is_closed() {
    let sound = r#"{"format":"holo-draft/1","head":[],"change":{"kind":"note","text":"a"}}"#;
    assert!(Draft::parse(sound).is_ok());
    for (from, to) in [
        ("draft/1", "draft/3"),
        (r#""head":[],"#, ""),
        ("[]", r#"["4be1"]"#),
        ("draft/1", "draft/2"),
        ("note", "erasure"),
        ("note", "correction"),
        (r#""a""#, r#""a","text":"b""#),
        (r#""a""#, r#""a","check":"true""#),
    ] {
        let parsed = Draft::parse(&sound.replace(from, to));
        assert!(matches!(parsed, Err(DraftError::Malformed(_))), "{to}");
    }
}

#[test]
fn a_correction_that_changes_no_word_confirms() {
    let desk = Desk::new();
    desk.write("port = 8080\nhost = 'a'");
    let mut change = json!({
        "kind": "correction", "target": desk.target(), "text": "The port is the usual one", "reason": "read it",
        "wrong": true,
    });
    let refusal = desk.draft(&change).apply(&desk.ledger).unwrap_err();
    assert_eq!((refusal.code(), desk.status()), (ErrorCode::Unchanged, Status::Stale));
    change["wrong"] = false.into();
    desk.draft(&change).apply(&desk.ledger).unwrap();
    assert_eq!(desk.status(), Status::Holds);
}

#[test]
fn a_settlement_covers_only_the_evidence_that_was_shown() {
    let desk = Desk::new();
    desk.write("port = 8080\nhost = 'a'");
    let early = desk.draft(&desk.settlement("confirm"));
    desk.write("port = 8080\nhost = 'b'");
    assert_eq!(early.apply(&desk.ledger).unwrap_err().code(), ErrorCode::TargetChanged);
    desk.draft(&desk.settlement("confirm")).apply(&desk.ledger).unwrap();
    assert_eq!(desk.status(), Status::Holds);
}

#[test]
fn an_answer_to_one_claim_overrides_that_of_its_group() {
    let desk = Desk::new();
    let other = desk.remember("There is one setting");
    desk.write("port = 8080\nhost = 'a'");
    let group = desk.ledger.review(None).unwrap().groups.remove(0);
    let own = group.claims.iter().find(|item| item.claim.id.to_string() == other).unwrap().key;
    let exception = json!({"kind": "settlement", "key": own, "option": "retract"});
    let draft = desk.draft_of(&json!([desk.settlement("confirm"), exception]));
    assert!(draft.apply(&desk.ledger).unwrap().is_complete());
    let other = desk.ledger.claim(&other).unwrap();
    assert_eq!((desk.status(), other.status), (Status::Holds, Status::Retracted));
}

#[test]
fn one_refusal_among_several_changes_leaves_the_others_written() {
    let desk = Desk::new();
    let note = |text| json!({"kind": "note", "text": text});
    let draft = desk.draft_of(&json!([note("One"), note(" "), note("Three")]));
    let Ok(Applied::Several { applied, refused }) = draft.apply(&desk.ledger) else { panic!() };
    assert_eq!((applied.len(), desk.entries()), (2, 3));
    assert!(matches!(refused[..], [Refusal { change: 2, code: ErrorCode::Empty, .. }]));
}

#[test]
fn a_rehearsal_refuses_and_warns_as_applying_would_and_writes_nothing() {
    let desk = Desk::new();
    let uncitable = json!({"kind": "note", "text": "Mind it", "cite": ["app.toml#prot"]});
    let refusal = desk.draft(&uncitable).rehearse(&desk.ledger).unwrap_err();
    assert_eq!(refusal.code(), ErrorCode::CitationNotFound);

    std::fs::remove_file(desk.dir.path().join("app.toml")).unwrap();
    let warnings = desk.correction().rehearse(&desk.ledger).unwrap();
    assert_eq!(warnings, ["no longer cited, as it is gone: app.toml"]);
    assert_eq!(desk.entries(), 1);
}

#[test]
fn the_first_format_has_only_notes_and_corrections() {
    let desk = Desk::new();
    let change = json!({"kind": "retraction", "target": desk.target(), "reason": "gone"});
    let file = json!({"format": "holo-draft/1", "head": [], "change": change});
    assert!(matches!(Draft::parse(&file.to_string()), Err(DraftError::Malformed(_))));
    desk.draft(&change).apply(&desk.ledger).unwrap();
    assert_eq!(desk.status(), Status::Retracted);
}
