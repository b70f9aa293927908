//! Citations: what is captured can be stored, holds at once, and prints as something to cite.
//!
//! The first line is what the user types. The rest is the content of the file that it names.
#![no_main]

use holo_evidence::{Request, Workspace};
use holo_identity::{parse, to_canonical};
use holo_receipts::{Citation, Finding};

const FILES: [&str; 9] =
    ["a.txt", "a.json", "a.toml", "a.yaml", "a.py", "a.rs", "a.ts", "a.go", "a.java"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == b'\n');
    let (Some(Ok(typed)), Some(content)) = (parts.next().map(str::from_utf8), parts.next()) else {
        return;
    };
    let dir = tempfile::tempdir().unwrap();
    for name in FILES.into_iter().filter(|name| typed.contains(name)) {
        std::fs::write(dir.path().join(name), content).unwrap();
    }
    let workspace = || Workspace::at(dir.path()).unwrap();
    let Ok(citation) = workspace().capture(&Request::Cite(typed.into())) else { return };

    assert_eq!(parse::<Citation>(&to_canonical(&citation).unwrap()).unwrap(), citation);
    assert_eq!(workspace().examine(&[(&citation).into()]), [Finding::Same]);
    if matches!(citation, Citation::Lines(_) | Citation::Symbol(_) | Citation::Value(_)) {
        assert_eq!(workspace().capture(&Request::Cite(citation.to_string())).unwrap(), citation);
    }
});
