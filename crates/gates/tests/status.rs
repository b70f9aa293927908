//! The status rules, on histories that are built in memory and evidence that is simply declared.
#![allow(clippy::unwrap_used)]

use holo_chain::{EntryId, Refs};
use holo_claims::{Claim, Event, History};
use holo_gates::*;
use holo_identity::Digest;
use holo_receipts::Status::*;
use holo_receipts::{
    Body, Carried, Cause, Citation, Confirmation, Content, Correction, Explanation, Finding,
    Handoff, Provenance, Record, Status, Subject,
};
use jiff::Timestamp;

/// A ledger in which each piece of evidence is a file name, and holds if the checkout lists it.
#[derive(Default)]
struct Story(Vec<Event>);

fn cite(files: &str) -> Vec<Citation> {
    let exists = |file: &str| Citation::Exists(Subject::Path(file.to_owned().try_into().unwrap()));
    files.split_whitespace().map(exists).collect()
}

fn because() -> Explanation {
    Explanation { origin: None, reason: "because".into() }
}

impl Story {
    fn push(&mut self, record: Record, refs: Refs) -> EntryId {
        let depth = self.0.len() as u64;
        let id = EntryId(Digest::of(&depth.to_le_bytes()));
        let kind = Some(record.kind());
        let content = Content::Known(Body::new(Provenance::default(), record, [0; 16]));
        self.0.push(Event {
            id,
            depth,
            strand: holo_chain::Strand::from_bytes([7; 8]),
            private: false,
            clearance: holo_claims::Clearance::Unneeded,
            kind,
            written: Timestamp::UNIX_EPOCH,
            refs,
            content,
        });
        id
    }

    fn under(&self, versions: &[EntryId]) -> Refs {
        let events = self.0.iter().filter(|event| versions.contains(&event.id));
        Refs { roots: events.map(|event| event.roots()[0]).collect(), ..Refs::default() }
    }

    fn claim(&mut self, files: &str, depends: &[EntryId]) -> EntryId {
        let claim = holo_receipts::Claim { citations: cite(files), ..Default::default() };
        self.push(Record::Claim(claim), Refs { depends: depends.into(), ..Refs::default() })
    }

    fn correct(&mut self, old: &[EntryId], text: &str, files: &str, cause: Cause) -> EntryId {
        let record = Correction {
            cause,
            citations: cite(files),
            expires: None,
            origin: None,
            reason: "because".into(),
            scope: None,
            text: text.into(),
        };
        self.push(
            Record::Correction(record),
            Refs { replaces: old.into(), ..self.under(&old[..1]) },
        )
    }

    fn confirm(&mut self, version: EntryId, files: &str, cause: Cause, depends: &[EntryId]) {
        let record = Confirmation { cause, citations: cite(files), expires: None, origin: None };
        let refs = Refs { about: vec![version], depends: depends.into(), ..self.under(&[version]) };
        self.push(Record::Confirmation(record), refs);
    }

    fn retract(&mut self, old: EntryId) -> EntryId {
        self.push(
            Record::Retraction(holo_receipts::Retraction::new("because")),
            Refs { replaces: vec![old], ..self.under(&[old]) },
        )
    }

    fn contradict(&mut self, pair: [EntryId; 2]) -> EntryId {
        self.push(
            Record::Contradiction(because()),
            Refs { about: pair.into(), ..self.under(&pair) },
        )
    }

    fn assess(&self, checkout: &str) -> Assessment {
        let find = |citation: &Citation| match citation.path().unwrap().as_str() {
            "unreadable" => Finding::Unavailable { why: "it is unreadable".into() },
            file if checkout.split(' ').any(|present| present == file) => Finding::Same,
            file => Finding::Gone { was: file.into(), why: "it is gone".into() },
        };
        // Reversed and doubled, since neither order nor repeats may matter.
        let events = self.0.iter().rev().chain(&self.0).cloned();
        let claims = History::group(events).into_iter().filter_map(Claim::fold).collect();
        Assessment::new(claims, Timestamp::UNIX_EPOCH, |bindings| {
            bindings.iter().flat_map(|binding| binding.citations()).map(find).collect()
        })
    }

    fn standing(&self, version: EntryId, checkout: &str) -> Standing {
        self.assess(checkout).standing(version).unwrap()
    }

    fn status(&self, version: EntryId, checkout: &str) -> Status {
        self.standing(version, checkout).status
    }

    fn offered(&self, version: EntryId, checkout: &str) -> Option<EntryId> {
        self.standing(version, checkout).offered.map(|old| old.version)
    }
}

