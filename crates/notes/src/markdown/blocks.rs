//! Cuts Markdown into a flat list of blocks: the texts, and the edges of what contains them.
//!
//! Where one text ends and the next begins decides the digests in a store, so it must not change.

use std::mem::take;
use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::front_matter;
use super::note::Lines;
use super::prose::ends_in_colon;
use super::source::LineIndex;

#[derive(Debug)]
pub(super) enum Block {
    Text(Text),
    Heading(HeadingLevel, Text),
    /// A container starts, on this line.
    Open(Container, usize),
    Close(Container),
    /// A list item starts, with its number if it has one.
    Item(Option<u64>),
    Rule,
    /// Something that is no note, and why.
    Skipped(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    List,
    Quote,
    Table,
}

/// A paragraph, a row, a code block, or all that a list item says before or after its sublist.
#[derive(Debug, Default)]
pub(super) struct Text {
    pub(super) words: String,
    pub(super) line: usize,
    /// Where in `words` the last paragraph starts. Only a list item has more than one.
    pub(super) last_paragraph: usize,
    /// Whether it is a code block or HTML, with no words that introduce it.
    pub(super) is_verbatim: bool,
    /// Whether a list starts right after it.
    pub(super) precedes_list: bool,
}

impl Block {
    pub(super) fn line(&self) -> Option<usize> {
        match self {
            Self::Text(text) | Self::Heading(_, text) => Some(text.line),
            Self::Open(_, line) => Some(*line),
            _ => None,
        }
    }
}

pub(super) fn read(source: &str, lines: Lines) -> Vec<Block> {
    let mut options = Options::ENABLE_TABLES;
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, front_matter::opens(source));
    let events = Parser::new_ext(source, options).into_offset_iter();
    let definitions = events.reference_definitions().iter();
    let blocks = definitions.map(|_| Block::Skipped("a line of the form `[label]: target`"));
    let mut reader = BlockReader {
        source,
        index: LineIndex::of(source),
        blocks: blocks.collect(),
        lists: Vec::new(),
        table: Table::default(),
        pending: PendingText::default(),
        run: None,
        in_verbatim: false,
    };
    for (event, range) in events {
        match event {
            Event::SoftBreak | Event::HardBreak => reader.end_line(lines),
            event => reader.step(event, range),
        }
    }
    reader.emit();
    reader.blocks
}

/// Walks the events without recursion, since lists can nest to any depth.
struct BlockReader<'a> {
    source: &'a str,
    index: LineIndex,
    blocks: Vec<Block>,
    /// For each open list, the number of its next item.
    lists: Vec<Option<u64>>,
    table: Table,
    pending: PendingText,
    /// The part of the current line that is not in the pending text yet.
    run: Option<Range<usize>>,
    /// Whether the open block is read as a whole, so that its events are passed over.
    in_verbatim: bool,
}

/// The text being gathered.
#[derive(Default)]
struct PendingText {
    words: String,
    start: usize,
    last_paragraph: usize,
    is_verbatim: bool,
    /// The quotes that have ended since it began. It waits, since it may lead into what follows.
    ended_quotes: usize,
}

#[derive(Default)]
struct Table {
    head: Vec<String>,
    next_column: usize,
    last_cell_end: usize,
}

