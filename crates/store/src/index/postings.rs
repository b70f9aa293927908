//! Records which versions have which tokens, and reads that back for search.

use holo_chain::EntryId;
use holo_claims::Event;
use holo_receipts::{Citation, Kind, Scope};

use super::Index;
use super::tag::{Tag, key};
use super::words::{Token, Word};
use crate::error::Result;

// The lists that are not a token's. No token has a `§`.
const TEXTS: &str = "§texts";
const REPLACED: &str = "§replaced";

/// What one use of a token weighs in a text, and in its scope or a citation.
const IN_TEXT: u8 = 2;
const IN_LABEL: u8 = 1;

/// One version's uses of one token: its row in 48 bits, its length in 10, and their weight in 6.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Posting(pub(crate) u64);

/// A version that has a text.
#[derive(Debug, Clone, Copy)]
pub(crate) struct IndexedText {
    pub(crate) n: i64,
    /// The [`key`] of its id, which unlike its row is the same in every index.
    pub(crate) key: i64,
}

impl Posting {
    pub(crate) fn n(self) -> i64 {
        (self.0 >> 16).cast_signed()
    }

    /// How many words the text has.
    pub(crate) fn len(self) -> f32 {
        f32::from((self.0 >> 6 & 0x3ff) as u16)
    }

    /// How often it has the token.
    pub(crate) fn uses(self) -> f32 {
        f32::from((self.0 & 0x3f) as u8) / f32::from(IN_TEXT)
    }

    fn new(n: i64, len: u64, weight: u64) -> Self {
        Self(n.cast_unsigned() << 16 | len.min(0x3ff) << 6 | weight.min(0x3f))
    }
}

impl Index {
    /// Visits the words of `text`, each with its spelling.
    pub(crate) fn each_word(&self, text: &str, visit: impl FnMut(&str, &Word)) {
        self.tokenizer.borrow_mut().each_word(text, visit);
    }

    /// Visits the words of what an entry is filed under and cites.
    pub(crate) fn each_label_word(&self, event: &Event, mut visit: impl FnMut(&str, &Word)) {
        let scope = event.scope().map(Scope::as_str);
        for label in scope.into_iter().chain(event.citations().iter().flat_map(Citation::names)) {
            self.each_word(label, &mut visit);
        }
    }

    /// The versions that have a text, in the order they were indexed.
    pub(crate) fn texts(&self) -> Result<impl ExactSizeIterator<Item = IndexedText> + use<>> {
        let items = self.list(TEXTS)?;
        Ok((0..items.len() / 2).map(move |at| IndexedText {
            n: items[2 * at].cast_signed(),
            key: items[2 * at + 1].cast_signed(),
        }))
    }

    pub(crate) fn text_keys(&self) -> Result<foldhash::HashSet<i64>> {
        Ok(self.texts()?.map(|text| text.key).collect())
    }

    /// The rows of the versions that a later one replaces, in ascending order.
    pub(crate) fn replaced(&self) -> Result<Vec<i64>> {
        self.sorted_rows(REPLACED)
    }

    /// The rows of the versions in or under `scope`, in ascending order.
    pub(crate) fn in_scope(&self, scope: &Scope) -> Result<Vec<i64>> {
        self.sorted_rows(&scope_list(scope.as_str()))
    }

    pub(super) fn index_words(&mut self, event: &Event, n: i64) -> Result<()> {
        for replaced in self.rows_of(&event.refs.replaces)? {
            self.pending_lists()?.push(&REPLACED.into(), replaced.cast_unsigned());
        }
        if event.is(Kind::Confirmation) {
            // It may cite other things than the version did.
            let usual_len = self.count("words") / self.count("texts").max(1);
            for confirmed in self.rows_of(&event.refs.about)? {
                self.post(event, Vec::new(), confirmed, usual_len)?;
            }
        }
        let Some(text) = event.text().filter(|_| event.is_version()) else { return Ok(()) };
        let (mut tokens, mut len) = (Vec::with_capacity(32), 0);
        self.each_word(text, |_, word| {
            len += word.parts.len() as u64;
            tokens.extend(word.tokens().map(|token| (token.clone(), IN_TEXT)));
        });
        self.post(event, tokens, n, len)?;
        self.add_to_count("texts", 1);
        self.add_to_count("words", len);

        let mut lists = self.pending_lists()?;
        let texts = TEXTS.into();
        lists.push(&texts, n.cast_unsigned());
        lists.push(&texts, key(&event.id.0).cast_unsigned());
        for scope in event.scope().into_iter().flat_map(Scope::ancestry) {
            lists.push(&scope_list(scope).into(), n.cast_unsigned());
        }
        Ok(())
    }

    /// Files row `n` under `tokens`, and under those of the labels of `event`.
    fn post(&self, event: &Event, mut tokens: Vec<(Token, u8)>, n: i64, len: u64) -> Result<()> {
        let in_text = tokens.len();
        self.each_label_word(event, |_, word| {
            // Ten citations of one file make a claim no more about it than one does.
            for token in word.tokens() {
                if !tokens[in_text..].iter().any(|(known, _)| known == token) {
                    tokens.push((token.clone(), IN_LABEL));
                }
            }
        });
        tokens.sort_unstable();
        let mut lists = self.pending_lists()?;
        for uses in tokens.chunk_by(|(a, _), (b, _)| a == b) {
            let weight = uses.iter().map(|&(_, weight)| u64::from(weight)).sum();
            lists.push(&uses[0].0, Posting::new(n, len, weight).0);
        }
        Ok(())
    }

    fn rows_of(&self, ids: &[EntryId]) -> Result<Vec<i64>> {
        let rows = ids.iter().filter_map(|&id| self.find(id).transpose());
        rows.map(|row| Ok(row?.n)).collect()
    }

    fn sorted_rows(&self, list: &str) -> Result<Vec<i64>> {
        let mut rows: Vec<_> = self.list(list)?.into_iter().map(u64::cast_signed).collect();
        rows.sort_unstable();
        Ok(rows)
    }
}

fn scope_list(scope: &str) -> String {
    format!("§{:x}", Tag::Scope(scope).key())
}
