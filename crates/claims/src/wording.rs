//! Normalizes text, to decide whether two claims say the same thing.

/// Collapses the spacing of `text`, and lowercases its ordinary words.
///
/// Code, flags, paths and identifiers keep their case: `-d` is not `-D`. Texts that are equal here
/// are also equal under [`fold_case`].
pub fn normalize(text: &str) -> String {
    let mut normal = String::with_capacity(text.len());
    let mut in_code = false;
    for word in text.split_whitespace() {
        if !normal.is_empty() {
            normal.push(' ');
        }
        if !in_code && is_prose(word) {
            normal.push_str(&word.to_lowercase());
        } else {
            normal.push_str(word);
        }
        let runs_of_backticks = word.split(|c| c != '`').filter(|run| !run.is_empty()).count();
        in_code ^= runs_of_backticks % 2 == 1;
    }
    normal
}

/// Collapses the spacing of `text`, and lowercases all of it.
///
/// Stored digests and the index's keys are made from this, so it must not change.
pub fn fold_case(text: &str) -> String {
    let is_tidy = text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        && text.trim() == text
        && !text.contains("  ");
    if is_tidy {
        return text.to_ascii_lowercase();
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Whether `word` looks like prose: only letters, in lower case, capitalised or in capitals.
fn is_prose(word: &str) -> bool {
    let word = word.trim_start_matches(['(', '*', '¿', '¡']);
    let word = word.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '*']);
    // A letter by itself is a key, a unit or a name.
    if word.len() == 1 {
        return matches!(word, "A" | "I");
    }
    word.split(['-', '\'', '’']).all(|part| {
        let is_camel_case =
            part.chars().skip(1).any(char::is_uppercase) && part.chars().any(char::is_lowercase);
        !part.is_empty() && part.chars().all(char::is_alphabetic) && !is_camel_case
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_case_of_prose_is_ignored() {
        for text in ["Use PNPM, Don't Hard-code.", "A `b` (Über)", "**Never**\n Push:"] {
            assert_eq!(normalize(text), normalize(&fold_case(text)), "{text}");
        }
    }

    #[test]
    fn the_case_of_code_is_kept() {
        for text in [
            "git branch -D",
            "pass --Force",
            "run `git checkout Main now`",
            "```\nmake Build\n```",
            "see src/App",
            "see Readme.md",
            "call userID",
            "set MAX_SIZE",
            "set $Path",
            "send \"Yes\"",
            "press G",
            "limit 10M",
        ] {
            assert_ne!(normalize(text), normalize(&fold_case(text)), "{text}");
            assert_eq!(fold_case(&normalize(text)), fold_case(text));
        }
    }
}
