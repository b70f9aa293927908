//! Every kind of citation, under edits that change its meaning and edits that do not.

use std::fs;

use holo_evidence::{Request, Workspace};
use holo_receipts::{Citation, Declared, DeclaredKind, Finding, Mention, Status};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};
use tempfile::TempDir;

use super::samples::{Edit, SAMPLES, Sample};
use crate::repo::quote;

/// A folder with no history, so that a verdict rests on the citation alone.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(&self, sample: &Sample, text: &str) -> Workspace {
        fs::write(self.0.path().join(sample.path), text).unwrap();
        Workspace::at(self.0.path()).unwrap()
    }

    fn cite(&self, sample: &Sample, spec: &str) -> Citation {
        let (workspace, path) = (self.with(sample, sample.text), sample.path);
        let (kind, what) = spec.split_once(' ').unwrap_or((spec, ""));
        let line = |text| sample.text.lines().position(|line| line.trim() == text).unwrap() + 1;
        let mention = |kind| {
            let (name, value) = what.split_once(' ').unwrap();
            let (name, value) = (name.to_owned(), Some(value.to_owned()));
            let declared = Some(Declared { context: None, kind, name, value });
            let path = path.to_owned().try_into().unwrap();
            Citation::Mention(workspace.in_context(Mention { declared, path }))
        };
        let request = match kind {
            "file" => Request::Cite(path.to_owned()),
            "lines" => {
                let (first, last) = what.split_once('|').unwrap_or((what, what));
                Request::Cite(format!("{path}:{}-{}", line(first), line(last)))
            }
            "quote" => quote(path, what),
            "symbol" => Request::Cite(format!("{path}::{what}")),
            "signature" => Request::Signature(format!("{path}::{what}")),
            "value" => Request::Cite(format!("{path}#{what}")),
            "exists" => Request::Exists(format!("{path}{what}")),
            "absent" => Request::Absent(format!("{path}{what}")),
            "definition" => return mention(DeclaredKind::Definition),
            _ => return mention(DeclaredKind::Setting),
        };
        workspace.capture(&request).unwrap_or_else(|error| panic!("{path} {spec}: {error}"))
    }

    fn look(&self, sample: &Sample, citation: &Citation, text: &str) -> Finding {
        self.with(sample, text).examine(&[citation.into()]).remove(0)
    }
}

#[track_caller]
fn edited(text: &str, (from, to): Edit) -> String {
    assert!(text.contains(from), "{from:?} is not in {text:?}");
    text.replacen(from, to, 1)
}

/// What an editor or a formatter may do to a whole file, one bit of `choices` for each.
fn tidied(sample: &Sample, text: &str, choices: u8, comment_at: Index) -> String {
    let chosen = |bit: u8| choices & (1 << bit) != 0;
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    // A list's margin is tied to the width of its marker.
    if chosen(0) && !text.contains("\n- ") {
        for line in &mut lines {
            line.insert_str(0, &" ".repeat(line.len() - line.trim_start_matches(' ').len()));
        }
    }
    if chosen(1) && !sample.comment.is_empty() {
        lines.insert(comment_at.index(lines.len()), sample.comment.replace('@', "it's a note"));
    }
    if chosen(2) && !sample.comment.is_empty() {
        lines.splice(..0, [sample.comment.replace('@', "a header"), String::new()]);
    }
    let ending = [if chosen(3) { " " } else { "" }, if chosen(4) { "\r\n" } else { "\n" }].concat();
    let end = |line: &String| if line.ends_with('\\') { "\n" } else { &ending };
    lines.iter().flat_map(|line| [line.as_str(), end(line)]).collect()
}

#[test]
fn each_edit_is_told_for_what_it_is() {
    let (folder, mut wrong) = (Folder::new(), Vec::new());
    for sample in SAMPLES {
        for (spec, harmful) in sample
            .cases
            .iter()
            .flat_map(|(specs, edits)| specs.iter().map(move |spec| (spec, edits)))
        {
            let citation = folder.cite(sample, spec);
            let harmless = [("", "")].iter().chain(sample.harmless).map(|edit| (edit, true));
            for (&edit, holds) in harmless.chain(harmful.iter().map(|edit| (edit, false))) {
                let finding = folder.look(sample, &citation, &edited(sample.text, edit));
                if (finding.status() == Status::Holds) != holds {
                    wrong.push(format!("{} {spec}, after {edit:?}: {finding:?}", sample.path));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn tidying_neither_raises_an_alarm_nor_hides_one() {
    let folder = Folder::new();
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 256, ..<_>::default() };
    let property =
        |([sample, case, spec, harmless, harmful, comment_at], choices): ([Index; 6], u8)| {
            let sample = sample.get(SAMPLES);
            let (specs, edits) = case.get(sample.cases);
            let (spec, harmful) = (spec.get(specs), *harmful.get(edits));
            let citation = folder.cite(sample, spec);
            for (edit, holds) in [(*harmless.get(sample.harmless), true), (harmful, false)] {
                let text = tidied(sample, &edited(sample.text, edit), choices, comment_at);
                let finding = folder.look(sample, &citation, &text);
                prop_assert_eq!(
                    finding.status() == Status::Holds,
                    holds,
                    "{}: {:?} in {}",
                    spec,
                    finding,
                    text
                );
            }
            // A whole file holds through a change of line endings, and through nothing else.
            let file = folder.cite(sample, "file");
            let text = tidied(sample, sample.text, choices & 0x10, comment_at);
            prop_assert_eq!(folder.look(sample, &file, &text), Finding::Same);
            prop_assert_eq!(
                folder.look(sample, &file, &edited(sample.text, harmful)).status(),
                Status::Stale
            );
            Ok(())
        };
    TestRunner::new(config).run(&any::<([Index; 6], u8)>(), property).unwrap();
}
