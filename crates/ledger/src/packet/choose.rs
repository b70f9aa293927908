//! Decides what goes into a packet: whole items only, the most useful first, the rest counted.

use std::cmp::Reverse;
use std::collections::HashMap;

use holo_chain::EntryId;
use holo_claims::{Claim, Event, normalize};
use holo_gates::{Assessment, Contradiction, Gate, Standing};
use holo_receipts::{Citation, Status};

use super::focus::Focus;
use super::material::Material;
use super::render;
use super::render::units;
use super::sections::{Chosen, Item, Omitted, Section};
use crate::episode::EpisodeView;
use crate::view::{ClaimView, MOVED, QuestionView};

/// After this many items in a row that do not fit, a section is taken to be full.
const MISSES: usize = 64;

/// The percentage of the budget that a section is sure of. What is left over then goes to the
/// sections in this same order.
const SHARES: [(Section, usize); 7] = [
    (Section::Handoff, 25),
    (Section::Contradictions, 5),
    (Section::Usable, 35),
    (Section::Recheck, 20),
    (Section::Questions, 5),
    (Section::Excluded, 10),
    (Section::Aside, 0),
];

/// However small the budget, this much of it goes to the handoff before any claim.
const HANDOFF_FLOOR: usize = 500;

/// Something that could become an item. It is rendered only if it comes up.
enum Candidate<'a> {
    Line(String),
    Live(&'a Claim, &'a Standing),
    Replaced(&'a Claim, &'a Event),
    Question(&'a QuestionView),
    Episode(&'a EpisodeView),
}

struct Queue<'a> {
    section: Section,
    /// Best first. A candidate that has been chosen leaves a gap.
    candidates: Vec<Option<Candidate<'a>>>,
    opened: bool,
}

pub(super) fn choose(
    material: &Material,
    assessment: &Assessment,
    gate: Option<&Gate>,
    contradictions: &[Contradiction],
    &Focus { budget, ref instructions, .. }: &Focus,
) -> (Chosen, Omitted) {
    let [mut usable, recheck, excluded] = rank(material, assessment);
    let is_known = |candidate: &mut Candidate<'_>| matches!(candidate, Candidate::Live(claim, side) if instructions.say_version(claim, side.version));
    let in_instructions = usable.extract_if(.., is_known).count() as u64;
    let count =
        |queues: &[Queue<'_>]| Omitted { in_instructions, ..count(queues, material.unread) };
    let handoff =
        render::handoff(material.handoff.as_ref(), gate, material.branch.as_deref(), budget);
    let contradictions = contradictions.iter().rev().map(render::contradiction);
    let pinned = usable.iter().take_while(
        |candidate| matches!(candidate, Candidate::Live(claim, _) if claim.is_pinned()),
    );
    let pinned = pinned.count();
    let lists = [
        handoff.into_iter().map(Candidate::Line).collect(),
        contradictions.map(Candidate::Line).collect(),
        usable,
        recheck,
        material.questions.iter().map(Candidate::Question).collect(),
        excluded,
        material.aside.iter().map(render::aside).map(Candidate::Line).collect(),
    ];
    let mut queues: Vec<_> =
        SHARES.iter().zip(lists).map(|(&(section, _), list)| Queue::new(section, list)).collect();

    let whole = budget.saturating_sub(render::frame_units(count(&queues)));
    let (mut chosen, mut left) = (Chosen::default(), whole);
    left -= queues[0].take(
        assessment,
        &mut chosen,
        whole.min(HANDOFF_FLOOR).max(whole / 100 * SHARES[0].1),
        usize::MAX,
    );
    left -= queues[2].take(assessment, &mut chosen, left, pinned);
    for (queue, (_, share)) in queues.iter_mut().zip(SHARES).skip(1) {
        left -= queue.take(assessment, &mut chosen, left.min(whole / 100 * share), usize::MAX);
    }
    for queue in &mut queues {
        left -= queue.take(assessment, &mut chosen, left, usize::MAX);
    }
    chosen.drop_revived();
    chosen.0.sort_by_key(|&(_, rank, _)| rank);
    (chosen, count(&queues))
}

/// Sorts the claims and episodes into usable, recheck and excluded, each with the most useful first.
fn rank<'a>(material: &'a Material, assessment: &'a Assessment) -> [Vec<Candidate<'a>>; 3] {
    let is_being_changed = |claim: &Claim| {
        let cited = claim.bindings(claim.current()).take(1).flat_map(Event::citations);
        !material.changed_files.is_empty()
            && cited.filter_map(Citation::path).any(|path| material.changed_files.contains(path))
    };
    let mut claims: Vec<_> = assessment.iter().collect();
    let mut documents = HashMap::new();
    for (claim, _) in &claims {
        if let Some((document, _)) = place(claim) {
            let latest = documents.entry(document).or_default();
            *latest = last_change(claim).max(*latest);
        }
    }
    claims.sort_by_cached_key(|(claim, _)| {
        let relevance = material.relevance.get(&claim.root()).copied().unwrap_or(usize::MAX);
        // The notes of one document stay together, in its order.
        let (changed, line) = match place(claim) {
            Some((document, line)) => (documents[document], line),
            None => (last_change(claim), 0),
        };
        let position = (Reverse(changed), line, last_change(claim));
        (!claim.is_pinned(), relevance, !is_being_changed(claim), position)
    });

    let [mut usable, mut recheck, mut excluded] = [const { Vec::new() }; 3];
    recheck.extend(material.episodes.iter().map(Candidate::Episode));
    for (claim, sides) in claims {
        for side in sides {
            let list = match side.status {
                Status::Holds | Status::Anchored | Status::Unchecked => &mut usable,
                Status::Unapproved | Status::Conflicted | Status::Stale | Status::Unknown => {
                    &mut recheck
                }
                Status::Pending | Status::Retracted => &mut excluded,
                Status::Erased | Status::Superseded => continue,
            };
            list.push(Candidate::Live(claim, side));
            usable.extend(side.offered.as_deref().map(|offered| Candidate::Live(claim, offered)));
        }
        excluded.extend(unlearned(claim, sides).map(|version| Candidate::Replaced(claim, version)));
    }
    recheck.sort_by_key(
        |candidate| !matches!(candidate, Candidate::Live(_, side) if side.status == Status::Conflicted),
    );
    [usable, recheck, excluded]
}

