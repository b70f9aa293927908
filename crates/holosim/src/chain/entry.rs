//! One verified entry of a chain, and how its content is decompressed and parsed.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush, MZStatus};

use super::error::{MAX_INFLATED_BYTES, Warning};
use crate::json::{self, Escape, Object, Value};

/// What the first entry names as its predecessor.
pub(super) const GENESIS: &str = "0000000000000000000000000000000000000000000000000000000000000000";

const FIELDS: [&str; 7] =
    ["idx", "timestamp", "content", "prev_hash", "hash", "type", "original_size"];

/// An entry of a verified chain.
#[derive(Debug, Clone)]
pub struct Entry {
    /// Its position, counted from 1.
    pub idx: usize,
    /// Its hash, in lowercase hex.
    pub hash: String,
    /// The line's fields as they stand.
    pub stored: Value,
    /// The content, inflated and parsed as far as it goes.
    pub value: Value,
    pub(super) packing: Packing,
}

/// How the content turned out to be stored.
#[derive(Debug, Clone)]
pub(super) enum Packing {
    Plain,
    Compressed { text: String, has_trailer: bool },
    Mislabelled,
    TooLarge,
}

/// SHA-256 of the previous hash, then `{"content":C,"idx":N,"timestamp":T}` escaped to ASCII.
pub(super) fn link(previous: &str, stored: &Value) -> String {
    let hashed = ["content", "idx", "timestamp"]
        .into_iter()
        .fold(Object::new(), |hashed, key| hashed.with(key, stored[key].sorted()));
    json::sha256(format!("{previous}{}", Value::from(hashed).compact(Escape::Ascii)))
}

impl Entry {
    /// Decodes a line that has verified. What it inflates is taken from `budget`.
    pub(super) fn decode(
        idx: usize,
        hash: String,
        stored: Value,
        budget: &mut usize,
        warnings: &mut Vec<Warning>,
    ) -> Self {
        let is_marked = stored["type"].as_str() == Some("compressed");
        let packing = match (is_marked, unpack(&stored["content"], budget)) {
            (true, packing) => packing.unwrap_or(Packing::Mislabelled),
            (false, packing) => {
                warnings.extend(packing.map(|_| Warning::Compressed(idx)));
                Packing::Plain
            }
        };
        let text = match &packing {
            Packing::Compressed { text, .. } => text.as_str().into(),
            _ => stored["content"].clone(),
        };
        match packing {
            Packing::Mislabelled => warnings.push(Warning::NotCompressed(idx)),
            Packing::TooLarge => warnings.push(Warning::TooLarge(idx)),
            _ if stored.get("original_size").is_some_and(|size| *size != length(&text).into()) => {
                warnings.push(Warning::Size(idx));
            }
            _ => {}
        }
        if !is_marked && stored.get("type").is_some_and(|kind| kind.as_str() != Some("plain")) {
            warnings.push(Warning::UnknownType(idx));
        }
        let keys = stored.as_object().into_iter().flat_map(Object::fields).map(|(key, _)| key);
        let extra = keys.filter(|key| !key.as_str().is_some_and(|key| FIELDS.contains(&key)));
        warnings.extend(extra.map(|key| Warning::Extra(idx, key.to_string())));

        let structured = text.as_str().filter(|text| text.starts_with(['{', '[']));
        let value = structured.and_then(|text| json::parse(text).ok()).unwrap_or(text);
        Self { idx, hash, stored, value, packing }
    }

    /// When it says it was written. holosim ends its times in both an offset and a `Z`.
    pub fn time(&self) -> Option<Timestamp> {
        let text = self.stored["timestamp"].as_str()?;
        let in_utc = || Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
        text.parse().ok().or_else(in_utc).or_else(|| text.strip_suffix('Z')?.parse().ok())
    }

    /// Its value, or the text inside it if holosim's command line wrapped it.
    pub fn statement(&self) -> &Value {
        self.value.get("content").filter(|_| self.is_wrapped()).unwrap_or(&self.value)
    }

    /// Who approved it, if holosim's command line wrote it.
    pub fn authority(&self) -> Option<&Value> {
        self.value.get("authority").filter(|_| self.is_wrapped())
    }

    pub(super) fn is_wrapped(&self) -> bool {
        self.value["type"].as_str() == Some("service_append")
    }

    /// `plain` or `compressed`, as the line says.
    pub(super) fn label(&self) -> Value {
        self.stored.get("type").cloned().unwrap_or_else(|| "plain".into())
    }
}

/// A string as it is, and anything else as JSON.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::Text(text) => text.to_string(),
        other => other.spaced(Escape::Raw),
    }
}

pub(super) fn length(content: &Value) -> usize {
    match content {
        Value::Text(text) => text.length(),
        other => text_of(other).chars().count(),
    }
}

/// What `content` holds, if it is a zlib stream of UTF-8 in hex.
fn unpack(content: &Value, budget: &mut usize) -> Option<Packing> {
    let packed = const_hex::decode(content.as_str()?).ok()?;
    let mut state = InflateState::new_boxed(DataFormat::Zlib);
    let (mut rest, mut bytes, mut chunk) = (&packed[..], Vec::new(), [0; 8 << 10]);
    loop {
        let step = inflate(&mut state, rest, &mut chunk, MZFlush::None);
        let status = step.status.ok()?;
        if step.bytes_written > (MAX_INFLATED_BYTES - bytes.len()).min(*budget) {
            return Some(Packing::TooLarge);
        }
        *budget -= step.bytes_written;
        bytes.extend_from_slice(&chunk[..step.bytes_written]);
        rest = &rest[step.bytes_consumed..];
        if status == MZStatus::StreamEnd {
            let text = String::from_utf8(bytes).ok()?;
            return Some(Packing::Compressed { text, has_trailer: !rest.is_empty() });
        }
        if step.bytes_consumed + step.bytes_written == 0 {
            return None;
        }
    }
}

/// `time` as Python writes it: microseconds unless they are zero, then the offset.
pub(super) fn isoformat(time: Timestamp) -> String {
    let seconds = time.strftime("%Y-%m-%dT%H:%M:%S");
    match time.subsec_microsecond() {
        0 => format!("{seconds}+00:00"),
        micros => format!("{seconds}.{micros:06}+00:00"),
    }
}
