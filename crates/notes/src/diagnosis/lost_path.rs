//! Makes the case of a file or a folder that is no longer where it was cited.

use holo_evidence::Cited;

use super::case::{Case, Sequel};
use super::change::ChangeKind;
use super::citation::name;
use super::timeline::Timeline;

/// It is told of as the outermost folder that was renamed with it.
pub(super) fn renamed(timeline: &Timeline<'_>, [old, new]: [&str; 2]) -> Case {
    let with_it = timeline.deleted_folders(old).filter_map(|(folder, deletion)| {
        let renamed = new.strip_suffix(old.strip_prefix(folder)?)?;
        (deletion.new_path? == renamed).then_some([folder, renamed])
    });
    let [was, now] = with_it.last().unwrap_or([old, new]);
    let age = timeline.past.history.deletion(was);
    Case::new(ChangeKind::Renamed, was.to_owned(), [was, now]).made_by(timeline.commit(age))
}

/// It is told of as the outermost folder that was removed with it, if that had more in it. `None`
/// if this branch never removed it.
pub(super) fn removed(timeline: &Timeline<'_>, path: &str, cited: Cited<'_>) -> Option<Case> {
    let age = timeline.past.history.deletion(path)?;
    let with_it = timeline
        .deleted_folders(path)
        .take_while(|(_, deletion)| deletion.age == Some(age) && deletion.new_path.is_none());
    let has_lost_more = |folder: &&str| timeline.past.history.within(folder).nth(1).is_some();
    let place = with_it.last().map(|(folder, _)| folder).filter(has_lost_more).unwrap_or(path);
    let sequel = if timeline.is_since(age, cited) && timeline.removals.left_nothing_at(path, age) {
        Sequel::Nothing(name(cited.citation).unwrap_or(path).to_owned())
    } else {
        Sequel::Unknown
    };
    let case = Case { sequel, ..Case::removed(place.to_owned(), place) };
    Some(case.made_by(timeline.commit(Some(age))))
}
