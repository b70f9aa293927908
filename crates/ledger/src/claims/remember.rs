//! Remembering a new claim. A duplicate writes nothing, and text that was corrected away is refused.

use holo_chain::EntryId;
use holo_claims::Event;
use holo_receipts::proposal::Change;
use holo_receipts::{Kind, Scope};
use holo_store::{Match, Query, Snapshot};
use serde::Serialize;

use super::grounds::{Binding, Grounds};
use crate::error::Result;
use crate::meaning::Comparison;
use crate::read::{Precedent, precedent_for, side_views, version_view};
use crate::view::ClaimView;
use crate::write::{Backed, PlannedChange, Transaction};
use crate::{Error, Ledger};

/// How many versions are weighed for likeness, and how many claims are then shown.
const SIMILAR_CANDIDATES: usize = 16;
const SIMILAR_SHOWN: usize = 3;

/// A claim is similar if it has half the new one's words, or this cosine with it. The model puts a
/// contradiction as near as a repetition, so the two are not told apart.
const SIMILAR_MEANING: f32 = 0.6;

/// A claim to be recorded.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Remember {
    /// What is believed.
    pub text: String,
    /// Where to file it. The same text in another scope is another claim.
    pub scope: Option<Scope>,
    /// What it rests on.
    pub grounds: Grounds,
    /// Record it although this text was corrected away or retracted before.
    pub again: bool,
    /// Keep it, and whatever is later said of it, in the private log, which is never sent.
    pub private: bool,
}

/// The reply to [`Ledger::remember`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Remembered {
    /// The claim.
    #[serde(flatten)]
    pub claim: ClaimView,
    /// Whether it was already live, so that nothing was written.
    pub duplicate: bool,
    /// Live claims much like it, which it may repeat or contradict.
    pub similar: Vec<ClaimView>,
    /// What was cited because the text mentions it.
    pub auto_cited: Vec<String>,
    /// What the writer should know.
    pub warnings: Vec<String>,
}

impl Remember {
    /// A claim with no scope and no grounds but what its text mentions.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Ledger {
    /// Records a claim, unless it is already live. Text that was corrected away is refused.
    pub fn remember(&self, request: &Remember) -> Result<Remembered> {
        self.unbacked().remember(request)
    }

    /// Captures the evidence for a new claim. It needs no lock, so it comes first.
    pub(crate) fn capture_claim(&self, request: &Remember) -> Result<Binding> {
        self.screen_text("text", &request.text)?;
        let mut binding = self.capture(&request.grounds)?;
        if !request.grounds.exact {
            self.cite_mentions(&mut binding, self.named_in(&request.text));
            self.cite_as_stated(&mut binding, &request.text, None);
        }
        Ok(binding)
    }
}

impl Backed<'_> {
    /// [`Ledger::remember`], with its backing.
    pub fn remember(&self, request: &Remember) -> Result<Remembered> {
        let (ledger, Remember { text, scope, grounds, private, .. }) = (self.ledger, request);
        let mut binding = ledger.capture_claim(request)?;
        let vector = ledger.start_embedding(text);

        let mut transaction = self.begin()?;
        let planned = transaction.plan_claim(request, &binding)?;
        let precedent = transaction.precedent_of(request, &planned)?;
        let duplicate = matches!(precedent, Precedent::Live(_));
        let (transaction, version) = if let Precedent::Live(version) = precedent {
            binding.auto_cited.clear();
            let unused = "it is already remembered, so its evidence was left as it is; \
                          confirm it to bind it to new evidence";
            transaction.warnings.extend(grounds.are_given().then(|| unused.to_owned()));
            let shared = "it is already remembered, and not as a private note";
            transaction.warnings.extend((*private && !version.private).then(|| shared.into()));
            (transaction, version)
        } else {
            transaction.submit(planned)?
        };
        let root = version.roots()[0];
        let mut claims = ledger.load(&transaction, [root])?;
        let (mut warnings, snapshot) = transaction.commit_and_read()?;

        // The claim is durable by now, so a failure to find its like is only a warning.
        let search = |snapshot: Snapshot| -> Result<_> {
            let Comparison { snapshot, meaning, .. } = match vector {
                Some(vector) => {
                    drop(snapshot);
                    vector.compare(ledger, version.id)?
                }
                None => Comparison { snapshot, meaning: None, warning: None },
            };
            let query =
                Query { text, scope: scope.as_ref(), meaning: meaning.as_ref(), is_quick: true };
            let roots = similar(&snapshot, query, root)?;
            if !roots.is_empty() {
                claims = ledger.load(&snapshot, roots.iter().copied().chain([root]))?;
            }
            Ok(roots)
        };
        let similar = snapshot.map(search).and_then(Result::ok).unwrap_or_else(|| {
            warnings.push("the index failed, so similar claims were not looked for".to_owned());
            Vec::new()
        });
        warnings.append(&mut binding.warnings);

        let assessment = ledger.assess(claims);
        let similar = similar.into_iter().flat_map(|root| side_views(&assessment, root));
        Ok(Remembered {
            claim: version_view(&assessment, version.id)?,
            duplicate,
            similar: similar.filter(|view| view.status.is_live()).take(SIMILAR_SHOWN).collect(),
            auto_cited: binding.auto_cited,
            warnings,
        })
    }
}

impl Transaction<'_> {
    /// What the ledger makes of the text of `request`: `Live` only if that makes it a duplicate.
    pub(crate) fn precedent_of(
        &mut self,
        request: &Remember,
        planned: &PlannedChange,
    ) -> Result<Precedent> {
        match precedent_for(self, &request.text, request.scope.as_ref())? {
            Precedent::Disowned(by) if !request.again => Err(self.disowned(&by)?),
            Precedent::Live(version) if version.private && !self.is_kept_private(planned) => {
                Ok(Precedent::None)
            }
            precedent => Ok(precedent),
        }
    }

    pub(crate) fn plan_claim(
        &self,
        request: &Remember,
        binding: &Binding,
    ) -> Result<PlannedChange> {
        let change = Change::Remember(holo_receipts::Claim {
            citations: binding.citations.clone(),
            expires: binding.expires,
            origin: None,
            scope: request.scope.clone(),
            text: request.text.clone(),
        });
        let depends = self.ledger.dependencies(self, &request.grounds.depends)?;
        let planned = PlannedChange::new(change, None, Vec::new()).depending_on(depends);
        Ok(PlannedChange { private: request.private, ..planned })
    }

    fn disowned(&self, by: &Event) -> Result<Error> {
        Ok(Error::Disowned {
            how: if by.is(Kind::Retraction) { "retracted" } else { "corrected" },
            by: by.id,
            reason: by.reason().unwrap_or_default().to_owned(),
            current: self.ledger.current(self, by)?.into(),
        })
    }
}

/// The roots of the claims most like the text of `query`, best first, other than its `own`.
fn similar(snapshot: &Snapshot, query: Query<'_>, own: EntryId) -> Result<Vec<EntryId>> {
    let mut roots = Vec::new();
    for found in snapshot.search(query)?.take(SIMILAR_CANDIDATES) {
        let Match { event, overlap, similarity, .. } = found?;
        let is_similar = 2 * overlap.shared >= overlap.asked || similarity >= Some(SIMILAR_MEANING);
        let root = event.roots()[0];
        if is_similar && root != own && !roots.contains(&root) {
            roots.push(root);
        }
    }
    roots.truncate(2 * SIMILAR_SHOWN);
    Ok(roots)
}
