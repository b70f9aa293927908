//! The cost of one entry, which verifying and importing multiply: `cargo bench -p holo-benches`.
#![allow(missing_docs, reason = "criterion's macros declare public functions")]

use criterion::{Criterion, criterion_group, criterion_main};
use holo_chain::{Entry, Position, Refs, Strand};
use holo_receipts::{Body, Claim, Content, Provenance, Record};
use jiff::Timestamp;

fn entry(criterion: &mut Criterion) {
    let text = "The billing worker retries a failed charge three times, an hour apart".to_owned();
    let body = Body::new(
        Provenance::default(),
        Record::Claim(Claim { text, ..Claim::default() }),
        [7; 16],
    );
    let seal = || {
        let draft = body.draft(Refs::default(), Timestamp::UNIX_EPOCH).expect("a small body");
        Entry::seal(draft, Position::start(Strand::from_bytes([7; 8])), Vec::new())
            .expect("a sound draft")
    };
    let entry = seal();
    criterion.bench_function("seal", |timer| timer.iter(seal));
    criterion
        .bench_function("verify", |timer| timer.iter(|| Entry::parse(entry.line().as_bytes())));
    criterion.bench_function("read body", |timer| timer.iter(|| Content::of(&entry)));
}

criterion_group!(benches, entry);
criterion_main!(benches);
