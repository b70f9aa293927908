//! Decides which spellings of an old value mean it, and whether the rest of the text can stand.

use std::ops::Range;

use holo_syntax::Declaration;

use super::draft::Draft;
use super::number::numerals;
use super::spelling::Spelling;
use super::value::NewValue;
use crate::terms::surroundings::{Surroundings, has_any, is_any, shared_words, words};
use crate::terms::switch;
use crate::terms::unit::differ_by_a_unit;

/// With one of these, a text may go on to say what follows from a value.
const REASONING: &str = "so because since therefore hence thus which means meaning latest lts \
    newest standard";

/// With one of these, another number in the text may have been worked out from it.
const ARITHMETIC: &str = "twice double triple half total sum plus minus altogether";

/// With one of these, a text may be about something else that happens to have the value.
const LIKENING: &str = "also too legacy another";

impl NewValue {
    /// Those of `spellings` that are of this value, and not of another that happens to equal it.
    pub(super) fn choose(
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
                // "When the level is `info`" and "`info`: the usual" hold whichever value is set.
                if around.is_supposed() && fit > 0
                    || around.is_explained()
                    || spelling.is_version && around.is_described()
                    // The version that CI has moved on to need not be the oldest that will do.
                    || around.is_least() && !self.values()[1].starts_with(['>', '^', '~'])
                {
                    return None;
                }
                draft.doubt_if(around.is_supposed());
                candidates.push((spelling, around, fit > 0));
            }
        }
        let subject = |(spelling, around, _): &(Spelling, Surroundings<'_>, bool)| {
            around.other_subject(key).filter(|_| !spelling.is_version).map(str::to_lowercase)
        };
        if let [(only, _, has_key)] = &candidates[..] {
            if !has_key && only.is_doubtful && !only.is_version {
                return None;
            }
            if !self.is_stated && !has_key && !only.is_distinctive {
                if shared_words(key, text) > 0 {
                    return Some(Vec::new());
                }
                draft.doubt_if(true);
            }
            return Some(candidates.into_iter().map(|(only, ..)| only).collect());
        }
        // "It exposes 8080, so publish it with -p 8080:8080" has one thing in three places.
        if candidates.iter().all(|one| one.0.is_distinctive && subject(one).is_none()) {
            return Some(candidates.into_iter().map(|(spelling, ..)| spelling).collect());
        }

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
    pub(super) fn check_rest(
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
        let loose = numerals(text).filter(|numeral| {
            is_loose(&numeral.span) && !Surroundings::of(text, &numeral.span).is_list_marker()
        });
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
        draft.doubt_if(is_reasoned || has_any(text, ARITHMETIC) || has_any(text, LIKENING));
        Some(())
    }

    /// Turns the one word for a switch into its opposite, as [`Self::write`] does for other values.
    pub(super) fn flip(&self, draft: &mut Draft<'_>, is_on: bool) -> Option<bool> {
        let Some(said) = switch::stated(draft.text, &self.was.name) else { return Some(false) };
        // The rest of a longer text is likely to tell what the old state does.
        let [before, after] = draft.around(&said.span).clause();
        let is_all = words(draft.text).count() <= words(before).chain(words(after)).count() + 1;
        let is_argued = has_any(draft.text, REASONING) || is_any(words(after).next(), "for to");
        if said.value == Some(is_on) || !is_all && !said.is_by_key || is_argued {
            return None;
        }
        draft.doubt_if(!said.is_by_key || !is_all || words(after).count() > 3);
        draft.replace(said.span, said.opposite?);
        Some(true)
    }
}
