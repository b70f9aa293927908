//! A chat turn as text. The model's lines start with a bar, so that they cannot pass for holo's.

use std::mem;

use holo_agent::chat::{Change, Event, MAIN, NamedDraft, Source, Step, Turn};
use holo_text::plain::line;

use crate::render::{self, BOLD, DIM, YELLOW, counted, details, hint, notes};

/// Prints events as they come.
#[derive(Default)]
pub(crate) struct Stream {
    is_mid_line: bool,
}

impl Stream {
    pub(crate) fn show(&mut self, event: Event<'_>) -> String {
        match event {
            Event::Idle => String::new(),
            Event::Waiting => self.aside("waiting for another turn of this conversation"),
            Event::Step(Step { tool, about, error, .. }) => {
                let error = error.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
                self.aside(&format!("{}{error}", format!("{tool} {about}").trim_end()))
            }
            Event::Text(text) => {
                text.split_inclusive('\n').map(|piece| self.words(piece)).collect()
            }
        }
    }

    pub(crate) fn end_line(&mut self) -> &'static str {
        if mem::take(&mut self.is_mid_line) { "\n" } else { "" }
    }

    fn words(&mut self, piece: &str) -> String {
        let (words, end) = piece.strip_suffix('\n').map_or((piece, ""), |words| (words, "\n"));
        let was_mid_line = mem::replace(&mut self.is_mid_line, end.is_empty());
        let bar = if was_mid_line { String::new() } else { format!("{DIM}│{DIM:#} ") };
        bar + &line(&words.replace('\t', "    ").replace('\r', "")) + end
    }

    fn aside(&mut self, text: &str) -> String {
        format!("{}{DIM}({}){DIM:#}\n", self.end_line(), line(text))
    }
}

/// What follows an answer: its claims, its drafts, and what to beware of.
pub(crate) fn grounds(conversation: &str, turn: &Turn) -> String {
    let (cited, given): (Vec<_>, Vec<_>) = turn.sources.iter().partition(|source| source.cited);
    let mut text = sources("Cited", &cited) + &sources("Given to the model", &given);
    text.extend(turn.drafts.iter().map(|drafted| draft(conversation, drafted)));

    let unknown = turn.unknown_ids.iter();
    let mut warnings: Vec<_> =
        unknown.map(|id| format!("it cites {id}, which is no claim")).collect();
    if turn.sources.is_empty() && turn.drafts.is_empty() {
        warnings.push("no claim stands behind this answer".into());
    }
    if turn.refused_calls > 0 {
        warnings.push(counted(turn.refused_calls, "call was refused", "calls were refused"));
    }
    if turn.ledger_changed {
        warnings.push("the ledger changed during this turn, so the answer may be behind".into());
    }
    text + &notes(&warnings) + "\n"
}

pub(crate) fn history(conversation: &str, turns: &[Turn]) -> String {
    if turns.is_empty() {
        return format!("Nothing has been asked in the conversation {conversation}.\n");
    }
    let whole = |turn: &Turn| {
        let mut stream = Stream::default();
        let events = turn.steps.iter().map(Event::Step).chain([Event::Text(&turn.answer)]);
        let said: String = events.map(|event| stream.show(event)).collect();
        let (question, end) = (line(&turn.question), stream.end_line());
        format!("{BOLD}> {question}{BOLD:#}\n{said}{end}{}", grounds(conversation, turn))
    };
    turns.iter().map(whole).collect()
}

fn sources(heading: &str, sources: &[&Source]) -> String {
    let row = |source: &&Source| {
        let changed = source.changed.then(|| "this has changed since the model saw it".to_owned());
        render::row(&source.claim) + &details(changed)
    };
    let rows: String = sources.iter().map(row).collect();
    if rows.is_empty() { rows } else { format!("{DIM}{heading}:{DIM:#}\n{rows}") }
}

fn draft(conversation: &str, NamedDraft { draft, id, .. }: &NamedDraft) -> String {
    let (text, cite, mut lines) = match draft.changes() {
        [Change::Note { text, cite, .. }] => (text, cite, Vec::new()),
        [Change::Correction { target, text, reason, cite, .. }] => {
            let why = vec![format!("corrects {:.8}", target.version), format!("because: {reason}")];
            (text, cite, why)
        }
        // A model drafts nothing else.
        _ => return String::new(),
    };
    lines.extend(cite.iter().map(|cite| format!("cites {cite}")));
    let named = if conversation == MAIN { String::new() } else { format!("-c={conversation} ") };
    format!("{YELLOW}{}{YELLOW:#} {:<11} {}\n", line(id), "draft", line(text))
        + &details(lines)
        + &hint(&format!("to write it, run `holo chat {named}--draft {id} | holo apply -`"))
}
