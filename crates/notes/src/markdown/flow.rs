//! Follows which labels, lead-ins and parent items are in force along a run of blocks.

use std::mem::take;
use std::rc::Rc;

use super::blocks::{Container, Text};
use super::context::{Context, LeadIn};
use super::prose;

/// The blocks at one depth: those of the document, or of one list, quote, table or wrapper.
#[derive(Default)]
pub(super) struct Flow {
    container: Option<Container>,
    inherited: Context,
    /// What introduces a series of labels.
    preamble: Option<Rc<LeadIn>>,
    /// A bold label, which serves as a heading.
    label: Option<Rc<LeadIn>>,
    /// Whether prose came right after the label. If not, the next prose is no longer under it.
    label_has_prose: bool,
    /// The paragraph or item that governs the blocks right after it.
    lead_in: Option<Rc<LeadIn>>,
    /// A second lead-in, under that one.
    inner_lead_in: Option<Rc<LeadIn>>,
    last: Last,
}

/// What the flow has just been through.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Last {
    #[default]
    Block,
    Label,
    /// Prose that ends in a colon.
    Colon,
    /// Prose that speaks of what follows.
    Pointer,
    Prose,
    /// The start of a list item, with its number.
    Bullet(Option<u64>),
}

impl Flow {
    pub(super) fn context(&self) -> Context {
        let own = [&self.preamble, &self.label, &self.lead_in, &self.inner_lead_in];
        self.inherited.with(own.into_iter().flatten())
    }

    /// Moves past `text`, which becomes the note number `note`. Returns what governs it, and its
    /// words with their step number.
    pub(super) fn read(&mut self, text: &Text, note: usize) -> (Context, String) {
        let words = text.words.as_str();
        let shown = match self.last {
            Last::Bullet(Some(number)) => format!("{number}. {words}"),
            _ => words.to_owned(),
        };
        let lead = || LeadIn::new(&shown, prose::only_introduces(words).then_some(note));
        let context = match self.container {
            Some(Container::List) => {
                let context = self.item(text, lead());
                if text.precedes_list && text.last_paragraph > 0 && self.inner_lead_in.is_none() {
                    // The last paragraph leads into this sublist only, and not into a later one.
                    let (start, last) =
                        shown.split_at(shown.len() - words.len() + text.last_paragraph);
                    self.lead_in = Some(LeadIn::new(start, None));
                    self.inner_lead_in = Some(LeadIn::new(last.trim_start(), None));
                }
                context
            }
            Some(Container::Table) => self.block(),
            _ if text.is_verbatim => self.block(),
            _ if prose::is_label(words) => self.label(lead()),
            _ => self.paragraph(words, lead()),
        };
        (context, shown)
    }

    pub(super) fn start_item(&mut self, number: Option<u64>) {
        self.end_lead_ins();
        self.last = Last::Bullet(number);
    }

    /// The flow inside a container that starts here.
    pub(super) fn open(&self, container: Container) -> Self {
        Self { container: Some(container), inherited: self.context(), ..Self::default() }
    }

    /// Moves past a container, whose flow was `inner`.
    pub(super) fn close(&mut self, inner: Self) {
        self.last = Last::Block;
        if self.container == Some(Container::List) {
            return;
        }
        if matches!(inner.last, Last::Colon | Last::Label) {
            // What a last item or a quote announces often follows without being nested in it.
            self.inner_lead_in = inner.inner_lead_in.or(inner.lead_in).or(inner.label);
        } else if inner.container == Some(Container::List) {
            // Then the list that it interrupted goes on. Any other list is a new thought.
            if self.inner_lead_in.take().is_none() {
                self.lead_in = None;
            }
        }
    }

    /// Moves past a wrapper, and returns the flow inside it.
    pub(super) fn wrap(&mut self) -> Self {
        match self.last {
            Last::Label | Last::Colon | Last::Pointer => {}
            _ if self.label_has_prose => self.end_lead_ins(),
            _ => self.restart(),
        }
        let inner = Self { inherited: self.context(), ..Self::default() };
        self.end_lead_ins();
        self.last = Last::Block;
        inner
    }

    /// Ends all that began in this flow, as a heading or a rule does.
    pub(super) fn restart(&mut self) {
        let (container, inherited) = (self.container, take(&mut self.inherited));
        *self = Self { container, inherited, ..Self::default() };
    }

    fn block(&mut self) -> Context {
        self.last = Last::Block;
        self.context()
    }

    fn label(&mut self, lead: Rc<LeadIn>) -> Context {
        let previous = self.label.take();
        match self.last {
            Last::Label => self.preamble = previous,
            Last::Colon | Last::Pointer => self.preamble = self.lead_in.take(),
            _ => {}
        }
        self.end_lead_ins();
        let context = self.context();
        (self.label, self.label_has_prose, self.last) = (Some(lead), false, Last::Label);
        context
    }

    fn paragraph(&mut self, words: &str, lead: Rc<LeadIn>) -> Context {
        self.label_has_prose |= self.last == Last::Label;
        if !self.label_has_prose {
            (self.preamble, self.label) = (None, None);
        }
        // After `Never do this:` comes what is meant, even if it is a paragraph.
        let nearest = self.inner_lead_in.take().or(self.lead_in.take());
        self.lead_in = nearest.filter(|_| self.last == Last::Colon);

        let context = self.context();
        self.last = Last::Prose;
        if prose::leads_in(words) {
            self.add_lead_in(words, lead);
        }
        context
    }

    /// An item governs all that is nested in it. With nothing nested, `Never:` governs the next items.
    fn item(&mut self, text: &Text, lead: Rc<LeadIn>) -> Context {
        let words = text.words.as_str();
        let is_first = matches!(self.last, Last::Bullet(_));
        let is_open = prose::ends_in_colon(words) || prose::is_polarity(words);
        if is_first && (is_open || prose::is_label(words)) {
            self.label = None;
        }
        // `Always:` ends a `Never:` in the same item, rather than standing under it.
        self.lead_in.take_if(|first| first.is_polarity() && prose::is_polarity(words));
        self.inner_lead_in = None;

        let context = self.context();
        self.last = Last::Prose;
        if is_first && is_open && !text.precedes_list {
            (self.label, self.last) = (Some(lead), Last::Label);
        } else if is_first || prose::leads_in(words) {
            self.add_lead_in(words, lead);
        }
        context
    }

    fn add_lead_in(&mut self, words: &str, lead: Rc<LeadIn>) {
        let slot = if self.lead_in.is_none() { &mut self.lead_in } else { &mut self.inner_lead_in };
        *slot = Some(lead);
        if prose::ends_in_colon(words) {
            self.last = Last::Colon;
        } else if prose::is_label(words) {
            self.last = Last::Label;
        } else if prose::points_ahead(words) {
            self.last = Last::Pointer;
        }
    }

    fn end_lead_ins(&mut self) {
        (self.lead_in, self.inner_lead_in) = (None, None);
    }
}
