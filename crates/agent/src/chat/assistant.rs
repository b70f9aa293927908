//! Running one turn of a chat: search the claims, let the model answer or call tools, save the answer.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fmt, mem, thread};

use holo_cycle::{Catalog, Code, Dispatched, Root, Stop};
use holo_model::{Chat, Message, Model, Reply, Tool};
use holo_text::credential;
use holo_text::plain::clip;
use jiff::Timestamp;
use serde_json::json;

use super::conversation::Conversation;
use super::cycles::{LedgerPosition, Round, SaveTurn};
use super::error::Error;
use super::tools::{Tools, catalog};
use super::turn::{ClaimCache, SavedSource, Step, Turn};
use super::{MAX_OUTPUT_CHARS, MAX_QUESTION_BYTES, prompt, reply};
use crate::host::{self, Engine};
use crate::privacy::quotes_ignored_file;

const MAX_ROUNDS: usize = 4;
const MAX_CALLS: usize = 8;

/// How often a turn that waits for another looks again.
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// A model, and what it may be told.
pub struct Assistant {
    model: Box<dyn Model>,
    /// Until its server refuses them.
    takes_tools: AtomicBool,
    sees_private: bool,
    allows_credentials: bool,
}

/// What happens during a turn.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// Nothing yet. This is only a chance to cancel.
    Idle,
    /// Another turn of this conversation has to end first.
    Waiting,
    /// The next piece of the answer. It counts only if the turn succeeds.
    Text(&'a str),
    /// The model called a tool.
    Step(&'a Step),
}

/// Is told each event, and cancels the turn by breaking.
pub type Listener<'a> = &'a mut dyn FnMut(Event<'_>) -> ControlFlow<()>;

/// A turn under way.
struct Exchange<'a> {
    assistant: &'a Assistant,
    listener: Listener<'a>,
    tools: Tools<'a>,
    catalog: Catalog,
    /// Earlier turns. They are dropped if the prompt does not fit.
    history: Vec<Message>,
    /// This turn, as the model sees it.
    messages: Vec<Message>,
    output_chars: usize,
    turn: Turn<SavedSource>,
}

impl Assistant {
    /// An assistant that sees no private note.
    pub fn new(model: Box<dyn Model>) -> Self {
        Self { model, takes_tools: true.into(), sees_private: false, allows_credentials: false }
    }

    /// Chooses whether the model may be sent private notes, and the values in ignored files that
    /// claims cite.
    pub fn seeing_private(self, sees_private: bool) -> Self {
        Self { sees_private, ..self }
    }

    /// Chooses whether a turn may hold what looks like a credential. Only a person should allow it.
    pub fn allowing_credentials(self, allows_credentials: bool) -> Self {
        Self { allows_credentials, ..self }
    }

    /// The model's name.
    pub fn name(&self) -> &str {
        self.model.name()
    }

    /// Takes one turn. Its answer is durable once this returns, and a failure keeps none of it.
    pub fn ask(
        &self,
        conversation: &Conversation,
        question: &str,
        listener: Listener,
    ) -> Result<Turn, Error> {
        let question = question.trim();
        match question.len() {
            0 => return Err(Error::Empty),
            1..=MAX_QUESTION_BYTES => self.screen("question", question)?,
            _ => return Err(Error::LongQuestion),
        }
        let mut engine = wait_for(conversation, listener)?;
        let outcome = self.take_turn(&mut engine, conversation, question, listener);
        // The caller learns of a halt, so its debt is settled too. If this fails, the outcome
        // still stands, and the next boot recovers.
        let _ = engine.run(&mut Root::new().settling()).and_then(|_| engine.stop());
        outcome
    }

    fn take_turn(
        &self,
        engine: &mut Engine,
        conversation: &Conversation,
        question: &str,
        listener: Listener,
    ) -> Result<Turn, Error> {
        let snapshot = conversation.ledger.store().read()?;
        let (began, earlier) = (LedgerPosition::of(&snapshot), conversation.read(&snapshot)?);
        drop(snapshot);
        if earlier.is_private() && !self.sees_private {
            return Err(Error::Private);
        }
        let shareable = conversation.ledger.shareable();
        let mut tools =
            Tools::new(if self.sees_private { conversation.ledger } else { &shareable });
        let found =
            tools.prime(question, earlier.turns.last().map_or(&[], |turn| &turn.sources))?;
        let exchange = Exchange {
            assistant: self,
            listener,
            tools,
            catalog: catalog(),
            history: prompt::history(&earlier.turns),
            messages: vec![prompt::question(question, &found)],
            output_chars: 0,
            turn: unanswered(question),
        };
        let mut turn = exchange.run(engine)?;
        self.screen("answer", &turn.answer)?;
        self.screen("answer", &json!([turn.drafts, turn.steps]).to_string())?;

        let shown = ClaimCache::new(conversation.ledger).show(turn.clone())?;
        if self.sees_private {
            // The answer may repeat an ignored value, so later turns have to ask for it too.
            let mut unshared = conversation.ledger.workspace().unshared();
            let mut claims = shown.sources.iter().map(|source| &source.claim);
            if claims.any(|claim| quotes_ignored_file(claim, &mut unshared)) {
                turn.sources.iter_mut().for_each(|seen| seen.private = true);
            }
        }
        tell(listener, Event::Idle)?;
        let mut save = SaveTurn { conversation, began, turn, is_kept: false };
        let ran = engine.run(&mut save);
        if !save.is_kept {
            ran?.result?;
        }
        Ok(Turn { ledger_changed: save.turn.ledger_changed, ..shown })
    }

    fn screen(&self, place: &'static str, text: &str) -> Result<(), Error> {
        let found = credential::find(text).filter(|_| !self.allows_credentials);
        found.map_or(Ok(()), |kind| Err(Error::Credential { place, kind }))
    }
}

impl Exchange<'_> {
    fn run(mut self, engine: &mut Engine) -> Result<Turn<SavedSource>, Error> {
        let mut has_finished = false;
        for rounds_left in (0..MAX_ROUNDS).rev() {
            let may_call = rounds_left > 0 && self.calls() < MAX_CALLS;
            let mut round = Round { ask: || self.hear(may_call), reply: Reply::default() };
            engine.run(&mut round)?.result?;
            let reply = round.reply;
            let (asked, written) = (reply.calls.clone(), reply::split(&reply.text).calls);
            has_finished = asked.is_empty() && written.is_empty();
            if has_finished {
                break;
            }
            self.messages.push(reply.into());
            for call in asked {
                let json = json!({"name": call.name, "arguments": call.arguments}).to_string();
                let result = self.dispatch(engine, &json)?;
                self.messages.push(Message::result(&call, result));
            }
            // Servers take a tool's message only after a call that they recognised.
            for json in written {
                let result = self.dispatch(engine, &json)?;
                self.messages.push(Message::user(format!("The result of your call:\n{result}")));
            }
        }
        // The words around a call only announce it.
        if (!has_finished || self.turn.answer.is_empty()) && self.tools.drafts.is_empty() {
            return Err(Error::NoAnswer);
        }
        let unknown_ids = self.tools.resolve(&self.turn.answer)?;
        let Tools { drafts, seen: sources, .. } = self.tools;
        Ok(Turn { drafts, sources, unknown_ids, time: Timestamp::now(), ..self.turn })
    }

    /// The model's next reply. What its server will not take is left out, and it is asked again.
    fn hear(&mut self, may_call: bool) -> Result<Reply, Error> {
        let takes_tools = &self.assistant.takes_tools;
        loop {
            let talk = self.history.iter().chain(&self.messages).cloned();
            let mut chat =
                Chat::new([Message::system(prompt::INSTRUCTIONS)].into_iter().chain(talk));
            if may_call && takes_tools.load(Ordering::Relaxed) {
                chat.tools = self.catalog.tools().iter().map(declared).collect();
            }
            match self.stream(&chat) {
                Err(Error::Model(error)) if !chat.tools.is_empty() && refuses_tools(&error) => {
                    takes_tools.store(false, Ordering::Relaxed);
                }
                Err(Error::Model(holo_model::Error::PromptTooLong(_)))
                    if !self.history.is_empty() =>
                {
                    self.history.clear();
                }
                outcome => return outcome,
            }
        }
    }

    /// Calls the model, and passes on its prose as soon as that cannot be the start of a call.
    fn stream(&mut self, chat: &Chat) -> Result<Reply, Error> {
        let (mut heard, mut told) = (String::new(), 0);
        let model = &self.assistant.model;
        let reply = model.stream(chat, &mut |piece| {
            self.output_chars += piece.chars().count();
            if self.output_chars > MAX_OUTPUT_CHARS {
                return ControlFlow::Break(());
            }
            heard.push_str(piece);
            self.say(reply::settled(&heard), &mut told)
        });
        if self.output_chars > MAX_OUTPUT_CHARS {
            return Err(Error::LongAnswer);
        }
        let reply = reply?;
        unless_cancelled(self.say(&reply::split(&reply.text).prose, &mut told))?;
        Ok(reply)
    }

    /// Adds to the answer whatever of one reply's `prose` lies beyond the bytes already `told`.
    fn say(&mut self, prose: &str, told: &mut usize) -> ControlFlow<()> {
        let Some(new) = prose.get(*told..).filter(|new| !new.is_empty()) else {
            return (self.listener)(Event::Idle);
        };
        let (answer, is_first) = (&mut self.turn.answer, mem::replace(told, prose.len()) == 0);
        let start = answer.len();
        answer.extend([if is_first && start > 0 { "\n\n" } else { "" }, new]);
        (self.listener)(Event::Text(&answer[start..]))
    }

    /// Runs a call if the catalog admits it, and returns what the model is to be told.
    fn dispatch(&mut self, engine: &mut Engine, json: &str) -> Result<String, Error> {
        let dispatched = if self.calls() < MAX_CALLS {
            engine.dispatch(&self.catalog, json, &mut self.tools)?
        } else {
            let refusal = Code::LimitReached.because(format!("a turn has {MAX_CALLS} calls"));
            Dispatched { receipt: None, result: Err(refusal.into()) }
        };
        let (told, error) = match dispatched.result {
            Ok(effect) => (effect.reply.as_str().unwrap_or_default().to_owned(), None),
            // The ledger failed, and no other call would fare better.
            Err(Stop::Halted(halt)) if halt.error.is::<Error>() => {
                return Err(Stop::Halted(halt).into());
            }
            Err(ref stop) => (dispatched.for_model().to_string(), Some(stop.to_string())),
        };
        match dispatched.receipt {
            Some(receipt) => {
                let about = clip(&mem::take(&mut self.tools.about), 80);
                let step =
                    Step { about, error: error.map(|error| clip(&error, 200)), tool: receipt.kind };
                tell(self.listener, Event::Step(&step))?;
                self.turn.steps.push(step);
            }
            None => self.turn.refused_calls += 1,
        }
        Ok(told)
    }

    fn calls(&self) -> usize {
        self.turn.steps.len() + self.turn.refused_calls
    }
}

