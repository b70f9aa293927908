//! Tells from its wording whether a text introduces or negates what follows it, and shortens a long
//! one.

use std::sync::LazyLock;

use regex::Regex;

/// A text up to this long is repeated whole before each note that it governs.
const WHOLE_BYTES: usize = 240;

/// A longer sentence is abridged in pieces of this many words.
const PIECE_WORDS: usize = 16;

/// An abridgement keeps at most this many negations, besides the start and the end.
const NEGATIONS: usize = 4;

/// A parent with no more words than this names a topic, and says nothing by itself.
const TOPIC_WORDS: usize = 3;

static NEGATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u:\b)(no|not|never|none|nothing|neither|nor|cannot|donts?|\w+n['’]ts?|avoid\w*|
        forbid\w*|prohibit\w*|disallow\w*|ban|banned|den(y|ied)|blocked|blacklist\w*|refrain|
        discouraged|unsupported|unsafe|dangerous|deprecated|obsolete|outdated|removed|rejected|
        excluded|bad|wrong|incorrect|mistakes?|pitfalls?|smells?|anti.?patterns?|non.goals?|
        off.limits|out.of.scope|red.flags?|
        nicht|nie|niemals|keine?|verbot\w*|vermeide\w*|jamais|pas|interdit\w*|nunca|evit\w+|
        prohibid\w+|proibid\w+|vietato)(?-u:\b)|
        éviter|não|нельзя|никогда|запре|禁止|严禁|不要|不得|避免|しない|禁じ|금지|~~|❌|🚫|⛔|✗|✘|👎",
    )
});

static POINTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u:\b)(following|follows|below|these|here.(are|is|s)|like.(this|so)|do.this)(?-u:\b)",
    )
});

static CONDITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u:\b)(if|when|whenever|unless|only|before|after|until|except|examples?)(?-u:\b)")
});

/// Bold from end to end, perhaps after a sign such as ❌; or the first line of a GitHub alert.
static BOLD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^[^\w*`]*(\*{2,3}[^*\n]+\*{2,3}|__[^_\n]+__|<b>[^<\n]+</b>|\[!\w+\])[^\w.]*$")
});

static POLARITY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^\W*(always|never|do(.?s)?|don.?t(.?s)?|do.not|avoid|allowed|forbidden|good|bad)\W*$")
});

/// The full stop of a step's number, or of `e.g.`, ends nothing.
static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"[^\s.]{3}[.!?][*_]*\s|。"));

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?ix){source}")).expect("the pattern is valid")
}

/// Whether `text` may turn what stands under it into its opposite. This errs towards yes.
pub(super) fn negates(text: &str) -> bool {
    NEGATION.is_match(text)
}

pub(super) fn ends_in_colon(text: &str) -> bool {
    unmarked(text).ends_with([':', '：'])
}

pub(super) fn ends_sentence(text: &str) -> bool {
    unmarked(text).ends_with(['.', '!', '?', '。'])
}

/// Whether `text` stands in for a heading, as `**Never**` does.
pub(super) fn is_label(text: &str) -> bool {
    let is_bold = text.len() <= WHOLE_BYTES && BOLD.is_match(text) && !ends_sentence(text);
    is_bold || (is_polarity(text) && !ends_in_colon(text))
}

/// Whether `text` is no more than a word such as `Never` or `Do`.
pub(super) fn is_polarity(text: &str) -> bool {
    POLARITY.is_match(text)
}

/// Whether `text` announces what comes next.
pub(super) fn points_ahead(text: &str) -> bool {
    ends_in_colon(text) || POINTER.is_match(text)
}

/// Whether a paragraph may bear on the list, code, table or quote right after it.
pub(super) fn leads_in(paragraph: &str) -> bool {
    let end = match paragraph.len() {
        ..=WHOLE_BYTES => paragraph,
        _ => sentences(paragraph).last().unwrap_or_default(),
    };
    let is_include = paragraph.split_whitespace().all(|word| word.starts_with('@'));
    !(is_include || paragraph.contains('\n'))
        && (!unmarked(paragraph).ends_with(['.', '!'])
            || paragraph.starts_with("**")
            || points_ahead(paragraph)
            || negates(end)
            || CONDITION.is_match(end))
}

/// Whether `text` is of no use as a note once the notes under it repeat it.
pub(super) fn only_introduces(text: &str) -> bool {
    let is_topic = text.split_whitespace().nth(TOPIC_WORDS).is_none() && !ends_sentence(text);
    let is_announcement = POINTER.is_match(text) && sentences(text).count() == 1;
    is_topic || is_announcement || ends_in_colon(text) || is_label(text)
}

/// `text` without its code blocks and, if it is long, cut to its start, its negations and its end.
pub(super) fn abridge(text: &str) -> String {
    let mut lines = text.lines();
    let first = lines.next().unwrap_or_default();
    // Words can follow the fence that ends a code block.
    let after_code = lines.next_back().and_then(|last| last.rsplit_once("``` "));
    let text = after_code.map_or(first.to_owned(), |(_, rest)| format!("{first} … {rest}"));
    if text.len() <= WHOLE_BYTES {
        return text;
    }

    let pieces: Vec<_> = sentences(&text).flat_map(pieces).collect();
    let mut is_kept = vec![false; pieces.len()];
    for at in (0..pieces.len()).rev().filter(|&at| negates(&pieces[at])).take(NEGATIONS) {
        is_kept[at] = true;
        // What is denied may stand in the next piece of the sentence.
        if !ends_sentence(&pieces[at]) && at + 1 < pieces.len() {
            is_kept[at + 1] = true;
        }
    }
    let mut kept = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        if is_kept[at] || at == 0 || at + 1 == pieces.len() {
            kept.push(piece.as_str());
        } else if kept.last() != Some(&"…") {
            kept.push("…");
        }
    }
    kept.join(" ")
}

fn unmarked(text: &str) -> &str {
    text.trim_end_matches(['*', '_'])
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let ends = SENTENCE_END.find_iter(text).map(|end| end.end()).chain([text.len()]);
    let parts = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]));
    parts.map(str::trim).filter(|sentence| !sentence.is_empty())
}

/// A sentence whole, or in short pieces if it is long.
fn pieces(sentence: &str) -> Vec<String> {
    if sentence.len() <= WHOLE_BYTES {
        return vec![sentence.to_owned()];
    }
    let words: Vec<_> = sentence.split_whitespace().collect();
    let mut pieces = Vec::new();
    for piece in words.chunks(PIECE_WORDS).map(|chunk| chunk.join(" ")) {
        // Some scripts have no spaces.
        let mut rest = piece.as_str();
        while !rest.is_empty() {
            let (start, end) = rest.split_at(rest.floor_char_boundary(WHOLE_BYTES));
            pieces.push(start.to_owned());
            rest = end;
        }
    }
    pieces
}
