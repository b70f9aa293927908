//! Recognises what git writes into a file in place of its content: conflict markers, or a Git LFS
//! pointer.

use holo_identity::Digest;

use super::content::Content;

/// The SHA-256 of the file that Git LFS has not fetched, if `content` is its pointer.
pub(crate) fn large_file(content: &Content) -> Option<Digest> {
    let fields =
        content.text().ok()?.strip_prefix("version https://git-lfs.github.com/spec/v1\n")?;
    fields.lines().find_map(|line| line.strip_prefix("oid sha256:"))?.parse().ok()
}

/// The file as each side of its conflicts would have it, if it has any.
pub(crate) fn conflict_sides(content: &Content) -> Option<[Content; 2]> {
    #[derive(Clone, Copy, PartialEq)]
    enum Within {
        Both,
        Ours,
        Base,
        Theirs,
    }

    let text = content.text().ok().filter(|text| text.contains("<<<<<<<"))?;
    let (mut ours, mut theirs) = (String::new(), String::new());
    let (mut within, mut has_conflict) = (Within::Both, false);
    for line in text.split_inclusive('\n') {
        match (within, marker(line)) {
            (Within::Both, Some('<')) => within = Within::Ours,
            (Within::Ours, Some('|')) => within = Within::Base,
            (Within::Ours | Within::Base, Some('=')) => within = Within::Theirs,
            (Within::Theirs, Some('>')) => (within, has_conflict) = (Within::Both, true),
            (Within::Both, _) => {
                ours.push_str(line);
                theirs.push_str(line);
            }
            (Within::Ours, _) => ours.push_str(line),
            (Within::Base, _) => {}
            (Within::Theirs, _) => theirs.push_str(line),
        }
    }
    has_conflict
        .then(|| [ours, theirs].map(|side| Content::new(content.path.clone(), side.as_bytes())))
}

/// The character that a line starts with seven or more of, if only a label follows.
fn marker(line: &str) -> Option<char> {
    let first = line.chars().next()?;
    let label = line.trim_start_matches(first);
    (line.len() - label.len() >= 7 && label.starts_with([' ', '\n'])).then_some(first)
}
