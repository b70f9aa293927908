//! Normalizes number literals. Digits stay text, so two different numbers never round to one.

/// Gives `1_000`, `1000.0`, `1E+3` and `0x3e8` one spelling. Other text is only lowercased.
pub(crate) fn by_value(literal: &str) -> String {
    let literal = literal.replace('_', "").to_ascii_lowercase();
    let (sign, magnitude) = match literal.strip_prefix('-') {
        Some(magnitude) => ("-", magnitude),
        None => ("", literal.strip_prefix('+').unwrap_or(&literal)),
    };
    let value = match radix(magnitude) {
        Some((radix, digits)) => {
            u128::from_str_radix(digits, radix).ok().and_then(|value| decimal(&value.to_string()))
        }
        None => decimal(magnitude),
    };
    format!("{sign}{}", value.as_deref().unwrap_or(magnitude))
}

/// Like [`by_value`], for languages in which `1.0` is not `1`.
pub(crate) fn by_type_and_value(literal: &str) -> String {
    let magnitude = literal.trim_start_matches(['+', '-']).to_ascii_lowercase();
    let float = radix(&magnitude).is_none() && magnitude.contains(['.', 'e']);
    by_value(literal) + if float { " float" } else { "" }
}

fn radix(literal: &str) -> Option<(u32, &str)> {
    match literal.split_at_checked(2)? {
        ("0x", digits) => Some((16, digits)),
        ("0o", digits) => Some((8, digits)),
        ("0b", digits) => Some((2, digits)),
        _ => None,
    }
}

/// The significant digits and a power of ten.
fn decimal(literal: &str) -> Option<String> {
    let (mantissa, exponent) = literal.split_once('e').unwrap_or((literal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    // Some readers take `010` for eight and some for ten, so it equals neither.
    let octal = whole == literal && whole.len() > 1 && whole.starts_with('0');
    if octal || digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let kept = digits.trim_end_matches('0');
    let shift = i64::try_from(kept.len()).ok()? - i64::try_from(whole.len()).ok()?;
    let exponent = exponent.parse::<i64>().ok()?.checked_sub(shift)?;
    Some(match kept.trim_start_matches('0') {
        "" => "0".to_owned(),
        significant => format!("{significant}e{exponent}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_value_agree() {
        for literal in ["1_000", "+1000.0", "1E+3", "0x3E8", "0o1750", ".1e4", "10000e-1"] {
            assert_eq!(by_value(literal), "1e3", "{literal}");
        }
        assert_eq!(by_type_and_value("1."), by_type_and_value("1.00"));
        assert_eq!(by_type_and_value("0xE"), by_type_and_value("14"));
    }

    #[test]
    fn different_values_stay_apart() {
        let huge = "9".repeat(60);
        let pairs = [("1", "-1"), ("010", "10"), ("0.1", "0.01"), (&huge, &format!("{huge}.1"))];
        for (a, b) in pairs {
            assert_ne!(by_value(a), by_value(b));
        }
        assert_ne!(by_value("1e99999999999999999999"), by_value("1e99999999999999999998"));
        assert_ne!(by_type_and_value("1.0"), by_type_and_value("1"));
    }
}
