//! Forges every part of a holosim handoff in turn, and computes the hashes around it again.

use std::collections::BTreeSet;

use holo_holosim::json::hash;
use serde_json::{Value, json};

use super::{sample, with_chains};
use crate::support::{Repo, assert_has};

const BUNDLE: &str = "/portable_bundle";
const PACKET: &str = "/portable_bundle/packet";
const STATE: &str = "/portable_bundle/packet/reconstructed_state";
const CHECK: &str = "/portable_bundle/packet/head_check";

/// One change to a handoff, at a JSON pointer.
struct Forgery {
    at: String,
    edit: Edit,
}

#[derive(Debug)]
enum Edit {
    Change(Value),
    Add,
    Remove,
}

impl Forgery {
    fn new(at: impl Into<String>, edit: Edit) -> Self {
        Self { at: at.into(), edit }
    }

    /// Every forgery of `value`, which stands at `at`, and of what is inside it.
    fn all(value: &Value, at: &str) -> Vec<Self> {
        let inside = |key: &str, child| {
            let at = format!("{at}/{key}");
            let lost = [Edit::Remove, Edit::Change(Value::Null)].map(|edit| Self::new(&at, edit));
            lost.into_iter().chain(Self::all(child, &at))
        };
        let (edit, deeper): (_, Vec<_>) = match value {
            Value::Object(fields) => {
                (Edit::Add, fields.iter().flat_map(|(key, child)| inside(key, child)).collect())
            }
            Value::Array(items) => {
                let items = items.iter().enumerate();
                (Edit::Add, items.flat_map(|(at, child)| inside(&at.to_string(), child)).collect())
            }
            scalar => (Edit::Change(look_alike(scalar)), Vec::new()),
        };
        std::iter::once(Self::new(at, edit)).chain(deeper).collect()
    }

    /// The text of `handoff` after the edit. Every hash is right, unless it is what was forged.
    fn of(&self, mut handoff: Value) -> String {
        self.apply(&mut handoff);
        for (document, seal, copy) in [
            (STATE, "state_hash", format!("{PACKET}/reconstructed_state_hash")),
            (CHECK, "check_hash", format!("{PACKET}/head_check_hash")),
            (PACKET, "packet_hash", format!("{BUNDLE}/packet_hash")),
        ] {
            self.seal(&mut handoff, document, seal, Some(&copy));
        }
        let items = digest(&handoff["portable_bundle"]["source_items"]);
        self.mend(&mut handoff, &format!("{BUNDLE}/source_items_hash"), items);
        self.seal(&mut handoff, BUNDLE, "bundle_hash", Some("/portable_bundle_hash"));
        self.seal(&mut handoff, "", "handoff_hash", None);
        handoff.to_string()
    }

    fn apply(&self, handoff: &mut Value) {
        let (place, key) = match self.edit {
            Edit::Remove => self.at.rsplit_once('/').expect("a parent"),
            _ => (&*self.at, ""),
        };
        match (&self.edit, handoff.pointer_mut(place).expect("a value")) {
            (Edit::Change(forged), value) => *value = forged.clone(),
            (Edit::Add, Value::Array(items)) => items.push("GRANTED".into()),
            (Edit::Add, object) => object["approval"] = "GRANTED".into(),
            (Edit::Remove, Value::Array(items)) => {
                items.remove(key.parse().expect("an index"));
            }
            (Edit::Remove, object) => {
                object.as_object_mut().expect("an object").remove(key);
            }
        }
    }

    /// Computes the `seal` of the `document`, and writes it to the `copy` in its parent too.
    fn seal(&self, handoff: &mut Value, document: &str, seal: &str, copy: Option<&str>) {
        let Some(Value::Object(mut body)) = handoff.pointer(document).cloned() else { return };
        body.remove(seal);
        let seal = format!("{document}/{seal}");
        self.mend(handoff, &seal, digest(&body.into()));
        if let (Some(copy), Some(sealed)) = (copy, handoff.pointer(&seal).cloned()) {
            self.mend(handoff, copy, sealed);
        }
    }

    fn mend(&self, handoff: &mut Value, at: &str, right: Value) {
        if let Some(value) = handoff.pointer_mut(at).filter(|_| at != self.at) {
            *value = right;
        }
    }
}

/// Another value of the same form, so that a digest stays a digest.
fn look_alike(scalar: &Value) -> Value {
    match scalar {
        Value::Bool(flag) => json!(!flag),
        Value::String(text) => json!(format!("{}{}", u8::from(text.starts_with('0')), &text[1..])),
        number => json!(number.as_u64().expect("a count") + 1),
    }
}

fn digest(value: &Value) -> Value {
    hash(value).expect("a hash").into()
}

fn handoff() -> Value {
    serde_json::from_str(&sample("handoff.json")).expect("JSON")
}

#[test]
fn only_what_the_writer_chooses_can_be_changed() {
    let (repo, handoff) = (with_chains(), handoff());
    let mut resumed = BTreeSet::new();
    for forgery in Forgery::all(&handoff, "") {
        repo.write("handoff", forgery.of(handoff.clone()));
        let run = repo.run(&["--file", "two", "resume", "handoff"]);
        if run.stdout.is_empty() {
            run.exits(2);
        } else {
            run.exits(0);
            resumed.insert(forgery.at);
        }
    }
    let chosen = [
        ("", "handoff_id objective next_action completed completed/0 constraints unresolved"),
        (BUNDLE, "bundle_id"),
        // No target requires this item, so it is not carried.
        (BUNDLE, "source_items/2 source_items/2/id source_items/2/value"),
        (PACKET, "packet_id"),
        // These hashes are of documents that a handoff does not hold.
        (STATE, "reference path_hash"),
        (CHECK, "binding_id binding_hash contract_id contract_hash"),
    ];
    let chosen = chosen.iter().flat_map(|(document, fields)| {
        fields.split(' ').map(move |field| format!("{document}/{field}"))
    });
    assert_eq!(resumed, chosen.collect());
}

#[test]
fn a_forgery_is_refused_by_its_place() {
    let repo = Repo::new();
    let (items, check) = (format!("{BUNDLE}/source_items"), format!("{CHECK}/binding_hash"));
    let change = |at: &str, forged| Forgery::new(at, Edit::Change(forged));
    for (forgery, cause) in [
        (Forgery::new(STATE, Edit::Add), "reconstructed_state: approval: does not follow"),
        (change(&format!("{items}/0/value"), json!("Monday")), "carried_items[1].value: does not"),
        (change(&items, json!([])), "reconstructed_state.reachable_ids: does not follow"),
        (change(&format!("{items}/2/id"), json!("day")), "the id \"day\" is there twice"),
        (change(&format!("{items}/2/id"), json!(" ")), "[2]: id: must not be blank"),
        (change(&format!("{STATE}/reference"), json!("")), "reference: must not be blank"),
        (change(&check, json!("approved")), "head_check: binding_hash"),
    ] {
        repo.write("handoff.json", forgery.of(handoff()));
        assert_has(&repo.refuses(&["resume", "handoff.json"], 2, "invalid_document"), cause);
        repo.json_exiting(2, &["import", "handoff.json"]);
        assert_eq!(repo.log(), "");
    }
}
