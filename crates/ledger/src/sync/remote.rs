//! What to sync with, and how to name it without giving a password away.

use std::fmt;

use holo_store::Store;

/// The other end of a sync. It displays without any password.
#[derive(Clone)]
pub struct Remote {
    pub(super) name: String,
    pub(super) via: Via,
}

#[derive(Clone)]
pub(super) enum Via {
    Git { branch: Option<String> },
    Store(Store),
}

impl Remote {
    /// A git remote, by name, URL or path. The ledger is kept on `branch`, or on the branch that the
    /// git setting `holo.branch` names, or else in `refs/holo/ledger`.
    pub fn git(name: impl Into<String>, branch: Option<String>) -> Self {
        Self { name: name.into(), via: Via::Git { branch } }
    }

    /// Another store. `name` says where it is, such as its directory or its URL.
    pub fn store(name: impl Into<String>, store: Store) -> Self {
        Self { name: name.into(), via: Via::Store(store) }
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.via {
            // Only the query of its URL tells one ledger of a database from the next.
            Via::Store(store) if store.is_mirror() => f.write_str(&store.location()),
            _ => f.write_str(&without_passwords(&self.name)),
        }
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Remote({self})")
    }
}

/// A line of text, less whatever follows `://` up to the last `@`, and less the query of a URL.
///
/// The user name goes too, since that is where many hosts want a token. It errs towards leaving
/// out too much: people do not escape the `/`, `@` or space in a password.
pub fn without_passwords(line: &str) -> String {
    let Some((before, rest)) = line.split_once("://") else { return line.to_owned() };
    // An `@` in a query is part of a value, which may itself be a password.
    let query = rest
        .match_indices('?')
        .map(|(at, _)| at)
        .find(|&at| rest[at..].split('@').next().is_some_and(|start| start.contains('=')));
    let (place, query) = rest.split_at(query.unwrap_or(rest.len()));
    let place = place.rsplit('@').next().unwrap_or(place);
    let after = query.find("': ").map_or("", |end| &query[end..]);
    format!("{before}://{place}{after}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_password_is_shown() {
        for (given, shown) in [
            ("origin", "origin"),
            ("git@example.com:team/app.git", "git@example.com:team/app.git"),
            ("https://example.com/app.git", "https://example.com/app.git"),
            ("https://token@example.com/app.git", "https://example.com/app.git"),
            ("https://me:p@s/s w?rd@example.com/app", "https://example.com/app"),
            ("postgres://db/holo?sslmode=require&password=p@ss", "postgres://db/holo"),
            (
                "cannot access 'http://me:pw@host/?key=pw': gone",
                "cannot access 'http://host/': gone",
            ),
        ] {
            assert_eq!(without_passwords(given), shown);
        }
    }
}
