//! Finds the paths in a drawn tree of folders.

use std::ops::Range;

use super::term::{Form, PathTerm, Reading, Start, Term};
use super::{prose, shell, stance};

/// What the branches of a tree are drawn with.
const BRANCHES: &str = "│├└─┬|+`\\- \t\u{a0}";

/// Deeper than any tree that a person draws. It keeps the work for each line small.
const MAX_DEPTH: usize = 32;

/// Whether a code block draws a tree, with lines or by indentation alone.
pub(super) fn is_drawn(code: &str, language: &str) -> bool {
    let names = || code.lines().filter_map(|line| line.split_whitespace().next());
    let is_indented_tree = shell::is_shell(language)
        && names().next().is_some_and(|first| first.ends_with('/'))
        && code.lines().any(|line| line.starts_with(' '));
    is_indented_tree || ["├─", "└─", "|--", "+-- "].iter().any(|branch| code.contains(branch))
}

pub(super) fn terms(source: &str, block: Range<usize>) -> Vec<Term> {
    let mut terms = Vec::new();
    // The folders that the current line is in, each with the column of its name.
    let mut parents: Vec<(usize, &str)> = Vec::new();
    for line in source[block].lines() {
        let entry = line.trim_start_matches(|c: char| {
            BRANCHES.contains(c) || c > '\u{2fff}' && !c.is_alphanumeric()
        });
        let (name, remark) =
            entry.split_once(char::is_whitespace).unwrap_or((entry, &entry[entry.len()..]));
        let name = name.trim_end_matches([',', ':', '←', '→']);
        if name.starts_with('#') || !name.contains(char::is_alphanumeric) {
            continue;
        }
        let column = line[..line.len() - entry.len()].chars().count();
        parents.retain(|&(outer, _)| outer < column);
        let folders: Vec<_> = parents.iter().map(|(_, name)| name.trim_end_matches('/')).collect();
        if name.contains(['/', '.']) || !folders.is_empty() && is_remark(remark) {
            let path = PathTerm { start: Start::Drawn(folders.join("/")), selector: None };
            let term = Term::new(source, name, Form::Marked, vec![Reading::Path(path)]);
            terms.push(term.at_least(stance::of_remark(remark)));
        }
        terms.extend(prose::remark(source, remark));
        if parents.len() < MAX_DEPTH {
            parents.push((column, name));
        }
    }
    terms
}

/// Whether what follows a name is a comment on it, and not the rest of a phrase.
fn is_remark(text: &str) -> bool {
    !text.trim_start().starts_with(char::is_alphanumeric)
}
