//! Finds a password that the URL leaves out, in the places where `psql` looks.

use std::path::PathBuf;
use std::{env, fs};

use tokio_postgres::Config;

use crate::hosts::hosts;

/// From `PGPASSWORD`, or else from the password file.
pub(crate) fn find(config: &Config, variable: &impl Fn(&str) -> Option<String>) -> Option<String> {
    variable("PGPASSWORD").or_else(|| {
        let usual = || Some(env::home_dir()?.join(".pgpass"));
        let file = fs::read(variable("PGPASSFILE").map(PathBuf::from).or_else(usual)?);
        let user = config.get_user().map(str::to_owned).or_else(|| variable("USER"))?;
        let (host, port) = hosts(config).next()?;
        look_up(
            &file.ok()?,
            [&host, &port.to_string(), config.get_dbname().unwrap_or(&user), &user],
        )
    })
}

/// Each line is `host:port:database:user:password`, where `*` matches anything.
fn look_up(file: &[u8], wanted: [&str; 4]) -> Option<String> {
    let file = holo_text::decode(file).ok()?;
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    let matches = |fields: &Vec<String>| {
        fields.len() > wanted.len()
            && fields.iter().zip(wanted).all(|(field, want)| field == "*" || field == want)
    };
    lines.map(fields).find(matches).map(|mut fields| fields.swap_remove(wanted.len()))
}

fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut chars) = (Vec::new(), String::new(), line.chars());
    while let Some(c) = chars.next() {
        match c {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.extend(chars.next()),
            c => field.push(c),
        }
    }
    fields.push(field);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_that_matches_wins() {
        let file =
            "\u{feff}# db:*:*:*:no\r\nshort\r\ndb:1:*:a:one\r\n\r\ndb:*:m:a:t\\:wo".as_bytes();
        assert_eq!(look_up(file, ["db", "1", "m", "a"]).as_deref(), Some("one"));
        assert_eq!(look_up(file, ["db", "2", "m", "a"]).as_deref(), Some("t:wo"));
        assert_eq!(look_up(file, ["elsewhere", "1", "m", "a"]), None);
    }
}
