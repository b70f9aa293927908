//! The verifier, on documents that a real key signed.

mod keys;
mod permits;
mod seals;

use holo_keys::SigningKey;
use holo_verify::TrustedKeys;
use jiff::Timestamp;

fn key(seed: u8) -> SigningKey {
    SigningKey::from_seed(&[seed; 32], "").expect("a key")
}

/// The first key alone.
fn trusted() -> TrustedKeys {
    [key(1).public().clone()].into_iter().collect()
}

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(1_800_000_000 + second).expect("a time")
}

#[test]
fn a_receipt_verifies_until_it_is_edited() {
    let receipt = holo_gates::receipt::transform("port = 8080\n", "8080", "9090", None).unwrap();
    assert_eq!(holo_verify::receipt(receipt.bytes()).unwrap().id(), receipt.id());
    let edited = str::from_utf8(receipt.bytes()).unwrap().replace("9090", "7070");
    assert!(holo_verify::receipt(edited.as_bytes()).is_err());
    assert_eq!(holo_verify::permit(receipt.bytes(), &trusted()).unwrap_err().code(), "extra_field");
}
