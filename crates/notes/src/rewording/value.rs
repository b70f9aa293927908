//! Writes a changed value into a text, wherever that spells the old one and means this one.

use std::ops::Range;

use holo_syntax::{Declaration, Kind};

use super::draft::Draft;
use super::number::{Numeral, numerals};
use crate::terms::surroundings::{Surroundings, is_any, places, shared_words, words};
use crate::terms::switch;
use crate::terms::unit::{amount, differ_by_a_unit};

/// With one of these, a text may go on to say what follows from a value.
const REASONING: &[&str] = &[
    "so",
    "because",
    "since",
    "therefore",
    "hence",
    "thus",
    "which",
    "means",
    "meaning",
    "latest",
    "lts",
    "newest",
    "standard",
];

/// With one of these, another number in the text may have been worked out from it.
const ARITHMETIC: &[&str] =
    &["twice", "double", "triple", "half", "total", "sum", "plus", "minus", "altogether"];

/// A setting, a constant or a version, before and after it changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct NewValue {
    pub(crate) was: Declaration,
    pub(crate) now: Declaration,
    /// Whether the text is known to state it, since it was cited for that reason.
    pub(crate) is_stated: bool,
}

/// A place where the text has the old value, and what would stand there for the new one.
struct Spelling {
    span: Range<usize>,
    /// `None` if it cannot be written there.
    now: Option<String>,
    /// Whether two things would hardly have it by chance.
    is_distinctive: bool,
    is_version: bool,
    is_doubtful: bool,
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

    fn flip(&self, draft: &mut Draft<'_>, is_on: bool) -> Option<bool> {
        let Some(said) = switch::stated(draft.text, &self.was.name) else { return Some(false) };
        // The rest of a longer text is likely to tell what the old state does.
        let [before, after] = draft.around(&said.span).clause();
        let is_all = words(draft.text).count() <= words(before).chain(words(after)).count() + 1;
        if said.value == Some(is_on) || !is_all && !said.is_by_key || has_any(draft.text, REASONING)
        {
            return None;
        }
        draft.doubt_if(!said.is_by_key || !is_all || words(after).count() > 3);
        draft.replace(said.span, said.opposite?);
        Some(true)
    }

