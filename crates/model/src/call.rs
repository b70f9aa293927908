//! One call in progress: it collects the reply, passes it to the listener, and applies the limits.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::{Error, Listener, Reply, Settings, ToolCall, Usage};

/// The longest that a listener waits for a chance to cancel.
const HEARTBEAT: Duration = Duration::from_millis(100);
/// No real reply has more, and each one costs memory even when it is empty.
const MAX_CALLS: usize = 128;

pub(crate) struct Call<'a> {
    listener: Listener<'a>,
    settings: Settings,
    started: Instant,
    told: Instant,
    bytes: usize,
    reply: Reply,
    /// Why the model stopped, once it has said.
    stop: Option<String>,
}

impl<'a> Call<'a> {
    pub(crate) fn new(settings: Settings, listener: Listener<'a>) -> Self {
        let now = Instant::now();
        let reply = Reply::default();
        Self { listener, settings, started: now, told: now, bytes: 0, reply, stop: None }
    }

    /// The next item from a thread that does the reading; `None` once it has finished.
    pub(crate) fn next<T>(&mut self, items: &Receiver<T>) -> Result<Option<T>, Error> {
        loop {
            self.go_on()?;
            match items.recv_timeout(HEARTBEAT) {
                Ok(item) => return Ok(Some(item)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// Fails if the time is up or the listener cancels.
    pub(crate) fn go_on(&mut self) -> Result<(), Error> {
        if self.started.elapsed() > self.settings.timeout {
            return Err(Error::TimedOut(self.settings.timeout));
        }
        if self.told.elapsed() >= HEARTBEAT { self.tell("") } else { Ok(()) }
    }

    pub(crate) fn say(&mut self, text: &str) -> Result<(), Error> {
        self.count(text.len())?;
        self.reply.text.push_str(text);
        if text.is_empty() { Ok(()) } else { self.tell(text) }
    }

    /// Adds `piece` to the tool call at `index`, or else starts a new one with it.
    pub(crate) fn call(&mut self, index: Option<usize>, piece: ToolCall) -> Result<(), Error> {
        self.count(piece.id.len() + piece.name.len() + piece.arguments.len())?;
        let calls = &mut self.reply.calls;
        // Some servers send whole calls and number them all 0; only a first piece has a name.
        if let Some(call) =
            index.and_then(|index| calls.get_mut(index)).filter(|_| piece.name.is_empty())
        {
            call.arguments += &piece.arguments;
        } else if calls.len() < MAX_CALLS {
            calls.push(piece);
        } else {
            return Err(Error::Malformed(format!("it has more than {MAX_CALLS} tool calls")));
        }
        Ok(())
    }

    pub(crate) fn cost(&mut self, usage: Option<Usage>) {
        self.reply.usage = usage.or(self.reply.usage);
    }

    pub(crate) fn stop(&mut self, reason: &str) {
        self.stop.get_or_insert_with(|| reason.into());
    }

    /// The reply, if the model said that it is whole.
    pub(crate) fn finish(mut self) -> Result<Reply, Error> {
        match self.stop.as_deref() {
            None => return Err(Error::Interrupted("the server never marked its end".into())),
            Some("length") => return Err(Error::CutOff { partial: self.reply.text }),
            Some("content_filter") => {
                return Err(Error::Interrupted("the server's content filter stopped it".into()));
            }
            Some(_) => {}
        }
        for (index, call) in self.reply.calls.iter_mut().enumerate() {
            if call.id.is_empty() {
                call.id = format!("call_{index}");
            }
            if call.arguments.is_empty() {
                call.arguments = "{}".into();
            }
        }
        Ok(self.reply)
    }

    fn count(&mut self, bytes: usize) -> Result<(), Error> {
        self.bytes += bytes;
        let limit = self.settings.max_reply_bytes;
        if self.bytes > limit { Err(Error::TooLarge(limit)) } else { Ok(()) }
    }

    fn tell(&mut self, text: &str) -> Result<(), Error> {
        self.told = Instant::now();
        (self.listener)(text).continue_value().ok_or(Error::Cancelled)
    }
}
