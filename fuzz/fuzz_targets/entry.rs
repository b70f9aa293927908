//! Entries: whatever parses is canonical, and keeps its id when stripped or salvaged.
#![no_main]

use holo_chain::{Entry, Segment};
use holo_identity::{Digest, canonicalize, members, to_canonical};
use holo_receipts::Content;

libfuzzer_sys::fuzz_target!(|log: &[u8]| {
    let (mut raw, mut rehashed) = (Segment::new("raw"), Segment::new("rehashed"));
    for line in log.split_inclusive(|&byte| byte == b'\n') {
        raw.push(line).inspect(check);
        Entry::salvage(line.trim_ascii()).inspect(check);
        rehash(line).and_then(|line| rehashed.push(line.as_bytes())).inspect(check);
    }
    holo_chain::link(&[raw, rehashed], &[]);
});

fn check(entry: &Entry) {
    let line = entry.line().as_bytes();
    assert_eq!(canonicalize(line).unwrap(), line);
    let [_, (_, header), _] = members(line).unwrap()[..] else { panic!("it has three fields") };
    assert_eq!(Digest::tagged(DOMAIN, header.as_bytes()), entry.id().0);
    let stripped = entry.clone().strip();
    assert_eq!(Entry::parse(stripped.line().as_bytes()).unwrap(), stripped);
    assert_eq!(Entry::salvage(line), Some(stripped));
    if let Some(body) = Content::of(entry).body() {
        to_canonical(body).unwrap();
    }
}

const DOMAIN: &str = "holo/entry";

/// `line` with hashes that fit it again, which no mutation would ever hit on.
fn rehash(line: &[u8]) -> Option<String> {
    let [("body", body), ("header", header), _] = members(line.trim_ascii()).ok()?[..] else {
        return None;
    };
    let (_, stale) = *members(header.as_bytes()).ok()?.first()?;
    let header = header.replacen(stale, &format!("\"{}\"", Digest::of(body.as_bytes())), 1);
    let id = Digest::tagged(DOMAIN, header.as_bytes());
    Some(format!("{{\"body\":{body},\"header\":{header},\"id\":\"{id}\"}}\n"))
}
