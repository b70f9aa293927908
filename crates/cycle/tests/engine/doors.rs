//! Calls and the projection.

use holo_cycle::{
    Adoption, Arbitration, Call, Catalog, Code, CycleId, Dispatched, Engine, Event, Fields, Health,
    Policy, Reply, Root, Stop, Type, View, World,
};
use serde_json::json;

use crate::support::{Owner, owed};

struct Nobody;
impl World for Nobody {}

fn code(dispatched: &Dispatched) -> Option<Code> {
    if let Err(Stop::Refused(refusal)) = &dispatched.result { Some(refusal.code) } else { None }
}

fn five() -> [Call; 5] {
    [
        Call::StandingPolicy { policy: Some(Policy::default().allow("recheck", 2)) },
        Call::ReasoningMutation { name: "tone".into(), text: Some("secret\n## debts".into()) },
        Call::BodySchemaCompletion { name: "team".into(), text: "secret".into() },
        Call::Arbitration(Arbitration { keep: "4be1".into(), reason: "secret".into() }),
        Call::Adoption(Adoption { proposal: "77aa".into() }),
    ]
}

#[test]
fn six_bad_calls_are_six_entries_and_nothing_else() {
    let large = json!({"name": "adoption", "arguments": {"proposal": "x".repeat(70_000)}});
    let (mut engine, mut world) = (Engine::in_memory(), Owner::default());
    for (call, expected) in [
        (r#"{"name":"adoption","#, Code::Unparseable),
        (r#"{"name":"erase"}"#, Code::UnknownDoor),
        (r#"{"name":"adoption"}"#, Code::MissingField),
        (r#"{"name":"adoption","arguments":{"proposal":"a","force":true}}"#, Code::UnknownField),
        (
            r#"{"name":"standing_policy","arguments":{"policy":{"kinds":{"a":-1}}}}"#,
            Code::WrongType,
        ),
        (&large.to_string(), Code::TooLarge),
    ] {
        let dispatched = engine.dispatch(&Catalog::doors(), call, &mut world).unwrap();
        assert_eq!(dispatched.for_model()["error"]["code"], json!(expected));
        let last = engine.store().chain.last();
        assert!(matches!(last, Some(Event::Rejected { code, .. }) if *code == expected));
    }
    assert_eq!((engine.store().chain.len(), owed(&engine), world.acts.len()), (7, (0, 0), 0));
}

#[test]
fn calls_in_markup_are_recovered_and_never_shown() {
    let reply = Reply::split(
        "Taking it.\n<tool_call>\n{\"name\":\"adoption\",\"arguments\":\"{\\\"proposal\\\":\\\"77aa\\\"}\"}\n\
         </tool_call>Done. <tool_call>{\"name\":",
    );
    assert_eq!(reply.text, "Taking it.\nDone.");
    let parsed =
        reply.calls.iter().map(|call| Catalog::doors().parse(call).map_err(|refusal| refusal.code));
    assert_eq!(parsed.collect::<Vec<_>>(), [Ok(five()[4].clone()), Err(Code::Unparseable)]);
}

#[test]
fn each_door_fills_its_table_and_is_folded_back() {
    let (mut engine, mut world) = (Engine::in_memory(), Owner::default());
    for call in five() {
        engine.call(&call, &mut world).unwrap().result.unwrap();
    }
    let projection = engine.view().project();
    assert!(projection.sections.iter().all(|section| section.health == Health::Ok));
    assert_eq!(projection.to_string().matches("\n## debts").count(), 1);
    assert_eq!(owed(&engine), (5, 0));
    engine.run(&mut Root::new()).unwrap();
    assert_eq!((owed(&engine), &world.acts[..]), ((1, 0), &five()[3..]));
    assert_eq!(engine.view().continuity().unwrap().last_integrated_cycle, Some(CycleId(5)));
    assert!(!json!(engine.store().chain).to_string().contains("secret"));

    assert_eq!(code(&engine.call(&five()[2], &mut world).unwrap()), Some(Code::NotApplicable));
    engine.call(&Call::StandingPolicy { policy: None }, &mut world).unwrap();
    assert_eq!(engine.view().policy().unwrap(), None);
}

#[test]
fn policy_and_instructions_need_a_permit_for_the_exact_change() {
    let mut engine = Engine::in_memory();
    let target = Call::StandingPolicy { policy: None }.permit().map(|(_, target)| target);
    for call in &five()[..2] {
        assert_eq!(code(&engine.call(call, &mut Nobody).unwrap()), Some(Code::NoPermit));
        let mut other = Owner { target, ..Owner::default() };
        assert_eq!(code(&engine.call(call, &mut other).unwrap()), Some(Code::NoPermit));
    }
    assert_eq!((engine.view().policy().unwrap(), owed(&engine)), (None, (0, 0)));
    assert!(engine.view().instructions().unwrap().is_empty());
}

#[test]
fn a_tool_answers_its_caller_and_stores_no_text() {
    let fields = Fields::new().required("query", Type::Text, "Words");
    let catalog = Catalog::new().with("search", "Find claims", fields);
    assert_eq!(catalog.schemas()[0]["function"]["parameters"]["required"], json!(["query"]));
    let (mut engine, mut world) = (Engine::in_memory(), Owner::default());
    let mut dispatch = |call| engine.dispatch(&catalog, call, &mut world).unwrap();
    let answer = dispatch(r#"{"name":"search","arguments":{"query":"private"}}"#).for_model();
    assert_eq!(answer, json!({"result": "private answer"}));
    assert_eq!(code(&dispatch(r#"{"name":"standing_policy"}"#)), Some(Code::UnknownDoor));
    assert!(!json!([engine.store().tree, engine.store().chain]).to_string().contains("private"));
}

#[test]
fn a_failing_source_degrades_only_its_own_section() {
    let mut tree = Engine::in_memory().store().tree.clone();
    let sound = View::of(&tree).project().sections;
    tree.apply([("door/body".into(), Some(json!(7)))]);
    let mut changed = View::of(&tree).project().sections;
    changed.retain(|section| !sound.contains(section));
    let changed: Vec<_> = changed.iter().map(|section| (section.source, section.health)).collect();
    assert_eq!(changed, [("body_schema_completion", Health::Degraded)]);
}
