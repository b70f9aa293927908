//! Makes the case of evidence that is still in its file, and differs.

use holo_evidence::FileVersion;
use holo_receipts::{Citation, Declared, Finding, Mention, WorkspacePath};
use holo_syntax::{Declaration, Kind};
use similar::{Algorithm, DiffOp};

use super::case::Case;
use super::change::ChangeKind;
use super::citation::{declarations, place};
use crate::agreement::scalar;
use crate::project::own_key;
use crate::rewording::{NewValue, Replacement, Substitution, in_style_of, substitutions};

/// The unchanged lines that are shown on each side of a changed one.
const CONTEXT_LINES: usize = 2;
/// How many lines of each version are shown, and how many bytes of each line.
const MAX_SHOWN_LINES: usize = 40;
const MAX_SHOWN_BYTES: usize = 400;
/// Comparing is quadratic, so only so many lines from the first that differs are compared.
const MAX_COMPARED_LINES: usize = 2_000;
/// Stands for lines that are left out, and ends text that was cut short.
const ELLIPSIS: &str = "…";

/// A citation, with its file as it is today and as it was when the citation last held.
pub(super) struct Comparison<'a> {
    pub(super) citation: &'a Citation,
    pub(super) path: &'a WorkspacePath,
    pub(super) before: Option<&'a FileVersion>,
    pub(super) today: &'a FileVersion,
}

impl Comparison<'_> {
    /// `None` if there is no more to tell than `finding` does.
    pub(super) fn case(&self, finding: &Finding) -> Option<Case> {
        if let Citation::Mention(mention) = self.citation {
            return self.of_mention(mention);
        }
        let fresh = self.today.recapture(self.citation).or_else(|| self.requoted(finding))?;
        let kept = || self.citation.captured().filter(|text| !text.ends_with(ELLIPSIS));
        let old = self.before.and_then(|file| file.cited_text(self.citation));
        let (old, new) =
            (old.or_else(|| kept().map(str::to_owned))?, self.today.cited_text(&fresh)?);
        if let (Citation::Value(part), Some(was), Some(now)) = (&fresh, scalar(&old), scalar(&new))
            && was != now
            && !(old.clone() + &new).contains(['\\', '\n'])
        {
            let value = NewValue::of(&part.name, [was, now]);
            return Some(Self::of_value(fresh.to_string(), value, Some(fresh)));
        }

        let (found, is_all) = substitutions([&old, &new]);
        if let ([only], true) = (&found[..], is_all)
            && let Some(value) = self.declared_value(only, &old)
        {
            return Some(Self::of_value(place(self.path, &value.now), value, Some(fresh)));
        }
        let [was, now] = differing_lines([&old, &new])?;
        let edited = Case::new(ChangeKind::Edited, self.citation.to_string(), [&was, &now]);
        let value = |found: &Substitution<'_>| {
            NewValue::of(line_before(&old, found), [found.was, found.now])
        };
        let values = Replacement::Values(found.iter().map(value).collect());
        // In more than a line of code, a literal may have a bearing that the text does not spell.
        let is_doubtful = old.trim().contains('\n');
        Some(edited.followed_by(is_all.then_some(fresh), values).doubted_if(is_doubtful))
    }

    fn of_value(place: String, value: NewValue, fresh: Option<Citation>) -> Case {
        let case = Case::new(ChangeKind::Value, place, value.values());
        case.followed_by(fresh, Replacement::Values(vec![value]))
    }

    fn of_mention(&self, mention: &Mention) -> Option<Case> {
        let (declared, stated) = (mention.declared.as_ref()?, mention.value()?);
        let all = declarations(self.citation, self.today);
        let now = *all.first()?;
        let like = now.value_like(stated)?;
        if all.iter().any(|other| other.has_value(stated) != Some(false)) {
            return None;
        }
        let earlier = self.before.map(|file| declarations(self.citation, file)).unwrap_or_default();
        let was = earlier.into_iter().find(|was| was.has_value(stated) == Some(true)).cloned();
        let was = was
            .unwrap_or_else(|| Declaration { value: Some(stated.replace(',', "")), ..now.clone() });

        let is_one_value = all.iter().all(|other| other.value_like(stated).as_ref() == Some(&like));
        let value = Some(if stated.contains(',') { in_style_of(stated, &like) } else { like });
        let restated = Declared { value, context: None, ..declared.clone() };
        let restated =
            Citation::Mention(Mention { declared: Some(restated), path: self.path.clone() });
        let fresh = self.today.recapture(&restated).filter(|_| is_one_value);
        let value = NewValue { was, now: now.clone(), is_stated: true };
        Some(Self::of_value(place(self.path, self.setting_behind(now)), value, fresh))
    }

    /// The key that a dependency's version is written under, by which others may have cited it.
    fn setting_behind<'d>(&'d self, declaration: &'d Declaration) -> &'d Declaration {
        let mut settings = self.today.declarations().filter(|setting| {
            setting.kind == Kind::Setting
                && setting.value == declaration.value
                && setting.name.contains(&declaration.name)
        });
        let only = settings.next().filter(|_| settings.next().is_none());
        only.filter(|_| matches!(declaration.kind, Kind::Dependency | Kind::Toolchain))
            .unwrap_or(declaration)
    }

    /// The one setting or constant whose value `found` is.
    fn declared_value(&self, found: &Substitution<'_>, old: &str) -> Option<NewValue> {
        let (line, before) = (line_before(old, found), self.before);
        let had_it = |now: &Declaration| {
            let is_it =
                |was: &Declaration| was.name == now.name && was.value.as_deref() == Some(found.was);
            before.is_none_or(|file| file.declarations().any(is_it))
        };
        let candidates = self.today.declarations().filter(|now| {
            now.value.as_deref() == Some(found.now)
                && line.contains(own_key(&now.name))
                && had_it(now)
        });
        let mut candidates = candidates.map(|now| self.setting_behind(now));
        let now = candidates.next().filter(|first| candidates.all(|other| other == *first))?;
        let was = Declaration { value: Some(found.was.to_owned()), ..now.clone() };
        Some(NewValue { was, now: now.clone(), is_stated: false })
    }

    /// A quote with the one word replaced that its finding shows to have changed.
    fn requoted(&self, finding: &Finding) -> Option<Citation> {
        let (Citation::Quote(quote), Finding::Changed { was, now }) = (self.citation, finding)
        else {
            return None;
        };
        let (found, _) = substitutions([was, now]);
        let [only] = &found[..] else { return None };
        self.today.quote(&quote.text.replacen(only.was, only.now, 1))
    }
}

