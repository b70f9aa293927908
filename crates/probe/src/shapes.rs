//! Reads a model's output from JSON, in the shapes that real models give.

use std::collections::BTreeMap;
use std::iter::zip;

use serde_json::Value;

use crate::{Output, OutputError};

/// A label and its score, as they were given.
type Scored<'a> = (&'a Value, &'a Value);

impl TryFrom<Value> for Output {
    type Error = OutputError;

    fn try_from(value: Value) -> Result<Self, OutputError> {
        read(&value).ok_or(OutputError::Shape)
    }
}

fn read(value: &Value) -> Option<Output> {
    match value {
        Value::Null => None,
        Value::Bool(flag) => Some(Output::Text(flag.to_string())),
        Value::Number(number) => number.as_f64().map(Output::Scalar),
        Value::String(text) => Some(Output::Text(text.clone())),
        Value::Array(items) => {
            let vector = items.iter().map(Value::as_f64).collect::<Option<_>>();
            let batch_of_one = || if let [only] = &items[..] { read(only) } else { None };
            (vector.map(Output::Vector))
                .or_else(|| scores(scored(value).map(Some)))
                .or_else(|| scores(items.iter().map(scored)))
                .or_else(batch_of_one)
        }
        Value::Object(fields) => match (scored(value), &value["labels"], &value["scores"]) {
            (Some(only), ..) => scores([Some(only)]),
            (None, Value::Array(labels), Value::Array(values)) if labels.len() == values.len() => {
                scores(zip(labels, values).map(Some))
            }
            _ => {
                let entry =
                    |(label, score): (&String, &Value)| Some((label.clone(), score.as_f64()?));
                fields.iter().map(entry).collect::<Option<_>>().map(Output::Scores)
            }
        },
    }
}

/// `{"label": L, "score": S}` or `["L", S]`.
fn scored(value: &Value) -> Option<Scored<'_>> {
    match value.as_array().map(Vec::as_slice) {
        Some([label @ Value::String(_), score]) => Some((label, score)),
        _ => value.get("label").zip(value.get("score")),
    }
}

/// `None` unless there are some, each has a number for its score, and no label stands twice.
fn scores<'a>(all: impl IntoIterator<Item = Option<Scored<'a>>>) -> Option<Output> {
    let mut scores = BTreeMap::new();
    for scored in all {
        let (label, score) = scored?;
        let label = label.as_str().map_or_else(|| label.to_string(), str::to_owned);
        if scores.insert(label, score.as_f64()?).is_some() {
            return None;
        }
    }
    (!scores.is_empty()).then_some(Output::Scores(scores))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Comparator, Readout};

    fn labels(scores: &[(&str, f64)]) -> Output {
        Output::Scores(scores.iter().map(|&(label, score)| (label.to_owned(), score)).collect())
    }

    #[test]
    fn every_usual_shape_is_read() {
        let (good, bad) =
            (json!({"label": "good", "score": 0.75}), json!({"label": "bad", "score": 0.25}));
        let (best, both) = (labels(&[("good", 0.75)]), labels(&[("good", 0.75), ("bad", 0.25)]));
        for (value, expected) in [
            (json!(true), Output::Text("true".into())),
            (json!([2]), Output::Vector(vec![2.0])),
            (json!([[1, 2]]), Output::Vector(vec![1.0, 2.0])),
            (json!(["good"]), Output::Text("good".into())),
            (json!({"label": 1, "score": 0.5}), labels(&[("1", 0.5)])),
            (json!(good), best.clone()),
            (json!([good]), best.clone()),
            (json!(["good", 0.75]), best),
            (json!([bad, good]), both.clone()),
            (json!([[good, bad]]), both.clone()),
            (json!([["good", 0.75], ["bad", 0.25]]), both.clone()),
            (json!({"good": 0.75, "bad": 0.25}), both.clone()),
            (json!({"sequence": "x", "labels": ["good", "bad"], "scores": [0.75, 0.25]}), both),
        ] {
            assert_eq!(Output::try_from(value.clone()), Ok(expected), "{value}");
        }
    }

    #[test]
    fn what_has_no_one_meaning_is_refused() {
        for value in [
            json!(null),
            json!([1, null]),
            json!([[0, 1], [1, 0]]),
            json!(["good", "bad"]),
            json!({"label": "good"}),
            json!({"label": 1, "score": null}),
            json!([["good", 0.5], ["good", 0.25]]),
            json!({"labels": ["good", "bad"], "scores": [1]}),
        ] {
            assert_eq!(Output::try_from(value.clone()), Err(OutputError::Shape), "{value}");
        }
    }

    #[test]
    fn scores_are_compared_by_label() {
        let compare = |a, b| Comparator::Cosine.compare(&labels(a), &labels(b)).unwrap();
        let flipped = compare(&[("good", 0.99)], &[("bad", 0.99)]);
        assert!(flipped.decision_changed && !flipped.reaches(0.01));
        let steady = compare(&[("good", 0.99)], &[("good", 0.98), ("bad", 0.02)]);
        assert!(!steady.decision_changed && steady.reaches(0.99));
        assert_eq!(labels(&[("a", 0.25), ("b", 0.75)]).readout(), Readout::Text("b".into()));
    }
}
