//! Paths, links and drawn trees.

use globset::{GlobBuilder, GlobMatcher};
use holo_evidence::Purpose;
use holo_receipts::Mention;

use super::{Lead, Lookup, Scope};
use crate::markdown::governed_folder;
use crate::project::{ancestors, file_name, join};
use crate::terms::spelling::has_extension;
use crate::terms::{Form, PathTerm, Reading, Start, Term};

/// A folder with one of these is a package.
const MANIFESTS: &[&str] =
    &["package.json", "Cargo.toml", "pyproject.toml", "go.mod", "Gemfile", "pom.xml"];
/// What an import leaves off a file's name, or spells as `.js`.
const IMPLIED: &[&str] = &["ts", "tsx", "js", "jsx", "py", "rs", "rb", "go", "md"];

/// A path that is at none of the places where the note could mean it.
pub(crate) struct MissingPath {
    /// As written, with its parents in a drawn tree.
    pub(crate) relative: String,
    /// Each of those places, with the folder that it starts from.
    pub(crate) places: Vec<(String, String)>,
    /// The paths elsewhere that end the same way.
    pub(crate) namesakes: Vec<String>,
    /// Whether it may also be the end of a longer path.
    pub(crate) may_be_suffix: bool,
}

impl MissingPath {
    /// The one path that it is the end of.
    pub(super) fn stand_in(&self) -> Option<Mention> {
        let mut own = self.namesakes.iter().filter(|path| Purpose::of(path) != Purpose::Unused);
        own.next().filter(|_| own.next().is_none()).and_then(|only| mention(only))
    }
}

impl Scope<'_, '_> {
    pub(super) fn path(self, term: &Term, path: &PathTerm) -> Lookup {
        let Some((relative, starts, may_be_suffix)) = self.starts(term, path) else {
            return Lookup::NOTHING;
        };
        let mut places = Vec::new();
        for (start, relative) in starts {
            let place = join(&start, &relative).filter(|place| !place.is_empty());
            places.extend(place.map(|place| (start, place)).filter(|it| !places.contains(it)));
        }
        let found = places.iter().flat_map(|(_, it)| spellings(it)).find(|it| self.project.has(it));
        if let Some(found) = found {
            return Lookup::Present(mention(&found));
        }
        if let Some(pattern) = pattern(&relative) {
            if self.project.paths().any(|path| pattern.is_match(path)) {
                return Lookup::Present(None);
            }
        } else if places.iter().any(|(_, place)| self.is_beyond_the_listing(place)) {
            return Lookup::Present(None);
        }
        // "input/output" is a phrase, whatever folders there are.
        let is_telling =
            term.form != Form::Plain || has_extension(&relative) || term.text.ends_with('/');
        let namesakes = spellings(&relative).filter(|_| may_be_suffix && is_telling);
        let namesakes = namesakes.flat_map(|suffix| {
            self.project.ending_with(&suffix).map(str::to_owned).collect::<Vec<_>>()
        });
        let namesakes = namesakes.collect();
        let may_be_suffix = may_be_suffix && is_telling;
        Lookup::Missing(vec![Lead::Path(MissingPath {
            relative,
            places,
            namesakes,
            may_be_suffix,
        })])
    }

