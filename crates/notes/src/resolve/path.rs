//! Looks up paths, whether they stand in prose, in links or in drawn trees.

use globset::{GlobBuilder, GlobMatcher};
use holo_evidence::Purpose;

use super::lookup::{Lead, Lookup, MissingPath, mention};
use super::scope::Scope;
use crate::paths::{ancestors, file_name, join};
use crate::terms::spelling::has_extension;
use crate::terms::{Form, Start, Term};

/// What an import leaves off a file's name, or spells as `.js`.
const IMPLIED: &[&str] = &["ts", "tsx", "js", "jsx", "py", "rs", "rb", "go", "md"];

impl Scope<'_> {
    pub(super) fn path(self, term: &Term, start: &Start) -> Lookup {
        let Some(mut missing) = self.places(term, start) else { return Lookup::NOTHING };
        let places = || missing.places.iter().map(|place| place.path.as_str());
        if let Some(found) =
            places().flat_map(spellings).find(|spelling| self.project.has(spelling))
        {
            return Lookup::Present(mention(&found));
        }
        let is_there = match pattern(&missing.relative) {
            Some(pattern) => self.project.paths().any(|path| pattern.is_match(path)),
            None => places().any(|place| self.is_beyond_the_listing(place)),
        };
        if is_there {
            return Lookup::Present(None);
        }
        for suffix in spellings(&missing.relative).filter(|_| missing.may_be_suffix) {
            let in_use = self
                .project
                .ending_with(&suffix)
                .filter(|path| Purpose::is_set_aside(&suffix) || !Purpose::is_set_aside(path));
            missing.namesakes.extend(in_use.map(str::to_owned));
        }
        Lookup::Missing(vec![Lead::Path(missing)])
    }

    /// Where the term could lead. `None` if that is outside the repository.
    pub(crate) fn places(self, term: &Term, start: &Start) -> Option<MissingPath> {
        let text = term.text.trim_end_matches('/').replace("%20", " ");
        // `@/` is the usual alias of a package's source folder.
        let text = text.strip_prefix("@/").unwrap_or(&text);
        let mut missing = MissingPath { relative: text.to_owned(), ..MissingPath::default() };
        let (folders, own) = (self.folders(), self.note.folder.to_owned());
        match start {
            Start::Drawn(parents) if parents.starts_with(['~', '$', '<']) => return None,
            Start::Drawn(parents) => missing.relative = join(parents, text)?,
            _ if text.starts_with('/') => {
                let inside = self.project.workspace.path(text).map(|path| path.to_string());
                missing.relative = inside.ok().or_else(|| join("", text))?;
                missing.add_places(&[String::new(), own], None);
                return Some(missing);
            }
            Start::Link => missing.add_places(&[own], None),
            Start::Entered(folder) => {
                let entered: Vec<_> =
                    folders.iter().filter_map(|from| join(from, folder)).collect();
                missing.add_places(&entered, None);
            }
            Start::Anywhere => {}
        }
        missing.add_places(folders, None);
        if let (Start::Drawn(_), Some((top, below))) =
            (start, missing.relative.clone().split_once('/'))
        {
            // The top of a tree is often the name of the repository itself.
            let mut tops = folders.iter().filter_map(|from| join(from, top));
            let is_folder = tops.any(|path| self.project.has(&path));
            if !is_folder && self.project.ending_with(&missing.relative).next().is_none() {
                missing.add_places(folders, Some(below));
            }
        }
        // "input/output" is a phrase, whatever folders there are.
        let is_telling =
            term.form != Form::Plain || has_extension(text) || term.text.ends_with('/');
        if let Some(normal) = join("", &missing.relative) {
            (missing.relative, missing.may_be_suffix) = (normal, is_telling);
        }
        Some(missing)
    }

    /// Whether it is ignored but there, or lies behind a link or in a submodule.
    fn is_beyond_the_listing(self, place: &str) -> bool {
        let listed = ancestors(place).find(|above| self.project.has(above));
        listed.is_some_and(|above| self.project.is_file(above))
            || self.project.source.may_have_unlisted(place)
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
    let others = stem
        .into_iter()
        .flat_map(move |stem| implied.iter().map(move |ending| format!("{stem}.{ending}")));
    [path.to_owned()].into_iter().chain(others)
}