impl fmt::Debug for Assistant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Assistant").field(&self.name()).finish()
    }
}

/// The conversation's engine. Holding it is what makes turns come one at a time.
fn wait_for(conversation: &Conversation, listener: Listener) -> Result<Engine, Error> {
    let mut event = Event::Waiting;
    loop {
        match conversation.home.open() {
            Err(host::Error::Busy(_)) => tell(listener, mem::replace(&mut event, Event::Idle))?,
            opened => return Ok(opened?),
        }
        thread::sleep(RETRY_INTERVAL);
    }
}

fn unanswered(question: &str) -> Turn<SavedSource> {
    Turn {
        answer: String::new(),
        drafts: Vec::new(),
        ledger_changed: false,
        question: question.into(),
        refused_calls: 0,
        sources: Vec::new(),
        steps: Vec::new(),
        time: Timestamp::UNIX_EPOCH,
        unknown_ids: Vec::new(),
    }
}

fn declared(tool: &holo_cycle::Tool) -> Tool {
    let (name, description) = (tool.name.into(), tool.description.into());
    Tool { name, description, parameters: tool.arguments.schema() }
}

/// Ollama says that the model lacks them; other servers, that they were started without.
fn refuses_tools(error: &holo_model::Error) -> bool {
    match error {
        holo_model::Error::Unsupported(_) => true,
        holo_model::Error::Server { message, .. } => message.to_lowercase().contains("tool"),
        _ => false,
    }
}

fn tell(listener: Listener, event: Event<'_>) -> Result<(), Error> {
    unless_cancelled(listener(event))
}

fn unless_cancelled(flow: ControlFlow<()>) -> Result<(), Error> {
    flow.continue_value().ok_or(holo_model::Error::Cancelled.into())
}
