//! Keys in OpenSSH's formats.

use holo_keys::{KeyError, KeyFile};
use holo_verify::{InvalidKey, PublicKey, TrustedKeys};

use crate::key;

/// Written by `ssh-keygen`, which also gave the fingerprint.
const SAMPLE: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEjVagt71YoxGkEsPk4tq5jxukfElz4hv35tHPLgGNZJ sample key";
const FINGERPRINT: &str = "SHA256:T/EoMp8WSJKt9vHBQWyESbPjZPQryrxr9oHZoCC2YKk";

#[test]
fn a_public_key_is_spelled_as_openssh_spells_it() {
    let key: PublicKey = SAMPLE.parse().unwrap();
    assert_eq!([key.to_string(), key.id()], [SAMPLE, FINGERPRINT]);
    let list: TrustedKeys = format!("# ours\r\n\r\n  {SAMPLE}\r\n{SAMPLE} again").parse().unwrap();
    assert_eq!(list.keys(), [key]);
}

#[test]
fn what_is_not_a_usable_public_key_is_named() {
    let refusal = |text: &str| text.parse::<TrustedKeys>().unwrap_err();
    assert_eq!(refusal(&key(1).to_openssh(None).unwrap()), InvalidKey::Private);
    assert_eq!(refusal("ssh-rsa AAAA"), InvalidKey::Algorithm("ssh-rsa".into()));
    assert_eq!(refusal(&SAMPLE[..60]), InvalidKey::Malformed);
    assert_eq!(refusal(&format!("{SAMPLE}\napproved")), InvalidKey::Malformed);
    let identity_point = std::array::from_fn(|at| u8::from(at == 0));
    assert_eq!(PublicKey::new(identity_point, ""), Err(InvalidKey::Weak));
}

#[test]
fn a_locked_key_opens_to_its_passphrase_alone() {
    let saved = key(1).to_openssh(Some("pass phrase")).unwrap();
    let file = KeyFile::parse(&format!("\r\n{}\r\n", saved.replace('\n', " \r\n"))).unwrap();
    assert!(file.is_locked());
    assert!(matches!(file.unlock("passphrase"), Err(KeyError::WrongPassphrase)));
    assert_eq!(file.unlock("pass phrase").unwrap().sign("t", b"p"), key(1).sign("t", b"p"));
    assert!(matches!(KeyFile::parse(SAMPLE), Err(KeyError::Public)));
}
