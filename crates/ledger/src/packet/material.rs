//! Gathers what a packet is chosen from, without reading the whole log.

use std::collections::{HashMap, HashSet};

use holo_chain::EntryId;
use holo_claims::{Claim, History};
use holo_evidence::{Cited, Workspace};
use holo_receipts::{Citation, Finding, Kind, Status, WorkspacePath};
use holo_store::{Cursor, Query, Sketch, Snapshot, Tag};

use super::aside::Aside;
use super::focus::Focus;
use super::handoff::StoredHandoff;
use super::render::SHORTEST_LINE;
use crate::Ledger;
use crate::episode::EpisodeView;
use crate::error::Result;
use crate::read::{fold_claims, questions_tagged, with_related};
use crate::view::QuestionView;

/// More matches for `about` than this would not fit the usual budget anyway.
const RELEVANT: usize = 400;

pub(crate) struct Material {
    pub(super) head: Vec<EntryId>,
    pub(super) handoff: Option<StoredHandoff>,
    /// Every claim that may not be usable, and as many of the others as could fit.
    pub(super) claims: Vec<Claim>,
    /// How many usable claims were left unread.
    pub(super) unread: u64,
    /// By root: 0 for the best match with `about`, 1 for the next, and so on.
    pub(super) relevance: HashMap<EntryId, usize>,
    pub(super) changed_files: HashSet<WorkspacePath>,
    pub(super) questions: Vec<QuestionView>,
    pub(super) episodes: Vec<EpisodeView>,
    pub(super) aside: Vec<Aside>,
    /// The branch that is checked out.
    pub(super) branch: Option<String>,
    pub(super) findings: Findings,
}

/// What was found of evidence that is not as cited, by citation and commit. Looking for it again
/// could mean walking the tree again.
#[derive(Default)]
pub(super) struct Findings(HashMap<(Citation, Option<String>), Finding>);

/// The claims that can go wrong, sorted by how much of each has to be read.
#[derive(Default)]
struct Triage {
    claims: Vec<Claim>,
    /// The sketched claims that do not hold.
    troubled: Vec<EntryId>,
    /// Those that do, latest first.
    holding: Vec<Sketch>,
    findings: Findings,
}

