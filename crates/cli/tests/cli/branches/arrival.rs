//! Which claims wait for work that is elsewhere, and what brings that work in.

use crate::support::{Repo, assert_has, assert_lacks, each};

const MERGES: [&[&[&str]]; 3] = [
    &[&["merge", "--quiet", "--no-ff", "--no-edit", "feature"]],
    &[&["merge", "--quiet", "--squash", "feature"], &["commit", "--quiet", "--message=Squash"]],
    &[&["cherry-pick", "main..feature"]],
];

fn branch_off(repo: &Repo) {
    repo.git(&["switch", "--quiet", "--create", "feature"]);
}

/// Switches to `main`, and moves it on so that nothing can be fast-forwarded.
fn back_to_main(repo: &Repo) {
    repo.git(&["switch", "--quiet", "main"]);
    repo.write("other.txt", repo.git(&["rev-parse", "HEAD"]));
    repo.commit();
}

fn set_size(repo: &Repo, size: u32) {
    repo.write("queue.toml", format!("size = {size}\n"));
}

/// A claim about work on `feature`, made before or after that was committed, as seen from `main`.
fn claim_on_a_branch(is_committed: bool) -> (Repo, String) {
    let repo = Repo::new();
    branch_off(&repo);
    set_size(&repo, 7);
    if is_committed {
        repo.commit();
    }
    let id = repo.remember("The queue is short", &["--cite", "queue.toml#size"]);
    if !is_committed {
        repo.commit();
    }
    back_to_main(&repo);
    (repo, id)
}

/// Another clone of `main` alone, with the same ledger.
fn clone_of(repo: &Repo, options: &[&str]) -> Repo {
    let clone = Repo::without_git();
    let url = format!("file://{}", repo.root().display());
    clone.git(
        &[&["clone", "--quiet", "--single-branch", "--branch=main"], options, &[&url, "."]]
            .concat(),
    );
    clone.ok(&["init"]);
    clone.pipe(&["import", "-"], repo.ok(&["export"])).exits(0);
    clone
}

#[test]
fn a_claim_from_unmerged_work_is_pending_and_fails_nothing() {
    for is_committed in [true, false] {
        let (repo, id) = claim_on_a_branch(is_committed);
        assert_has(&repo.ok(&["show", &id]), "work on the branch feature");
        for checkout in [&repo, &clone_of(&repo, &[])] {
            assert_eq!(checkout.status(&id), "pending");
            checkout.ok(&["check"]);
            checkout.ok(&["check", "--since", "HEAD~"]);
            assert_has(&checkout.ok(&["review"]), "nothing needs review");
        }
        repo.git(&["branch", "--quiet", "-D", "feature"]);
        assert_eq!(repo.status(&id), "pending");
    }
}

#[test]
fn merges_squashes_and_rebases_all_bring_it_in() {
    for (merge, is_committed) in
        MERGES.into_iter().flat_map(|merge| [(merge, true), (merge, false)])
    {
        let (repo, id) = claim_on_a_branch(is_committed);
        for step in merge {
            repo.git(step);
        }
        assert_eq!(repo.status(&id), "holds");
        repo.git(&["rm", "--quiet", "queue.toml"]);
        repo.commit();
        assert_eq!(repo.status(&id), "stale", "{merge:?}");
        assert_eq!(clone_of(&repo, &[]).status(&id), "stale", "{merge:?}");
    }
}

#[test]
fn so_does_a_squash_of_a_branch_that_changed_the_evidence_again() {
    let (repo, id) = claim_on_a_branch(true);
    repo.git(&["switch", "--quiet", "feature"]);
    set_size(&repo, 8);
    repo.commit();
    back_to_main(&repo);
    assert_eq!(repo.status(&id), "pending");
    for step in MERGES[1] {
        repo.git(step);
    }
    assert_eq!(repo.status(&id), "stale");
    repo.git(&["switch", "--quiet", "feature"]);
    set_size(&repo, 9);
    repo.commit();
    back_to_main(&repo);
    assert_eq!(repo.status(&id), "stale");
    repo.git(&["branch", "--quiet", "-D", "feature"]);
    assert_eq!(repo.status(&id), "stale");
    assert_eq!(clone_of(&repo, &[]).status(&id), "unknown");
}

