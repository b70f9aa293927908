//! Cuts Markdown into runs of prose and blocks of code, each with what governs it.

use std::mem::take;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use super::spelling::span_of;
use super::stance::Stance;
use super::tokens::{Kind, Token};
use super::{spelling, stance, tokens};
use crate::markdown::generated_blocks;

/// A block is read in the light of this many folders that are named above it.
const MAX_FOLDERS: usize = 8;

pub(super) struct Block {
    pub(super) body: Body,
    /// What its headings and lead-ins make of everything in it.
    pub(super) stance: Stance,
    pub(super) folders: Vec<String>,
}

pub(super) enum Body {
    Prose(Vec<Token>),
    Code { language: String, range: Range<usize> },
}

/// What a heading or a lead-in says of the blocks below it.
#[derive(Clone, Default)]
struct Surroundings {
    stance: Stance,
    folders: Vec<String>,
}

pub(super) fn split(source: &str, headings: &[String]) -> Vec<Block> {
    let mut walk = Walk { source, ..Walk::default() };
    for heading in headings {
        let context =
            Surroundings::of_heading(heading, &tokens::read(heading, 0..heading.len(), &[]));
        walk.outside = walk.outside.with(&context);
    }
    // Most claims are one plain line, which needs no parser.
    if !source.contains(['\n', '`', '[', '<']) {
        walk.inline = Some(0..source.len());
        walk.end_prose();
        return walk.blocks;
    }
    let generated = generated_blocks(source);
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let events = Parser::new_ext(source, options).into_offset_iter();
    for (_, definition) in events.reference_definitions().iter() {
        let written = &source[definition.span.clone()];
        let target = written.split_once("]:").and_then(|(_, rest)| rest.split_whitespace().next());
        let link = target.map(|target| Token { kind: Kind::Link, span: span_of(source, target) });
        walk.push_prose(link.into_iter().collect());
    }
    for (event, range) in events {
        let at = generated.partition_point(|block| block.end <= range.start);
        if generated.get(at).is_none_or(|block| range.start < block.start) {
            walk.step(event, range);
        }
    }
    walk.end_prose();
    walk.blocks
}

#[derive(Default)]
struct Walk<'a> {
    source: &'a str,
    blocks: Vec<Block>,
    outside: Surroundings,
    /// Each open heading and list, with all that is above it folded in.
    headings: Vec<(HeadingLevel, Surroundings)>,
    lists: Vec<Surroundings>,
    /// What the last prose says of a list, table or code block that follows it.
    lead_in: Surroundings,
    /// The prose being gathered, and the parts of it that are not plain words.
    inline: Option<Range<usize>>,
    marked: Vec<Token>,
    /// Events that start before this have been dealt with.
    skip_to: usize,
}

