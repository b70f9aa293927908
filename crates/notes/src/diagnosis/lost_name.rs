//! Makes the case of a definition, a script or a setting that its file no longer has.

use holo_evidence::Cited;
use holo_receipts::Citation;
use holo_syntax::{Declaration, Kind};

use super::case::{Case, Sequel};
use super::change::ChangeKind;
use super::citation::{declarations, name, place, redirected};
use super::difference::Comparison;
use super::file_history::Ending;
use super::timeline::Timeline;
use crate::project::own_key;
use crate::proof::{self, Fate};
use crate::rewording::{Replacement, substitutions};
use crate::terms::spelling::is_compound;
use crate::terms::surroundings::shared_words;

/// `None` if it is in another file or type, and differs there.
pub(super) fn case(
    timeline: &Timeline<'_>,
    comparison: &Comparison<'_>,
    ending: &Ending,
    cited: Cited<'_>,
) -> Option<Case> {
    let own = *declarations(comparison.citation, &ending.before).first()?;
    // A method goes with its type.
    let is_lost_owner = |owner: &&Declaration| {
        owner.kind == Kind::Type
            && own.name.strip_prefix(&owner.name).is_some_and(|rest| rest.starts_with('.'))
            && comparison.today.declarations().all(|other| other.name != owner.name)
    };
    let lost = ending.before.declarations().find(is_lost_owner).unwrap_or(own);
    let until = (ending.path.as_str(), ending.change);
    let proof = proof::follow(timeline.past, &timeline.parses, until, lost)?;
    let place = place(comparison.path, lost);
    let Fate::Renamed { spelled: Some(new), .. } = &proof.fate else {
        let is_final = proof.mention.path == ending.path
            && timeline.is_since(ending.change.age, cited)
            && timeline.removals.left_nothing_of(lost, ending.change.age);
        let sequel = if is_final { Sequel::Nothing(own.name.clone()) } else { Sequel::Unknown };
        return Some(Case { sequel, ..Case::removed(place, &lost.name) });
    };
    let names = [own.name.clone(), [new, &own.name[lost.name.len()..]].concat()];
    // Two settings may have one value by chance, and one in another section is another setting.
    let section = |name: &str| name.rsplit_once('.').map(|(section, _)| format!("{section}."));
    let had_section = |section: String| {
        !lost.name.starts_with(&section)
            && ending.before.declarations().any(|other| other.name.starts_with(&section))
    };
    let is_akin = lost.kind != Kind::Setting
        || shared_words(own_key(&lost.name), own_key(new)) > 0
            && !section(new).is_some_and(had_section);
    let case = Case::new(ChangeKind::Renamed, place, [&lost.name, new]);
    // Code that still has the old name may put it together, as a tool's name from a prefix.
    let old = own_key(&lost.name);
    let lives_on =
        lost.kind.is_definition() && is_compound(old) && timeline.removals.is_in_use(old);
    let is_minified = lost.kind.is_definition() && own_key(new).len() < 3;
    let citation = renamed(comparison, &names).filter(|_| is_akin && !lives_on && !is_minified);
    Some(case.followed_by(citation, Replacement::Name(names)))
}

/// The citation under the name `new`, if nothing but the name has changed in what it covers.
fn renamed(comparison: &Comparison<'_>, [old, new]: &[String; 2]) -> Option<Citation> {
    let Comparison { citation, path, today, .. } = *comparison;
    // A mention gives as much of a qualified name as its text does.
    let left_out = old.split('.').count().saturating_sub(name(citation)?.split('.').count());
    let renamed = redirected(citation, path, new.splitn(left_out + 1, '.').last());
    let Some(was) = citation.captured() else { return Some(renamed) };
    let fresh = today.recapture(&renamed)?;
    let (found, is_all) = substitutions([was, fresh.captured()?]);
    let is_name =
        |word: &str, name: &str| word.split('.').any(|part| name.split('.').any(|own| own == part));
    let is_only_renamed =
        found.iter().all(|found| is_name(found.was, old) && is_name(found.now, new));
    (is_all && is_only_renamed).then_some(fresh)
}
