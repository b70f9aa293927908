//! Counts how often one method's alarms agree with the truth.

use std::fmt;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) struct Score {
    pub(super) right: u32,
    pub(super) false_alarms: u32,
    pub(super) missed: u32,
}

impl Score {
    pub(super) const HEADER: &str = "True | False alarms | Missed | Precision | Recall";

    pub(super) fn count(&mut self, truth: bool, said: bool) {
        self.right += u32::from(truth && said);
        self.false_alarms += u32::from(!truth && said);
        self.missed += u32::from(truth && !said);
    }
}

/// The cells of a table row under [`Score::HEADER`].
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { right, false_alarms, missed } = *self;
        // Rounded down, so that 1.000 means no mistake at all.
        let share = |wrong| match (u64::from(right) * 1000).checked_div(u64::from(right + wrong)) {
            Some(share) => format!("{}.{:03}", share / 1000, share % 1000),
            None => "-".to_owned(),
        };
        let (truth, precision, recall) = (right + missed, share(false_alarms), share(missed));
        write!(f, "{truth} | {false_alarms} | {missed} | {precision} | {recall}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_mistake_is_never_rounded_away() {
        let score = Score { right: 9999, false_alarms: 1, missed: 0 };
        assert_eq!(score.to_string(), "9999 | 1 | 0 | 0.999 | 1.000");
    }

    #[test]
    fn nothing_to_find_is_no_perfect_score() {
        assert_eq!(Score::default().to_string(), "0 | 0 | 0 | - | -");
    }
}