impl Ledger {
    pub(crate) fn gather(
        &self,
        snapshot: &Snapshot,
        focus: &Focus,
        handoff: Option<StoredHandoff>,
    ) -> Result<Material> {
        let workspace = &self.workspace;
        let (triaged, changed_files) = std::thread::scope(|scope| {
            let changed = scope.spawn(|| workspace.changed_files());
            (self.triage(snapshot), changed.join().unwrap_or_default())
        });
        let Triage { claims, troubled, holding, findings } = triaged?;
        let mut claims = with_related(snapshot, claims)?;

        let changed_files: HashSet<_> = changed_files.into_iter().collect();
        let fitting = focus.budget / SHORTEST_LINE + 1;
        let being_changed = holding.iter().filter(|sketch| {
            sketch
                .citations
                .iter()
                .filter_map(Citation::path)
                .any(|path| changed_files.contains(path))
        });
        let being_changed = being_changed.map(|sketch| sketch.id).take(fitting);

        let mut relevance = HashMap::new();
        if let Some(about) = &focus.about {
            let query = Query { text: about, ..Query::default() };
            for (rank, found) in snapshot.search(query)?.take(RELEVANT).enumerate() {
                relevance.entry(found?.event.roots()[0]).or_insert(rank);
            }
        }
        let mut loaded: HashSet<_> = claims.iter().map(Claim::root).collect();
        let carried =
            handoff.iter().flat_map(|stored| &stored.record.carried).map(|carried| carried.claim);
        let named = relevance.keys().copied().chain(carried).chain(troubled).chain(being_changed);
        let named = named.filter(|&root| loaded.insert(root));
        claims.extend(fold_claims(snapshot.histories(named)?));
        let mut claims = self.with_clearances(snapshot, claims)?;

        // The rest are single entries that hold or are unchecked. Only the latest can fit.
        let mut unread = count_plain(snapshot, &claims);
        let mut room = if snapshot.is_rewound() { usize::MAX } else { fitting };
        let mut cursor = Cursor::default();
        while unread > 0 && room > 0 {
            let page = snapshot.page(Tag::Kind(Kind::Claim), &mut cursor, room.max(fitting))?;
            if page.is_empty() {
                unread = 0;
            }
            let plain = fold_claims(History::group(
                page.into_iter().filter(|event| !loaded.contains(&event.id)),
            ));
            let plain = self.with_clearances(snapshot, plain)?;
            unread = unread.saturating_sub(plain.len() as u64);
            let takes_room = |claim: &&Claim| {
                claim.unapproved().is_empty()
                    && !focus.instructions.say_version(claim, claim.root())
            };
            room = room.saturating_sub(plain.iter().filter(takes_room).count());
            claims.extend(plain);
        }

        let mut questions = questions_tagged(snapshot, Tag::Kind(Kind::Question))?;
        let aside = self.unreviewed_in(snapshot, &[Kind::Handoff, Kind::Closing])?;
        let unreviewed: HashSet<_> = aside.iter().map(Aside::id).collect();
        for entry in &aside {
            if let Some(answer) = snapshot.event(entry.id())?.filter(|event| event.is(Kind::Answer))
            {
                let answered =
                    questions.iter_mut().filter(|event| answer.roots().contains(&event.id));
                answered.for_each(QuestionView::reopen);
            }
        }
        questions.retain(|question| question.is_open() && !unreviewed.contains(&question.id));
        Ok(Material {
            head: snapshot.head(),
            handoff,
            claims,
            unread,
            relevance,
            changed_files,
            questions,
            episodes: self.disturbed_in(snapshot)?,
            aside,
            branch: workspace.branch(),
            findings,
        })
    }

    /// Examines the sketched claims without reading them, and reads the other eventful ones.
    fn triage(&self, snapshot: &Snapshot) -> Result<Triage> {
        let (histories, sketches) = snapshot.eventful_in_brief()?;
        let cited = sketches.iter().flat_map(|Sketch { commit, citations, .. }| {
            citations.iter().map(|citation| Cited { citation, commit: commit.as_deref() })
        });
        let mut found = self.workspace.examine(&cited.collect::<Vec<_>>()).into_iter();

        let mut triage = Triage { claims: fold_claims(histories), ..Triage::default() };
        for sketch in sketches {
            let mut holds = true;
            for (citation, finding) in sketch.citations.iter().zip(found.by_ref()) {
                holds &= finding.status() == Status::Holds;
                if finding != Finding::Same {
                    triage.findings.0.insert((citation.clone(), sketch.commit.clone()), finding);
                }
            }
            if holds { triage.holding.push(sketch) } else { triage.troubled.push(sketch.id) }
        }
        Ok(triage)
    }
}

impl Findings {
    /// [`Workspace::examine`], without looking again at what has been found already.
    pub(super) fn complete(&self, workspace: &Workspace, batch: &[Cited<'_>]) -> Vec<Finding> {
        let recall = |cited: &Cited<'_>| {
            self.0.get(&(cited.citation.clone(), cited.commit.map(str::to_owned)))
        };
        let known: Vec<_> = batch.iter().map(recall).collect();
        let rest = batch.iter().zip(&known).filter(|(_, known)| known.is_none());
        let mut fresh =
            workspace.examine(&rest.map(|(&cited, _)| cited).collect::<Vec<_>>()).into_iter();
        known.into_iter().filter_map(|known| known.cloned().or_else(|| fresh.next())).collect()
    }
}

/// How many claims there are besides those `loaded`.
pub(crate) fn count_plain(snapshot: &Snapshot, loaded: &[Claim]) -> u64 {
    let originals = loaded.iter().filter(|claim| claim.history().latest(Kind::Claim).is_some());
    snapshot.count(Some(Kind::Claim)).saturating_sub(originals.count() as u64)
}
