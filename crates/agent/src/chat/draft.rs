//! A draft: a change proposed on the page or in a chat, tied to the ledger state that its author saw.
//!
//! A draft permits nothing. Applying one is an ordinary write, with all of the ledger's checks.

use holo_identity::Digest;
use holo_ledger::{
    ClaimView, Correct, EntryId, EntryKind, Error, Kind, Ledger, Lineage, Remember, Remembered,
    Request, Scope, Shown, Written,
};
use serde::{Deserialize, Serialize};

/// A note or a correction that has not been written yet.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Draft {
    /// What it would write.
    pub change: Change,
    format: Format,
    /// The ledger may have grown since, but it must hold these entries.
    head: Vec<EntryId>,
}

/// What applying a draft wrote.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Applied {
    /// A new claim, unless it was there already.
    Note(Remembered),
    /// A new version.
    Correction(Written),
}

/// Why a draft was not applied. Nothing was written.
#[derive(Debug, thiserror::Error)]
pub enum DraftError {
    /// The file is something else.
    #[error("not a draft: {0}")]
    Malformed(#[from] holo_identity::JsonError),
    /// This entry of the draft's head is not in the ledger.
    #[error("the draft was made at entry {0:.8}, which this ledger does not hold")]
    UnknownHead(EntryId),
    /// The claim was revised, revalidated or contested after the draft was made. Here it is now.
    #[error("claim {:.8} has changed since the draft was made", .0.claim)]
    TargetChanged(Box<ClaimView>),
    /// The ledger refused the write, or failed.
    #[error(transparent)]
    Ledger(#[from] Error),
}

/// A version of a claim, and the state that the claim was in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    state: Digest,
    /// The version.
    pub version: EntryId,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Format {
    #[serde(rename = "holo-draft/1")]
    One,
}

/// What a draft would write.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are those of `Remember` and `Correct`")]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    Note {
        text: String,
        scope: Option<Scope>,
        #[serde(default)]
        cite: Vec<String>,
    },
    Correction {
        target: Target,
        text: String,
        reason: String,
        #[serde(default)]
        wrong: bool,
        #[serde(default)]
        cite: Vec<String>,
    },
}

impl Draft {
    pub(super) fn new(change: Change, head: Vec<EntryId>) -> Self {
        Self { change, format: Format::One, head }
    }

    /// Reads a draft file.
    pub fn parse(json: &str) -> Result<Self, DraftError> {
        Ok(holo_identity::parse(json.as_bytes())?)
    }

    /// Writes the change, provided that this is the ledger and the target that its author saw.
    pub fn apply(self, ledger: &Ledger) -> Result<Applied, DraftError> {
        for id in self.head {
            ledger.show(&id.to_string()).map_err(|error| match error {
                Error::UnknownId(_) => DraftError::UnknownHead(id),
                other => other.into(),
            })?;
        }
        match self.change {
            Change::Note { text, scope, cite } => {
                let mut note = Remember::new(text);
                note.scope = scope;
                note.grounds.cite = cite.into_iter().map(Request::Cite).collect();
                Ok(Applied::Note(ledger.remember(&note)?))
            }
            Change::Correction { target, text, reason, wrong, cite } => {
                let lineage = target.unchanged_in(ledger)?;
                let mut correction = Correct::new(text, reason);
                correction.wrong = wrong;
                correction.grounds.cite = cite.into_iter().map(Request::Cite).collect();
                // The page showed every side of a conflict, so the draft settles them all.
                correction.also = lineage.rivals.iter().map(|rival| rival.id.to_string()).collect();
                // This checks again, under the write lock, that no version has slipped in.
                Ok(Applied::Correction(ledger.correct(&target.version.to_string(), &correction)?))
            }
        }
    }
}

impl Target {
    /// The latest version of `lineage`, as it is now.
    pub fn of(lineage: &Lineage) -> Self {
        // state = SHA-256(tag, the ids of the entries that bear on what the claim says or rests on)
        let asides = [
            EntryKind::Known(Kind::Pin),
            EntryKind::Unpin,
            EntryKind::Known(Kind::Verdict),
            EntryKind::Known(Kind::Proposal),
            EntryKind::Known(Kind::Verification),
            EntryKind::Known(Kind::Decision),
        ];
        let bearing = lineage.history.iter().filter(|entry| !asides.contains(&entry.kind));
        let ids: String = bearing.map(|entry| entry.id.to_string()).collect();
        Self { version: lineage.claim.id, state: Digest::tagged("holo/draft", ids.as_bytes()) }
    }

    fn unchanged_in(&self, ledger: &Ledger) -> Result<Box<Lineage>, DraftError> {
        match ledger.show(&self.version.to_string())? {
            Shown::Claim(lineage) if Self::of(&lineage) == *self => Ok(lineage),
            Shown::Claim(lineage) => Err(DraftError::TargetChanged(lineage.claim.into())),
            _ => Err(Error::WrongKind { id: self.version, expected: "a claim" }.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use holo_ledger::{Grounds, Status, Workspace};
    use serde_json::{Value, json};

    use super::*;

    /// A ledger with one claim.
    struct Desk {
        ledger: Ledger,
        id: String,
        _dir: tempfile::TempDir,
    }

    impl Desk {
        fn new() -> Self {
            let dir = tempfile::tempdir().unwrap();
            std::fs::write(dir.path().join("app.toml"), "port = 8080").unwrap();
            let ledger = Ledger::create(Workspace::at(dir.path()).unwrap(), None).unwrap();
            let mut note = Remember::new("The port is 80");
            note.grounds.cite.push(Request::Cite("app.toml".into()));
            let id = ledger.remember(&note).unwrap().claim.id.to_string();
            Self { ledger, id, _dir: dir }
        }

        fn draft(&self, change: &Value) -> Draft {
            let head = self.ledger.health().unwrap().head;
            let file = json!({"format": "holo-draft/1", "head": head, "change": change});
            Draft::parse(&file.to_string()).unwrap()
        }

        fn correction(&self) -> Draft {
            let Ok(Shown::Claim(lineage)) = self.ledger.show(&self.id) else { panic!("no claim") };
            let target = Target::of(&lineage);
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
            ("draft/1", "draft/2"),
            (r#""head":[],"#, ""),
            ("[]", r#"["4be1"]"#),
            ("note", "erasure"),
            ("note", "correction"),
            (r#""a""#, r#""a","text":"b""#),
            (r#""a""#, r#""a","check":"true""#),
        ] {
            let parsed = Draft::parse(&sound.replace(from, to));
            assert!(matches!(parsed, Err(DraftError::Malformed(_))), "{to}");
        }
    }
}
