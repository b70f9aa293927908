//! Secrets that are known by their own shape: the commonest tokens, private keys and web tokens.
//!
//! The catalog knows a token by its exact length. These rules also find one that was cut short.

use super::value::is_filler;

/// Tokens that announce themselves: the prefix, how many characters follow at least, and the name.
pub(super) const TOKENS: &[(&str, usize, &str)] = &[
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

pub(super) fn find(text: &str) -> Option<&'static str> {
    let mut words = text.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '-'));
    words
        .find_map(token)
        .or_else(|| has_private_key(text).then_some("a private key"))
        .or_else(|| has_web_token(text).then_some("a JSON web token"))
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
    let mut blocks = text.split("-----BEGIN").skip(1);
    let is_key = |rest: &str| {
        let mut runs = rest.split(|c: char| !(c.is_ascii_alphanumeric() || c == '+' || c == '/'));
        let is_shown = ["`", "...", "…", "-----END"].iter().any(|sign| rest.contains(sign));
        !is_shown || runs.any(|run| run.len() >= 20 && !is_filler(run))
    };
    blocks.any(|block| block.split_once("PRIVATE KEY").is_some_and(|(_, rest)| is_key(rest)))
        || (text.contains("PuTTY-User-Key-File-") && text.contains("Private-Lines:"))
}

fn has_web_token(text: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    text.contains(".eyJ")
        && text.split(|c| !is_part(c)).any(|word| {
            let parts: Vec<_> = word.split('.').collect();
            parts.windows(3).any(|parts| {
                parts[0].contains("eyJ") && parts[1].starts_with("eyJ") && parts[2].len() >= 16
            })
        })
}