#[test]
fn so_does_a_copy_onto_a_file_that_main_has_edited_too() {
    let write = |repo: &Repo, first, last| {
        repo.write("a.txt", format!("{first}\n-\n-\n-\n{last}\n"));
        repo.commit();
    };
    for merge in MERGES {
        let repo = Repo::new();
        write(&repo, "a", "z");
        branch_off(&repo);
        write(&repo, "b", "z");
        let id = repo.remember("It starts well", &["--cite", "a.txt"]);
        back_to_main(&repo);
        write(&repo, "a", "y");
        assert_eq!(repo.status(&id), "pending");
        for step in merge {
            repo.git(step);
        }
        assert_eq!(repo.status(&id), "stale", "{merge:?}");
    }
}

#[test]
fn a_clone_of_a_branch_that_was_amended_has_its_work() {
    let repo = Repo::new();
    branch_off(&repo);
    set_size(&repo, 7);
    repo.commit();
    let id = repo.remember("The queue is short", &["--cite", "queue.toml#size"]);
    set_size(&repo, 8);
    repo.git(&["commit", "--quiet", "--all", "--amend", "--no-edit"]);
    back_to_main(&repo);
    assert_eq!(clone_of(&repo, &["--branch=feature"]).status(&id), "stale");
}

#[test]
fn an_untracked_file_that_was_stashed_is_awaited() {
    let repo = Repo::new();
    set_size(&repo, 7);
    let id = repo.remember("The queue is short", &["--cite", "queue.toml#size"]);
    repo.git(&["stash", "--quiet", "--include-untracked"]);
    assert_eq!(repo.status(&id), "pending");
    repo.git(&["stash", "drop", "--quiet"]);
    assert_eq!(repo.status(&id), "stale");
}

#[test]
fn work_that_was_branched_off_or_stashed_afterwards_is_awaited_too() {
    let (repo, old) = Repo::with_port_claim();
    repo.set_port(9090);
    let new = repo.correct(&old, "The port is 9090", &[]);
    repo.git(&["stash", "--quiet"]);
    assert_eq!(repo.status(&new), "pending");
    repo.git(&["stash", "branch", "feature"]);
    repo.commit();
    back_to_main(&repo);
    assert_eq!(repo.status(&new), "pending");
}

#[test]
fn a_revert_is_stale_whether_or_not_the_change_was_committed() {
    for is_committed in [true, false] {
        let (repo, old) = Repo::with_port_claim();
        repo.set_port(9090);
        let new = repo.correct(&old, "The port is 9090", &[]);
        if is_committed {
            repo.commit();
        }
        repo.set_port(8080);
        repo.commit();
        assert_eq!(repo.status(&new), "stale");
        repo.json_exiting(1, &["check"]);
        // Another clone cannot tell work that was given up from work that is not pushed yet.
        assert_eq!(
            clone_of(&repo, &[]).status(&new),
            if is_committed { "stale" } else { "pending" }
        );
    }
}

#[test]
fn a_claim_made_on_a_branch_about_what_main_had_goes_stale_on_main() {
    let (repo, _) = Repo::with_port_claim();
    branch_off(&repo);
    repo.commit();
    let id = repo.remember("The port is fixed", &["--cite", "config.toml#port"]);
    back_to_main(&repo);
    repo.set_port(9090);
    assert_eq!(repo.status(&id), "stale");
}

