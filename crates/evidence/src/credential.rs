//! Recognises text that looks like a credential. A ledger is shared and keeps everything, so a
//! secret is better stopped at the door.
//!
//! This errs towards letting text through: `password = os.environ["DB_PASSWORD"]` must be citable.

use holo_receipts::{Citation, Finding};

/// Tokens that announce themselves: the prefix, how many characters follow at least, and the name.
const TOKENS: &[(&str, usize, &str)] = &[
    ("AKIA", 16, "an AWS access key"),
    ("ASIA", 16, "an AWS access key"),
    ("AIza", 30, "a Google API key"),
    ("ghp_", 30, "a GitHub token"),
    ("gho_", 30, "a GitHub token"),
    ("ghu_", 30, "a GitHub token"),
    ("ghs_", 30, "a GitHub token"),
    ("ghr_", 30, "a GitHub token"),
    ("github_pat_", 30, "a GitHub token"),
    ("glpat-", 20, "a GitLab token"),
    ("hf_", 30, "a Hugging Face token"),
    ("npm_", 30, "an npm token"),
    ("pypi-", 50, "a PyPI token"),
    ("sk-", 20, "an API key"),
    ("sk_live_", 16, "a Stripe key"),
    ("rk_live_", 16, "a Stripe key"),
    ("xoxa-", 10, "a Slack token"),
    ("xoxb-", 10, "a Slack token"),
    ("xoxp-", 10, "a Slack token"),
];

/// Names that secrets are kept under, with the shortest value that counts.
const NAMES: &[(&str, usize)] = &[
    ("password", 8),
    ("passwd", 8),
    ("passphrase", 8),
    ("secret", 12),
    ("secret_key_base", 12),
    ("_pass", 8),
    ("secret_key", 12),
    ("_key", 24),
    ("authorization: basic", 16),
    ("access_key", 16),
    ("api_key", 16),
    ("api key", 16),
    ("api-key", 16),
    ("apikey", 16),
    ("token", 20),
    ("bearer", 20),
];

/// Words that stand where a reader is to put their own value.
const STAND_INS: &[&str] =
    &["your", "placeholder", "redacted", "changeme", "replace", "insert", "here", "example"];

/// What a placeholder is made of, besides those: `db_password`, `my-secret`.
const STOCK_WORDS: &[&str] = &[
    "password", "passwd", "pass", "pwd", "pw", "secret", "token", "key", "api", "db", "database",
    "user", "my", "the", "change", "me",
];

/// How secrets are hashed, encoded or kept: `The password is Argon2id hashed`.
const METHODS: &[&str] = &[
    "1password",
    "aes",
    "aes128",
    "aes256",
    "argon2",
    "argon2d",
    "argon2i",
    "argon2id",
    "base32",
    "base64",
    "base64url",
    "bcrypt",
    "blake2b",
    "blake3",
    "cbc",
    "chacha20",
    "ed25519",
    "encoded",
    "encrypted",
    "gcm",
    "hashed",
    "hmac",
    "hs256",
    "md5",
    "oauth2",
    "pbkdf2",
    "poly1305",
    "rs256",
    "salted",
    "scram",
    "scrypt",
    "sha",
    "sha1",
    "sha256",
    "sha512",
    "128",
    "256",
    "512",
];

/// What kind of credential `text` seems to hold, if any.
pub fn find(text: &str) -> Option<&'static str> {
    let mut words = text.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '-'));
    words
        .find_map(token)
        .or_else(|| has_private_key(text).then_some("a private key"))
        .or_else(|| has_web_token(text).then_some("a JSON web token"))
        .or_else(|| has_url_password(text).then_some("a password in a URL"))
        .or_else(|| has_assignment(text).then_some("a password or key with its value"))
}

/// Keeps a secret that has since been put where a citation looks out of the cache and the packet.
pub(crate) fn withhold(finding: Finding, citation: &Citation) -> Finding {
    let key = citation.key().unwrap_or_default();
    let screen = |text: String| match find(&format!("{key} = {text}")) {
        Some(kind) => format!("({kind}, not shown)"),
        None => text,
    };
    match finding {
        Finding::Changed { was, now } => Finding::Changed { was: screen(was), now: screen(now) },
        other => other,
    }
}

