//! Turns the edits in a model's reply into exact changes, or refuses them all. It writes nothing.

use holo_gates::receipt::{Receipt, transform};
use holo_identity::Digest;
use holo_receipts::WorkspacePath;
use holo_receipts::receipt::Transformation;
use holo_text::plain::{clip, line};

use super::edit_rules::EditRules;
use super::relevance::ShownFile;
use super::reply::ProposedEdit;
use super::{definition, reply};
use crate::error::Result;
use crate::files::{Change, Changes, Stage, compose};
use crate::{EditRecord, Task};

/// Keeps an attempt's record small.
const MAX_EDITS: usize = 64;

/// Why a reply was refused, in words for the model and the user.
type Refusal = String;

/// What one reply does to the copy.
#[derive(Default)]
pub(crate) struct Edits {
    pub(crate) changes: Changes,
    pub(crate) records: Vec<EditRecord>,
    pub(crate) receipts: Vec<Receipt<Transformation>>,
}

pub(crate) struct Editor<'a> {
    pub(crate) task: &'a Task,
    pub(crate) stage: &'a Stage,
    pub(crate) rules: &'a EditRules,
    pub(crate) shown: &'a [ShownFile],
}

impl Editor<'_> {
    pub(crate) fn read(&self, reply: &str) -> Result<Edits, Refusal> {
        let proposed =
            reply::parse(reply, &|name| self.stage.files().any(|path| path.as_str() == name));
        let size =
            |edit: &ProposedEdit| edit.text.len() + edit.find.as_ref().map_or(0, String::len);
        let Task { max_bytes, max_files, .. } = *self.task;
        if proposed.iter().map(size).sum::<usize>() > max_bytes {
            return Err(format!("the edits are larger than the limit of {max_bytes} bytes"));
        }
        let (mut edits, mut found) = (Edits::default(), false);
        for edit in &proposed {
            let Some(named) = edit.path.as_deref().or_else(|| self.target(edit, proposed.len()))
            else {
                continue;
            };
            found = true;
            let refuse = |why: &str| format!("{} {why}", line(&clip(named, 120)));
            let path = self.rules.locate(named).map_err(refuse)?;
            self.add_edit(&mut edits, &path, edit).map_err(|why| refuse(&why))?;
            if edits.records.len() > MAX_EDITS {
                return Err(format!("there are more than {MAX_EDITS} edits"));
            }
        }
        if !found {
            return Err("the reply has no edit to a named file".into());
        }
        if edits.changes.is_empty() {
            return Err("the reply changes nothing".into());
        }
        if compose(self.stage.changes(), &edits.changes).len() > max_files {
            return Err(format!("more files would change than the limit of {max_files}"));
        }
        for (path, Change { before, after }) in &edits.changes {
            if self.rules.protects(path) {
                return Err(format!("{path} is a test or configuration, and may not be changed"));
            }
            if self.rules.changes_inline_tests(path, before.as_deref().unwrap_or_default(), after) {
                return Err(format!("the tests inside {path} may not be changed or left out"));
            }
            if edits.changes.keys().any(|other| other != path && other.is_within(path)) {
                return Err(format!("{path} cannot be both a file and a directory"));
            }
        }
        Ok(edits)
    }

    /// The one editable file that an edit with no path can be meant for.
    fn target(&self, edit: &ProposedEdit, among: usize) -> Option<&str> {
        let editable = || self.shown.iter().filter(|file| !file.is_protected);
        let fits = |file: &&ShownFile| match &edit.find {
            Some(find) => file.text.contains(find.trim()),
            None => !definition::counterparts(&file.text, &edit.text).is_empty(),
        };
        let is_alike = |file: &&ShownFile| {
            let first_word = |text| str::split_whitespace(text).next();
            among == 1 && first_word(&file.text) == first_word(&edit.text)
        };
        let file = only(editable().filter(fits)).or_else(|| only(editable().filter(is_alike)))?;
        Some(file.path.as_str())
    }

    fn add_edit(
        &self,
        edits: &mut Edits,
        path: &WorkspacePath,
        edit: &ProposedEdit,
    ) -> Result<(), Refusal> {
        let source = match edits.changes.get(path) {
            Some(change) => Some(change.after.clone()),
            None => self.stage.read(path)?,
        };
        let find = edit.find.as_deref().filter(|find| !find.is_empty());
        let Some(mut source) = source.clone().filter(|source| !source.is_empty()) else {
            if find.is_some() {
                return Err("has no text to replace".into());
            }
            edits.add(path, source, &edit.text, None);
            return Ok(());
        };
        for (find, replace) in self.replacements(path, &source, find, edit)? {
            if find.trim_end() == replace.trim_end() {
                continue;
            }
            let receipt = transform(&source, &find, &replace, Some(path.clone()))
                .map_err(|error| format!("cannot be edited: {error}"))?;
            let before = std::mem::replace(&mut source, receipt.result.clone());
            edits.add(path, Some(before), &source, Some(receipt.id()));
            edits.receipts.push(receipt);
        }
        Ok(())
    }

    /// What to find in `source` and what to put there, in the file's own line ends.
    fn replacements(
        &self,
        path: &WorkspacePath,
        source: &str,
        find: Option<&str>,
        edit: &ProposedEdit,
    ) -> Result<Vec<(String, String)>, Refusal> {
        let is_crlf = source.contains("\r\n")
            && source.matches('\n').count() == source.matches("\r\n").count();
        let native = |text: &str| {
            if is_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.to_owned() }
        };
        let text = native(&edit.text);
        if let Some(find) = find.map(native) {
            // A block of lines may end where the file, or the fragment meant, has no line end.
            let cut = |text: &str| text.trim_end_matches(['\r', '\n']).to_owned();
            let is_exact = source.contains(&find);
            return Ok(vec![if is_exact { (find, text) } else { (cut(&find), cut(&text)) }]);
        }
        // Only what follows a byte order mark is replaced, so that the file keeps its mark.
        let body = &*holo_text::decode_verbatim(source.as_bytes()).unwrap_or(source.into());
        let mut pairs = definition::counterparts(body, &text);
        let is_excerpt = edit.path.is_none() || definition::is_excerpt(body, &text);
        if !is_excerpt || pairs.is_empty() {
            let was_seen = self.shown.iter().any(|file| file.path == *path && file.is_whole);
            if !was_seen && !self.rules.protects(path) {
                return Err("was not shown in full, so only a part of it may be replaced".into());
            }
            pairs = vec![(body, &text)];
        }
        Ok(pairs.into_iter().map(|(old, new)| (old.to_owned(), new.to_owned())).collect())
    }
}

impl Edits {
    fn add(
        &mut self,
        path: &WorkspacePath,
        before: Option<String>,
        after: &str,
        receipt: Option<Digest>,
    ) {
        self.records.push(EditRecord {
            after: Digest::of(after.as_bytes()),
            before: before.as_ref().map(|text| Digest::of(text.as_bytes())),
            path: path.clone(),
            receipt,
        });
        let change = Change { after: after.to_owned(), before };
        self.changes = compose(&self.changes, &[(path.clone(), change)].into());
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
