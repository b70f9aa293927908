//! A program that stands in for a model: the prompt on its input, the reply on its output.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::process::{self, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use holo_process::Group;
use serde_json::json;

use crate::call::Call;
use crate::error::brief;
use crate::http::MAX_WIRE_BYTES;
use crate::{Chat, Error, Listener, Model, Reply, Sampling, Settings};

const POLL: Duration = Duration::from_millis(5);
/// How long to wait for output after the exit; a daemon that left the group may hold the pipe.
const DRAIN: Duration = Duration::from_secs(2);
/// How much of the end of standard error is kept, to say why it failed.
const TAIL: usize = 4 << 10;

/// A program that is run once for each call, with no shell.
///
/// It reads [`Chat::transcript`] and prints its reply. To embed, it reads one JSON string to a
/// line and prints one array to a line. On Unix, nothing in its process group outlives the call.
#[derive(Debug, Clone)]
pub struct Command {
    line: String,
    program: String,
    args: Vec<String>,
    settings: Settings,
}

impl Command {
    /// The command in `line`, whose words are quoted as for a POSIX shell.
    pub fn new(line: &str, settings: Settings) -> Result<Self, Error> {
        let words = shell_words::split(line);
        let mut words = words.map_err(|_| Error::InvalidCommand("has an open quote"))?.into_iter();
        let program = words.next().ok_or(Error::InvalidCommand("is empty"))?;
        Ok(Self { line: line.into(), program, args: words.collect(), settings })
    }

    fn run(&self, input: String, sampling: Sampling, mut call: Call) -> Result<Reply, Error> {
        let cannot_run = |error: io::Error| Error::CannotRun {
            program: self.program.clone(),
            cause: error.to_string(),
        };
        let mut group = self.start(sampling).map_err(cannot_run)?;
        let (mut stdin, stdout, stderr) = group.take_pipes().expect("all three are piped");
        // A command may answer without reading everything.
        thread::spawn(move || stdin.write_all(input.as_bytes()));
        let (stdout, stderr) = (chunks(stdout), tail(stderr));

        let mut pending = Vec::new();
        let status = loop {
            call.go_on()?;
            match stdout.recv_timeout(POLL) {
                Ok(chunk) => call.say(&decode(&mut pending, &chunk)?)?,
                Err(mpsc::RecvTimeoutError::Disconnected) => thread::sleep(POLL),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
            }
            if let Some(status) = group.try_finish().map_err(cannot_run)? {
                break status;
            }
        };
        while let Ok(chunk) = stdout.recv_timeout(DRAIN) {
            call.go_on()?;
            call.say(&decode(&mut pending, &chunk)?)?;
        }

        if !status.success() {
            return Err(Error::CommandFailed(match stderr.recv_timeout(DRAIN) {
                Ok(last_line) => format!("{status}: {last_line}"),
                Err(_) => status.to_string(),
            }));
        }
        if !pending.is_empty() {
            return Err(not_text());
        }
        call.stop("stop");
        call.finish()
    }

    fn start(&self, sampling: Sampling) -> io::Result<Group> {
        let mut command = process::Command::new(&self.program);
        let variables = [
            ("HOLO_MODEL_SEED", sampling.seed.map(|seed| seed.to_string())),
            (
                "HOLO_MODEL_TEMPERATURE",
                sampling.temperature.map(|temperature| temperature.to_string()),
            ),
            ("HOLO_MODEL_MAX_TOKENS", sampling.max_tokens.map(|tokens| tokens.to_string())),
        ];
        command.envs(variables.into_iter().filter_map(|(name, value)| Some((name, value?))));
        command.args(&self.args).stdin(Stdio::piped());
        Group::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))
    }
}

impl Model for Command {
    fn name(&self) -> &str {
        &self.line
    }

    fn stream(&self, chat: &Chat, listener: Listener) -> Result<Reply, Error> {
        let sampling = chat.sampling.or(self.settings.sampling);
        self.run(chat.transcript(), sampling, Call::new(self.settings, listener))
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        let input = texts.iter().map(|text| json!(text).to_string() + "\n").collect();
        let settings = Settings { max_reply_bytes: MAX_WIRE_BYTES, ..self.settings };
        let mut nobody = |_: &str| ControlFlow::Continue(());
        let output = self.run(input, settings.sampling, Call::new(settings, &mut nobody))?.text;
        let vectors = serde_json::Deserializer::from_str(&output).into_iter();
        crate::embeddings(vectors.collect::<Result<_, _>>()?, texts.len())
    }
}

