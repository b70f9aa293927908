//! Markdown notes: one item for each paragraph, list item, table row or code block.
//!
//! Inline markup stays as it was typed, so `__init__.py` and `src/**/*.rs` survive.

use std::mem::take;
use std::ops::Range;
use std::path::Path;

use holo_ledger::{Identity, Item};
use pulldown_cmark::{Event, HeadingLevel, OffsetIter, Options, Parser, Tag, TagEnd};

use crate::reading::{Reading, item, say, scope};

/// Longer text that ends in a colon is a note of its own, rather than a part of each item below it.
const LEAD_IN_BYTES: usize = 200;

/// A heading with nothing under it is a note if it has this many words, and otherwise an empty section.
const HEADING_WORDS: usize = 3;

/// What a line break within a paragraph means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lines {
    /// The paragraph was wrapped.
    Joined,
    /// Another note begins.
    Apart,
}

#[derive(Debug, Default)]
pub(super) struct Notes {
    pub(super) list: Vec<Note>,
    pub(super) skipped: Vec<&'static str>,
}

#[derive(Debug)]
pub(super) struct Note {
    pub(super) text: String,
    pub(super) headings: Vec<String>,
    line: usize,
}

impl Note {
    /// Whether it only names other files for the client to read, as in `@AGENTS.md`.
    fn is_include(&self) -> bool {
        let is_markdown = |word| Path::new(word).extension().is_some_and(|it| it == "md");
        self.text.split_whitespace().all(|word| word.starts_with('@') && is_markdown(word))
    }
}

/// Where a file of notes lies.
#[derive(Debug, Clone)]
pub(crate) enum Home {
    /// At this path in the workspace, so that it is the same document the next time.
    Workspace(String),
    /// Elsewhere, under this name.
    Outside(String),
}

pub(crate) fn read(source: &str, home: &Home) -> Reading {
    let Notes { mut list, mut skipped } = split(source, Lines::Joined);
    let mut warnings = Vec::new();
    for Note { text, .. } in list.extract_if(.., |note| note.is_include()) {
        skipped.push("a line that includes another file");
        warnings.push(format!("it includes {}: import that too", text.replace('@', "")));
    }
    let items = list.into_iter().map(|Note { text, headings, line }| {
        let identity = match home {
            Home::Workspace(path) => Identity::Note { document: path.clone(), line },
            Home::Outside(name) => Identity::Text(format!("{name}, line {line}")),
        };
        Item { is_local: true, ..item(identity, scope(headings), [say(&text, None)]) }
    });
    Reading { items: items.collect(), skipped, warnings }
}

pub(super) fn split(source: &str, lines: Lines) -> Notes {
    // Files that were joined end to end keep their byte order marks.
    let source = source.replace('\r', "\n").replace("\n\u{feff}", "\n");
    let (source, blocks) = without_own_blocks(&source);
    let mut splitter = Splitter {
        source: &source,
        line_starts: source.match_indices('\n').map(|(at, _)| at + 1).collect(),
        ..Splitter::default()
    };
    splitter.notes.skipped.resize(blocks, "written by holo itself");
    let events = events(&source);
    let definitions = events.reference_definitions().iter();
    splitter.notes.skipped.extend(definitions.map(|_| "a line of the form `[label]: target`"));
    for (event, range) in events {
        match event {
            Event::SoftBreak | Event::HardBreak => splitter.end_line(lines),
            event => splitter.step(event, range),
        }
    }
    splitter.emit();
    splitter.end_section(HeadingLevel::H1);
    splitter.notes
}

fn events(source: &str) -> OffsetIter<'_> {
    let mut options = Options::ENABLE_TABLES;
    // Further down, or around prose, the same three dashes are rules.
    let first_word = source.trim_start().strip_prefix("---").and_then(|rest| {
        rest.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).next()
    });
    let has_front_matter = first_word.is_some_and(|word| word.ends_with(':'));
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, has_front_matter);
    Parser::new_ext(source, options).into_offset_iter()
}

/// `source` with the same line numbers, less what lies between holo's markers; and how many such blocks.
fn without_own_blocks(source: &str) -> (String, usize) {
    let (mut kept, mut from, mut begin, mut blocks) = (String::new(), 0, None, 0);
    for (event, range) in events(source) {
        let Event::Html(html) = event else { continue };
        if html.trim_start().starts_with("<!-- holo:begin ") {
            begin = Some(range.start);
        } else if html.trim() == "<!-- holo:end -->"
            && let Some(begin) = begin.take()
        {
            kept.push_str(&source[from..begin]);
            kept.extend(source[begin..range.end].matches('\n'));
            (from, blocks) = (range.end, blocks + 1);
        }
    }
    (kept + &source[from..], blocks)
}

/// Walks the events without recursion, since lists can nest to any depth.
#[derive(Default)]
struct Splitter<'a> {
    source: &'a str,
    line_starts: Vec<usize>,
    notes: Notes,
    headings: Vec<(HeadingLevel, String)>,
    /// Where the last heading starts, while no note has come under it.
    bare_heading: Option<usize>,
    /// For each open list, the words that lead into it, such as `Never:`.
    lead_ins: Vec<String>,
    /// The cells of the open table's head, and the column that is next.
    columns: Vec<String>,
    column: usize,
    /// Where the last cell ended.
    cell_end: usize,
    /// The note being gathered, and where it starts.
    text: String,
    start: usize,
    /// The part of the current line that is not in `text` yet.
    run: Option<Range<usize>>,
    /// Whether the open block is read as a whole, so that its events are passed over.
    is_verbatim: bool,
}

