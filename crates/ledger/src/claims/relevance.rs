//! Picks the claims to offer an agent that has not asked: those that bear on a prompt or a file.
//!
//! A search may return its best guess. An offer takes up the agent's attention, so here it is
//! better to say nothing.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use holo_chain::EntryId;
use holo_receipts::WorkspacePath;
use holo_store::{Cursor, Match, Overlap, Query, Tag};

use super::search::matching_claims;
use crate::error::Result;
use crate::meaning::Comparison;
use crate::read::fold_claims;
use crate::view::ClaimView;
use crate::{Ledger, MAX_TEXT_BYTES};

/// How many of the best matches of a prompt are judged.
const JUDGED: usize = 24;

/// How many of the latest entries about one path are read.
const LATEST_PER_PATH: usize = 64;

/// Someone is waiting for the agent to start, so few claims can be given a vector first.
const EMBEDDING_TIME: Duration = Duration::from_millis(200);

/// Cosines at which a claim bears on a prompt: by meaning alone, with one word in common, and with
/// enough words.
const NEAR: f32 = 0.5;
const NEAR_WITH_A_WORD: f32 = 0.4;
const NEAR_WITH_WORDS: f32 = 0.2;

/// In a prompt of so few words, one that is a claim's topic is seldom there by chance. So many
/// claims are offered on that alone.
const SHORT_PROMPT: usize = 6;
const TOPICAL: usize = 2;

/// What people say to an agent whatever the subject.
const CONVERSATION: &str = "\
    actually add again ahead alright always back better bit bug bye carry change check code \
    continue cool correct debug detail different else everything explain file files fine finish \
    first fix get give go going good got great hello help hey hi idea implement instead issue \
    keep know last later let let's lets like little look looks make mean meant minute minutes \
    morning need never new next nice nothing now ok okay option perfect please problem proceed \
    put read ready really redo right run say second see set show sorry sounds start still stop \
    sure take tell thank thanks thing things think today try undo update use using wait want way \
    well work working works write wrong yeah yep yes";

impl Ledger {
    /// The live claims that bear on what a user has asked an agent, best first: at most about
    /// `limit`, and often none.
    pub fn bearing_on(&self, prompt: &str, limit: usize) -> Result<Vec<ClaimView>> {
        let prompt = &prompt[..prompt.floor_char_boundary(MAX_TEXT_BYTES)];
        let text = &without_conversation(prompt);
        if !holo_store::has_subject(text) {
            return Ok(Vec::new());
        }
        let Comparison { snapshot, meaning, .. } = self.compare(prompt, EMBEDDING_TIME)?;
        let query = Query { text, scope: None, meaning: meaning.as_ref(), is_quick: true };
        let judged = snapshot.search(query)?.take(JUDGED).collect::<Result<Vec<_>, _>>()?;
        let (mut bearing, others): (Vec<_>, Vec<_>) = judged.into_iter().partition(bears);
        if bearing.is_empty() {
            bearing.extend(others.into_iter().filter(shares_its_topic).take(TOPICAL));
        }
        let claims = matching_claims(&snapshot, bearing.into_iter().map(Ok), None, limit)?;
        self.live_views(snapshot, claims.into_iter().map(|(claim, _)| claim))
    }

    /// The live claims that cite any of `files`, and then those that cite a directory of theirs,
    /// latest first. Of a file that very many cite, only the latest are read.
    pub fn citing(&self, files: &[WorkspacePath]) -> Result<Vec<ClaimView>> {
        let names: Vec<_> = files.iter().flat_map(|file| self.workspace.names_of(file)).collect();
        let own = names.iter().map(|name| Tag::Path(name.as_str()));
        let above = names.iter().flat_map(WorkspacePath::directories).map(Tag::Directory);
        let (mut views, _) = self.latest_under(own.chain(above))?;
        // A correction may have left the file behind.
        views.retain(|view| names.iter().any(|name| view.cites(name)));
        Ok(views)
    }

    /// The live claims whose text names one of `files` or a directory of theirs, and that do not
    /// cite it. "Never touch `vendor/`" is one.
    pub fn naming(&self, files: &[WorkspacePath]) -> Result<Vec<ClaimView>> {
        let mut spellings = BTreeSet::new();
        for file in files {
            let path = file.as_str();
            let ends = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
            spellings.extend(ends.chain([path]).chain(file.directories()));
        }
        let (mut views, versions) = self.latest_under(spellings.into_iter().map(Tag::Uncited))?;
        views.retain(|view| versions.contains(&view.id));
        Ok(views)
    }

    /// The live versions of the claims with the latest entries under each tag, and those entries.
    fn latest_under<'a>(
        &self,
        tags: impl Iterator<Item = Tag<'a>>,
    ) -> Result<(Vec<ClaimView>, HashSet<EntryId>)> {
        let snapshot = self.store.read()?;
        let (mut claims, mut roots, mut entries) = (Vec::new(), HashSet::new(), HashSet::new());
        for tag in tags {
            for event in snapshot.page(tag, &mut Cursor::default(), LATEST_PER_PATH)? {
                entries.insert(event.id);
                if roots.insert(event.roots()[0]) {
                    claims.extend(fold_claims(snapshot.histories([event.roots()[0]])?));
                }
            }
        }
        Ok((self.live_views(snapshot, claims)?, entries))
    }
}

fn without_conversation(prompt: &str) -> String {
    let conversation: HashSet<_> = CONVERSATION.split(' ').collect();
    let mut kept = Vec::new();
    for clause in prompt.split(['\n', ',', '!', '?']).flat_map(|part| part.split(". ")) {
        for (at, word) in clause.split_whitespace().enumerate() {
            // `Go` and `Next` are names, except at the start.
            let is_name =
                at > 0 && word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
            let plain = word.trim_end_matches(['.', ':']).replace('’', "'").to_lowercase();
            if is_name || !conversation.contains(plain.as_str()) {
                kept.push(word);
            }
        }
    }
    kept.join(" ")
}

fn bears(found: &Match) -> bool {
    let Match { overlap, similarity, .. } = *found;
    let Some(similarity) = similarity else { return shares_enough(overlap) };
    overlap.has_name
        || similarity >= NEAR
        || similarity >= NEAR_WITH_A_WORD && overlap.rare > 0
        || similarity >= NEAR_WITH_WORDS && shares_enough(overlap)
}

/// A weaker sign, for when nothing bears and there is no model to ask.
fn shares_its_topic(found: &Match) -> bool {
    found.similarity.is_none() && found.overlap.has_topic && found.overlap.asked <= SHORT_PROMPT
}

/// One word in common is chance, unless it is a name or all that the prompt says. So are two,
/// where they are a small part of both the prompt and the claim.
fn shares_enough(overlap: Overlap) -> bool {
    let Overlap { asked, written, shared, rare, has_name, .. } = overlap;
    let is_much = 4 * shared >= asked.min(written);
    has_name || shared == asked && (rare > 0 || shared > 1) || shared > 1 && rare > 0 && is_much
}
