use holo_evidence::Request;

use super::Repo;
use crate::disagreement;

#[test]
fn a_text_cannot_be_confirmed_against_a_switch_that_contradicts_it_in_words() {
    let repo = Repo::new();
    let cite = |content: &str, place: &str| {
        repo.write(place.split([':', '#']).next().unwrap(), content);
        repo.workspace().capture(&Request::Cite(place.to_owned())).unwrap()
    };
    for (content, place, text, is_refused) in [
        ("debug = false", "c.toml#debug", "Debug is off", true),
        ("debug = false", "c.toml#debug", "Debugging is disabled", true),
        ("debug = false", "c.toml#debug", "Debug is not enabled", true),
        ("debug = false", "c.toml#debug", "We never run with debug", true),
        ("debug = false", "c.toml#debug", "Verbose output is off", true),
        ("a = 1\ndebug = false", "c.toml:1-2", "Debug is off", true),
        ("const DEBUG: bool = false;", "c.rs::DEBUG", "Debug is off", true),
        ("no_cache = false", "c.toml#no_cache", "The cache is on", true),
        ("debug = false", "c.toml#debug", "Debug is on", false),
        ("debug = false", "c.toml#debug", "Debug is set in c.toml", false),
        ("debug = false", "c.toml#debug", "When debug is off, logs are quiet", false),
        ("a = 1\ndebug = false", "c.toml:1-2", "The cache is off", false),
    ] {
        let (was, now) = (cite(content, place), cite(&content.replace("false", "true"), place));
        let found = disagreement(text, &now, Some((text, &was)));
        assert_eq!(found.is_some(), is_refused, "{text}");
    }
}
