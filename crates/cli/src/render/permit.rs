//! The terms of a permit, as a person reads them before signing.

use holo_ledger::authority::Statement;
use holo_text::plain::line;

use super::style::DIM;

/// Every term of a statement, a line each.
pub(crate) fn describe(statement: &Statement) -> String {
    let Statement {
        action,
        expires,
        given,
        head,
        nonce,
        not_before,
        redeemer,
        summary,
        target,
        uses,
    } = statement;
    let mut fields = vec![("action", action.to_string())];
    fields.extend(summary.clone().map(|summary| ("summary", summary)));
    fields.push(("target", target.to_string()));
    fields.push(("store", format!("copy {redeemer}")));
    fields.push(("valid", format!("{not_before:.0} to {expires:.0}")));
    fields.push(("uses", uses.to_string()));
    fields.push(("nonce", nonce.to_string()));
    fields.extend(head.iter().map(|head| {
        let ids: Vec<_> = head.iter().map(|id| format!("{id:.8}")).collect();
        ("head", if ids.is_empty() { "an empty ledger".into() } else { ids.join(" ") })
    }));
    let given =
        given.iter().map(|given| format!("{:.8} on evidence {:.8}", given.version, given.evidence));
    fields.extend(given.map(|given| ("given", given)));
    fields.iter().map(|(name, value)| field(name, value)).collect()
}

/// One aligned line of a signed document.
pub(crate) fn field(name: &str, value: &str) -> String {
    format!("  {DIM}{name:<8}{DIM:#} {}\n", line(value))
}
