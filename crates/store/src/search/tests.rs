//! Search in a store. The command line's tests cover what a user types.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use holo_chain::EntryId;
use holo_receipts::Record;

use crate::tests::{Replica, because, claim, draft, holds_bytes, under};
use crate::{Embedder, Embedding, Query, Store};

/// A model whose vector is the text itself, and for which texts are near if they start alike.
#[derive(Default)]
struct FirstLetter {
    embedded: AtomicUsize,
}

impl Embedder for FirstLetter {
    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, String> {
        self.embedded.fetch_add(texts.len(), Ordering::Relaxed);
        Ok(texts.iter().map(|text| vector(text)).collect())
    }

    fn similarities(&self, vector: &Embedding, others: &[Embedding]) -> Vec<f32> {
        others.iter().map(|other| f32::from(other[0] == vector[0])).collect()
    }
}

/// Upper case, so that a vector can be told from the log's text.
fn vector(text: &str) -> Embedding {
    let bytes = text.to_uppercase().into_bytes();
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}

/// Embeds what is missing as a new process would, and returns how many texts that was.
fn embed(store: &Store) -> usize {
    let model = FirstLetter::default();
    Store::open(store.dir()).unwrap().embed_missing(&model, Duration::MAX).unwrap();
    model.embedded.into_inner()
}

fn found(store: &Store, text: &str) -> Vec<String> {
    let view = store.read().unwrap();
    let meaning = view.similarities(&FirstLetter::default(), &vector(text)).unwrap();
    let ranking = view.search(Query { text, meaning: Some(&meaning), ..Query::default() }).unwrap();
    ranking.map(|found| found.unwrap().event.text().unwrap().to_owned()).collect()
}

fn erase(replica: &Replica, root: EntryId) {
    replica.append([draft(Record::Erasure(because()), under(root))]);
}

#[test]
fn a_list_is_the_same_however_it_was_added_to() {
    let replica = Replica::new();
    for count in [1, 111, 1, 300] {
        replica.fill("note", count);
    }
    let grown = found(&replica.store, "note 7");
    assert_eq!((grown.len(), &grown[..2]), (413, &["note 7".to_owned(), "note 7".to_owned()][..]));
    replica.store.reindex().unwrap();
    assert_eq!(found(&replica.store, "note 7"), grown);
}

#[test]
fn equal_matches_are_in_the_same_order_on_every_copy() {
    let [one, other] = ["left", "right"].map(|side| {
        let replica = Replica::new();
        replica.fill(&format!("note {side}"), 30);
        replica
    });
    let (from_one, from_other) = (one.entries(), other.entries());
    one.merge(&from_other).unwrap();
    other.merge(&from_one).unwrap();
    assert_eq!(found(&one.store, "note").len(), 60);
    assert_eq!(found(&one.store, "note"), found(&other.store, "note"));
}

#[test]
fn a_neighbour_lifts_a_weak_match_and_no_further_than_a_full_one() {
    let replica = Replica::new();
    let texts =
        ["backup rota", "x", "nightly backup", "y", "backup at two", "nightly", "z", "backup key"];
    replica.append(texts.map(claim));
    let expected = ["nightly backup", "nightly", "backup at two", "backup key", "backup rota"];
    assert_eq!(found(&replica.store, "nightly backup"), expected);
}

#[test]
fn meaning_adds_matches_and_words_come_first() {
    let replica = Replica::new();
    replica.append(["the kitten sleeps", "kettle", "tea"].map(claim));
    assert_eq!(found(&replica.store, "kitten"), ["the kitten sleeps"]);
    assert_eq!(embed(&replica.store), 3);
    assert_eq!(found(&replica.store, "kitten"), ["the kitten sleeps", "kettle"]);
}

#[test]
fn a_text_is_embedded_once_and_one_that_arrives_gets_its_vector() {
    let (ours, theirs) = (Replica::new(), Replica::new());
    ours.fill("ours", 20);
    assert_eq!(embed(&ours.store), 20);
    theirs.fill("theirs", 3);
    ours.merge(&theirs.entries()).unwrap();
    ours.store.reindex().unwrap();
    assert_eq!((embed(&ours.store), embed(&ours.store)), (3, 0));
    assert_eq!(found(&ours.store, "tomato").len(), 3);
}

#[test]
fn a_damaged_or_torn_vector_is_computed_again() {
    let replica = Replica::new();
    replica.fill("note", 5);
    embed(&replica.store);
    let path = replica.store.layout.vectors();
    let mut bytes = fs::read(&path).unwrap();
    bytes[1] ^= 1;
    bytes.pop();
    fs::write(path, bytes).unwrap();
    assert_eq!((embed(&replica.store), embed(&replica.store)), (2, 0));
}

#[test]
fn erasure_destroys_the_vector_and_keeps_the_others() {
    let replica = Replica::new();
    let ids = replica.append(["secret plan", "sales are up"].map(claim));
    embed(&replica.store);
    assert_eq!(found(&replica.store, "sun").len(), 2);
    assert!(holds_bytes(replica.store.dir(), "SECRET PLAN"));

    erase(&replica, ids[0]);
    // As from a process that had been embedding it meanwhile.
    replica.store.read().unwrap().keep_vectors(vec![(ids[0], vector("secret plan"))]).unwrap();
    assert!(!holds_bytes(replica.store.dir(), "SECRET PLAN"));
    assert_eq!(
        (found(&replica.store, "sun"), embed(&replica.store)),
        (vec!["sales are up".into()], 0)
    );
}

#[test]
fn a_vector_that_an_erasure_left_behind_goes_when_the_index_is_rebuilt() {
    let replica = Replica::new();
    let ids = replica.append([claim("secret plan")]);
    embed(&replica.store);
    let layout = &replica.store.layout;
    let before = fs::read(layout.vectors()).unwrap();
    erase(&replica, ids[0]);
    fs::write(layout.vectors(), before).unwrap();
    fs::remove_file(layout.index()).unwrap();
    drop(replica.store.read().unwrap());
    assert!(!holds_bytes(replica.store.dir(), "SECRET PLAN"));
}

#[test]
fn a_write_goes_through_while_the_model_runs() {
    struct Writing<'a>(&'a Replica);

    impl Embedder for Writing<'_> {
        fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, String> {
            let store = self.0.store.clone().with_lock_limit(Duration::from_millis(50));
            drop(store.lock().map_err(|error| error.to_string())?);
            FirstLetter::default().embed(texts)
        }

        fn similarities(&self, _: &Embedding, _: &[Embedding]) -> Vec<f32> {
            Vec::new()
        }
    }

    let replica = Replica::new();
    replica.fill("note", 2);
    replica.store.embed_missing(&Writing(&replica), Duration::MAX).unwrap();
    assert_eq!(embed(&replica.store), 0);
}
