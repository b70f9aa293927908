//! The result of looking up a term: what was found, or what to search the history for.

use holo_evidence::Purpose;
use holo_receipts::Mention;
use holo_syntax::Declaration;

use crate::paths::join;
use crate::project::{Role, configures, usage};
use crate::terms::Term;
use crate::terms::spelling::is_word_char;

/// Why terms are being looked up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LookupMode {
    /// To cite those that are there, which takes the very definition.
    Bind,
    /// To cite those that are gone as well.
    BindOlder,
    /// To find those that are gone, so a name that is plainly in use needs no parsing.
    Check,
}

/// A term, and the result of looking it up.
pub(crate) struct Resolved {
    pub(crate) term: Term,
    /// What it names, if that exists and is one thing.
    pub(crate) found: Option<Mention>,
    /// What it may once have named.
    pub(crate) leads: Vec<Lead>,
}

/// The result of looking up one reading of a term.
pub(crate) enum Lookup {
    /// It exists. There is nothing to cite if it is ambiguous, or is not the project's own.
    Present(Option<Mention>),
    Missing(Vec<Lead>),
}

pub(crate) enum Lead {
    Path(MissingPath),
    Declaration(Box<SoughtDeclaration>),
}

/// A declaration to look for in older versions of the files.
pub(crate) struct SoughtDeclaration {
    /// A file that declares it has one of these words, in lower case. Every file has the empty one.
    pub(crate) words: Vec<String>,
    pub(crate) area: SearchArea,
    is_match: Box<Test>,
    /// Whether the name is common, so that it must have been declared while the note had it.
    pub(crate) must_be_contemporary: bool,
    /// What it is now, if only its value differs.
    pub(crate) changed: Option<Changed>,
    /// A test's or an example's definition of the name. It is meant unless the product had one.
    pub(crate) fallback: Option<Mention>,
    /// The outcome if the history does not have it either.
    pub(crate) unproved: IfUnproved,
}

/// Whether a declaration, in the file at a path, is the one.
type Test = dyn Fn(&str, &Declaration) -> bool + Send + Sync;

/// The files in which to look for a declaration.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum SearchArea {
    /// The definitions of this name, in this type or module if one is given.
    Definitions {
        name: String,
        owner: Option<String>,
        /// Whether a test's definition counts too.
        in_tests: bool,
    },
    Variables,
    Subcommands,
    Manifests,
    /// All that one file declares.
    File {
        path: String,
        is_definition: bool,
    },
}

/// A value that is not what the note states.
#[derive(Debug, Clone)]
pub(crate) struct Changed {
    /// The declaration today, with the note's value.
    pub(crate) mention: Mention,
    pub(crate) now: String,
    /// Whether the note says outright that this is its value.
    pub(crate) is_stated_outright: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum IfUnproved {
    /// It is probably not the project's.
    Nothing,
    Doubt,
    /// This manifest plainly lacks the script, which is proof enough.
    Lacking(Mention),
}

/// A path that is at none of the places where the note could mean it.
#[derive(Default)]
pub(crate) struct MissingPath {
    /// As written, with its parents in a drawn tree.
    pub(crate) relative: String,
    /// Those places, likeliest first.
    pub(crate) places: Vec<Place>,
    /// Whether it may also be the end of a longer path.
    pub(crate) may_be_suffix: bool,
    /// The paths that it is the end of.
    pub(crate) namesakes: Vec<String>,
}

/// Where a path leads from one folder. Both are from the root.
#[derive(PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) from: String,
    pub(crate) path: String,
}

impl SearchArea {
    pub(crate) fn includes(&self, path: &str, role: Role, purpose: Purpose) -> bool {
        let is_own = purpose == Purpose::Product;
        match self {
            Self::Definitions { in_tests, .. } => {
                role == Role::Source && (is_own || *in_tests && purpose == Purpose::Test)
            }
            Self::Subcommands => is_own && role == Role::Source,
            Self::Variables => is_own && role == Role::Source || configures(path, role, purpose),
            Self::Manifests => configures(path, role, purpose),
            Self::File { path: file, .. } => file == path,
        }
    }

