//! Strict JSON: the canonical form is a fixed point, and the scanner recognises exactly that form.
#![no_main]

use holo_identity::{canonicalize, members, parse, to_canonical};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let canonical = canonicalize(json);
    let is_canonical_object = json.starts_with(b"{") && canonical.as_deref().ok() == Some(json);
    assert_eq!(members(json).is_ok(), is_canonical_object);
    assert_eq!(parse::<Value>(json).is_ok(), canonical.is_ok());
    let Ok(canonical) = canonical else { return };

    let read_by_another: Value = serde_json::from_slice(json).unwrap();
    match to_canonical(&read_by_another) {
        Ok(stored) => {
            assert_eq!(stored, canonical);
            assert_eq!(canonicalize(&stored).unwrap(), stored);
            assert_eq!(members(&stored).is_ok(), stored.starts_with(b"{"));
        }
        // Such as 1e20, which is spelled as an integer too large to be read back.
        Err(refusal) => assert_eq!(canonicalize(&canonical), Err(refusal)),
    }
});
