//! Gathers what a packet is chosen from, without reading the whole log.

use std::collections::{HashMap, HashSet};

use holo_chain::EntryId;
use holo_claims::{Claim, History};
use holo_receipts::{Kind, WorkspacePath};
use holo_store::{Cursor, Snapshot, Tag};

use super::render::SHORTEST_LINE;
use crate::assess::{fold, load_eventful};
use crate::error::Result;
use crate::handoff::Held;
use crate::question::questions;
use crate::{Focus, Ledger, QuestionView};

/// More matches for `about` than this would not fit the usual budget anyway.
const RELEVANT: usize = 400;

pub(crate) struct Material {
    pub(super) head: Vec<EntryId>,
    pub(super) handoff: Option<Held>,
    /// Every claim whose status needs computing, and as many plain ones as could fit.
    pub(super) claims: Vec<Claim>,
    /// How many plain claims were left unread.
    pub(super) unread: u64,
    /// By root: 0 for the best match with `about`, 1 for the next, and so on.
    pub(super) relevance: HashMap<EntryId, usize>,
    pub(super) changed_files: HashSet<WorkspacePath>,
    pub(super) questions: Vec<QuestionView>,
}

impl Ledger {
    pub(crate) fn gather(
        &self,
        snapshot: &Snapshot,
        focus: &Focus,
        handoff: Option<Held>,
    ) -> Result<Material> {
        let workspace = &self.workspace;
        let (claims, changed_files) = std::thread::scope(|scope| {
            let changed = scope.spawn(|| workspace.changed_files());
            (load_eventful(snapshot), changed.join().unwrap_or_default())
        });
        let mut claims = claims?;

        let mut relevance = HashMap::new();
        if let Some(about) = &focus.about {
            for (rank, found) in
                snapshot.match_any(about, None, RELEVANT)?.versions.iter().enumerate()
            {
                relevance.entry(found.event.roots()[0]).or_insert(rank);
            }
        }
        let mut loaded: HashSet<_> = claims.iter().map(Claim::root).collect();
        let carried = handoff.iter().flat_map(|held| &held.record.carried).map(|it| it.claim);
        let named = relevance.keys().copied().chain(carried).filter(|&root| loaded.insert(root));
        claims.extend(fold(snapshot.histories(named)?));

        // The rest are plain: single entries that nothing checks, of which only the latest can fit.
        let mut unread = count_plain(snapshot, &claims);
        let mut room =
            if snapshot.is_rewound() { usize::MAX } else { focus.budget / SHORTEST_LINE + 1 };
        let mut cursor = Cursor::default();
        while unread > 0 && room > 0 {
            let page = snapshot.page(Tag::Kind(Kind::Claim), &mut cursor, room.max(1 << 10))?;
            if page.is_empty() {
                unread = 0;
            }
            let plain =
                fold(History::group(page.into_iter().filter(|it| !loaded.contains(&it.id))));
            unread = unread.saturating_sub(plain.len() as u64);
            room = room.saturating_sub(plain.len());
            claims.extend(plain);
        }

        let mut questions = questions(snapshot, Tag::Kind(Kind::Question))?;
        questions.retain(QuestionView::is_open);
        let changed_files = changed_files.into_iter().collect();
        Ok(Material {
            head: snapshot.head(),
            handoff,
            claims,
            unread,
            relevance,
            changed_files,
            questions,
        })
    }
}

/// How many claims there are besides those `loaded`, which include all the eventful ones.
pub(crate) fn count_plain(snapshot: &Snapshot, loaded: &[Claim]) -> u64 {
    let originals = loaded.iter().filter(|claim| claim.history().latest(Kind::Claim).is_some());
    snapshot.count(Some(Kind::Claim)).saturating_sub(originals.count() as u64)
}
