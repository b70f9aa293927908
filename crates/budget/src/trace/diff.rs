//! Finds the smallest parts in which two JSON values differ.

use serde_json::Value;

/// Allows for another language printing the same float slightly differently.
const TOLERANCE: f64 = 1e-12;

pub(super) fn differences(
    at: String,
    expected: &Value,
    actual: &Value,
    note: &mut impl FnMut(String, &Value, &Value),
) {
    match (expected, actual) {
        (Value::Object(left), Value::Object(right)) => {
            for key in left.keys().chain(right.keys().filter(|key| !left.contains_key(*key))) {
                differences(format!("{at}.{key}"), &expected[key], &actual[key], note);
            }
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            for (index, (left, right)) in left.iter().zip(right).enumerate() {
                differences(format!("{at}[{index}]"), left, right, note);
            }
        }
        _ => {
            let close = |(left, right): (f64, f64)| (left - right).abs() <= TOLERANCE;
            if expected != actual && !expected.as_f64().zip(actual.as_f64()).is_some_and(close) {
                note(at, expected, actual);
            }
        }
    }
}
