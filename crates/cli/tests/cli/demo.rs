//! The first thing that a newcomer sees. `SNAPSHOTS=overwrite` updates the transcript.

use crate::support::{Repo, Run, files_under};

/// Gives each id a number in the order it appears, so that the transcript still shows which is which.
fn with_numbered_ids(transcript: &str) -> String {
    let is_id = |word: &&str| word.len() == 8 && word.bytes().all(|it| it.is_ascii_hexdigit());
    let (mut numbered, mut count) = (transcript.to_owned(), 0);
    for id in transcript.split(|c: char| !c.is_alphanumeric()).filter(is_id) {
        if numbered.contains(id) {
            count += 1;
            numbered = numbered.replace(id, &format!("<id {count:03}>"));
        }
    }
    numbered
}

#[test]
fn the_tour_reads_as_it_should_and_leaves_nothing_behind() {
    let (repo, _) = Repo::with_port_claim();
    let (log, temporary) = (repo.log(), repo.path("../tmp"));
    std::fs::create_dir(&temporary).unwrap();
    let mut demo = repo.command(&["demo"]);
    let tour = Run::of(demo.env("TMPDIR", &temporary).env("HOLO_STORE", repo.store()), b"");
    snapbox::assert_data_eq!(with_numbered_ids(&tour.exits(0).stdout), snapbox::file!["demo.txt"]);
    assert_eq!(repo.log(), log);
    assert!(files_under(&temporary).is_empty());
}
