//! Reads the `key = value` lines of INI files, properties files and the like.

use super::{Collector, environment, lines, pattern};
use crate::Kind;

/// A section's name repeats in every key below it, so a longer one is taken for something else.
const MAX_SECTION: usize = 256;

/// One `key = value`, `key: value` or `key value` line.
pub(super) struct Entry<'s> {
    pub(super) section: &'s str,
    pub(super) key: &'s str,
    /// With any further lines that are indented under the key.
    pub(super) value: String,
}

pub(super) fn read(source: &str, found: &mut Collector) {
    for Entry { section, key, value } in entries(&lines::joined(source)) {
        let name = if section.is_empty() { key.to_owned() } else { format!("{section}.{key}") };
        found.add(Kind::Setting, name, Some(&value));
        environment::substitutions(&value, found);
    }
}

pub(super) fn entries(source: &str) -> Vec<Entry<'_>> {
    // A key holds a colon only if `=` follows, as in `@scope:registry=URL`.
    let entry = pattern!(r"^([\w@/][^\s=:]*(?::[\w-]+=)?)\s*([=:]?)\s*(.*)$");
    let mut entries: Vec<Entry<'_>> = Vec::new();
    let mut section = "";
    // The indentation of the last key, if its value can go on over further lines.
    let mut open = None;
    for line in source.lines() {
        let (indentation, line) = (lines::indentation(line), line.trim());
        if line.is_empty() || line.starts_with(['#', ';']) || line.starts_with("// ") {
            continue;
        }
        if let Some(last) = entries.last_mut().filter(|_| open.is_some_and(|n| indentation > n)) {
            let separator = if last.value.is_empty() { "" } else { "\n" };
            last.value.extend([separator, line]);
        } else if let Some((name, _)) = line.strip_prefix('[').and_then(|l| l.rsplit_once(']')) {
            section = if name.len() > MAX_SECTION { "" } else { name.trim() };
            open = None;
        } else if let Some((_, [key, separator, value])) = entry.captures(line).map(|c| c.extract())
            && !value.ends_with('{')
        {
            let key = key.trim_end_matches(['=', ';']);
            let value = lines::unquoted(value.trim_end_matches(';')).to_owned();
            entries.push(Entry { section, key, value });
            open = (!separator.is_empty()).then_some(indentation);
        }
    }
    entries
}
