//! Compares a value as a note states it with the value as a file declares it.

use crate::{Declaration, Kind, text};

impl Declaration {
    /// Whether it has the value that a note states. `None` if that cannot be told.
    ///
    /// A version is compared to as many digits as the note gives, so `4` agrees with `^4.18.0`.
    /// Nothing can be told of `4.18.2` from `^4`.
    pub fn has_value(&self, stated: &str) -> Option<bool> {
        let declared = self.value.as_deref()?;
        if self.is_versioned() {
            return has_version(version(declared)?, stated, self.kind);
        }
        if self.is_port_mapping() {
            return Some(declared.split([':', '/']).any(|port| port == stated));
        }
        Some(match (number(declared), number(stated)) {
            (Some(declared), Some(stated)) => declared == stated,
            _ if text::is_boolean(stated) => declared.eq_ignore_ascii_case(stated),
            _ => in_words_like(declared, stated).unwrap_or(declared) == stated,
        })
    }

    /// Its value, written the way that `stated` is: `5` for `^5.1.0` if the note said `4`.
    pub fn value_like(&self, stated: &str) -> Option<String> {
        let declared = self.value.as_deref()?;
        if self.is_port_mapping() {
            return number(stated).and(declared.split([':', '/']).find_map(number));
        }
        if !self.is_versioned() {
            let declared = in_words_like(declared, stated).unwrap_or(declared);
            return Some(number(stated).and(number(declared)).unwrap_or(declared.to_owned()));
        }
        let (now, (stated, open_end)) = (version(declared)?, split_open_end(stated));
        if stated.contains('-') {
            return Some([now, open_end].concat());
        }
        let release = now.split('-').next()?;
        let digits: Vec<_> = release.split('.').take(stated.split('.').count()).collect();
        Some(digits.join(".") + open_end)
    }

    /// An item of a service's `ports`, such as `8080:80`.
    fn is_port_mapping(&self) -> bool {
        self.name.contains("ports[") && self.name.ends_with(']')
    }

    fn is_versioned(&self) -> bool {
        matches!(self.kind, Kind::Dependency | Kind::Toolchain)
    }
}

/// A boolean as `on` or `off`, or as `enabled` or `disabled`, if `stated` is one of that pair.
fn in_words_like(declared: &str, stated: &str) -> Option<&'static str> {
    let pairs = [["off", "on"], ["disabled", "enabled"]];
    let pair = pairs.into_iter().find(|pair| pair.contains(&stated))?;
    Some(pair[usize::from(declared.to_ascii_lowercase().parse::<bool>().ok()?)])
}

fn has_version(declared: &str, stated: &str, kind: Kind) -> Option<bool> {
    let (stated, open_end) = split_open_end(stated);
    let (ours, theirs): (Vec<_>, Vec<_>) =
        (stated.split(['.', '-']).collect(), declared.split(['.', '-']).collect());
    // "1.6+" stays true of a library at 1.7. Of a toolchain it names the oldest that will do.
    if open_end == "+" && kind == Kind::Dependency && ours[0] == theirs[0] {
        let numbers = |parts: &[&str]| -> Vec<u64> {
            parts.iter().map_while(|part| part.parse().ok()).collect()
        };
        if numbers(&theirs) >= numbers(&ours) {
            return Some(true);
        }
    }
    if ours.iter().zip(&theirs).any(|(ours, theirs)| ours != theirs) {
        return Some(false);
    }
    ours.iter().skip(theirs.len()).all(|part| *part == "0").then_some(true)
}

/// The first version in a requirement: `4.18.0` in `^4.18.0`, and `3.9` in `<4, >=3.9`.
fn version(requirement: &str) -> Option<&str> {
    let lowest = requirement.split(',').find(|part| !part.trim_start().starts_with(['<', '!']))?;
    let start = lowest.find(|c: char| c.is_ascii_digit())?;
    // A path, an address or a variable has digits, and no version. `>4` says only what it is not.
    if lowest[..start].contains(['/', '$']) || lowest[..start].trim() == ">" {
        return None;
    }
    let is_part = |c: char| c.is_ascii_alphanumeric() || ".-".contains(c);
    let version = lowest[start..].split(|c| !is_part(c)).next()?;
    Some(version.trim_end_matches(['x', '.']))
}

/// Splits `18+` or `18.x` into `18` and the rest.
fn split_open_end(stated: &str) -> (&str, &str) {
    stated.split_at(stated.trim_end_matches('+').trim_end_matches(".x").len())
}

/// A number without its separators, its type suffix, or a fraction of zero.
fn number(text: &str) -> Option<String> {
    let digits = text.replace(['_', ','], "");
    let end = digits.find(['u', 'i', 'f', 'L', 'U', 'F']).unwrap_or(digits.len());
    let (number, suffix) = digits.split_at(end);
    let is_suffix = suffix.trim_start_matches(['u', 'i', 'f', 'L', 'U', 'F']);
    let is_number = number.contains(|c: char| c.is_ascii_digit()) && number.parse::<f64>().is_ok();
    (is_number && ["", "8", "16", "32", "64", "128", "size"].contains(&is_suffix))
        .then(|| number.strip_suffix(".0").unwrap_or(number).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declared(kind: Kind, value: &str) -> Declaration {
        Declaration { kind, name: "x".to_owned(), value: Some(value.to_owned()), span: 0..0 }
    }

    #[test]
    fn a_stated_value_agrees_however_it_is_written() {
        for (kind, value, stated, agrees) in [
            (Kind::Constant, "10_000u32", "10,000", Some(true)),
            (Kind::Constant, "30.0", "30", Some(true)),
            (Kind::Constant, "30", "3", Some(false)),
            (Kind::Setting, "3.10", "3.1", Some(false)),
            (Kind::Setting, "True", "true", Some(true)),
            (Kind::Setting, "Info", "info", Some(false)),
            (Kind::Dependency, "^4.18.0", "4", Some(true)),
            (Kind::Dependency, "^4.18.0", "4.x", Some(true)),
            (Kind::Dependency, "^4.18.0", "4.1", Some(false)),
            (Kind::Dependency, "^4", "4.18.2", None),
            (Kind::Dependency, "1.7.0", "1.6.1+", Some(true)),
            (Kind::Dependency, "2.0.0", "1.6.1+", Some(false)),
            (Kind::Dependency, ">4.2,<6", "4.2", None),
            (Kind::Dependency, "workspace:*", "4", None),
            (Kind::Dependency, "file:../lib4", "4", None),
            (Kind::Toolchain, "<4, >=3.11", "3.11+", Some(true)),
            (Kind::Toolchain, ">=3.11", "3.10+", Some(false)),
            (Kind::Toolchain, "20-alpine", "20", Some(true)),
        ] {
            assert_eq!(declared(kind, value).has_value(stated), agrees, "{value} as {stated}");
        }
    }

    #[test]
    fn a_new_value_is_written_like_the_old() {
        for (kind, value, stated, now) in [
            (Kind::Dependency, "^5.1.0", "4", "5"),
            (Kind::Dependency, "^5.1.0", "4.x", "5.x"),
            (Kind::Dependency, "1.2.0", "1.0.0-beta-2", "1.2.0"),
            (Kind::Toolchain, ">=3.12", "3.10+", "3.12+"),
            (Kind::Constant, "5_000usize", "3", "5000"),
        ] {
            assert_eq!(declared(kind, value).value_like(stated).as_deref(), Some(now));
        }
    }
}
