//! The identity boundary: strict JSON, RFC 8785 and digests.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use holo_identity::{Digest, MAX_INTEGER, canonicalize, members};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Boundary, Case, refused};

pub(super) struct Identity;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Input {
    Canonicalize(String),
    /// For bytes that a JSON string cannot carry.
    CanonicalizeHex(String),
    Recognize(String),
    Digest {
        domain: Option<String>,
        text: String,
        claimed: String,
    },
}

impl Boundary for Identity {
    fn answer(&self, input: &Value) -> Result<Value> {
        match Input::deserialize(input)? {
            Input::Canonicalize(text) => rewrite(text.as_bytes()),
            Input::CanonicalizeHex(digits) => rewrite(&const_hex::decode(digits)?),
            Input::Recognize(text) => Ok(match members(text.as_bytes()) {
                Ok(_) => json!({"ok": true}),
                Err(error) => refused(error.code().as_str()),
            }),
            Input::Digest { domain, text, claimed } => {
                let digest = match domain {
                    Some(domain) => Digest::tagged(&domain, text.as_bytes()),
                    None => Digest::of(text.as_bytes()),
                };
                Ok(json!({"ok": claimed.parse() == Ok(digest)}))
            }
        }
    }

    fn vectors(&self, directory: &Path) -> Result<Vec<Case>> {
        let jcs = directory.join("jcs");
        let mut cases = Vec::new();
        for input in crate::list(&jcs.join("input"))? {
            let output = jcs.join("output").join(input.strip_prefix(jcs.join("input"))?);
            let expect = accepted(&fs_err::read_to_string(output)?);
            cases.push(case(&input.display(), &fs_err::read_to_string(&input)?, expect));
        }
        for file in crate::list(&jcs)?.iter().filter(|file| is_number_list(file)) {
            for (number, line) in (1..).zip(fs_err::read_to_string(file)?.lines()) {
                let place = format!("{}:{number}", file.display());
                cases.extend(both_ways(&place, line).context(place)?);
            }
        }
        ensure!(!cases.is_empty(), "{} holds no vectors", jcs.display());
        Ok(cases)
    }
}

fn rewrite(json: &[u8]) -> Result<Value> {
    Ok(match canonicalize(json) {
        Ok(bytes) => accepted(str::from_utf8(&bytes)?),
        Err(error) => refused(error.code().as_str()),
    })
}

fn accepted(canonical: &str) -> Value {
    json!({"ok": true, "canonical": canonical})
}

fn is_number_list(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("es6"))
}

/// From a `BITS,TEXT` line: the double prints as the text, and the text reads back as itself.
fn both_ways(place: &str, line: &str) -> Result<[Case; 2]> {
    let (bits, text) = line.split_once(',').context("expected BITS,TEXT")?;
    let double = f64::from_bits(u64::from_str_radix(bits, 16)?);
    // RFC 8785 prints doubles below 1e21 as plain digits, which holo refuses to read past 2^53 - 1.
    let read_back = match text.parse::<i128>() {
        Ok(integer) if integer.unsigned_abs() > MAX_INTEGER.into() => refused("unsafe_integer"),
        _ => accepted(text),
    };
    Ok([case(&place, &format!("{double:e}"), accepted(text)), case(&place, text, read_back)])
}

fn case(name: &impl ToString, text: &str, expect: Value) -> Case {
    Case { name: name.to_string(), input: json!({"canonicalize": text}), expect }
}