/// What comes out of `pipe`, as it comes.
fn chunks(mut pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, chunks) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut chunk = vec![0; 64 << 10];
        while let Ok(read @ 1..) = pipe.read(&mut chunk)
            && sender.send(chunk[..read].to_vec()).is_ok()
        {}
    });
    chunks
}

/// The last line of `pipe` once it has closed, if it had one.
fn tail(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (chunks, (sender, last_line)) = (chunks(pipe), mpsc::channel());
    thread::spawn(move || {
        let mut tail = Vec::new();
        for chunk in chunks {
            tail.extend(chunk);
            tail.drain(..tail.len().saturating_sub(TAIL));
        }
        let tail = String::from_utf8_lossy(&tail);
        tail.lines().rfind(|line| !line.trim().is_empty()).map(|line| sender.send(brief(line)))
    });
    last_line
}

/// The whole characters so far. One that `chunk` cuts in two stays `pending`.
fn decode(pending: &mut Vec<u8>, chunk: &[u8]) -> Result<String, Error> {
    pending.extend(chunk);
    let whole = match str::from_utf8(pending) {
        Ok(text) => text.len(),
        Err(error) if error.error_len().is_none() => error.valid_up_to(),
        Err(_) => return Err(not_text()),
    };
    String::from_utf8(pending.drain(..whole).collect()).map_err(|_| not_text())
}

fn not_text() -> Error {
    Error::Malformed("it is not UTF-8".into())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;
    use crate::Message;

    fn check(line: &str, prompt: &str) -> Result<String, Error> {
        Ok(Command::new(line, Settings::default())?.chat(&Chat::user(prompt))?.text)
    }

    #[test]
    fn a_lone_prompt_passes_byte_for_byte() {
        let prompt = "é€ $HOME\r\n".repeat(50_000);
        assert_eq!(check("cat", &prompt).unwrap(), prompt);
        assert_eq!(check("echo '$HOME' *", &prompt).unwrap(), "$HOME *\n");
    }

    #[test]
    fn a_conversation_is_a_transcript_and_sampling_is_in_the_environment() {
        let mut chat = Chat::new([Message::system("Be brief."), Message::user("Hello")]);
        chat.sampling.seed = Some(7);
        let command = Command::new("sh -c 'cat; echo $HOLO_MODEL_SEED'", Settings::default());
        let reply = command.unwrap().chat(&chat).unwrap();
        assert_eq!(reply.text, "[system]\nBe brief.\n\n[user]\nHello\n7\n");
    }

    #[test]
    fn each_failure_is_named() {
        for (line, code) in [
            ("", "invalid_model_command"),
            ("echo 'open", "invalid_model_command"),
            ("./no-such-program", "model_command_not_run"),
            ("yes", "reply_too_large"),
            (r"printf '\377'", "malformed_reply"),
            (r"printf 'a\303'", "malformed_reply"),
        ] {
            assert_eq!(check(line, "").unwrap_err().code(), code, "{line}");
        }
        let failed = check("sh -c 'echo half; seq 90000 >&2; echo no credit >&2; exit 4'", "");
        assert_eq!(failed, Err(Error::CommandFailed("exit status: 4: no credit".into())));
    }

    #[test]
    fn a_silent_command_can_be_cancelled_and_times_out() {
        let timeout = Duration::from_millis(50);
        let command = Command::new("sleep 600", Settings { timeout, ..Settings::default() });
        assert_eq!(command.unwrap().chat(&Chat::user("")), Err(Error::TimedOut(timeout)));
        let command = Command::new("sleep 600", Settings::default()).unwrap();
        let cancelled = command.stream(&Chat::user(""), &mut |_| ControlFlow::Break(()));
        assert_eq!(cancelled, Err(Error::Cancelled));
    }

    #[test]
    fn what_it_left_running_adds_nothing() {
        assert_eq!(check("sh -c '(sleep 1.5; echo late) & echo done'", "").unwrap(), "done\n");
    }

    #[test]
    fn embeddings_are_a_line_each() {
        let command = |line| Command::new(line, Settings::default()).unwrap();
        let lengths = command(r#"awk '{ print "[" length($0) ", 1]" }'"#);
        assert_eq!(lengths.embed(&["a", "b\nc"]).unwrap(), [[3.0, 1.0], [6.0, 1.0]]);
        for wrong in ["echo [1]", "echo [1] [1,2]", "echo [] []", "echo [1] [1e99]", "cat"] {
            assert_eq!(command(wrong).embed(&["a", "b"]).unwrap_err().code(), "malformed_reply");
        }
    }
}
