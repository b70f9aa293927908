//! The receipts boundary: old ledgers still open, and the types and the published schemas agree.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use holo_chain::{Draft, Entry, Position, Refs, Strand};
use holo_identity::{Digest, parse, to_canonical};
use holo_receipts::{Content, Kind};
use jsonschema::Validator;
use serde::Deserialize;
use serde_json::{Value, json};

use super::ledger::Ledger;
use super::{Boundary, Manifest};

pub(super) struct Receipts {
    fixtures: PathBuf,
    /// Compiled from the files, since those are what other implementations get.
    schemas: HashMap<&'static str, Validator>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Input {
    Ledger(PathBuf),
    Header(Value),
    Body { kind: String, json: Value },
}

impl Receipts {
    pub(super) fn new(fixtures: PathBuf, published: &Path) -> Result<Self> {
        let mut schemas = HashMap::new();
        for (name, _) in holo_receipts::schemas::all() {
            let path = crate::schemas::path(published, name);
            let validator = jsonschema::validator_for(&parse(&fs_err::read(&path)?)?);
            schemas.insert(name, validator.with_context(|| path.display().to_string())?);
        }
        Ok(Self { fixtures, schemas })
    }

    fn ledger(&self, store: &Path) -> Result<Value> {
        let ledger = Ledger::read(&self.fixtures.join(store))?;
        if let Some(problem) = ledger.verify(&[]).problems.first() {
            bail!("{problem}");
        }
        let read = |(number, line)| self.read(line).with_context(|| format!("entry {number}"));
        let reads = (1..).zip(ledger.lines()).map(read).collect::<Result<Vec<_>>>()?;
        Ok(json!({"ok": !reads.contains(&"unknown"), "reads": reads}))
    }

    /// What a line reads as. One that is understood must fit its schemas and lose nothing.
    fn read(&self, line: &[u8]) -> Result<&'static str> {
        let (entry, value) = (Entry::parse(line)?, parse(line)?);
        self.validate("entry", &value)?;
        let body = match Content::of(&entry) {
            Content::Known(body) => body,
            Content::Stripped => return Ok("stripped"),
            Content::Unknown => return Ok("unknown"),
        };
        let (kind, header) = (body.record.kind().name(), entry.header());
        self.validate(kind, &value["body"])?;
        let draft = body.draft(header.refs.clone(), header.time)?;
        let again = Entry::seal(draft, header.position(), header.seen.clone())?;
        ensure!(again.line().as_bytes() == line, "it is written back as {}", again.line());
        Ok(kind)
    }

    fn header(&self, header: &Value) -> Result<Value> {
        let id = Digest::tagged("holo/entry", &to_canonical(header)?);
        let line = json!({"body": null, "header": header, "id": id});
        let ok = Entry::parse(&to_canonical(&line)?).is_ok();
        Ok(json!({"ok": ok, "schema": self.validate("entry", &line).is_ok()}))
    }

    fn body(&self, kind: &str, body: &Value) -> Result<Value> {
        let (&kind, schema) = self.schemas.get_key_value(kind).context("no such kind")?;
        let time = "2026-01-01T00:00:00Z".parse()?;
        let draft = Draft { kind, time, refs: Refs::default(), body: to_canonical(body)? };
        let entry = Entry::seal(draft, Position::start(Strand::from_bytes([0; 8])), Vec::new())?;
        Ok(json!({"ok": Content::of(&entry).body().is_some(), "schema": schema.is_valid(body)}))
    }

    fn validate(&self, name: &str, value: &Value) -> Result<()> {
        let refusal = |error| anyhow!("the {name} schema refuses it: {error}");
        self.schemas[name].validate(value).map_err(refusal)
    }
}

impl Boundary for Receipts {
    fn answer(&self, input: &Value) -> Result<Value> {
        match Input::deserialize(input)? {
            Input::Ledger(store) => self.ledger(&store),
            Input::Header(header) => self.header(&header),
            Input::Body { kind, json } => self.body(&kind, &json),
        }
    }

    fn gaps(&self, manifest: &Manifest) -> Vec<String> {
        let is_frozen = |kind: &Kind| {
            let store = format!("format-1/{kind}");
            let cases = manifest.cases().filter(|case| case.input["ledger"] == store);
            cases
                .filter_map(|case| case.expect["reads"].as_array())
                .flatten()
                .any(|it| it == kind.name())
        };
        let gap = |kind| {
            format!(
                "the kind {kind} has no frozen ledger\n\
                 hint: add fixtures/format-1/{kind} and its case in fixtures/receipts/manifest.json"
            )
        };
        Kind::ALL.iter().filter(|kind| !is_frozen(kind)).map(gap).collect()
    }
}
