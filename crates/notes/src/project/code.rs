//! Finds the few files that could define a name, so that only those are parsed.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use holo_evidence::Purpose;
use holo_syntax::{Declaration, Kind};
use rayon::prelude::*;

use super::indexes::{CodeIndex, Skim, WordFilter, hash};
use super::{File, Project, Role, Site, usage};
use crate::terms::spelling::{is_identifier, is_number, stems};

/// A name that more files than this could define is too common to mean one thing.
const MAX_PARSED: usize = 48;

/// The same with the tests, which a check then leaves out.
const MAX_DEFINERS: usize = 4 * MAX_PARSED;

/// A longer line holds data, not a constant.
const MAX_CONSTANT_LINE: usize = 160;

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

    /// The source files that could define `name`, in a type or module `owner`.
    pub(crate) fn could_define(&self, name: &str, owner: Option<&str>) -> Vec<&File> {
        let mut known = self.code().definers.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (name.to_owned(), owner.map(str::to_owned));
        let places = known.entry(key).or_insert_with(|| self.find_definers(name, owner));
        places.iter().map(|&at| &self.files[at]).collect()
    }

    /// The definitions of `name` in those of the files that are wanted. `None` if there are too
    /// many files to look at.
    pub(crate) fn definitions_of<'p>(
        &'p self,
        name: &str,
        owner: Option<&str>,
        is_wanted: impl Fn(&File) -> bool,
    ) -> Option<Vec<Site<'p>>> {
        let mut files = self.could_define(name, owner);
        let is_cut_short = files.len() == MAX_DEFINERS;
        files.retain(|file| is_wanted(file));
        if is_cut_short || files.len() > MAX_PARSED {
            return None;
        }
        let sites = files.into_par_iter().flat_map_iter(|file| self.definitions(file));
        Some(sites.filter(|site| site.declaration.answers_to(name)).collect())
    }

    fn find_definers(&self, name: &str, owner: Option<&str>) -> Vec<usize> {
        let own = hash(name.trim_end_matches(['?', '!']).as_bytes());
        let of_type = owner.map(|owner| hash(usage::as_type(owner).as_bytes()));
        let could_define = |(at, words): &&(usize, Arc<WordFilter>)| {
            let (file, path) = (&self.files[*at], self.files[*at].path.as_str());
            let may_own = || {
                of_type.is_none_or(|hash| words.may_have(hash))
                    || owner.is_some_and(|owner| usage::is_module(path, owner))
            };
            let is_likely = file.role == Role::Source && words.may_have(own) && may_own();
            is_likely.then(|| self.text(file)).flatten().is_some_and(|text| {
                usage::could_define(&text, name)
                    && owner.is_none_or(|owner| usage::could_own(path, &text, owner))
            })
        };
        let definers = self.code().words.iter().filter(could_define);
        definers.map(|&(at, _)| at).take(MAX_DEFINERS).collect()
    }

    /// The source files that could declare a subcommand.
    pub(crate) fn command_files(&self) -> impl Iterator<Item = &File> {
        let hashes = usage::COMMAND_WORDS.map(|word| hash(word.as_bytes()));
        let words = self.code().words.iter();
        let likely =
            words.filter(move |(_, words)| hashes.iter().any(|&hash| words.may_have(hash)));
        let files = likely.map(|&(at, _)| &self.files[at]);
        files.filter(|file| file.role == Role::Source && file.purpose == Purpose::Product)
    }

    /// The subcommands of the project's programs.
    pub(crate) fn subcommands(&self) -> impl Iterator<Item = Site<'_>> {
        let sites = self.command_files().flat_map(|file| self.declarations(file));
        sites.filter(|site| site.declaration.kind == Kind::Subcommand)
    }

    /// The lines that look like constants with `stem` in their names. Only parsing tells whether
    /// one is a definition.
    pub(crate) fn constants(&self, stem: &str) -> Vec<Site<'_>> {
        let CodeIndex { constants, by_stem, .. } = self.code();
        let found = by_stem.get(stem).into_iter().flatten().map(|&at| &constants[at]);
        found.map(|(file, declaration)| Site { file: &self.files[*file], declaration }).collect()
    }

    fn code(&self) -> &CodeIndex {
        self.code.get_or_init(|| {
            let is_code = |file: &File| file.role != Role::None && file.purpose != Purpose::Unused;
            let code = self.files.par_iter().enumerate().filter(|(_, file)| is_code(file));
            let read = code.filter_map(|(at, file)| {
                let skim = file.analysis.skim.get_or_init(|| self.skim(file)).as_ref()?;
                let constants = skim.constants.iter().map(|constant| (at, constant.clone()));
                Some(((at, Arc::clone(&skim.words)), constants.collect::<Vec<_>>()))
            });
            let (words, constants): (_, Vec<_>) = read.unzip();
            let (constants, mut by_stem) = (constants.concat(), HashMap::<_, Vec<_>>::default());
            for (at, (_, constant)) in constants.iter().enumerate() {
                for stem in stems(&constant.name) {
                    by_stem.entry(stem).or_default().push(at);
                }
            }
            CodeIndex { words, constants, by_stem, definers: Mutex::default() }
        })
    }

    fn skim(&self, file: &File) -> Option<Skim> {
        let text = self.text(file)?;
        let is_own = file.role == Role::Source && file.purpose == Purpose::Product;
        let constants = text.lines().take_while(|_| is_own).filter_map(constant).collect();
        Some(Skim { words: Arc::new(WordFilter::new(&text)), constants })
    }
}

/// The literal that a line gives a name, if that is spelled or placed as a constant is.
fn constant(line: &str) -> Option<Declaration> {
    let (left, right) = match line.strip_prefix("#define ") {
        _ if line.len() > MAX_CONSTANT_LINE => return None,
        Some(definition) => definition.split_once(' ')?,
        None => line.split_once('=')?,
    };
    let right = right.trim_start();
    let value = if let Some(quoted) = right.strip_prefix(['"', '\'']) {
        quoted.split(&right[..1]).next()?
    } else {
        let literal = right.split([' ', ';', ',']).next()?;
        let is_boolean = ["true", "false", "True", "False"].contains(&literal);
        Some(literal).filter(|literal| {
            is_boolean || literal.split(['u', 'i', 'f', 'L']).next().is_some_and(is_number)
        })?
    };
    let named = left.split_once(": ").map_or(left, |(named, _)| named);
    let name = named.split_whitespace().last().filter(|name| is_identifier(name))?;
    let is_constant = name.starts_with(char::is_uppercase)
        || !line.starts_with([' ', '\t'])
        || named.len() < left.len()
        || named.contains("static")
        || line.starts_with('\t') && !line.starts_with("\t\t");
    let value = Some(value.to_owned());
    is_constant.then(|| Declaration {
        kind: Kind::Constant,
        name: name.to_owned(),
        value,
        span: 0..0,
    })
}
