//! Helpers for paths that start from the repository's root and have `/` between their parts.

pub(crate) fn depth(path: &str) -> usize {
    path.matches('/').count()
}

/// The folder that holds `path`. The root is the empty path.
pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `path`, and each folder above it as far as the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

pub(crate) fn ends_with(path: &str, suffix: &str) -> bool {
    path.strip_suffix(suffix).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    ancestors(path).any(|above| above == folder)
}

/// `relative` as seen from `folder`, unless it leads out of the root.
pub(crate) fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
