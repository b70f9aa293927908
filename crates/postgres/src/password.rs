//! A password kept out of the URL, where `psql` would look for it.

use std::path::PathBuf;
use std::{env, fs};

use tokio_postgres::Config;

use crate::address::{DEFAULT_PORT, host_name};

/// From `PGPASSWORD`, or else from the password file.
pub(crate) fn find(config: &Config, variable: &impl Fn(&str) -> Option<String>) -> Option<String> {
    variable("PGPASSWORD").or_else(|| {
        let usual = || Some(env::home_dir()?.join(".pgpass"));
        let file = fs::read_to_string(variable("PGPASSFILE").map(PathBuf::from).or_else(usual)?);
        let user = config.get_user().map(str::to_owned).or_else(|| variable("USER"))?;
        let host = host_name(config.get_hosts().first()?);
        let port = config.get_ports().first().unwrap_or(&DEFAULT_PORT).to_string();
        look_up(&file.ok()?, [&host, &port, config.get_dbname().unwrap_or(&user), &user])
    })
}

/// Each line is `host:port:database:user:password`, where `*` matches anything.
fn look_up(file: &str, wanted: [&str; 4]) -> Option<String> {
    let lines = file.trim_start_matches('\u{feff}').lines().filter(|line| !line.starts_with('#'));
    let matches = |fields: &Vec<String>| {
        fields.len() > wanted.len()
            && fields.iter().zip(wanted).all(|(it, want)| it == "*" || it == want)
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
        let file = "\u{feff}# db:*:*:*:no\r\nshort\r\ndb:1:*:a:one\r\n\r\ndb:*:m:a:t\\:wo";
        assert_eq!(look_up(file, ["db", "1", "m", "a"]).as_deref(), Some("one"));
        assert_eq!(look_up(file, ["db", "2", "m", "a"]).as_deref(), Some("t:wo"));
        assert_eq!(look_up(file, ["elsewhere", "1", "m", "a"]), None);
    }
}
