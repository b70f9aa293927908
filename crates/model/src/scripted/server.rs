//! A server on a free loopback port that answers in whichever dialect it is asked in.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{io, thread};

use super::{Request, Step, in_turn, lock, wire};

/// A scripted model server, which stops listening when it is dropped.
///
/// Each chat takes one step. A request for embeddings takes none, and is answered with
/// [`embedding`](super::embedding).
pub struct Server {
    address: SocketAddr,
    state: Arc<State>,
}

struct State {
    script: Mutex<Script>,
    requests: Mutex<Vec<Request>>,
    stopped: AtomicBool,
}

type Script = Box<dyn FnMut(&Request) -> Step + Send>;

impl Server {
    /// Takes one step for each chat, and answers 410 once they have run out.
    pub fn new(steps: impl IntoIterator<Item = Step>) -> Self {
        let mut next = in_turn(Vec::from_iter(steps));
        Self::with(move |_| next())
    }

    /// Lets `script` choose each step, and do what else should happen during a call.
    ///
    /// # Panics
    /// If no loopback port is free.
    pub fn with(script: impl FnMut(&Request) -> Step + Send + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free port");
        let address = listener.local_addr().expect("a bound address");
        let script = Mutex::new(Box::new(script) as Script);
        let state = Arc::new(State { script, requests: Mutex::default(), stopped: false.into() });
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if shared.stopped.load(Ordering::SeqCst) {
                    return;
                }
                let state = Arc::clone(&shared);
                thread::spawn(move || serve(&stream, &state));
            }
        });
        Self { address, state }
    }

    /// Its endpoint in Ollama's dialect. Add `/v1` for the other.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// What it has been sent, in order.
    pub fn requests(&self) -> Vec<Request> {
        lock(&self.state.requests).clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.state.stopped.store(true, Ordering::SeqCst);
        // Wakes the thread that waits for a connection.
        let _ = TcpStream::connect(self.address);
    }
}

fn serve(mut stream: &TcpStream, state: &State) -> io::Result<()> {
    let request = Request::read(stream)?;
    lock(&state.requests).push(request.clone());
    let step = wire::embeddings(&request).unwrap_or_else(|| lock(&state.script)(&request));
    let (status, body) = wire::answer(&request, &step);
    let location = if (300..400).contains(&status) { "location: /api/chat\r\n" } else { "" };
    let head = format!("HTTP/1.1 {status} Scripted\r\n{location}connection: close\r\n\r\n");
    stream.write_all((head + &body).as_bytes())?;
    if let Step::Hang(_) = step {
        io::copy(&mut stream, &mut io::sink())?;
    }
    Ok(())
}
