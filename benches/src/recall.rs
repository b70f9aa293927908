//! Times the hooks that run all the time, and search by meaning, on a large ledger.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use holo_embed::{MODEL, Model, Source, Vector, install};
use holo_ledger::{Embedder, Embedding, Ledger, Workspace};
use serde_json::{Value, json};

use crate::embed::sample;
use crate::ledger::text;
use crate::measure::{Sample, Target, interleave, print_row, time};
use crate::repository::{Repository, source_path};

const ROUNDS: usize = 51;
const FILES: usize = 500;
/// So many claims cite each file. The rest cite nothing.
const CITING: usize = 20;
/// So many texts are really embedded. The others borrow their vectors, which saves minutes.
const EMBEDDED: usize = 500;

pub(crate) fn run(holo: &Path, claims: usize) -> Result<()> {
    let repository = Repository::new(holo)?;
    let files = FILES.min(claims / CITING);
    for n in 0..files {
        fs::create_dir_all(repository.path(&source_path(n)).parent().context("it has a folder")?)?;
        fs::write(repository.path(&source_path(n)), source(n, 0))?;
    }
    let notes: Vec<_> =
        (0..40).map(|n| format!("- `load_{n}()` is in `{}`.\n", source_path(n))).collect();
    fs::write(repository.path("CLAUDE.md"), notes.concat())?;
    repository.git("add .")?;
    repository.git("commit -qm files")?;
    repository.import((0..claims).map(|n| {
        let cite =
            (n < files * CITING).then(|| format!("{}::load_{}", source_path(n % files), n % files));
        json!({"text": text(n), "cite": Vec::from_iter(cite)})
    }))?;
    hooks(&repository, claims, files)?;
    search_by_meaning(&repository, claims)
}

fn source(n: usize, edits: usize) -> String {
    format!("def load_{n}():\n    return {n}\n\ndef other():\n    return {edits}\n")
}

/// A request that has four words of the `n`th claim, one of which half of all claims have.
fn request(n: usize) -> String {
    let text = text(n);
    let words: Vec<_> = text.split(' ').collect();
    format!("Why does the {} {} fail in {} for {}?", words[0], words[1], words[2], words[12])
}

fn hooks(repository: &Repository, claims: usize, files: usize) -> Result<()> {
    let found = repository.json(&["search", &text(claims - 1)])?;
    let id = found["hits"][0]["id"].as_str().context("nothing was found")?;
    let command = |event: &str, call: &Value| -> Result<_> {
        fs::write(repository.path(".git/call.json"), call.to_string())?;
        let mut command = repository.command(&["hook", event]);
        command.stdin(File::open(repository.path(".git/call.json"))?);
        Ok(command)
    };
    let compare = |name: &str, event: &str, speaks: bool, call: &dyn Fn(usize) -> Result<Value>| {
        let said = command(event, &call(ROUNDS)?)?.output()?.stdout;
        ensure!(said.is_empty() != speaks, "{name} printed {said:?}");
        let hook = |round| time(&mut command(event, &call(round)?)?);
        let samples = interleave(ROUNDS, hook, |_| repository.holo(&["show", id]))?;
        print_row(&format!("{name} at {claims}"), "`show`", samples, Target::AtMost(3.0));
        Ok(())
    };
    let tool = |name: &str, n: usize| json!({"tool_name": name, "tool_input": {"file_path": source_path(n % files)}});
    let edit = |round: usize| {
        Ok(fs::write(repository.path(&source_path(round % files)), source(round % files, 1))?)
    };

    time(&mut command("session-start", &json!({}))?)?;
    compare("`hook prompt`", "prompt", true, &|round| Ok(json!({"prompt": request(round)})))?;
    compare("`hook post-read`", "post-read", true, &|round| Ok(tool("Read", round)))?;
    compare("`hook post-edit` after an edit", "post-edit", false, &|round| {
        edit(round).map(|()| tool("Edit", round))
    })?;
    compare("`hook post-edit` after a command", "post-edit", false, &|_| {
        Ok(json!({"tool_name": "Bash", "tool_input": {"command": "make test"}}))
    })
}

fn search_by_meaning(repository: &Repository, claims: usize) -> Result<()> {
    let folder = repository.path(".git/data.d/models").join(MODEL);
    install(Source::hub(), &folder, |_, _| {})?;
    let model = Model::open(&folder)?;
    let texts: Vec<_> = (0..EMBEDDED).map(text).collect();
    let real = model.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;
    let real: Vec<_> = real.iter().map(Vector::to_bytes).collect();
    let stored: Vec<_> = real.iter().copied().cycle().take(claims).collect();
    let ledger = Ledger::open(Workspace::at(&repository.path(""))?, None)?;
    ledger.with_embedder(Arc::new(Borrowed(real))).upkeep().search_by_meaning()?;

    let mut server =
        repository.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = server.stdin.take().context("the server has no input")?;
    let mut output = BufReader::new(server.stdout.take().context("the server has no output")?);
    let mut ask = move |method: &str, params: Value| -> Result<String> {
        let line =
            format!("{}\n", json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        input.write_all(line.as_bytes())?;
        let mut reply = String::new();
        output.read_line(&mut reply)?;
        Ok(reply)
    };
    let client = json!({"name": "bench", "version": "1"});
    ask(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
    )?;
    let search = move |round| {
        let start = Instant::now();
        let reply =
            ask("tools/call", json!({"name": "search", "arguments": {"query": request(round)}}))?;
        let time = start.elapsed();
        ensure!(reply.contains(r#""semantic":true"#) && !reply.contains("no vector"), "{reply}");
        Ok(Sample { time, peak_bytes: 0 })
    };
    let scan = |round| sample(|| Ok(model.embed(&[&request(round)])?[0].similarities(&stored)));
    let samples = interleave(ROUNDS, search, scan)?;
    let name = format!("warm MCP `search` by meaning at {claims}");
    print_row(&name, "embedding the query and scanning the vectors", samples, Target::AtMost(3.0));
    ensure!(server.wait()?.success(), "the server failed");
    Ok(())
}

/// Gives each text one of a few real vectors.
struct Borrowed(Vec<Embedding>);

impl Embedder for Borrowed {
    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, String> {
        Ok(texts.iter().map(|_| self.0[fastrand::usize(..self.0.len())]).collect())
    }

    fn similarities(&self, vector: &Embedding, others: &[Embedding]) -> Vec<f32> {
        Vector::from_bytes(vector).similarities(others)
    }
}