#[test]
fn the_worst_citation_decides_and_an_unchecked_one_never_passes() {
    for (files, status) in
        [("", Unchecked), ("a", Holds), ("a unreadable", Unknown), ("unreadable b a", Stale)]
    {
        let mut story = Story::default();
        let claim = story.claim(files, &[]);
        assert_eq!(story.status(claim, "a"), status, "{files}");
    }
}

#[test]
fn an_examiner_that_says_nothing_passes_nothing() {
    let mut story = Story::default();
    let id = story.claim("a", &[]);
    let claims = History::group(story.0).into_iter().filter_map(Claim::fold).collect();
    let assessment = Assessment::new(claims, Timestamp::UNIX_EPOCH, |_| Vec::new());
    assert_eq!(assessment.standing(id).unwrap().status, Unknown);
}

#[test]
fn a_claim_expires_when_its_time_comes() {
    for (second, status) in [(1, Unchecked), (0, Stale)] {
        let mut story = Story::default();
        let expires = Timestamp::from_second(second).ok();
        let claim = holo_receipts::Claim { expires, ..Default::default() };
        let id = story.push(Record::Claim(claim), Refs::default());
        assert_eq!(story.status(id, ""), status);
    }
}

#[test]
fn a_guess_that_rests_on_a_guess_is_unchecked() {
    let mut story = Story::default();
    let [guess, cited] = ["", "a"].map(|files| story.claim(files, &[]));
    let dependents =
        [story.claim("", &[guess]), story.claim("", &[cited]), story.claim("a", &[guess])];
    assert_eq!(dependents.map(|id| story.status(id, "a")), [Unchecked, Holds, Holds]);
}

#[test]
fn two_corrections_conflict_until_one_replaces_both() {
    let mut story = Story::default();
    let first = story.claim("", &[]);
    let sides = ["left", "right"].map(|text| story.correct(&[first], text, "", Cause::Wrong));
    assert_eq!(
        [first, sides[0], sides[1]].map(|id| story.status(id, "")),
        [Superseded, Conflicted, Conflicted]
    );
    let partial = story.correct(&sides[..1], "left again", "", Cause::Wrong);
    assert_eq!(story.status(partial, ""), Conflicted);
    let settled = story.correct(&[partial, sides[1]], "both", "", Cause::Wrong);
    assert_eq!(story.status(settled, ""), Unchecked);
}

#[test]
fn versions_that_say_the_same_do_not_conflict() {
    let mut story = Story::default();
    let first = story.claim("", &[]);
    let twins = ["Port 90", "port  90"].map(|text| story.correct(&[first], text, "", Cause::Wrong));
    assert_eq!(twins.map(|id| story.status(id, "")), [Unchecked; 2]);
    let retraction = story.retract(first);
    assert_eq!(story.status(retraction, ""), Conflicted);

    let other = story.claim("", &[]);
    let retractions = [story.retract(other), story.retract(other)];
    assert_eq!(retractions.map(|id| story.status(id, "")), [Retracted; 2]);
}

#[test]
fn an_erasure_covers_every_version_and_hides_their_text() {
    let mut story = Story::default();
    let first = story.claim("a", &[]);
    story.push(Record::Erasure(because()), story.under(&[first]));
    let late = story.correct(&[first], "secret", "a", Cause::Wrong);
    assert_eq!([first, late].map(|id| story.status(id, "a")), [Erased; 2]);
    assert_eq!(story.assess("a").get(late).unwrap().0.current().text(), None);
}

#[test]
fn an_outdated_version_still_applies_where_the_change_has_not_arrived() {
    let mut story = Story::default();
    let first = story.claim("a", &[]);
    let second = story.correct(&[first], "second", "b", Cause::Changed);
    let third = story.correct(&[second], "third", "c", Cause::Changed);
    assert_eq!(
        ["c", "b", "a", ""].map(|at| story.status(third, at)),
        [Holds, Pending, Pending, Stale]
    );
    assert_eq!(
        ["c", "b", "a"].map(|at| story.offered(third, at)),
        [None, Some(second), Some(first)]
    );
}

#[test]
fn a_wrong_version_never_returns() {
    let mut story = Story::default();
    let first = story.claim("a", &[]);
    let wrong = story.correct(&[first], "wrong", "b", Cause::Changed);
    let right = story.correct(&[wrong], "right", "c", Cause::Wrong);
    assert_eq!((story.status(right, "b"), story.offered(right, "b")), (Stale, None));
    assert_eq!(story.offered(right, "a b"), Some(first));
}

#[test]
fn a_confirmation_keeps_outdated_evidence_and_drops_wrong_evidence() {
    for (cause, elsewhere) in [(Cause::Changed, Holds), (Cause::Wrong, Stale)] {
        let mut story = Story::default();
        let claim = story.claim("a", &[]);
        story.confirm(claim, "b", cause, &[]);
        assert_eq!(["b", "a", ""].map(|at| story.status(claim, at)), [Holds, elsewhere, Stale]);
    }
}