impl BlockReader<'_> {
    fn step(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock | TagEnd::MetadataBlock(_)) => {
                self.in_verbatim = false;
            }
            _ if self.in_verbatim => {}
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => {
                self.extend(range.start..range.start);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {
                self.extend(range.end..range.end);
            }
            Event::Start(tag) => self.open(&tag, range),
            Event::End(TagEnd::TableCell) => self.end_cell(range),
            Event::End(tag) => self.close(tag, range),
            Event::Rule => self.emit_before(Block::Rule),
            _ => self.extend(range),
        }
    }

    fn open(&mut self, tag: &Tag<'_>, range: Range<usize>) {
        self.flush();
        let (in_list, line) = (!self.lists.is_empty(), self.index.line(range.start));
        match tag {
            Tag::List(first) => {
                self.emit_text(true);
                self.blocks.push(Block::Open(Container::List, line));
                self.lists.push(*first);
            }
            Tag::Item => {
                let number = self.lists.pop().flatten();
                self.lists.push(number.map(|number| number + 1));
                self.emit_before(Block::Item(number));
            }
            Tag::MetadataBlock(_) if self.source[..range.start].trim().is_empty() => {
                self.in_verbatim = true;
            }
            Tag::HtmlBlock if !has_words(&self.source[range.clone()]) => {
                self.in_verbatim = true;
                self.blocks.push(Block::Skipped("a comment, or HTML with no text"));
            }
            Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::MetadataBlock(_) => {
                self.in_verbatim = true;
                if !(in_list || ends_in_colon(&self.pending.words)) {
                    self.emit();
                }
                self.pending.is_verbatim |= self.pending.words.is_empty();
                self.pending.push("\n", self.source[range.clone()].trim(), range.start);
            }
            Tag::Paragraph if in_list => self.pending.last_paragraph = self.pending.words.len(),
            Tag::BlockQuote(_) if in_list => {}
            Tag::BlockQuote(_) => self.emit_before(Block::Open(Container::Quote, line)),
            Tag::Table(_) => self.emit_before(Block::Open(Container::Table, line)),
            Tag::TableCell => {}
            _ => self.emit(),
        }
    }

    fn close(&mut self, tag: TagEnd, range: Range<usize>) {
        self.flush();
        match tag {
            TagEnd::Heading(level) => {
                let (words, line) = (take(&mut self.pending).words, self.index.line(range.start));
                let title = Text { words, line, ..Text::default() };
                self.blocks.push(Block::Heading(level, title));
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.blocks.push(Block::Close(Container::List));
            }
            TagEnd::BlockQuote(_) if self.lists.is_empty() => self.pending.ended_quotes += 1,
            TagEnd::TableHead => {
                let head = take(&mut self.pending).words.split('\n').map(str::to_owned).collect();
                self.table = Table { head, ..Table::default() };
            }
            TagEnd::TableRow => {
                // The parser drops what lies beyond the head's width, as after a `|` in a command.
                let rest = self.source.get(self.table.last_cell_end..range.end).unwrap_or_default();
                let rest = rest.trim_matches(|c: char| c == '|' || c.is_whitespace());
                if !rest.is_empty() {
                    self.pending.push(" | ", rest, range.start);
                }
                self.table.next_column = 0;
                self.emit();
            }
            TagEnd::Item => self.emit(),
            TagEnd::Table => {
                self.table = Table::default();
                self.blocks.push(Block::Close(Container::Table));
            }
            _ => {}
        }
    }

    /// A row reads `Column: cell; Column: cell`.
    fn end_cell(&mut self, range: Range<usize>) {
        let cell = self.run.take().map_or("", |run| self.source[run].trim());
        match self.table.head.get(self.table.next_column) {
            None => self.pending.words.extend([cell, "\n"]),
            Some(_) if cell.is_empty() => {}
            Some(name) if name.is_empty() => self.pending.push("; ", cell, range.start),
            Some(name) => self.pending.push("; ", &format!("{name}: {cell}"), range.start),
        }
        self.table.next_column += 1;
        self.table.last_cell_end = range.end;
    }

    fn end_line(&mut self, lines: Lines) {
        self.flush();
        if lines == Lines::Apart && !ends_in_colon(&self.pending.words) {
            self.emit();
        }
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
                self.pending.push(" ", line.trim(), start);
            }
        }
    }

    fn emit_before(&mut self, block: Block) {
        self.emit();
        self.blocks.push(block);
    }

    fn emit(&mut self) {
        self.emit_text(false);
    }

    fn emit_text(&mut self, precedes_list: bool) {
        self.flush();
        let PendingText { words, start, last_paragraph, is_verbatim, ended_quotes } =
            take(&mut self.pending);
        if !words.trim().is_empty() {
            let line = self.index.line(start);
            let text = Text { words, line, last_paragraph, is_verbatim, precedes_list };
            self.blocks.push(Block::Text(text));
        }
        self.blocks.extend((0..ended_quotes).map(|_| Block::Close(Container::Quote)));
    }
}

impl PendingText {
    fn push(&mut self, separator: &str, text: &str, at: usize) {
        if self.words.is_empty() {
            self.start = at;
        } else {
            self.words.push_str(separator);
        }
        self.words.push_str(text);
    }
}

/// Whether some HTML has anything to read outside its tags and comments.
fn has_words(html: &str) -> bool {
    let uncommented = html.split("-->").filter_map(|part| part.split("<!--").next());
    let mut text =
        uncommented.flat_map(|part| part.split('>').filter_map(|piece| piece.split('<').next()));
    text.any(|text| text.contains(char::is_alphanumeric))
}
