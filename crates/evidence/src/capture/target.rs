//! Parses what a person types to name evidence: `path`, `path:10-14`, `path::Type.method` or
//! `path#a.b[0]`.

use std::path::Path;

use holo_receipts::WorkspacePath;

use crate::files::Entry;
use crate::{Error, Workspace};

/// Bounds the look-ups that text full of `:` or `#` can cause.
const MAX_SPLITS: usize = 16;

pub(crate) struct Target<'a> {
    pub(crate) path: WorkspacePath,
    pub(crate) entry: Entry,
    pub(crate) selector: Selector<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Selector<'a> {
    Whole,
    Lines(u32, u32),
    Symbol(&'a str),
    Value(&'a str),
}

impl Workspace {
    /// What `typed` means in `dir`. The longest path that exists wins, so a file may have `:` or
    /// `#` in its name; if none exists, the shortest is returned as missing.
    pub(crate) fn target<'a>(&self, dir: &Path, typed: &'a str) -> Result<Target<'a>, Error> {
        let read = |path: &str, selector| {
            let path = self.path_from(dir, path)?;
            Ok(Target { entry: self.disk.entry(path.as_str())?, path, selector })
        };
        let mut target: Result<Target<'_>, Error> = read(typed, Selector::Whole);
        for (path, selector) in splits(typed).into_iter().rev() {
            if target.as_ref().is_ok_and(|target| target.entry != Entry::Missing) {
                break;
            }
            target = read(path, selector);
        }
        // What is missing may only be left out of this checkout.
        match target? {
            missing @ Target { entry: Entry::Missing, .. } => {
                Ok(Target { entry: self.entry(&missing.path)?, ..missing })
            }
            found => Ok(found),
        }
    }
}

/// Each way to divide `typed` into a path and a selector, shortest path first.
fn splits(typed: &str) -> Vec<(&str, Selector<'_>)> {
    let split = |(at, _)| {
        let (path, rest): (&str, &str) = typed.split_at(at);
        let selector = if let Some(name) = rest.strip_prefix("::") {
            Selector::Symbol(name)
        } else if let Some(name) = rest.strip_prefix('#') {
            Selector::Value(name)
        } else {
            lines(&rest[1..])?
        };
        (!path.is_empty()).then_some((path, selector))
    };
    typed.match_indices([':', '#']).take(MAX_SPLITS).filter_map(split).collect()
}

/// `10`, `10-14`, or `10:5` as compilers print a line and a column.
fn lines(text: &str) -> Option<Selector<'_>> {
    let (first, last) = match (text.split_once('-'), text.split_once(':')) {
        (Some(range), _) => range,
        (_, Some((line, column))) => column.parse::<u32>().ok().map(|_| (line, line))?,
        _ => (text, text),
    };
    Some(Selector::Lines(first.parse().ok()?, last.parse().ok()?))
}
