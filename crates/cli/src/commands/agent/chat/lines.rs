//! Standard input, a line at a time. A thread reads it, so that waiting can end on Ctrl-C.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use holo_agent::chat::{Error, MAX_QUESTION_BYTES};
use holo_model::Interrupt;

use crate::failure::Failure;

/// Room for the longest question with every byte escaped as JSON, and for what surrounds it.
const MAX_LINE_BYTES: usize = 8 * MAX_QUESTION_BYTES;

/// The lines that are not blank, until the input ends or the process is asked to stop.
pub(crate) struct Lines {
    lines: Receiver<Result<String, Failure>>,
    interrupt: Interrupt,
}

impl Lines {
    pub(crate) fn new(interrupt: Interrupt) -> Self {
        let (sender, lines) = sync_channel(0);
        thread::spawn(move || {
            let mut input = holo_text::Reader::new(io::stdin());
            loop {
                match line(&mut input) {
                    Ok(None) => return Ok(()),
                    Ok(Some(line)) => sender.send(line)?,
                    Err(error) => {
                        let failure = Failure::unreadable(Path::new("standard input"), &error);
                        return sender.send(Err(failure.with_hint("give it UTF-8 or UTF-16")));
                    }
                }
            }
        });
        Self { lines, interrupt }
    }
}

impl Iterator for Lines {
    type Item = Result<String, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.interrupt.flow().is_continue() {
            match self.lines.recv_timeout(Duration::from_millis(100)) {
                Ok(Ok(line)) if line.trim().is_empty() => {}
                Ok(line) => return Some(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        None
    }
}

/// The next line. One that is too long is passed over without being held.
fn line(input: &mut impl BufRead) -> io::Result<Option<Result<String, Failure>>> {
    let mut bytes = Vec::new();
    let read = input.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes)?;
    if read == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Err(Error::LongQuestion.into())));
    }
    let line = String::from_utf8(bytes).map_err(io::Error::other)?;
    Ok((read > 0).then_some(Ok(line)))
}
