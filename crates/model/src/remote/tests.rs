//! Both dialects, against the scripted server.

use std::time::Duration;

use serde_json::json;

use super::*;
use crate::scripted::{Server, Step, embedding};
use crate::{Message, Sampling, Tool, Usage};

const APIS: [Api; 2] = [Api::Ollama, Api::OpenAi];

fn model(api: Api, server: &Server, settings: Settings) -> Remote {
    Remote::new(api, server.url().parse().unwrap(), "m", settings)
}

/// The reply or the error's code, and how many requests it took.
#[track_caller]
fn check(steps: &[Step], outcome: &str, requests: usize) {
    let settings = Settings { retries: 1, max_reply_bytes: 64, ..Settings::default() };
    for api in APIS {
        let server = Server::new(steps.to_vec());
        let reply = model(api, &server, settings).chat(&Chat::user("Well?"));
        assert_eq!(
            reply.map_or_else(|error| error.code().as_str().into(), |reply| reply.text),
            outcome,
            "{api:?}"
        );
        assert_eq!(server.requests().len(), requests, "{api:?}");
    }
}

fn raw(status: u16, body: &str) -> Step {
    Step::Raw(status, body.into())
}

#[test]
fn a_reply_streams_in_order_and_is_counted() {
    for api in APIS {
        let (server, mut heard) = (Server::new([Step::say("één twee\n")]), Vec::new());
        let reply =
            model(api, &server, Settings::default()).stream(&Chat::user("Go"), &mut |text| {
                heard.extend((!text.is_empty()).then(|| text.to_owned()));
                ControlFlow::Continue(())
            });
        assert_eq!(heard, ["één ", "twee\n"]);
        assert_eq!(reply.unwrap().usage, Some(Usage { prompt_tokens: 1, reply_tokens: 2 }));
    }
}

#[test]
fn each_failure_has_its_code_and_is_not_retried() {
    for (step, code) in [
        (Step::UnknownModel, "unknown_model"),
        (Step::PromptTooLong, "prompt_too_long"),
        (Step::CutOff("Ha".into()), "reply_cut_off"),
        (Step::Drop("Ha".into()), "reply_interrupted"),
        (Step::say("ha ".repeat(22)), "reply_too_large"),
        (raw(307, ""), "model_redirected"),
        (raw(401, "who?"), "model_unauthorized"),
        (raw(400, r#"{"error": "m does not support tools"}"#), "model_unsupported"),
        (raw(404, "404 page not found"), "model_server_error"),
        (raw(200, r#"{"error": "out of memory"}"#), "model_server_error"),
        (raw(200, "<html>"), "malformed_reply"),
        (raw(200, "{}"), "reply_interrupted"),
    ] {
        check(&[step, Step::say("Again")], code, 1);
    }
}

#[test]
fn a_busy_server_is_asked_again_but_not_for_ever() {
    check(&[raw(429, ""), Step::say("Yes")], "Yes", 2);
    check(&[raw(503, ""), raw(503, ""), Step::say("Yes")], "model_server_error", 2);
}

#[test]
fn a_silent_server_times_out_and_can_be_cancelled() {
    let server = Server::with(|_| Step::Hang(String::new()));
    let (timeout, chat) = (Duration::from_millis(50), Chat::user("Well?"));
    let hasty = model(Api::Ollama, &server, Settings { timeout, ..Settings::default() });
    assert_eq!(hasty.chat(&chat), Err(Error::TimedOut(timeout)));
    let patient = model(Api::OpenAi, &server, Settings::default());
    assert_eq!(patient.stream(&chat, &mut |_| ControlFlow::Break(())), Err(Error::Cancelled));
}

#[test]
fn sampling_is_sent_and_ollama_may_not_truncate() {
    let server = Server::with(|_| Step::say("Yes"));
    let sampling = Sampling { seed: Some(1), max_tokens: Some(9), ..Sampling::default() };
    let mut chat = Chat::user("Well?");
    chat.sampling = Sampling { seed: Some(2), context: Some(512), ..Sampling::default() };
    for api in APIS {
        model(api, &server, Settings { sampling, ..Settings::default() }).chat(&chat).unwrap();
    }
    let sent = server.requests();
    let (ollama, openai) = (&sent[0].body, &sent[1].body);
    assert_eq!(ollama["options"], json!({"seed": 2, "num_predict": 9, "num_ctx": 512}));
    assert_eq!([&ollama["truncate"], &ollama["shift"]], [false, false]);
    assert_eq!([&openai["seed"], &openai["max_tokens"]], [2, 9]);
    assert_eq!([openai.get("temperature"), openai.get("tools")], [None, None]);
}

#[test]
fn tool_calls_arrive_whole_even_when_malformed_and_go_back_paired() {
    let call = |id: &str, arguments: &str| crate::ToolCall {
        arguments: arguments.into(),
        id: id.into(),
        name: "search".into(),
    };
    let (good, bad) = (r#"{"query":"a:b"}"#, r#"{"query": "#);
    for (api, sent_back) in APIS.into_iter().zip([json!({"query": "a:b"}), json!(good)]) {
        let asked = Step::Call(vec![call("x", good), call("", bad)]);
        let server = Server::new([asked, Step::say("Yes")]);
        let (model, mut chat) = (model(api, &server, Settings::default()), Chat::user("Well?"));
        chat.tools.push(Tool {
            name: "search".into(),
            description: "Finds".into(),
            parameters: json!({}),
        });
        let reply = model.chat(&chat).unwrap();
        assert_eq!(reply.calls, [call("x", good), call("call_1", bad)]);

        chat.messages.extend([reply.clone().into(), Message::result(&reply.calls[0], "none")]);
        model.chat(&chat).unwrap();
        let sent = &server.requests()[1].body;
        assert_eq!(sent["tools"][0]["function"]["name"], "search");
        assert_eq!(sent["messages"][1]["tool_calls"][0]["function"]["arguments"], sent_back);
        assert_eq!(sent["messages"][2]["tool_call_id"], "x");
    }
}

#[test]
fn embeddings_keep_their_order_across_batches() {
    let texts: Vec<_> = (0..=BATCH).map(|length| "a".repeat(length)).collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    for api in APIS {
        let server = Server::new([]);
        let vectors = model(api, &server, Settings::default()).embed(&texts).unwrap();
        assert_eq!(vectors, texts.iter().copied().map(embedding).collect::<Vec<_>>());
        assert_eq!(server.requests().len(), 2);
    }
}

#[test]
fn a_server_that_repeats_the_key_does_not_get_it_shown() {
    let server = Server::new([raw(400, "bad: open-sesame"), raw(401, "bad: open-se***")]);
    let endpoint: Endpoint = server.url().parse().unwrap();
    let endpoint = endpoint.with_key_from(Some("K"), |_| Some("open-sesame".into())).unwrap();
    let model = Remote::new(Api::OpenAi, endpoint, "m", Settings::default());
    for code in ["model_server_error", "model_unauthorized"] {
        let error = model.chat(&Chat::user("Well?")).unwrap_err();
        assert_eq!(error.code().as_str(), code);
        assert!(!format!("{error} {error:?} {model:?}").contains("open-se"));
    }
}
