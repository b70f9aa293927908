//! Describes and parses a tool's arguments. The schema is plain enough for every client, and the
//! parser accepts what models often send instead, such as a number in a string.

use holo_codes::ErrorCode;
use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::refusal::Refusal;

/// The arguments that are one text, for which models also send a list of steps.
const JOINED: [&str; 1] = ["next"];

/// The schema of `T`, without the references and type lists that make some clients drop a tool.
pub(crate) fn schema<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft07().with(|settings| {
        (settings.inline_subschemas, settings.meta_schema) = (true, None);
    });
    let generator = settings.with_transform(RecursiveTransform(simplify)).into_generator();
    std::mem::take(generator.into_root_schema_for::<T>().ensure_object())
}

/// Reads `arguments` as `T`, once each has the type that `schema` gives it.
pub(crate) fn parse<T: DeserializeOwned>(
    schema: &JsonObject,
    arguments: JsonObject,
) -> Result<T, Refusal> {
    let bad = |message: String| Refusal::new(ErrorCode::BadArguments, message);
    let properties = schema.get("properties").and_then(Value::as_object);
    let required = schema.get("required").and_then(Value::as_array);

    let mut typed = JsonObject::new();
    for (name, value) in arguments {
        // Passing over a misspelt `cite` would store a claim that nothing checks.
        let Some(property) = properties.and_then(|properties| properties.get(&name)) else {
            let known: Vec<_> =
                properties.into_iter().flat_map(JsonObject::keys).cloned().collect();
            return Err(bad(format!("the arguments are {}; not `{name}`", known.join(", "))));
        };
        let value = if JOINED.contains(&&*name) { joined(value) } else { value };
        // Some models fill in every argument, and leave blank those they have no use for.
        let is_required = required.is_some_and(|required| required.iter().any(|key| *key == name));
        if value.is_null() || (value == "" && !is_required) {
            continue;
        }
        let value = coerce(property, value);
        let value = value.map_err(|expected| bad(format!("`{name}` must be {expected}")))?;
        typed.insert(name, value);
    }
    serde_json::from_value(typed.into()).map_err(|error| bad(error.to_string()))
}

fn simplify(schema: &mut Schema) {
    for keyword in ["additionalProperties", "default", "format", "title"] {
        schema.remove(keyword);
    }
    // An optional argument is one that `required` leaves out, so it has no need of `null`.
    if let Some(Value::Array(types)) = schema.get("type") {
        let only = types.iter().find(|&name| name != "null").cloned();
        schema.insert("type".into(), only.unwrap_or_default());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}

/// A list of strings as one string. Anything else stays as it is.
fn joined(value: Value) -> Value {
    let steps: Option<Vec<_>> =
        value.as_array().and_then(|steps| steps.iter().map(Value::as_str).collect());
    let text = steps.map(|steps| steps.join("; "));
    text.map_or(value, Value::from)
}

/// `value` as the type of `property`, or else what was expected.
fn coerce(property: &Value, value: Value) -> Result<Value, &'static str> {
    let decoded = || value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    match property["type"].as_str() {
        Some("array") => {
            let items = match decoded().filter(Value::is_array).unwrap_or(value) {
                Value::Array(items) => items,
                lone => vec![lone],
            };
            let items = items.into_iter().map(|item| coerce(&property["items"], item));
            items.collect::<Result<_, _>>().map_err(|_| "a list of strings")
        }
        Some("integer") => {
            let number = decoded().unwrap_or(value);
            let whole = number.as_f64().and_then(|number| number.to_string().parse::<u64>().ok());
            whole.map(Value::from).ok_or("a whole number, not negative")
        }
        Some("object") => {
            Some(decoded().unwrap_or(value)).filter(Value::is_object).ok_or("an object")
        }
        Some("boolean") => {
            Some(decoded().unwrap_or(value)).filter(Value::is_boolean).ok_or("true or false")
        }
        _ => match value {
            Value::String(_) => Ok(value),
            // The start of an id may be all digits.
            Value::Number(number) if number.is_u64() => Ok(number.to_string().into()),
            _ => Err("a string"),
        },
    }
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};
    use serde_json::json;

    use super::*;

    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Sample {
        id: String,
        #[serde(default)]
        cite: Vec<String>,
        limit: Option<usize>,
        again: Option<bool>,
    }

    fn read(name: &str, value: Value) -> Result<Value, String> {
        let arguments = JsonObject::from_iter([("id".into(), "4be1".into()), (name.into(), value)]);
        let sample: Result<Sample, _> = parse(&schema::<Sample>(), arguments);
        sample.map(|sample| json!(sample)[name].take()).map_err(|refusal| refusal.message)
    }

    #[test]
    fn values_are_read_as_they_were_meant() {
        for (name, sent, meant) in [
            ("cite", json!(["a", "b"]), json!(["a", "b"])),
            ("cite", json!(r#"["a", "b"]"#), json!(["a", "b"])),
            ("cite", json!("[slug].tsx"), json!(["[slug].tsx"])),
            ("cite", json!(null), json!([])),
            ("cite", json!(""), json!([])),
            ("limit", json!(" 5"), json!(5)),
            ("limit", json!(5.0), json!(5)),
            ("again", json!("true"), json!(true)),
            ("id", json!(1234), json!("1234")),
            ("id", json!("[1]"), json!("[1]")),
            ("id", json!(""), json!("")),
        ] {
            assert_eq!(read(name, sent), Ok(meant));
        }
    }

    #[test]
    fn a_refusal_names_what_is_wrong() {
        for (name, sent, expected) in [
            ("cite", json!([{}]), "`cite` must be a list of strings"),
            ("limit", json!("many"), "`limit` must be a whole number"),
            ("limit", json!(-1), "`limit` must be a whole number"),
            ("limit", json!(1.5), "`limit` must be a whole number"),
            ("again", json!("yes"), "`again` must be true or false"),
            ("id", json!(["a"]), "`id` must be a string"),
            ("id", json!(null), "missing field `id`"),
            ("cites", json!([]), "not `cites`"),
        ] {
            let message = read(name, sent).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }
}