#[test]
fn staleness_passes_down_any_depth_and_names_its_root() {
    let mut story = Story::default();
    let root = story.claim("a", &[]);
    let leaf = (0..20_000).fold(root, |on, _| story.claim("", &[on]));
    assert_eq!(story.status(leaf, "a"), Holds);
    let standing = story.standing(leaf, "");
    assert_eq!(standing.status, Stale);
    assert!(standing.reasons[0].to_string().ends_with(&format!("{root:.8}: a: it is gone")));
}

#[test]
fn a_dependency_stands_only_in_the_version_that_was_named() {
    let mut story = Story::default();
    let [corrected, retracted, unreadable] =
        ["a", "", "unreadable"].map(|text| story.claim(text, &[]));
    let dependents = [corrected, retracted, unreadable].map(|on| story.claim("", &[on]));
    assert_eq!(dependents.map(|id| story.status(id, "a")), [Holds, Unchecked, Unknown]);
    story.correct(&[corrected], "new", "b", Cause::Changed);
    story.retract(retracted);
    assert_eq!(dependents.map(|id| story.status(id, "b")), [Stale, Stale, Unknown]);
    assert_eq!(story.status(dependents[0], "a"), Holds, "the correction is only pending here");
}

#[test]
fn a_cycle_of_dependencies_is_unknown() {
    let mut story = Story::default();
    let first = story.claim("", &[]);
    let second = story.claim("", &[first]);
    story.confirm(first, "", Cause::Wrong, &[second]);
    assert_eq!([first, second].map(|id| story.status(id, "")), [Unknown; 2]);
}

#[test]
fn an_entry_from_a_newer_release_makes_its_claim_unknown() {
    let mut story = Story::default();
    let [touched, other] = [story.claim("a", &[]), story.claim("a", &[])];
    story.retract(touched);
    let newer = story.0.last_mut().unwrap();
    (newer.kind, newer.content) = (None, Content::Unknown);
    assert_eq!([touched, other].map(|id| story.status(id, "a")), [Unknown, Holds]);
}

#[test]
fn a_loss_leaves_a_claim_unknown_until_it_is_confirmed() {
    let mut story = Story::default();
    let claim = story.claim("a", &[]);
    story.push(Record::Loss(because()), story.under(&[claim]));
    assert_eq!(story.status(claim, "a"), Unknown);
    story.confirm(claim, "a", Cause::Changed, &[]);
    assert_eq!(story.status(claim, "a"), Holds);
}

#[test]
fn a_contradiction_holds_both_claims_until_one_gives_way() {
    let mut story = Story::default();
    let pair = [story.claim("a", &[]), story.claim("", &[])];
    let id = story.contradict(pair);
    assert_eq!(pair.map(|id| story.status(id, "a")), [Conflicted; 2]);

    let recorded = story.assess("a").contradictions();
    let rewritten = [Contradiction { reason: "a nuance".into(), ..recorded[0].clone() }];
    assert_eq!(summary_faults(&recorded, &recorded), []);
    assert_eq!(summary_faults(&recorded, &[]), [SummaryFault::Omitted(id)]);
    assert_eq!(summary_faults(&recorded, &rewritten), [SummaryFault::Rewritten(id)]);

    story.retract(pair[1]);
    assert_eq!(story.status(pair[0], "a"), Holds);
    assert_eq!(story.assess("a").contradictions(), []);
}

#[test]
fn the_gate_continues_only_while_what_was_carried_is_unchanged() {
    let mut story = Story::default();
    let claim = story.claim("a", &[]);
    let carried = vec![Carried { claim, status: Holds, version: claim }];
    let handoff = Handoff { carried, ..Handoff::default() };
    let gate = |story: &Story, checkout, contradictions: &[EntryId], strict| {
        let observed =
            Observed { claims: &story.assess(checkout), contradictions, later_entries: 1 };
        Gate::judge(Presence::Present(&handoff, observed), strict)
    };
    assert_eq!(gate(&story, "a", &[], false).status, GateStatus::Current);
    assert_eq!(gate(&story, "a", &[], true).status, GateStatus::Stale);
    assert_eq!(gate(&story, "a", &[claim], false).status, GateStatus::Invalid);
    assert_eq!(gate(&story, "", &[], false).changes[0].now, Stale);

    let correction = story.correct(&[claim], "new", "a", Cause::Wrong);
    let stale = gate(&story, "a", &[], false);
    assert_eq!((stale.status, stale.changes[0].version), (GateStatus::Stale, correction));
}