fn token(word: &str) -> Option<&'static str> {
    TOKENS.iter().find_map(|&(prefix, least, name)| {
        let rest = word.strip_prefix(prefix).filter(|rest| rest.len() >= least)?;
        // `sk-learn-compatible-estimator` is words. A key has a long unbroken run.
        let is_key = |run: &str| run.len() >= least.min(16) && !is_filler(run);
        rest.split(['-', '_']).any(is_key).then_some(name)
    })
}

/// A header alone counts, since text may be screened line by line. One that is quoted as code, or
/// followed by dots or the footer, needs a key after it.
fn has_private_key(text: &str) -> bool {
    let Some((_, rest)) = text.split_once("-----BEGIN") else { return false };
    let Some((_, rest)) = rest.split_once("PRIVATE KEY") else { return false };
    let mut runs = rest.split(|c: char| !(c.is_ascii_alphanumeric() || c == '+' || c == '/'));
    let is_shown = ["`", "...", "…", "-----END"].iter().any(|sign| rest.contains(sign));
    !is_shown || runs.any(|run| run.len() >= 20 && !is_filler(run))
}

fn has_web_token(text: &str) -> bool {
    text.contains(".eyJ")
        && text.split(|c: char| c.is_whitespace() || "\"'=:".contains(c)).any(|word| {
            let parts: Vec<_> = word.split('.').collect();
            matches!(parts[..], [header, claims, signature, ..]
                if header.starts_with("eyJ") && claims.starts_with("eyJ") && signature.len() >= 16)
        })
}

fn has_url_password(text: &str) -> bool {
    text.split("://").skip(1).any(|rest| {
        let authority =
            rest.split(|c: char| "/?#".contains(c) || c.is_whitespace()).next().unwrap_or("");
        let login = authority.rsplit_once('@').and_then(|(login, _)| login.split_once(':'));
        login.is_some_and(|(user, password)| password != user && !is_placeholder(password))
    })
}

fn has_assignment(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    NAMES.iter().filter(|(name, _)| lower.contains(name)).any(|&(name, least)| {
        lower.match_indices(name).any(|(at, _)| {
            let needs_no_sign = ["bearer", "basic"].iter().any(|it| name.ends_with(it))
                || lower[..at].ends_with("--");
            values(&text[at + name.len()..], needs_no_sign).any(|value| is_secret(value, least))
        })
    })
}

/// The words that may be the value of a name, given the text after that name.
fn values(after: &str, needs_no_sign: bool) -> impl Iterator<Item = &str> {
    let after = after.trim_start_matches(['"', '\'', '*', ' ']);
    let signed = [":=", "=", ":", ">", "is "].iter().find_map(|sign| after.strip_prefix(sign));
    // `: Type = value`, and `for staging is value`.
    let between = |open: &str, close: &str| {
        let nearby = after.get(..after.floor_char_boundary(40))?.strip_prefix(open)?;
        let (middle, _) =
            nearby.split_once(close).filter(|(middle, _)| !middle.contains([',', '\n']))?;
        after.get(open.len() + middle.len() + close.len()..)
    };
    let starts =
        [signed, needs_no_sign.then_some(after), between(":", "="), between("for ", " is ")];
    starts.into_iter().flatten().filter_map(|rest| {
        let rest = rest.trim_start_matches(['"', '\'', '`', '*', ' ']);
        let word = rest.split(|c: char| c.is_whitespace() || "\"'`,;".contains(c)).next()?;
        Some(word.split("</").next()?.trim_end_matches('.'))
    })
}

fn is_secret(value: &str, least: usize) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let is_code = value.contains(['(', '[', '<', '.', ':']) || value.starts_with(['&', '/']);
    let is_variable = value.contains('_') && !has(u8::is_ascii_lowercase);
    let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic);
    // `base64-encoded` describes one, and `prod/stripe-key-v2` says where it is kept.
    let pieces = || value.split(['-', '_', '/']);
    let is_word = |piece: &str| piece.len() > 4 && piece.bytes().all(|it| it.is_ascii_lowercase());
    let is_phrase = !has(u8::is_ascii_uppercase) && pieces().any(is_word);
    let is_method = pieces().all(|piece| is_among(piece, METHODS));
    value.len() >= least
        && is_mixed
        && !(is_code || is_variable || is_phrase || is_method || is_placeholder(value))
}

fn is_placeholder(value: &str) -> bool {
    let words = || value.split(['-', '_']);
    // Digits make it somebody's choice: `your_password` is a blank, `your_Pa55word` is not.
    let is_prose = words().all(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()));
    value.starts_with(['$', '<', '{', '%'])
        || (value.starts_with('[') && value.ends_with(']'))
        || is_filler(value)
        || words().next_back().is_some_and(|last| last.len() >= 8 && is_filler(last))
        || (is_prose && words().any(|word| is_among(word, STAND_INS)))
        || words().all(|word| is_among(word, STOCK_WORDS))
}

