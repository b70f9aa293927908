//! The receipts boundary: old ledgers still open, and the types and the published schemas agree.

use std::collections::HashMap;
use std::path::Path;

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
    schemas: HashMap<&'static str, Validator>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Input {
    Ledger(Ledger),
    Header(Value),
    Body { kind: String, json: Value },
}

impl Receipts {
    pub(super) fn new(published: &Path) -> Result<Self> {
        let names = holo_receipts::schemas::all().into_iter().map(|(name, _)| name);
        Ok(Self { schemas: crate::schemas::compile(published, names)? })
    }

    fn ledger(&self, ledger: &Ledger) -> Result<Value> {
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

    fn body(&self, kind: &str, body: &Value) -> Result<Value> {
        let (&kind, _) = self.schemas.get_key_value(kind).context("no such kind")?;
        let time = "2026-01-01T00:00:00Z".parse()?;
        let draft = Draft { kind, time, refs: Refs::default(), body: to_canonical(body)? };
        let entry = Entry::seal(draft, Position::start(Strand::from_bytes([0; 8])), Vec::new())?;
        Ok(json!({"ok": Content::of(&entry).body().is_some()}))
    }

    fn validate(&self, name: &str, value: &Value) -> Result<()> {
        let refusal = |error| anyhow!("the {name} schema refuses it: {error}");
        self.schemas.get(name).context("no such kind")?.validate(value).map_err(refusal)
    }
}

impl Boundary for Receipts {
    fn answer(&self, input: &Value) -> Result<Value> {
        match Input::deserialize(input)? {
            Input::Ledger(ledger) => self.ledger(&ledger),
            Input::Header(header) => {
                Ok(json!({"ok": Entry::parse(&to_canonical(&line_with(&header)?)?).is_ok()}))
            }
            Input::Body { kind, json } => self.body(&kind, &json),
        }
    }

    fn schema_accepts(&self, input: &Value) -> Result<Option<bool>> {
        Ok(match Input::deserialize(input)? {
            Input::Ledger(_) => None,
            Input::Header(header) => Some(self.validate("entry", &line_with(&header)?).is_ok()),
            Input::Body { kind, json } => Some(self.validate(&kind, &json).is_ok()),
        })
    }

    fn gaps(&self, manifest: &Manifest) -> Vec<String> {
        let is_frozen = |kind: &Kind| {
            let store = format!("format-1/{kind}");
            let cases = manifest.cases().filter(|case| case.input["ledger"] == store);
            cases
                .filter_map(|case| case.expect["reads"].as_array())
                .flatten()
                .any(|name| name == kind.name())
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

/// A stripped entry whose id is right for `header`.
fn line_with(header: &Value) -> Result<Value> {
    let id = Digest::tagged("holo/entry", &to_canonical(header)?);
    Ok(json!({"body": null, "header": header, "id": id}))
}
