//! Five small demonstration models whose signatures are easy to predict, and inputs for them.

use std::convert::Infallible;
use std::iter::repeat_with;

use crate::seed::Seed;
use crate::{Model, Output, Rng, numeric, text, to_f64};

/// The classes are praise, complaint, money and weather.
const KEYWORDS: [&str; 4] = [
    "good great love happy",
    "bad terrible broken slow",
    "price money buy cheap",
    "rain storm cold",
];
const CONCEPTS: [&str; 4] = [
    "good fine decent great excellent superb love adore happy glad cheerful wonderful",
    "bad poor lousy terrible awful dreadful broken faulty slow sluggish hate detest",
    "price cost money cash buy purchase cheap inexpensive expensive costly pricey",
    "rain drizzle storm tempest cold chilly wind breeze snow",
];

const TEXTS: [&str; 15] = [
    "This is a good little camera, and I love it.",
    "The soup was terrible, and the service was slow.",
    "Is the price of a ticket going up in May?",
    "A storm is coming, so bring the washing in.",
    "We had a great time at the museum!",
    "My order arrived late, with a broken handle.",
    "They saved their money to buy a boat.",
    "The rain has not let up since Monday.",
    "She was happy with the cheap flight.",
    "What a bad day for the car to stall!",
    "It is too cold to walk to the station.",
    "The price was good, but the delivery was slow.",
    "I love the sound of rain on the roof.",
    "The printer is broken again, and it is a bad time.",
    "You can buy a great coat at the market.",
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
            Self::ExactMatch => scores(text, KEYWORDS),
            Self::Concept => scores(text, CONCEPTS),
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
fn scores(text: &str, classes: [&str; 4]) -> Vec<f64> {
    let words = text::words(text);
    let hits =
        |class: &str| words.iter().filter(|word| class.split(' ').any(|w| w == *word)).count();
    let hits = classes.map(hits);
    hits.map(|count| to_f64(count) / to_f64(hits.iter().sum::<usize>().max(1))).into()
}
