//! Turns the blocks of a document into notes, each under its headings and wrappers.

use std::collections::HashSet;
use std::mem::replace;
use std::rc::Rc;

use pulldown_cmark::HeadingLevel;

use super::blocks::{Block, Text};
use super::context::{Context, LeadIn};
use super::flow::Flow;
use super::note::{Note, Notes, plain_title};
use super::prose;
use super::wrappers::Edge;

/// A heading with nothing under it is a note if it has this many words, and otherwise an empty section.
const HEADING_WORDS: usize = 3;

/// Every note repeats its headings, and an underline can make one of a whole paragraph.
const HEADING_BYTES: usize = 1000;

/// `globs` are the files that the whole document is limited to.
pub(super) fn notes(blocks: Vec<Block>, wrappers: &[(usize, Edge)], globs: &[String]) -> Notes {
    let limit = (!globs.is_empty())
        .then(|| LeadIn::exact(format!("In files matching `{}`:", globs.join("`, `"))));
    let document = Section { context: Context::default().with(&limit), ..Section::default() };
    let mut outline = Outline { section: document, ..Outline::default() };
    let mut wrappers = wrappers.iter().peekable();
    for block in blocks {
        if let Some(start) = block.line() {
            while let Some((_, edge)) = wrappers.next_if(|(line, _)| *line <= start) {
                outline.cross(edge);
            }
        }
        outline.step(block);
    }
    outline.end_section(HeadingLevel::H1);

    let Outline { mut notes, repeated, .. } = outline;
    let list = notes.list.into_iter().enumerate().filter(|(at, _)| !repeated.contains(at));
    notes.list = list.map(|(_, note)| note).collect();
    notes
}

#[derive(Default)]
struct Outline {
    notes: Notes,
    /// The notes that only introduce others, which repeat them.
    repeated: HashSet<usize>,
    section: Section,
    /// For each open wrapper, the section and the flow to return to.
    wrapped: Vec<(Section, Option<Flow>)>,
    /// The last heading, while no note has come under it.
    bare_heading: Option<Text>,
    flow: Flow,
    /// The flows around that one, outermost first.
    enclosing: Vec<Flow>,
}

#[derive(Clone, Default)]
struct Section {
    /// What the front matter and the wrappers say.
    context: Context,
    headings: Vec<Rc<Heading>>,
}

struct Heading {
    level: HeadingLevel,
    title: String,
    lead: Rc<LeadIn>,
    negates: bool,
}

impl Outline {
    fn step(&mut self, block: Block) {
        match block {
            Block::Text(text) => {
                let (context, shown) = self.flow.read(&text, self.notes.list.len());
                self.add(&context, &shown, text);
            }
            Block::Heading(level, title) => self.heading(level, title),
            Block::Open(container, _) => {
                let inner = self.flow.open(container);
                self.enclosing.push(replace(&mut self.flow, inner));
            }
            Block::Close(_) => {
                let inner = replace(&mut self.flow, self.enclosing.pop().unwrap_or_default());
                self.flow.close(inner);
            }
            Block::Item(number) => self.flow.start_item(number),
            Block::Rule => self.flow.restart(),
            Block::Skipped(reason) => self.notes.skipped.push(reason),
        }
    }

    fn heading(&mut self, level: HeadingLevel, title: Text) {
        self.end_section(level);
        let plain = plain_title(&title.words);
        let written = title.words[..title.words.floor_char_boundary(HEADING_BYTES)].to_owned();
        let (lead, negates) = (LeadIn::new(&plain, None), prose::negates(&plain));
        self.section.headings.retain(|outer| outer.level < level);
        self.section.headings.push(Rc::new(Heading { level, title: written, lead, negates }));
        self.bare_heading = Some(title);
        self.flow.restart();
    }

    /// Accounts for a heading that had nothing under it, when one of level `next` follows.
    fn end_section(&mut self, next: HeadingLevel) {
        if let Some(title) = self.bare_heading.take()
            && self.section.headings.pop_if(|last| last.level >= next).is_some()
        {
            let words = plain_title(&title.words);
            if words.split_whitespace().count() < HEADING_WORDS {
                self.notes.skipped.push("a heading with nothing under it");
            } else {
                self.add(&self.flow.context(), &words.clone(), Text { words, ..title });
            }
        }
    }

    /// Enters or leaves a wrapper. Headings and lead-ins inside one end with it.
    fn cross(&mut self, edge: &Edge) {
        let is_top_level = self.enclosing.is_empty();
        match edge {
            Edge::Open(label) => {
                self.bare_heading = None;
                let inner = is_top_level.then(|| self.flow.wrap());
                let outer = inner.map(|inner| replace(&mut self.flow, inner));
                self.wrapped.push((self.section.clone(), outer));
                self.section.context = self.section.context.with([label]);
            }
            Edge::Close => {
                self.end_section(HeadingLevel::H1);
                let Some((section, outer)) = self.wrapped.pop() else { return };
                self.section = section;
                if let Some(outer) = outer {
                    // A list can run on past the closing tag.
                    *self.enclosing.first_mut().unwrap_or(&mut self.flow) = outer;
                }
            }
        }
    }

    /// Adds a note that is `shown` so, after the section's context and the `nearer` one.
    fn add(&mut self, nearer: &Context, shown: &str, Text { words, line, .. }: Text) {
        let Section { context, headings } = &self.section;
        // A scope is not shown everywhere, and `Do` under `Do's and don'ts` lifts the negation.
        let negating = headings.iter().skip_while(|heading| !heading.negates);
        let context = context.with(negating.map(|heading| &heading.lead).chain(nearer.leads()));
        self.repeated.extend(context.leads().iter().filter_map(|lead| lead.replaces));
        self.bare_heading = None;
        self.notes.list.push(Note {
            text: context.apply(shown),
            own: words,
            former: None,
            headings: headings.iter().map(|heading| heading.title.clone()).collect(),
            line,
        });
    }
}