/// What stands before a substitution on its line, which is likely to name it.
fn line_before<'t>(text: &'t str, found: &Substitution<'_>) -> &'t str {
    text[..found.at].rsplit('\n').next().unwrap_or_default()
}

/// The lines that differ, with a few around them, as they were and as they are.
fn differing_lines(texts: [&str; 2]) -> Option<[String; 2]> {
    let [old, new] = texts.map(|text| text.lines().collect::<Vec<_>>());
    let shared = old.iter().zip(&new).take_while(|(one, other)| one == other).count();
    let start = shared.saturating_sub(CONTEXT_LINES);
    let [old, new] =
        [&old, &new].map(|lines| &lines[start..lines.len().min(start + MAX_COMPARED_LINES)]);
    let hunks = similar::group_diff_ops(
        similar::capture_diff_slices(Algorithm::Myers, old, new),
        CONTEXT_LINES,
    );
    let (mut was, mut now) = (Vec::new(), Vec::new());
    for hunk in &hunks {
        if was.len().max(now.len()) >= MAX_SHOWN_LINES {
            break;
        }
        was.extend(
            hunk.iter().map(DiffOp::old_range).flat_map(|range| &old[range]).chain([&ELLIPSIS]),
        );
        now.extend(
            hunk.iter().map(DiffOp::new_range).flat_map(|range| &new[range]).chain([&ELLIPSIS]),
        );
    }
    let is_cut = |lines: &[&str]| lines.len() > MAX_SHOWN_LINES;
    let shown = |mut lines: Vec<&str>| {
        lines.pop();
        let is_cut = is_cut(&lines);
        lines.truncate(MAX_SHOWN_LINES);
        lines.extend(is_cut.then_some(ELLIPSIS));
        lines.join("\n")
    };
    // A line that long is cut around its difference by the finding.
    let is_too_long = was.iter().chain(&now).any(|line: &&str| line.len() > MAX_SHOWN_BYTES);
    (!hunks.is_empty() && !is_too_long).then(|| [shown(was), shown(now)])
}
