//! Claims that cite nothing, through their whole life. What a text is bound to is tested in
//! `holo-notes`.

use crate::support::{Repo, assert_has, each};

fn with_port() -> (Repo, String) {
    let repo = Repo::new();
    repo.set_port(8080);
    repo.commit();
    let id = repo.remember("The API listens on port 8080", &[]);
    (repo, id)
}

#[test]
fn a_text_is_never_confirmed_against_another_value() {
    let (repo, id) = with_port();
    repo.ok(&["confirm", &id]);
    repo.set_port(9090);
    assert_has(&repo.ok(&["list"]), "config.toml#port was 8080, is now 9090");
    repo.refuses(&["confirm", &id], 1, "cannot_recite");
    repo.refuses(
        &["correct", &id, "Our API listens on port 8080", "--reason=typo"],
        1,
        "cannot_recite",
    );
    let corrected = repo.correct(&id, "The API listens on port 9090", &[]);
    assert_eq!(repo.status(&corrected), "holds");
}

#[test]
fn a_correction_made_before_the_edit_waits_for_it() {
    let (repo, id) = with_port();
    let corrected = repo.correct(&id, "The API listens on port 9090", &[]);
    assert_eq!(repo.status(&corrected), "stale");
    repo.set_port(9090);
    assert_eq!(repo.status(&corrected), "holds");
}

#[test]
fn naming_a_file_anchors_a_claim_and_citing_it_makes_it_hold() {
    let (repo, _) = with_port();
    let named = repo.remember("config.toml is tidy", &[]);
    let dependent = repo.remember("So leave it alone", &["--depends", &named]);
    let cited = repo.remember("There is a config.toml", &["--exists", "config.toml"]);
    let uncited = repo.remember("config.toml is short", &["--no-cite"]);
    let statuses = [&named, &dependent, &cited, &uncited].map(|id| repo.status(id));
    assert_eq!(statuses, ["anchored", "anchored", "holds", "unchecked"]);
    assert!(each(&repo.json(&["resume"])["usable"], "id").contains(&named.as_str()));
}

#[test]
fn a_renamed_path_is_named_and_the_correction_follows_it() {
    let (repo, _) = with_port();
    let id = repo.remember("Settings are in config.toml", &[]);
    repo.write("etc/.keep", "");
    repo.git(&["mv", "config.toml", "etc/app.toml"]);
    repo.commit();
    assert_has(&repo.ok(&["show", &id]), "it was renamed to etc/app.toml");
    repo.refuses(&["confirm", &id], 1, "cannot_recite");
    let corrected = repo.json(&["correct", &id, "Settings are in etc/app.toml", "--reason=moved"]);
    assert_eq!(each(&corrected["citations"], "cite"), ["etc/app.toml exists"]);
}
