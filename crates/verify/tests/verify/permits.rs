//! Each term of a permit, kept and broken.

use std::num::NonZeroU32;

use holo_identity::{Digest, Hex, to_canonical};
use holo_verify::{Action, Attempt, EntryId, Given, Permit, Seal, Statement, Strand, permit};
use serde_json::{Value, json};

use crate::{at, key, trusted};

fn statement() -> Statement {
    Statement {
        action: Action::Run,
        expires: at(60),
        given: vec![Given { evidence: Digest::of(b"cited"), version: EntryId(Digest::of(b"v")) }],
        head: Some(Vec::new()),
        nonce: Hex([0; 16]),
        not_before: at(0),
        redeemer: Strand::from_bytes([7; 8]),
        summary: None,
        target: Digest::of(b"deploy"),
        uses: NonZeroU32::MIN.saturating_add(1),
    }
}

fn envelope(seed: u8, payload_type: &str, payload: &[u8]) -> Value {
    json!(key(seed).sign(payload_type, payload))
}

fn sound() -> Value {
    json!(key(1).issue(&statement()).expect("a permit").envelope())
}

/// The code of the refusal, or `ok`.
fn verdict(file: &[u8], change: fn(&mut Attempt)) -> &'static str {
    let Statement { action, target, redeemer, given: holding, .. } = statement();
    let (now, revoked, used, head_is_current) = (at(30), false, 1, true);
    let mut attempt =
        Attempt { action, target, redeemer, now, revoked, used, holding, head_is_current };
    change(&mut attempt);
    let authorized = permit(file, &trusted()).and_then(|genuine| genuine.authorize(&attempt));
    authorized.map_or_else(|refusal| refusal.code().as_str(), |_| "ok")
}

fn of(envelope: &Value) -> &'static str {
    verdict(envelope.to_string().as_bytes(), |_| {})
}

#[test]
fn each_term_has_a_refusal_of_its_own() {
    let file = sound().to_string();
    let check = |code, change| assert_eq!(verdict(file.as_bytes(), change), code);
    check("ok", |it| it.now = at(0));
    check("ok", |it| it.now = at(60));
    check("too_early", |it| it.now = at(-1));
    check("expired", |it| it.now = at(61));
    check("wrong_action", |it| it.action = Action::Erase);
    check("wrong_target", |it| it.target = Digest::of(b"destroy"));
    check("wrong_store", |it| it.redeemer = Strand::from_bytes([8; 8]));
    check("revoked", |it| it.revoked = true);
    check("used", |it| it.used = 2);
    check("given_fails", |it| it.holding.clear());
    check("given_fails", |it| it.holding[0].evidence = Digest::of(b"cited anew"));
    check("head_moved", |it| it.head_is_current = false);
}

#[test]
fn no_byte_of_a_permit_can_be_altered() {
    let (file, trusted) = (sound().to_string().into_bytes(), trusted());
    for at in 0..file.len() {
        let mut altered = file.clone();
        altered[at] ^= 1;
        assert!(permit(&altered, &trusted).is_err(), "byte {at}");
    }
}

#[test]
fn only_a_trusted_signature_of_the_right_type_counts() {
    let payload = to_canonical(&statement()).unwrap();
    let mut foreign = envelope(2, Statement::TYPE, &payload);
    assert_eq!(of(&foreign), "unknown_key");
    foreign["signatures"][0]["keyid"] = key(1).public().id().into();
    assert_eq!(of(&foreign), "bad_signature");

    let mut retyped = envelope(1, Seal::TYPE, &payload);
    assert_eq!(of(&retyped), "wrong_type");
    retyped["payloadType"] = Statement::TYPE.into();
    assert_eq!(of(&retyped), "bad_signature");
    retyped["signatures"] = json!([]);
    assert_eq!(of(&retyped), "malformed_envelope");
}

#[test]
fn the_statement_is_closed_even_to_its_signer() {
    let signed = |payload: &[u8]| of(&envelope(1, Statement::TYPE, payload));
    for (field, value, code) in [
        ("summary", json!("deploy"), "ok"),
        ("approved", json!(true), "extra_field"),
        ("action", json!("anything"), "malformed_envelope"),
        ("uses", json!(0), "malformed_envelope"),
        ("head", Value::Null, "malformed_envelope"),
        ("expires", json!(at(-1)), "malformed_envelope"),
        ("expires", json!("2030-01-01T00:00:00"), "malformed_envelope"),
    ] {
        let mut changed = json!(statement());
        changed[field] = value;
        assert_eq!(signed(&to_canonical(&changed).unwrap()), code, "{changed}");
    }
    assert_eq!(signed(&serde_json::to_vec_pretty(&statement()).unwrap()), "malformed_envelope");
}

#[test]
fn the_envelope_is_closed_too() {
    let mut envelope = sound();
    let as_list = json!([envelope["payload"], envelope["payloadType"], envelope["signatures"]]);
    assert_eq!(of(&as_list), "malformed_envelope");
    envelope["approval"] = "yes".into();
    assert_eq!(of(&envelope), "extra_field");
}

#[test]
fn respelling_or_cosigning_does_not_make_a_second_permit() {
    let id = |file: String| Permit::parse(file.as_bytes()).unwrap().id();
    let mut cosigned = json!(key(2).issue(&statement()).unwrap().envelope());
    cosigned["signatures"].as_array_mut().unwrap().push(sound()["signatures"][0].clone());
    assert_eq!(of(&cosigned), "ok");
    assert_eq!(id(format!("{cosigned:#}")), id(sound().to_string()));
}
