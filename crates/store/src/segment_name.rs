//! The names of segment files, and what a name tells about its segment.

use holo_chain::{Entry, Strand};

/// What a problem in an upstream log names in place of a file. Its line is then a row's number.
pub(crate) const DATABASE: &str = "database";

/// Whether the segment of this name is of a private strand.
pub(crate) fn is_private(segment: &str) -> bool {
    let strand = segment.split('-').next().and_then(|name| name.parse::<Strand>().ok());
    strand.is_some_and(Strand::is_private)
}

/// Where the file that a [`Problem`](holo_chain::Problem) names is, from the store's directory.
pub fn place_of(file: &str) -> String {
    match file {
        DATABASE => file.to_owned(),
        _ if is_private(file) => format!("private/{file}"),
        _ => format!("log/{file}"),
    }
}

/// Names the segment that starts with `first`. The second side of a fork needs the longer form.
pub(crate) fn name_for(first: &Entry, is_taken: impl Fn(&str) -> bool) -> String {
    let place = format!("{}-{:010}", first.header().strand, first.header().seq);
    let plain = format!("{place}.jsonl");
    if is_taken(&plain) { format!("{place}_{:.16}.jsonl", first.id()) } else { plain }
}
