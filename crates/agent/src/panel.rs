//! Giving one packet to several models at once, and making a receipt for each reply.

use std::{panic, thread};

use holo_gates::receipt::{Receipt, ReceiptError, observe};
use holo_identity::Digest;
use holo_model::{Chat, Command, Interrupt, Model, Remote};
use holo_receipts::receipt::{Observer, Respondent};
use holo_text::credential;

/// The observers, and the one prompt that they all get.
pub struct Panel {
    observers: Vec<(Respondent, Box<dyn Model>)>,
    chat: Chat,
    packet: Digest,
    question: Option<String>,
    allows_credentials: bool,
}

/// Why a panel cannot be asked, or a reply gets no receipt.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum PanelError {
    #[error("{0} is named twice")]
    Repeated(Respondent),
    #[error("{place} seems to hold {kind}")]
    Credential { place: &'static str, kind: &'static str },
    #[error(transparent)]
    Model(#[from] holo_model::Error),
    #[error(transparent)]
    Receipt(#[from] ReceiptError),
}

impl Panel {
    /// A panel of `models` and then `commands`, whose prompt is `packet` followed by `question`.
    ///
    /// Unless it `allows_credentials`, nothing that looks like one is sent or recorded.
    pub fn new(
        models: Vec<Remote>,
        commands: Vec<Command>,
        packet: &str,
        question: Option<String>,
        allows_credentials: bool,
    ) -> Result<Self, PanelError> {
        let prompt = question
            .as_ref()
            .map_or(packet.to_owned(), |question| format!("{packet}\n\n{question}"));
        let (chat, packet) = (Chat::user(&prompt), Digest::of(packet.as_bytes()));
        let mut panel = Self { observers: Vec::new(), chat, packet, question, allows_credentials };
        for model in models {
            let (endpoint, name) = (model.endpoint().to_string(), model.name().to_owned());
            panel.add(Respondent::Model { endpoint, name }, model)?;
        }
        for command in commands {
            panel.screen("a command", command.name())?;
            panel.add(Respondent::Command(command.name().to_owned()), command)?;
        }
        panel.screen("the prompt", &prompt)?;
        Ok(panel)
    }

    /// Asks every observer at the same time, and returns what `record` makes of each outcome, in
    /// the panel's order. `record` is called as each one ends, so a slow observer delays no other.
    pub fn ask<T: Send>(
        &self,
        interrupt: &Interrupt,
        record: impl Fn(&Respondent, Result<Receipt<Observer>, PanelError>) -> T + Sync,
    ) -> Vec<T> {
        let receipt = |observer: &Respondent, model: &dyn Model| {
            let reply = model.stream(&self.chat, &mut |_| interrupt.flow())?.text;
            self.screen("the reply", &reply)?;
            Ok(observe(observer.clone(), self.packet, self.question.clone(), reply)?)
        };
        thread::scope(|scope| {
            let asked = self.observers.iter().map(|(observer, model)| {
                scope.spawn(|| record(observer, receipt(observer, &**model)))
            });
            let joined = asked.collect::<Vec<_>>().into_iter().map(thread::ScopedJoinHandle::join);
            joined.map(|outcome| outcome.unwrap_or_else(|bug| panic::resume_unwind(bug))).collect()
        })
    }

    fn add(&mut self, observer: Respondent, model: impl Model + 'static) -> Result<(), PanelError> {
        if self.observers.iter().any(|(earlier, _)| *earlier == observer) {
            return Err(PanelError::Repeated(observer));
        }
        self.observers.push((observer, Box::new(model)));
        Ok(())
    }

    fn screen(&self, place: &'static str, text: &str) -> Result<(), PanelError> {
        let found = credential::find(text).filter(|_| !self.allows_credentials);
        found.map_or(Ok(()), |kind| Err(PanelError::Credential { place, kind }))
    }
}