impl Splitter<'_> {
    fn step(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock | TagEnd::MetadataBlock(_)) => {
                self.is_verbatim = false;
            }
            _ if self.is_verbatim => {}
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => {
                self.extend(range.start..range.start);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {
                self.extend(range.end..range.end);
            }
            Event::Start(tag) => self.open(&tag, range),
            Event::End(tag) => self.close(tag, range),
            Event::Rule => self.emit(),
            _ => self.extend(range),
        }
    }

    fn open(&mut self, tag: &Tag<'_>, range: Range<usize>) {
        self.flush();
        let in_list = !self.lead_ins.is_empty();
        match tag {
            Tag::List(_) => {
                let is_shared = self.leads_in() && self.text.len() <= LEAD_IN_BYTES;
                let lead_in = if is_shared { take(&mut self.text) } else { String::new() };
                self.emit();
                self.lead_ins.push(lead_in);
            }
            Tag::MetadataBlock(_) if self.source[..range.start].trim().is_empty() => {
                self.is_verbatim = true;
                self.notes.skipped.push("front matter");
            }
            Tag::HtmlBlock if !has_words(&self.source[range.clone()]) => {
                self.is_verbatim = true;
                self.notes.skipped.push("a comment, or HTML with no text");
            }
            Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::MetadataBlock(_) => {
                self.is_verbatim = true;
                if !(in_list || self.leads_in()) {
                    self.emit();
                }
                self.push("\n", self.source[range.clone()].trim(), range.start);
            }
            Tag::Paragraph | Tag::BlockQuote(_) if in_list => {}
            Tag::TableCell => {}
            Tag::Heading { level, .. } => {
                self.emit();
                self.end_section(*level);
            }
            _ => self.emit(),
        }
    }

    fn close(&mut self, tag: TagEnd, range: Range<usize>) {
        if tag == TagEnd::TableCell {
            return self.end_cell(range);
        }
        self.flush();
        match tag {
            TagEnd::Heading(level) => {
                let title = take(&mut self.text).replace(['`', '*'], "");
                self.headings.retain(|(outer, _)| *outer < level);
                self.headings.push((level, title.trim_end_matches(':').to_owned()));
                self.bare_heading = Some(range.start);
            }
            TagEnd::List(_) => drop(self.lead_ins.pop()),
            TagEnd::TableHead => {
                self.columns = take(&mut self.text).split('\n').map(str::to_owned).collect();
                self.column = 0;
            }
            TagEnd::TableRow => {
                // The parser drops what lies beyond the head's width, as after a `|` in a command.
                let rest = self.source.get(self.cell_end..range.end).unwrap_or_default();
                let rest = rest.trim_matches(|c: char| c == '|' || c.is_whitespace());
                if !rest.is_empty() {
                    self.push(" | ", rest, range.start);
                }
                self.column = 0;
                self.emit();
            }
            TagEnd::Item => self.emit(),
            TagEnd::Table => self.columns.clear(),
            // A paragraph waits, since it may lead into what follows.
            _ => {}
        }
    }

    /// A row reads `Column: cell; Column: cell`.
    fn end_cell(&mut self, range: Range<usize>) {
        let cell = self.run.take().map_or("", |run| self.source[run].trim());
        match self.columns.get(self.column) {
            None => self.text.extend([cell, "\n"]),
            Some(_) if cell.is_empty() => {}
            Some(name) if name.is_empty() => self.push("; ", cell, range.start),
            Some(name) => self.push("; ", &format!("{name}: {cell}"), range.start),
        }
        (self.column, self.cell_end) = (self.column + 1, range.end);
    }

    /// Accounts for a heading that had nothing under it, when one of level `next` follows.
    fn end_section(&mut self, next: HeadingLevel) {
        if let Some(start) = self.bare_heading.take()
            && let Some((_, title)) = self.headings.pop_if(|(level, _)| *level >= next)
        {
            if title.split_whitespace().count() < HEADING_WORDS {
                return self.notes.skipped.push("a heading with nothing under it");
            }
            self.push("", &title, start);
            self.emit();
        }
    }

    fn end_line(&mut self, lines: Lines) {
        self.flush();
        if lines == Lines::Apart && !self.leads_in() {
            self.emit();
        }
    }

    fn leads_in(&self) -> bool {
        self.text.trim_end_matches(['*', '_']).ends_with([':', '：'])
    }

    fn extend(&mut self, to: Range<usize>) {
        let run = self.run.get_or_insert(to.clone());
        run.end = run.end.max(to.end);
    }

    fn flush(&mut self) {
        if let Some(run) = self.run.take() {
            let start = run.start;
            // A code span can run over a line break.
            for line in self.source[run].lines() {
                self.push(" ", line.trim(), start);
            }
        }
    }

    fn push(&mut self, separator: &str, text: &str, at: usize) {
        if self.text.is_empty() {
            self.start = at;
        } else {
            self.text.push_str(separator);
        }
        self.text.push_str(text);
    }

    fn emit(&mut self) {
        self.flush();
        let text = take(&mut self.text);
        if text.trim().is_empty() {
            return;
        }
        self.bare_heading = None;
        let parts = self.lead_ins.iter().chain([&text]).filter(|part| !part.is_empty());
        self.notes.list.push(Note {
            text: parts.map(String::as_str).collect::<Vec<_>>().join(" "),
            headings: self.headings.iter().map(|(_, title)| title.clone()).collect(),
            line: 1 + self.line_starts.partition_point(|&start| start <= self.start),
        });
    }
}

/// Whether some HTML has anything to read outside its tags and comments.
fn has_words(html: &str) -> bool {
    let uncommented = html.split("-->").filter_map(|part| part.split("<!--").next());
    let mut text =
        uncommented.flat_map(|part| part.split('>').filter_map(|it| it.split('<').next()));
    text.any(|text| text.contains(char::is_alphanumeric))
}

#[cfg(test)]
mod tests;
