//! Tells which of the terms that are missing now were missing before some changes too.
//!
//! It looks them up in the files as they were, and so needs no commit but the base. That keeps a
//! check of one commit quick, and right in a shallow clone.

use foldhash::{HashMap, HashSet};
use holo_receipts::{Mention, WorkspacePath};

use super::OpenTerm;
use super::discovery::may_be_instructions;
use super::document::Document;
use crate::resolve::Resolved;
use crate::terms::Sentence;
use crate::{Error, Resolver};

/// How a term that is missing now stood in a base. Of several bases, the least counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Before {
    /// It was missing in just the same way.
    Missing,
    /// It was missing in another way or on another line, so the history has to tell.
    Unclear,
    /// What it names was there.
    Present,
    /// Its line had not been written.
    Unwritten,
}

pub(super) struct Baseline {
    /// One for each term.
    pub(super) each: Vec<Before>,
    /// Whether a partial clone lacks some of the base's files.
    pub(super) lacks_content: bool,
}

/// A document, and the text of one of its lines. Edits above the line do not change this.
type Line<'a> = (&'a WorkspacePath, &'a str);

/// What the tree has in a missing term's stead.
#[derive(PartialEq)]
struct Remains<'a> {
    found: Option<&'a Mention>,
    namesakes: Vec<&'a String>,
    /// For each search, the declaration that has another value.
    changed: Vec<Option<&'a Mention>>,
}

impl Resolver<'_> {
    /// How the `open` terms of `documents` stood in `commit`.
    pub(super) fn baseline(
        &self,
        commit: &str,
        documents: &[Document],
        open: &[OpenTerm<'_>],
    ) -> Result<Baseline, Error> {
        let base = self.at(commit)?;
        let earlier = self.earlier_documents(&base, documents);
        let wanted: HashSet<_> = open.iter().map(|(_, resolved)| &resolved.term.text).collect();
        let is_wanted =
            |sentence: &Sentence| sentence.terms.iter().any(|term| wanted.contains(&term.text));
        let were_open: Vec<_> =
            earlier.iter().flat_map(|document| base.open_terms(document, is_wanted)).collect();
        if base.source.lacks_content() {
            return Ok(Baseline { each: vec![Before::Unclear; open.len()], lacks_content: true });
        }

        let (old_lines, new_lines) = (lines(&earlier), lines(documents));
        let (then, now) = (by_place(&were_open), by_place(open));
        let on_lost_lines = then.keys().filter(|(line, _)| !new_lines.contains(line));
        let displaced: HashSet<_> = on_lost_lines.map(|&(_, term)| term).collect();
        let each = open.iter().map(place).map(|place @ (line, term)| match then.get(&place) {
            Some(remains) if *remains == now[&place] => Before::Missing,
            Some(_) => Before::Unclear,
            None if old_lines.contains(&line) => Before::Present,
            None if displaced.contains(term) => Before::Unclear,
            None => Before::Unwritten,
        });
        Ok(Baseline { each: each.collect(), lacks_content: false })
    }

    /// The `documents` as `base` has them, and those of its own that their text may have come from.
    fn earlier_documents(&self, base: &Resolver<'_>, documents: &[Document]) -> Vec<Document> {
        let stored = base.project().files().iter().map(|file| &file.path);
        let gone = stored.filter(|path| {
            may_be_instructions(path)
                && !self.project().has(path.as_str())
                && !base.project().is_left_out(path.as_str())
        });
        // `CLAUDE.md` often hands its text to `AGENTS.md`, and becomes a link to that.
        let mut linked = base.instruction_files();
        linked.retain(|path| self.source.real_file(path.as_str()).as_ref() != Some(path));
        let mut paths: HashSet<_> = gone.cloned().chain(linked).collect();
        // Git has no earlier text of an ignored file, so that is taken to be unchanged.
        let (own, ignored): (Vec<_>, Vec<_>) = (documents.iter().map(|document| &document.path))
            .partition(|path| self.project().has(path.as_str()));
        paths.extend(own.into_iter().cloned());
        let stored = paths.iter().map(|path| Document::read(&base.source, path));
        let ignored = ignored.into_iter().map(|path| Document::read(&self.source, path));
        stored.chain(ignored).flatten().collect()
    }
}

impl Before {
    /// Whether nothing was wrong with the term, so that whatever is wrong now is new.
    pub(super) fn is_sound(self) -> bool {
        matches!(self, Self::Present | Self::Unwritten)
    }
}

impl<'a> Remains<'a> {
    fn of(resolved: &'a Resolved) -> Self {
        let changed = resolved.sought().map(|sought| Some(&sought.changed.as_ref()?.mention));
        Self {
            found: resolved.found.as_ref(),
            namesakes: resolved.missing_paths().flat_map(|path| &path.namesakes).collect(),
            changed: changed.collect(),
        }
    }
}

fn lines(documents: &[Document]) -> HashSet<Line<'_>> {
    let lines = documents.iter().map(|document| (&document.path, document.lines()));
    lines.flat_map(|(path, lines)| lines.map(move |line| (path, line.trim()))).collect()
}

fn by_place<'a>(open: &'a [OpenTerm<'_>]) -> HashMap<(Line<'a>, &'a str), Vec<Remains<'a>>> {
    let mut places = HashMap::<_, Vec<_>>::default();
    for term @ (_, resolved) in open {
        places.entry(place(term)).or_default().push(Remains::of(resolved));
    }
    places
}

fn place<'a>((document, Resolved { term, .. }): &'a OpenTerm<'_>) -> (Line<'a>, &'a str) {
    let (number, _) = document.line_at(term.span.start);
    ((&document.path, document.line(number).trim()), &term.text)
}
