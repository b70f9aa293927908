use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::Language::{Go, Java, JavaScript, Python, Rust, TypeScript};
use super::{Language, Outline, Within};

/// One definition each, with a space between any two tokens. No token here is optional.
const SAMPLES: [(Language, &str); 6] = [
    (Go, "func f ( a * T ) int { if b := - a . c [ 1 ] ; b > 2 { return g ( \"é\" , b ) } }"),
    (Java, "class f { static int g ( T a ) { return a . b [ 1 ] > 2 ? h ( \"é\" , a ) : - 3 ; } }"),
    (JavaScript, "async function f ( a , ... b ) { return await a ?. c [ 1 ] + g ( 'é' , ! b ) }"),
    (Python, "async def f ( a , * b ) : return await a . c [ 1 ] + g ( r'é' , not b , f'{a:3}' )"),
    (Rust, "pub fn f ( a : & mut T ) -> u8 { m ! ( \"é\" , a . b [ 1 ] ) + g ( | c | - c ) ? }"),
    (TypeScript, "export function f < T > ( a ? : T [ ] ) : 'é' | 1 { return a ! . b as T }"),
];

const VALUES: [Within; 5] = [
    Within(Go, "package p\nvar a = @@\n"),
    Within(Java, "class C { int a = @@; }"),
    Within(Python, "a = @@"),
    Within(Rust, "const A: u8 = @@;"),
    Within(TypeScript, "const a = @@"),
];

/// An expression with as few parentheses as it needs, with all it can take, and its precedence.
fn expression() -> impl Strategy<Value = (String, String, u8)> {
    let leaf = "[12]".prop_map(|digit| (digit.clone(), digit, 2));
    leaf.prop_recursive(3, 8, 2, |inner| {
        let operator = select(&[("+", 0), ("-", 0), ("*", 1)][..]);
        (inner.clone(), operator, inner).prop_map(|(left, (operator, level), right)| {
            let wrap = |text, needed| if needed { format!("({text})") } else { text };
            let (a, b) = (wrap(left.0, left.2 < level), wrap(right.0, right.2 <= level));
            (format!("{a} {operator} {b}"), format!("({} {operator} {})", left.1, right.1), level)
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn parentheses_count_exactly_when_they_regroup(
        within in select(&VALUES[..]), a in expression(), b in expression(),
    ) {
        prop_assert_eq!(within.digest(&a.0), within.digest(&a.1));
        prop_assert_eq!(within.digest(&a.0) == within.digest(&b.0), a.1 == b.1);
    }

    #[test]
    fn no_token_can_be_dropped_unnoticed((language, source) in select(&SAMPLES[..]), at: Index) {
        let original = Within(language, "@@\n").digest(source);
        let mut tokens: Vec<_> = source.split(' ').collect();
        tokens.remove(at.index(tokens.len()));
        let edited = Outline::parse(language, &(tokens.join(" ") + "\n"));
        prop_assert!(edited.iter().flat_map(Outline::parts).all(|part| part.digest != original));
    }

    #[test]
    fn damage_yields_an_error_or_real_text(
        (language, source) in select(&SAMPLES[..]), at: Index, junk in "[ -~é\n\t\0]{1,4}",
    ) {
        let mut source = source.to_owned();
        source.insert_str(source.floor_char_boundary(at.index(source.len())), &junk);
        match Outline::parse(language, &source) {
            Ok(outline) => prop_assert!(outline.parts().iter().all(|p| source.contains(&p.text))),
            Err(error) => prop_assert!(error.line() as usize <= source.split('\n').count()),
        }
    }
}
