//! The English stop words and synonyms that the text transforms use.

/// No negation is among them, since dropping one changes what a text means.
const STOP_WORDS: &str = "a an the this that these those i me my we us our you your he him his she \
    her it its they them their am is are was were be been being do does did has have had of in on \
    at to for from by with as into about and or but so than then there very just";

/// Words that can mostly stand for one another. None is in two groups.
const SYNONYMS: &str = "\
    good fine decent, great excellent superb, wonderful marvellous, bad poor lousy, \
    terrible awful dreadful, happy glad cheerful, sad unhappy, angry furious, afraid scared, \
    love adore, hate detest, big large huge, small little tiny, fast quick rapid, \
    slow sluggish, quickly rapidly swiftly, easy simple, hard difficult tough, old aged, \
    cheap inexpensive, expensive costly pricey, important crucial vital, wrong incorrect, \
    broken faulty, safe secure, smart clever, strange odd weird, beautiful lovely, \
    cold chilly, quiet silent, tired weary, sick ill, rich wealthy, whole entire, main primary, \
    often frequently, usually normally, maybe perhaps, almost nearly, enough sufficient, \
    every each, buy purchase, bought purchased, start begin, starts begins, started began, \
    stop halt, stops halts, end finish, ends finishes, help assist, helps assists, \
    need require, needs requires, use employ, uses employs, make create, makes creates, \
    show display, shows displays, find locate, get obtain, give provide, gives provides, \
    keep retain, keeps retains, kept retained, choose select pick, change modify alter, \
    changes modifies, fix repair mend, fixed repaired, delete remove, deleted removed, \
    check verify, checks verifies, allow permit, allows permits, send transmit, sends transmits, \
    run execute, runs executes, stored saved, try attempt, answer reply, ask inquire, \
    say state, talk speak, close shut, refuse reject, refuses rejects, \
    error fault, errors faults, bug defect, bugs defects, problem issue, problems issues, \
    folder directory, settings options, limit cap, job task, jobs tasks, price cost, \
    money cash, customer client, customers clients, company firm, shop store, \
    car automobile, house home, road street, trip journey, movie film, picture image photo, \
    child kid, children kids, doctor physician, meal dinner, story tale, gift present, \
    idea notion, goal aim, rain drizzle, storm tempest, wind breeze";

pub(super) fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The other words of the group that `word` is in.
pub(super) fn synonyms(word: &str) -> Vec<&'static str> {
    let same = |listed: &str| listed.eq_ignore_ascii_case(word);
    let group = SYNONYMS.split(", ").find(|group| group.split(' ').any(same));
    group.unwrap_or_default().split_whitespace().filter(|listed| !same(listed)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_word_is_listed_twice_or_alone() {
        let mut seen = BTreeSet::new();
        for word in SYNONYMS.split(", ").chain([STOP_WORDS]).flat_map(|group| group.split(' ')) {
            assert!(seen.insert(word) && !word.is_empty() && word.is_ascii(), "{word:?}");
            assert_eq!(synonyms(word).is_empty(), is_stop_word(word), "{word}");
        }
    }
}
