//! Mentions: citations of something that a claim's text names. One holds while its file still
//! declares the thing, with the value that the text states.

use holo_receipts::{Citation, Declared, DeclaredKind, Finding, Mention};
use holo_syntax::{Declaration, Followed, Format, Kind, Runner};

use super::judgement::Judgement;
use super::mention_context;
use super::part::{CONTEXT_CHANGED, ITEM_GONE};
use crate::files::Content;
use crate::{Error, Workspace, files};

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
        let content = || self.content(&mention.path, self.disk.entry(mention.path.as_str())?);
        let fresh = mention.value().and_then(|_| recapture_in(&mention, &*content().ok()?));
        if let Some(Citation::Mention(fresh)) = fresh { fresh } else { mention }
    }
}

/// The mention in today's context, if the file gives it the stated value.
pub(crate) fn recapture_in(mention: &Mention, content: &Content) -> Option<Citation> {
    let declared = mention.declared.as_ref()?;
    let stated = declared.value.as_deref()?;
    let unbound = Declared {
        context: None,
        name: followed(declared, content).ok()?.ok()?,
        ..declared.clone()
    };
    let (Judgement::Final(Finding::Same), Ok(found)) =
        (judge(mention, &unbound, content).ok()?, matching(&unbound, content))
    else {
        return None;
    };
    let first = found.into_iter().find(|found| found.has_value(stated) == Some(true))?;
    let context = mention_context::contexts(first, content).ok()?.first().copied();
    let declared = Some(Declared { context, ..unbound });
    Some(Citation::Mention(Mention { declared, path: mention.path.clone() }))
}

/// Judges a mention against the file that it was found in.
pub(crate) fn judge(
    mention: &Mention,
    declared: &Declared,
    content: &Content,
) -> Result<Judgement, Error> {
    let declared = &match followed(declared, content)? {
        Ok(name) => Declared { name, ..declared.clone() },
        Err(finding) => return Ok(Judgement::Final(finding)),
    };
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
        return Ok(if stays { Judgement::Final(gone) } else { Judgement::Lost(gone) });
    };
    let Some(stated) = &declared.value else { return Ok(Judgement::Final(Finding::Same)) };
    let answers: Vec<_> = found.iter().map(|found| found.has_value(stated)).collect();
    // A manifest may list several versions. Of several values, the last one assigned may count.
    let is_list = matches!(declared.kind, DeclaredKind::Dependency | DeclaredKind::Toolchain)
        && !mention.path.as_str().to_ascii_lowercase().contains("dockerfile");
    let (agrees, differs) = (answers.contains(&Some(true)), answers.contains(&Some(false)));
    Ok(Judgement::Final(if agrees && (is_list || !differs) {
        if is_in_context(declared, &found, content)? {
            Finding::Same
        } else {
            Finding::Changed { was: stated.clone(), now: CONTEXT_CHANGED.to_owned() }
        }
    } else if agrees {
        Finding::Unreadable { why: "the file now gives it more than one value".to_owned() }
    } else if let Some(now) = first.value_like(stated).filter(|_| !answers.contains(&None)) {
        Finding::Changed { was: stated.clone(), now }
    } else {
        Finding::Unreadable { why: "its value can no longer be read off the file".to_owned() }
    }))
}

/// The same mention in `other`, if that is where the thing lives now.
pub(crate) fn found_in(mention: &Mention, other: &Content) -> Option<Citation> {
    let declared = mention.declared.as_ref()?;
    // Another folder's Makefile is not included, but run by itself.
    let is_namesake = files::split(&other.path).1 == files::split(&mention.path).1;
    if is_namesake
        && matches!(&declared.kind, DeclaredKind::Script(runner) if runner != Runner::Npm.name())
    {
        return None;
    }
    let found = matching(declared, other).ok()?;
    let agrees =
        |found: &&Declaration| mention.value().is_none_or(|v| found.has_value(v) == Some(true));
    let moved = Mention { path: other.path.clone(), declared: Some(declared.clone()) };
    let is_there = found.iter().any(agrees) && is_in_context(declared, &found, other).ok()?;
    is_there.then_some(Citation::Mention(moved))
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

/// The name that it has today: a setting's changes when its document or list item moves.
fn followed(declared: &Declared, content: &Content) -> Result<Result<String, Finding>, Error> {
    let is_data =
        declared.kind == DeclaredKind::Setting && Format::of(content.path.as_str()).is_some();
    let Some(context) = declared.context.filter(|_| is_data && declared.name.contains('[')) else {
        return Ok(Ok(declared.name.clone()));
    };
    Ok(match content.document()?.follow(&declared.name, context, None, |_| false) {
        Followed::Found(value) => Ok(value.name),
        Followed::Elsewhere => {
            let was = declared.value.clone().unwrap_or_default();
            Err(Finding::Gone { was, why: ITEM_GONE.to_owned() })
        }
        Followed::Missing | Followed::Uncertain => Ok(declared.name.clone()),
    })
}

/// Whether one of `found` gives the stated value in the context that it was cited in.
fn is_in_context(
    declared: &Declared,
    found: &[&Declaration],
    content: &Content,
) -> Result<bool, Error> {
    let (Some(context), Some(stated)) = (declared.context, &declared.value) else {
        return Ok(true);
    };
    for declaration in found.iter().filter(|found| found.has_value(stated) == Some(true)) {
        if mention_context::has_context(declaration, content, context)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn matching<'a>(declared: &Declared, content: &'a Content) -> Result<Vec<&'a Declaration>, Error> {
    let is_definition = declared.kind == DeclaredKind::Definition;
    let all = if is_definition { content.definitions() } else { content.declarations() }?;
    let is_it = |declaration: &&Declaration| {
        declared_kind(declaration.kind).as_ref() == Some(&declared.kind)
            && declaration.answers_to(&declared.name)
    };
    Ok(all.iter().filter(is_it).collect())
}
