//! Finds URLs that grant access to whoever has them: those with a login, and webhooks.

use super::value::{has_random_run, is_placeholder};

pub(super) fn find(text: &str) -> Option<&'static str> {
    text.split("://").skip(1).find_map(|rest| {
        let url = rest.split(|c: char| c.is_whitespace() || "\"'`".contains(c)).next()?;
        if has_password(url) {
            return Some("a password in a URL");
        }
        is_webhook(url).then_some("a webhook's URL")
    })
}

/// People do not escape what they put in a password, so it may hold `/`, `#` or `@`.
fn has_password(url: &str) -> bool {
    let Some(first_sign) = url.find('@') else { return false };
    let host_end = url[first_sign..].find(['/', '?', ',']).map_or(url.len(), |at| first_sign + at);
    let Some((login, _)) = url[..host_end].rsplit_once('@') else { return false };
    let Some((user, password)) = login.split_once(':') else {
        return !login.contains(['/', '?']) && has_random_run(login, 20);
    };
    let is_port = password.split_once(['/', '?', '#']).is_some_and(|(port, _)| {
        port.bytes().all(|byte| byte.is_ascii_digit()) || is_placeholder(port)
    });
    !(user.contains(['/', '?', '#', '['])
        || is_port
        || password == user
        || is_placeholder(password))
}

fn is_webhook(url: &str) -> bool {
    let Some((host, path)) = url.split_once('/') else { return false };
    let is_hook = host.split('.').any(|part| ["hook", "hooks", "webhook"].contains(&part))
        || ["api/webhooks/", "hooks/"].iter().any(|start| path.starts_with(start));
    is_hook && has_random_run(path, 20)
}
