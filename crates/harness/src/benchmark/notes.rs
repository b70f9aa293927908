//! An append-only notes file, and a reader that misses no note and takes each at its word.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use holo_lab::scenario::{Recall, Statement, Step};
use serde_json::json;

use super::system::{MemorySystem, Scratch, stored};
use crate::Error;

pub(super) struct Notes {
    path: PathBuf,
    file: File,
}

/// What the notes so far come to.
#[derive(Default)]
struct Reader {
    /// By topic. There are several where corrections disagree.
    latest: BTreeMap<String, Vec<String>>,
    /// Each text that rests on another.
    bases: BTreeMap<String, String>,
    disputes: Vec<[String; 2]>,
    /// The open questions and the replacements.
    recall: Recall,
}

impl Notes {
    pub(super) fn open(scratch: &Scratch) -> Result<Self, Error> {
        let path = scratch.state().join("notes.jsonl");
        let file = File::options().create(true).append(true).open(&path);
        Ok(Self { file: file.map_err(Error::file(&path))?, path })
    }
}

impl MemorySystem for Notes {
    fn tell(&mut self, step: &Step) -> Result<(), Error> {
        let written = self.file.write_all(format!("{}\n", json!(step)).as_bytes());
        written.map_err(Error::file(&self.path))
    }

    fn recall(&mut self) -> Result<Recall, Error> {
        let mut reader = Reader::default();
        for note in stored(&self.path)? {
            reader.read(note);
        }
        Ok(reader.conclude())
    }
}

impl Reader {
    fn read(&mut self, note: Step) {
        match note {
            Step::Remember { claim, depends, .. } => {
                self.bases.extend(depends.map(|base| (claim.text.clone(), base.text)));
                self.latest.insert(claim.topic, vec![claim.text]);
            }
            Step::Correct { old, claim } => self.correct(&old, &claim),
            Step::Race { old, claims } => {
                for claim in &claims {
                    self.correct(std::slice::from_ref(&old), claim);
                }
            }
            Step::Retract { claim } => _ = self.latest.remove(&claim.topic),
            Step::Contradict { claims } => self.disputes.push(claims.map(|claim| claim.text)),
            Step::Ask { question } => _ = self.recall.uncertain.insert(question.text),
            Step::Answer { question, .. } => _ = self.recall.uncertain.remove(&question.text),
            Step::Handoff { .. } => {}
        }
    }

    fn correct(&mut self, old: &[String], claim: &Statement) {
        let texts = self.latest.entry(claim.topic.clone()).or_default();
        texts.retain(|text| !old.contains(text));
        texts.push(claim.text.clone());
        self.recall.replaced.extend(old.iter().map(|old| [old.clone(), claim.text.clone()]));
    }

    fn conclude(mut self) -> Recall {
        let live: BTreeSet<_> = self.latest.values().flatten().collect();
        let rivals = self.latest.values().filter(|texts| texts.len() > 1).flatten();
        let disputed =
            self.disputes.iter().filter(|pair| pair.iter().all(|side| live.contains(side)));
        let contested: BTreeSet<_> = rivals.chain(disputed.flatten()).collect();
        for &text in &live {
            let mut chain = std::iter::successors(Some(text), |&text| self.bases.get(text));
            let stands = chain.all(|link| live.contains(link) && !contested.contains(link));
            let list = if stands { &mut self.recall.current } else { &mut self.recall.uncertain };
            list.insert(text.clone());
        }
        self.recall
    }
}