fn last_change(claim: &Claim) -> Option<(u64, EntryId)> {
    let events = claim.history().events();
    events.iter().rfind(|event| event.is_version() || event.is_checkable()).map(Event::order)
}

/// The document and line that `claim` was imported from.
fn place(claim: &Claim) -> Option<(&str, usize)> {
    let (document, line) = claim.current().place()?;
    Some((document, line.parse().ok()?))
}

/// The replaced versions of `claim` whose text no side shows, latest first.
fn unlearned<'a>(claim: &'a Claim, sides: &'a [Standing]) -> impl Iterator<Item = &'a Event> {
    let shown = sides.iter().flat_map(|side| [Some(side), side.offered.as_deref()]).flatten();
    let shown = shown.filter_map(|side| claim.wording(claim.history().event(side.version)?).text());
    let replaced = claim
        .history()
        .events()
        .iter()
        .rev()
        .filter(|event| event.is_version() && !claim.is_live(event.id));
    // A step that was only renumbered, or a note that gained its context, was never untrue.
    let was_moved =
        |version: &Event| claim.successor(version.id).and_then(Event::reason) == Some(MOVED);
    replaced.filter(move |version| !was_moved(version)).filter(move |version| {
        version
            .text()
            .is_some_and(|text| shown.clone().all(|shown| normalize(shown) != normalize(text)))
    })
}

fn count(queues: &[Queue<'_>], unread: u64) -> Omitted {
    let left = |section| {
        let queue = queues.iter().filter(|queue| queue.section == section);
        queue.flat_map(|queue| queue.candidates.iter().flatten()).count() as u64
    };
    Omitted {
        handoff: left(Section::Handoff),
        contradictions: left(Section::Contradictions),
        recheck: left(Section::Recheck),
        usable: left(Section::Usable) + unread,
        questions: left(Section::Questions),
        excluded: left(Section::Excluded),
        in_instructions: 0,
    }
}

impl<'a> Queue<'a> {
    fn new(section: Section, candidates: Vec<Candidate<'a>>) -> Self {
        Self { section, candidates: candidates.into_iter().map(Some).collect(), opened: false }
    }

    /// Chooses what fits in `room` from among the `first` candidates. Returns the room used.
    fn take(
        &mut self,
        assessment: &Assessment,
        chosen: &mut Chosen,
        room: usize,
        first: usize,
    ) -> usize {
        let (mut used, mut misses) = (0, 0);
        for (rank, slot) in self.candidates.iter_mut().enumerate().take(first) {
            let Some(item) = slot.as_ref().and_then(|candidate| candidate.render(assessment))
            else {
                continue;
            };
            let heading = if self.opened { 0 } else { units(self.section.heading()) };
            let cost = heading + units(&item.line);
            if used + cost <= room {
                (used, misses, self.opened, *slot) = (used + cost, 0, true, None);
                chosen.0.push((self.section, rank, item));
            } else if misses == MISSES {
                break;
            } else {
                misses += 1;
            }
        }
        used
    }
}

impl Candidate<'_> {
    fn render(&self, assessment: &Assessment) -> Option<Item> {
        let of_claim = |view: ClaimView| Item {
            line: view.packet_line(),
            claim: Some(view),
            ..Item::default()
        };
        Some(match *self {
            Self::Line(ref line) => Item { line: line.clone(), ..Item::default() },
            Self::Live(claim, standing) => of_claim(ClaimView::new(claim, standing)),
            Self::Replaced(claim, version) => {
                of_claim(ClaimView::new(claim, &assessment.standing(version.id)?))
            }
            Self::Question(question) => Item {
                line: render::question(question),
                question: Some(question.clone()),
                ..Item::default()
            },
            Self::Episode(episode) => Item {
                line: episode.packet_line(),
                episode: Some(episode.clone()),
                ..Item::default()
            },
        })
    }
}