    fn spellings(&self, text: &str) -> Vec<Spelling> {
        let [was, now] = self.values();
        let literal = |span| Spelling {
            now: Some(now.to_owned()),
            is_distinctive: !was.chars().all(char::is_alphabetic)
                || Surroundings::of(text, &span).is_marked(),
            is_version: false,
            is_doubtful: false,
            span,
        };
        let mut found = Vec::new();
        let is_numeric = |value: &str| !value.contains(char::is_alphabetic);
        if !is_numeric(was) || was.starts_with('-') || !is_numeric(now) && amount(was).is_some() {
            found.extend(places(text, was).into_iter().map(literal));
        }
        let is_apart = |numeral: &Numeral<'_>| {
            found.iter().all(|other: &Spelling| !other.span.contains(&numeral.span.start))
        };
        let numbers =
            numerals(text).filter(is_apart).filter_map(|numeral| match self.as_version() {
                Some(version) => version.version_at(&numeral),
                None => self.amount_at(&numeral),
            });
        let numbers: Vec<_> = numbers.collect();
        found.extend(numbers);
        found
    }

    /// The same as versions, if its values are: `^4.18`, `1.2.3`, or `postgres:16`.
    fn as_version(&self) -> Option<Self> {
        if matches!(self.was.kind, Kind::Dependency | Kind::Toolchain) {
            return Some(self.clone());
        }
        let [was, now] = self.values();
        let start = |value: &str| value[..value.find(char::is_numeric).unwrap_or(0)].to_owned();
        let is_marked = start(was).ends_with(['^', '~', '=', 'v', '@', ':', ' ']);
        let is_named = shared_words("version python node edition", &self.was.name) > 0;
        let has_three_parts = was.split('.').count() == 3;
        let is_version = start(was) == start(now) && (is_marked || is_named || has_three_parts);
        let versioned = |declared: &Declaration| Declaration {
            kind: Kind::Toolchain,
            name: [&self.was.name, " ", &start(was)].concat(),
            ..declared.clone()
        };
        is_version.then(|| Self { was: versioned(&self.was), now: versioned(&self.now), ..*self })
    }

    fn version_at(&self, numeral: &Numeral<'_>) -> Option<Spelling> {
        let (stated, prefix) = (numeral.written, numeral.prefix());
        let is_own = ["", "v"].contains(&prefix) || shared_words(&self.was.name, prefix) > 0;
        let is_outdated = self.was.has_value(stated)? && self.now.has_value(stated) != Some(true);
        (is_own && is_outdated).then(|| Spelling {
            span: numeral.span.clone(),
            now: self.now.value_like(stated).filter(|_| !numeral.is_one_of_several()),
            is_distinctive: stated.contains('.'),
            is_version: true,
            // The text cannot say that it is not released yet.
            is_doubtful: ["alpha", "beta", "rc", "dev"]
                .iter()
                .any(|tag| self.values()[1].contains(tag)),
        })
    }

    fn amount_at(&self, numeral: &Numeral<'_>) -> Option<Spelling> {
        let (was, unit) = measure(&self.was, numeral.written)?;
        let factor = numeral.factor(&[&self.was.name, " ", unit].concat(), was)?;
        let now = measure(&self.now, numeral.written).filter(|(_, own)| *own == unit);
        let restated = now.and_then(|(now, _)| numeral.restated(now / factor));
        let (span, text) = restated.filter(|_| !numeral.is_one_of_several()).unzip();
        // None and one are not just other numbers, in grammar or in meaning.
        let is_special = |amount: f64| [0.0, 1.0].contains(&amount);
        Some(Spelling {
            span: span.unwrap_or(numeral.span.clone()),
            now: text,
            is_distinctive: numeral.written.len() > 3 && !numeral.written.ends_with("00"),
            is_version: false,
            is_doubtful: is_special(was) || now.is_some_and(|(now, _)| is_special(now)),
        })
    }

    /// Those of `spellings` that are of this value, and not of another that happens to equal it.
    fn choose(
        &self,
        draft: &mut Draft<'_>,
        spellings: Vec<Spelling>,
        others: &[&Declaration],
    ) -> Option<Vec<Spelling>> {
        let (text, version) = (draft.text, self.as_version());
        let key = &version.as_ref().unwrap_or(self).was.name;
        let mut candidates = Vec::new();
        for spelling in spellings {
            let around = draft.around(&spelling.span);
            let written = numerals(&text[spelling.span.clone()]).next();
            let written = written.map_or(&text[spelling.span.clone()], |numeral| numeral.written);
            let rivals = others.iter().filter(|other| other.has_value(written) == Some(true));
            let rival_fit = rivals.map(|rival| spelling.fit(&around, &rival.name)).max();
            let fit = spelling.fit(&around, key);
            if around.is_past() {
                draft.doubt_if(true);
            } else if around.is_negated() || rival_fit == Some(fit) {
                return None;
            } else if rival_fit < Some(fit) {
                draft.doubt_if(around.is_supposed());
                candidates.push((spelling, around, fit > 0));
            }
        }
        if let [(only, around, has_key)] = &candidates[..] {
            if !self.is_stated && !has_key {
                if !only.is_distinctive && shared_words(key, text) > 0 {
                    return Some(Vec::new());
                }
                draft.doubt_if(!only.is_distinctive || around.other_subject(key).is_some());
            }
            return Some(candidates.into_iter().map(|(only, ..)| only).collect());
        }

        let subject = |(spelling, around, _): &(Spelling, Surroundings<'_>, bool)| {
            around.other_subject(key).filter(|_| !spelling.is_version).map(str::to_lowercase)
        };
        let by_key = candidates.iter().filter(|(.., has_key)| *has_key);
        // The project itself comes before any other subject.
        let own_subject = by_key.map(subject).min();
        let mut chosen = Vec::new();
        for candidate in candidates {
            let (subject, (spelling, around, has_key)) = (subject(&candidate), candidate);
            let is_own = own_subject.as_ref() == Some(&subject);
            if has_key && (is_own || around.is_in_address())
                || spelling.is_distinctive && around.is_in_code() && own_subject.is_some()
            {
                chosen.push(spelling);
            } else if has_key || spelling.is_distinctive || own_subject.is_none() {
                return None;
            } else {
                draft.doubt_if(true);
            }
        }
        Some(chosen)
    }

    /// Looks at what the text says besides. `None` if the new value would make nonsense of that.
    fn check_rest(
        &self,
        draft: &mut Draft<'_>,
        chosen: &[Spelling],
        others: &[&Declaration],
    ) -> Option<()> {
        let text = draft.text;
        let is_chosen =
            |span: &Range<usize>| chosen.iter().any(|own| own.span.contains(&span.start));
        let is_other = |span: &Range<usize>| {
            others.iter().any(|other| other.has_value(&text[span.clone()]) == Some(true))
        };
        let is_loose = |span: &Range<usize>| !is_chosen(span) && !is_other(span);
        // A text that has both values lists them, or compares them.
        let reverse = Self { was: self.now.clone(), now: self.was.clone(), is_stated: false };
        if reverse.spellings(text).iter().any(|spelling| is_loose(&spelling.span)) {
            return None;
        }
        let loose = numerals(text).filter(|numeral| is_loose(&numeral.span));
        for numeral in loose.filter(|numeral| numeral.amount().is_some()) {
            if chosen.iter().all(|own| own.is_version) || draft.around(&numeral.span).is_past() {
                continue;
            }
            let [before, _] = draft.around(&numeral.span).sentence();
            let is_aside = before.trim_end_matches(['~', ' ', '`']).ends_with(['(', '=']);
            let is_converted = differ_by_a_unit(numeral.written, self.values()[0]);
            if has_any(text, ARITHMETIC) || has_any(text, REASONING) || is_aside || is_converted {
                return None;
            }
            draft.doubt_if(!numeral.is_in_words());
        }
        let is_reasoned = has_any(text, REASONING) && chosen.len() == 1;
        draft.doubt_if(is_reasoned || has_any(text, ARITHMETIC));
        Some(())
    }
}

impl Spelling {
    /// How many words of `key` stand by it. A version's name comes right before it.
    fn fit(&self, around: &Surroundings<'_>, key: &str) -> usize {
        if self.is_version {
            let name =
                around.before().take(3).take_while(|word| !word.starts_with(char::is_numeric));
            shared_words(key, &name.collect::<Vec<_>>().join(" "))
        } else {
            around.words_of(key)
        }
    }
}

/// The number that is declared, with the unit that follows it, as in `30s`.
fn measure<'d>(declared: &'d Declaration, stated: &str) -> Option<(f64, &'d str)> {
    let value = declared.value.as_deref()?;
    let like =
        if declared.has_value(stated)? { stated.to_owned() } else { declared.value_like("0")? };
    if let Some(amount) = amount(&like) {
        return Some((amount, ""));
    }
    let (digits, unit) = value.split_at(value.find(char::is_alphabetic)?);
    Some((amount(digits.trim())?, unit))
}

fn has_any(text: &str, list: &[&str]) -> bool {
    words(text).any(|word| is_any(Some(word), list))
}
