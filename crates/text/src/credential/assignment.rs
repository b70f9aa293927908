//! Finds a value that is given to a secret's name: `NAME=value`, `name: "value"`, "the password is
//! value".

use std::ops::Range;

use super::value::{Form, Strength, Value};

/// What the names of secrets end in.
const NAMES: [(&str, Strength); 24] = [
    ("password", Strength::Password),
    ("passwd", Strength::Password),
    ("passphrase", Strength::Password),
    ("passcode", Strength::Password),
    ("pwd", Strength::Password),
    ("identified by", Strength::Password),
    ("pass", Strength::Secret),
    ("dbpass", Strength::Secret),
    ("requirepass", Strength::Secret),
    ("pw", Strength::Secret),
    ("secret", Strength::Secret),
    ("secret_key", Strength::Secret),
    ("token", Strength::Token),
    ("bearer", Strength::Token),
    ("authorization: basic", Strength::Token),
    ("credentials", Strength::Token),
    ("creds", Strength::Token),
    ("access_key", Strength::Token),
    ("api_key", Strength::Token),
    ("api key", Strength::Token),
    ("api-key", Strength::Token),
    ("apikey", Strength::Token),
    ("auth", Strength::Key),
    ("key", Strength::Key),
];
/// These also end other words, such as `bypass` and `monkey`.
const WHOLE_ONLY: [&str; 4] = ["pass", "pw", "key", "auth"];
/// Keys that open nothing.
const OTHER_KEYS: [&str; 7] = ["pub", "cache", "idempotency", "object", "site", "gpg", "host"];
/// What may follow a name, as in `DB_PASSWORD_PROD`. A number may too.
const QUALIFIERS: [&str; 14] = [
    "base",
    "dev",
    "development",
    "live",
    "local",
    "new",
    "old",
    "primary",
    "prod",
    "production",
    "qa",
    "staging",
    "test",
    "value",
];
const SIGNS: [&str; 6] = [":=", "=>", "=", ":-", ":", ">"];
const VERBS: [&str; 8] =
    ["is now ", "is still ", "is set to ", "is: ", "is ", "was ", "changed to ", "to "];
/// How much may stand between a name and its value, as in "the password for staging is".
const MAX_GAP_BYTES: usize = 48;

pub(super) fn has_secret(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    NAMES.iter().filter(|(ending, _)| lower.contains(ending)).any(|&(ending, strength)| {
        let places = lower.match_indices(ending).map(|(at, _)| at..at + ending.len());
        let mut names = places.filter_map(|place| Name::around(text, &lower, place));
        names.any(|name| name.values().any(|value| value.is_secret(strength)))
    })
}

struct Name<'a> {
    before: &'a str,
    text: &'a str,
    /// The entry of [`NAMES`] in it.
    ending: &'a str,
    after: &'a str,
}

