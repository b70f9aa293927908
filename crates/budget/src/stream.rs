//! Evaluates streams of items, which may nest. A stream is first evaluated as if it were one item.

use serde::{Deserialize, Serialize};

use crate::item::certain;
use crate::{Fraction, Frame, Item, Kernel, Meta, Outcome, Scope, Status, Store, Transport};

/// A named group of items and streams. Its stakes and confidence are not derived from theirs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stream {
    /// As for an [`Item`].
    #[serde(default)]
    pub changes: Vec<String>,
    /// Lowers the effort ceiling for its contents, if it names a level. It cannot raise it.
    #[serde(default)]
    pub effort_ceiling: Option<String>,
    /// Its name in outcomes and, with [`Partition::PerStream`], in its scope.
    pub id: String,
    /// Evaluated in order, if the stream is granted.
    #[serde(default)]
    pub items: Vec<Item>,
    /// As for an [`Item`].
    #[serde(default)]
    pub meta: Meta,
    /// As for an [`Item`].
    #[serde(default = "certain")]
    pub model_confidence: Fraction,
    /// As for an [`Item`].
    #[serde(default = "default_source")]
    pub source: String,
    /// As for an [`Item`].
    #[serde(default)]
    pub stakes: Fraction,
    /// Judged after its items, if the stream is granted.
    #[serde(default)]
    pub streams: Vec<Stream>,
}

/// Which scope a granted stream's contents are charged to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Partition {
    /// The scope of its parent.
    #[default]
    Shared,
    /// A [child](Scope::child) of its parent's, named by its id.
    PerStream,
}

/// The outcomes of a stream's items, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ItemOutcomes<'a> {
    /// One for each item.
    pub outcomes: Vec<Outcome<'a>>,
}

/// The result of one stream in [`Kernel::closure`].
#[derive(Clone, Debug, PartialEq)]
pub struct Visit<'a> {
    /// How many streams enclose it.
    pub depth: usize,
    /// The outcome of evaluating the stream as an item.
    pub verdict: Outcome<'a>,
    /// Present exactly when the verdict is [`Status::ModelHandled`].
    pub grant: Option<Grant<'a>>,
}

/// The results inside a stream that was granted, that is, left to the model to handle.
#[derive(Clone, Debug, PartialEq)]
pub struct Grant<'a> {
    /// What its contents were charged to.
    pub scope: Scope,
    /// The outcomes of its own items.
    pub items: ItemOutcomes<'a>,
}

impl Stream {
    /// A stream with no stakes, that the model is sure of.
    pub fn new(id: impl Into<String>, items: Vec<Item>) -> Self {
        Self {
            changes: Vec::new(),
            effort_ceiling: None,
            id: id.into(),
            items,
            meta: Meta::new(),
            model_confidence: certain(),
            source: default_source(),
            stakes: Fraction::ZERO,
            streams: Vec::new(),
        }
    }

    /// The item that stands for the stream when it is evaluated.
    pub fn to_item(&self) -> Item {
        Item {
            changes: self.changes.clone(),
            id: self.id.clone(),
            meta: self.meta.clone(),
            model_confidence: self.model_confidence,
            payload: format!("<stream {}: {} item(s)>", self.id, self.items.len()),
            source: self.source.clone(),
            stakes: self.stakes,
        }
    }
}

impl<'p, S: Store, T: Transport> Kernel<'p, S, T> {
    /// Evaluates `items` in order, in one frame. It stops at the store's first error.
    pub fn supervise<'a>(
        &mut self,
        items: impl IntoIterator<Item = &'a Item>,
        frame: Frame,
    ) -> Result<ItemOutcomes<'a>, S::Error>
    where
        'p: 'a,
    {
        let outcomes = items.into_iter().map(|item| self.evaluate(item, frame));
        Ok(ItemOutcomes { outcomes: outcomes.collect::<Result<_, _>>()? })
    }

    /// [Evaluates](Self::evaluate) each stream as an item, and enters those that the model handles.
    ///
    /// All of a granted stream, to any depth, comes before its next sibling, and the visits are
    /// returned in that order. It stops at the store's first error.
    pub fn closure<'a>(
        &mut self,
        streams: &'a [Stream],
        frame: Frame,
        partition: Partition,
    ) -> Result<Vec<Visit<'a>>, S::Error>
    where
        'p: 'a,
    {
        let mut visits = Vec::new();
        // The streams we are inside of, kept here so that depth costs no call stack.
        let mut open = vec![(streams.iter(), frame.scope.clone(), frame.effort_ceiling)];
        while let Some((mut siblings, parent, inherited)) = open.pop() {
            let Some(stream) = siblings.next() else { continue };
            let depth = open.len();
            let outside = Frame { scope: &parent, effort_ceiling: inherited, ..frame };
            let verdict = self.evaluate(&stream.to_item(), outside)?.into_owned();
            let scope = (verdict.status() == Status::ModelHandled).then(|| match partition {
                Partition::Shared => parent.clone(),
                Partition::PerStream => parent.child(&stream.id),
            });
            open.push((siblings, parent, inherited));

            let mut grant = None;
            if let Some(scope) = scope {
                let ceiling = Some(self.pack.narrowed(inherited, stream.effort_ceiling.as_deref()));
                let inside = Frame { scope: &scope, effort_ceiling: ceiling, ..frame };
                let items = self.supervise(&stream.items, inside)?;
                open.push((stream.streams.iter(), scope.clone(), ceiling));
                grant = Some(Grant { scope, items });
            }
            visits.push(Visit { depth, verdict, grant });
        }
        Ok(visits)
    }
}

fn default_source() -> String {
    "stream".into()
}
