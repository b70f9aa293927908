//! Reads a file as text, and writes reports and charts under `--output`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fs, io};

use holo_codes::ErrorCode;
use holo_disk::Disk;
use holo_probe::chart::{self, ChartError};
use holo_probe::{Comparison, Report};
use holo_text::plain;
use serde::Serialize;

use crate::failure::Failure;
use crate::input;
use crate::out_file::write_out;
use crate::render::DIM;

/// The directory that was asked for, if one was, and what has been written there.
pub(super) struct Files<'a> {
    dir: Option<&'a Path>,
    written: Vec<PathBuf>,
}

impl<'a> Files<'a> {
    /// Finds out now, and not after a long run, that `dir` cannot be written.
    pub(super) fn under(dir: Option<&'a Path>) -> Result<Self, Failure> {
        if let Some(dir) = dir {
            let usable = fs::create_dir_all(dir).and_then(|()| tempfile::tempfile_in(dir));
            usable.map_err(|error| Failure::unwritable(dir, &error))?;
        }
        Ok(Self { dir, written: Vec::new() })
    }

    /// An unfinished report has a name of its own, so that it never replaces a whole one.
    pub(super) fn report(&mut self, report: &Report) -> Result<(), Failure> {
        let partial = report.stopped.as_ref().map_or("", |_| ".partial");
        self.pair(&(stem(&report.signature.model_name) + partial), report, chart::signature)
    }

    pub(super) fn comparison(&mut self, comparison: &Comparison) -> Result<(), Failure> {
        self.pair("comparison", comparison, chart::comparison)
    }

    /// A line for each report that was written.
    pub(super) fn written(&self) -> String {
        let line = |path: &PathBuf| {
            format!(
                "{DIM}wrote {}, .svg and .png{DIM:#}\n",
                plain::line(&path.display().to_string())
            )
        };
        self.written.iter().map(line).collect()
    }

    fn pair<T: Serialize>(
        &mut self,
        stem: &str,
        value: &T,
        chart: fn(&T) -> Result<String, ChartError>,
    ) -> Result<(), Failure> {
        let Some(dir) = self.dir else { return Ok(()) };
        let json = dir.join(format!("{stem}.json"));
        write(&json, serde_json::to_string_pretty(value).map(|text| text + "\n"))?;
        let svg = write(&json.with_extension("svg"), chart(value))?;
        write(&json.with_extension("png"), chart::png(&svg))?;
        self.written.push(json);
        Ok(())
    }
}

/// A file, or standard input for `-`, as UTF-8 with `\n` line ends.
pub(super) fn read(path: &Path) -> Result<String, Failure> {
    let (bytes, name) = (input::large_document(path)?, path.display());
    match holo_text::decode(&bytes) {
        Ok(text) if !text.contains('\0') => {
            // Files that were joined with `cat` have a byte order mark at the start of a later line.
            let lines =
                text.split(['\r', '\n']).flat_map(|line| holo_text::decode(line.as_bytes()));
            Ok(lines.collect::<Vec<_>>().join("\n"))
        }
        _ => {
            let message = format!("{name} holds a NUL, or is neither UTF-8 nor marked as UTF-16");
            Err(Failure::bad_input(ErrorCode::InvalidUtf8, message)
                .with_hint("save it as UTF-8 text"))
        }
    }
}

/// Returns the `content`, for what is made from it.
fn write<T: AsRef<[u8]>>(
    path: &Path,
    content: Result<T, impl Error + Send + Sync + 'static>,
) -> Result<T, Failure> {
    let content = content.map_err(|error| Failure::unwritable(path, &io::Error::other(error)))?;
    write_out(&Disk::default(), path, content.as_ref())?;
    Ok(content)
}

/// A model's name as a file's, which stays in its directory and within any system's limit.
fn stem(name: &str) -> String {
    let words =
        name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").chars().take(56).collect();
    if stem.is_empty() { "model".into() } else { stem }
}