    /// The path from wherever it starts, each folder that it may start from with the path from
    /// there, and whether it may start from any other.
    fn starts(self, term: &Term, path: &PathTerm) -> Option<(String, Vec<(String, String)>, bool)> {
        let text = term.text.trim_end_matches('/').replace("%20", " ");
        let from = |folders: Vec<String>, relative: &str| -> Vec<_> {
            folders.into_iter().map(|folder| (folder, relative.to_owned())).collect()
        };
        if let Some(rooted) =
            text.strip_prefix('/').filter(|_| !matches!(path.start, Start::Drawn(_)))
        {
            let own = self.project.workspace.path(&text).map(|path| path.to_string());
            let relative = own.unwrap_or(rooted.to_owned());
            let starts = from(vec![String::new(), self.note.folder.to_owned()], &relative);
            return Some((relative, starts, false));
        }
        // `@/` is the usual alias of a package's source folder.
        let text = text.strip_prefix("@/").unwrap_or(&text);
        let (mut starts, mut relative) = (Vec::new(), text.to_owned());
        match &path.start {
            Start::Anywhere => {}
            Start::Link => starts = from(vec![self.note.folder.to_owned()], text),
            Start::Entered(folder) => {
                let entered = self.folders().into_iter().filter_map(|it| join(&it, folder));
                starts = from(entered.collect(), text);
            }
            Start::Drawn(parents) => {
                if parents.starts_with(['~', '$', '<']) {
                    return None;
                }
                relative = join(parents, text)?;
                // The top of a tree is often the name of the repository itself.
                let top = relative.split('/').next()?;
                if self.project.ending_with(top).next().is_none() {
                    let below = relative.split_once('/').map(|(_, below)| below);
                    starts.extend(below.into_iter().flat_map(|below| from(self.folders(), below)));
                }
            }
        }
        starts.extend(from(self.folders(), &relative));
        let may_be_suffix = !relative.starts_with("..");
        Some((join("", &relative).unwrap_or(relative), starts, may_be_suffix))
    }

    /// The folders that the sentence may be speaking from, likeliest first: those named above or
    /// in it, the note's own, its package, and the root.
    pub(super) fn folders(self) -> Vec<String> {
        let own = self.note.folder;
        let is_package = |folder: &&str| {
            MANIFESTS.iter().filter_map(|it| join(folder, it)).any(|it| self.project.has(&it))
        };
        // The rules in `api/.claude/` are about `api/`.
        let document = format!("{own}/");
        let governed = governed_folder(&document);
        let homes = [Some(own), governed, ancestors(own).find(is_package), Some("")];
        let homes = || homes.into_iter().flatten();
        let beside = self.sentence.terms.iter().take(16).filter(|term| {
            term.text.ends_with('/') && matches!(&term.readings[..], [Reading::Path(it), ..] if it.start == Start::Anywhere)
        });
        let named = beside.map(|term| &term.text).chain(&self.sentence.folders);
        let named = named.filter_map(|name| {
            let mut near = homes().filter_map(|home| join(home, name));
            near.find(|folder| self.project.has(folder)).or_else(|| {
                let mut anywhere = self.project.ending_with(name.trim_end_matches('/'));
                anywhere.next().filter(|_| anywhere.next().is_none()).map(str::to_owned)
            })
        });
        let mut folders = Vec::new();
        for folder in named.chain(homes().map(str::to_owned)) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        folders
    }

    /// Whether it is ignored but there, or lies behind a link or in a submodule.
    fn is_beyond_the_listing(self, place: &str) -> bool {
        let listed = ancestors(place).find(|above| self.project.has(above));
        listed.is_some_and(|above| self.project.is_file(above))
            || self.project.workspace.has(place).unwrap_or(true)
    }
}

/// A matcher for the paths that end as a glob or an elided path does: `src/*.rs`, `src/.../a.rs`.
pub(crate) fn pattern(relative: &str) -> Option<GlobMatcher> {
    let glob = relative.replace("...", "**").replace('…', "**").replace('[', "[[]");
    let glob = glob.contains(['*', '{']).then(|| format!("**/{glob}"))?;
    Some(GlobBuilder::new(&glob).literal_separator(true).build().ok()?.compile_matcher())
}

/// `path`, and the files that an import of it could mean.
pub(crate) fn spellings(path: &str) -> impl Iterator<Item = String> {
    let stem = match path.strip_suffix(".js") {
        Some(stem) => Some(stem),
        None => (path.contains('/') && !file_name(path).contains('.')).then_some(path),
    };
    let implied = if path == stem.unwrap_or_default() { IMPLIED } else { &IMPLIED[..2] };
    let others =
        stem.into_iter().flat_map(move |stem| implied.iter().map(move |it| format!("{stem}.{it}")));
    [path.to_owned()].into_iter().chain(others)
}

pub(crate) fn mention(path: &str) -> Option<Mention> {
    Some(Mention { declared: None, path: path.to_owned().try_into().ok()? })
}
