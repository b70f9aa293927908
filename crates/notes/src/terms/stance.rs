//! Decides whether a note says that a thing exists, only supposes it, or denies it.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::cues::{
    AUXILIARIES, CLAUSE_ENDS, EXAMPLES, GONE, GONE_HEADINGS, MAKING, MAY_BE_ABSENT, NEGATIONS,
    PARTICIPLES, PLANNED_HEADINGS, PREDECESSOR, PRESUMING, SUCCESSOR,
};
use super::tokens::{Kind, Token};

/// The words this far before and after a term bear on it.
const REACH: usize = 30;

/// A negation bears on the terms that are at most this many words after it.
const NEGATION_REACH: usize = 6;

/// The last word of each phrase that can make a term anything but asserted. Most sentences have
/// none, and need no closer look.
static CUE_ENDINGS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let phrases = [GONE, PARTICIPLES, PREDECESSOR, NEGATIONS, EXAMPLES, MAKING, MAY_BE_ABSENT];
    let endings = phrases.concat().into_iter().filter_map(|phrase| phrase.rsplit(' ').next());
    endings.chain(["→"]).collect()
});

/// Whether a note takes a term to exist. Of two stances, the later variant wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stance {
    /// It takes the thing to exist.
    #[default]
    Asserted,
    /// The thing is an example, or may yet be made. It matters only if it was real at the time.
    Supposed,
    /// The name stands for any name.
    Placeholder,
    /// The thing is gone, or is not to be used, so the note is true without it.
    Denied,
}

/// A sentence as lower-case words, with code and links reduced to a backtick.
pub(super) struct Wording {
    words: Vec<String>,
    has_cue: bool,
}

impl Wording {
    pub(super) fn new(source: &str, tokens: &[Token]) -> Self {
        let word = |token: &Token| match token.kind {
            Kind::Code | Kind::Link => "`".to_owned(),
            _ => token.text(source).trim_start_matches('@').to_lowercase().replace('’', "'"),
        };
        Self::of(tokens.iter().map(word).collect())
    }

    fn of(words: Vec<String>) -> Self {
        Self { has_cue: words.iter().any(|word| CUE_ENDINGS.contains(word.as_str())), words }
    }

    /// The stance towards the token `at`.
    pub(super) fn stance(&self, at: usize) -> Stance {
        if !self.has_cue {
            return Stance::Asserted;
        }
        let before = &self.words[at.saturating_sub(REACH)..at];
        let after = &self.words[at + 1..self.words.len().min(at + REACH)];
        if is_gone(before, after) || is_negated(before) {
            Stance::Denied
        } else if has(before, EXAMPLES) || has(last(before, 4), MAKING) || has(after, MAY_BE_ABSENT)
        {
            Stance::Supposed
        } else {
            Stance::Asserted
        }
    }
}

pub(super) fn of_heading(source: &str, tokens: &[Token]) -> Stance {
    of_label(&Wording::new(source, tokens).words)
}

/// The stance towards the items or the code that this text leads into.
pub(super) fn of_lead_in(source: &str, tokens: &[Token]) -> Stance {
    let sentence =
        tokens.rsplit(|token| token.kind == Kind::Stop).find(|sentence| !sentence.is_empty());
    let Wording { words, .. } = Wording::new(source, sentence.unwrap_or_default());
    if words.len() <= 4 {
        of_label(&words)
    } else if words.last().is_none_or(|last| last != ":") {
        Stance::Asserted
    } else {
        let at = words.len();
        Wording::of([words, vec!["`".to_owned()]].concat()).stance(at)
    }
}

/// The stance towards the lines of code that a comment stands over or beside.
pub(super) fn of_comment(comment: &str) -> Stance {
    let words = comment.split([' ', ':', ',', '(', ')', '!']).filter(|word| !word.is_empty());
    let words: Vec<_> = words.map(str::to_lowercase).collect();
    if has(&words, GONE) { Stance::Denied } else { of_label(&words[..words.len().min(3)]) }
}

