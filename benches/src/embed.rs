//! Times the embedding model beside ONNX Runtime on the same cores, and compares their vectors.

use std::hint::black_box;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;
use std::{env, thread};

use anyhow::{Context, Result};
use fastrand::Rng;
use holo_embed::{Model, Source, Vector, install};
use serde_json::{from_value, json};

use crate::measure::{Sample, Target, interleave, met, own_peak, print_row, time};
use crate::script::Script;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/onnx_baseline.py");
const REQUIREMENTS: [&str; 3] =
    ["huggingface_hub==2.8.0", "onnxruntime==1.32.0", "tokenizers==1.0.1"];
const BASELINE: &str = "ONNX Runtime";
const QUERY: &str = "Which port does the billing service listen on in staging?";
/// Rounding to bytes alone costs about 0.0001.
const LEAST_COSINE: f64 = 0.999;

const PLAIN_WORDS: &str = "the a of to in is on we for with after before never always service \
    database migration release branch tests cache timeout retries deploys listens port staging \
    production customer invoice token expires rotated weekly Postgres 8080 config.toml queue";
const ODD_WORDS: &str = "Café naïve Ångström ŁÓDŹ İstanbul Straße ΟΔΟΣ Привет مرحبا हिन्दी ภาษาไทย \
    数据库迁移 設定ファイルが 데이터베이스 🦀 👩‍💻 ❤️ “quoted” — … ¿qué? ½ ﬁle ＡＢＣ x²≤∞ €9,99 \
    Vec<Option<&str>> parse_args(argv[1:]) getUserById https://example.com/a?b=c#d ##ing don't \
    0xDEADBEEF a\0b zero\u{200b}width soft\u{ad}hyphen e\u{301} tab\tline\r\nend no\u{a0}break";

pub(crate) fn run(shrink: usize) -> Result<()> {
    let cores = thread::available_parallelism()?.to_string();
    let mut onnx = Script::start(Command::new(python()?).args([SCRIPT, &cores]))?;
    let folder = tempfile::tempdir()?;
    let download = onnx.ask(&json!({ "download": ["model.safetensors", "vocab.txt"] }))?;
    install(Source::Folder(from_value(download)?), folder.path(), |_, _| {})?;

    let open = |_| sample(|| Model::open(folder.path()));
    let samples = interleave(9, open, |_| onnx.time(&json!({ "time": "open" })))?;
    print_row("Opening the embedding model", BASELINE, samples, Target::AtMost(2.0));

    let model = Model::open(folder.path())?;
    let sentences = texts(PLAIN_WORDS, (500 / shrink).max(1), 8..30);
    let sentences: Vec<&str> = sentences.iter().map(String::as_str).collect();
    let bulk = format!("Embedding {} sentences", sentences.len());
    for (name, texts, rounds) in [("Embedding a query", &[QUERY][..], 101), (&bulk, &sentences, 5)]
    {
        let request = json!({ "time": "embed", "texts": texts });
        let samples =
            interleave(rounds, |_| sample(|| model.embed(texts)), |_| onnx.time(&request))?;
        print_row(name, BASELINE, samples, Target::AtMost(2.0));
    }

    let query = model.embed(&[QUERY])?.remove(0);
    let stored = vec![query.to_bytes(); 100_000 / shrink];
    let scan = |_| sample(|| Ok(query.similarities(&stored)));
    let samples = interleave(31, scan, |_| sample(|| model.embed(&[QUERY])))?;
    let name = format!("Scanning {} vectors", stored.len());
    print_row(&name, "Embedding a query", samples, Target::None);

    compare_vectors(&model, &mut onnx)
}

fn compare_vectors(model: &Model, onnx: &mut Script) -> Result<()> {
    let mixed = format!("{PLAIN_WORDS} {ODD_WORDS}");
    let texts = [texts(&mixed, 290, 0..12), texts(&mixed, 10, 100..900)].concat();
    let ours = model.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;
    let theirs: Vec<Vec<f64>> = from_value(onnx.ask(&json!({ "vectors": texts }))?)?;
    let cosines = ours.iter().zip(&theirs).map(|(ours, theirs)| cosine(ours, theirs));
    let least = cosines.min_by(f64::total_cmp).context("there are no vectors")?;
    let target = format!("at least {LEAST_COSINE}: {}", met(least >= LEAST_COSINE));
    let count = texts.len();
    println!("| Least cosine over {count} texts | | | {BASELINE} | | {least:.5} | {target} |");
    Ok(())
}

fn cosine(ours: &Vector, unit: &[f64]) -> f64 {
    let values = ours.to_bytes().map(|byte| f64::from(byte.cast_signed()));
    let values = &values[..unit.len()];
    let dot = |other: &[f64]| values.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
    dot(unit) / dot(values).sqrt()
}

/// The same texts on every run, each of a number of words in `lengths`.
fn texts(words: &str, count: usize, lengths: std::ops::Range<usize>) -> Vec<String> {
    let words: Vec<&str> = words.split(' ').collect();
    let mut rng = Rng::with_seed(1);
    let text = |_| {
        let length = rng.usize(lengths.clone());
        (0..length).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ")
    };
    (0..count).map(text).collect()
}

pub(crate) fn sample<T>(work: impl FnOnce() -> Result<T, holo_embed::Error>) -> Result<Sample> {
    own_peak();
    let start = Instant::now();
    let _result = black_box(work()?);
    Ok(Sample { time: start.elapsed(), peak_bytes: own_peak() })
}

/// The interpreter of a virtual environment that is kept beside this program.
fn python() -> Result<PathBuf> {
    let venv = env::current_exe()?.with_file_name("onnx-venv");
    let python = venv.join("bin/python");
    if !python.exists() {
        time(Command::new("python3").args(["-m", "venv"]).arg(&venv))?;
    }
    time(Command::new(&python).args(["-m", "pip", "install"]).args(REQUIREMENTS))?;
    Ok(python)
}