#[test]
fn no_number_of_confirmations_on_a_branch_hides_what_applies_on_main() {
    let (repo, id) = Repo::with_claim_on_the_port("The port is fixed");
    branch_off(&repo);
    for port in 1..=20 {
        repo.set_port(port);
        repo.ok(&["confirm", &id]);
    }
    repo.commit();
    back_to_main(&repo);
    assert_eq!(repo.status(&id), "holds");
    repo.set_port(7070);
    assert_has(&repo.ok(&["show", &id]), "was 8080, is now 7070");
    assert_eq!(repo.status(&id), "stale");
}

#[test]
fn what_depends_on_a_pending_claim_or_an_unmerged_fact_is_pending() {
    let (repo, id) = claim_on_a_branch(true);
    repo.git(&["switch", "--quiet", "feature"]);
    let dependent = repo.remember("So jobs wait", &["--depends", &id]);
    let on_branch = repo.remember("The queue is being built", &["--env", "branch"]);
    back_to_main(&repo);
    assert_eq!([&dependent, &on_branch].map(|id| repo.status(id)), ["pending", "pending"]);
    for step in MERGES[1] {
        repo.git(step);
    }
    assert_eq!([&dependent, &on_branch].map(|id| repo.status(id)), ["holds", "stale"]);
}

#[test]
fn a_shallow_clone_says_when_it_cannot_tell() {
    let (repo, id) = claim_on_a_branch(true);
    repo.set_port(8080);
    repo.commit();
    let on_main = repo.remember("The port is 8080", &[]);
    repo.set_port(9090);
    repo.commit();
    let clone = clone_of(&repo, &["--depth=1"]);
    let checked = clone.json_exiting(1, &["check"]);
    assert_eq!(
        [each(&checked["claims"], "id"), each(&checked["unknown"], "id")],
        [[&on_main], [&id]]
    );
}

#[test]
fn a_claim_withdrawn_for_a_branch_goes_on_applying_on_main() {
    let withdrawn = |options: &[&str]| {
        let (repo, id) = Repo::with_port_claim();
        branch_off(&repo);
        repo.git(&["rm", "--quiet", "config.toml"]);
        repo.ok(&[&["retract", &id, "--reason=the file is gone"], options].concat());
        repo.commit();
        assert_eq!(repo.status(&id), "retracted");
        back_to_main(&repo);
        (repo, id)
    };
    let (repo, id) = withdrawn(&[]);
    assert_eq!(
        [repo.ids("resume", &[], "usable"), repo.listed(&[]), repo.found(&["port"])],
        [[id.as_str()]; 3]
    );
    assert_eq!(clone_of(&repo, &[]).status(&id), "holds");
    repo.git(MERGES[0][0]);
    assert_eq!((repo.status(&id), repo.found(&["port"])), ("retracted".to_owned(), vec![]));
    repo.set_port(8080);
    assert_eq!(repo.status(&id), "retracted");

    let (repo, id) = withdrawn(&[]);
    repo.ok(&["retract", &id, "--reason=it was never so"]);
    assert_eq!(repo.status(&id), "retracted");

    let (repo, id) = withdrawn(&["--wrong"]);
    assert_eq!(repo.status(&id), "retracted");
}

#[test]
fn a_handoff_of_another_branch_is_labelled_and_does_not_lead() {
    let (repo, _) = Repo::with_port_claim();
    branch_off(&repo);
    let id = repo.id(&["handoff", "--objective=Remove the login", "--next=Drop the table"]);
    assert_eq!(repo.json(&["resume"])["handoff"]["id"], id);
    back_to_main(&repo);

    let (packet, text) = (repo.json(&["resume"]), repo.ok(&["resume"]));
    assert!(packet["handoff"].is_null());
    assert_eq!(each(&packet["aside"], "branch"), ["feature"]);
    assert!(
        text.find("The port is 8080")
            < text.find("on the branch \"feature\": \"Remove the login\"")
    );
    assert_lacks(&text, "Drop the table");
    assert_has(&repo.ok(&["resume", &id]), "is current (made on the branch \"feature\")");
}
