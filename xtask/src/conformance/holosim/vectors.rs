//! Cases from files that holosim wrote or publishes. A file that no case reads is an error.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use holo_holosim::json as python;
use serde_json::{Map, Value, json};

use super::documents::{rail_answer, rows};
use super::{Case, exact};
use crate::schemas::validator;

const VIEWS: [&str; 5] =
    ["effective_state", "claim_index", "corrections", "revalidations", "density"];

struct Vectors {
    root: PathBuf,
    unread: BTreeSet<PathBuf>,
    cases: Vec<Case>,
}

pub(super) fn read(root: &Path) -> Result<Vec<Case>> {
    let mut unread = BTreeSet::new();
    for path in crate::list(root)? {
        if path.is_dir() {
            unread.extend(crate::list(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "json") {
            unread.insert(path);
        }
    }
    let mut vectors = Vectors { root: root.to_owned(), unread, cases: Vec::new() };
    vectors.canonical_and_constants()?;
    vectors.chains()?;
    vectors.rails()?;
    vectors.heads()?;
    let condition = vectors.benchmark()?;
    let (packet, mut receipts) = vectors.idx()?;
    receipts.push(
        json!({"status": "ERROR", "code": "IDX_PACKET_INVALID", "fused": false, "error": "why"}),
    );
    vectors.schema("continuity-condition", &[condition])?;
    vectors.schema("idx-spine-packet", &[packet])?;
    vectors.schema("idx-check-receipt", &receipts)?;
    ensure!(vectors.unread.is_empty(), "no case reads {:?}", vectors.unread);
    Ok(vectors.cases)
}

impl Vectors {
    fn canonical_and_constants(&mut self) -> Result<()> {
        for case in rows(&self.json("canonical.json")?) {
            let expect =
                json!({"ok": true, "canonical": case["canonical"], "sha256": case["sha256"]});
            self.add("canonical.json", json!({"canonical": case["input"]}), expect);
        }
        for file in ["fixed-point.json", "notices.json"] {
            for (name, value) in self.json(file)?.as_object().context(file)? {
                self.add(file, json!({"constant": name}), json!({"ok": true, "value": value}));
            }
        }
        Ok(())
    }

    fn chains(&mut self) -> Result<()> {
        for stem in self.stems("chains", ".jsonl")? {
            let file = format!("{stem}.jsonl");
            let input = json!({"chain": {"text": self.text(&file)?, "show": VIEWS}});
            let views = python::parse(&self.text(&format!("{stem}.expected.json"))?)?;
            let shown: Map<_, _> =
                VIEWS.iter().map(|&view| (view.into(), exact(&views[view]).into())).collect();
            let (entries, head) = (&views["entries"], &views["head_hash"]);
            self.add(
                &file,
                input,
                json!({"ok": true, "entries": entries, "head_hash": head, "shown": shown}),
            );
        }
        Ok(())
    }

    fn rails(&mut self) -> Result<()> {
        for stem in self.stems("rail", ".md")? {
            let (file, validation) =
                (format!("{stem}.md"), self.json(&format!("{stem}.expected.json"))?);
            let input =
                json!({"text": self.text(&file)?, "minimum_depth": validation["minimum_depth"]});
            self.add(&file, json!({"rail": input}), rail_answer(&validation)?);
        }
        Ok(())
    }

    fn heads(&mut self) -> Result<()> {
        const FILE: &str = "head-binding.json";
        let all = self.json(FILE)?;
        for case in rows(&all["cases"]) {
            let (check, gate) = (&case["check"], &case["gate"]);
            let contract = rows(&all["contracts"])
                .find(|contract| contract["contract_id"] == case["contract_id"]);
            let (hash, idx) = (&check["current_head_hash"], &check["current_head_idx"]);
            let current = (!hash.is_null()).then(|| json!({"hash": hash, "idx": idx}));
            let input =
                json!({"binding": all["binding"], "contract": contract, "current": current});
            let (status, allows) = (&check["status"], gate["decision"] == "ALLOW");
            let expect = json!({"ok": allows, "status": status, "check_hash": check["check_hash"]});
            self.add(FILE, json!({"head": input}), expect);
            let expect = json!({"ok": allows, "decision_hash": gate["decision_hash"]});
            self.add(FILE, json!({"gate": check}), expect);
        }
        Ok(())
    }

    /// Gives the condition.
    fn benchmark(&mut self) -> Result<Value> {
        let fixture = self.json("benchmark/continuity-v1.fixture.json")?;
        let condition = self.json("benchmark/passing-condition.json")?;
        let result = self.json("benchmark/holo-reference.result.json")?;
        let passes = &result["metrics"]["passes_bounded_continuity_fixture"];
        let input = json!({"benchmark": {"fixture": fixture, "condition": condition}});
        self.add("benchmark", input, json!({"ok": passes, "result_hash": result["result_hash"]}));
        Ok(condition)
    }

    /// Gives the packet that passes, and the receipts of the first two cases.
    fn idx(&mut self) -> Result<(Value, Vec<Value>)> {
        let (frozen, packet) = (self.text("idx/frozen.idx.txt")?, self.json("idx/packet.json")?);
        let cases = self.json("idx/cases.json")?;
        ensure!(cases[0]["packet"] == packet, "idx/packet.json is not the first case's packet");
        for case in rows(&cases) {
            let input = json!({"idx": {"frozen_idx": frozen, "packet": case["packet"]}});
            let receipt = &case["receipt"];
            self.add(
                "idx/cases.json",
                input,
                json!({"ok": receipt["status"] == "PASS", "receipt": receipt}),
            );
        }
        Ok((packet, rows(&cases).take(2).map(|case| case["receipt"].clone()).collect()))
    }

    /// Our schema must say what holosim's does of each sample, and of each change to one place in it.
    fn schema(&mut self, name: &str, samples: &[Value]) -> Result<()> {
        let file = format!("schemas/{name}.schema.json");
        self.unread.remove(&self.root.join(&file));
        let theirs = validator(&self.root.join(&file))?;
        for sample in samples {
            ensure!(theirs.is_valid(sample), "{file} refuses the sample {sample}");
            for document in changes(sample).into_iter().chain([sample.clone()]) {
                let (case, ok) = (format!("{file} on {document}"), theirs.is_valid(&document));
                self.add(
                    &case,
                    json!({"schema": {"name": name, "document": document}}),
                    json!({"ok": ok}),
                );
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &str, input: Value, expect: Value) {
        self.cases.push(Case { name: name.to_owned(), input, expect });
    }

    /// Each file of `directory` that has this `ending`, without it.
    fn stems(&self, directory: &str, ending: &str) -> Result<Vec<String>> {
        let stem = |path: PathBuf| {
            Some(format!("{directory}/{}", path.file_name()?.to_str()?.strip_suffix(ending)?))
        };
        Ok(crate::list(&self.root.join(directory))?.into_iter().filter_map(stem).collect())
    }

    fn text(&mut self, file: &str) -> Result<String> {
        let path = self.root.join(file);
        self.unread.remove(&path);
        Ok(fs_err::read_to_string(path)?)
    }

    fn json(&mut self, file: &str) -> Result<Value> {
        serde_json::from_str(&self.text(file)?).with_context(|| file.to_owned())
    }
}

/// `value` with one part replaced, removed, repeated or added, in every way.
fn changes(value: &Value) -> Vec<Value> {
    let others = json!([
        null,
        true,
        false,
        -1,
        0,
        1,
        1.0,
        1.5,
        2,
        1e30,
        "",
        " ",
        "x",
        "PASS",
        "ABORT",
        "ERROR",
        "ALLOW",
        "UNKNOWN",
        "a".repeat(64),
        "A".repeat(64),
        "a".repeat(65),
        [],
        ["x"],
        ["x", "x"],
        {},
    ]);
    let mut changed: Vec<_> = rows(&others).cloned().collect();
    let mut edit = |change: &dyn Fn(&mut Value)| {
        let mut copy = value.clone();
        change(&mut copy);
        changed.push(copy);
    };
    for (key, field) in value.as_object().into_iter().flatten() {
        edit(&|copy| drop(copy.as_object_mut().map(|fields| fields.remove(key))));
        edit(&|copy| copy[format!("{key}_too")] = field.clone());
        for other in changes(field) {
            edit(&|copy| copy[key] = other.clone());
        }
    }
    for (index, item) in rows(value).enumerate() {
        edit(&|copy| *copy = rows(value).chain([item]).cloned().collect());
        for other in changes(item) {
            edit(&|copy| copy[index] = other.clone());
        }
    }
    changed
}
