//! What holosim's commands print about a chain. None of it applies corrections.

use jiff::Timestamp;

use super::entry::{Packing, isoformat, length, text_of};
use super::fixed_point::anchored;
use super::lineage::dated;
use super::{Chain, Entry, Error, VERSION};
use crate::json::{self, Object, Value};

const REVIEW_AFTER_DAYS: i64 = 90;
const PREVIEW_CHARS: usize = 120;
const SEARCHABLE_BYTES: usize = 1 << 20;
const SNAPSHOT_ENTRIES: usize = 100;

impl Chain {
    /// The reply of `verify`, for the chain that was read from `file`.
    pub fn verification(&self, file: &str) -> Value {
        Object::new()
            .with("status", "ok")
            .with("chain_file", file)
            .with("entries", self.entries.len())
            .with("latest_idx", self.head().map(|head| head.idx))
            .with("latest_hash", self.head().map(|head| head.hash.as_str()))
            .into()
    }

    /// How much compression has saved. The sizes count characters, whatever their names say.
    pub fn density(&self) -> Value {
        self.density_fields().into()
    }

    /// The [`density`](Self::density), and how old the chain is at `now`.
    pub fn health(&self, now: Timestamp) -> Value {
        let old = self.old(now).count();
        let advice = if old * 4 > self.entries.len() {
            "Consider human review of low-need entries"
        } else {
            "Healthy"
        };
        let age = self.entries.first().and_then(|first| first.age_in_days(now));
        self.density_fields()
            .with("low_need_count", old)
            .with("chain_age_days", age.unwrap_or(0))
            .with("recommendation", advice)
            .into()
    }

    /// The entries that are more than 90 days old at `now`.
    pub fn review(&self, now: Timestamp) -> Value {
        let row = |(entry, days): (&Entry, i64)| {
            Object::new()
                .with("idx", entry.idx)
                .with("age_days", days)
                .with("snippet", entry.preview())
                .with("reason", format!("old (> {REVIEW_AFTER_DAYS} days)"))
        };
        self.old(now).map(row).collect()
    }

    /// The `last` entries as they are stored.
    pub fn last(&self, last: usize) -> Value {
        self.tail(last).iter().map(|entry| entry.stored.clone()).collect()
    }

    /// A short row for each of the `last` entries.
    pub fn timeline(&self, last: usize) -> Value {
        let row = |entry: &Entry| {
            dated(entry)
                .with("type", entry.label())
                .with("hash", entry.hash.as_str())
                .with("preview", entry.preview())
        };
        self.tail(last).iter().map(row).collect()
    }

    /// The first `limit` entries whose text contains `query`, case aside, as they are stored.
    pub fn search(&self, query: &str, limit: usize) -> Result<Value, Error> {
        let query = json::trim(query).to_lowercase();
        let hit = |entry: &Entry| {
            let text = match &entry.packing {
                Packing::Plain => text_of(&entry.stored["content"]).to_lowercase(),
                Packing::Compressed { text, has_trailer: false }
                    if text.len() <= SEARCHABLE_BYTES =>
                {
                    text.to_lowercase()
                }
                _ => return Some(Err(Error::Unsearchable(entry.idx))),
            };
            text.contains(&query).then(|| Ok(entry.stored.clone()))
        };
        self.entries.iter().filter_map(hit).take(limit).collect()
    }

    /// The reply of `service-status`.
    pub fn service_status(&self, file: &str, now: Timestamp) -> Value {
        Object::new()
            .with("identity", identity(Object::new().with("service", "HoloService"), file))
            .with("health", self.brief_health(now))
            .with("verify", self.verification(file))
            .with("idx", anchored(Object::new()))
            .into()
    }

    /// The reply of `operator-summary`.
    pub fn operator_summary(&self, file: &str, now: Timestamp) -> Value {
        let head = self.head();
        let latest = Object::new()
            .with("idx", head.map(|head| head.idx))
            .with("timestamp", head.map(|head| head.stored["timestamp"].clone()))
            .with("hash", head.map(|head| head.hash.as_str()))
            .with("type", head.map(Entry::label));
        Object::new()
            .with("identity", identity(Object::new(), file))
            .with("health", self.brief_health(now))
            .with("idx", anchored(Object::new()))
            .with("latest", latest)
            .into()
    }

    /// The reply of `/api/snapshot`.
    pub fn snapshot(&self, file: &str, now: Timestamp) -> Value {
        Object::of_type("holo_operator_snapshot")
            .with("generated_at", isoformat(now))
            .with("service", self.service_status(file, now))
            .with("timeline", self.timeline(SNAPSHOT_ENTRIES))
            .disclaimed()
            .into()
    }

    fn density_fields(&self) -> Object {
        let (mut compressed, mut original, mut stored) = (0, 0_u64, 0);
        for entry in &self.entries {
            let size = length(&entry.stored["content"]) as u64;
            compressed += usize::from(entry.label().as_str() == Some("compressed"));
            original =
                original.saturating_add(entry.stored["original_size"].as_u64().unwrap_or(size));
            stored += size;
        }
        #[expect(clippy::cast_precision_loss, reason = "the ratio is rounded to four places")]
        let ratio = (original > 0).then(|| rounded(stored as f64 / original as f64, 4));
        let savings = ratio.map(|ratio| rounded((1.0 - ratio) * 100.0, 2));
        Object::new()
            .with("total_entries", self.entries.len())
            .with("plain_entries", self.entries.len() - compressed)
            .with("compressed_entries", compressed)
            .with("total_original_bytes", original)
            .with("total_stored_bytes", stored)
            .with("compression_ratio", ratio.map_or(0.into(), Value::Float))
            .with("compression_savings_percent", savings.map_or(100.into(), Value::Float))
            .with("version", VERSION)
    }

    fn brief_health(&self, now: Timestamp) -> Object {
        let health = self.health(now);
        ["recommendation", "total_entries", "chain_age_days", "compression_ratio"]
            .into_iter()
            .fold(Object::new(), |brief, key| brief.with(key, health[key].clone()))
    }

    fn old(&self, now: Timestamp) -> impl Iterator<Item = (&Entry, i64)> {
        let aged =
            self.entries.iter().filter_map(move |entry| Some((entry, entry.age_in_days(now)?)));
        aged.filter(|&(_, days)| days > REVIEW_AFTER_DAYS)
    }

    fn tail(&self, count: usize) -> &[Entry] {
        &self.entries[self.entries.len().saturating_sub(count)..]
    }
}

impl Entry {
    fn age_in_days(&self, now: Timestamp) -> Option<i64> {
        Some(now.duration_since(self.time()?).as_hours().max(0) / 24)
    }

    fn preview(&self) -> String {
        let mut content = text_of(&self.stored["content"]);
        if let Some((cut, _)) = content.char_indices().nth(PREVIEW_CHARS) {
            content.replace_range(cut.., "...");
        }
        content
    }
}

fn identity(object: Object, file: &str) -> Object {
    anchored(object.with("system", "Holo/Sim").with("version", VERSION)).with("chain_file", file)
}

/// Rounds in decimal, as Python does.
fn rounded(number: f64, places: usize) -> f64 {
    format!("{number:.places$}").parse().unwrap_or(number)
}
