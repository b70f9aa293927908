//! Runs a command to its end, passing its output on and digesting it.

use std::io::{Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::sync::mpsc::{RecvTimeoutError, SyncSender};
use std::time::Duration;
use std::{io, thread};

use holo_identity::Digest;
use holo_receipts::receipt::{Ending, Output};

/// How much of each stream is digested. It is held in memory until the end.
const DIGESTED_BYTES: usize = 64 << 20;

/// How long a silence after the exit ends the run; a daemon left behind may hold the pipes.
const DRAIN: Duration = Duration::from_millis(200);

#[derive(Default)]
struct Stream {
    bytes: u64,
    kept: Vec<u8>,
}

/// How it ended, and its standard output and error, both of which are copied to `echo`.
pub(super) fn run(
    command: &mut Command,
    echo: &mut dyn Write,
) -> io::Result<(Ending, [Output; 2])> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (sender, chunks) = mpsc::sync_channel(16);
    child.stdout.take().map(|pipe| forward(0, pipe, sender.clone())).transpose()?;
    child.stderr.take().map(|pipe| forward(1, pipe, sender)).transpose()?;

    let (mut streams, mut has_exited) = (<[Stream; 2]>::default(), false);
    loop {
        match chunks.recv_timeout(DRAIN) {
            Ok((stream, chunk)) => {
                // A reader that has gone away must not change the outcome.
                let _ = echo.write_all(&chunk).and_then(|()| echo.flush());
                streams[stream].add(&chunk);
            }
            Err(RecvTimeoutError::Timeout) if !has_exited => {
                has_exited = child.try_wait()?.is_some();
            }
            Err(_) => break,
        }
    }
    let output = |Stream { bytes, kept }| Output { bytes, digest: Digest::of(&kept) };
    Ok((ending(child.wait()?), streams.map(output)))
}

fn forward(
    stream: usize,
    mut pipe: impl Read + Send + 'static,
    sender: SyncSender<(usize, Vec<u8>)>,
) -> io::Result<()> {
    let pump = move || {
        let mut chunk = vec![0; 64 << 10];
        while let Ok(read @ 1..) = pipe.read(&mut chunk)
            && sender.send((stream, chunk[..read].to_vec())).is_ok()
        {}
    };
    thread::Builder::new().spawn(pump).map(drop)
}

impl Stream {
    fn add(&mut self, chunk: &[u8]) {
        self.bytes += chunk.len() as u64;
        self.kept.extend(&chunk[..chunk.len().min(DIGESTED_BYTES - self.kept.len())]);
    }
}

fn ending(status: ExitStatus) -> Ending {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Ending::Signal(signal.cast_unsigned());
    }
    Ending::Exit(status.code().map_or(u32::MAX, i32::cast_unsigned))
}
