//! Expands Make's variables as far as the file alone allows. `*` stands for what is unknown.

use std::collections::HashMap;

const UNKNOWN: &str = "*";
/// Expanding recurses, and a variable can refer to itself.
const MAX_DEPTH: usize = 16;
/// Variables of variables grow exponentially, so a file may expand only this many bytes.
const MAX_WORK: usize = 4 << 20;

pub(super) struct Variables {
    values: HashMap<String, String>,
    /// Whether another file was included, which may have set variables that this one adds to.
    pub(super) has_includes: bool,
    work_left: usize,
}

impl Variables {
    pub(super) fn new() -> Self {
        Self { values: HashMap::new(), has_includes: false, work_left: MAX_WORK }
    }

    /// A `conditional` assignment may not happen, which leaves the value unknown.
    pub(super) fn assign(&mut self, name: &str, operator: &str, value: &str, conditional: bool) {
        let value = match operator {
            "+=" => {
                let unset = if self.has_includes { UNKNOWN } else { "" };
                let mut words = self.values.remove(name).unwrap_or_else(|| unset.to_owned());
                words.extend([" ", value]);
                words
            }
            "?=" if self.values.contains_key(name) => return,
            _ if conditional || operator == "!=" => UNKNOWN.to_owned(),
            "=" | "?=" => value.to_owned(),
            _ => self.expand(value),
        };
        self.values.insert(name.to_owned(), value);
    }

    /// A variable's value, if all of it is known.
    pub(super) fn known(&mut self, name: &str) -> Option<String> {
        self.reference(name, 0).filter(|value| !value.contains(UNKNOWN))
    }

    pub(super) fn expand(&mut self, text: &str) -> String {
        if text.contains('$') { self.text(text, 0) } else { text.to_owned() }
    }

    fn text(&mut self, mut text: &str, depth: usize) -> String {
        if depth > MAX_DEPTH || !self.spend(text.len()) {
            return UNKNOWN.to_owned();
        }
        let mut expanded = String::new();
        while let Some((before, after)) = text.split_once('$') {
            let (reference, rest) = split_reference(after);
            let value = self.reference(reference, depth + 1);
            expanded.extend([before, value.as_deref().unwrap_or(UNKNOWN)]);
            text = rest;
        }
        expanded + text
    }

    /// The value of what stands between `$(` and `)`.
    fn reference(&mut self, reference: &str, depth: usize) -> Option<String> {
        let Some(end) = find_outside_references(reference, &[' ', ':']) else {
            let name = self.text(reference, depth);
            let length = self.values.get(&name)?.len();
            let value = self.spend(length).then(|| self.values[&name].clone())?;
            return Some(self.text(&value, depth));
        };
        let (name, rest) = (&reference[..end], &reference[end + 1..]);
        let (from, to, words) = if reference[end..].starts_with(':') {
            let (from, to) = rest.split_once('=')?;
            let stem = if from.contains('%') { "" } else { "%" };
            (format!("{stem}{from}"), format!("{stem}{to}"), format!("$({name})"))
        } else {
            let (first, rest) = split_argument(rest)?;
            match name {
                "addprefix" => ("%".to_owned(), format!("{first}%"), rest.to_owned()),
                "addsuffix" => ("%".to_owned(), format!("%{first}"), rest.to_owned()),
                "patsubst" => {
                    let (to, words) = split_argument(rest)?;
                    (first.to_owned(), to.to_owned(), words.to_owned())
                }
                _ => return None,
            }
        };
        let [from, to, words] = [from, to, words].map(|text| self.text(text.trim(), depth));
        self.substitute(&from, &to, &words)
    }

    /// Make's `patsubst`. A word that is partly unknown is taken to match.
    fn substitute(&mut self, from: &str, to: &str, words: &str) -> Option<String> {
        let (prefix, suffix) = from.split_once('%')?;
        let mut results = Vec::new();
        for word in words.split_whitespace() {
            self.spend(to.len() + word.len()).then_some(())?;
            let stem = word.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix));
            let is_unknown = word.contains(UNKNOWN) || from.contains(UNKNOWN);
            let stem = stem.or(is_unknown.then_some(UNKNOWN));
            results.push(stem.map_or_else(|| word.to_owned(), |stem| to.replacen('%', stem, 1)));
        }
        Some(results.join(" "))
    }

    /// Counts `bytes` against the limit, and returns whether any work is left.
    fn spend(&mut self, bytes: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(bytes + 1);
        self.work_left > 0
    }
}

/// Where one of `wanted` first occurs, neither escaped nor inside `$(...)`.
pub(super) fn find_outside_references(text: &str, wanted: &[char]) -> Option<usize> {
    let mut rest = text;
    loop {
        rest = &rest[rest.find(|c| c == '$' || c == '\\' || wanted.contains(&c))?..];
        if let Some(after) = rest.strip_prefix('$') {
            rest = split_reference(after).1;
        } else if let Some(after) = rest.strip_prefix('\\') {
            rest = &after[after.ceil_char_boundary(1)..];
        } else {
            return Some(text.len() - rest.len());
        }
    }
}

/// Splits what follows a `$` into the reference, without its brackets, and the rest.
fn split_reference(text: &str) -> (&str, &str) {
    let (open, close) = match text.chars().next() {
        Some('(') => ('(', ')'),
        Some('{') => ('{', '}'),
        _ => return text.split_at(text.ceil_char_boundary(1)),
    };
    let mut depth = 0_usize;
    for (index, bracket) in text.match_indices([open, close]) {
        depth = if bracket.starts_with(open) { depth + 1 } else { depth - 1 };
        if depth == 0 {
            return (&text[1..index], &text[index + 1..]);
        }
    }
    ("", "")
}

fn split_argument(arguments: &str) -> Option<(&str, &str)> {
    let comma = find_outside_references(arguments, &[','])?;
    Some((&arguments[..comma], &arguments[comma + 1..]))
}