/// The stance towards an entry of a drawn tree, by the remark beside it.
pub(super) fn of_remark(remark: &str) -> Stance {
    let words = remark.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<_> = words.map(str::to_lowercase).collect();
    if has(&words, &["removed", "deleted", "no longer"]) {
        Stance::Denied
    } else if has(&words, MAY_BE_ABSENT) || has(&words, PLANNED_HEADINGS) {
        Stance::Supposed
    } else {
        Stance::Asserted
    }
}

fn of_label(words: &[String]) -> Stance {
    let forbids = has(words, &["don't", "do not", "never", "not to"]) && !has(words, PRESUMING);
    let is_before = words.first().is_some_and(|word| word == "before") && words.len() <= 2;
    if forbids || is_before || has(words, GONE_HEADINGS) {
        Stance::Denied
    } else if has(words, PLANNED_HEADINGS) {
        Stance::Supposed
    } else {
        Stance::Asserted
    }
}

fn is_gone(before: &[String], after: &[String]) -> bool {
    let tells_of_going = |words: &[String]| {
        let word = |at: Option<usize>| at.and_then(|at| words.get(at)).map_or("", String::as_str);
        let is_verb = |at: usize| {
            AUXILIARIES.contains(&word(at.checked_sub(1)))
                || ["(", ":"].contains(&word(Some(at + 1)))
        };
        has(words, GONE)
            || (0..words.len()).any(|at| PARTICIPLES.contains(&&*words[at]) && is_verb(at))
    };
    let is_successor =
        has(last(before, 2), SUCCESSOR) && !has(last(before, 4), &["longer", "used"]);
    let own_clause = after.split(|word| word == ";").next().unwrap_or(after);
    // In "the old X, Y or Z", all three are old.
    let list =
        before.iter().rev().take_while(|word| ["`", ",", "or", "and"].contains(&word.as_str()));
    has(last(&before[..before.len() - list.count()], 1), &["old", "legacy"])
        || has(last(before, 2), PREDECESSOR)
        || after.starts_with(&["→", "`"].map(String::from))
        || (tells_of_going(before) && !is_successor)
        || tells_of_going(own_clause)
}

fn is_negated(before: &[String]) -> bool {
    let (mut depth, mut distance) = (0_usize, 0);
    for (at, word) in before.iter().enumerate().rev() {
        match &**word {
            ")" => depth += 1,
            "(" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            // "If it does not work, run X", and "don't call it directly, use X".
            "," if before
                .get(at + 1)
                .is_some_and(|next| !["`", "or", "nor", "and"].contains(&next.as_str())) =>
            {
                return false;
            }
            // "Never commit without running X" demands it.
            "without" if has(&before[..at], NEGATIONS) => return false,
            word if CLAUSE_ENDS.contains(&word) || PRESUMING.contains(&word) => return false,
            // "Use the mock to avoid X" forbids nothing.
            "avoid" if at > 0 && before[at - 1] == "to" => return false,
            "over" if !has(before, &["prefer"]) => {}
            _ if NEGATIONS.iter().any(|phrase| starts_with(&before[at..], phrase)) => return true,
            // A list of names is negated to its end.
            "`" | "," | "or" | "and" => {}
            _ if distance == NEGATION_REACH => return false,
            _ => distance += 1,
        }
    }
    false
}

fn has(words: &[String], phrases: &[&str]) -> bool {
    (0..words.len()).any(|at| phrases.iter().any(|phrase| starts_with(&words[at..], phrase)))
}

fn starts_with(words: &[String], phrase: &str) -> bool {
    let mut rest = phrase;
    for word in words {
        match rest.strip_prefix(word.as_str()).map(|rest| (rest, rest.strip_prefix(' '))) {
            Some(("", _)) => return true,
            Some((_, Some(more))) => rest = more,
            _ => return false,
        }
    }
    false
}

fn last(words: &[String], count: usize) -> &[String] {
    &words[words.len().saturating_sub(count)..]
}