impl<'a> Name<'a> {
    /// The whole name that has an ending at `place`, unless that is only a part of some other word.
    fn around(text: &'a str, lower: &'a str, place: Range<usize>) -> Option<Self> {
        let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        let parts_before = text[..place.start].chars().rev().take(MAX_GAP_BYTES);
        let start = place.start - parts_before.take_while(|&c| is_part(c)).count();
        let parts_after = text[place.end..].chars().take(MAX_GAP_BYTES);
        let end = place.end + parts_after.take_while(|&c| is_part(c)).count();
        let (head, ending) = (&text[start..place.start], &lower[place.clone()]);

        let is_qualifier = |part: &str| {
            QUALIFIERS.contains(&part)
                || part.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit())
        };
        let is_hump = head.ends_with(char::is_lowercase)
            && text[place.start..].starts_with(char::is_uppercase);
        let is_whole = is_hump || !head.ends_with(char::is_alphanumeric);
        let is_other_key = lower[start..end].contains("public")
            || ending == "key"
                && (head.is_empty()
                    || OTHER_KEYS.iter().any(|kind| lower[start..end].contains(kind)));
        let is_name = lower[place.end..end].split(['_', '-']).all(is_qualifier)
            && (is_whole || !WHOLE_ONLY.contains(&ending))
            && !is_other_key;
        is_name.then(|| Self {
            before: &text[..start],
            text: &text[start..end],
            ending,
            after: &text[end..],
        })
    }

    /// Whatever may be its value.
    fn values(&self) -> impl Iterator<Item = Value<'a>> {
        let values =
            [self.assigned(), self.stated(), self.adjoining(), self.declared(), self.listed()];
        values.into_iter().flatten()
    }

    /// `NAME=value`, `"name": value`, `<name>value`, or a `value` beside a `key` that is the name.
    fn assigned(&self) -> Option<Value<'a>> {
        let after = self.after.trim_start_matches(['"', '\'', '`', ']', '*', ' ', '\t']);
        let paired = after.trim_start_matches([',', '"', ' ', '\n']).strip_prefix("value");
        let after = paired.map_or(after, |rest| rest.trim_start_matches('"'));
        let rest = SIGNS.iter().find_map(|sign| after.strip_prefix(sign))?;
        let is_setting = self.text.starts_with("--")
            || !self.text.contains(char::is_lowercase)
            || self.before.ends_with([';', '?', '&']);
        let is_tight = self.after.starts_with('=') && !rest.starts_with(' ');
        let form = if is_setting && is_tight { Form::Literal } else { Form::Code };
        // `==` compares, `::` continues a path, and `:?` is a shell's demand for a value.
        let is_operator = rest.starts_with(['=', ':', '?']);
        (!is_operator).then(|| Value::at(rest.trim_start_matches(['*', ' ', '\t']), form))
    }

    /// "is value", "for staging is value", "for staging: value".
    fn stated(&self) -> Option<Value<'a>> {
        let after = self.after.trim_start_matches(['`', '*']).strip_prefix(' ')?;
        let direct = || VERBS.iter().find_map(|verb| after.strip_prefix(verb));
        let qualified = || {
            ["for ", "of ", "on ", "to "].iter().find(|word| after.starts_with(**word))?;
            [" is ", ": "].iter().find_map(|verb| beyond(after, verb))
        };
        let rest = qualified().or_else(direct)?;
        // "Send the password to support" names no value.
        let form = if after.starts_with("to ") && direct() == Some(rest) {
            Form::Mention
        } else {
            Form::Prose
        };
        Some(Value::at(rest.trim_start_matches(['*', ' ']), form))
    }

    /// `--password value`, `Bearer value`, `PASSWORD 'value'`, "with password value".
    fn adjoining(&self) -> Option<Value<'a>> {
        let rest = self.after.strip_prefix(' ').filter(|rest| !rest.starts_with(['-', '=']))?;
        let is_sql = !self.text.contains(char::is_lowercase) && rest.starts_with('\'');
        let form = if is_sql || self.text.starts_with("--") { Form::Code } else { Form::Mention };
        let is_bare = self.text.eq_ignore_ascii_case("pass") || self.ending == "pwd";
        (!is_bare).then(|| Value::at(rest, form))
    }

    /// `getenv("NAME", "value")`, `| name | value |`.
    fn listed(&self) -> Option<Value<'a>> {
        let is_argument = self.before.ends_with("(\"") || self.before.ends_with("('");
        let after = self.after.trim_start_matches(['"', '\'', '`', ' ']);
        let rest = after.strip_prefix(if is_argument { ',' } else { '|' })?;
        Some(Value::at(rest.trim_start(), Form::Mention))
    }

    /// `NAME: Type = value`.
    fn declared(&self) -> Option<Value<'a>> {
        let rest = beyond(self.after.strip_prefix(':')?, " = ")?;
        Some(Value::at(rest, Form::Code))
    }
}

/// What follows `separator`, if that is near and in the same clause.
fn beyond<'a>(text: &'a str, separator: &str) -> Option<&'a str> {
    let near = &text[..text.floor_char_boundary(MAX_GAP_BYTES)];
    let (gap, _) = near.split_once(separator)?;
    let is_one_clause = !gap.contains([',', ';', '\n']) && !gap.contains(". ");
    is_one_clause.then(|| &text[gap.len() + separator.len()..])
}
