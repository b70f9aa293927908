//! A changed value, and the steps by which it is written into a text.

use holo_syntax::{Declaration, Kind};

use super::draft::Draft;
use super::number::numerals;
use super::spelling::Spelling;
use crate::terms::switch;

/// A setting, a constant or a version, before and after it changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct NewValue {
    pub(crate) was: Declaration,
    pub(crate) now: Declaration,
    /// Whether the text is known to state it, since it was cited for that reason.
    pub(crate) is_stated: bool,
}

impl NewValue {
    /// A change of `key`, of which only the two values are known.
    pub(crate) fn of(key: &str, [was, now]: [&str; 2]) -> Self {
        let declared = |value: &str| Declaration {
            kind: Kind::Setting,
            name: key.to_owned(),
            value: Some(value.to_owned()),
            span: 0..0,
        };
        Self { was: declared(was), now: declared(now), is_stated: false }
    }

    /// The old value and the new, as the file has them.
    pub(crate) fn values(&self) -> [&str; 2] {
        [&self.was, &self.now].map(|declared| declared.value.as_deref().unwrap_or_default())
    }

    /// Whether both are one version or number that went the same way, in two files.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let lead = |value: &str| numerals(value).next().map(|numeral| numeral.written.to_owned());
        let [ours, theirs] = [self, other].map(|value| value.values()[1]);
        ours == theirs
            || self.was.name == other.was.name
                && lead(ours).is_some_and(|ours| other.now.has_value(&ours) == Some(true))
    }

    /// Writes it into `draft`, and returns whether the text spells it. `None` if it cannot be told
    /// where, or how. `others` are the text's other values, as they were.
    pub(super) fn write(&self, draft: &mut Draft<'_>, others: &[&Declaration]) -> Option<bool> {
        let [was, now] = self.values();
        if let (Some(_), Some(is_on)) = (switch::state(was), switch::state(now)) {
            return self.flip(draft, is_on);
        }
        // What took a literal's place may be a name for the same literal.
        let is_literal =
            |value: &str| value.starts_with(char::is_numeric) || switch::state(value).is_some();
        // Nor can a sentence or an expression stand where a word did.
        let is_prose = |value: &str| value.contains(char::is_whitespace);
        let is_other_sort = is_literal(was) && !is_literal(now) || is_prose(now) && !is_prose(was);
        if is_other_sort && self.as_version().is_none() || now.contains("${") {
            return Some(false);
        }
        let chosen = self.choose(draft, self.spellings(draft.text), others)?;
        if chosen.is_empty() {
            return Some(false);
        }
        self.check_rest(draft, &chosen, others)?;
        for Spelling { span, now, is_doubtful, .. } in chosen {
            draft.doubt_if(is_doubtful);
            draft.replace(span, now?);
        }
        Some(true)
    }
}