    pub(crate) fn is_definition(&self) -> bool {
        matches!(self, Self::Definitions { .. } | Self::File { is_definition: true, .. })
    }
}

impl Resolved {
    /// Whether the history may have more to say about it.
    pub(crate) fn is_open(&self) -> bool {
        !self.leads.is_empty()
    }

    /// The declarations that it may once have named.
    pub(crate) fn sought(&self) -> impl Iterator<Item = &SoughtDeclaration> {
        self.leads.iter().filter_map(|lead| match lead {
            Lead::Declaration(sought) => Some(&**sought),
            Lead::Path(_) => None,
        })
    }

    /// The paths that it may once have named.
    pub(crate) fn missing_paths(&self) -> impl Iterator<Item = &MissingPath> {
        self.leads.iter().filter_map(|lead| match lead {
            Lead::Path(missing) => Some(missing),
            Lead::Declaration(_) => None,
        })
    }
}

impl Lookup {
    /// Nothing was found, and there is nothing to search the history for.
    pub(super) const NOTHING: Self = Self::Missing(Vec::new());

    pub(super) fn seek(sought: SoughtDeclaration) -> Self {
        Self::Missing(vec![Lead::Declaration(sought.into())])
    }
}

impl SoughtDeclaration {
    /// A search for something that the project declared while the note named it.
    pub(crate) fn new(
        name: &str,
        area: SearchArea,
        is_match: impl Fn(&str, &Declaration) -> bool + Send + Sync + 'static,
    ) -> Self {
        let longest = name.split(|c| !is_word_char(c)).max_by_key(|word| word.len());
        Self {
            words: vec![longest.unwrap_or_default().to_ascii_lowercase()],
            area,
            is_match: Box::new(is_match),
            must_be_contemporary: true,
            changed: None,
            fallback: None,
            unproved: IfUnproved::Nothing,
        }
    }

    /// The same, as a search for the time when it had the value that the note states.
    pub(super) fn before(self, changed: Changed) -> Self {
        let is_outright = changed.is_stated_outright;
        let unproved = if is_outright { IfUnproved::Doubt } else { IfUnproved::Nothing };
        Self { must_be_contemporary: !is_outright, unproved, changed: Some(changed), ..self }
    }

    /// The first of `all`, which are declared in the file at `path`, that is the one.
    pub(crate) fn among<'d>(&self, path: &str, all: &'d [Declaration]) -> Option<&'d Declaration> {
        all.iter().find(|declaration| (self.is_match)(path, declaration))
    }

    /// Whether the file `text` could declare it in one of `lines`.
    pub(crate) fn could_be_in(&self, path: &str, text: &str, lines: &str) -> bool {
        match &self.area {
            SearchArea::Definitions { name, owner: None, .. } => usage::could_define(lines, name),
            SearchArea::Definitions { name, owner: Some(owner), .. } => {
                (usage::could_define(lines, name) || usage::opens_type(lines, owner))
                    && usage::could_own(path, text, owner)
                    && usage::could_define(text, name)
            }
            SearchArea::Subcommands
                if !usage::COMMAND_WORDS.iter().any(|word| text.contains(word)) =>
            {
                false
            }
            _ => {
                let lower_case = lines.to_ascii_lowercase();
                self.words.iter().any(|word| lower_case.contains(word))
            }
        }
    }
}

impl MissingPath {
    /// Adds where it leads from each of `folders`, or where this `part` of it does.
    pub(crate) fn add_places(&mut self, folders: &[String], part: Option<&str>) {
        for from in folders {
            let path = join(from, part.unwrap_or(&self.relative)).filter(|path| !path.is_empty());
            let place = path.map(|path| Place { from: from.clone(), path });
            self.places.extend(place.filter(|place| !self.places.contains(place)));
        }
    }

    /// The one path that it is the end of.
    pub(super) fn fallback(&self) -> Option<Mention> {
        let mut own = self.namesakes.iter().filter(|path| Purpose::of(path) != Purpose::Unused);
        own.next().filter(|_| own.next().is_none()).and_then(|only| mention(only))
    }
}

pub(crate) fn mention(path: &str) -> Option<Mention> {
    Some(Mention { declared: None, path: path.to_owned().try_into().ok()? })
}
