//! A real Ollama server on a free loopback port, with small models that are imported once.
#![cfg(unix)]

mod import;
mod tools;

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use ureq::Agent;

/// `SmolLM2-135M-Instruct`: quick, for testing a protocol.
pub const TINY: &str = "smol135";
/// `SmolLM2-360M-Instruct`.
pub const SMALL: &str = "smol360";
/// [`SMALL`] with a template for tools, without which Ollama refuses them.
pub const TOOLS: &str = "smol360-tools";
/// `all-MiniLM-L6-v2`, for embeddings.
pub const EMBEDDER: &str = "minilm";

/// A running server, which is stopped when this is dropped.
pub struct Ollama {
    server: Child,
    url: String,
    agent: Agent,
}

impl Ollama {
    /// Starts a server on the models in `cache`, and first fetches whatever is not there yet.
    pub fn start(cache: &Path) -> Result<Self> {
        fs::create_dir_all(cache)?;
        // A server that starts deletes the files of an import that is still under way.
        let lock = File::create(cache.join("lock"))?;
        lock.lock()?;

        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let log = cache.join("ollama.log");
        let server = Command::new(tools::ollama(cache)?)
            .arg("serve")
            .env("HOME", cache)
            .env("OLLAMA_HOST", address.to_string())
            .env("OLLAMA_MODELS", cache.join("store"))
            .env("OLLAMA_NO_CLOUD", "1")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(&log)?)
            .spawn()?;
        let agent = Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let mut ollama = Self { server, url: format!("http://{address}"), agent };

        let started = Instant::now();
        while ollama.agent.get(&ollama.url).call().is_err() {
            let may_start =
                ollama.server.try_wait()?.is_none() && started.elapsed().as_secs() < 120;
            ensure!(may_start, "ollama did not start; see {}", log.display());
            thread::sleep(Duration::from_millis(50));
        }
        ollama.import_missing(cache)?;
        Ok(ollama)
    }

    /// Its endpoint. Add `/v1` for the OpenAI-compatible API.
    pub fn url(&self) -> &str {
        &self.url
    }
}

impl Drop for Ollama {
    fn drop(&mut self) {
        if let Ok(None) = self.server.try_wait() {
            // Unlike a kill, this lets it stop the processes that run its models.
            let _ = kill_process(Pid::from_child(&self.server), Signal::TERM);
            let _ = self.server.wait();
        }
    }
}
