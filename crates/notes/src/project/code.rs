//! Finds the few files that could define a name, so that only those are parsed.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use holo_evidence::Purpose;
use holo_syntax::Kind;
use rayon::prelude::*;

use super::{File, Project, Role, Site, usage};
use crate::terms::spelling::{is_identifier, is_number, stems};

/// A name that more files than this could define is too common to mean one thing.
const MAX_PARSED: usize = 48;
/// A longer line holds data, not a constant.
const MAX_CONSTANT_LINE: usize = 160;

/// What one pass over all the code gathers.
#[derive(Debug)]
pub(super) struct CodeIndex {
    /// The words of each file, by its place in the project.
    words: Vec<(usize, WordFilter)>,
    /// The lines that look like constants, by the stems of their names.
    constants: HashMap<String, Vec<Constant>>,
}

/// A line such as `MAX_RETRIES = 3`. Only parsing tells whether it is a definition.
#[derive(Debug, Clone)]
pub(crate) struct Constant {
    file: usize,
    pub(crate) name: String,
}

/// A Bloom filter of a file's words, in a sixteenth of the file's size.
#[derive(Debug)]
struct WordFilter(Vec<u64>);

impl Project<'_> {
    /// The code and configuration files that may have `word`, with the text of each that does.
    pub(crate) fn with_word<'p>(
        &'p self,
        word: &str,
        is_wanted: impl Fn(&File) -> bool,
    ) -> impl Iterator<Item = (&'p File, String)> {
        let hash = hash(word.as_bytes());
        let likely = self.code().words.iter().filter(move |(_, words)| words.may_have(hash));
        let files = likely.map(|&(at, _)| &self.files[at]).filter(move |file| is_wanted(file));
        let texts = files.filter_map(|file| Some((file, self.text(file)?)));
        texts.filter(move |(_, text)| usage::occurrences(text, word).next().is_some())
    }

    /// The definitions whose own name is `word`, in the files that could define `owner` too.
    /// `None` if there are too many to look at.
    pub(crate) fn definitions_of<'p>(
        &'p self,
        word: &str,
        owner: Option<&str>,
    ) -> Option<Vec<Site<'p>>> {
        let bare = word.trim_end_matches(['?', '!']);
        let hash = hash(bare.as_bytes());
        let owner = owner.map(|owner| (owner, self::hash(usage::as_type(owner).as_bytes())));
        let likely = self.code().words.iter().filter(|(at, words)| {
            let path = self.files[*at].path.as_str();
            words.may_have(hash)
                && owner.is_none_or(|(name, hash)| words.may_have(hash) || path.contains(name))
        });
        let sources = likely.map(|&(at, _)| &self.files[at]).filter(|it| it.role == Role::Source);
        let could_define = |it: &&File| {
            let owner = owner.map(|(name, _)| name);
            self.text(it).is_some_and(|text| {
                !usage::defining_lines(it.path.as_str(), &text, bare, owner).is_empty()
            })
        };
        let files: Vec<_> = sources.filter(could_define).take(MAX_PARSED + 1).collect();
        if files.len() > MAX_PARSED {
            return None;
        }
        let sites = files.into_par_iter().flat_map_iter(|file| self.definitions(file));
        let mut sites: Vec<_> = sites.filter(|site| site.declaration.answers_to(word)).collect();
        sites.sort_by_key(|site| (site.file.purpose, &site.file.path));
        Some(sites)
    }

    /// The subcommands of the project's programs.
    pub(crate) fn subcommands(&self) -> impl Iterator<Item = Site<'_>> {
        let hashes = usage::COMMAND_WORDS.map(|word| hash(word.as_bytes()));
        let words = self.code().words.iter();
        let likely = words.filter(move |(_, words)| hashes.iter().any(|&it| words.may_have(it)));
        let files = likely.map(|&(at, _)| &self.files[at]);
        let own = files.filter(|it| it.role == Role::Source && it.purpose == Purpose::Product);
        let sites = own.flat_map(|file| self.declarations(file));
        sites.filter(|site| site.declaration.kind == Kind::Subcommand)
    }

    /// What look like constants that have `stem` in their names, each with its file.
    pub(crate) fn constants(&self, stem: &str) -> impl Iterator<Item = (&File, &str)> + use<'_> {
        let constants = self.code().constants.get(stem).into_iter().flatten();
        constants.map(|constant| (&self.files[constant.file], constant.name.as_str()))
    }

    fn code(&self) -> &CodeIndex {
        self.code.get_or_init(|| {
            let is_code = |file: &File| file.role != Role::None && file.purpose != Purpose::Unused;
            let code = self.files.par_iter().enumerate().filter(|(_, file)| is_code(file));
            let read = code.filter_map(|(at, file)| {
                let text = self.text(file)?;
                let is_own = file.role == Role::Source && file.purpose == Purpose::Product;
                let names = text.lines().filter(|_| is_own).filter_map(constant);
                let constants = names.map(|name| Constant { file: at, name: name.to_owned() });
                Some(((at, WordFilter::new(&text)), constants.collect::<Vec<_>>()))
            });
            let (words, found): (Vec<_>, Vec<_>) = read.unzip();
            let mut constants = HashMap::<_, Vec<_>>::default();
            for constant in found.into_iter().flatten() {
                for stem in stems(&constant.name) {
                    constants.entry(stem).or_default().push(constant.clone());
                }
            }
            CodeIndex { words, constants }
        })
    }
}

/// The name that a line gives a literal value, if it is spelled or placed as a constant is.
fn constant(line: &str) -> Option<&str> {
    let (left, right) = match line.strip_prefix("#define ") {
        _ if line.len() > MAX_CONSTANT_LINE => return None,
        Some(definition) => definition.split_once(' ')?,
        None => line.split_once('=')?,
    };
    let literal = right.split_whitespace().next()?.trim_end_matches([';', ',']);
    let digits = literal.split(['u', 'i', 'f', 'L']).next()?;
    if !is_number(digits) && !literal.starts_with(['"', '\'']) {
        return None;
    }
    let named = left.split_once(": ").map_or(left, |(named, _)| named);
    let name = named.split_whitespace().last().filter(|name| is_identifier(name))?;
    let is_constant = name.starts_with(char::is_uppercase)
        || !line.starts_with([' ', '\t'])
        || named.len() < left.len()
        || named.contains("static")
        || line.starts_with('\t') && !line.starts_with("\t\t");
    is_constant.then_some(name)
}

impl WordFilter {
    fn new(text: &str) -> Self {
        let mut filter = Self(vec![0; text.len() / 128 + 4]);
        for word in usage::words(text) {
            let (slot, bits) = filter.place(hash(word));
            filter.0[slot] |= bits;
        }
        filter
    }

    fn may_have(&self, hash: u64) -> bool {
        let (slot, bits) = self.place(hash);
        self.0[slot] & bits == bits
    }

    /// The high half of a hash picks a slot, and the low half four bits in it.
    fn place(&self, hash: u64) -> (usize, u64) {
        let slot = ((hash >> 32) * self.0.len() as u64) >> 32;
        let bits = (0..4).fold(0, |bits, at| bits | 1 << ((hash >> (6 * at)) & 63));
        (usize::try_from(slot).unwrap_or(0), bits)
    }
}

fn hash(word: &[u8]) -> u64 {
    FixedState::default().hash_one(word)
}