/// Whether `run` only fills the place of a secret: `xxxx`, `0000`, `YOURTOKENHERE`, `…EXAMPLE`.
fn is_filler(run: &str) -> bool {
    let is_request = run.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("your"))
        && run.bytes().all(|byte| byte.is_ascii_alphabetic());
    run.chars().all(|c| matches!(c, '*' | 'x' | 'X' | '.' | '0' | '…' | '•'))
        || is_request
        || run.ends_with("EXAMPLE")
        || run.ends_with("EXAMPLEKEY")
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| word.eq_ignore_ascii_case(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_credentials() {
        // Put together here, so that no scanner takes this file for a leak.
        let filler = "Zq7".repeat(20);
        let tokens = TOKENS.iter().map(|(prefix, ..)| format!("use ({prefix}{filler})"));
        let others = [
            format!("-----BEGIN OPENSSH {} KEY-----\n{filler}", "PRIVATE"),
            format!("**Password:** {filler}"),
            format!("DB_PASS={filler}"),
            format!("<password>{filler}</password>"),
            format!("const API_KEY: &str = \"{filler}\";"),
            format!("psql --password {filler}"),
            format!("The password for staging is {filler}"),
            format!("auth=eyJ{filler}.eyJ{filler}.{filler}"),
            format!("postgres://app:{}@db/main", "hunter"),
            format!("DB_PASSWORD='{}'", &filler[..9]),
            format!("\"apiKey\": \"{filler}\","),
            format!("Authorization: Bearer {filler}"),
            format!("The staging password is {}.", &filler[..9]),
            format!("The password is {} hashed", &filler[..9]),
            format!("postgres://app:your_{}@db/main", &filler[..9]),
            format!("sk-xxxxxxxxxxxxxxxxxxxx-{filler}"),
            format!("`-----BEGIN {} KEY-----\n{filler}`", "PRIVATE"),
            format!("-----BEGIN RSA {} KEY-----", "PRIVATE"),
        ];
        for text in tokens.chain(others) {
            assert!(find(&text).is_some(), "{text}");
        }
    }

    #[test]
    fn lets_placeholders_through() {
        let blank = "x".repeat(60);
        let tokens = TOKENS.iter().map(|(prefix, ..)| format!("KEY={prefix}{blank}"));
        let others = [
            format!("ANTHROPIC_API_KEY=sk-ant-api03-{blank}"),
            format!("AKIA{}", "IOSFODNN7EXAMPLE"),
            format!("ghp_{}", "YourPersonalAccessTokenGoesHere"),
            format!("KEY=\"-----BEGIN {} KEY-----\\n...\"", "PRIVATE"),
            format!("The file starts with `-----BEGIN {} KEY-----`", "PRIVATE"),
        ];
        let logins = ["your_password", "[YOUR-PASSWORD]", "yourpassword", "DB_PASS", "change-me"];
        let logins = logins.map(|password| format!("postgres://app:{password}@db/main"));
        for text in tokens.chain(others).chain(logins) {
            assert_eq!(find(&text), None, "{text}");
        }
    }

    #[test]
    fn lets_talk_of_credentials_through() {
        for text in [
            "The password is stored in Vault, and the token is refreshed hourly",
            "The password is base64-encoded",
            "The password is Argon2id hashed, and the secret is AES-256-GCM-encrypted",
            "Password: PBKDF2-HMAC-SHA256",
            "password = os.environ[\"DB_PASSWORD\"]",
            "password: &str, token: Option<Token2>, secret = sha256_digest(input)",
            "password: DB_PASSWORD_V2",
            "postgres://app:${DB_PASSWORD}@db and postgres://postgres:postgres@localhost:5432/x",
            "ssh://git@example.com:22/repo and http://localhost:8080/a@b",
            "sk-learn-compatible-estimator-interface",
            "http://localhost:8080?email=a@b.com",
            "The secret is prod/billing/stripe-key-v2 in the vault",
            "The password is 12-character minimum",
            "Fixed in commit 4be1c9d07a52e6f8b3a1d4c7e9f0a2b5c8d1e3f6",
        ] {
            assert_eq!(find(text), None, "{text}");
        }
    }
}
