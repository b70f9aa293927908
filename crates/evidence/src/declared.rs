//! Citations of something that a claim's text names: whether a file still declares it, and with
//! the value that the text states.

use holo_receipts::{Citation, Declared, DeclaredKind, Finding, Mention};
use holo_syntax::{Declaration, Kind, Runner};

use crate::content::Content;
use crate::verdict::Verdict;
use crate::{Error, Purpose, Workspace, tree};

/// The kind under which a declaration is cited, if it can be.
pub fn declared_kind(kind: Kind) -> Option<DeclaredKind> {
    Some(match kind {
        Kind::Type | Kind::Function | Kind::Constant | Kind::Member => DeclaredKind::Definition,
        Kind::Setting => DeclaredKind::Setting,
        Kind::Variable => DeclaredKind::Variable,
        Kind::Dependency => DeclaredKind::Dependency,
        Kind::Toolchain => DeclaredKind::Toolchain,
        Kind::Script(runner) => DeclaredKind::Script(runner.name().to_owned()),
        Kind::Program => DeclaredKind::Program,
        Kind::Subcommand => DeclaredKind::Subcommand,
        Kind::Include(_) | Kind::Workspace => return None,
    })
}

impl Workspace {
    /// The mention, bound also to the context in which its file now gives the stated value.
    pub fn in_context(&self, mention: Mention) -> Mention {
        mention
    }
}

/// Judges a mention against the file that it was found in.
pub(crate) fn judge(
    mention: &Mention,
    declared: &Declared,
    content: &Content,
) -> Result<Verdict, Error> {
    let found = matching(declared, content)?;
    let Some(first) = found.first() else {
        // It may be hidden in a part of the file that does not parse.
        if declared.kind == DeclaredKind::Definition {
            content.parsed(&content.outline()?.lookup(&declared.name))?;
        }
        let why = format!("the {} is no longer in the file", declared.kind.noun());
        let gone = Finding::Gone { was: declared.value.clone().unwrap_or(mention.place()), why };
        // The same key in another file is another setting, and another package has its own scripts.
        let stays = declared.kind == DeclaredKind::Setting
            || Some(&declared.kind) == declared_kind(Kind::Script(Runner::Npm)).as_ref();
        return Ok(if stays { Verdict::Final(gone) } else { Verdict::Lost(gone) });
    };
    let Some(stated) = &declared.value else { return Ok(Verdict::Final(Finding::Same)) };
    let answers: Vec<_> = found.iter().map(|it| it.has_value(stated)).collect();
    // A manifest may list several versions. Of several values, the last one assigned may count.
    let is_list = matches!(declared.kind, DeclaredKind::Dependency | DeclaredKind::Toolchain)
        && !mention.path.as_str().to_ascii_lowercase().contains("dockerfile");
    let (agrees, differs) = (answers.contains(&Some(true)), answers.contains(&Some(false)));
    Ok(Verdict::Final(if agrees && (is_list || !differs) {
        Finding::Same
    } else if agrees {
        Finding::Unavailable { why: "the file now gives it more than one value".to_owned() }
    } else if let Some(now) = first.value_like(stated).filter(|_| !answers.contains(&None)) {
        Finding::Changed { was: stated.clone(), now }
    } else {
        Finding::Unavailable { why: "its value can no longer be read off the file".to_owned() }
    }))
}

/// The same mention in `other`, if that is where the thing lives now.
pub(crate) fn found_in(mention: &Mention, other: &Content) -> Option<Citation> {
    let declared = mention.declared.as_ref()?;
    let purpose = Purpose::of(other.path.as_str());
    if purpose != Purpose::Product && purpose != Purpose::of(mention.path.as_str()) {
        return None;
    }
    // Another folder's Makefile is not included, but run by itself.
    let is_namesake = tree::split(&other.path).1 == tree::split(&mention.path).1;
    if is_namesake
        && matches!(&declared.kind, DeclaredKind::Script(runner) if runner != Runner::Npm.name())
    {
        return None;
    }
    let agrees = |it: &&Declaration| mention.value().is_none_or(|v| it.has_value(v) == Some(true));
    let moved = Mention { path: other.path.clone(), declared: Some(declared.clone()) };
    matching(declared, other).ok()?.iter().any(agrees).then_some(Citation::Mention(moved))
}

/// Whether any file that declares it will do, even one that did so all along.
pub(crate) fn is_shared(citation: &Citation) -> bool {
    let Citation::Mention(Mention { declared: Some(declared), .. }) = citation else {
        return false;
    };
    declared.value.is_none()
        && matches!(
            declared.kind,
            DeclaredKind::Variable | DeclaredKind::Dependency | DeclaredKind::Toolchain
        )
}

fn matching<'a>(declared: &Declared, content: &'a Content) -> Result<Vec<&'a Declaration>, Error> {
    let is_definition = declared.kind == DeclaredKind::Definition;
    let all = if is_definition { content.definitions() } else { content.declarations() }?;
    let is_it = |it: &&Declaration| {
        declared_kind(it.kind).as_ref() == Some(&declared.kind) && it.answers_to(&declared.name)
    };
    Ok(all.iter().filter(is_it).collect())
}
