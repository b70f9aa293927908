//! Five small demonstration models whose signatures are easy to predict, and inputs for them.

use std::convert::Infallible;
use std::iter::repeat_with;

use crate::seed::Seed;
use crate::{Model, Output, Rng, numeric, text, to_f64};

/// The classes are praise, complaint, money and weather. As in any real list, only some of the
/// keywords have a synonym in the table that `synonym_swap` uses.
const KEYWORDS: [&str; 4] = [
    "good great love happy perfect recommend friendly delicious comfortable",
    "bad terrible broken slow rude late dirty refund noisy",
    "price money buy cheap budget pay discount bill rent",
    "rain storm cold snow sunny forecast fog umbrella clouds",
];
/// The words that `Concept` knows beside the keywords.
const RELATED_WORDS: [&str; 4] = [
    "fine decent excellent superb adore glad cheerful wonderful",
    "poor lousy awful dreadful faulty sluggish hate detest",
    "cost cash purchase inexpensive expensive costly pricey",
    "drizzle tempest chilly wind breeze",
];

const TEXTS: [&str; 15] = [
    "This is a good little camera, and I would recommend it.",
    "The waiter was rude, and the service was slow.",
    "Is the price of a ticket over our budget?",
    "The forecast says that a storm is coming, so take an umbrella.",
    "We had a great time at the museum!",
    "My order arrived late, with a broken handle.",
    "They need the money to pay the rent.",
    "The rain has not let up since Monday.",
    "The staff were friendly, and the meal was delicious.",
    "The room was dirty and noisy, so I asked for a refund.",
    "It is too cold to walk to the shop in this snow.",
    "The bill was small, thanks to a discount.",
    "I love this chair, as it is so comfortable.",
    "The fog should end by noon, and the trip will be sunny.",
    "The price was good, but the delivery was slow.",
];

/// The demonstration models of text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextModel {
    /// Scores four classes by their literal keywords.
    ExactMatch,
    /// Scores the same classes by broad sets of synonyms.
    Concept,
    /// Sees only the length, on a logarithmic scale that cosine all but ignores.
    LengthOnly,
    /// The control: four uniform draws, whatever the input.
    Random,
}

impl TextModel {
    /// Each of them, with its name.
    pub const ALL: [(&str, Self); 4] = [
        ("ExactMatch", Self::ExactMatch),
        ("Concept", Self::Concept),
        ("LengthOnly", Self::LengthOnly),
        ("Random", Self::Random),
    ];
}

impl Model<String> for TextModel {
    type Error = Infallible;

    fn output(&self, text: &String, rng: &mut Rng) -> Result<Output, Infallible> {
        Ok(Output::Vector(match self {
            Self::ExactMatch => scores(text, &[KEYWORDS]),
            Self::Concept => scores(text, &[KEYWORDS, RELATED_WORDS]),
            Self::LengthOnly => vec![to_f64(text.chars().count()).ln_1p(), 1.0],
            Self::Random => repeat_with(|| rng.f64()).take(4).collect(),
        }))
    }
}

/// The demonstration model of numbers: the sum of the squared components.
#[derive(Debug, Clone, Copy)]
pub struct SumOfSquares;

impl Model<Vec<f64>> for SumOfSquares {
    type Error = Infallible;

    fn output(&self, vector: &Vec<f64>, _: &mut Rng) -> Result<Output, Infallible> {
        Ok(Output::Scalar(vector.iter().map(|x| x * x).sum()))
    }
}

/// Fifteen short sentences.
pub fn texts() -> Vec<String> {
    TEXTS.map(str::to_owned).into()
}

/// `count` vectors of eight standard normal components.
pub fn vectors(count: usize, seed: u64) -> Vec<Vec<f64>> {
    let mut rng = Seed(seed).named("vectors").rng();
    repeat_with(|| repeat_with(|| numeric::normal(&mut rng)).take(8).collect())
        .take(count)
        .collect()
}

/// For each class, its share of the words in `text` that belong to any class.
fn scores(text: &str, lists: &[[&str; 4]]) -> Vec<f64> {
    let words = text::words(text);
    let hits: [usize; 4] = std::array::from_fn(|class| {
        let known: Vec<_> = lists.iter().flat_map(|list| list[class].split(' ')).collect();
        words.iter().filter(|word| known.contains(&word.as_str())).count()
    });
    hits.map(|count| to_f64(count) / to_f64(hits.iter().sum::<usize>().max(1))).into()
}
