//! Finds passwords in command-line options whose names do not say so, as in `mysql -pX` and `curl
//! -u me:X`.

use super::value::{Form, Strength, Value};

/// Programs, and the option after which each takes a password.
const OPTIONS: [(&str, &str); 11] = [
    ("mysql", "-p"),
    ("mariadb", "-p"),
    ("mongo", "-p "),
    ("sshpass", "-p "),
    ("sshpass", "-p"),
    (" login", "-p "),
    ("sqlcmd", "-P "),
    ("redis-cli", "-a "),
    ("ldap", "-w "),
    ("curl", "-u "),
    ("curl", "--user "),
];

pub(super) fn has_password(text: &str) -> bool {
    text.contains(" -")
        && OPTIONS.iter().any(|&(program, option)| {
            text.split(program).skip(1).any(|rest| {
                let starts = arguments(rest).match_indices(option).map(|(at, _)| rest.split_at(at));
                starts.filter(|(before, _)| before.ends_with(' ')).any(|(_, given)| {
                    let value = Value::at(&given[option.len()..], Form::Literal);
                    if program == "curl" { is_login(value) } else { is_password(value) }
                })
            })
        })
}

/// What is left of the command that `rest` starts in.
fn arguments(rest: &str) -> &str {
    let mut ends = rest.match_indices(['\n', '`', '|', ';']).map(|(at, _)| &rest[..at]);
    ends.find(|line| !line.trim_end().ends_with('\\')).unwrap_or(rest)
}

/// In `docker run --name mongo -p 27017:27017` it is a port.
fn is_password(value: Value<'_>) -> bool {
    let is_port = value.text.contains(':') && !value.text.contains(char::is_alphabetic);
    !is_port && value.is_secret(Strength::Password)
}

/// Some services take their key as the user, with no password.
fn is_login(login: Value<'_>) -> bool {
    let (user, password) = login.text.split_once(':').unwrap_or((login.text, ""));
    (password != user && Value { text: password, ..login }.is_secret(Strength::Password))
        || Value { text: user, ..login }.is_secret(Strength::Key)
}
