//! Takes the passwords out of the URLs in a line, so that it can be shown.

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
