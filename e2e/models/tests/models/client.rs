//! The client, in both of the server's dialects.

use std::ops::ControlFlow;

use holo_model::{
    Api, Chat, Error, Message, Model, Remote, Reply, Sampling, Settings, Tool, ToolCall,
};
use serde_json::json;
use throwaway_ollama::{EMBEDDER, Ollama, TINY, TOOLS};

use crate::support::ollama;

const APIS: [Api; 2] = [Api::Ollama, Api::OpenAi];
const STORY: &str = "Write a very long story about a lighthouse.";

fn model(server: &Ollama, api: Api, name: &str, max_tokens: u32) -> Remote {
    let (seed, temperature, max_tokens) = (Some(1), Some(0.0), Some(max_tokens));
    let sampling = Sampling { seed, temperature, max_tokens, context: None };
    let settings = Settings { sampling, ..Settings::default() };
    Remote::new(api, server.url().parse().expect("a URL"), name, settings)
}

fn code(reply: Result<Reply, Error>) -> &'static str {
    reply.inspect_err(|error| println!("{error}")).expect_err("a failure").code().as_str()
}

#[test]
#[ignore = "needs Ollama"]
fn both_dialects_stream_the_same_whole_reply() {
    let (server, chat) =
        (ollama(), Chat::user("What is the capital of France? Answer in one sentence."));
    let [native, compatible] = APIS.map(|api| {
        let mut heard = String::new();
        let reply = model(&server, api, TINY, 60).stream(&chat, &mut |text| {
            heard += text;
            ControlFlow::Continue(())
        });
        let reply = reply.expect("a reply");
        assert_eq!(heard, reply.text);
        assert!(reply.usage.is_some_and(|usage| usage.reply_tokens > 1), "{reply:?}");
        reply.text
    });
    assert!(native.contains("Paris"), "{native}");
    assert_eq!(native, compatible);
}

#[test]
#[ignore = "needs Ollama"]
fn each_real_failure_is_recognised() {
    let (server, story) = (ollama(), Chat::user(STORY));
    let tool = Tool { name: "f".into(), description: "F".into(), parameters: json!({}) };
    let with_tools = Chat { tools: vec![tool], ..story.clone() };
    for api in APIS {
        let tiny = model(&server, api, TINY, 2);
        assert_eq!(code(model(&server, api, "nope", 2).chat(&story)), "unknown_model");
        assert_eq!(code(tiny.chat(&story)), "reply_cut_off");
        assert_eq!(code(tiny.chat(&with_tools)), "model_unsupported");
    }
    let (tiny, mut long) = (model(&server, Api::Ollama, TINY, 2), Chat::user(STORY.repeat(100)));
    long.sampling.context = Some(256);
    assert_eq!(code(tiny.chat(&long)), "prompt_too_long");
    drop(server);
    assert_eq!(code(tiny.chat(&story)), "no_model_server");
}

#[test]
#[ignore = "needs Ollama"]
fn embeddings_put_like_with_like_and_are_never_of_half_a_text() {
    let server = ollama();
    for api in APIS {
        let vectors =
            model(&server, api, EMBEDDER, 1).embed(&["cat", "kitten", "tax law"]).unwrap();
        let cat = |other: &[f32]| vectors[0].iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
        assert_eq!(vectors[0].len(), 384);
        assert!(cat(&vectors[1]) > cat(&vectors[2]) + 0.3);
    }
    let long = model(&server, Api::Ollama, EMBEDDER, 1).embed(&[&STORY.repeat(100)]);
    assert_eq!(long.unwrap_err().code(), "prompt_too_long");
}

#[test]
#[ignore = "needs Ollama"]
fn a_tool_call_comes_back_as_a_call() {
    let (server, mut chat) = (ollama(), Chat::default());
    let parameters = json!({"type": "object", "properties": {"query": {"type": "string"}}});
    chat.tools.push(Tool { name: "search".into(), description: String::new(), parameters });
    // A model this small calls a tool only after examples.
    for query in ["cats", "dogs"] {
        let arguments = json!({"query": query}).to_string();
        let calls = vec![ToolCall { arguments, id: query.into(), name: "search".into() }];
        chat.messages.push(Message::user(format!("Find {query}")));
        chat.messages.push(Message::Assistant { calls, text: String::new() });
    }
    chat.messages.push(Message::user("Find owls"));
    for api in APIS {
        let reply = model(&server, api, TOOLS, 30).chat(&chat).unwrap();
        let calls: Vec<_> = reply.calls.iter().map(|it| (&*it.name, &*it.arguments)).collect();
        assert_eq!(calls, [("search", r#"{"query":"owls"}"#)], "{reply:?}");
    }
}
