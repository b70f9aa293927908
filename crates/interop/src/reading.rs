//! The result of reading a file: items for the ledger, and a reason for each record that was skipped.

use holo_ledger::{Act, Document, Identity, Import, Item, Ledger, Scope, Step};
use jiff::Timestamp;

use crate::{Error, Format, Report};

/// A heading can be a whole sentence, and a scope is repeated on every row of a listing.
const LABEL_CHARS: usize = 80;
/// This leaves room in a scope for the one that the user puts in front.
const SCOPE_BYTES: usize = 384;

#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub(crate) items: Vec<Item>,
    /// What a format of notes has in place of `items`.
    pub(crate) document: Option<Document>,
    pub(crate) skipped: Vec<&'static str>,
    pub(crate) warnings: Vec<String>,
}

impl Reading {
    pub(crate) fn import(
        self,
        format: Format,
        ledger: &Ledger,
        how: &Import,
    ) -> Result<Report, Error> {
        let is_prunable = |document: &Document| document.is_whole && document.name.is_some();
        if how.prune && !self.document.as_ref().is_some_and(is_prunable) {
            return Err(Error::NothingToPrune);
        }
        let mut tally = match self.document {
            Some(document) => ledger.adopt_document(format.name(), document, how)?,
            None => ledger.adopt(format.name(), self.items, how)?,
        };
        self.skipped.into_iter().for_each(|reason| tally.skip(reason));
        tally.warnings.extend(self.warnings);
        Ok(Report::new(format, tally))
    }

    pub(crate) fn add(&mut self, item: Result<Item, &'static str>) {
        match item {
            Ok(item) => self.items.push(item),
            Err(reason) => self.skipped.push(reason),
        }
    }
}

pub(crate) fn item(identity: Identity, scope: Option<Scope>, steps: impl Into<Vec<Step>>) -> Item {
    Item {
        identity,
        scope,
        headings: Vec::new(),
        steps: steps.into(),
        expires: None,
        is_local: false,
    }
}

pub(crate) fn say(text: &str, time: Option<Timestamp>) -> Step {
    Step::new(Act::Say(text.trim().to_owned()), time)
}

/// The scope that comes closest to `labels`, which may be any text.
pub(crate) fn scope(labels: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Scope> {
    let mut path = String::new();
    for label in labels {
        let label = label.as_ref().replace('/', "-").replace(char::is_control, " ");
        let label = holo_text::plain::clip(label.trim(), LABEL_CHARS);
        if path.len() + label.len() > SCOPE_BYTES {
            break;
        }
        if !label.is_empty() {
            path.extend(["/", &label]);
        }
    }
    path.parse().ok()
}

#[cfg(test)]
impl Reading {
    /// One line for each item, `[scope] text -> text`, and then one for each thing left out.
    pub(crate) fn outline(&self) -> Vec<String> {
        let step = |step: &Step| match &step.act {
            Act::Say(text) => text.clone(),
            Act::Withdraw(reason) => format!("({reason})"),
        };
        let excerpts = self.document.iter().flat_map(|document| &document.excerpts);
        let items = self.items.iter().chain(excerpts.map(|excerpt| &excerpt.item)).map(|item| {
            let steps: Vec<_> = item.steps.iter().map(step).collect();
            format!("[{}] {}", item.scope.as_ref().map_or("", Scope::as_str), steps.join(" -> "))
        });
        items.chain(self.skipped.iter().map(|reason| format!("skipped: {reason}"))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_labels_make_a_scope() {
        assert_eq!(scope(["CI/CD", " ", "a\nb"]).unwrap().as_str(), "CI-CD/a b");
        assert_eq!(scope([""]), None);
        assert!(scope(vec!["語".repeat(500); 9]).unwrap().as_str().len() <= SCOPE_BYTES + 1);
    }
}