impl Walk<'_> {
    fn step(&mut self, event: Event<'_>, range: Range<usize>) {
        let is_end = matches!(event, Event::End(_));
        if range.start < self.skip_to && range.end <= self.skip_to && !is_end {
            return;
        }
        match event {
            Event::Code(_) => {
                let code = self.source[range.clone()].trim_matches('`').trim();
                self.mark(Kind::Code, span_of(self.source, code));
                self.extend(range);
            }
            Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) => {
                self.link(link_type, &dest_url, range);
            }
            Event::InlineHtml(_) => match tokens::html_link(self.source, range.clone()) {
                Some(link) => {
                    self.marked.push(link);
                    self.extend(range);
                }
                None => self.pass_over(range),
            },
            Event::Start(Tag::Strikethrough) => self.pass_over(range),
            Event::Text(_) | Event::Start(Tag::Emphasis | Tag::Strong) => self.extend(range),
            Event::Start(Tag::TableCell) => {}
            Event::Start(tag) => self.open(&tag, range),
            Event::End(TagEnd::Heading(level)) => self.end_heading(level),
            Event::End(TagEnd::List(_) | TagEnd::Table) => {
                self.end_prose();
                self.lists.pop();
                self.lead_in = Surroundings::default();
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow | TagEnd::TableHead) => {
                self.end_prose();
            }
            _ => {}
        }
    }

    fn open(&mut self, tag: &Tag<'_>, range: Range<usize>) {
        self.end_prose();
        match tag {
            Tag::List(_) | Tag::Table(_) => self.lists.push(self.context().with(&self.lead_in)),
            Tag::Item => self.lead_in = Surroundings::default(),
            Tag::Heading { level, .. } => self.headings.retain(|(outer, _)| outer < level),
            Tag::CodeBlock(kind) => self.code(kind, range),
            Tag::MetadataBlock(_) => self.skip_to = range.end,
            // People wrap whole sections in tags such as `<important>`.
            Tag::HtmlBlock if !self.source[range.clone()].trim_start().starts_with("<!--") => {
                for line in self.source[range].lines() {
                    let line = span_of(self.source, line);
                    self.marked = tokens::backticked(self.source, line.clone());
                    self.marked.extend(tokens::html_link(self.source, line.clone()));
                    self.inline = Some(line);
                    self.end_prose();
                }
            }
            _ => {}
        }
    }

    fn code(&mut self, kind: &CodeBlockKind<'_>, range: Range<usize>) {
        self.skip_to = range.end;
        let text = &self.source[range];
        let (language, code) = match kind {
            CodeBlockKind::Indented => ("", text),
            CodeBlockKind::Fenced(info) => {
                let language = info.split([' ', ',', ':', '{']).next().unwrap_or_default();
                let code = &text[text.find('\n').unwrap_or(text.len())..];
                (language, code.trim_end().trim_end_matches(['`', '~']))
            }
        };
        let lead_in = take(&mut self.lead_in);
        let Surroundings { stance, folders } = self.context().with(&lead_in);
        let (language, range) = (language.to_lowercase(), span_of(self.source, code));
        self.blocks.push(Block { body: Body::Code { language, range }, stance, folders });
    }

    fn link(&mut self, kind: LinkType, target: &str, range: Range<usize>) {
        // The text of a link to another site is about that site.
        if target.contains("://") || kind == LinkType::Email {
            return self.pass_over(range);
        }
        let written = &self.source[range.clone()];
        let tail = written.rfind("](").filter(|_| kind == LinkType::Inline);
        if let Some(at) = tail.and_then(|tail| Some(tail + written[tail..].find(target)?)) {
            self.mark(Kind::Link, range.start + at..range.start + at + target.len());
        }
        self.extend(range);
    }

    fn pass_over(&mut self, range: Range<usize>) {
        self.skip_to = range.end;
        self.mark(Kind::Silent, range.clone());
        self.extend(range);
    }

    fn mark(&mut self, kind: Kind, span: Range<usize>) {
        self.marked.push(Token { kind, span });
    }

    fn extend(&mut self, to: Range<usize>) {
        let inline = self.inline.get_or_insert(to.clone());
        inline.end = inline.end.max(to.end);
    }

    fn take_tokens(&mut self) -> Option<Vec<Token>> {
        let mut marked = take(&mut self.marked);
        marked.sort_by_key(|token| token.span.start);
        Some(tokens::read(self.source, self.inline.take()?, &marked))
    }

    fn end_prose(&mut self) {
        if let Some(tokens) = self.take_tokens() {
            self.lead_in = Surroundings::of_lead_in(self.source, &tokens);
            self.push_prose(tokens);
        }
    }

    fn end_heading(&mut self, level: HeadingLevel) {
        let tokens = self.take_tokens().unwrap_or_default();
        let context = self.context().with(&Surroundings::of_heading(self.source, &tokens));
        self.push_prose(tokens);
        self.headings.push((level, context));
        self.lead_in = Surroundings::default();
    }

    fn push_prose(&mut self, tokens: Vec<Token>) {
        let Surroundings { stance, folders } = self.context().clone();
        self.blocks.push(Block { body: Body::Prose(tokens), stance, folders });
    }

    fn context(&self) -> &Surroundings {
        let heading = self.headings.last().map(|(_, context)| context);
        self.lists.last().or(heading).unwrap_or(&self.outside)
    }
}

impl Surroundings {
    fn of_heading(source: &str, tokens: &[Token]) -> Self {
        let mut folders = folders(source, tokens);
        // "Frontend" may well be `frontend/`.
        if folders.is_empty() && tokens.len() <= 3 {
            let words = tokens.iter().filter(|token| token.kind == Kind::Word);
            folders.extend(words.map(|word| word.text(source).to_lowercase()));
        }
        Self { stance: stance::of_heading(source, tokens), folders }
    }

    fn of_lead_in(source: &str, tokens: &[Token]) -> Self {
        Self { stance: stance::of_lead_in(source, tokens), folders: folders(source, tokens) }
    }

    fn with(&self, inner: &Self) -> Self {
        let folders = inner.folders.iter().chain(&self.folders).take(MAX_FOLDERS);
        Self { stance: self.stance.max(inner.stance), folders: folders.cloned().collect() }
    }
}

fn folders(source: &str, tokens: &[Token]) -> Vec<String> {
    let named = tokens.iter().rev().filter_map(|token| {
        let text = token.text(source);
        let could_be = match token.kind {
            Kind::Code => !text.contains(char::is_whitespace),
            Kind::Word => text.contains('/'),
            _ => false,
        };
        (could_be && !spelling::has_extension(text)).then(|| text.trim_matches('/').to_owned())
    });
    named.take(MAX_FOLDERS).collect()
}
