//! The transport: one JSON-RPC message or batch to a line, on standard input and output.
//!
//! `rmcp`'s own reader drops a line that it cannot parse, which leaves the client waiting for its
//! timeout. Half an emoji in a string is enough. It knows no batches either. This one answers both.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};
use std::thread;

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::batches::Batches;
use crate::line::Line;

/// A request that is too large is still read this far, since some clients put its id last.
const MAX_LINE_BYTES: u64 = 64 << 20;

pub(crate) struct Stdio {
    input: mpsc::Receiver<Line>,
    /// Messages that were read, and that the server has not yet asked for.
    unread: VecDeque<ClientJsonRpcMessage>,
    batches: Batches,
    output: mpsc::UnboundedSender<Output>,
}

/// Lines to print, and who is told once they are.
type Output = (Vec<Value>, oneshot::Sender<io::Result<()>>);

impl Stdio {
    /// Starts a thread that reads standard input to its end, and one that writes standard output.
    pub(crate) fn open() -> io::Result<Self> {
        let (sender, input) = mpsc::channel(16);
        thread::Builder::new().spawn(move || {
            let mut stdin = io::stdin().lock();
            let mut lines = std::iter::from_fn(|| next_line(&mut stdin));
            lines.try_for_each(|bytes| sender.blocking_send(Line::parse(&bytes)).ok())
        })?;
        let (output, mut queue) = mpsc::unbounded_channel::<Output>();
        thread::Builder::new().spawn(move || {
            while let Some((lines, written)) = queue.blocking_recv() {
                let print = |line: &Value| io::stdout().write_all(format!("{line}\n").as_bytes());
                let _ = written.send(lines.iter().try_for_each(print));
            }
        })?;
        Ok(Self { input, unread: VecDeque::new(), batches: Batches::default(), output })
    }

    /// The lines are queued at once, so they are printed even if the future is dropped.
    fn print(&self, lines: Vec<Value>) -> impl Future<Output = io::Result<()>> + Send + use<> {
        let (written, outcome) = oneshot::channel();
        let _ = self.output.send((lines, written));
        async { outcome.await.unwrap_or_else(|_| Err(io::ErrorKind::BrokenPipe.into())) }
    }

    /// Takes in a line, and returns what can be answered at once.
    fn accept(&mut self, Line { is_batch, messages, mut refusals }: Line) -> Vec<Value> {
        if is_batch {
            let ids = messages.iter().filter_map(|message| match message {
                JsonRpcMessage::Request(request) => Some(request.id.clone()),
                _ => None,
            });
            self.batches.open(ids.collect(), std::mem::take(&mut refusals));
        }
        for id in messages.iter().filter_map(cancelled) {
            self.batches.cancel(id);
        }
        self.unread.extend(messages);
        refusals.extend(self.batches.take_complete());
        refusals
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let id = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let mut lines = Vec::from_iter(self.batches.hold(id, json!(message)));
        lines.extend(self.batches.take_complete());
        self.print(lines)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.unread.is_empty() {
            let line = self.input.recv().await?;
            let answers = self.accept(line);
            if !answers.is_empty() {
                self.print(answers).await.ok()?;
            }
        }
        self.unread.pop_front()
    }

    async fn close(&mut self) -> io::Result<()> {
        // Nothing more, but it waits for what is queued.
        self.print(Vec::new()).await
    }
}

/// The request that `message` cancels, which will then get no reply.
fn cancelled(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    let JsonRpcMessage::Notification(message) = message else { return None };
    match &message.notification {
        ClientNotification::CancelledNotification(notice) => notice.params.request_id.as_ref(),
        _ => None,
    }
}

fn next_line(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
    if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(line).filter(|line| !line.is_empty())
}
