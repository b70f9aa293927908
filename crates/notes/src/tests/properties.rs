use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::Repo;
use crate::{Resolver, Text, reword_dependent, terms};

/// What Markdown, commands and code are made of, with characters of every width among them.
const PIECES: &str = "` ``` \n \n\n \r\n - * ** _ ~~ | > # [ ]( ) ( () < <a> </a> \" ' . .. ... / : :: \
    = , ; $ @ { } && ├── └── │ é 語 ❌ \u{a0} \t src net.ts retryRequest JobQueue MAX_RETRIES 3 v4 \
    port npm run make cd sh ts // is not Express";

#[test]
fn any_text_is_read_without_a_panic_and_each_term_is_where_it_says() {
    let pieces: Vec<_> = PIECES.split(' ').chain([" "; 12]).collect();
    let texts = prop::collection::vec(prop::sample::select(pieces), 0..40)
        .prop_map(|pieces| pieces.concat());
    let repo = Repo::new();
    let workspace = repo.workspace();
    let resolver = Resolver::new(&workspace);
    let config = Config {
        cases: 3_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&texts, |text| {
        for text in [format!("```\n{text}\n```"), format!("```ts\n{text}"), text] {
            for term in terms::sentences(&text, &[]).iter().flat_map(|sentence| &sentence.terms) {
                prop_assert_eq!(&text[term.span.clone()], &term.text);
            }
            resolver.bind(Text { text: &text, ..Text::default() });
            let corrected = text.replace('3', "5").replace("net", "é").replace("retry", "send");
            reword_dependent(&text, [&text, &corrected]);
            prop_assert_eq!(reword_dependent(&text, [&text, &text]), None);
        }
        Ok(())
    });
    result.unwrap();
}
