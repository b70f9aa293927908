//! One suite for every adapter: each of them keeps the same five promises.

mod attest;
mod langgraph;
mod letta;
mod temporal;

use serde_json::{Value, json};

use crate::support::{Repo, assert_has};

/// An adapter with something to be let through. Its files lie outside the working tree.
trait Adapter {
    /// The document that says what is to be done.
    const DOCUMENT: &str;
    /// The command that lets it be done.
    const GATE: &[&str];
    /// The exit status and code for a field that the document does not have.
    const EXTRA: (i32, &str) = (2, "wrong_shape");
    /// The code for an edited document.
    const EDITED: &str;
    /// The code when nobody has signed.
    const UNSIGNED: &str = "no_permit";

    /// Writes what the framework would.
    fn arrange(repo: &Repo);
    /// Puts the input through the adapter, and returns the id that it gets.
    fn id(repo: &Repo) -> Value;
    /// Signs for it with the default key.
    fn approve(repo: &Repo);
    /// Changes what would be done, and renews every hash that covers the change.
    fn edit(repo: &Repo);
    /// Starts something else from the same past, and returns its id.
    fn fork(repo: &Repo) -> Value;
}

macro_rules! suite {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            fn langgraph() { super::$test::<super::langgraph::LangGraph>(); }
            #[test]
            fn temporal() { super::$test::<super::temporal::Temporal>(); }
            #[test]
            fn letta() { super::$test::<super::letta::Letta>(); }
            #[test]
            fn attest() { super::$test::<super::attest::Attest>(); }
        }
    )*};
}

suite!(
    an_extra_field_is_refused,
    an_edited_body_with_a_fresh_hash_is_refused,
    the_same_input_gives_the_same_id,
    a_fork_leaves_its_parent_untouched,
    nothing_passes_without_a_trusted_signature
);

fn an_extra_field_is_refused<A: Adapter>() {
    let repo = approved::<A>();
    let original = repo.read(A::DOCUMENT);
    change(&repo, A::DOCUMENT, |document| document["approval"] = json!("granted"));
    assert_has(&repo.refuses(A::GATE, A::EXTRA.0, A::EXTRA.1), "approval");
    repo.write(A::DOCUMENT, original);
    repo.ok(A::GATE);
}

fn an_edited_body_with_a_fresh_hash_is_refused<A: Adapter>() {
    let repo = approved::<A>();
    A::edit(&repo);
    repo.refuses(A::GATE, 1, A::EDITED);
}

fn the_same_input_gives_the_same_id<A: Adapter>() {
    let repo = arranged::<A>();
    let (id, log) = (A::id(&repo), repo.log());
    assert!(id.is_string());
    assert_eq!(A::id(&repo), id);
    assert_eq!(repo.log(), log);
}

fn a_fork_leaves_its_parent_untouched<A: Adapter>() {
    let repo = arranged::<A>();
    let (parent, log) = (A::id(&repo), repo.log());
    let fork = A::fork(&repo);
    assert!(fork.is_string() && fork != parent);
    assert_eq!(A::id(&repo), parent);
    assert!(repo.log().starts_with(&log));
    A::approve(&repo);
    repo.ok(A::GATE);
}

fn nothing_passes_without_a_trusted_signature<A: Adapter>() {
    let repo = arranged::<A>();
    A::id(&repo);
    repo.refuses(A::GATE, 1, A::UNSIGNED);
    A::approve(&repo);
    let key = repo.json(&["trust", "list"])["keys"][0]["id"].clone();
    repo.ok(&["trust", "remove", crate::support::text(&key)]);
    repo.json_exiting(1, A::GATE);
    repo.ok(&["trust", "add", "../home/holo/key.pub"]);
    repo.ok(A::GATE);
}

fn arranged<A: Adapter>() -> Repo {
    let repo = Repo::new();
    repo.ok(&["key", "new", "../home/holo/key", "--no-passphrase"]);
    repo.ok(&["trust", "add", "../home/holo/key.pub"]);
    A::arrange(&repo);
    repo
}

fn approved<A: Adapter>() -> Repo {
    let repo = arranged::<A>();
    A::approve(&repo);
    repo
}

fn load(repo: &Repo, path: &str) -> Value {
    serde_json::from_str(&repo.read(path)).expect("a JSON file")
}

fn change(repo: &Repo, path: &str, edit: impl FnOnce(&mut Value)) {
    let mut document = load(repo, path);
    edit(&mut document);
    repo.write(path, document.to_string());
}
