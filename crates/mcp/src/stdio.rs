//! The transport: one JSON-RPC message to a line, on standard input and output.
//!
//! `rmcp`'s own reader drops a line that it cannot parse, which leaves the client waiting for its
//! timeout. Half an emoji in a string is enough. This one answers any request whose id it can find.

use std::io::{self, BufRead, Read};

use holo_codes::ErrorCode;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage, ServerResult};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use tokio::io::{Empty, Stdout};
use tokio::sync::mpsc;

use crate::refusal::Refusal;
use crate::reply::Reply;

const MAX_REQUEST_BYTES: usize = 1 << 20;
/// A request that is too large is still read this far, since some clients put its id last.
const MAX_LINE_BYTES: u64 = 64 << 20;

pub(crate) struct Stdio {
    input: mpsc::Receiver<Line>,
    output: AsyncRwTransport<RoleServer, Empty, Stdout>,
}

enum Line {
    Message(Box<ClientJsonRpcMessage>),
    /// The answer to a request that could not be read.
    Refused(Box<ServerJsonRpcMessage>),
}

impl Stdio {
    /// Starts a thread that reads standard input to its end.
    pub(crate) fn open() -> io::Result<Self> {
        let (sender, input) = mpsc::channel(16);
        std::thread::Builder::new().spawn(move || {
            let mut stdin = io::stdin().lock();
            let lines = std::iter::from_fn(|| next_line(&mut stdin));
            lines
                .filter_map(|bytes| parse(&bytes))
                .try_for_each(|line| sender.blocking_send(line).ok())
        })?;
        Ok(Self { input, output: AsyncRwTransport::new(tokio::io::empty(), tokio::io::stdout()) })
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            match self.input.recv().await? {
                Line::Message(message) => return Some(*message),
                // As a task, the write finishes even if this future is dropped.
                Line::Refused(answer) => tokio::spawn(self.send(*answer)).await.ok()?.ok()?,
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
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

/// `None` if the line is neither a message nor something to answer.
fn parse(line: &[u8]) -> Option<Line> {
    /// The other fields are skipped, whatever their depth or escapes.
    #[derive(Deserialize)]
    struct Request {
        id: RequestId,
        method: String,
    }
    // A line that is not text may still have an id that can be read.
    let text = holo_text::decode_verbatim(line);
    let line = text.as_ref().map_or(line, |text| text.as_bytes());
    let refusal = if line.len() > MAX_REQUEST_BYTES {
        Refusal::new(ErrorCode::TooLarge, "the request is larger than the limit of 1 MiB")
    } else {
        match serde_json::from_slice(line) {
            Ok(message) => return Some(Line::Message(message)),
            Err(error) => {
                Refusal::new(ErrorCode::InvalidJson, format!("cannot read the request: {error}"))
            }
        }
    };
    let Request { id, method } = serde_json::from_slice(line).ok()?;
    Some(Line::Refused(Box::new(if method == "tools/call" {
        let result = ServerResult::CallToolResult(Reply::from(refusal).finish(None));
        ServerJsonRpcMessage::response(result, id)
    } else {
        ServerJsonRpcMessage::error(ErrorData::invalid_request(refusal.message, None), Some(id))
    })))
}
